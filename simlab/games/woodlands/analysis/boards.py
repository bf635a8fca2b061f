"""Draws Woodlands landscapes under their overlays."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from simlab.games.woodlands.analysis.colours import GROUND, MARKS
from simlab.games.woodlands.board import ROW, SIDE
from simlab.games.woodlands.pictures import HERO_SIGN, KEY, Picture
from simlab.report.charts import WIDTH, label, panels


def boards(pictures: Sequence[Picture], columns: int = 4) -> Figure:
    columns = min(columns, len(pictures))
    figure, axes = panels(len(pictures), columns, min(4, WIDTH / columns) + 1.05, extra=0.1)
    for plot, picture in zip(axes, pictures, strict=True):
        _draw(plot, picture, min(2.0, 4 / columns))
    return figure


def boards_with_key(pictures: Sequence[Picture], columns: int) -> Figure:
    figure = boards(pictures, columns)
    figure.supxlabel(textwrap.fill(f"{KEY} The orange line is the walk.", 130), fontsize=7)
    return figure


def _xy(fields: Sequence[int]) -> tuple[list[int], list[int]]:
    return [field % ROW for field in fields], [field // ROW for field in fields]


def _draw(plot: Any, picture: Picture, size: float) -> None:
    strips, colours = [], []
    for y, row in enumerate(picture.terrain):
        left = -0.5
        for sign, run in groupby(row):
            right = left + len(list(run))
            strips.append([(left, y - 0.5), (right, y - 0.5), (right, y + 0.5), (left, y + 0.5)])
            colours.append(GROUND[sign])
            left = right
    plot.add_collection(
        PolyCollection(strips, facecolors=colours, edgecolors="face", linewidths=0.3)
    )
    plot.hlines([2.5, 5.5], -0.5, 8.5, color="white", linewidth=0.8)
    plot.vlines([2.5, 5.5], -0.5, 8.5, color="white", linewidth=0.8)
    plot.plot(*_xy(picture.walk), color="#E69F00", linewidth=2.5 * size)
    signs, marks = picture.signs, {}
    for item in picture.items:
        shape, colour = MARKS[picture.role(item)]
        if item.line or len(item.fields) > 1:
            xs, ys = _xy(item.fields + item.line)
            plot.plot(xs, ys, ":" if item.line else "-", color=colour, linewidth=2 * size)
        is_street = any(item.kind in goal.along for goal in picture.puzzle.goals.values())
        if is_street and len(item.fields) > 1:
            arrow = {1: ">", -1: "<", ROW: "v", -ROW: "^"}[item.fields[-1] - item.fields[-2]]
            plot.plot(*_xy(item.fields[-1:]), arrow, color=colour, markersize=7 * size)
        sign = signs[item.kind] if item.points is None else f"{item.points:+}"
        spare = [field for field in item.fields if field not in marks] or item.fields
        marks[spare[0]] = (sign, shape, colour)
    marks[picture.puzzle.hero] = (HERO_SIGN, "o", "#000000")
    for style in dict.fromkeys(mark[1:] for mark in marks.values()):
        own = [field for field, mark in marks.items() if mark[1:] == style]
        plot.plot(
            *_xy(own), style[0], color=style[1], markersize=(8.5 if style[0] == "D" else 11) * size
        )
    for field, (sign, _, _) in marks.items():
        plot.text(
            field % ROW,
            field // ROW,
            sign,
            color="w",
            ha="center",
            va="center_baseline",
            fontsize=7 * size,
            in_layout=False,
        )
    plot.set(xlim=(-0.5, SIDE - 0.5), ylim=(SIDE - 0.5, -0.5), aspect="equal", anchor="N")
    plot.set_xticks(range(SIDE), list("ABCDEFGHI"))
    plot.set_yticks(range(SIDE), [str(n + 1) for n in range(SIDE)])
    plot.tick_params(length=0, pad=2, labelsize=6 * size**0.6)
    plot.set_title(label(picture.title, int(34 * size)), fontsize=8 * size**0.4)
    numbered = {item.kind for item in picture.items if item.points is not None}
    key = ", ".join(
        f"{'+/-' if kind in numbered else sign}={label(kind, 20)}" for kind, sign in signs.items()
    )
    plot.set_xlabel(textwrap.fill(key, int(38 * size**0.6)), fontsize=6.5 * size**0.4)
    plot.spines[:].set_visible(False)
