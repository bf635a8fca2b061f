"""A change against its baseline on the same deals, for every headline measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import ne
from typing import Annotated, Any, NamedTuple

import pandas as pd
from typer import Argument

from simlab.engine.settings import show
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.model import Settings
from simlab.experiment.plan import Arm, Cell, Study, assignments, setup_digest
from simlab.experiment.setups import EVERY_POLICY
from simlab.inputs.text import fold
from simlab.stats.finding import Standing, judged, without_effect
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
from simlab.stats.same_games import identical_games
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, side_targets
from simlab.studies.changed_cells import ChangedList, changed_lists
from simlab.studies.contexts import refuse_non_settings, study_contexts
from simlab.studies.flags import pairs
from simlab.studies.idle_changes import try_without_learners
from simlab.studies.kind import StudyKind

BETTER, WORSE = "better", "worse"
JUDGED = ("seat", "character", "side", "capped")


class Change(NamedTuple):
    words: str
    context: Mapping[str, Any]
    changed: Sequence[Cell]
    baselines: Sequence[Cell]
    #: How many changes it was picked from, for standing out.
    picked_from: int = 1
    #: What it is called in every repeat of the study, if `words` may differ between them.
    name: str = ""


class Compared(NamedTuple):
    change: Change
    #: Its rows of the table `differences` that have a verdict.
    rows: list[dict[str, Any]]
    #: Whether it cannot touch the set-up, or is shown to touch too few games to matter.
    is_same: bool
    #: If it did not change one game: how many were played.
    identical_games: int


@dataclass
class Comparison:
    """The `data` of its results."""

    changes: list[Compared] = field(default_factory=list)
    lists: list[ChangedList] = field(default_factory=list)


def most_touched(identical: int) -> float:
    """The share of games that a change may touch, if so many were identical: the rule of three."""
    return min(1, 3 / identical)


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
        results.data.lists += changed_lists(*(scope.arm(cell).setup for cell in sides))
    if rows := [{"list": one.key, **row} for one in results.data.lists for row in one.rows]:
        results.tables["changed_cells"] = pd.DataFrame(rows, dtype=object)
    return results


def judge_changes(scope: Scope, changes: list[Change]) -> Results:
    results, rows = Results(data=Comparison()), []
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
        idle = 0 if is_same or is_felt else identical_games(scope.run, arm_pairs)
        is_same |= bool(idle and most_touched(idle) <= scope.targets.margin)
        own, deciding = [], []
        for found in measured:
            wanted, margin = found.measure, scope.margin(found.measure)
            assert found.baseline is not None and found.changed is not None
            is_diluted = diluted and wanted in WIN_RATES.values()
            verdict = judged(found.estimate, margin, tests * change.picked_from)
            if is_diluted or is_same:
                verdict = without_effect("" if is_diluted else Standing.FINE)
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
            results.findings.append(
                scope.finding(
                    [*change.baselines, *change.changed],
                    topic=_topic(wanted),
                    subject=f"{change.name or words}: {label_of(found).removesuffix(IF_FINISHED)}",
                    context=context,
                    effect=found.estimate,
                    margin=margin,
                    unit=wanted.unit,
                    reference=found.baseline,
                    facts={"change": words, "label": label_of(found)},
                    tests=tests * change.picked_from,
                    is_obvious=is_same,
                )
            )
        rows += own
        if own:
            results.data.changes.append(Compared(change, deciding, is_same, idle))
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


def kind_of(measure: str) -> str:
    return measure.removeprefix("finished_")


def _topic(measure: Measure) -> str:
    """Side effects share one topic, so that they cannot crowd out the other findings."""
    kind = kind_of(measure.name)
    is_main = kind in (*JUDGED, "policy", "rounds", "lost") and measure.margin is None
    return f"change in {kind}" if is_main else "side effect"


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
    }.get(kind_of(found.measure.name))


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


STUDY = StudyKind(
    command=command,
    options=Settings,
    options_are_settings=True,
    anchor_paths=lambda change, anchor: anchor(change, False),
    arms=arms,
    analyse=analyse,
    check=try_without_learners,
    check_repeat=_check_still_changed,
)
