"""The card study of a game that comes with simlab, which names its own trials and measures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.report.document import (
    Block,
    Text,
    chart,
    crossed,
    deals,
    sample_size,
    table,
    verdicts,
    with_interval,
)
from simlab.stats.claims import CANT_TELL, STANDING_OUT, TOO_SMALL, judged, verdict_of
from simlab.stats.headlines import capped_share, in_order, label_of
from simlab.stats.measures import Measured, contrast, measure
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.wording import Shortened, amount, number, setting_of, span
from simlab.studies.common.answer import Answer, context_columns, per_table
from simlab.studies.common.arms import study_contexts
from simlab.studies.common.flags import chosen

_MOST_NAMED = 6
Trial = tuple[Mapping[str, Any], list[Cell], list[Measured]]


def arms(builder: Builder) -> list[Cell]:
    options, cells = builder.setups.part.options, []
    for context in study_contexts(builder):
        ordinary = builder.setup(context)
        control, trials = builder.setups.game.card_trials(ordinary)
        refuse_study_keys(builder, ordinary, [control, *(trial.settings for trial in trials)])
        names = chosen(options.only, list(dict.fromkeys(trial.card for trial in trials)), "card")
        setup = builder.setup(context, control)
        cells.append(builder.cell(context, {"how": "control"}, setup, 0.5, detail=True))
        for trial in trials:
            if trial.card in names:
                role = {"how": trial.how, "card": trial.card}
                cells.append(
                    builder.cell(context, role, builder.setup(context, trial.settings), 0.5)
                )
    return cells


def refuse_study_keys(builder: Builder, setup: Setup, arms: Iterable[Iterable[str]]) -> None:
    for key in dict.fromkeys(key for keys in arms for key in keys if key.startswith("study.")):
        if setup.settings[key] != builder.setups.setting(key).default:
            raise SimlabError(
                f"The card study sets {key} itself, and needs an ordinary deal to compare with. "
                "Leave that setting out; --only chooses the cards to try."
            )


def analyse(scope: Scope) -> Results:
    results, profile = Results(), profile_of(scope.study.game)
    rows: dict[str, list[dict[str, Any]]] = {
        "card_effects": [],
        "card_usage": [],
        "card_breakdown": [],
    }
    trials = list(_trials(scope, scope.by_players()))
    capped = {
        context["players"]: capped_share(scope, (c for c in cells if c.role["how"] == "control"))
        for context, cells in scope.by_players()
    }
    for context, cells, measured in trials:
        role, unfinished = cells[0].role, capped[context["players"]]
        # Each measure is a family of tests, one for each card.
        for found in measured:
            wanted, margin = found.measure, scope.margin(found.measure)
            tests = sum(m.measure is wanted for _, _, others in trials for m in others)
            if leads := wanted is profile.card_effects[role["how"]][0]:
                tests = len(trials)
            verdict = judged(found.estimate, margin, tests, capped=unfinished)
            rows["card_effects"].append({**_row(context, role, found), **verdict})
            if leads:
                deed = (
                    f"giving a seat {role['card']} {profile.gift},"
                    if role["how"] == "given"
                    else f"turning {role['card']} into junk"
                )
                # --only cannot name a card with a comma in it.
                only = () if "," in role["card"] else ("--only", role["card"])
                results.claims.append(
                    scope.claim(
                        cells,
                        topic="card",
                        subject=f"{role['card']} {role['how']}",
                        context=context,
                        effect=found.estimate,
                        margin=margin,
                        unit=wanted.unit,
                        tests=tests,
                        sentence=(
                            f"With {setting_of(context)}, {deed} changes the "
                            f"{wanted.label.lower()} "
                            f"by {amount(found.estimate, wanted.unit, signed=True)}."
                        ),
                        title=f"the effect of {deed}",
                        closer=("cards", *only, "--precision", "0.01"),
                    )
                )
    if rows["card_effects"] and not scope.claims_only:
        rows["card_usage"] = list(_usage(scope))
        rows["card_breakdown"] = list(_breakdowns(scope))
    results.tables = frames(rows)
    results.verdicts = list(_verdicts(rows["card_effects"]))
    return results


def _verdicts(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Every verdict on the first measure of each kind of trial, and side effects that matter."""
    for players, how in dict.fromkeys((row["players"], row["how"]) for row in rows):
        own = [row for row in rows if (row["players"], row["how"]) == (players, how)]
        deed = (
            f"With {players} players, "
            f"{'giving a seat the card' if how == 'given' else 'turning a card into junk'}"
        )
        for name in dict.fromkeys(row["measure"] for row in own):
            measured = sorted(
                (r for r in own if r["measure"] == name), key=lambda r: -abs(r["estimate"])
            )
            parts, others = {}, (TOO_SMALL, CANT_TELL) if name == own[0]["measure"] else ()
            for verdict in (*STANDING_OUT, *others):
                if alike := [row for row in measured if verdict_of(row) == verdict]:
                    parts[verdict] = f"{verdict}: {_named(alike, verdict)}"
            if parts:
                what = (
                    "characters' win shares"
                    if name == "character"
                    else measured[0]["label"].lower()
                )
                decided = "; ".join(parts[verdict] for verdict in parts if verdict != CANT_TELL)
                yield Shortened(
                    f"{deed}, for the {what} - {'; '.join(parts.values())}.",
                    f"{deed}, for the {what} - {decided}." if decided else "",
                )


def _named(rows: list[dict[str, Any]], verdict: str) -> str:
    cards = list(dict.fromkeys(row["card"] for row in rows))
    if verdict in STANDING_OUT or len(cards) <= _MOST_NAMED:
        return ", ".join(cards)
    least, *_, most = (
        f"{row['card']} at {number(row['estimate'], row['unit'], True)} "
        f"({span(row['low'], row['high'], row['unit'], True)})"
        for row in sorted(rows, key=lambda row: row["estimate"])
    )
    return f"{len(cards)} cards, from {least} to {most}"


def _row(context: Mapping[str, Any], role: Mapping[str, Any], found: Measured) -> dict[str, Any]:
    named = {
        "card": role["card"],
        "how": role["how"],
        "measure": found.measure.name,
        "label": label_of(found),
    }
    return {**context, **named, **estimate_columns(found.estimate, found.measure.unit)}


def _trials(
    scope: Scope, tables: list[tuple[dict[str, Any], list[Cell]]], by: Any = ()
) -> Iterator[Trial]:
    effects = profile_of(scope.study.game).card_effects
    for context, cells in tables:
        controls = [cell for cell in cells if cell.role["how"] == "control"]
        for role, own in replace(scope, cells=cells).grouped(lambda cell: cell.role):
            if role["how"] != "control":
                measures = [replace(effects[role["how"]][0], by=by)] if by else effects[role["how"]]
                yield (
                    context,
                    own,
                    in_order(contrast(scope.run, scope.pairs(own, controls), measures)),
                )


def _usage(scope: Scope) -> Iterator[dict[str, Any]]:
    studied = {cell.role.get("card") for cell in scope.cells}
    for context, cells in scope.by_players():
        controls = [scope.arm(cell) for cell in cells if cell.role["how"] == "control"]
        for found in in_order(
            measure(scope.run, controls, profile_of(scope.study.game).card_usage)
        ):
            if found.group[0] in studied:
                named = {
                    "card": found.group[0],
                    "measure": found.measure.name,
                    "label": found.measure.label,
                }
                yield {**context, **named, **estimate_columns(found.estimate, found.measure.unit)}


def _breakdown_columns(scope: Scope) -> dict[str, Any]:
    known, wanted = profile_of(scope.study.game).card_breakdowns, scope.study.part.options.by
    return {column: values for name in wanted for column, values in known[name].items()}


def _breakdowns(scope: Scope) -> Iterator[dict[str, Any]]:
    if not scope.study.part.options.by:
        return
    columns = _breakdown_columns(scope)
    for context, cells, measured in _trials(scope, scope.by_context(), tuple(columns.values())):
        for found in measured if columns else measured[:1]:
            group = dict(zip(columns, map(int, found.group), strict=False))
            yield _row({**context, **group}, cells[0].role, replace(found, group=()))


def blocks(answer: Answer) -> Iterator[Block]:
    tables, profile = answer.results.tables, profile_of(answer.scope.study.game)
    usage = dict(per_table(answer, tables["card_usage"])) if "card_usage" in tables else {}
    for where, effects in per_table(answer, tables["card_effects"]):
        for how, frame in effects.groupby("how", sort=False):
            first = profile.card_effects[how][0]
            lead = frame[frame["measure"] == first.name].sort_values("estimate", ascending=False)
            deed = (
                f"giving a seat the card {profile.gift}"
                if how == "given"
                else "turning the card's copies into junk"
            )
            what = first.label.lower()
            unit = "percentage points" if first.unit == "share" else first.unit
            yield chart(
                f"{where}: the effect of {deed}",
                "intervals",
                lead,
                "card",
                f"Change in {what}" if unit == what else f"Change in {what} ({unit})",
                line=0,
                line_label="no effect",
            )
            others = frame[frame["measure"] != first.name]
            shown = others[others["measure"] != "character"]
            columns = {
                "Card": "card",
                first.label: with_interval(lead, True),
                "Verdict": verdicts(lead),
            }
            columns |= _beside(lead, shown, signed=True)
            if how == "given" and where in usage:
                columns |= _beside(
                    lead, usage[where][usage[where]["measure"] == "holder_win_share"]
                )
            title = (
                f"{where}: the effect of {deed} ({sample_size(lead)}; shares change in "
                "percentage points)"
            )
            yield table(title, lead, columns, main=True)
            if not others.empty:
                columns = {
                    "Card": "card",
                    "Measure": "label",
                    "Change": with_interval(others, True),
                }
                yield table(
                    f"{where}: side effects, with verdicts",
                    others,
                    columns | {"Deals": deals(others), "Verdict": verdicts(others)},
                    detail=True,
                )
        if where in usage:
            frame = usage[where]
            texts = with_interval(frame) + deals(frame).map(", n={}".format)
            yield crossed(
                f"{where}: in normal play",
                frame,
                ["card"],
                "label",
                texts,
                detail=frame["measure"].nunique() == 1,
            )
    if (frame := tables.get("card_breakdown")) is not None:
        columns = {
            "Card": "card",
            **{
                name.replace("_", " ").capitalize(): name
                for name in _breakdown_columns(answer.scope)
            },
            "Measure": "label",
            "Change": with_interval(frame, True),
        }
        yield table(
            "Breakdown (not corrected for its many tests)",
            frame,
            context_columns(answer, frame) | columns | {"Deals": deals(frame)},
        )
    yield Text(
        "The column marked as a correlation also reflects who comes to hold the card. The others "
        "are effects.",
        "note",
    )


def _beside(lead: pd.DataFrame, more: pd.DataFrame, signed: bool = False) -> dict[str, pd.Series]:
    return {
        label: lead["card"].map(dict(zip(own["card"], with_interval(own, signed), strict=True)))
        for label, own in more.groupby("label", sort=False)
    }
