"""Which points could have made the records: a Gaussian synthetic likelihood, sampled by weight."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from simlab.playtests.fit.evidence import Evidence
from simlab.stats.estimates import ALPHA

_SAMPLES = 4096
#: Each round samples around the last one's best, and judges the luck afresh there.
_ROUNDS = 5
_FEWEST_TO_STEER_BY = 50
_TAILS = 5
#: An interval that comes this near to the end of the range is open at that end.
_EDGE = 0.05
#: From this partial correlation on, more of one unknown makes up for another.
_RIDGE = 0.5
#: The statistics hang together, so the unknowns can be counted on to match only about two.
_FREELY_MATCHED = 2
MISFIT_CHANCE = 0.01


@dataclass(frozen=True)
class Posterior:
    points: Any
    weights: Any
    #: A point that fits well and lies amid the others, where their mean may lie off a ridge.
    best: Any
    #: The covariance of the observed statistics, and with the emulator's error too.
    luck: Any
    whole_luck: Any
    #: How often luck alone would leave the nearest point this far from the records.
    chance: float

    @property
    def reproduces(self) -> bool:
        return self.chance >= MISFIT_CHANCE

    def interval(self, unknown: int) -> tuple[float, float]:
        low, high = np.quantile(
            self.points[:, unknown],
            [ALPHA / 2, 1 - ALPHA / 2],
            weights=self.weights,
            method="inverted_cdf",
        )
        low, high = min(low, self.best[unknown]), max(high, self.best[unknown])
        return (0 if low < _EDGE else low), (1 if high > 1 - _EDGE else high)

    def ridges(self) -> list[tuple[int, int, float]]:
        """Pairs of unknowns with their partial correlation, the strongest first."""
        precision = np.linalg.inv(_moments(self.points, self.weights)[1])
        scale = np.sqrt(np.diag(precision))
        partial = -precision / np.outer(scale, scale)
        pairs = [(a, b, float(partial[a, b])) for a, b in combinations(range(len(scale)), 2)]
        return sorted((pair for pair in pairs if abs(pair[2]) >= _RIDGE), key=lambda p: -abs(p[2]))


def infer(evidence: Evidence, unknowns: int, seed: int) -> Posterior:
    random = np.random.default_rng(seed)
    points, drawn = random.random((_SAMPLES, unknowns)), np.zeros(_SAMPLES)
    best = np.full(unknowns, 0.5)
    for rounds_left in reversed(range(_ROUNDS)):
        luck, of_emulator = evidence.luck(best)
        misfits = _distances(evidence.expected(points) - evidence.observed, luck + of_emulator)
        logs = -misfits / 2 - drawn
        centre, spread = _moments(points, _evened(logs))
        best = points[np.argmin(misfits + _distances(points - centre, spread))]
        if rounds_left:
            proposal = stats.multivariate_t(centre, spread, _TAILS)
            points = proposal.rvs(2 * _SAMPLES, random_state=random)
            points = points[((points >= 0) & (points <= 1)).all(axis=1)]
            drawn = proposal.logpdf(points)
    freedom = max(1, len(evidence.statistics) - _FREELY_MATCHED)
    chance = float(stats.chi2.sf(misfits.min(), freedom))
    return Posterior(points, _evened(logs), best, luck, luck + of_emulator, chance)


def _evened(logs: Any) -> Any:
    """Weights from their logarithms, flattened until enough points count."""
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    return weights if 1 / (weights**2).sum() >= _FEWEST_TO_STEER_BY else _evened(logs / 2)


def _moments(points: Any, weights: Any) -> tuple[Any, Any]:
    return weights @ points, np.cov(points.T, aweights=weights)


def _distances(offsets: Any, covariance: Any) -> Any:
    """Squared, in standard deviations."""
    return (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
