"""A landscape under its overlay, with the hero's walk, as shapes for the replay page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from string import ascii_uppercase

from simlab.games.woodlands.analysis.colours import GROUND, MARKS
from simlab.games.woodlands.board import (
    ROW,
    SIDE,
    TILE_SIDE,
    distance,
    field_name,
)
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.pictures import HERO_SIGN, Picture
from simlab.steps import DRAWING_SIZE, Shape

Point = tuple[float, float]
_COLOURS = {"start": "#000000"} | {role: colour for role, (_, colour) in MARKS.items()}
_WALK_COLOUR = "#D98200"
_MARGIN = 5
_FIELD = (DRAWING_SIZE - _MARGIN) / SIDE
#: As shares of a field: a mark's radius, the walk's way off the middle, and an arrow's length.
_MARK, _LANE, _ARROW = 0.3, 0.2, 0.14


def shapes_of(picture: Picture) -> list[Shape]:
    return [*_ground(picture), *_grid(), *_routes(picture), *_walk(picture.walk), *_marks(picture)]


def _shape(element: str, text: str = "", tip: str = "", **attributes: str | float) -> Shape:
    named = {
        name.replace("_", "-"): value if isinstance(value, str) else round(value, 2)
        for name, value in attributes.items()
    }
    return Shape(element, named, text, tip)


def _at(column: float, row: float) -> Point:
    """The middle of that field."""
    return _MARGIN + (column + 0.5) * _FIELD, _MARGIN + (row + 0.5) * _FIELD


def _centre(field: int) -> Point:
    return _at(field % ROW, field // ROW)


def _line(points: Sequence[Point], colour: str, width: float, **more: str | float) -> Shape:
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    style = {"fill": "none", "stroke_linejoin": "round", **more}
    return _shape("polyline", "", "", points=listed, stroke=colour, stroke_width=width, **style)


def _label(text: str, point: Point, size: float, colour: str, tip: str = "") -> Shape:
    x, y = point
    return _shape(
        "text", text, tip, x=x, y=y, dy=".35em", font_size=size, fill=colour, text_anchor="middle"
    )


def _ground(picture: Picture) -> Iterator[Shape]:
    for row, signs in enumerate(picture.terrain):
        column = 0
        for sign, run in groupby(signs):
            (x, y), length = _at(column - 0.5, row - 0.5), len(list(run))
            yield _shape(
                "rect",
                x=x,
                y=y,
                width=length * _FIELD,
                height=_FIELD,
                fill=GROUND[sign],
                shape_rendering="crispEdges",
            )
            column += length


def _grid() -> Iterator[Shape]:
    first, last = -0.5, SIDE - 0.5
    for number in range(SIDE + 1):
        edge, width = number - 0.5, 0.1 if number % TILE_SIDE else 0.45
        yield _line([_at(edge, first), _at(edge, last)], "#3338", width)
        yield _line([_at(first, edge), _at(last, edge)], "#3338", width)
    for number in range(SIDE):
        x, y = _at(number, number)
        yield _label(ascii_uppercase[number], (x, _MARGIN / 2), 3.2, "#555")
        yield _label(str(number + 1), (_MARGIN / 2, y), 3.2, "#555")


def _arrow(start: Point, end: Point, colour: str, width: float) -> Shape:
    """Half-way between two points that lie a field apart."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    dx, dy = (end[0] - start[0]) * _ARROW, (end[1] - start[1]) * _ARROW
    return _line([(x - dx - dy, y - dy + dx), (x, y), (x - dx + dy, y - dy - dx)], colour, width)


def _routes(picture: Picture) -> Iterator[Shape]:
    """Lines of sight, streets, and the bands that join an item's fields."""
    for item in picture.items:
        colour = _COLOURS[picture.role(item)]
        if item.line:
            sight = list(map(_centre, (item.fields[-1], *item.line)))
            yield _line(sight, colour, 1, stroke_dasharray="1 1")
        for start, end in pairwise(item.fields):
            if distance(start, end) == 1:
                yield _line([_centre(start), _centre(end)], colour, 1.2)
                if _is_street(picture, item):
                    yield _arrow(_centre(start), _centre(end), colour, 1)


def _is_street(picture: Picture, item: Item) -> bool:
    return any(item.kind in goal.along for goal in picture.puzzle.goals.values())


def _walk(walk: Sequence[int]) -> Iterator[Shape]:
    """It keeps to the right of each field, so that a way out and a way back both show."""
    steps = [(_centre(start), _centre(end)) for start, end in pairwise(walk)]
    points: list[Point] = []
    for (x, y), (to_x, to_y) in steps:
        dx, dy = to_x - x, to_y - y
        x, y = x - dy * _LANE, y + dx * _LANE
        points += [(x + dx * _LANE, y + dy * _LANE), (x + dx * (1 - _LANE), y + dy * (1 - _LANE))]
        yield _arrow((x, y), (x + dx, y + dy), _WALK_COLOUR, 0.6)
    if points:
        yield _line(points, _WALK_COLOUR, 0.9, data_walk=" ".join(map(field_name, walk)))
        x, y = _centre(walk[-1])
        ring = {"fill": "none", "stroke": _WALK_COLOUR}
        yield _shape("circle", "", "The walk ends here", cx=x, cy=y, r=_FIELD * 0.43, **ring)


def _marks(picture: Picture) -> Iterator[Shape]:
    """Those of one field stand side by side, and smaller."""
    on_field = defaultdict(list, {picture.puzzle.hero: [("start", HERO_SIGN, "start")]})
    signs = picture.signs
    for item in picture.items:
        sign = signs[item.kind] if item.points is None else f"{item.points:+}"
        for field in item.fields[:1] if _is_street(picture, item) else item.fields:
            on_field[field].append((picture.role(item), sign, item.kind))
    for field, marks in on_field.items():
        (x, y), radius = _centre(field), _FIELD * min(_MARK, 0.5 / len(marks))
        for place, (role, sign, kind) in enumerate(marks):
            middle = x + radius * (2 * place + 1 - len(marks)), y
            tip = f"{kind} at {field_name(field)}"
            yield _mark(role, middle, radius, tip)
            yield _label(sign, middle, radius * 1.4, "#fff", tip)


def _mark(role: str, middle: Point, radius: float, tip: str) -> Shape:
    (x, y), colour = middle, _COLOURS[role]
    if role == "hazard":
        side = 2 * radius
        return _shape(
            "rect", "", tip, x=x - radius, y=y - radius, width=side, height=side, fill=colour
        )
    if role == "loot":
        reach = radius * 1.25
        corners = [(x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)]
        return _line(corners, "none", 0, fill=colour)._replace(tip=tip)
    return _shape("circle", "", tip, cx=x, cy=y, r=radius, fill=colour)
