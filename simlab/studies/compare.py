"""A change against its baseline on the same deals, for every headline measure."""

from collections.abc import Iterator, Mapping, Sequence
from operator import ne
from typing import Annotated, Any, NamedTuple

import pandas as pd
from typer import Argument

from simlab.engine.settings import show
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.model import Settings
from simlab.experiment.plan import Arm, Cell, Study, setup_digest
from simlab.experiment.setups import EVERY_POLICY
from simlab.inputs.text import fold
from simlab.prose import counted
from simlab.report.document import (
    CHANGE_IN_POINTS,
    Block,
    Text,
    chart,
    deals,
    numbers,
    table,
    verdicts,
    with_interval,
)
from simlab.stats.claims import (
    CANT_TELL,
    MOST_GAMES_ADVISED,
    REAL,
    TOO_SMALL,
    judged,
    verdict_of,
    without_effect,
)
from simlab.stats.headlines import (
    CAPPED,
    FINISHED_WIN_RATES,
    IF_FINISHED,
    LOST,
    WIN_RATES,
    headline_measures,
    in_order,
    label_of,
    win_rate_measures,
)
from simlab.stats.measures import Measure, Measured, contrast
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, side_targets
from simlab.stats.wording import Shortened, amount, assignments, number, setting_of
from simlab.studies.common.answer import Answer, per_table
from simlab.studies.common.arms import refuse_non_settings, study_contexts
from simlab.studies.common.changed_cells import add_changed_cells, changed_cell_blocks
from simlab.studies.common.flags import pairs
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.unfelt_changes import try_without_learners, unfelt

BETTER, WORSE = "better", "worse"
_JUDGED = ("seat", "character", "side", "capped")


class Change(NamedTuple):
    words: str
    context: Mapping[str, Any]
    changed: Sequence[Cell]
    baselines: Sequence[Cell]
    #: How many changes it was picked from, for standing out.
    picked_from: int = 1
    #: What it is called in every repeat of the study, if `words` may differ between them.
    name: str = ""


def command(
    target: str,
    change: Annotated[list[str], Argument(metavar="KEY=VALUE", help="The change to test.")],
) -> dict[str, Any]:
    """Plays it against the baseline on the same deals; --set applies to both.

    Example: simlab compare into-the-woods components.deck=my-deck.csv
    """
    return {"compare": pairs(change)}


def arms(builder: Builder) -> list[Cell]:
    change = builder.setups.part.options
    if not change:
        raise SimlabError("compare needs a change, as KEY=VALUE.")
    refuse_non_settings(change)
    return [
        builder.cell(context, {"side": side}, builder.setup(context, changes), share_of_default=2)
        for context in study_contexts(builder, change)
        for side, changes in (("baseline", {}), ("changed", change))
    ]


def _check_still_changed(study: Study, key: str, first: list[Setup], again: list[Setup]) -> None:
    """An assumption that replaces what is being changed would make any effect seem to fade."""

    def differ(setups: list[Setup]) -> list[bool]:
        digests = list(map(setup_digest, setups))
        return list(map(ne, digests[::2], digests[1::2]))

    turned = [fold(name).split(".") for name in study.part.options]
    dials = [(words[1], words[-1]) for words in turned if words[0] == "policy"]
    collides = any(
        who != EVERY_POLICY if key == "policies" else key == f"policy.{EVERY_POLICY}.{dial}"
        for who, dial in dials
    )
    if collides or sum(differ(again)) < sum(differ(first)):
        raise SimlabError("It would replace what the comparison changes.")


def analyse(scope: Scope) -> Results:
    changes = []
    for context, (baseline, changed) in scope.by_context():
        before = {fold(key): value for key, value in scope.arm(baseline).setup.settings.items()}
        words = ", ".join(
            f"{key}={show(value)}"
            + (f" (was {show(before[fold(key)]) or 'nothing'})" if fold(key) in before else "")
            for key, value in (scope.study.part.options).items()
        )
        name = f"setting {assignments(scope.study.part.options)}"
        changes.append(Change(f"setting {words}", context, [changed], [baseline], name=name))
    results = judge_changes(scope, changes)
    for change in changes[:1]:  # every player count has the same lists
        sides = (*change.baselines, *change.changed)
        add_changed_cells(results, *(scope.arm(cell).setup for cell in sides))
    return results


def judge_changes(scope: Scope, changes: list[Change]) -> Results:
    results, rows = Results(), []
    paired = [
        list(zip(map(scope.arm, change.changed), map(scope.arm, change.baselines), strict=True))
        for change in changes
    ]
    contrasts = [_contrast(scope, pairs) for pairs in paired]
    tests = sum(len(measured) for measured, _ in contrasts)
    for change, arm_pairs, (measured, diluted) in zip(changes, paired, contrasts, strict=True):
        context, words = change.context, change.words
        is_same = all(setup_digest(a.setup) == setup_digest(b.setup) for a, b in arm_pairs)
        is_felt = any(found.estimate.value for found in measured)
        idle = None if is_same or is_felt else unfelt(scope, arm_pairs)
        is_same |= bool(idle and idle.is_settled)
        own, deciding = [], []
        for found in measured:
            wanted, margin = found.measure, scope.margin(found.measure)
            assert found.baseline is not None and found.changed is not None
            is_diluted = diluted and wanted in WIN_RATES.values()
            verdict = judged(found.estimate, margin, tests * change.picked_from)
            if is_diluted or is_same:
                verdict = without_effect("" if is_diluted else TOO_SMALL)
            verdict |= {"games_needed": None} if idle else {}
            direction = _direction(scope, arm_pairs[0][1], found) if verdict["stands_out"] else ""
            own.append(
                {**context, "change": words, "measure": wanted.name, "label": label_of(found)}
                | {"baseline": found.baseline, "changed": found.changed}
                | estimate_columns(found.estimate, wanted.unit)
                | {**verdict, "direction": direction}
            )
            if is_diluted:
                continue
            deciding.append(own[-1])
            sentence = (
                f"With {setting_of(context)}, {words} takes {_lower(label_of(found))} from "
                f"{number(found.baseline, wanted.unit)} to {number(found.changed, wanted.unit)}: "
                f"{amount(found.estimate, wanted.unit, signed=True)}."
            )
            results.claims.append(
                scope.claim(
                    [*change.baselines, *change.changed],
                    topic=_topic(wanted),
                    subject=f"{change.name or words}: {label_of(found).removesuffix(IF_FINISHED)}",
                    context=context,
                    effect=found.estimate,
                    margin=margin,
                    unit=wanted.unit,
                    sentence=sentence,
                    title=f"the effect of {words} on {_lower(label_of(found))}",
                    tests=tests * change.picked_from,
                    is_obvious=is_same,
                )
            )
        rows += own
        if own:
            told = [idle.words] if idle else _verdict(deciding, is_same)
            line = " ".join([f"With {setting_of(context)}, {words}:", *told])
            results.verdicts.append(Shortened(" ".join([line, *_undecided(deciding)]), line))
    results.tables = frames({"differences": rows})
    return results


def _contrast(scope: Scope, pairs: list[tuple[Arm, Arm]]) -> tuple[list[Measured], bool]:
    """Also whether unwon games dilute the win shares, which are then judged without them."""
    changed, baseline = pairs[0]
    aimed_at = profile_of(scope.study.game).aimed_at(changed.setup, baseline.setup)
    measured = contrast(scope.run, pairs, [*aimed_at, *headline_measures(scope, changed)])
    unwon = [
        side or 0
        for m in measured
        if m.measure in (CAPPED, LOST)
        for side in (m.baseline, m.changed)
    ]
    if diluted := max(unwon, default=0) >= scope.targets.margin / 2:
        finished = [FINISHED_WIN_RATES[found.name] for found in win_rate_measures(scope, changed)]
        measured += contrast(scope.run, pairs, finished)
    return in_order(measured), diluted


def _kind(measure: str) -> str:
    return measure.removeprefix("finished_")


def _topic(measure: Measure) -> str:
    """Side effects share one topic, so that they cannot crowd out the other findings."""
    kind = _kind(measure.name)
    is_main = kind in (*_JUDGED, "policy", "rounds", "lost") and measure.margin is None
    return f"change in {kind}" if is_main else "side effect"


def _lower(label: str) -> str:
    return f"'{label[0].lower()}{label[1:]}'"


def _ideal(scope: Scope, arm: Arm, found: Measured) -> tuple[float, float] | None:
    """A seat has none where its side decides how often it wins."""
    if found.measure.margin is not None:
        return None
    if found.measure is SIDE_WINS:
        return side_targets(scope, arm).get(found.group[0])
    par, targets = 1 / arm.setup.players, scope.targets
    return {
        "seat": None if shape_of(scope, arm).sides else (par, par),
        "lost": targets.lost,
        "character": (par, par),
        "capped": (0, 0),
        "rounds": targets.rounds,
        "minutes": targets.minutes,
    }.get(_kind(found.measure.name))


def _direction(scope: Scope, arm: Arm, found: Measured) -> str:
    """Better means fairer seats or characters, fewer capped games, or a figure nearer a target."""
    ideal = _ideal(scope, arm, found)
    if ideal and found.baseline is not None and found.changed is not None:
        low, high = ideal
        before, after = (max(0, low - v, v - high) for v in (found.baseline, found.changed))
        # Crossing the ideal to an equal distance on its other side is a change, but no gain.
        crosses = (
            min(found.baseline, found.changed) < low <= high < max(found.baseline, found.changed)
        )
        swing = before + after if crosses else 0
        if abs(after - before) >= max(scope.margin(found.measure), swing) / 2:
            return BETTER if after < before else WORSE
    return "up" if found.estimate.value > 0 else "down"


def _verdict(rows: list[dict[str, Any]], is_same: bool) -> Iterator[str]:
    def told(row: dict[str, Any]) -> str:
        before, after = (number(row[side], row["unit"]) for side in ("baseline", "changed"))
        doubt = f" ({REAL})" if verdict_of(row) == REAL else ""
        return f"{row['label']} from {before} to {after}{doubt}"

    def listed(*directions: str) -> str:
        return "; ".join(told(row) for row in rows if row["direction"] in directions)

    better, worse, other = listed(BETTER), listed(WORSE), listed("up", "down")
    open_rows = [row for row in rows if verdict_of(row) == CANT_TELL]
    slight = "; ".join(told(row) for row in open_rows if row["is_real"])
    if is_same:
        yield "no difference at all, since the change does not touch this set-up."
        return
    if all(row["estimate"] == 0 for row in rows):
        yield f"no difference at all in {counted(max(row['deals'] for row in rows), 'deal')}."
    elif better and worse:
        yield "mixed."
    elif better or worse:
        is_open = any(_kind(row["measure"]) in _JUDGED for row in open_rows)
        direction = BETTER if better else WORSE
        yield f"{direction}, in what is decided so far." if is_open else f"{direction}."
    elif other:
        yield "different, but not shown to be better or worse."
    else:
        yield "can't tell yet." if open_rows else "every difference is too small to matter."
    for title, text in (
        ("Better", better),
        ("Worse", worse),
        ("Side effects" if better or worse else "Changes", other),
        ("Real, but seemingly small", slight),
    ):
        if text:
            yield f"{title}: {text}."


def _undecided(rows: list[dict[str, Any]]) -> Iterator[str]:
    open_rows = [row for row in rows if verdict_of(row) == CANT_TELL]
    if needed := [row["games_needed"] for row in open_rows if row["games_needed"]]:
        undecided = f"{len(open_rows)} of {len(rows)} measures are undecided"
        advised = [count for count in needed if count <= MOST_GAMES_ADVISED]
        if not advised:
            yield f"{undecided}."
            return
        games = " to ".join(f"{count:,}" for count in sorted({min(advised), max(advised)}))
        stuck = sum(bool(row.get("needs_learners")) for row in open_rows)
        stuck += len(needed) - len(advised)
        exceptions = f" all but {stuck}" if stuck else ""
        yield f"{undecided}; {games} games per arm would tell{exceptions}."


def _unwon(differences: pd.DataFrame) -> str:
    return "Lost and capped" if (differences["measure"] == LOST.name).any() else "Capped"


def blocks(answer: Answer, detail: bool = False) -> Iterator[Block]:
    yield from changed_cell_blocks(answer.results)
    for where, changes in per_table(answer, answer.results.tables["differences"]):
        for change, frame in changes.groupby("change", sort=False):
            columns = {
                "": "label",
                "Before": numbers(frame, "baseline"),
                "After": numbers(frame, "changed"),
            }
            columns |= {"Change": with_interval(frame, True), "Deals": deals(frame)}
            columns |= {"Verdict": verdicts(frame), "Direction": "direction"}
            if not detail and not (shares := frame[frame["unit"] == "share"]).empty:
                yield chart(
                    f"{where}: {change}",
                    "intervals",
                    shares,
                    "label",
                    CHANGE_IN_POINTS,
                    line=0,
                    line_label="no change",
                )
            untouched = (frame["estimate"] == 0).all() and len(answer.scope.cells) > 2
            yield table(
                f"{where}: {change} (shares differ in percentage points)",
                frame,
                columns,
                detail or untouched,
                main=not detail,
            )
            if not (detail or untouched) and (frame["verdict"] == "").any():
                yield Text(
                    f"{_unwon(frame)} games lower every win share, so fairness is judged on the "
                    "games with a winner.",
                    "note",
                )


STUDY = StudyKind(
    command=command,
    options=Settings,
    options_are_settings=True,
    anchor_paths=lambda change, anchor: anchor(change, False),
    arms=arms,
    analyse=analyse,
    check=try_without_learners,
    title="a change against its baseline",
    blocks=blocks,
    report_place=40,
    check_repeat=_check_still_changed,
)
