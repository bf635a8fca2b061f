"""Whether a change has left every single game as it was."""

from collections.abc import Sequence

import pandas as pd

from simlab.experiment.plan import Arm
from simlab.stats.batches import Batch, batch_ranges
from simlab.store.run import Run

_TABLES = ("games", "players")
#: These tell the arms apart, and not their games.
_LABELS = ("game_id", "arm")


def identical_games(run: Run, pairs: Sequence[tuple[Arm, Arm]]) -> int:
    """How many deals both arms of a pair have played, if all have the same rows. Otherwise 0."""
    deals = 0
    for pair in pairs:
        for places in batch_ranges(pair):
            one, other = (Batch(run, arm, places) for arm in pair)
            if one.chunks and other.chunks and not _are_equal(one, other):
                return 0
            deals += int((one.played & other.played).sum())
            one.release()
            other.release()
    return deals


def _are_equal(one: Batch, other: Batch) -> bool:
    both = one.played & other.played

    def column(batch: Batch, table: str, name: str) -> pd.Series:
        rows = batch[table]
        return pd.Series(rows[name][both[rows.place]]).astype(object)

    return all(
        column(one, table, name).equals(column(other, table, name))
        for table in _TABLES
        for name in one[table].names
        if name not in _LABELS
    )
