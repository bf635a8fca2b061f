"""Reads an arm a batch of deals at a time, and only the columns that are asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from simlab.experiment.plan import IDS_PER_ARM, Arm
from simlab.store.run import Run

_CHUNKS_PER_BATCH = 8
_FEWEST_DEALS_PER_BATCH = 1024


class NoSuchColumn(LookupError):
    """This game, or this arm, does not log it."""


class Batch:
    def __init__(self, run: Run, arm: Arm, places: range) -> None:
        self.run, self.arm, self.places = run, arm, places
        self.chunks = [chunk for chunk in run.chunks(arm) if chunk.start in places]
        self.played = np.zeros(len(places), dtype=bool)
        for chunk in self.chunks:
            self.played[chunk.start - places.start : chunk.stop - places.start] = True
        #: Those that are stored, less any that only repeat an earlier game.
        self.counted = self.played.copy()
        if arm.distinct_games:
            self.counted[max(0, arm.distinct_games - places.start) :] = False
        #: In a paired contrast, the changed arm's batch of the same deals.
        self.changed = self
        self._tables: dict[str, Rows] = {}

    def __getitem__(self, table: str) -> "Rows":
        if table not in self.arm.tables:
            raise NoSuchColumn(table)
        if table not in self._tables:
            self._tables[table] = Rows(self, table)
        return self._tables[table]

    def release(self) -> None:
        """Frees the columns now, without waiting for the garbage collector to find the cycles."""
        self._tables.clear()


class Rows:
    """One table of a batch. A number column is an array of floats where it has gaps."""

    def __init__(self, batch: Batch, table: str) -> None:
        self.batch = batch
        self._parts = batch.run.open_parts(batch.arm, table, batch.chunks)
        self._columns: dict[str, Any] = {}

    @property
    def names(self) -> list[str]:
        return self._parts[0].schema_arrow.names

    def __getitem__(self, name: str) -> Any:
        if name not in self._columns:
            if name not in self.names:
                raise NoSuchColumn(name)
            column = pa.concat_tables(part.read([name], use_threads=False) for part in self._parts)[
                0
            ]
            is_text = pa.types.is_dictionary(column.type)
            self._columns[name] = column.to_pandas().array if is_text else column.to_numpy()
        return self._columns[name]

    @cached_property
    def place(self) -> Any:
        """Each row's deal, counted from the batch's first."""
        return self["game_id"] % IDS_PER_ARM - self.batch.places.start

    @cached_property
    def _game_row(self) -> Any:
        return (np.cumsum(self.batch.played) - 1)[self.place]

    def of_game(self, name: str) -> Any:
        return self.batch["games"][name][self._game_row]

    def of_seat(self, name: str, seat: int | None = None) -> Any:
        """Of each row's own seat, unless one is given."""
        first = self._game_row * self.batch.arm.setup.players
        return self.batch["players"][name][first + (seat or self["seat"]) - 1]

    def game_total(self, values: Any) -> Any:
        """For each row, the sum of `values` over its game's rows."""
        return np.bincount(self.place, values, len(self.batch.places))[self.place]

    def frame(self, *names: str) -> pd.DataFrame:
        return pd.DataFrame({name: self[name] for name in names})


def batch_ranges(arms: Sequence[Arm]) -> Iterator[range]:
    """Ranges of places that no chunk of any of these arms straddles."""
    width = max(_FEWEST_DEALS_PER_BATCH, _CHUNKS_PER_BATCH * max(arm.chunk for arm in arms))
    width = int(np.lcm.reduce([width, *(arm.chunk for arm in arms)]))
    games = max(arm.games for arm in arms)
    return (range(start, min(start + width, games)) for start in range(0, games, width))


def batches(run: Run, arm: Arm) -> Iterator[Batch]:
    for places in batch_ranges([arm]):
        if (batch := Batch(run, arm, places)).chunks:
            yield batch
            batch.release()
