"""Interval plots, curves, heat maps and histograms, from tidy tables."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from simlab.errors import printable
from simlab.report.document import cell

#: Okabe and Ito's colours, which stay apart for colour-blind readers. Markers differ too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vPX"
#: In inches. A chart of one panel is narrow, so that its labels can be read on a phone.
WIDTH, _NARROW = 8.6, 3.9
_LONGEST_LABEL = 46
#: In letters, for a narrow chart: a line of a row's label, and of an axis's.
_ROW_LINE, _AXIS_LINE = 23, 46
_RANGES = "Lines show the likely range"
_MOST_NAMED = 6
_WIDE_SCRIPT_FONTS = (
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "NanumGothic",
)


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [
        "DejaVu Sans",
        *(name for name in _WIDE_SCRIPT_FONTS if name in installed),
        "sans-serif",
    ]


@contextmanager
def house_style() -> Iterator[None]:
    style: Any = {
        "text.parse_math": False,  # a name like $x_1$ stays as typed
        "svg.fonttype": "none",  # so does Korean: the browser draws it
        "svg.hashsalt": "simlab",
        "font.family": _fonts(),
        "font.size": 9,
        "axes.titlesize": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def render(draw: Callable[[], Figure], file_format: str) -> bytes:
    out = io.BytesIO()
    unstamped = dict.fromkeys(
        ("Creator", "Date", "Format", "Type") if file_format == "svg" else ("Software",)
    )
    with house_style():
        draw().savefig(out, format=file_format, dpi=130, metadata=unstamped)
    return out.getvalue()


def is_wide(svg: str) -> bool:
    points = re.search(r'width="([\d.]+)pt"', svg)
    return bool(points and float(points[1]) > 1.1 * 72 * _NARROW)


def label(value: Any, longest: int = _LONGEST_LABEL) -> str:
    text = printable(cell(value))
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def panels(
    count: int, columns: int, height: float, extra: float = 0.7, width: float = WIDTH, **shared: Any
) -> tuple[Figure, list[Any]]:
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width, rows * height + extra), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).ravel())
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def _width(panels: int) -> float:
    return _NARROW if panels == 1 else WIDTH


def _split(frame: pd.DataFrame, column: str | None) -> list[tuple[Any, pd.DataFrame]]:
    return list(frame.groupby(column, sort=False)) if column and column in frame else [("", frame)]


def _scaled(frame: pd.DataFrame) -> tuple[Any, Any, float]:
    scale = 100 if frame["unit"].iloc[0] == "share" else 1
    values = frame["estimate"].to_numpy() * scale
    errors = np.abs(np.nan_to_num([values - frame["low"] * scale, frame["high"] * scale - values]))
    return values, errors, scale


def _style(index: int) -> dict[str, Any]:
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "markersize": 4,
    }


def _legend(figure: Figure, entries: dict[str, Any]) -> None:
    if entries:
        columns = max(1, min(5, int(11 * figure.get_figwidth()) // (6 + max(map(len, entries)))))
        figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def _axis_label(figure: Figure, text: str) -> None:
    letters = int(_AXIS_LINE * figure.get_figwidth() / _NARROW)
    figure.supxlabel(textwrap.fill(f"{text}. {_RANGES}", letters), fontsize=9)


def intervals(
    frame: pd.DataFrame,
    by: str,
    axis_label: str,
    *,
    panel: str | None = None,
    series: str | None = None,
    line: str | float | None = None,
    line_label: str = "",
) -> Figure:
    """A dot and its 95% interval for each value of `by`. `line` is a column or a number."""
    names, parts = list(dict.fromkeys(frame[by])), _split(frame, panel)
    kinds = [kind for kind, _ in _split(frame, series)]
    labels = [
        textwrap.fill(label(name), _ROW_LINE if len(parts) == 1 else _LONGEST_LABEL)
        for name in names
    ]
    lines = 1 + max(text.count("\n") for text in labels)
    height = 0.45 + len(names) * max(0.16 + 0.06 * len(kinds), 0.04 + 0.14 * lines)
    columns = 4 if len(parts) % 4 == 0 else min(3, len(parts))
    figure, axes = panels(len(parts), columns, height, width=_width(len(parts)), sharey=True)
    legend: dict[str, Any] = {}
    for plot, (title, part) in zip(axes, parts, strict=True):
        for kind, own in _split(part, series):
            index, (values, errors, scale) = kinds.index(kind), _scaled(own)
            offset = 0.7 * ((index + 0.5) / len(kinds) - 0.5)
            places = [names.index(name) + offset for name in own[by]]
            drawn = plot.errorbar(values, places, xerr=errors, linestyle="", **_style(index))
            legend |= {label(kind): drawn} if len(kinds) > 1 else {}
        if line is not None:
            at = part[line].iloc[0] if isinstance(line, str) else line
            marked = plot.axvline(at * scale, color="#555555", linestyle="--", linewidth=1)
            legend |= {line_label: marked} if line_label else {}
        for band in range(0, len(names) * (len(kinds) > 1), 2):
            plot.axhspan(band - 0.5, band + 0.5, color="#f3f3f3", zorder=0)
        plot.set_title(label(title, 40 if len(parts) == 1 else 100 // columns))
        plot.set_yticks(range(len(names)), labels)
        plot.set_ylim(len(names) - 0.5, -0.5)
        plot.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        plot.grid(axis="x")
    _axis_label(figure, axis_label)
    _legend(figure, legend)
    return figure


def curves(frame: pd.DataFrame, along: str, series: str | None) -> Figure:
    """A panel for each measure, with its intervals, as `along` moves."""
    parts, steps = _split(frame, "label"), list(dict.fromkeys(frame[along]))
    is_number = not isinstance(steps[0], str | bool | np.bool_)
    figure, axes = panels(len(parts), min(3, len(parts)), 1.9, width=_width(len(parts)))
    legend: dict[str, Any] = {}
    for plot, (title, part) in zip(axes, parts, strict=True):
        for index, (kind, own) in enumerate(
            _split(part.sort_values(along) if is_number else part, series)
        ):
            values, errors, scale = _scaled(own)
            places = own[along] if is_number else [steps.index(step) for step in own[along]]
            drawn = plot.errorbar(
                places,
                values,
                yerr=errors,
                linestyle="-" if is_number else "",
                linewidth=1,
                **_style(index),
            )
            legend |= (
                {f"{'' if series == 'seats' else f'{series} '}{label(kind, 24)}": drawn}
                if kind != ""
                else {}
            )
        if not is_number:
            plot.set_xticks(
                range(len(steps)),
                [label(str(cell(step)).rsplit("/")[-1], 14) for step in steps],
                rotation=25,
                ha="right",
            )
            plot.set_xlim(-0.5, len(steps) - 0.5)
        else:
            plot.xaxis.set_major_locator(
                MaxNLocator(5, integer=all(float(step).is_integer() for step in steps))
            )
        plot.set_title(textwrap.fill(label(title, 60), 32))
        plot.set_ylabel("%" if scale == 100 else part["unit"].iloc[0])
        plot.grid(axis="y")
    _axis_label(figure, label(along))
    _legend(figure, legend)
    return figure


def cost_curve(frame: pd.DataFrame, axis_label: str) -> Figure:
    """Cards of one cost stand side by side. Those outside the band are named."""
    # In order of worth they would draw false slopes, and a list or its names may be in that order.
    frame = frame.sample(frac=1, random_state=0).sort_values("cost", kind="stable")
    figure, (plot,) = panels(1, 1, 3, width=_NARROW)
    values, errors, scale = _scaled(frame)
    costs, alike = frame["cost"].to_numpy(dtype=float), frame.groupby("cost")["cost"]
    shift = (alike.cumcount() + 0.5) / alike.transform("size") - 0.5
    step = np.diff(np.unique(costs)).min()
    places = costs + 0.5 * step * shift.to_numpy()
    curve, band = frame["curve"].to_numpy() * scale, frame["band"].to_numpy() * scale
    legend: dict[str, Any] = {
        "the curve": plot.plot(costs, curve, color="#555555", linestyle="--", linewidth=1)[0],
        "ordinary": plot.fill_between(costs, curve - band, curve + band, color="#eeeeee", zorder=0),
    }
    is_off = frame["is_off_curve"].to_numpy(dtype=bool)
    for index, (name, own) in enumerate((("a card", ~is_off), ("confirmed off it", is_off))):
        if own.any():
            legend[name] = plot.errorbar(
                places[own], values[own], errors[:, own], linestyle="", lw=0.8, **_style(index)
            )
    beyond = np.abs(values - curve) - band
    named = [
        at for at in np.argsort(-beyond)[:_MOST_NAMED].tolist() if is_off[at] or beyond[at] > 0
    ]
    _name_points(plot, [(frame["card"].iloc[at], places[at], values[at]) for at in named])
    plot.xaxis.set_major_locator(MaxNLocator(10, integer=bool(np.all(costs % 1 == 0))))
    plot.set_ylabel(textwrap.fill(axis_label, 40))
    _axis_label(figure, "Cost")
    plot.grid(axis="y")
    _legend(figure, legend)
    return figure


def _name_points(plot: Any, points: Sequence[tuple[Any, Any, Any]]) -> None:
    """On the side with more room, and only where no other name is near."""
    plot.autoscale_view()
    middle, spacing = sum(plot.get_xlim()) / 2, np.ptp(plot.get_ylim()) / 18
    taken: list[float] = []
    for name, x, y in points:
        if all(abs(y - other) > spacing for other in taken):
            taken.append(y)
            side = (
                {"xytext": (5, 0), "ha": "left"}
                if x <= middle
                else {"xytext": (-5, 0), "ha": "right"}
            )
            plot.annotate(label(name, 24), (x, y), textcoords="offset points", va="center", **side)


def ranking(frame: pd.DataFrame, by: str, axis_label: str) -> Figure:
    """Too many to name, from the highest to the lowest. The first few and the last are named."""
    frame = frame.sort_values("estimate", ascending=False, kind="stable")
    figure, (plot,) = panels(1, 1, 2.6, width=_NARROW)
    (values, errors, _), places = _scaled(frame), np.arange(1, len(frame) + 1)
    plot.errorbar(
        places,
        values,
        errors,
        linestyle="",
        ecolor="#b5cfe0",
        lw=0.8,
        **_style(0) | {"markersize": 2.5},
    )
    plot.axhline(0, color="#555555", linestyle="--", linewidth=1)
    points = list(zip(frame[by], places, values, strict=True))
    _name_points(plot, [*points[:_MOST_NAMED], points[-1]])
    plot.set_ylabel(textwrap.fill(axis_label, 34))
    plot.grid(axis="y")
    _axis_label(figure, f"All {len(frame)}, from the best")
    return figure


def heat_map(
    frame: pd.DataFrame, down: str, across: str, value_label: str, centre: float | None = None
) -> Figure:
    """Each cell shows its estimate and, below it, its 95% interval, where there is room."""
    rows, columns = list(dict.fromkeys(frame[down])), list(dict.fromkeys(frame[across]))
    if set(rows) == set(columns):
        columns = rows
    values, errors, scale = _scaled(frame)
    grid = np.full((len(rows), len(columns)), np.nan)
    at = (
        [rows.index(row) for row in frame[down]],
        [columns.index(column) for column in frame[across]],
    )
    grid[at] = values
    figure, (plot,) = panels(1, 1, min(9, 0.42 * len(rows)), extra=1.4)
    limits = {} if centre is None else {"vmin": 0, "vmax": 2 * centre * scale}
    mesh = plot.pcolormesh(grid, cmap="cividis" if centre is None else "PuOr", **limits)
    digits = 0 if np.ptp(values) > 20 else 1 if np.ptp(values) > 1 else 2
    for row, column, value, (below, above) in zip(*at, values, errors.T, strict=True):
        if len(columns) <= 10 and len(rows) <= 20:
            is_dark = np.dot(mesh.to_rgba(value)[:3], (0.3, 0.59, 0.11)) < 0.5
            text = f"{value:.{digits}f}\n{value - below:.{digits}f} to {value + above:.{digits}f}"
            plot.text(
                column + 0.5,
                row + 0.5,
                text,
                ha="center",
                va="center",
                fontsize=7,
                color="w" if is_dark else "k",
            )
    for axis, names in ((plot.xaxis, columns), (plot.yaxis, rows)):
        every = math.ceil(len(names) / 20)
        axis.set_ticks(
            np.arange(0, len(names), every) + 0.5, [label(name, 20) for name in names[::every]]
        )
    if max(len(label(name, 20)) for name in columns) * len(columns) > 60:
        plot.tick_params(axis="x", labelrotation=90)
    plot.set(xlabel=label(across), ylabel=label(down))
    plot.invert_yaxis()
    bar = figure.colorbar(mesh)
    unit = " (%)" if scale == 100 else ""
    bar.set_label(textwrap.fill(label(value_label) + unit, 28))
    bar.solids.set_rasterized(False)  # type: ignore[union-attr]
    return figure


def histograms(
    frame: pd.DataFrame,
    panel: str,
    along: str,
    weight: str,
    labels: Sequence[str],
    columns: int = 3,
) -> Figure:
    parts = _split(frame, panel)
    figure, axes = panels(
        len(parts),
        min(columns, len(parts)),
        1.25 if len(parts) > 6 else 1.8,
        width=_width(len(parts)),
        sharey=True,
    )
    for plot, (title, part) in zip(axes, parts, strict=True):
        plot.bar(part[along], 100 * part[weight] / part[weight].sum(), color=COLOURS[0], width=0.9)
        if "max_points" in part:
            plot.set_xlim(-0.7, max(part["max_points"].max(), part[along].max()) + 0.7)
        plot.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        plot.set_title(label(title, 26))
    figure.supxlabel(labels[0], fontsize=9)
    figure.supylabel(labels[1], fontsize=9)
    return figure
