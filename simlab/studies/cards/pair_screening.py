"""Screens all pairs of cards at once, for the few that are worth fresh deals."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import expit, logit

from simlab.engine.game import StudiedCard
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder, check_size
from simlab.stats.batches import batches
from simlab.stats.interactions import (
    covering_sets,
    own_effects,
    strongest_interactions,
    usual_interaction,
)
from simlab.stats.measures import SHARE, Measure
from simlab.stats.profile import profile_of
from simlab.studies.cards.budget import MIXING, PAIRING, SCREENING
from simlab.studies.cards.pairs import inside_bounds, mean_of
from simlab.studies.cards.trials import (
    FORBIDDEN,
    GIVEN,
    SIGNS,
    Trials,
    names_by_trial,
    studied_cards,
)
from simlab.studies.common.stages import Stages

_WAYS = (GIVEN, FORBIDDEN)
_FINALISTS = 3
#: A mix holds this share of the cards, unless so many gifts would bring a win share this high.
_SHARE_IN_A_MIX, _NEARLY_CERTAIN = 0.3, 0.9
#: Mixes with fewer would leave most pairs out.
_FEWEST_GIFTS = 4
#: Each pair meets about this often, in at most so many mixes for each card.
_MEETINGS, _MIXES_PER_CARD = 5, 4
#: The cards of this many likely pairs, and this many of the weightiest cards, are mixed again.
_LIKELY_PAIRS, _WEIGHTY_CARDS = 3, 4
#: There they go in sets of this size, and add this share to the number of mixes.
_SIZE_AGAIN, _SHARE_AGAIN = 4, 0.5
_MOST_LOGGED_DEALS = 50_000
#: How strongly the screening speaks for it, how it is tried, and its cards.
Candidate = tuple[float, str, tuple[str, str]]


def check(builder: Builder, ordinary: Setup) -> None:
    game, cards = builder.setups.game, studied_cards(builder, ordinary)
    by_trial = {how: names for how, names in names_by_trial(cards).items() if len(names) > 1}
    if not by_trial:
        raise SimlabError("--pairs needs at least two cards to study.")
    if GIVEN in by_trial:  # it refuses if a hand has no room for two
        builder.setup({"players": ordinary.players}, game.giving(by_trial[GIVEN][:2]))
    if not profile_of(game.name).dealt_cards:
        mixes = sum(_MIXES_PER_CARD * len(names) for names in by_trial.values())
        mixes += math.ceil(_SHARE_AGAIN * mixes)
        check_size(len(builder.plan.arms) + mixes)


def screen(stages: Stages, trials: Trials, cards: Sequence[StudiedCard]) -> list[dict[str, Any]]:
    """Adds the arms that confirm the best pairs, and gives those."""
    by_trial, candidates, usual = names_by_trial(cards), [], {}
    dealt = profile_of(stages.study.game).dealt_cards
    if FORBIDDEN in by_trial and (gifts := by_trial.get(GIVEN)):
        if _mix_size(trials, GIVEN, gifts) < min(_FEWEST_GIFTS, _usual_size(gifts)):
            del by_trial[GIVEN]  # the time is better spent on bans
    screened: set[tuple[str, str]] = set()
    for how, names in by_trial.items():
        if len(names) <= _FINALISTS:
            candidates += [(np.inf, how, pair) for pair in combinations(names, 2)]
            screened.update(combinations(names, 2))
            continue
        if dealt:
            held, results, weights = _from_the_deal(trials, dealt, names)
        else:
            mixed, mixes = _play_mixes(stages, trials, how, names, len(by_trial))
            held, changes, weights = _changes(mixed, how, names, mixes)
            usual[how] = usual_interaction(held, changes)
            results, weights = _on_an_even_scale(mixed, how, changes, weights)
        have_met = np.argwhere(np.triu(held.T @ held, 1))
        screened.update((names[first], names[second]) for first, second in have_met)
        for strength, first, second in strongest_interactions(held, results, weights, _FINALISTS):
            candidates.append((strength, how, (names[first], names[second])))
    finalists = _finalists(candidates)
    wanted = [(how, own) for _, how, pair in finalists for own in (pair[:1], pair[1:], pair)]
    trials.add(stages, PAIRING, wanted)
    return [
        {"how": how, "cards": list(pair), "among": len(screened), "usual": usual.get(how, 0)}
        for _, how, pair in finalists
    ]


def _usual_size(names: Sequence[str]) -> int:
    return max(2, round(_SHARE_IN_A_MIX * len(names)))


def _mix_size(trials: Trials, how: str, names: Sequence[str]) -> int:
    """Fewer gifts where, with more, the seat would win whatever they were."""
    size = _usual_size(names)
    if how != GIVEN or trials.yardstick.unit != SHARE:
        return size
    _, changes, games = _changes(trials, how, names, [])
    odds, _ = _on_an_even_scale(trials, how, changes, games)
    usual_gain = np.median(odds[1:]) - odds[0]
    while size > 2 and expit(odds[0] + size * usual_gain) > _NEARLY_CERTAIN:
        size -= 1
    return size


def _finalists(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best of each way to try them take turns. Few enough to need no screening all go on."""
    unscreened = [found for found in candidates if found[0] == np.inf]
    queues = [[c for c in candidates if c[1] == how and c not in unscreened] for how in _WAYS]
    places = [(place, found) for queue in queues for place, found in enumerate(queue)]
    places.sort(key=lambda entry: (entry[0], -entry[1][0]))
    most = _FINALISTS + (1 if all(queues) else 0)
    return unscreened + [found for _, found in places[:most]]


def _from_the_deal(trials: Trials, dealt: Measure, names: Sequence[str]) -> tuple[Any, Any, Any]:
    """Opening hands are dealt at random, so the control's own games are an experiment."""
    arm, columns = trials.scope.arm(trials.cells[0]), {name: n for n, name in enumerate(names)}
    hands, results = [], []
    for batch in batches(trials.scope.run, arm):
        held = np.zeros((len(batch.places), arm.setup.players, len(names)), dtype=bool)
        for (card, seat), times, _ in dealt.samples(batch):
            if card in columns:
                held[:, seat - 1, columns[card]] = times > 0
        hands.append(held[batch.played].reshape(-1, len(names)))
        results.append(trials.yardstick.of_rows(batch["players"]))
        if batch.places.stop >= _MOST_LOGGED_DEALS:
            break
    return np.concatenate(hands), np.concatenate(results), np.ones(sum(map(len, results)))


def _play_mixes(
    stages: Stages, trials: Trials, how: str, names: Sequence[str], designs: int
) -> tuple[Trials, list[tuple[str, ...]]]:
    """Each arm gives, or forbids, several cards at once: first of all, then of the likeliest."""

    def play(mixes: Sequence[tuple[str, ...]], share: float) -> Trials:
        trials.add(stages, MIXING, [(how, mix) for mix in mixes], share=share / designs)
        return Trials(stages.play(stages.study.cells), trials.context)

    size = _mix_size(trials, how, names)
    mixes = _mixes(names, size, _MEETINGS, _MIXES_PER_CARD * len(names))
    likeliest = _likeliest_cards(play(mixes, 1), how, names, mixes)
    most = math.ceil(_SHARE_AGAIN * len(mixes))
    size = min(size, _SIZE_AGAIN, max(2, len(likeliest) // 2))
    again = [mix for mix in _mixes(likeliest, size, most, most) if mix not in mixes]
    return play(again, len(again) / len(mixes)), mixes + again


def _mixes(names: Sequence[str], size: int, meetings: int, most: int) -> list[tuple[str, ...]]:
    sets = covering_sets(len(names), size, meetings, most)
    return [tuple(names[index] for index in members) for members in sets]


def _likeliest_cards(
    trials: Trials, how: str, names: Sequence[str], mixes: Sequence[tuple[str, ...]]
) -> list[str]:
    """A combination also makes each of its cards weigh more, since a seat often has the other."""
    held, changes, games = _changes(trials, how, names, mixes)
    results, weights = _on_an_even_scale(trials, how, changes, games)
    pairs = strongest_interactions(held, results, weights, _LIKELY_PAIRS)
    worths = SIGNS[how] * own_effects(held, results, weights)
    chosen = {*np.argsort(-worths, kind="stable")[:_WEIGHTY_CARDS].tolist()}
    chosen.update(card for _, *pair in pairs for card in pair)
    return [names[index] for index in sorted(chosen)]


def _changes(
    trials: Trials, how: str, names: Sequence[str], mixes: Sequence[tuple[str, ...]]
) -> tuple[Any, Any, Any]:
    """The cards, the change and the games of the control, of each card alone, and of each mix."""
    found = [trials.change(SCREENING, how, name) for name in names]
    found += [trials.change(MIXING, how, *mix) for mix in mixes]
    changes = [one.estimate for one in found if one]
    games = [change.deals for change in changes]
    tried = [(), *((name,) for name in names), *mixes]
    return (
        np.array([[name in cards for name in names] for cards in tried]),
        np.array([0, *(change.value for change in changes)]),
        np.array([max(games), *games], dtype=float),
    )


def _on_an_even_scale(trials: Trials, how: str, changes: Any, games: Any) -> tuple[Any, Any]:
    """Points as they are, and win shares as log-odds, each with its weight."""
    if trials.yardstick.unit != SHARE:
        return changes, games
    shares = inside_bounds(mean_of(trials, SCREENING, how) + changes, games)
    return logit(shares), games * shares * (1 - shares)
