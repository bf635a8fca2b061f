"""Splits a chapter's share of the maximum: average chapter + rules + tiles + overlay.

Each array has a row per generated set and a column per chapter. `on_these_tiles` holds other
overlays on the tiles in use. `on_other_tiles` holds other tile sets, each under overlays made for
it, since an overlay made for one set may have no perfect layout on another.

A tile set is crossed with the chapters: it moves them all together, and each in its own way. So
the set is the unit, and a chapter is only ever compared with the other chapters of the same row.
No two rows share tiles, overlays or deals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simlab.stats.estimates import Estimate, of_samples

HARD, EASY, UNSURE = "hard", "easy", "can't tell"


@dataclass(frozen=True)
class Parts:
    #: Against the average chapter. Where no other tiles were played, on the tiles in use.
    rules: Estimate
    #: The tiles in use against generated ones, if any were played.
    tiles: Estimate | None
    #: The overlay in use against generated ones.
    overlay: Estimate
    #: Of the rules, corrected for the number of chapters.
    verdict: str


def against_average(values: Any) -> list[Estimate]:
    return of_samples(values - values.mean(axis=1, keepdims=True))


def side(change: Estimate, tests: int) -> str:
    low, high = change.bounds(tests)
    return HARD if high < 0 else EASY if low > 0 else UNSURE


def split(in_use: Sequence[Estimate], on_these_tiles: Any, on_other_tiles: Any) -> list[Parts]:
    """Without other tiles, `on_other_tiles` is empty."""
    here, edges_here = of_samples(on_these_tiles), against_average(on_these_tiles)
    anywhere = of_samples(on_other_tiles) if on_other_tiles.size else None
    edges = against_average(on_other_tiles) if anywhere else edges_here
    found = []
    for index, own in enumerate(in_use):
        is_so_here = edges[index].value * edges_here[index].value > 0
        found.append(
            Parts(
                rules=edges[index],
                tiles=here[index].minus(anywhere[index]) if anywhere else None,
                overlay=own.minus(here[index]),
                verdict=side(edges[index], len(in_use)) if is_so_here else UNSURE,
            )
        )
    return found
