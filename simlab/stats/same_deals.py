"""The change in a figure from one run to another, deal by deal where they share their deals."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlab.engine.setup import learner_of
from simlab.stats.estimates import Estimate, Moments
from simlab.stats.learners import PlayedBy

#: Of all the deals of either run. With fewer in common, pairing gains little.
_LEAST_SHARED = 0.5
#: Pairing holds a number for each deal in memory.
_MOST_DEALS = 5_000_000


class Change(NamedTuple):
    estimate: Estimate
    is_paired: bool


def pulls_of(columns: Any, played: Any, deals: Any) -> pd.Series:
    """`columns` are sums and counts by deal, and for a difference the baseline's after them."""
    sums, counts = columns[0::2], columns[1::2]
    sizes = counts.sum(axis=1, keepdims=True)
    sides = (sums - counts * sums.sum(axis=1, keepdims=True) / sizes) / sizes
    pulls = sides[0] - sides[1:].sum(axis=0)
    return pd.Series(pulls[played], deals[played])


def change_between(before: Estimate, after: Estimate, same_seed: bool) -> Change:
    apart = Change(after.minus(before), is_paired=False)
    fits_in_memory = max(before.deals, after.deals) <= _MOST_DEALS
    if not (same_seed and fits_in_memory and before.pulls and after.pulls):
        return apart
    pulls = pd.concat([after.pulls(), before.pulls()], axis=1)
    if len(pulls.dropna()) < _LEAST_SHARED * len(pulls):
        return apart
    # Each deal gets a value such that their plain mean is the figure, and varies as it does.
    new, old = (np.array([after.value, before.value]) + len(pulls) * pulls.fillna(0).to_numpy()).T
    moments, ones = Moments(), np.ones(len(pulls))
    moments.add(new, ones, old, ones, played_by=_played_by(pulls.index.to_numpy(), before, after))
    return Change(moments.difference(is_share=False), is_paired=True)


def _played_by(deals: Any, *figures: Estimate) -> PlayedBy | None:
    found = [figure.learners for figure in figures if figure.learners]
    if not (learners := min((len(one.values) for one in found), default=0)):
        return None
    lineages = min(filter(None, (one.lineages for one in found)), default=0)
    plays = learner_of(deals, learners) == np.arange(learners)[:, None]
    return PlayedBy(plays, min(learners, lineages))
