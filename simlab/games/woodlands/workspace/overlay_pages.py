"""An overlay at true scale, with its legend and goals."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product

from simlab.engine.setup import Source
from simlab.games.woodlands.board import ROW, SIDE, distance
from simlab.games.woodlands.data.chapters import NO_EXPERT, Puzzle
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.pictures import HERO_SIGN, Picture
from simlab.games.woodlands.workspace.goal_words import goal_in_words, spaced
from simlab.games.woodlands.workspace.paper import (
    BOARD,
    FIELD,
    HEIGHT,
    LINE,
    TILE,
    WIDTH,
    Page,
    points,
    wrapped,
)
from simlab.report.charts import label

LEFT, TOP = (WIDTH - BOARD) / 2, 18.0
_SHAPES = {"goal": "o", "hazard": "s", "loot": "D", "scenery": "h", "start": "p"}
_SIGN = 8.5
_LEGEND_TOP, _LEGEND_BOTTOM = TOP + BOARD + 6, HEIGHT - 3 * LINE
_ADVICE = "For clear film or tracing paper. Lay it, unturned, on nine tiles."
_KEY = (
    "Circles are goals, black squares hazards, diamonds loot, and the pentagon is the start. "
    "A band joins the fields of one item. A dotted line of sight reaches as far as the path does."
)


def overlay_pages(
    paper: str, title: str, puzzle: Puzzle, sources: Sequence[Source]
) -> Iterator[Page]:
    """A legend that does not fit below the overlay goes on to further pages."""
    is_stand_in = [source.origin != "supplied" for source in sources]
    provenance = (
        "STAND-IN: these are not the published positions."
        if is_stand_in[0]
        else f"Your overlay, {label(sources[0].name)}."
    )
    if puzzle.expert != NO_EXPERT:
        title += f", with the {puzzle.expert}"
        provenance += " The expert items are stand-ins." * (is_stand_in[1] and not is_stand_in[0])
    page = Page(paper, title, provenance, _ADVICE)
    picture = Picture(title, (), puzzle, puzzle.printed)
    _draw_grid(page)
    _draw_items(page, picture)
    y = _LEGEND_TOP
    for line in _legend(picture):
        if y > _LEGEND_BOTTOM:
            yield page
            page, y = Page(paper, f"{title}: goals, continued", provenance, ""), TOP
        page.text(0, y, line, 7.5)
        y += LINE
    yield page


def centre(field: int) -> tuple[float, float]:
    row, column = divmod(field, ROW)
    return LEFT + (column + 0.5) * FIELD, TOP + (row + 0.5) * FIELD


def _draw_grid(page: Page) -> None:
    for number in range(SIDE):
        middle, edge = (number + 0.5) * FIELD, number * FIELD
        page.text(LEFT + middle, TOP - 2.5, "ABCDEFGHI"[number], 8, ha="center")
        page.text(LEFT - 3, TOP + middle, str(number + 1), 8, ha="center")
        page.line([(LEFT + edge, TOP), (LEFT + edge, TOP + BOARD)], 0.1, color="#808080", zorder=1)
        page.line([(LEFT, TOP + edge), (LEFT + BOARD, TOP + edge)], 0.1, color="#808080", zorder=1)
    for row, column in product(range(3), repeat=2):
        page.square(LEFT + column * TILE, TOP + row * TILE, TILE, 0.35)


def _draw_items(page: Page, picture: Picture) -> None:
    signs, streets = (
        picture.signs,
        {kind for goal in picture.puzzle.goals.values() for kind in goal.along},
    )
    on_field: dict[int, list[tuple[str, str, str]]] = defaultdict(list)
    on_field[picture.puzzle.hero].append(("start", HERO_SIGN, "start"))
    for item in picture.items:
        _draw_routes(page, item, item.kind in streets)
        sign = signs[item.kind] if item.points is None else f"{item.points:+}"
        for field in item.fields[:1] if item.kind in streets else item.fields:
            on_field[field].append((picture.role(item), sign, item.kind))
    for field, marks in on_field.items():
        draw_marks(page, *centre(field), marks)


def _draw_routes(page: Page, item: Item, is_street: bool) -> None:
    if item.line:
        page.line([*map(centre, (item.fields[-1], *item.line))], 1, ls=(0, (1, 1)))
        page.plot.plot(*centre(item.line[-1]), "ko", markersize=points(2))
    for step in pairwise(item.fields):
        if distance(*step) == 1:
            page.line([*map(centre, step)], 2, color="#505050", solid_capstyle="round")
    if is_street and len(item.fields) > 1:
        arrow = {1: ">", -1: "<", ROW: "v", -ROW: "^"}[item.fields[-1] - item.fields[-2]]
        page.plot.plot(*centre(item.fields[-1]), arrow, color="#505050", markersize=points(7))


def draw_marks(page: Page, x: float, y: float, marks: Sequence[tuple[str, str, str]]) -> None:
    """Each is a role, a sign and a kind. Those of one field stand side by side, and smaller."""
    size = min(_SIGN, (FIELD - 3) / len(marks))
    for place, (role, sign, _) in enumerate(marks):
        at = x + (place - (len(marks) - 1) / 2) * (size + 0.7), y - 1
        fill, ink = ("k", "w") if role in ("hazard", "start") else ("w", "k")
        width = size * {"loot": 0.8, "hazard": 0.9}.get(role, 1)
        page.plot.plot(
            *at, _SHAPES[role], markersize=points(width), mfc=fill, mec="k", mew=1.2, zorder=4
        )
        page.text(
            *at,
            sign,
            points(size) * 0.45,
            color=ink,
            ha="center",
            va="center_baseline",
            weight="bold",
            zorder=5,
        )
    names = label(", ".join(spaced(kind) for _, _, kind in marks), 17)
    backing = {"fc": "w", "ec": "none", "pad": 0.4}
    page.text(x, y + 5.9, names, 5, ha="center", bbox=backing, zorder=5)


def _legend(picture: Picture) -> Iterator[str]:
    puzzle, signs = picture.puzzle, picture.signs
    bonus = puzzle.maximum("expert")
    yield (
        f"At most {puzzle.maximum()} points"
        + f", and {bonus} for the expert goals" * bool(bonus)
        + "."
    )
    for name, goal in puzzle.goals.items():
        is_shown = puzzle.parts[name] in ("story", "expert") or set(goal.kinds) & set(signs)
        if is_shown or name == "missing_tiles":
            only = " For the leader only." * (name == "chalice")
            words = goal_in_words(goal)
            if any(item.line and item.kind in (*goal.enter, *goal.visit) for item in picture.items):
                words += " Its line of sight counts too."
            if set(goal.visit) & set(puzzle.entered_once):
                words += " Starting there does not count."
            yield from wrapped(f"{_signs_of(goal.kinds, picture, signs)}{words}{only}")
    if puzzle.hero_keeps_medium:
        yield "A hero who starts in the forest walks in the forest."
    if puzzle.on_backs:
        yield "Played on the backs of the tiles."
    yield from wrapped(_KEY)


def _signs_of(kinds: Sequence[str], picture: Picture, signs: Mapping[str, str]) -> str:
    numbered = {item.kind for item in picture.items if item.points is not None}
    own = ["+/-" if kind in numbered else signs[kind] for kind in kinds if kind in signs]
    return f"[{', '.join(own)}]  " if own else ""
