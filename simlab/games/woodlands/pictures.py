"""A landscape under its overlay, as plain data for a chart and as lines for the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, digits

from simlab.games.woodlands.board import (
    BRAMBLES,
    FOREST,
    PATH,
    ROW,
    SIDE,
    SPACE_CORNERS,
    WATER,
    field_name,
)
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.data.tiles import Tiles

_GROUND = {PATH: " . ", FOREST: "###", WATER: " ~ ", BRAMBLES: "xxx"}
HERO_SIGN = "H"
KEY = (
    "Sand is path, green forest, blue water, brown brambles. Circles are goals, squares hazards, "
    "diamonds loot; H is the start. Dotted lines are lines of sight, arrows are streets."
)


@dataclass(frozen=True)
class Picture:
    title: str
    terrain: Sequence[str]
    puzzle: Puzzle
    items: Sequence[Item]
    walk: Sequence[int] = ()

    @property
    def signs(self) -> dict[str, str]:
        """A letter for each kind of item: its initial, where that is free."""
        signs: dict[str, str] = {}
        for kind in dict.fromkeys(item.kind for item in self.items):
            free = (c for c in kind + ascii_lowercase + digits if c in ascii_lowercase + digits)
            signs[kind] = next((c for c in free if c not in [*signs.values(), "x"]), "?")
        return signs

    def role(self, item: Item) -> str:
        """`loot`, `hazard`, `goal` or `scenery`."""
        if item.kind in self.puzzle.scenery:
            return "scenery"
        goals = [goal for goal in self.puzzle.goals.values() if item.kind in goal.kinds]
        if item.kind == "chalice" or any(goal.gain for goal in goals):
            return "loot"
        if (item.points or 0) > 0 or any(goal.pays(63) > 0 for goal in goals):
            return "goal"
        harms = any(g.scores or g.steals or g.limit is not None for g in goals)
        return "hazard" if harms else "goal"

    def lines(self) -> list[str]:
        signs, marks = self.signs, {field: "*" for item in self.items for field in item.line}
        largest_first = sorted(self.items, key=lambda item: -len(item.fields))
        marks |= {field: signs[item.kind] for item in largest_first for field in item.fields}
        marks[self.puzzle.hero] = HERO_SIGN
        lines = ["   " + "".join(f" {column} " for column in "ABCDEFGHI")]
        for row in range(SIDE):
            cells = []
            for column in range(SIDE):
                field, ground = row * ROW + column, _GROUND[self.terrain[row][column]]
                left, right = ("(", ")") if field in self.walk else (ground[0], ground[2])
                cells.append(left + marks.get(field, ground[1]) + right)
            lines.append(f"{row + 1}  {''.join(cells)}")
        key = [f"{HERO_SIGN} start", *(f"{sign} {kind}" for kind, sign in signs.items())]
        key += ["* line of sight"] * any(item.line for item in self.items) + ["( ) walked"] * bool(
            self.walk
        )
        for index, entry in enumerate(key):
            lines[1 + index % SIDE] += f"   {entry:18}"
        covered = [
            f"{item.kind} at {field_name(field)}"
            for item in self.items
            for field in item.fields
            if marks[field] != signs[item.kind]
        ]
        lines += [f"Under other signs: {', '.join(covered)}."] if covered else []
        return [line.rstrip() for line in lines]


def laid_features(tiles: Tiles, faces: Sequence[int]) -> dict[str, int]:
    return {
        kind: corner + field
        for corner, face in zip(SPACE_CORNERS, faces, strict=True)
        for kind, field in tiles.features(face).items()
    }


def picture_of(
    title: str,
    puzzle: Puzzle,
    tiles: Tiles,
    faces: Sequence[int],
    backs: bool = False,
    walk: Sequence[int] = (),
) -> Picture:
    laid = laid_features(tiles, faces)
    features = [Item(puzzle.features[kind], (field,)) for kind, field in laid.items()]
    return Picture(title, tiles.terrain(faces, backs), puzzle, [*puzzle.printed, *features], walk)
