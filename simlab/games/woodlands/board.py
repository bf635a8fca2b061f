"""The 9x9 board in plain Python: fields, their names, and sets of them as bits."""

import re
from collections.abc import Iterable

SIDE = 9
TILE_SIDE = 3
SPACES = 9
#: Bits per row. The spare bit keeps a step east or west from wrapping into the next row.
ROW = 10
FIELDS = tuple(row * ROW + column for row in range(SIDE) for column in range(SIDE))
#: The top left field of each tile space, in reading order.
SPACE_CORNERS = tuple(TILE_SIDE * (row * ROW + column) for row in range(3) for column in range(3))
STEPS = (1, ROW, -1, -ROW)
PATH, FOREST, WATER, BRAMBLES = ".", "#", "~", "x"
MAX_PLAYERS = 4
COLOURS = ("red", "blue", "green", "yellow")


def parse_field(name: object) -> int:
    match = re.fullmatch(r"([a-i])([1-9])", str(name).strip().casefold())
    if not match:
        raise ValueError(f"'{str(name)[:40]}' is not a field. Fields run from A1 to I9")
    return (int(match[2]) - 1) * ROW + ord(match[1]) - ord("a")


def field_name(field: int) -> str:
    return f"{chr(ord('A') + field % ROW)}{field // ROW + 1}"


def as_bits(fields: Iterable[int]) -> int:
    return sum(1 << field for field in set(fields))


BOARD = as_bits(FIELDS)


def on_board(field: int) -> bool:
    return field >= 0 and bool(BOARD >> field & 1)


def neighbours(field: int) -> list[int]:
    return [field + step for step in STEPS if on_board(field + step)]


def distance(first: int, second: int) -> int:
    return abs(first // ROW - second // ROW) + abs(first % ROW - second % ROW)


def space_fields(space: int) -> tuple[int, ...]:
    corner = SPACE_CORNERS[space]
    return tuple(corner + row * ROW + column for row in range(3) for column in range(3))


def parse_grid(text: str, side: int) -> tuple[str, ...]:
    """Rows of terrain signs, one to a line or separated by spaces."""
    rows = tuple(text.casefold().split())
    if len(rows) != side or any(len(row) != side for row in rows):
        raise ValueError(f"needs {side} rows of {side} signs")
    if strays := set("".join(rows)) - {PATH, FOREST, WATER, BRAMBLES}:
        raise ValueError(f"has the sign '{min(strays)}'. Use . path, # forest, ~ water, x brambles")
    return rows


def terrain_bits(rows: Iterable[str]) -> tuple[int, int]:
    """The path, water included, and the brambles."""
    signs = [(r * ROW + c, sign) for r, row in enumerate(rows) for c, sign in enumerate(row)]
    path = as_bits(field for field, sign in signs if sign in (PATH, WATER))
    return path, as_bits(field for field, sign in signs if sign == BRAMBLES)
