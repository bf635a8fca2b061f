"""Sets the chapters' order beside that of a player who searches in another way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from simlab.games.woodlands.analysis.chapter_arms import OVERLAY_SET, SEARCH, TILE_SET
from simlab.games.woodlands.analysis.chapter_cells import ChapterCells, Row, Shares
from simlab.games.woodlands.analysis.chapter_tables import rank
from simlab.games.woodlands.analysis.measures import CHAPTER_SHARE, OVERALL_SHARE, POINTS_LOST
from simlab.games.woodlands.analysis.split import EASY, HARD, UNSURE, against_average, side
from simlab.prose import counted
from simlab.report.wording import Line, number
from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE, contrast
from simlab.stats.scope import estimate_columns

#: A chapter that moves less than this against the others is not named, however sure the move.
_NOTABLE_SHIFT = 0.05


class Searches:
    def __init__(self, cells: ChapterCells) -> None:
        self._cells, self._others = cells, cells.with_role(SEARCH)
        second = cells.shares(self._others)
        self._first = {name: share for name, share in cells.in_use.items() if name in second}
        self._second = {name: second[name] for name in self._first}
        self._elsewhere = self._on_generated_sets()

    def rules(self, chapter: str) -> str | None:
        """The other search's verdict, if it played the generated sets."""
        return self._elsewhere.get(chapter, {}).get("second_rules")

    def overturns(self, chapter: str, verdict: str) -> bool:
        """Whether the other search fails to confirm that, and surely moves away from it."""
        row = self._elsewhere.get(chapter)
        if not row or not row["sets_depends"] or row["second_rules"] == verdict:
            return False
        return verdict == (HARD if row["sets_estimate"] > 0 else EASY)

    def rows(self) -> Iterator[Row]:
        """`estimate` is the chapter's move less the average chapter's; `goal` gives most of it."""
        scope, tests = self._cells.scope, len(self._first)
        pairs = scope.pairs(self._others, self._cells.typical)
        found = (one for pair in pairs for one in contrast(scope.run, [pair], [CHAPTER_SHARE]))
        changes = {one.group[0]: one.estimate for one in found}
        if not changes:
            return
        overall = contrast(scope.run, pairs, [OVERALL_SHARE])[0].estimate
        losses = self._changes_in_points_lost()
        for chapter, change in changes.items():
            shift, by_goal = change.minus(overall), losses[chapter]
            yield {
                "chapter": chapter,
                "search": self._others[0].role[SEARCH],
                "share": self._first[chapter].value,
                "second_share": self._second[chapter].value,
                "rank": rank(chapter, self._first),
                "second_rank": rank(chapter, self._second),
                **estimate_columns(shift, SHARE),
                "depends": _is_notable(shift, tests),
                "goal": (min if shift.value > 0 else max)(by_goal, key=by_goal.__getitem__),
                **self._elsewhere.get(chapter, {}),
            }

    def _changes_in_points_lost(self) -> dict[str, dict[str, float]]:
        """By chapter and goal."""
        scope = self._cells.scope
        changes: dict[str, dict[str, float]] = defaultdict(dict)
        for pair in scope.pairs(self._others, self._cells.typical):
            for found in contrast(scope.run, [pair], [POINTS_LOST]):
                chapter, goal = found.group
                changes[chapter][goal] = found.estimate.value
        return changes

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

    def verdicts(self, rows: Sequence[Row]) -> Iterator[str | Line]:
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
        here = ", ".join(
            f"{row['chapter']} ({number(row['estimate'], SHARE, True)}, most on '{row['goal']}')"
            for row in _moved(rows, "depends", "estimate")
        )
        yield (
            "The difficulty of these depends on the way of searching (percentage points gained or "
            f"lost against the average chapter, on the overlays in use): {here}."
            if here
            else "On the overlays in use, no chapter's difficulty is shown to depend on the way "
            f"of searching by {100 * _NOTABLE_SHIFT:g} points or more."
        )
        if elsewhere := ", ".join(
            f"{row['chapter']} ({number(row['sets_estimate'], SHARE, True)})"
            for row in _moved(rows, "sets_depends", "sets_estimate")
        ):
            yield Line(f"Over the generated sets, it depends on the search for: {elsewhere}.", "")


def _is_notable(shift: Estimate, tests: int) -> bool:
    return abs(shift.value) >= _NOTABLE_SHIFT and side(shift, tests) != UNSURE


def _moved(rows: Sequence[Row], flag: str, shift: str) -> list[Row]:
    return sorted((row for row in rows if row.get(flag)), key=lambda row: -abs(row[shift]))


def _sure_orders(shares: Shares) -> set[tuple[str, str]]:
    """Pairs of chapters whose corrected intervals lie apart, the harder one first."""
    bounds = {chapter: share.bounds(len(shares)) for chapter, share in shares.items()}
    rising = sorted(shares, key=lambda chapter: shares[chapter].value)
    return {
        (hard, easy) for hard, easy in combinations(rising, 2) if bounds[hard][1] < bounds[easy][0]
    }
