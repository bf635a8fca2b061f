"""Every headline measure at each point of a grid, and what each setting does along its values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from statistics import fmean
from typing import Annotated, Any

from typer import Argument

from simlab.engine.settings import Value, show
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder, check_size
from simlab.experiment.model import Settings
from simlab.experiment.plan import Cell
from simlab.stats.headlines import headline_measures, in_order, label_of
from simlab.stats.measures import Measured, measure
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.compare import Change, judge_changes
from simlab.studies.contexts import axes_of, study_contexts
from simlab.studies.flags import pairs
from simlab.studies.idle_changes import try_without_learners
from simlab.studies.kind import StudyKind

#: What was measured in each arm.
Points = Mapping[int, list[Measured]]


def command(
    target: str,
    values: Annotated[
        list[str],
        Argument(metavar="KEY=VALUES", help="Such as 1,2,5 or 5..9 or 0..1:0.25 or all."),
    ],
) -> dict[str, Any]:
    """Example: simlab sweep into-the-woods rules.board_length=5..9 copies.potion=4,8"""
    return {"sweep": pairs(values)}


def arms(builder: Builder) -> list[Cell]:
    axes = axes_of(builder, builder.setups.part.options)
    contexts = study_contexts(builder, axes)
    check_size(len(contexts) * prod(len(values) for values in axes.values()))
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]

    def setup_at(context: dict[str, Any], point: dict[str, Value]) -> Setup:
        try:
            return builder.setup(context, point)
        except SimlabError as error:
            where = ", ".join(f"{key}={show(value)}" for key, value in point.items())
            raise SimlabError(f"At {where}: {error}") from None

    return [
        builder.cell(context, point, setup_at(context, point))
        for context in contexts
        for point in points
    ]


def analyse(scope: Scope) -> Results:
    rows, points = [], {}
    for cell in scope.cells:
        arm = scope.arm(cell)
        points[cell.arm] = in_order(measure(scope.run, [arm], headline_measures(scope, arm)))
        rows += [
            {**cell.context, **cell.role, "measure": found.measure.name, "label": label_of(found)}
            | estimate_columns(found.estimate, found.measure.unit)
            for found in points[cell.arm]
        ]
    changes = [
        change
        for context, cells in scope.by_context()
        for key in cells[0].role
        for change in _changes(scope, context, cells, key, points)
    ]
    results = judge_changes(scope, changes)
    results.tables = frames({"sweep": rows}) | results.tables
    return results


def _changes(
    scope: Scope, context: Mapping[str, Any], cells: Sequence[Cell], key: str, points: Points
) -> Iterator[Change]:
    """Choices each against the first. Numbers from end to end, and to a peak or trough between."""
    along: dict[Any, list[Cell]] = defaultdict(list)
    for cell in cells:  # the grid's order pairs points that differ in this setting alone
        along[cell.role[key]].append(cell)
    is_choice = isinstance(cells[0].role[key], str)
    first, *others = along if is_choice else sorted(along)
    picked_from = dict.fromkeys(others, 1)
    if len(others) > 1 and not is_choice:
        *between, last = others
        beyond = {
            value: _beyond_ends(scope, points, along[value], along[first], along[last])
            for value in between
        }
        peak = max(beyond, key=beyond.__getitem__)
        picked_from = {last: 1} | ({peak: len(between)} if beyond[peak] >= 1 else {})
    for value, among in picked_from.items():
        words = f"moving {key} from {show(first)} to {show(value)}"
        if len(along[first]) > 1:
            words += " (averaged over the other settings)"
        yield Change(words, context, along[value], along[first], among)


def _beyond_ends(scope: Scope, points: Points, *places: Sequence[Cell]) -> float:
    """How far, in margins, any measure at the first place lies outside its range at the others."""

    def in_margins(cells: Sequence[Cell]) -> dict[str, float]:
        values = defaultdict(list)
        for found in (found for cell in cells for found in points[cell.arm]):
            values[label_of(found)].append(found.estimate.value / scope.margin(found.measure))
        return {label: fmean(own) for label, own in values.items()}

    middle, *ends = map(in_margins, places)
    gaps = [0.0]
    for label, value in middle.items():
        if known := [end[label] for end in ends if label in end]:
            gaps.append(max(value - max(known), min(known) - value))
    return max(gaps)


STUDY = StudyKind(
    command=command,
    options=Settings,
    options_are_settings=True,
    anchor_paths=lambda axes, anchor: anchor(axes, True),
    arms=arms,
    analyse=analyse,
    check=try_without_learners,
)
