"""What bots write on a record at any value of the unknowns, learned once from games at many.

A point is a row of numbers from 0 to 1: each unknown's place in its range, on a log scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import joblib
import numpy as np
from scipy import special
from scipy.stats import qmc

from simlab.engine.setup import Setup
from simlab.playtests.fit.fitter import Fitter, Statistic, Unknown

_DEGREE = 3
#: Few games at each of many points say most about a smooth surface.
_GAMES_PER_POINT = 8
_POINTS_PER_JOB = 128
_GAMES_PER_JOB = _GAMES_PER_POINT * _POINTS_PER_JOB
_NEWTON_STEPS = 12
#: Keeps the curve finite for a box that is always 0.
_RIDGE = 1e-3
#: How the boxes vary is taken from this share of the games: those most like the people's.
_NEARBY = 0.125


def values_at(unknowns: Sequence[Unknown], point: Any) -> dict[str, float]:
    places = zip(unknowns, point, strict=True)
    return {one.key: float(one.low * (one.high / one.low) ** place) for one, place in places}


def terms_of(points: Any) -> Any:
    """The powers and products of a polynomial, a row for each point."""
    factors = np.vstack([np.ones(len(points)), 2 * points.T - 1])
    products = np.array(list(combinations_with_replacement(range(len(factors)), _DEGREE)))
    return factors[products].prod(axis=1).T


@dataclass(frozen=True)
class Emulator:
    """Of one set-up: a logistic curve through each box, scaled to what it can hold."""

    setup: Setup
    boxes: list[Statistic]
    coefficients: Any
    ceilings: Any
    #: By game and box: what the curve expects of it, and by how much the game missed that.
    curve: Any
    misses: Any
    #: By box. One that bots never fill in says nothing about the unknowns.
    is_played: Any

    def expected(self, terms: Any) -> Any:
        return special.expit(terms @ self.coefficients) * self.ceilings

    def covariance_near(self, point: Any) -> Any:
        """Of one game's boxes."""
        here = self.expected(terms_of(point[None]))
        spreads = self.misses.std(axis=0)
        distances = (((self.curve - here) / np.where(spreads, spreads, 1)) ** 2).sum(axis=1)
        nearby = self.misses[distances <= np.quantile(distances, _NEARBY)]
        return nearby.T @ nearby / len(nearby)

    @property
    def worth(self) -> float:
        """How many games at one point would be as exact as the curve is there."""
        return len(self.misses) / len(self.coefficients)


def emulate(fitter: Fitter, setup: Setup, games: int, seed: int, workers: int) -> Emulator:
    jobs = -(-games // _GAMES_PER_JOB)
    design = qmc.Halton(len(fitter.unknowns), seed=seed).random(jobs * _POINTS_PER_JOB)

    def play(job: int, points: Any) -> Any:
        tables = [values_at(fitter.unknowns, point) for point in points]
        deals = range(job * _GAMES_PER_JOB, (job + 1) * _GAMES_PER_JOB)
        return fitter.play(setup, tables, seed, deals).reshape(_GAMES_PER_POINT, len(points), -1)

    first, *others = enumerate(np.split(design, jobs))
    played = [play(*first)]  # alone, since it may have to compile
    in_threads = joblib.Parallel(workers, prefer="threads")
    played += in_threads(joblib.delayed(play)(*job) for job in others)
    boxes = np.concatenate(played, axis=1)
    is_filled, terms = ~np.isnan(boxes), terms_of(design)
    ceilings = np.maximum(1, np.nan_to_num(boxes).max(axis=(0, 1)))
    sums, counts = np.nansum(boxes, axis=0) / ceilings, is_filled.sum(axis=0)
    coefficients = np.array(
        [_logistic(terms, *box) for box in zip(sums.T, counts.T, strict=True)]
    ).T
    curve = np.broadcast_to(special.expit(terms @ coefficients) * ceilings, boxes.shape)
    by_game = (-1, boxes.shape[-1])
    misses = np.where(is_filled, boxes - curve, 0).reshape(by_game)
    curve, is_played = curve.reshape(by_game), counts.any(axis=0)
    return Emulator(setup, fitter.boxes(setup), coefficients, ceilings, curve, misses, is_played)


def _logistic(terms: Any, sums: Any, counts: Any) -> Any:
    """Logistic regression by Newton's method. It is sound for any values from 0 to 1."""
    coefficients, ridge = np.zeros(terms.shape[1]), _RIDGE * np.eye(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        means = special.expit(terms @ coefficients)
        slope = terms.T @ (sums - counts * means) - ridge @ coefficients
        curvature = (terms.T * (counts * means * (1 - means))) @ terms + ridge
        coefficients += np.linalg.solve(curvature, slope)
    return coefficients
