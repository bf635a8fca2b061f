"""Means and paired differences with intervals. The deal is the unit.

Each deal gives a sum and a count (two seats with one policy: their win shares, and 2). A mean is
total sum over total count, and its variance comes from how whole deals vary. Where learned players
play, an interval also covers how their learners vary.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import special

from simlab.stats.learners import Learners, PlayedBy, from_totals

ALPHA = 0.05
#: With fewer deals, nothing honest can be said of a quantity that has no natural bounds.
FEWEST_DEALS = 5
_ENOUGH_TO_SEE_A_RANGE = 20
#: Up to this many events, Wilson's bound is too short and the exact one replaces it.
_RARE = 10
#: How many degrees of freedom the other columns of a table lend to one column's variance. With
#: more, the most variable column's interval would be too narrow.
_BORROWED_FREEDOM = 1
Bounds = tuple[float, float]
_UNKNOWN = (-math.inf, math.inf)


@dataclass(frozen=True)
class Estimate:
    value: float
    deals: int
    #: The interval that misses with the given probability.
    interval: Callable[[float], Bounds]
    #: If learned players played. The interval allows for them already.
    learners: Learners | None = None
    #: Reads how far each deal pulls the value: a Series by deal, which sums to 0. With it, the
    #: figures of two runs can be compared deal by deal.
    pulls: Callable[[], Any] | None = field(default=None, compare=False, repr=False)

    def bounds(self, tests: int = 1) -> Bounds:
        """The 95% interval; for several tests, all hold together at 95% (Bonferroni)."""
        low, high = self.interval(ALPHA / max(1, tests))
        return float(low), float(high)

    def shifted(self, offset: float, factor: float = 1) -> "Estimate":
        def interval(alpha: float) -> Bounds:
            low, high = sorted(factor * bound + offset for bound in self.interval(alpha))
            return low, high

        learners = self.learners.shifted(offset, factor) if self.learners else None
        own = self.pulls
        pulls = (lambda: factor * own()) if own else None
        return Estimate(factor * self.value + offset, self.deals, interval, learners, pulls)

    def across(self, learners: Learners, limits: Bounds) -> "Estimate":
        """The wider of this interval and Student's over the learners, within natural limits.

        A few learners often agree by luck, so any blend of the two would miss too often.
        """

        def interval(alpha: float) -> Bounds:
            (low, high), half = self.interval(alpha), learners.half_width(alpha)
            return (
                min(low, max(limits[0], self.value - half)),
                max(high, min(limits[1], self.value + half)),
            )

        return Estimate(self.value, self.deals, interval, learners)

    def minus(self, other: "Estimate") -> "Estimate":
        """For independent estimates; too wide, never too narrow, if they rise together."""
        value = self.value - other.value

        def interval(alpha: float) -> Bounds:
            (low, high), (other_low, other_high) = self.interval(alpha), other.interval(alpha)
            return (
                value - math.hypot(self.value - low, other_high - other.value),
                value + math.hypot(high - self.value, other.value - other_low),
            )

        own, others = self.pulls, other.pulls
        pulls = (lambda: own().sub(others(), fill_value=0)) if own and others else None
        return Estimate(value, min(self.deals, other.deals), interval, pulls=pulls)


@dataclass
class Moments:
    """All that an interval needs. Batches of deals add up, so a run need not fit in memory."""

    #: Of (sum, count), then for a pair the baseline's (sum, count).
    totals: Any = 0.0
    products: Any = 0.0
    deals: int = 0
    #: The range of single deals' means, or of their differences.
    least: float = field(default=math.inf)
    most: float = field(default=-math.inf)
    #: A row of totals for each learner, if there are any.
    learner_totals: Any = None
    lineages: int = 0

    def add(self, *columns: Any, played_by: PlayedBy | None = None) -> None:
        data = np.array(columns, dtype=float)
        if played_by is not None:
            earlier = 0 if self.learner_totals is None else self.learner_totals
            self.learner_totals = earlier + np.einsum("lk,ik->li", played_by.deals, data)
            self.lineages = played_by.lineages
        counted = data[1::2] > 0
        self.totals = self.totals + data.sum(axis=1)
        self.products = self.products + np.einsum("ik,jk->ij", data, data)
        self.deals += int(counted.any(axis=0).sum())
        if (complete := counted.all(axis=0)).any():
            means = data[0::2, complete] / data[1::2, complete]
            values = means[0] - means[1] if len(means) == 2 else means[0]
            self.least, self.most = min(self.least, values.min()), max(self.most, values.max())

    @property
    def is_empty(self) -> bool:
        return not self.deals or not all(self.totals[1::2] > 0)

    def _squares(self, *signs: int) -> float:
        """The sum of squared per-deal residuals of the sides, weighted by `signs`."""
        weights = []
        for sign, (total, count) in zip(signs, self.totals.reshape(-1, 2), strict=True):
            weights += [sign * self.deals / count, -sign * self.deals * total / count**2]
        return max(0.0, float(np.array(weights) @ self.products @ np.array(weights)))

    def side(self, index: int) -> float:
        return float(self.totals[2 * index] / self.totals[2 * index + 1])

    def _one_row(self) -> float:
        """How far a single row can move its deal's share."""
        return min(1.0, self.deals / float(self.totals[1]))

    def mean(self, is_share: bool, rows_apart: bool = False) -> Estimate:
        """`rows_apart` says that a deal's rows do not all swing together."""
        floor = 0 if is_share or self.least >= 0 else -math.inf
        limits = (floor, 1 if is_share else math.inf)
        return self._across_learners(self._mean(is_share, rows_apart), limits, 1)

    def difference(self, is_share: bool, rows_apart: bool = False) -> Estimate:
        limits = (-1, 1) if is_share else _UNKNOWN
        return self._across_learners(self._difference(is_share, rows_apart), limits, 1, -1)

    def _across_learners(self, estimate: Estimate, limits: Bounds, *signs: int) -> Estimate:
        if self.learner_totals is None:
            return estimate
        deal_error = math.sqrt(self._squares(*signs)) / self.deals
        return estimate.across(from_totals(self.learner_totals, deal_error, self.lineages), limits)

    def _mean(self, is_share: bool, rows_apart: bool) -> Estimate:
        value, deals, squares = self.side(0), self.deals, self._squares(1)
        is_one_share_a_deal = is_share and self.totals[1] == deals
        if is_one_share_a_deal and np.allclose(np.diag(self.products), self.totals):  # yes or no
            return Estimate(value, deals, lambda alpha: wilson(round(value * deals), deals, alpha))
        if is_share:
            swing = max(self.most - value, value - self.least, self._one_row())
            swing = swing if rows_apart and deals >= _ENOUGH_TO_SEE_A_RANGE else 1
            ends = (max(0, value - swing), min(1, value + swing))
            return Estimate(value, deals, lambda a: _padded(value, squares, deals, ends, a, True))
        reach = max(self.most - value, value - self.least, 1)
        floor = 0 if self.least >= 0 else -math.inf

        def interval(alpha: float) -> Bounds:
            low, high = _padded(value, squares, deals, (value - reach, value + reach), alpha, False)
            return max(low, floor) if math.isfinite(low) else low, high

        return Estimate(value, deals, interval)

    def _difference(self, is_share: bool, rows_apart: bool) -> Estimate:
        value, deals, squares = self.side(0) - self.side(1), self.deals, self._squares(1, -1)
        seen = max(abs(self.least), abs(self.most)) if self.least <= self.most else 0
        reach = 1 if is_share else max(seen, math.sqrt(self._squares(0, 1) / deals), 1)
        if is_share and rows_apart and deals >= _ENOUGH_TO_SEE_A_RANGE:
            reach = max(seen, self._one_row())
        return Estimate(
            value, deals, lambda a: _padded(value, squares, deals, (-reach, reach), a, is_share)
        )


def _z(alpha: float) -> float:
    return float(special.ndtri(1 - alpha / 2))


def wilson(yes: float, deals: int, alpha: float = ALPHA) -> Bounds:
    def lower(count: float) -> float:
        z, share = _z(alpha), count / deals
        spread = z * math.sqrt(share * (1 - share) / deals + (z / deals) ** 2 / 4)
        bound = (share + z * z / (2 * deals) - spread) / (1 + z * z / deals)
        if 0 < count <= _RARE:
            bound = min(bound, float(special.betaincinv(count, deals - count + 1, alpha / 2)))
        return bound if count else 0.0

    return lower(yes), 1 - lower(deals - yes)


def _padded(
    value: float, squares: float, deals: int, ends: Bounds, alpha: float, is_bounded: bool
) -> Bounds:
    """Adds z^2/2 imagined deals at either end, as Agresti and Coull do for a proportion.

    Without them the interval collapses when all deals agree, or when few differ.
    """
    if deals < FEWEST_DEALS and not is_bounded:
        return _UNKNOWN
    imagined = _z(alpha) ** 2 / 2
    size = deals + 2 * imagined
    centre = (deals * value + imagined * sum(ends)) / size
    squares += deals * (value - centre) ** 2 + imagined * sum((end - centre) ** 2 for end in ends)
    half = float(special.stdtrit(size - 1, 1 - alpha / 2)) * math.sqrt(squares) / size
    low, high = min(value, centre - half), max(value, centre + half)
    return (max(low, ends[0]), min(high, ends[1])) if is_bounded else (low, high)


def of_samples(values: Any, predicting: bool = False) -> list[Estimate]:
    """Student's interval for each column's mean, or for one more value of it.

    A few values can agree by luck, so each column's variance is drawn towards that of the others
    (a moderated t).
    """
    count, columns = values.shape
    variances = values.var(axis=0, ddof=1) if count > 1 else np.zeros(columns)
    borrowed = min(_BORROWED_FREEDOM, (columns - 1) * (count - 1))
    freedom = count - 1 + borrowed

    def estimate(mean: float, variance: float) -> Estimate:
        def interval(alpha: float) -> Bounds:
            if count < 2:
                return _UNKNOWN
            moderated = ((count - 1) * variance + borrowed * variances.mean()) / freedom
            spread = math.sqrt(moderated * (1 / count + predicting))
            half = float(special.stdtrit(freedom, 1 - alpha / 2)) * spread
            return mean - half, mean + half

        return Estimate(mean, count, interval)

    return [
        estimate(*column) for column in zip(values.mean(axis=0).tolist(), variances, strict=True)
    ]


def median(counts: dict[int, int]) -> Estimate:
    """From a histogram with one value per deal, with the interval of order statistics."""
    values = sorted(counts)
    running = np.cumsum([counts[value] for value in values])
    deals = int(running[-1])

    def at(rank: float) -> float:
        return float(values[int(np.searchsorted(running, min(deals, max(1, rank))))])

    def interval(alpha: float) -> Bounds:
        reach = _z(alpha) * math.sqrt(deals) / 2
        bounds = at(math.floor(deals / 2 - reach)), at(math.ceil(1 + deals / 2 + reach))
        return bounds if deals > FEWEST_DEALS else _UNKNOWN

    return Estimate((at((deals + 1) // 2) + at(deals // 2 + 1)) / 2, deals, interval)


def median_across(histograms: Sequence[dict[int, int]], lineages: int = 0) -> Estimate:
    """From each learner's histogram. Their medians are interpolated, since whole numbers tie."""
    pooled = median(sum(map(Counter, histograms), Counter()))
    middles = np.array([_interpolated_median(counts) for counts in histograms if counts])
    if len(middles) < 2:
        return replace(pooled, interval=lambda _: _UNKNOWN)
    low, high = pooled.bounds()
    # One step is the least that whole numbers can be trusted to.
    deal_error = max(high - low, 1) / 2 / _z(ALPHA)
    values = tuple(median(counts).value if counts else math.nan for counts in histograms)
    learners = Learners(
        values, float(middles.std(ddof=1)) / math.sqrt(len(middles)), deal_error, lineages
    )

    def interval(alpha: float) -> Bounds:
        (low, high), half = pooled.interval(alpha), learners.half_width(alpha)
        return (
            min(low, max(0.0, float(np.round(middles.mean() - half)))),
            max(high, float(np.round(middles.mean() + half))),
        )

    return Estimate(pooled.value, pooled.deals, interval, learners)


def _interpolated_median(counts: dict[int, int]) -> float:
    """As if the games of each whole number were spread evenly over all that rounds to it."""
    values = sorted(counts)
    running = np.cumsum([counts[value] for value in values])
    at = int(np.searchsorted(running, running[-1] / 2))
    return float(values[at] + 0.5 - (running[at] - running[-1] / 2) / counts[values[at]])


def largest_gap(shares: list[Estimate], par: float) -> Estimate:
    """How far from par the furthest is, with an interval that allows for having picked it."""

    def interval(alpha: float) -> Bounds:
        bounds = [share.interval(alpha / len(shares)) for share in shares]
        return (
            max(max(0.0, low - par, par - high) for low, high in bounds),
            max(max(high - par, par - low) for low, high in bounds),
        )

    furthest = max(shares, key=lambda share: abs(share.value - par))
    gap = furthest.shifted(-par) if furthest.value >= par else furthest.shifted(par, -1)
    return Estimate(gap.value, min(share.deals for share in shares), interval, gap.learners)


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """Of independent estimates."""
    total = estimates[0]
    for other in estimates[1:]:
        total = total.minus(other.shifted(0, -1))
    return total.shifted(0, 1 / len(estimates))


def exactly(value: float) -> Estimate:
    return Estimate(value, 0, lambda _: (value, value))
