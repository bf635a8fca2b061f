"""Woodlands games and landscapes, in the forms that the engine and the reference each take."""

import tomllib

from harness.engines import engine_for

from simlab.games.woodlands.board import COLOURS, field_name
from simlab.games.woodlands.data.loading import load
from simlab.games.woodlands.data.overlays import Position
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.pictures import laid_features
from simlab.games.woodlands.positions import set_up
from simlab.games.woodlands.view import Effect

COMPONENTS = load({})
TILES = read_tiles(COMPONENTS["tiles"])
PRINTED_MAXIMA = {
    "red": (8, 9, 10, 12),
    "robin": (9, 12, 10, 14, 18),
    "arthur": (9, 14, 13, 15),
    "dracula": (14, 17, 8, 12, 13),
}
STORIES = list(PRINTED_MAXIMA)
MAXIMUM = {
    f"{story}-{number}": points
    for story, maxima in PRINTED_MAXIMA.items()
    for number, points in enumerate(maxima, start=1)
}
_UNUSED_TILE_FINE = 5


def story_engine(story, policies=("family",), settings=None, players=4):
    return engine_for("woodlands", players, policies, {"story": story, **(settings or {})})


def bench_for(position, readings=None):
    settings = {f"rules.{name}": value for name, value in (readings or {}).items()}
    return set_up(Position(**position), COMPONENTS, settings)


def as_tuple(result):
    """In the order of the reference's `Outcome`."""
    return (result.points, *result.loot.values())


def overlay(name):
    return tomllib.loads(COMPONENTS[f"overlays.{name}"].text)


def under_overlay(chapter, terrain, expert=None):
    printed = overlay(chapter)
    position = {"chapter": chapter, "hero": printed["hero"], "terrain": "\n".join(terrain)}
    if expert:
        return position | {"expert": expert, "items": printed["items"] | overlay(expert)["items"]}
    return position | {"items": printed["items"]}


def played_position(chapter, row, expert=None):
    """The position that a seat's row of `engine.run(...).chapters` was scored on."""
    faces = row.layout.faces.tolist()
    position = under_overlay(chapter, TILES.terrain(faces, bool(row.side)), expert)
    position["items"] |= {k: [field_name(f)] for k, f in laid_features(TILES, faces).items()}
    handed = int(row.afflictions >> Effect.DENSE_FOREST).bit_count()
    unused = handed - sum(TILES.face_name(face)[0] in "WXYZ" for face in faces)
    *gems, keys, _ = row.held.tolist()
    return position | {
        "leader": bool(row.owed_chalice),
        # The reference knows no unused tiles, but they cost what five gaps do.
        "missing_tiles": faces.count(-1) + _UNUSED_TILE_FINE * unused,
        "keys": keys,
        "gems": dict(zip(COLOURS, gems, strict=True)),
        "immunity": bool(row.afflictions >> Effect.IMMUNITY & 1),
    }


def gem_score(colours, whites, many_whites=False):
    """A point a gem and one more a set, found by laying the sets out one at a time."""
    total, colours = sum(colours) + whites, list(colours)
    if many_whites:
        while (lacking := colours.count(0)) <= whites:
            colours, whites, total = [max(0, n - 1) for n in colours], whites - lacking, total + 1
        return total
    piles = sorted([*colours, whites])
    while piles[1] > 0:
        piles, total = sorted([piles[0], *(n - 1 for n in piles[1:])]), total + 1
    return total
