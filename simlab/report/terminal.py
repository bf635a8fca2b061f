"""Prints a document. Every string goes out as text, never as Rich markup."""

import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text as RichText

from simlab.errors import printable
from simlab.report.document import INTERVAL, Block, Findings, Heading, Point, Table, Text, grounds

_STYLES = {"headline": "bold", "verdict": "bold", "note": "dim", "warning": "bold red"}
_WIDTH_WHEN_PIPED = 160


def _grid(block: Table, width: int) -> RichTable:
    columns = [
        [printable(name).strip(), *map(printable, block.cells[name])] for name in block.cells
    ]
    if sum(max(map(len, column)) + 2 for column in columns) > width:
        columns = [
            [INTERVAL.sub(r"\n\g<0>", text).replace(" \n", "\n") for text in own] for own in columns
        ]
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, (heading, *texts) in enumerate(columns):
        # The first column often holds keys, which must be typed as they stand.
        is_keys = number == 0 and all(len(text) < width / 2 and " " not in text for text in texts)
        grid.add_column(RichText(heading), overflow="fold", no_wrap=is_keys)
    for row in list(zip(*columns, strict=True))[1:]:
        grid.add_row(*map(RichText, row))
    return grid


def show(blocks: Iterable[Block]) -> None:
    width = None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED
    console = Console(width=width, markup=False, highlight=False, emoji=False)

    def line(text: str, style: str = "", bold: int = 0) -> None:
        # A command must stay in one piece, to be copied.
        is_whole = width is not None or "simlab " in text
        styled = RichText(printable(text), style)
        styled.stylize("bold", 0, bold)
        console.print(styled, soft_wrap=is_whole)

    for block in blocks:
        if isinstance(block, Heading):
            line(f"\n{block.text}", "bold underline" if block.level <= 2 else "bold")
        elif isinstance(block, Text):
            line(block.text, _STYLES.get(block.style, ""))
        elif isinstance(block, Table) and not block.detail and not block.cells.empty:
            line(f"\n{block.title}", "italic")
            console.print(_grid(block, console.width))
            line("")
        elif isinstance(block, Point):
            for place, text in enumerate(block.lines):
                line(text, bold=0 if place else len(block.lead))
        elif isinstance(block, Findings):
            for rank, row in enumerate(block.rows, start=1):
                line(f"{rank}. {row['title']}: {row['finding']}", "bold")
                line(f"   {grounds(row)}")
                line(f"   Look closer: {row['command']}", "dim")
            if block.more:
                line(f"And {block.more} more, which `simlab report` lists.", "dim")
