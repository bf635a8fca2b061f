"""What each card is worth: a seat is forbidden it or given it, and set against a control."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator
from typer import Option

from simlab.engine.game import StudiedCard
from simlab.engine.orders import RANDOM_BANS
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder, games_for
from simlab.experiment.model import Texts
from simlab.experiment.plan import Arm, Cell
from simlab.inputs.toml import Model, listed
from simlab.stats.profile import profile_of
from simlab.studies.cards import pairs
from simlab.studies.cards.analysis import analyse
from simlab.studies.cards.hypotheses import OutlyingCard
from simlab.studies.cards.levers import card_levers
from simlab.studies.cards.screening import Screening, catalogue, treatments, with_practice
from simlab.studies.contexts import study_contexts
from simlab.studies.cures import Cure, Mended
from simlab.studies.design import NO_BAN, RESTRICTED, Design, cast_study_player, study_lineup
from simlab.studies.flags import Only, chosen, split, typed
from simlab.studies.hypothesis import Hypothesis, Note, Tested, confirmed
from simlab.studies.kind import StudyKind
from simlab.studies.race import SCREENING, Budget, Entry, Race, add_arms
from simlab.studies.sample import Sample

#: In seconds on one core. Pairs have theirs twice: to be screened, and to be tested.
_SCREENING, _CONFIRMING, _SEARCHING, _PROVING, _PAIRS = 150, 70, 40, 50, 90
#: For an arm of the usual weight, unless the game usually plays many more.
_MOST_GAMES = 2000
#: All that may be played, in screenings.
_SCREENINGS_IN_ALL = 2


class CardsOptions(Model):
    only: Texts = []
    by: Annotated[list[Literal["story", "chapter"]], BeforeValidator(listed)] = []
    pairs: bool = False


def command(
    target: str,
    only: Only = None,
    by: Annotated[
        str | None, Option(metavar="story,chapter", help="Break Woodlands effects down.")
    ] = None,
    pairs: Annotated[
        bool, Option("--pairs", help="Also look for pairs worth more, or less, than their parts.")
    ] = False,
) -> dict[str, Any]:
    """Example: simlab cards woodlands --set story=robin"""
    return {"cards": typed(only=split(only, "--only"), by=split(by, "--by"), pairs=pairs or None)}


def _cards(design: Design, players: int) -> list[StudiedCard]:
    cards = {card.name: card for card in design.game.studied_cards(design.setup(players))}
    only = design.builder.setups.part.options.only
    return [cards[name] for name in chosen(only, list(cards), "card")]


def _screening(design: Design) -> tuple[list[Entry], Budget]:
    entries: list[Entry] = []
    for players in design.counts:
        wanted = treatments(design.game, _cards(design, players), in_every_way=True)
        if NO_BAN in wanted and len(design.lineups[players]) > 1:
            raise SimlabError(
                "The card study forbids a card to one seat among its twins: name one policy."
            )
        entries += design.entries(SCREENING, players, wanted)
    if not entries:
        raise SimlabError("No tag names any of these cards, and the game has no method `give`.")
    heaviest = max(1, *(entry.weight for entry in entries))
    return entries, Budget(_SCREENING, heaviest * max(_MOST_GAMES, design.game.default_games / 2))


def arms(builder: Builder) -> list[Cell]:
    game, options = builder.setups.game, builder.setups.part.options
    if options.by and not profile_of(game.name).card_breakdowns:
        raise SimlabError(f"{game.title} has no stories or chapters for --by.")
    cast_study_player(builder)
    contexts = study_contexts(builder)
    lineups = {context["players"]: study_lineup(builder, context, None) for context in contexts}
    design = Design(builder, contexts, lineups)
    for players in design.counts:
        _refuse_study_keys(design, players)
        if options.pairs:
            pairs.check(design, players, _cards(design, players))
    return add_arms(builder, SCREENING, *_screening(design))


def _refuse_study_keys(design: Design, players: int) -> None:
    game, setup, keys = design.game, design.setup(players), {RANDOM_BANS.key}
    for card in _cards(design, players):
        keys.update(game.giving([card.name]) if card.can_be_given else ())
        keys.update(game.replacing(card.name) if card.can_be_replaced else ())
    for key in sorted(keys.intersection(setup.settings)):
        if setup.settings[key] != design.builder.setups.setting(key).default:
            raise SimlabError(
                f"The card study sets {key} itself, and needs an ordinary deal to compare with. "
                "Leave that setting out; --only chooses the cards to try."
            )


def _expected_arms(builder: Builder, first: list[Arm]) -> list[Arm]:
    part = builder.setups.part
    screening = [arm for arm in first if arm.first_deal == SCREENING.first_deal]
    if part.precision:
        games = games_for(part.precision, part.max_games)
        screening = [replace(arm, games=games) for arm in screening]
    return screening * (_SCREENINGS_IN_ALL + part.options.pairs)


def play_on(race: Race) -> None:
    design = Design.of(race)
    race.enter(SCREENING, *_screening(design))  # they are there, unless the run is being extended
    scope, outcome = race.play(), dict[str, Any](cards={}, curves={}, pairs=[])
    found: list[Hypothesis | Note] = []
    for players in design.counts:
        sample, cards = Sample(scope, players, SCREENING.name), _cards(design, players)
        screening = Screening(design.game, sample, cards)
        found += screening.hypotheses(of_costs=True)
        outcome["cards"][str(players)] = catalogue(cards)
        outcome["curves"][str(players)] = screening.curves()
        if race.study.part.options.pairs:
            budget = Budget(_PAIRS / len(design.counts))
            outcome["pairs"] += pairs.screen(race, design, sample, cards, budget)
    suspected = [one for one in found if isinstance(one, Hypothesis)]
    hypotheses, practised = with_practice(race, design, suspected)
    tested = confirmed(race, design, scope, hypotheses, Budget(_CONFIRMING), practised=practised)
    outcome["notes"] = [one.as_data() for one in found if isinstance(one, Note)]
    outcome["hypotheses"] = [one.as_data() for one in tested]
    outcome["cures"] = list(map(asdict, _new_costs(race, design, tested)))
    race.finish(outcome)


def _mispriced(tested: Sequence[Tested]) -> Iterator[tuple[int, Tested]]:
    """One for each card. A ban comes first, as only that feels a price."""
    seen = set()
    for place, one in enumerate(tested):
        card = (one.hypothesis.players, one.hypothesis.subject)
        if isinstance(one.hypothesis, OutlyingCard) and one.finding.stands_out and card not in seen:
            seen.add(card)
            yield place, one


def _new_costs(race: Race, design: Design, tested: Sequence[Tested]) -> list[Cure]:
    mended = Mended(race, design, proves_any=True)
    levers = partial(card_levers, design.game, costs_only=True)
    cures = mended.search(dict(_mispriced(tested)), levers, Budget(_SEARCHING))
    mended.train()
    mended.prove(cures, [one.hypothesis for one in tested], Budget(_PROVING))
    race.play()
    return cures


STUDY = StudyKind(
    command=command,
    options=CardsOptions,
    arms=arms,
    analyse=analyse,
    play_on=play_on,
    can_be_extended=True,
    expected_arms=_expected_arms,
    shares_learners=lambda role: True,
    subject_name=RESTRICTED,
)
