"""Woodlands scores as the rulebook lays them out: players across, one block of rows per game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from simlab.errors import Problems, SimlabError
from simlab.games.woodlands.playtests.labels import (
    CHAPTER,
    Line,
    Stories,
    line_of,
    stories_mentioned,
    story_in,
)
from simlab.games.woodlands.playtests.model import GEMS, SUBTOTAL, TOTAL
from simlab.games.woodlands.playtests.score_lists import STORY, Entry
from simlab.inputs.sheets import Cell, Sheet, unmerged
from simlab.inputs.tables import as_whole, heading_key, is_blank, is_remark
from simlab.notices import notice
from simlab.playtests.cells import GAME_COLUMNS, is_missing, is_summary

Cells = list[Cell]
_NOT_A_PLAYER = re.compile(
    r"notes?|comments?|remarks?|id|origin|source|winner|time|minutes|seconds|story|game|session"
    r"|date|chapter|points|score|pts"
)
_NOT_A_SCORE = re.compile(r"winner|rank|place|position|time|minutes|seconds|date|notes?|seat|age")


@dataclass
class _Block:
    titles: list[Cells]
    header: Cells
    rows: list[tuple[Line, Cells]] = field(default_factory=list)


def label_column(sheet: Sheet, stories: Stories) -> int | None:
    """The column that names the chapters; None if the sheet has none."""
    for row in sheet.rows[:60]:
        for column, cell in enumerate(row[:-1]):
            line = line_of(cell, stories, False)
            if heading_key(cell.text) == CHAPTER or (line and line.kind == CHAPTER):
                return column
    return None


def pad_entries(sheet: Sheet, column: int, stories: Stories, problems: Problems) -> Iterator[Entry]:
    if sheet.fault:
        raise SimlabError(sheet.fault)
    for number, block in enumerate(_blocks(sheet, column, stories, problems), start=1):
        story = _story(block, sheet.title, column, stories, problems)
        for place in range(column + 1, len(block.header)):
            name = block.header[place]
            values = [row[place] for line, row in block.rows if _is_filled(line, row[place])]
            if not values or _NOT_A_PLAYER.fullmatch(heading_key(name.text)) or is_summary(name):
                continue
            if not name.text and any(as_whole(value) is not None for value in values):
                problems.add(
                    values[0].where, "has no player's name above it. Add one, or empty the column."
                )
            elif name.text and all(map(_is_prose, values)):
                notice(f"{name.where}: '{name.text[:60]}' has no scores, so it is no player.")
            elif name.text:
                if heading_key(name.text) == "max":
                    notice(f"{name.where}: Max is read as a player. For maxima, write Maximum.")
                for line, row in block.rows:
                    yield Entry(f"game {number}", story, name, line, row[place])


def _is_prose(cell: Cell) -> bool:
    return not (is_missing(cell) or cell.trouble or re.search(r"\d", cell.text))


def _is_filled(line: Line, cell: Cell) -> bool:
    """Under a column that nobody used, a spreadsheet's sums still show 0."""
    is_idle_sum = line.kind != CHAPTER and (as_whole(cell) == 0 or cell.text.startswith("="))
    return not is_blank(cell) and not is_idle_sum


def _blocks(sheet: Sheet, column: int, stories: Stories, problems: Problems) -> list[_Block]:
    blocks: list[_Block] = []
    between: list[Cells] = []
    for row in sheet.rows:
        boxes = [cell for cell in row[column + 1 :] if cell.text]
        numbered = any(
            heading_key(above[column].text) == CHAPTER
            for above in (*between, *(block.header for block in blocks[-1:]))
        )
        line = line_of(row[column], stories, numbered)
        if line is None or (not blocks and line.kind != CHAPTER):
            if blocks and _is_stray_score(row[column], boxes, blocks[-1], between):
                _refuse_line(row[column], problems)
            between.append(row)
            continue
        if blocks and not between:
            _demote_total(blocks[-1], line)
        header = _header(between, column)
        for above in between[between.index(header) + 1 :] if header else ():
            if _holds_scores(above[column], above[column + 1 :]):
                _refuse_line(above[column], problems)
        if not blocks or _starts_a_game(line, blocks[-1], header):
            header = header or (blocks[-1].header if blocks else None)
            if header is None:
                raise SimlabError(f"{row[column].where}: a row of players' names must come first.")
            titles = [cells if cells is not header else cells[: column + 1] for cells in between]
            blocks.append(_Block(titles, header))
        blocks[-1].rows.append((line, unmerged(row)))
        between = []
    return blocks


def _demote_total(block: _Block, following: Line) -> None:
    """A "Total" after which the same game goes on is a subtotal."""
    kinds = [line.kind for line, _ in block.rows]
    last = [line for line, _ in block.rows if line.kind == CHAPTER][-1]
    if kinds[-1] == TOTAL and following == replace(last, number=last.number + 1):
        block.rows[-1] = Line(SUBTOTAL), block.rows[-1][1]
    elif kinds[-2:] == [TOTAL, GEMS] and following.kind == TOTAL:
        block.rows[-2] = Line(SUBTOTAL), block.rows[-2][1]


def _refuse_line(label: Cell, problems: Problems) -> None:
    if not any(found.startswith(f"{label.where}:") for found in problems.found[-9:]):
        problems.add(
            label.where,
            f"'{label.text[:60]}' is no line of a score sheet. Write Chapter 1 to 5, Subtotal, "
            "Gems or Total, or move the row off the sheet.",
        )


def _is_stray_score(label: Cell, boxes: Cells, block: _Block, between: list[Cells]) -> bool:
    """Numbers within a game, on a line that means nothing here."""
    is_open = not between and block.rows[-1][0].kind != TOTAL
    return _holds_scores(label, boxes) and (is_open or len(boxes) > 1)


def _holds_scores(label: Cell, boxes: Cells) -> bool:
    key = heading_key(label.text)
    is_known = _NOT_A_SCORE.fullmatch(key) or key.startswith(("game", "player"))
    has_number = any(as_whole(cell) is not None for cell in boxes)
    return has_number and not is_known and not is_remark(label.text)


def _header(rows: list[Cells], column: int) -> Cells | None:
    """The last row that could be players' names."""
    for row in reversed(rows):
        boxes = [cell for cell in row[column + 1 :] if not is_missing(cell)]
        key = heading_key(row[column].text)
        is_fact = STORY.is_called(key) or _NOT_A_SCORE.fullmatch(key)
        # Players may be called 1, 2, 3. Other numbers are scores under a misspelt label.
        numbers = [as_whole(cell) for cell in boxes]
        is_scores = None not in numbers and numbers != list(range(1, len(boxes) + 1))
        is_scores = is_scores and key != CHAPTER and _holds_scores(row[column], boxes)
        fewest_names = 1 if key in ("", CHAPTER) else 2
        if len(boxes) >= fewest_names and not is_fact and not is_scores:
            return row
    return None


def _starts_a_game(line: Line, block: _Block, header: Cells | None) -> bool:
    chapters = [above for above, _ in block.rows if above.kind == CHAPTER]
    if line.kind != CHAPTER:
        return False
    other_names = header and [c.text for c in header[1:]] != [c.text for c in block.header[1:]]
    is_over = block.rows[-1][0].kind == TOTAL or line.story != chapters[-1].story
    return bool(line.number == 1 or is_over or other_names)


def _story(
    block: _Block, tab: str, column: int, stories: Stories, problems: Problems
) -> str | None:
    first = block.rows[0][1]
    for place, heading in enumerate(block.header):
        if place != column and STORY.is_called(heading.text) and first[place].text:
            return story_in(first[place], stories, problems)
    for row in block.titles:
        filled = [cell for cell in row if cell.text]
        if len(filled) > 1 and STORY.is_called(filled[0].text):
            return story_in(filled[1], stories, problems)
    texts = [
        cell.text
        for row in block.titles
        for cell in row
        if not _NOT_A_SCORE.match(heading_key(row[min(column, len(row) - 1)].text))
    ]
    texts += [
        cell.text
        for cell, heading in zip(first[:column], block.header, strict=False)
        if any(known.is_called(heading.text) for known in GAME_COLUMNS)
    ]
    players = {cell.text for cell in block.header[column + 1 :]}
    found = stories_mentioned(", ".join(texts), stories, players)
    found = found or stories_mentioned(tab, stories, players)
    if len(found) > 1:
        names = " and ".join(sorted(found))
        problems.add(first[column].where, f"the rows above this game name {names}. Keep one.")
    return found.pop() if len(found) == 1 else None
