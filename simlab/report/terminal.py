"""Prints a document. Every string goes out as text, never as Rich markup."""

import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text as RichText

from simlab.errors import printable
from simlab.report.document import Block, Findings, Heading, Table, Text

_STYLES = {"verdict": "bold", "note": "dim", "warning": "bold red"}
_WIDTH_WHEN_PIPED = 160


def show(blocks: Iterable[Block]) -> None:
    width = None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED
    console = Console(width=width, markup=False, highlight=False, emoji=False)

    def line(text: str, style: str = "") -> None:
        console.print(RichText(printable(text), style), soft_wrap=True)

    for block in blocks:
        if isinstance(block, Heading):
            line(f"\n{block.text}", "bold underline" if block.level <= 2 else "bold")
        elif isinstance(block, Text):
            line(block.text, _STYLES.get(block.style, ""))
        elif isinstance(block, Table) and not block.detail and not block.cells.empty:
            line(f"\n{block.title}", "italic")
            grid = RichTable(
                box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
            )
            for heading in block.cells:
                grid.add_column(RichText(printable(heading).strip()), overflow="fold")
            for row in block.cells.itertuples(index=False):
                grid.add_row(*(RichText(printable(text)) for text in row))
            console.print(grid)
            line("")
        elif isinstance(block, Findings):
            for rank, row in enumerate(block.rows, start=1):
                line(f"{rank}. {row['title']}: {row['finding']}", "bold")
                line(
                    f"   Policies: {row['policies']}. Deals: {row['deals']:,}. Robustness: "
                    f"{row['robustness']}."
                )
                line(f"   Look closer: {row['command']}", "dim")
