"""A weighted sum of several arms' means on the same deals, such as a difference of differences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simlab.experiment.plan import Arm
from simlab.stats.batches import Batch, batch_ranges
from simlab.stats.estimates import Estimate, Moments
from simlab.stats.measures import Measure, learners_at
from simlab.stats.same_deals import pulls_of
from simlab.store.run import Run


def weighted_sum(run: Run, terms: Sequence[tuple[float, Arm]], wanted: Measure) -> Estimate | None:
    """On the deals that all the arms have played, if there are any. The measure has no groups."""
    moments, arms = Moments(), [arm for _, arm in terms]
    for places, columns in _sides(run, terms, wanted):
        moments.add(*columns, played_by=learners_at(arms, places))

    def pulls() -> Any:
        data = np.hstack([columns for _, columns in _sides(run, terms, wanted)])
        return pulls_of(data, data[1] > 0, arms[0].first_deal + np.arange(data.shape[1]))

    return None if moments.is_empty else replace(moments.difference(is_share=False), pulls=pulls)


def _sides(
    run: Run, terms: Sequence[tuple[float, Arm]], wanted: Measure
) -> Iterator[tuple[range, Any]]:
    """By batch: the sums and counts of what is added, and of what is taken away."""
    arms = [arm for _, arm in terms]
    for places in batch_ranges(arms):
        batches = [Batch(run, arm, places) for arm in arms]
        played = np.logical_and.reduce([batch.played for batch in batches])
        played &= np.logical_or.reduce([batch.counted for batch in batches])
        added, taken_away = np.zeros((2, len(places)))
        for (weight, _), batch in zip(terms, batches, strict=True) if played.any() else ():
            _, sums, counts = next(wanted.samples(batch))
            side = added if weight > 0 else taken_away
            side += abs(weight) * sums / np.maximum(counts, 1)
            played &= counts > 0
            batch.release()
        yield places, np.array([added * played, played, taken_away * played, played])
