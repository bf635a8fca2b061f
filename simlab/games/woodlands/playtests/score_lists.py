"""Woodlands scores as a list: a row per player and chapter, or per player with chapters across."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from simlab.errors import Problems
from simlab.games.woodlands.playtests.labels import (
    CHAPTER,
    Line,
    Stories,
    line_of,
    stories_mentioned,
    story_in,
)
from simlab.games.woodlands.playtests.model import DETAILS, TOTAL
from simlab.inputs.sheets import Cell, Sheet
from simlab.inputs.tables import (
    Column,
    Row,
    Table,
    find_header,
    find_table,
    has_table,
    heading_key,
    rows_of,
)
from simlab.playtests.cells import (
    GAME_COLUMNS,
    PLAY_ID,
    PLAYER_COUNT,
    PLAYER_WORDS,
    filled_down,
    game_label,
    is_summary,
    records,
)

STORY = Column("story", ("tale", "scenario"), required=False)
_PLAYER = Column("player", PLAYER_WORDS)
_SEAT = Column("player", ("seat",))
_TOTAL = Column(TOTAL, ("score", "points"))
_SHARED = (*GAME_COLUMNS, STORY, PLAYER_COUNT)
_LINE_AND_POINTS = (
    Column("chapter", ("chapter_no", "chapter_number", "ch", "round", "row", "line")),
    Column("points", ("score", "pts", "chapter_points", "chapter_score")),
    *(Column(kind, required=False) for kind in DETAILS),
)


@dataclass(frozen=True)
class Entry:
    """One box of a score sheet, in whichever layout."""

    game: str
    story: str | None
    player: Cell
    line: Line
    value: Cell
    #: The number of players, where the file states it.
    players: Cell | None = None


def list_columns(sheet: Sheet, stories: Stories) -> tuple[Column, ...] | None:
    """None if the sheet is no such list."""
    for player in (_PLAYER, _SEAT):
        if has_table([[sheet]], columns := (player, *_LINE_AND_POINTS)):
            return (*_SHARED, *columns)
        if table := find_header(sheet, partial(_has_chapters_across, player, stories)):
            lines = [cell for cell in table.header if line_of(cell, stories, False)]
            across = [Column(heading_key(cell.text)) for cell in lines]
            # Subtotals that share one heading cannot be told apart by it.
            return (*_SHARED, player, *(c for c in across if _is_single(c, across)))
    return None


def _has_chapters_across(player: Column, stories: Stories, row: list[Cell]) -> bool:
    lines = (line_of(cell, stories, False) for cell in row)
    has_chapter = any(line and line.kind == CHAPTER for line in lines)
    return has_chapter and any(player.is_called(cell.text) for cell in row)


def export_columns(sheet: Sheet) -> tuple[Column, ...] | None:
    """Of a logging app's export, which knows only the totals. None if it is no such list."""
    is_an_export = has_table([[sheet]], [replace(PLAY_ID, required=True), _PLAYER, _TOTAL])
    return (*_SHARED, _PLAYER, _TOTAL) if is_an_export else None


def _is_single(column: Column, columns: list[Column]) -> bool:
    return columns.count(column) == 1 or "total" not in column.name


def list_entries(
    sheet: Sheet, columns: tuple[Column, ...], stories: Stories, problems: Problems
) -> Iterator[Entry]:
    table = find_table([[sheet]], columns)
    rows = [row for row in records(rows_of(table, columns), problems) if not _is_footer(row)]
    titled = _title_story(table, stories, {row["player"].text for row in rows})
    label, story = None, titled
    for row in filled_down(rows, [*(column.name for column in GAME_COLUMNS), "player"]):
        # A story is not carried over to the next game, whose own may have been forgotten.
        story = story if game_label(row) == label else titled
        story, label = story_in(row["story"], stories, problems) or story, game_label(row)
        for line, value in _boxes(row, stories, problems):
            if row["story"].text and story and line.story not in (None, story):
                problems.add(value.where, f"is for {line.story} and for {story}. Correct one.")
            yield Entry(label, story, row["player"], line, value, row["players"])


def _title_story(table: Table, stories: Stories, players: set[str]) -> str | None:
    above = table.sheet.rows[: table.at]
    titles = [table.sheet.title, *(cell.text for row in above for cell in row)]
    found = stories_mentioned(", ".join(titles), stories, players)
    return found.pop() if len(found) == 1 else None


def _is_footer(row: Row) -> bool:
    """A sum or an average, which is nobody's."""
    return any(is_summary(row[column.name]) for column in (*_SHARED, _PLAYER))


def _boxes(row: Row, stories: Stories, problems: Problems) -> Iterator[tuple[Line, Cell]]:
    if "points" not in row:
        lines = ((line_of(Cell(key, ""), stories, False), cell) for key, cell in row.items())
        yield from ((line, cell) for line, cell in lines if line)
    elif line := line_of(cell := row["chapter"], stories, True):
        yield line, row["points"]
        details = (kind for kind in DETAILS if line.kind == CHAPTER and row[kind].text)
        yield from ((replace(line, kind=kind), row[kind]) for kind in details)
    else:
        found = f"holds {cell.trouble}" if cell.trouble else "is no line of a score sheet"
        problems.add(
            cell.where,
            f"'{cell.text[:60]}' {found}. "
            "Write a chapter (3, or robin-3), subtotal, gems or total.",
        )
