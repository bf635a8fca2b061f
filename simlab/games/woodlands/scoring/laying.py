"""Laying tiles on a board. A face is a tile's index times four, plus its quarter turns."""

from typing import Annotated

from simlab.compile.chance import below
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.woodlands.board import SPACES
from simlab.games.woodlands.limits import ENCHANTED_TILES, MAX_PLAIN_TILES
from simlab.games.woodlands.scoring.fields import Fields, store
from simlab.games.woodlands.scoring.goals import set_present
from simlab.games.woodlands.scoring.sheet import NONE, Scene, Sheet

GAP = -1
TURNS = 4
MAX_TILES = ENCHANTED_TILES + MAX_PLAIN_TILES
#: The enchanted tiles come first, so that they have the same indexes in every set.
FIRST_PLAIN_FACE = ENCHANTED_TILES * TURNS
MAX_FEATURES = 2


class Face(Record):
    """Its fields, were it laid in the top left space."""

    path: Fields
    brambles: Fields
    feature_items: Annotated[list[int], MAX_FEATURES]
    feature_fields: Annotated[list[Fields], MAX_FEATURES]


class TileSet(Record):
    """One side of every tile."""

    plain_count: int
    faces: Annotated[list[Face], MAX_TILES * TURNS]
    corners: Annotated[list[int], SPACES]
    spaces: Annotated[list[Fields], SPACES]


class Layout(Record):
    faces: Annotated[list[int], SPACES]


class Board(Record):
    scene: Scene
    layout: Layout
    #: The space where each tile lies, or `NONE`.
    space_of: Annotated[list[int], MAX_TILES]
    #: The tiles that this player may lay.
    tile_count: int
    tiles: Annotated[list[int], MAX_TILES]


@rule
def clear_board(sheet: Sheet, tiles: TileSet, board: Board, absent: int, enchanted: int) -> None:
    """`absent` items do not exist for this player; bit n of `enchanted` hands him that tile."""
    board.scene = sheet.blank
    board.tile_count = features = 0
    for tile in range(ENCHANTED_TILES + tiles.plain_count):
        board.space_of[tile] = NONE
        if tile >= ENCHANTED_TILES or (enchanted >> tile) & 1:
            board.tiles[board.tile_count] = tile
            board.tile_count += 1
            for feature in range(MAX_FEATURES):
                item = tiles.faces[tile * TURNS].feature_items[feature]
                features |= 0 if item == NONE else 1 << item
    for space in range(SPACES):
        board.layout.faces[space] = GAP
    board.scene.gaps, board.scene.unused_tiles = SPACES, board.tile_count - tiles.plain_count
    set_present(sheet, board.scene, sheet.overlay_and_spaces & ~absent, features)


@inlined
def _show_features(tiles: TileSet, scene: Scene, face: int, space: int, shown: bool) -> None:
    scene.unused_tiles += -1 if shown else 1
    for feature in range(MAX_FEATURES):
        item = tiles.faces[face].feature_items[feature]
        if item != NONE:
            field = tiles.faces[face].feature_fields[feature] << tiles.corners[space]
            store(scene.places[item].fields, field)
            store(scene.places[item].anchor, field)
            scene.present = scene.present & ~(1 << item) | shown << item


@inlined
def _lift(tiles: TileSet, board: Board, space: int) -> None:
    face, scene = board.layout.faces[space], board.scene
    if face != GAP:
        board.layout.faces[space], board.space_of[face // TURNS] = GAP, NONE
        scene.gaps += 1
        store(scene.path, scene.path & ~tiles.spaces[space])
        store(scene.brambles, scene.brambles & ~tiles.spaces[space])
        if face < FIRST_PLAIN_FACE:
            _show_features(tiles, scene, face, space, False)


@rule
def lay(tiles: TileSet, board: Board, space: int, face: int) -> None:
    """Replaces what lies there. If the tile lies elsewhere, that leaves a gap."""
    _lift(tiles, board, space)
    if face == GAP:
        return
    if board.space_of[face // TURNS] != NONE:
        _lift(tiles, board, board.space_of[face // TURNS])
    scene, corner = board.scene, tiles.corners[space]
    board.layout.faces[space], board.space_of[face // TURNS] = face, space
    scene.gaps -= 1
    store(scene.path, scene.path | tiles.faces[face].path << corner)
    store(scene.brambles, scene.brambles | tiles.faces[face].brambles << corner)
    if face < FIRST_PLAIN_FACE:
        _show_features(tiles, scene, face, space, True)


@rule
def lay_all(tiles: TileSet, board: Board, layout: Layout) -> None:
    for space in range(SPACES):
        if board.layout.faces[space] != layout.faces[space]:
            lay(tiles, board, space, layout.faces[space])


@rule
def lay_at_random(tiles: TileSet, board: Board, luck: Stream) -> None:
    """Nine random tiles, randomly turned, and then any enchanted ones in place of some."""
    enchanted = board.tile_count - tiles.plain_count
    for space in range(SPACES):
        _lift(tiles, board, space)
    for space in range(SPACES):
        tile = ENCHANTED_TILES + below(luck, tiles.plain_count)
        while board.space_of[tile] != NONE:
            tile = ENCHANTED_TILES + below(luck, tiles.plain_count)
        lay(tiles, board, space, tile * TURNS + below(luck, TURNS))
    for index in range(enchanted):
        space = below(luck, SPACES)
        while board.layout.faces[space] < FIRST_PLAIN_FACE:
            space = below(luck, SPACES)
        lay(tiles, board, space, board.tiles[index] * TURNS + below(luck, TURNS))
