"""Which study of one run answers to which of another."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from simlab.engine.setup import Policy
from simlab.experiment.plan import Arm, Cell, Plan, Study
from simlab.studies.registry import load_study

_TELLING_KEYS = ("options", "robust", "question", "policies", "set", "players")


class Played(NamedTuple):
    """A study, and the plan that holds its arms."""

    plan: Plan
    study: Study

    @property
    def first_cells(self) -> dict[tuple[object, ...], Cell]:
        """By player count and variant: the game as it stands, if the study has got that far."""
        is_baseline = load_study(self.study.kind).is_baseline
        baselines = [cell for cell in self.study.cells if is_baseline(cell.role)]
        cells: dict[tuple[object, ...], Cell] = {}
        for cell in baselines or self.study.cells:
            cells.setdefault(tuple(cell.context.items()), cell)
        return cells

    @property
    def first_cell(self) -> Cell:
        return next(iter(self.first_cells.values()))

    def arm(self, cell: Cell) -> Arm:
        return self.plan.games[self.study.game].arms[cell.arm]

    def policies(self, cell: Cell) -> dict[str, Policy]:
        """By name, and without the seat that the study itself changes."""
        seated = {policy.name: policy for policy in self.arm(cell).setup.lineup}
        subject = load_study(self.study.kind).subject_name
        return {name: policy for name, policy in seated.items() if name != subject} or seated


def shared_cells(before: Played, after: Played) -> Iterator[tuple[Cell, Cell]]:
    old, new = before.first_cells, after.first_cells
    return ((cell, new[context]) for context, cell in old.items() if context in new)


def matched_studies(before: Plan, after: Plan) -> list[tuple[int, int]]:
    """Places in the two plans. The most alike are matched first, and each study only once."""
    candidates = [
        (_unlikeness(Played(before, old), Played(after, new)), first, second)
        for (first, old), (second, new) in product(
            enumerate(before.studies), enumerate(after.studies)
        )
        if old.game == new.game or _may_be_renamed(before, after)
    ]
    matches: dict[int, int] = {}
    for _, first, second in sorted(candidates):
        if first not in matches and second not in matches.values():
            matches[first] = second
    return sorted(matches.items())


def _may_be_renamed(*plans: Plan) -> bool:
    """A designer's next version is often a copy of the file under another name."""
    return all(len(plan.games) == 1 and plan.arms[0].setup.game_file for plan in plans)


def _unlikeness(before: Played, after: Played) -> tuple[bool, ...]:
    """What weighs most comes first."""
    old, new = before.study.part, after.study.part
    return (
        old.kind != new.kind,
        not any(shared_cells(before, after)),
        *(getattr(old, key) != getattr(new, key) for key in _TELLING_KEYS),
    )
