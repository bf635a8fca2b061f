"""The luck of training: how a figure varies between learners."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from simlab.engine.setup import Setup

#: Learners disagree if chance would part them so far less often than this.
BEYOND_CHANCE = 0.05
_OF_LINEAGES = 0.1
MORE_LEARNERS = (
    "More games cannot remove the luck of training: raise policy.{0}.learners or "
    "policy.{0}.training."
)


class PlayedBy(NamedTuple):
    #: A row for each learner, true at the deals that it played.
    deals: Any
    lineages: int = 0


@dataclass(frozen=True)
class Learners:
    #: The figure in each learner's games. Not a number where none of them shows it.
    values: tuple[float, ...]
    #: The standard error of the pooled figure, judged by how the learners vary.
    error: float
    #: What the deals alone would make of that error.
    deal_error: float
    #: The learners are forks of this many lineages, in order. With 0 each was trained apart.
    lineages: int = 0

    @property
    def shown(self) -> list[float]:
        return [value for value in self.values if not math.isnan(value)]

    def student(self, alpha: float) -> float:
        return float(special.stdtrit(len(self.shown) - 1, 1 - alpha / 2))

    def half_width(self, alpha: float) -> float:
        if len(self.shown) < 2:
            return math.inf
        return math.hypot(self.student(alpha) * self.error, self.lineage_half_width)

    @property
    def lineage_half_width(self) -> float:
        """Forks share their lineage's luck, so they agree more than separate learners would.

        This is Student's interval over the lineages, for what the deals cannot explain of their
        differences. With two lineages it is too wide to be taken far into the tails.
        """
        if self.lineages < 2:
            return 0.0
        forks = np.array_split(np.array(self.values), self.lineages)
        means = [np.nanmean(own) for own in forks if not np.isnan(own).all()]
        if (freedom := len(means) - 1) < 1:
            return 0.0
        by_deals = special.chdtri(freedom, _OF_LINEAGES) / freedom * self.deal_error**2
        excess = max(0.0, np.var(means, ddof=1) / len(means) - by_deals)
        return float(special.stdtrit(freedom, 1 - _OF_LINEAGES / 2)) * math.sqrt(excess)

    @property
    def chance(self) -> float:
        """How often equal learners would differ so much, by the luck of their deals."""
        freedom = len(self.shown) - 1
        if freedom < 1 or not self.deal_error > 0:
            return 1.0
        return float(special.chdtrc(freedom, freedom * (self.error / self.deal_error) ** 2))

    def lasting_half_width(self, alpha: float) -> float:
        """What endless games would leave of the interval, if the learners are shown to disagree."""
        if self.chance >= BEYOND_CHANCE:
            return 0.0
        of_forks = self.student(alpha) * math.sqrt(self.error**2 - self.deal_error**2)
        return math.hypot(of_forks, self.lineage_half_width)

    def shifted(self, offset: float, factor: float) -> "Learners":
        values = tuple(factor * value + offset for value in self.values)
        return Learners(
            values, abs(factor) * self.error, abs(factor) * self.deal_error, self.lineages
        )


def learner_count(setups: Iterable[Setup]) -> int:
    """Into how many groups of deals to cut these set-ups' games; 0 if there is nothing to compare.

    Learners own consecutive stretches of one scale, so the fewest give the coarsest cut.
    """
    counts = (p.weights.learners for setup in setups for p in setup.lineup if p.weights)
    return min((count for count in counts if count > 1), default=0)


def lineage_count(setups: Iterable[Setup]) -> int:
    """0 if all their learners were trained apart."""
    counts = (p.weights.lineages for setup in setups for p in setup.lineup if p.weights)
    return min(filter(None, counts), default=0)


def from_totals(totals: Any, deal_error: float, lineages: int) -> Learners:
    """`totals` has a row per learner: a sum and a count, then for a pair the baseline's."""
    values = _figures(totals)
    counted = totals[~np.isnan(values)]
    left_out = _figures(totals.sum(axis=0) - counted)
    # Rounding must not pass for a disagreement where every deal gives the same.
    error = 0.0 if np.allclose(left_out, left_out[:1], 1e-9, 1e-12) else jackknife(left_out)
    return Learners(tuple(values.tolist()), error, deal_error, lineages)


def jackknife(left_out: Any) -> float:
    """The standard error, from the figure with each learner left out in turn."""
    return math.sqrt((len(left_out) - 1) * float(np.var(left_out)))


def _figures(totals: Any) -> Any:
    sums, counts = totals[:, 0::2], totals[:, 1::2]
    means = np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)
    return means[:, 0] - means[:, 1] if means.shape[1] == 2 else means[:, 0]
