"""Heat maps laid on a square board, a panel for each, with what has no field written below."""

import textwrap
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from simlab.report.charts import label, panels

_COLUMNS = 3
#: Anything less is not written out.
_VISIBLE = 0.005
_LETTERS_PER_LINE = 50


def board_maps(
    frame: pd.DataFrame,
    panel: str,
    side: int,
    block: int,
    shapes: Mapping[str, str],
    value_label: str,
) -> Figure:
    """Rows have an `estimate`, and `what` it is about. Those on the board also have a `row` and a
    `column`, and may have a `sign` and a `role`, whose marker is in `shapes`."""
    parts = list(frame.groupby(panel, sort=False))
    columns = 2 if len(parts) in (1, 2, 4) else _COLUMNS
    figure, axes = panels(len(parts), columns, 4.7 if columns == 2 else 3.7, extra=0.6)
    # Where rows share a field, it shows their sum under the last one's sign.
    fields = frame.groupby([panel, "row", "column"], as_index=False).agg(
        {"estimate": "sum", "sign": "last", "role": "last"}
    )
    fields = fields.astype({"row": int, "column": int})
    # A root keeps small losses visible beside the one large one.
    norm = PowerNorm(0.5, 0, max(_VISIBLE, fields["estimate"].max()))
    size = _COLUMNS / columns
    for plot, (title, part) in zip(axes, parts, strict=True):
        own = fields[fields[panel] == title]
        grid = np.zeros((side, side))
        grid[own["row"], own["column"]] = own["estimate"]
        edges = np.arange(side + 1) - 0.5
        mesh = plot.pcolormesh(
            edges, edges, grid, cmap="Oranges", norm=norm, edgecolors="w", lw=0.3
        )
        for row in own[own["sign"] != ""].itertuples():
            _mark(plot, row, shapes[row.role], "w" if norm(row.estimate) > 0.7 else "k", size)
        _frame(plot, edges, block)
        total = part["estimate"].sum()
        plot.set_title(f"{label(title, 24)}: {total:.2f} in all")
        plot.set_xlabel(_beside(part, int(_LETTERS_PER_LINE * size)), fontsize=6.5, loc="left")
    bar = figure.colorbar(mesh, ax=axes, location="top", shrink=0.5, aspect=40, pad=0.01)
    bar.set_label(value_label)
    bar.solids.set_rasterized(False)  # type: ignore[union-attr]
    return figure


def _mark(plot: Any, row: Any, shape: str, ink: str, size: float) -> None:
    has_number = row.estimate >= _VISIBLE
    x, y = row.column, row.row - 0.17 * has_number
    plot.plot(
        x, y, shape, markersize=(7 if shape == "D" else 9) * size, color=ink, mfc="none", mew=0.6
    )
    style = {"color": ink, "ha": "center", "va": "center_baseline", "in_layout": False}
    plot.text(x, y, row.sign, fontsize=6 * size, **style)
    if has_number:
        plot.text(x, row.row + 0.29, f"{row.estimate:.2f}", fontsize=5.5 * size, **style)


def _frame(plot: Any, edges: Any, block: int) -> None:
    side, first, last = len(edges) - 1, edges[0], edges[-1]
    for draw in (plot.hlines, plot.vlines):
        draw(edges[::block], first, last, color="#777777", linewidth=0.6, clip_on=False)
    plot.set(xlim=(first, last), ylim=(last, first), aspect="equal", anchor="N")
    plot.set_xticks(range(side), ascii_uppercase[:side])
    plot.set_yticks(range(side), [str(number + 1) for number in range(side)])
    plot.tick_params(length=0, pad=2, labelsize=6.5)
    plot.spines[:].set_visible(False)


def _beside(part: pd.DataFrame, width: int) -> str:
    """The key with each kind's total, and then what has no field."""
    totals = part.groupby(["sign", "what"])["estimate"].sum().sort_values(ascending=False)
    key = [
        f"{sign}{'=' * bool(sign)}{label(what, 20)}" + f"\xa0{total:.2f}" * (total >= _VISIBLE)
        for (sign, what), total in totals.items()
    ]
    rest = part[part["row"].isna() & (part["estimate"].abs() >= _VISIBLE)]
    others = [f"{label(row.what, 30)}\xa0{row.estimate:.2f}" for row in rest.itertuples()]
    lines = [", ".join(key), f"On no field: {', '.join(others) or 'nothing'}"]
    return "\n".join(textwrap.fill(line, width) for line in lines)
