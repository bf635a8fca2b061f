"""Working on one big goal: most ideas are tiles that clear a field in the way of it."""

from simlab.compile.chance import fraction
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.woodlands.playing.aims import Aims, pick_a_missed_aim, terrain_now
from simlab.games.woodlands.playing.nearness import Nearness, credit_for_nearness, fields_in_the_way
from simlab.games.woodlands.scoring.fields import NOWHERE, Fields, any_of, load, store
from simlab.games.woodlands.scoring.laying import TURNS, TileSet
from simlab.games.woodlands.scoring.sheet import NONE, Scene, Terrain

#: The other ideas go anywhere, so that small goals and hazards are seen to as well.
_SHARE_OF_IDEAS = 0.7
#: After this many that lead nowhere, the player picks a goal anew.
_IDEAS_PER_AIM = 5


class Focus(Record):
    obstacles: Fields
    wants_path: bool
    ideas_left: int
    nearness: Nearness


@rule
def next_obstacle(scene: Scene, aims: Aims, focus: Focus, luck: Stream) -> Fields:
    """The field that the next idea should clear, or nowhere for an idea at random."""
    if fraction(luck) >= _SHARE_OF_IDEAS:
        return NOWHERE
    if focus.ideas_left == 0:
        _pick_an_aim(scene, aims, focus, luck)
    focus.ideas_left -= 1
    return any_of(load(focus.obstacles), luck) if focus.obstacles else NOWHERE


@inlined
def _pick_an_aim(scene: Scene, aims: Aims, focus: Focus, luck: Stream) -> None:
    credit_for_nearness(scene, aims, focus.nearness)  # to note which are missed
    chosen, focus.ideas_left = pick_a_missed_aim(aims, luck), _IDEAS_PER_AIM
    store(focus.obstacles, NOWHERE)
    if chosen != NONE:
        aim = aims.aims[chosen]
        store(focus.obstacles, fields_in_the_way(scene, aims, aim, focus.nearness))
        focus.wants_path = terrain_now(scene, aim) == Terrain.PATH


@inlined
def hold_against(
    tiles: TileSet, focus: Focus, obstacle: Fields, tile: int, turns: int
) -> tuple[int, int]:
    """The obstacle's space, and the first turn from `turns` on in which the tile clears it."""
    space = 0
    while not obstacle & tiles.spaces[space]:
        space += 1
    for _ in range(TURNS):
        path = tiles.faces[tile * TURNS + turns].path << tiles.corners[space]
        if bool(path & obstacle) == focus.wants_path:
            break
        turns = (turns + 1) % TURNS
    return space, turns
