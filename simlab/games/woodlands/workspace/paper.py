"""A page on which everything is placed in true millimetres, in black, white and grey."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from simlab.errors import printable
from simlab.games.woodlands.board import BRAMBLES, FOREST, PATH, SIDE, TILE_SIDE, WATER
from simlab.report.charts import label

#: Width and height in millimetres.
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
FIELD = 16.0
TILE, BOARD = TILE_SIDE * FIELD, SIDE * FIELD
#: All that is printed keeps within this, centred across the page, so that it fits either paper.
WIDTH, HEIGHT = 180.0, 255.0
MM_PER_INCH, _POINTS_PER_INCH = 25.4, 72
LINE, _LETTERS_PER_LINE = 3.7, 118
_TOP_MARGIN, _RULER = 12.0, 50
_ON_SCALE = f"Print at 100%, not to fit: a tile is {TILE:g} mm, and this bar {_RULER} mm."
#: The name, grey and hatching of each ground. All are pale, so that an overlay shows on them.
GROUNDS = {
    PATH: ("path", "#ffffff", ""),
    FOREST: ("forest", "#c4c4c4", ""),
    WATER: ("water, which counts as path", "#ffffff", "---"),
    BRAMBLES: ("brambles, neither path nor forest", "#c4c4c4", "xxx"),
}


def points(millimetres: float) -> float:
    return millimetres / MM_PER_INCH * _POINTS_PER_INCH


class Page:
    """The origin is the top left of what is printed, and y runs down."""

    def __init__(self, paper: str, title: str, provenance: str, advice: str) -> None:
        width, height = PAPERS[paper]
        self.figure = Figure(figsize=(width / MM_PER_INCH, height / MM_PER_INCH))
        self.plot: Any = self.figure.add_axes((0, 0, 1, 1))
        left = (WIDTH - width) / 2
        self.plot.set(xlim=(left, left + width), ylim=(height - _TOP_MARGIN, -_TOP_MARGIN))
        self.plot.set_axis_off()
        self.text(0, 2.5, label(title, 70), 12, weight="bold")
        self.text(0, 8, provenance, 8, weight="bold")
        self.text(0, HEIGHT - 1.5 - LINE, advice, 7)
        self.text(0, HEIGHT - 1.5, _ON_SCALE, 7)
        self.plot.add_patch(Rectangle((WIDTH - _RULER, HEIGHT - 2.2), _RULER, 1.4, color="k", lw=0))

    def text(self, x: float, y: float, words: str, size: float, **style: Any) -> None:
        self.plot.text(x, y, printable(words), fontsize=size, **{"va": "center", **style})

    def line(self, places: Sequence[tuple[float, float]], width: float, **style: Any) -> None:
        """`width` is in millimetres too."""
        self.plot.plot(*zip(*places, strict=True), lw=points(width), **{"color": "k", **style})

    def square(self, x: float, y: float, side: float, width: float) -> None:
        self.plot.add_patch(Rectangle((x, y), side, side, fill=False, lw=points(width), zorder=2))

    def ground(self, x: float, y: float, side: float, sign: str) -> None:
        _, grey, hatch = GROUNDS[sign]
        self.plot.add_patch(
            Rectangle((x, y), side, side, fc=grey, ec="#808080", lw=0.3, hatch=hatch)
        )


def wrapped(words: str) -> list[str]:
    return textwrap.wrap(printable(words), _LETTERS_PER_LINE, subsequent_indent="   ")
