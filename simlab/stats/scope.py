"""A study of a stored run, or one repeat of it, as the analyses see it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from simlab.experiment.model import Targets
from simlab.experiment.plan import Arm, Cell, Study, setup_digest
from simlab.stats.estimates import ALPHA, Estimate
from simlab.stats.finding import Finding
from simlab.stats.measures import SHARE, Measure
from simlab.store.run import Run

MARGINS = {"rounds": 0.5, "minutes": 2.0, "seconds": 5.0, "count": 0.25}


@dataclass(frozen=True)
class Scope:
    run: Run
    study: Study
    cells: Sequence[Cell]
    targets: Targets
    #: Leave out what no finding needs.
    findings_only: bool = False

    def arm(self, cell: Cell) -> Arm:
        return self.run.plan.games[self.study.game].arms[cell.arm]

    def grouped(
        self, key: Callable[[Cell], Mapping[str, Any]]
    ) -> list[tuple[dict[str, Any], list[Cell]]]:
        groups: dict[tuple[Any, ...], list[Cell]] = {}
        for cell in self.cells:
            groups.setdefault(tuple(key(cell).items()), []).append(cell)
        return [(dict(labels), cells) for labels, cells in groups.items()]

    def by_context(self) -> list[tuple[dict[str, Any], list[Cell]]]:
        return self.grouped(lambda cell: cell.context)

    def by_players(self) -> list[tuple[dict[str, Any], list[Cell]]]:
        """Pools variants such as stories, and never player counts."""
        pooled = len({tuple(cell.context.items())[1:] for cell in self.cells}) > 1
        return self.grouped(lambda c: {"players": c.context["players"]} if pooled else c.context)

    def pairs(self, changed: Iterable[Cell], baselines: Iterable[Cell]) -> list[tuple[Arm, Arm]]:
        base = {tuple(cell.context.items()): cell for cell in baselines}
        return [(self.arm(cell), self.arm(base[tuple(cell.context.items())])) for cell in changed]

    def margin(self, measure: Measure) -> float:
        if measure.margin is not None:
            return measure.margin
        if measure.by == ("seat",) and self.targets.seat_edge:
            return self.targets.seat_edge
        if measure.unit == SHARE:
            return self.targets.margin
        return MARGINS.get(measure.unit, self.targets.points_margin)

    def finding(self, cells: Sequence[Cell], **fields: Any) -> Finding:
        setups = [self.arm(cell).setup for cell in cells]
        policies = tuple(dict.fromkeys(policy.name for setup in setups for policy in setup.lineup))
        return Finding(policies=policies, basis=tuple(map(setup_digest, setups)), **fields)


@dataclass
class Results:
    #: The first table is the study's answer: `--precision` narrows its shares.
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    #: Whatever else the study's report needs.
    data: Any = None


def estimate_columns(estimate: Estimate, unit: str) -> dict[str, Any]:
    low, high = (bound if math.isfinite(bound) else math.nan for bound in estimate.bounds())
    return {
        "estimate": estimate.value,
        "low": low,
        "high": high,
        "deals": estimate.deals,
        "unit": unit,
        **_learner_columns(estimate),
    }


def _learner_columns(estimate: Estimate) -> dict[str, Any]:
    learners = estimate.learners
    if learners is None or len(learners.shown) < 2:
        return {}
    return {
        "learners": len(learners.shown),
        "learners_low": min(learners.shown),
        "learners_high": max(learners.shown),
        "learners_chance": learners.chance,
        "training_luck": learners.lasting_half_width(ALPHA),
    }


def frames(rows: Mapping[str, list[dict[str, Any]]]) -> dict[str, pd.DataFrame]:
    return {name: pd.DataFrame(found) for name, found in rows.items() if found}
