"""The card study of a designer's own game: each card is forbidden to one seat, and given to one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from simlab.engine.game import StudiedCard
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.report.document import Block, Text, chart, deals, sample_size, table, with_interval
from simlab.stats.claims import judged
from simlab.stats.headlines import capped_share
from simlab.stats.measures import SHARE
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.cards import cost_curve, findings
from simlab.studies.cards.budget import CONFIRMING, NARROWING, SCREENING, quick_learners, share_out
from simlab.studies.cards.built_in import refuse_study_keys
from simlab.studies.cards.screening import Screening
from simlab.studies.cards.suspects import open_cases
from simlab.studies.cards.trials import (
    FORBIDDEN,
    GIVEN,
    SIGNS,
    TAKE_RATE,
    Trials,
    names_by_trial,
    studied_cards,
    trial_cell,
)
from simlab.studies.common.answer import Answer, per_table
from simlab.studies.common.arms import study_contexts
from simlab.studies.common.stages import Stages
from simlab.studies.common.subject import cast_capable_player, with_subject

_HEADINGS = {FORBIDDEN: "Without it", GIVEN: "Given it"}
_TRIALS = {FORBIDDEN: " (by the ban)", GIVEN: " (by the gift)"}
_DEEDS = {FORBIDDEN: "forbidding one seat the card", GIVEN: "giving one seat the card at the start"}


def arms(builder: Builder) -> list[Cell]:
    cast_capable_player(builder)
    cells = []
    for context in study_contexts(builder):
        dials = quick_learners(builder, builder.setup(context))
        ordinary = builder.setup(context, dials)
        for how, names in names_by_trial(studied_cards(builder, ordinary)).items():
            if how == GIVEN:
                refuse_study_keys(builder, ordinary, [builder.setups.game.giving(names)])
            elif len(builder.setups.cast) > 1:
                raise SimlabError(
                    "The card study forbids a card to one seat among its twins: name one policy."
                )
            control = ordinary if how == GIVEN else with_subject(ordinary)
            for cards in [(), *((name,) for name in names)]:
                cells.append(trial_cell(builder, context, SCREENING, (how, cards), control))
    share_out(builder, cells, SCREENING, 1)
    return cells


def narrow(stages: Stages, trials: Trials, cards: Sequence[StudiedCard]) -> None:
    """Adds more deals for the cards that the screening has neither cleared nor picked."""
    norms = Screening(stages.builder.setups.game, trials, cards, is_first_look=True).norms
    trials.add(stages, NARROWING, open_cases(norms))


def screen(stages: Stages, trials: Trials, cards: Sequence[StudiedCard]) -> dict[str, Any]:
    """Adds the arms that confirm, and gives what the analysis must know of the choice."""
    screening = Screening(stages.builder.setups.game, trials, cards)
    wanted = [trial for suspect in screening.suspects for trial in suspect.trials]
    wanted += [(FORBIDDEN, ())] if screening.unused else []
    trials.add(stages, CONFIRMING, wanted)
    return {
        "suspects": [asdict(suspect) for suspect in screening.suspects],
        "unused": screening.unused,
        "usual_take_rate": screening.usual_take_rate,
        "ordinary_gifts": screening.ordinary_gifts,
        "helpful_gifts": screening.helpful_gifts,
        "compared": len({card for norm in screening.norms for card in norm.cards}),
        "costs": {card.name: card.cost for card in cards if card.cost is not None},
        "curve": cost_curve.as_data(screening.curve),
    }


def mend(stages: Stages, trials: Trials, outcome: dict[str, Any]) -> None:
    cards = studied_cards(stages.builder, trials.ordinary)
    screening = Screening(stages.builder.setups.game, trials, cards)
    confirmed = [s for s, claim in findings.gaps(trials, outcome) if claim.is_finding]
    outcome[trials.key]["new_costs"] = cost_curve.mend(stages, screening, confirmed)


def analyse(scope: Scope) -> Results:
    results, outcome = Results(), scope.study.outcome
    names = ("card_effects", "card_usage", "card_suspects", "cost_curve", "new_costs")
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in names}
    tests = sum("card" in cell.role and "stage" not in cell.role for cell in scope.cells)
    for context, _ in scope.by_context():
        trials = Trials(scope, context)
        rows["card_effects"] += _effects(trials, tests)
        rows["card_usage"] += _usage(trials)
        if trials.key in outcome:
            rows["card_suspects"] += findings.judge(trials, outcome, results)
            results.verdicts += findings.traps(trials, tests)
        if trials.key in outcome and not scope.claims_only:
            rows["cost_curve"] += cost_curve.points(trials, outcome[trials.key], results)
            rows["new_costs"] += cost_curve.judge(trials, outcome[trials.key], results)
    results.tables = frames(rows) if rows["card_effects"] else {}
    return results


def _effects(trials: Trials, tests: int) -> Iterator[dict[str, Any]]:
    capped = capped_share(trials.scope, trials.cells[:1])
    for how in SIGNS:
        for card in trials.screened(how):
            if found := trials.change(SCREENING, how, card):
                wanted = found.measure
                yield (
                    {**trials.context, "card": card, "how": how}
                    | {"measure": wanted.name, "label": wanted.label}
                    | estimate_columns(found.estimate, wanted.unit)
                    | judged(found.estimate, trials.margin, tests, capped=capped)
                )


def _usage(trials: Trials) -> Iterator[dict[str, Any]]:
    rates = trials.take_rates(SCREENING)
    for card in trials.screened(FORBIDDEN):
        if card in rates:
            named = {"card": card, "measure": TAKE_RATE.name, "label": TAKE_RATE.label}
            yield {**trials.context, **named, **estimate_columns(rates[card], SHARE)}


def blocks(answer: Answer) -> Iterator[Block]:
    tables = answer.results.tables
    parts = {name: dict(per_table(answer, frame)) for name, frame in tables.items()}
    for where, effects in parts["card_effects"].items():
        usage = parts.get("card_usage", {}).get(where)
        known = answer.scope.study.outcome.get(str(effects["players"].iloc[0]), {})
        yield from _worth_blocks(where, effects, usage, known.get("costs", {}))
        if (frame := parts.get("card_suspects", {}).get(where)) is not None:
            columns = {"Card": "card", "Measured": "label", "Against": "against"}
            columns |= {"Result": _results(frame), "Deals": deals(frame)}
            columns |= {"Verdict": _conclusions(frame)}
            yield table(f"{where}: the suspects, on fresh deals", frame, columns)
            yield Text(
                "Each verdict is about one trial, so a ban can accuse a card that a gift clears. "
                "The findings quote these fresh deals. The table of all cards quotes the "
                "screening, which played other deals, so its figures differ.",
                "note",
            )
        if (frame := parts.get("cost_curve", {}).get(where)) is not None:
            yield cost_curve.curve_chart(where, frame)
        if (frame := parts.get("new_costs", {}).get(where)) is not None:
            yield cost_curve.new_costs_table(where, frame)
    yield Text(
        "Any useful card is missed when forbidden, and welcome when given, so a card is judged "
        "against the others. A cleverer player might work round a ban better, or use a card that "
        "these players do not.",
        "note",
    )


def _conclusions(frame: pd.DataFrame) -> pd.Series:
    """A card may have a row for each trial."""
    return frame["conclusion"] + frame["how"].map(_TRIALS).fillna("")


def _results(frame: pd.DataFrame) -> pd.Series:
    is_rate = frame["measure"] == TAKE_RATE.name
    return with_interval(frame, signed=True).mask(is_rate, with_interval(frame))


def _worth_blocks(
    where: str, effects: pd.DataFrame, usage: pd.DataFrame | None, costs: Mapping[str, float]
) -> Iterator[Block]:
    what = effects["label"].iloc[0].lower()
    unit = "percentage points" if effects["unit"].iloc[0] == SHARE else "points"
    by_how = {
        str(how): frame.sort_values("estimate", ascending=how == FORBIDDEN, kind="stable")
        for how, frame in effects.groupby("how", sort=False)
    }
    by_how = {how: by_how[how] for how in _DEEDS if how in by_how}
    cards = pd.concat(by_how.values()).drop_duplicates("card")[["card"]]

    def beside(frame: pd.DataFrame, signed: bool) -> pd.Series:
        texts = dict(zip(frame["card"], with_interval(frame, signed), strict=True))
        return cards["card"].map(texts)

    columns: dict[str, Any] = {"Card": "card", "Cost": cards["card"].map(costs)}
    if usage is not None:
        columns[TAKE_RATE.label] = beside(usage, signed=False).fillna("never a choice")
    columns |= {_HEADINGS[how]: beside(frame, signed=True) for how, frame in by_how.items()}
    title = f"{where}: the change in one seat's {what}, in {unit} ({sample_size(effects)})"
    yield table(title, cards, columns)
    for how, frame in by_how.items():
        title, axis = f"{where}: the effect of {_DEEDS[how]}", f"Change in {what} ({unit})"
        yield chart(title, "intervals", frame, "card", axis, line=0, line_label="no effect")
    if usage is not None:
        frame = usage.sort_values("estimate", ascending=False, kind="stable")
        title = f"{where}: how often each card is taken"
        yield chart(title, "intervals", frame, "card", f"{TAKE_RATE.label} (%)")
