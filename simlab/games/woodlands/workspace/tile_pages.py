"""Tiles at true scale, to be cut out: the fronts, the backs, and the enchanted ones."""

from collections.abc import Iterator, Sequence
from itertools import product

from simlab.engine.setup import Source
from simlab.games.woodlands.board import ROW, TILE_SIDE
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.data.tiles import ENCHANTED, Tiles, read_tiles
from simlab.games.woodlands.pictures import Picture
from simlab.games.woodlands.workspace.goal_words import goal_in_words
from simlab.games.woodlands.workspace.overlay_pages import TOP, draw_marks
from simlab.games.woodlands.workspace.paper import FIELD, GROUNDS, LINE, TILE, WIDTH, Page, wrapped
from simlab.report.charts import label

_ACROSS, _DOWN, _GAP = 3, 4, 4.0
_PITCH = TILE + _GAP
_LEFT = (WIDTH - _ACROSS * _PITCH + _GAP) / 2
_ON_FRONTS = "Each player needs one set. Cut along the black lines."
_ON_BACKS = "In mirrored order, to print on the other side of the fronts, turned on the long edge."


def tile_pages(paper: str, source: Source, puzzle: Puzzle) -> Iterator[Page]:
    """`puzzle` is any chapter, for the goals of the enchanted tiles."""
    tiles = read_tiles(source)
    is_own = source.origin == "supplied"
    provenance = (
        f"Your tiles, {label(source.name)}."
        if is_own
        else "STAND-IN: these are not the published tiles."
    )
    mark = "" if is_own else " stand-in"
    plain = range(len(ENCHANTED), len(tiles.letters))
    for first, backs in product(range(0, len(plain), _ACROSS * _DOWN), (False, True)):
        advice = _ON_BACKS if backs else _ON_FRONTS
        page = Page(paper, f"Tiles: {'backs' if backs else 'fronts'}", provenance, advice)
        for place, index in enumerate(plain[first : first + _ACROSS * _DOWN]):
            row, column = divmod(place, _ACROSS)
            corner = _corner(row, _ACROSS - 1 - column if backs else column)
            _draw_tile(
                page,
                corner,
                tiles.grid(4 * index, backs),
                tiles.letters[index] + " back" * backs + mark,
            )
        _draw_key(page, TOP + _DOWN * _PITCH + 2)
        yield page
    yield _enchanted(
        Page(paper, "Enchanted tiles", provenance, "One set serves the table."), tiles, puzzle, mark
    )


def _corner(row: int, column: int) -> tuple[float, float]:
    return _LEFT + column * _PITCH, TOP + row * _PITCH


def _draw_tile(page: Page, corner: tuple[float, float], grid: Sequence[str], name: str) -> None:
    x, y = corner
    for row, column in product(range(TILE_SIDE), repeat=2):
        page.ground(x + column * FIELD, y + row * FIELD, FIELD, grid[row][column])
    page.square(x, y, TILE, 0.3)
    page.text(x + 1, y + 1.9, name, 5, bbox={"fc": "w", "ec": "none", "pad": 0.6})


def _draw_key(page: Page, top: float) -> None:
    for place, (sign, (name, _, _)) in enumerate(GROUNDS.items()):
        column, row = divmod(place, 2)
        x, y = _LEFT + column * _PITCH, top + row * 7
        page.ground(x, y, 6, sign)
        page.text(x + 8, y + 3, name, 8)


def _enchanted(page: Page, tiles: Tiles, puzzle: Puzzle, mark: str) -> Page:
    features = [Item(kind, ()) for kind in puzzle.features.values()]
    picture = Picture("", (), puzzle, features)
    for index, name in enumerate(ENCHANTED):
        x, y = corner = _corner(*divmod(index, _ACROSS))
        _draw_tile(
            page, corner, tiles.grid(4 * index, False), f"{tiles.letters[index]} {name}{mark}"
        )
        for feature, field in tiles.features(4 * index).items():
            (row, column), kind = divmod(field, ROW), puzzle.features[feature]
            marks = [(picture.role(Item(kind, ())), picture.signs[kind], kind)]
            draw_marks(page, x + (column + 0.5) * FIELD, y + (row + 0.5) * FIELD, marks)
    top = TOP + 2 * _PITCH + 2
    _draw_key(page, top)
    goals = (goal for name, goal in puzzle.goals.items() if puzzle.parts[name] == "enchanted")
    lines = (line for goal in goals for line in wrapped(goal_in_words(goal)))
    for number, line in enumerate(lines):
        page.text(0, top + 20 + number * LINE, line, 7.5)
    return page
