"""The statistics of people's games, what bots would give in their place, and the luck in both."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlab.playtests.fit.emulator import Emulator, terms_of
from simlab.playtests.fit.fitter import Statistic


@dataclass(frozen=True)
class Records:
    """The games of one set-up."""

    emulator: Emulator
    #: By game and box. An empty box has no weight.
    values: Any
    weights: Any
    #: For each game, the independent unit that it belongs to.
    units: Sequence[Hashable]


class Evidence:
    """Bots are counted in just the boxes that people filled in, so blanks bias nothing."""

    def __init__(self, records: Sequence[Records]) -> None:
        self.records = records
        totals: dict[Statistic, float] = defaultdict(float)
        for own in records:
            for box, weight in zip(own.emulator.boxes, own.weights.sum(axis=0), strict=True):
                totals[box] += weight
        self.statistics = [statistic for statistic, total in totals.items() if total]
        #: For each set-up, by box and statistic: what one full box adds to the mean.
        self._parts = [
            np.array([[(box == s) / totals[s] for s in self.statistics] for box in boxes])
            for boxes in (own.emulator.boxes for own in records)
        ]
        self.observed = self.pooled([own.values for own in records])
        #: For each statistic, how many games have a part in it.
        self.games = sum(
            (own.weights @ parts > 0).sum(axis=0)
            for own, parts in zip(records, self._parts, strict=True)
        )

    def pooled(self, values: Sequence[Any]) -> Any:
        """The statistics, from each set-up's boxes: one row for all its games, or a row each."""
        return sum(
            (np.nan_to_num(boxes) * own.weights).sum(axis=0) @ parts
            for own, parts, boxes in zip(self.records, self._parts, values, strict=True)
        )

    def expected(self, points: Any) -> Any:
        terms = terms_of(points)
        return sum(
            (own.emulator.expected(terms) * own.weights.sum(axis=0)) @ parts
            for own, parts in zip(self.records, self._parts, strict=True)
        )

    def luck(self, point: Any) -> tuple[Any, Any]:
        """The covariance of the observed statistics, and that of the emulator's, near a point.

        People are taken to vary as much as bots do, and more wherever their units show it.
        """
        of_games, of_emulator = np.zeros((2, len(self.statistics), len(self.statistics)))
        for own, parts in zip(self.records, self._parts, strict=True):
            boxes, roots = own.emulator.covariance_near(point), np.sqrt(own.weights)
            of_games += parts.T @ (boxes * (roots.T @ roots)) @ parts
            means = parts * own.weights.sum(axis=0)[:, None]
            of_emulator += means.T @ boxes @ means / own.emulator.worth
        tolerances = np.diag([statistic.tolerance**2 for statistic in self.statistics])
        of_emulator += tolerances
        beyond = _excess(self._between_units(point), of_games, of_games + of_emulator)
        return of_games + beyond, of_emulator

    def _between_units(self, point: Any) -> Any:
        misses: dict[Hashable, Any] = {}
        shares: dict[Hashable, Any] = {}
        for own, parts in zip(self.records, self._parts, strict=True):
            missed = np.nan_to_num(own.values - own.emulator.expected(terms_of(point[None])))
            for unit, miss, weight in zip(own.units, missed, own.weights, strict=True):
                misses[unit] = misses.get(unit, 0) + (miss * weight) @ parts
                shares[unit] = shares.get(unit, 0) + weight @ parts
        by_unit, share = np.array([*misses.values()]), np.array([*shares.values()])
        # A unit pulls the mean towards itself, and the more so the larger its share.
        centred = (by_unit - share * by_unit.sum(axis=0)) / np.sqrt(np.maximum(1 - share, 1e-9))
        return centred.T @ centred


def _excess(seen: Any, expected: Any, scale: Any) -> Any:
    """What one covariance has beyond another, in the directions where it is the larger."""
    root = np.linalg.cholesky(scale)
    whitened = np.linalg.solve(root, np.linalg.solve(root, seen - expected).T)
    sizes, directions = np.linalg.eigh(whitened)
    return root @ (directions * np.maximum(0, sizes)) @ directions.T @ root.T
