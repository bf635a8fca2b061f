"""What each card is worth: an intervention against a control on the same deals."""

from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator
from typer import Option

from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.model import Texts
from simlab.experiment.plan import Cell
from simlab.inputs.toml import Model, listed
from simlab.report.document import Block
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope
from simlab.studies.cards import budget, built_in, own_game, pair_screening, pairs
from simlab.studies.cards.trials import Trials, studied_cards
from simlab.studies.common.answer import Answer
from simlab.studies.common.arms import study_contexts
from simlab.studies.common.capped import capped_warnings
from simlab.studies.common.flags import Only, split, typed
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.stages import Stages
from simlab.studies.common.subject import RESTRICTED, is_own_game, who_played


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


def _single_cards(game: str) -> ModuleType:
    return own_game if is_own_game(game) else built_in


def arms(builder: Builder) -> list[Cell]:
    game, options = builder.setups.game, builder.setups.part.options
    if options.by and not profile_of(game.name).card_breakdowns:
        raise SimlabError(f"{game.title} has no stories or chapters for --by.")
    cells = _single_cards(game.name).arms(builder)
    for context in study_contexts(builder) if options.pairs else ():
        pair_screening.check(builder, builder.setup(context))
    return cells


def _play_on(stages: Stages) -> None:
    """Suspects of every kind are picked from the first arms, and then tried on fresh deals."""
    scope, is_own = stages.play(list(stages.study.cells)), is_own_game(stages.study.game)
    contexts = [context for context, _ in scope.by_context()]
    if is_own:
        for trials in (Trials(scope, context) for context in contexts):
            own_game.narrow(stages, trials, studied_cards(stages.builder, trials.ordinary))
        scope = stages.play(list(stages.study.cells))
    tables = [Trials(scope, context) for context in contexts]
    outcome: dict[str, Any] = {}
    for trials in tables:
        cards = studied_cards(stages.builder, trials.ordinary)
        found = outcome[trials.key] = own_game.screen(stages, trials, cards) if is_own else {}
        if stages.study.part.options.pairs:
            found["pairs"] = pair_screening.screen(stages, trials, cards)
    scope = stages.play(stages.study.cells)
    for trials in tables if is_own else ():
        own_game.mend(stages, Trials(scope, trials.context), outcome)
    stages.finish(outcome)


def analyse(scope: Scope) -> Results:
    if is_own_game(scope.study.game):
        results = own_game.analyse(scope)
    else:
        first_arms = [cell for cell in scope.cells if "stage" not in cell.role]
        results = built_in.analyse(replace(scope, cells=first_arms))
    if results.tables and scope.study.part.plays_in_stages:
        if not scope.study.outcome:
            results.verdicts.append("The study has not finished, so nothing is confirmed yet.")
        elif scope.study.part.options.pairs:
            pairs.analyse(scope, results)
        results.verdicts += who_played(scope)
    return results


def blocks(answer: Answer) -> Iterator[Block]:
    yield from _single_cards(answer.scope.study.game).blocks(answer)
    yield from pairs.blocks(answer)


STUDY = StudyKind(
    command=command,
    options=CardsOptions,
    arms=arms,
    shares_learners=lambda role: True,
    analyse=analyse,
    title="what each card is worth",
    blocks=blocks,
    report_place=80,
    warnings=capped_warnings,
    play_on=_play_on,
    has_stages=lambda part: part.options.pairs or is_own_game(part.game),
    expected_arms=budget.expected_arms,
    subject_name=RESTRICTED,
)
