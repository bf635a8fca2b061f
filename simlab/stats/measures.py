"""What is measured, and the pass over a run that measures it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simlab.engine.setup import learner_of
from simlab.experiment.plan import Arm
from simlab.stats.batches import Batch, NoSuchColumn, Rows, batch_ranges, batches
from simlab.stats.estimates import Estimate, Moments, median, median_across
from simlab.stats.learners import PlayedBy, learner_count, lineage_count
from simlab.stats.same_deals import pulls_of
from simlab.store.run import Run

SHARE = "share"
Group = tuple[Any, ...]
Key = tuple[int, Group]
Samples = Iterator[tuple[Group, Any, Any]]
Values = Callable[[Rows], Any]


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    table: str = "games"
    #: A value per row, not a number where the row does not count. By default the named column.
    value: Values | None = None
    by: tuple[str | Values, ...] = ()
    #: `share`, `points`, `rounds`, `minutes`, `seconds` or `count`.
    unit: str = SHARE
    #: Averages each game's total, not each row.
    per_game: bool = False
    #: Gives each group's sums and counts by deal, where rows and values are not enough.
    sampler: Callable[[Batch], Samples] | None = None
    #: A share of rows that each have their own luck, such as boards. Win shares are not.
    rows_apart: bool = False
    #: Set for a game's own measure, whose scale no target knows: the least change that matters.
    margin: float | None = None

    def of_rows(self, rows: Rows) -> Any:
        return self.value(rows) if self.value else rows[self.name]

    def samples(self, batch: Batch) -> Samples:
        if self.sampler:
            yield from self.sampler(batch)
            return
        rows, width = batch[self.table], len(batch.places)
        values = np.asarray(self.of_rows(rows), dtype=float)
        cells, groups = rows.place, [()]
        if self.by:
            codes, groups = _grouping(
                [rows[by] if isinstance(by, str) else by(rows) for by in self.by]
            )
            cells = cells + codes * width
        if not (counts := ~np.isnan(values)).all():
            cells, values = cells[counts], values[counts]
        sums = np.bincount(cells, values, width * len(groups)).reshape(-1, width)
        sizes = np.bincount(cells, None, width * len(groups)).reshape(-1, width)
        yield from zip(groups, sums, sizes, strict=True)


def _grouping(columns: list[Any]) -> tuple[Any, Any]:
    combined, names = 0, []
    for column in columns:
        codes, uniques = pd.factorize(column, use_na_sentinel=False)
        combined = combined * len(uniques) + codes
        names.append(np.asarray(uniques).tolist())
    codes, used = pd.factorize(combined)
    indexes = np.unravel_index(used, [max(1, len(known)) for known in names])
    return codes, [
        tuple(known[i] for known, i in zip(names, at, strict=True))
        for at in zip(*indexes, strict=True)
    ]


def where(condition: Any, values: Any) -> Any:
    return np.where(condition, values, np.nan)


def of_first_policy(wanted: Measure) -> Measure:
    """The measure in the seat of the line-up's first policy, whose name no other seat has."""

    def value(rows: Rows) -> Any:
        is_own = rows.of_seat("policy") == rows.batch.arm.setup.lineup[0].name
        return where(is_own, wanted.of_rows(rows))

    return replace(wanted, value=value)


def lead_of_first_policy(wanted: Measure) -> Measure:
    """Its seats' mean, less that of the other seats. `wanted` is of the table `players`."""

    def sampler(batch: Batch) -> Samples:
        rows, width = batch["players"], len(batch.places)
        is_first = np.asarray(rows["policy"] == batch.arm.setup.lineup[0].name)
        first, second = (
            np.bincount(rows.place[own], wanted.of_rows(rows)[own], width)
            / np.maximum(1, np.bincount(rows.place[own], None, width))
            for own in (is_first, ~is_first)
        )
        yield (), first - second, batch.played.astype(float)

    return Measure("lead", "Lead", unit=wanted.unit, sampler=sampler)


@dataclass(frozen=True)
class Measured:
    measure: Measure
    group: Group
    estimate: Estimate
    #: For a contrast, the two means.
    changed: float | None = None
    baseline: float | None = None


def measure(run: Run, arms: Sequence[Arm], measures: Sequence[Measure]) -> list[Measured]:
    """Means, pooled over the arms deal by deal. What an arm does not log is left out."""
    pools = [[arm] for arm in arms]
    found = [
        Measured(m, group, moments.mean(m.unit == SHARE, m.rows_apart))
        for m, group, moments in _gather(run, pools, measures)
    ]
    return [_with_pulls(run, pools, one) for one in found]


def contrast(
    run: Run, pairs: Sequence[tuple[Arm, Arm]], measures: Sequence[Measure]
) -> list[Measured]:
    """Changed less baseline, on the deals that both arms of a pair have played."""
    found = [
        Measured(
            m,
            group,
            moments.difference(m.unit == SHARE, m.rows_apart),
            moments.side(0),
            moments.side(1),
        )
        for m, group, moments in _gather(run, pairs, measures)
    ]
    return [_with_pulls(run, pairs, one) for one in found]


def _with_pulls(run: Run, pools: Sequence[Sequence[Arm]], found: Measured) -> Measured:
    read = partial(_pulls, run, pools, found.measure, found.group)
    return replace(found, estimate=replace(found.estimate, pulls=read))


def _pulls(run: Run, pools: Sequence[Sequence[Arm]], wanted: Measure, group: Group) -> pd.Series:
    parts, played, deals = [], [], []
    for alike, arms, places in _batches_of(pools):
        columns, games = _batch_columns(run, alike, places, [wanted])
        data = columns.get((0, group), np.zeros_like(games))
        parts.append(_per_game(data, games) if wanted.per_game else data)
        played.append(games[1] > 0)
        deals.append(arms[0].first_deal + np.array(places, dtype=np.int64))
    return pulls_of(np.hstack(parts), np.hstack(played), np.hstack(deals))


def _batches_of(
    pools: Sequence[Sequence[Arm]],
) -> Iterator[tuple[list[Sequence[Arm]], list[Arm], range]]:
    """The pools that share their deals, all their arms, and a range of their places."""
    for first_deal in dict.fromkeys(sides[0].first_deal for sides in pools):
        alike = [sides for sides in pools if sides[0].first_deal == first_deal]
        arms = [arm for sides in alike for arm in sides]
        yield from ((alike, arms, places) for places in batch_ranges(arms))


def _per_game(columns: Any, games: Any) -> Any:
    """The sums of `columns`, with the counts of `games`."""
    return games + columns * (np.arange(len(games)) % 2 == 0)[:, None]


def _gather(
    run: Run, pools: Sequence[Sequence[Arm]], measures: Sequence[Measure]
) -> list[tuple[Measure, Group, Moments]]:
    moments: dict[Key, Moments] = {}
    # A group of a per-game measure counts 0 in every game without it, in earlier batches too.
    nothing_yet = Moments()
    for alike, arms, places in _batches_of(pools):
        played_by = learners_at(arms, places)
        columns, games = _batch_columns(run, alike, places, measures)
        for key in [*columns, *(key for key in moments if key not in columns)]:
            if measures[key[0]].per_game:
                data = _per_game(columns.get(key, 0), games)
                moments.setdefault(key, replace(nothing_yet)).add(*data, played_by=played_by)
            elif key in columns:
                moments.setdefault(key, Moments()).add(*columns[key], played_by=played_by)
        nothing_yet.add(*games, played_by=played_by)
    in_order = sorted(moments.items(), key=lambda item: item[0][0])
    return [(measures[n], group, found) for (n, group), found in in_order if not found.is_empty]


def learners_at(arms: Sequence[Arm], places: range) -> PlayedBy | None:
    """For each learner, which of these places it plays. Arms measured together share deals."""
    if not (learners := learner_count(arm.setup for arm in arms)):
        return None
    deals = arms[0].first_deal + np.arange(places.start, places.stop, dtype=np.int64)
    plays = learner_of(deals, learners) == np.arange(learners)[:, None]
    return PlayedBy(plays, min(learners, lineage_count(arm.setup for arm in arms)))


def _batch_columns(
    run: Run, pools: Sequence[Sequence[Arm]], places: range, measures: Sequence[Measure]
) -> tuple[dict[Key, Any], Any]:
    """Each side's sums and counts by deal; and the same for a sum of 0 in every game."""
    games = np.zeros((2 * len(pools[0]), len(places)))
    columns: dict[Key, Any] = defaultdict(lambda: np.zeros_like(games))
    for sides in pools:
        opened = [Batch(run, arm, places) for arm in sides]
        played = np.logical_and.reduce([batch.played for batch in opened])
        played &= np.logical_or.reduce([batch.counted for batch in opened])
        games[1::2] += played
        for side, batch in enumerate(opened if played.any() else ()):
            batch.changed = opened[0]
            for key, sums, counts in _samples(batch, measures):
                columns[key][2 * side] += sums * played
                columns[key][2 * side + 1] += counts * played
        for batch in opened:
            batch.release()
    return dict(columns), games


def _samples(batch: Batch, measures: Sequence[Measure]) -> Iterator[tuple[Key, Any, Any]]:
    for index, wanted in enumerate(measures):
        try:
            for group, sums, counts in wanted.samples(batch):
                yield (index, group), sums, counts
        except NoSuchColumn:
            continue


def histogram(run: Run, arm: Arm, column: str) -> dict[int, int]:
    """Games by the value of a column of `games`."""
    counts: Counter[int] = Counter()
    for batch in batches(run, arm):
        values, times = np.unique(batch["games"][column], return_counts=True)
        counts.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
    return dict(sorted(counts.items()))


def median_of(run: Run, arm: Arm, column: str) -> Estimate:
    """Of a column of `games`."""
    if not (learners := learner_count([arm.setup])):
        return median(histogram(run, arm, column))
    counts: list[Counter[int]] = [Counter() for _ in range(learners)]
    for batch in batches(run, arm):
        games, played_by = batch["games"], learners_at([arm], batch.places)
        assert played_by
        for own, plays in zip(counts, played_by.deals, strict=True):
            own.update(games[column][plays[games.place]].tolist())
    return median_across(counts, lineage_count([arm.setup]))
