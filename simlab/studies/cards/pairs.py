"""Screens all pairs of cards at once, and tests the likeliest for synergy on fresh deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import expit, logit

from simlab.engine.game import StudiedCard
from simlab.errors import SimlabError
from simlab.stats import random_bans
from simlab.stats.batches import batches
from simlab.stats.estimates import Bounds, Estimate
from simlab.stats.finding import Finding
from simlab.stats.interactions import covering_sets, strongest_interactions, usual_interaction
from simlab.stats.measures import SHARE, Measure
from simlab.studies.cards.screening import judged_by
from simlab.studies.design import FORBIDDEN, GIVEN, Design, Treatment
from simlab.studies.race import MIXING, PAIRING, Budget, Race
from simlab.studies.sample import Sample

TOPIC = "combination"
_FINALISTS = 3
#: A mix holds this share of the cards, unless so many gifts would bring a win share this high.
_SHARE_IN_A_MIX, _NEARLY_CERTAIN = 0.3, 0.9
#: Each pair meets about this often, in at most so many mixes for each card.
_MEETINGS, _MIXES_PER_CARD = 5, 4
#: Of a longer list, only the cards of most worth are screened.
_MOST_CARDS, _MOST_ROWS = 100, 100_000
#: In a small deck any two cards overlap a little, so a pair must do more than the usual one.
_TIMES_THE_USUAL = 2
#: Single cards and pairs each have half of a study's 5% of false findings.
_TESTS_PER_PAIR = 2
#: A row for each observation: the cards that it had, its result, and its weight.
Rows = tuple[Any, Any, Any]


def _names(cards: Sequence[StudiedCard]) -> tuple[str, list[str]]:
    """How the pairs are tried, and of which cards."""
    for how in (FORBIDDEN, GIVEN):
        names = [card.name for card in cards if judged_by(card) == how and not card.is_staple]
        if len(names) > 1:
            return how, names
    raise SimlabError("--pairs needs at least two cards to study.")


def check(design: Design, players: int, cards: Sequence[StudiedCard]) -> None:
    how, names = _names(cards)
    if how == GIVEN:  # it refuses if a hand has no room for two
        design.setup(players, design.game.giving(names[:2]))


def screen(
    race: Race, design: Design, sample: Sample, cards: Sequence[StudiedCard], budget: Budget
) -> list[dict[str, Any]]:
    """Enters the arms that test the likeliest pairs, and gives those."""
    how, names = _names(cards)
    worths = {name: worth.value for name in names if (worth := sample.worth(how, name))}
    kept = set(sorted(worths, key=worths.__getitem__)[-_MOST_CARDS:])
    names = [name for name in names if name in kept]
    pairs, usual = list(combinations(names, 2)), 0.0
    among = len(pairs)
    if among > _FINALISTS:
        if sample.banned_arms:
            run, arms = sample.scope.run, sample.banned_arms
            held, results = random_bans.residuals(run, arms, sample.payoff, names, _MOST_ROWS)
            weights = np.ones(len(results))
            usual = usual_interaction(held, results, weights)
        elif dealt := sample.profile.dealt_cards:
            held, results, weights = _from_the_deal(sample, dealt, names)
        else:
            held, results, weights = _from_mixes(race, design, sample, how, names, budget)
            usual = usual_interaction(held, results, weights)
            results, weights = _on_an_even_scale(sample, how, results, weights)
        among = int(np.triu(held.T @ held, 1).astype(bool).sum())
        best = strongest_interactions(held, results, weights, _FINALISTS)
        pairs = [(names[first], names[second]) for _, first, second in best]
    corners = {Treatment(how, own): 1.0 for pair in pairs for own in _corners(*pair)}
    race.enter(PAIRING, design.entries(PAIRING, sample.players, corners), budget)
    about = {"players": sample.players, "how": how, "among": among, "usual": usual}
    return [{**about, "cards": list(pair)} for pair in pairs]


def _corners(first: str, second: str) -> list[tuple[str, ...]]:
    return [(), (first,), (second,), (first, second)]


def _from_the_deal(sample: Sample, dealt: Measure, names: Sequence[str]) -> Rows:
    """Opening hands are dealt at random, so the control's own games are an experiment."""
    arm, columns = sample.arms(sample.usage)[0], {name: n for n, name in enumerate(names)}
    hands, results = [], []
    for batch in batches(sample.scope.run, arm):
        held = np.zeros((len(batch.places), arm.setup.players, len(names)), dtype=bool)
        for (card, seat), times, _ in dealt.samples(batch):
            if card in columns:
                held[:, seat - 1, columns[card]] = times > 0
        hands.append(held[batch.played].reshape(-1, len(names)))
        results.append(sample.payoff.of_rows(batch["players"]))
        if sum(map(len, results)) >= _MOST_ROWS:
            break
    return np.concatenate(hands), np.concatenate(results), np.ones(sum(map(len, results)))


def _from_mixes(
    race: Race, design: Design, sample: Sample, how: str, names: Sequence[str], budget: Budget
) -> Rows:
    """Each arm gives, or forbids, several cards at once."""
    singles = [sample.change(Treatment(how, (name,))).estimate for name in names]
    size = _mix_size(sample, how, singles)
    sets = covering_sets(len(names), size, _MEETINGS, _MIXES_PER_CARD * len(names))
    mixes = [Treatment(how, tuple(names[index] for index in members)) for members in sets]
    treatments = dict.fromkeys([Treatment(how), *mixes], 1.0)
    race.enter(MIXING, design.entries(MIXING, sample.players, treatments), budget)
    mixed = Sample(race.play(), sample.players, MIXING.name)
    changes = [*singles, *(mixed.change(mix).estimate for mix in mixes)]
    tried = [(), *((name,) for name in names), *(mix.names for mix in mixes)]
    games = [change.deals for change in changes]
    return (
        np.array([[name in cards for name in names] for cards in tried]),
        np.array([0, *(change.value for change in changes)]),
        np.array([max(games), *games], dtype=float),
    )


def _mix_size(sample: Sample, how: str, singles: Sequence[Estimate]) -> int:
    """Fewer gifts where, with more, the seat would win whatever they were."""
    size = max(2, round(_SHARE_IN_A_MIX * len(singles)))
    if how == GIVEN and sample.outcome(how).unit == SHARE:
        changes = np.array([0, np.median([single.value for single in singles])])
        (without, with_one), _ = _on_an_even_scale(sample, how, changes, singles[0].deals)
        while size > 2 and expit(without + size * (with_one - without)) > _NEARLY_CERTAIN:
            size -= 1
    return size


def _on_an_even_scale(sample: Sample, how: str, changes: Any, games: Any) -> tuple[Any, Any]:
    """Points as they are, and win shares as log-odds, each with its weight."""
    if sample.outcome(how).unit != SHARE:
        return changes, games
    shares = _inside_bounds(sample.result(Treatment(how)).value + changes, games)
    return logit(shares), games * shares * (1 - shares)


def _inside_bounds(shares: Any, games: Any) -> Any:
    return np.clip(shares, 1 / (games + 2), 1 - 1 / (games + 2))


def _synergy(sample: Sample, how: str, first: str, second: str) -> tuple[Estimate, float]:
    """How far the two together exceed what their parts predict, and the seat's result with both.

    Win shares flatten near their bounds, so a pair must beat the prediction both as a sum of
    shares and as a sum of log-odds. The smaller excess is given, with both intervals.
    """
    corners = [Treatment(how, cards) for cards in _corners(first, second)]
    signs = np.array([1, -1, -1, 1])
    means = np.array([sample.result(corner).value for corner in corners])
    added = sample.sum_of(how, dict(zip(corners, signs.tolist(), strict=True)))
    if sample.outcome(how).unit != SHARE:
        return added, means[-1].item()
    shares = _inside_bounds(means, added.deals)
    predicted = expit(-signs[:3] @ logit(shares[:3])).item()
    slopes = signs * predicted * (1 - predicted) / (shares * (1 - shares))
    by_odds = sample.sum_of(how, dict(zip(corners, [*slopes[:3].tolist(), 1], strict=True)))
    by_odds = by_odds.shifted(means[-1].item() - predicted - by_odds.value)

    def interval(alpha: float) -> Bounds:
        lows, highs = zip(added.interval(alpha), by_odds.interval(alpha), strict=True)
        return min(lows), max(highs)

    smaller = min(added, by_odds, key=lambda estimate: abs(estimate.value))
    return replace(smaller, interval=interval, pulls=None), means[-1].item()


def findings(screening: Sample, pairs: Sequence[Mapping[str, Any]]) -> Iterator[Finding]:
    """Of those at its player count that have their games."""
    sample = replace(screening, stage=PAIRING.name)
    for pair in (pair for pair in pairs if pair["players"] == sample.players):
        how, (first, second) = pair["how"], pair["cards"]
        if not sample.has(*(Treatment(how, cards) for cards in _corners(first, second))):
            continue
        excess, both = _synergy(sample, how, first, second)
        margin = sample.margin(how)
        if pair["usual"] * excess.value > 0:
            margin = max(margin, _TIMES_THE_USUAL * abs(pair["usual"]))
        only = () if "," in first + second else ("--only", f"{first},{second}")
        yield sample.scope.finding(
            sample.cells(Treatment(how)),
            topic=TOPIC,
            subject=f"{first} + {second}",
            context=sample.context,
            effect=excess,
            margin=margin,
            unit=sample.outcome(how).unit,
            tests=_TESTS_PER_PAIR * len(pairs),
            reference=both - excess.value,
            facts={**pair, "both": both},
            closer=("cards", "--pairs", *only, "--precision", "0.01"),
        )
