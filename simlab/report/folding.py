"""Splits a study's blocks into the few that the short form shows, and the rest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from simlab.report.document import Block, Chart, Heading, Table, Text
from simlab.stats.finding import Standing

#: Stands for Standing.OPEN in the short form's tables.
OPEN_MARK = "?"
_OPEN = re.compile(rf"^{Standing.OPEN}( \((~[\d,]+ games|needs more learners)\))?")
#: Tables that begin with the same headings are one table, cut by player count.
_TELLING_COLUMNS = 2


def split_off_detail(given: Iterable[Block]) -> tuple[list[Block], list[Block]]:
    """The main tables stay, with one chart. Texts may warn, so only those on a lesser table go."""
    blocks = list(given)
    tables = _main_tables(blocks)
    chart = _main_chart(blocks, tables)
    shown: list[Block] = []
    folded: list[Block] = []
    follows_lesser_table = False
    for place, block in enumerate(blocks):
        if isinstance(block, Table) and place in tables:
            shown.append(replace(block, cells=block.cells.replace(_OPEN, OPEN_MARK, regex=True)))
        elif isinstance(block, Text):
            is_closing_note = block.style == "note" and block is blocks[-1]
            is_kept = is_closing_note or block.style == "warning" or not follows_lesser_table
            (shown if is_kept else folded).append(block)
        else:
            (shown if place == chart else folded).append(block)
        if not isinstance(block, Text):
            follows_lesser_table = isinstance(block, Table) and not (
                block.detail or place in tables
            )
    return shown, _without_empty_headings(folded)


def _main_tables(blocks: Sequence[Block]) -> list[int]:
    """Those marked, or else the first, with its twins at other player counts."""
    tables = {n: b for n, b in enumerate(blocks) if isinstance(b, Table) and not b.detail}
    if marked := [place for place, table in tables.items() if table.main]:
        return marked
    starts = {place: list(table.cells)[:_TELLING_COLUMNS] for place, table in tables.items()}
    return [place for place, start in starts.items() if start == starts[min(starts)]]


def _main_chart(blocks: Sequence[Block], tables: Sequence[int]) -> int | None:
    """The first that leads into a main table, or else the first of all."""
    charts = [place for place, block in enumerate(blocks) if isinstance(block, Chart)]
    return min(charts, key=lambda place: place + 1 not in tables, default=None)


def _without_empty_headings(blocks: Sequence[Block]) -> list[Block]:
    return [
        block
        for block, following in zip(blocks, [*blocks[1:], None], strict=False)
        if not (isinstance(block, Heading) and isinstance(following, Heading | None))
    ]
