"""Sets the chapters' order beside that of a player who searches in another way."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from simlab.games.woodlands.analysis.chapter_arms import OVERLAY_SET, SEARCH, TILE_SET
from simlab.games.woodlands.analysis.chapter_causes import Causes
from simlab.games.woodlands.analysis.chapter_cells import ChapterCells, Row, Shares
from simlab.games.woodlands.analysis.chapter_tables import rank
from simlab.games.woodlands.analysis.measures import CHAPTER_SHARE, OVERALL_SHARE
from simlab.games.woodlands.analysis.split import HARD, UNSURE, against_average, side
from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE, contrast
from simlab.stats.scope import estimate_columns
from simlab.stats.wording import counted, number

#: A chapter that moves less than this against the others is not named, however sure the move.
_NOTABLE_SHIFT = 0.05


class Searches:
    def __init__(self, cells: ChapterCells, causes: Causes) -> None:
        self._cells, self._causes, self._others = cells, causes, cells.with_role(SEARCH)
        second = cells.shares(self._others)
        self._first = {name: share for name, share in cells.in_use.items() if name in second}
        self._second = {name: second[name] for name in self._first}

    def rows(self) -> Iterator[Row]:
        """`estimate` is how far the chapter moves, less how far the average chapter does."""
        scope, tests = self._cells.scope, len(self._first)
        pairs = scope.pairs(self._others, self._cells.typical)
        found = (one for pair in pairs for one in contrast(scope.run, [pair], [CHAPTER_SHARE]))
        changes = {one.group[0]: one.estimate for one in found}
        if not changes:
            return
        overall = contrast(scope.run, pairs, [OVERALL_SHARE])[0].estimate
        elsewhere = self._on_generated_sets()
        for chapter, change in changes.items():
            shift = change.minus(overall)
            yield {
                "chapter": chapter,
                "search": self._others[0].role[SEARCH],
                "share": self._first[chapter].value,
                "second_share": self._second[chapter].value,
                "rank": rank(chapter, self._first),
                "second_rank": rank(chapter, self._second),
                **estimate_columns(shift, SHARE),
                "depends": _is_notable(shift, tests),
                **elsewhere.get(chapter, {}),
            }

    def _on_generated_sets(self) -> dict[str, Row]:
        cells, chapters = self._cells, self._cells.regenerated
        kind = TILE_SET if cells.with_role(TILE_SET, SEARCH) else OVERLAY_SET
        first, second = cells.samples(chapters, kind), cells.samples(chapters, kind, SEARCH)
        if not second or first.numbers != second.numbers:
            return {}
        shifts = against_average(second.values - first.values)
        edges = against_average(second.values)
        return {
            chapter: {
                "sets": len(second.numbers),
                "sets_estimate": shift.value,
                "sets_low": estimate_columns(shift, SHARE)["low"],
                "sets_high": estimate_columns(shift, SHARE)["high"],
                "sets_depends": _is_notable(shift, len(chapters)),
                "second_rules": side(edge, len(chapters)),
            }
            for chapter, shift, edge in zip(chapters, shifts, edges, strict=True)
        }

    def verdicts(self, rows: Sequence[Row]) -> Iterator[str]:
        if not rows:
            yield "The chapters' order was not checked with another way of searching."
        if len(rows) < 2:
            return
        name = rows[0]["search"]
        first, second = (fmean(row[key] for row in rows) for key in ("share", "second_share"))
        orders = [_sure_orders(shares) for shares in (self._first, self._second)]
        alike = len(orders[0] & orders[1])
        swapped = sum(pair[::-1] in orders[1] for pair in orders[0])
        yield (
            f"Searching as {name} does, the same players score {number(second, SHARE)} in place "
            f"of {number(first, SHARE)} in the average chapter. Of the "
            f"{counted(alike + swapped, 'pair')} of chapters that both searches tell apart, "
            f"{alike} are in the same order."
        )
        here = _moved(rows, "depends", "estimate")
        yield (
            "The difficulty of these depends on the way of searching (points gained or lost "
            f"against the average chapter, on the overlays in use): {here}."
            if here
            else "On the overlays in use, no chapter's difficulty is shown to depend on the way "
            f"of searching by {100 * _NOTABLE_SHIFT:g} points or more."
        )
        if elsewhere := _moved(rows, "sets_depends", "sets_estimate"):
            yield f"Over the generated sets, it does so for: {elsewhere}."
        blamed = [
            row
            for row in rows
            if "second_rules" in row and self._causes.rules(row["chapter"]) == HARD
        ]
        if doubted := [row["chapter"] for row in blamed if row["second_rules"] != HARD]:
            yield (
                f"With {name}'s search, the rules are not shown to make these hard: "
                f"{', '.join(doubted)}."
            )
        elif blamed:
            yield f"Each chapter that its rules make hard is so with {name}'s search too."


def _is_notable(shift: Estimate, tests: int) -> bool:
    return abs(shift.value) >= _NOTABLE_SHIFT and side(shift, tests) != UNSURE


def _moved(rows: Sequence[Row], flag: str, shift: str) -> str:
    moved = sorted((row for row in rows if row.get(flag)), key=lambda row: -abs(row[shift]))
    return ", ".join(f"{row['chapter']} ({number(row[shift], SHARE, True)})" for row in moved)


def _sure_orders(shares: Shares) -> set[tuple[str, str]]:
    """Pairs of chapters whose corrected intervals lie apart, the harder one first."""
    bounds = {chapter: share.bounds(len(shares)) for chapter, share in shares.items()}
    rising = sorted(shares, key=lambda chapter: shares[chapter].value)
    return {
        (hard, easy) for hard, easy in combinations(rising, 2) if bounds[hard][1] < bounds[easy][0]
    }
