"""Thinking up layouts: trying one change after another on the board as it is perceived."""

import math
from enum import IntEnum

from simlab.compile.bits import bit_count
from simlab.compile.chance import below, fraction
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.woodlands.board import SPACES
from simlab.games.woodlands.playing.aims import Aims, take_aim
from simlab.games.woodlands.playing.estimate import Estimate, Wishes, estimate, worth_of_points
from simlab.games.woodlands.playing.focus import Focus, hold_against, next_obstacle
from simlab.games.woodlands.playing.nearness import credit_for_nearness, most_credit
from simlab.games.woodlands.scoring.fields import NOWHERE
from simlab.games.woodlands.scoring.laying import GAP, TURNS, Board, Layout, TileSet, lay, lay_all
from simlab.games.woodlands.scoring.outcomes import Scorer, find_outcomes
from simlab.games.woodlands.scoring.sheet import CARD, KEY, LOOT_KINDS, NONE, Sheet

#: One idea in this many is to leave a space empty.
_GAP_ODDS = 32
#: In points. A slightly worse layout is sometimes followed up, to get out of a dead end.
_TEMPERATURE = 0.28
#: A change that loses this many times the temperature is never kept.
_HOPELESS = 10
#: An aimed change takes as long as this many plain ones, since the way must be traced too.
AIMED_EFFORT = 1.5
_HOTTEST, _COLDEST = 0.9, 0.15
_LAYOUTS_PER_COOLING = 4000
_LAYOUTS_PER_TEMPERATURE = 200
_NOTICEABLE = 1e-9
#: With every point in hand, a search for more loot ends after this many exact scorings.
_SCORINGS_FOR_LOOT = 2000


class LayoutSearch(IntEnum):
    """The values of the dial `layout_search`, and the way of the overlay checker."""

    #: No player's. Generated overlays depend on it.
    CHECKING = 0
    AIMED = 1
    ROUTES = 2


class Mind(Record):
    #: A `LayoutSearch`.
    search: int
    #: The layout being toyed with, under the overlay as the player sees it.
    board: Board
    wishes: Wishes
    aims: Aims
    focus: Focus
    #: The most that nearness can add to a layout's promise.
    most_credit: float
    luck: Stream
    current: Estimate
    promise: float
    #: The best layout thought of so far.
    plan: Layout
    plan_worth: float
    plan_points: int


@inlined
def _adopt(mind: Mind, worth: float, points: int) -> None:
    mind.plan = mind.board.layout
    mind.plan_worth, mind.plan_points = worth, points


@inlined
def adopt_if_better(mind: Mind) -> bool:
    is_better = mind.current.worth > mind.plan_worth + _NOTICEABLE
    if is_better:
        _adopt(mind, mind.current.worth, mind.current.points)
    return is_better


@rule
def reconsider(sheet: Sheet, mind: Mind) -> None:
    """Takes the layout in mind as the plan, and judges it afresh."""
    estimate(sheet, mind.board.scene, mind.wishes, mind.current)
    mind.promise = mind.current.promise
    if mind.search != LayoutSearch.CHECKING:
        take_aim(sheet, mind.board.scene, mind.wishes, mind.aims)
    if mind.search == LayoutSearch.AIMED:
        mind.most_credit, mind.focus.ideas_left = most_credit(mind.aims), 0
        mind.promise += credit_for_nearness(mind.board.scene, mind.aims, mind.focus.nearness)
    _adopt(mind, mind.current.worth, mind.current.points)


@rule
def try_a_change(sheet: Sheet, tiles: TileSet, mind: Mind, temperature: float) -> bool:
    """Puts one tile in one space, swapping if it lies elsewhere. True if the change is kept."""
    board, is_aimed = mind.board, mind.search == LayoutSearch.AIMED
    idea = below(mind.luck, SPACES * _GAP_ODDS * TURNS)
    space, turns, leaves_gap = idea % SPACES, idea // SPACES % TURNS, idea < SPACES * TURNS
    tile = board.tiles[below(mind.luck, board.tile_count)]
    obstacle = next_obstacle(board.scene, mind.aims, mind.focus, mind.luck) if is_aimed else NOWHERE
    if obstacle:
        space, turns = hold_against(tiles, mind.focus, obstacle, tile, turns)
        leaves_gap = False
    replaced, origin = board.layout.faces[space], NONE if leaves_gap else board.space_of[tile]
    swaps = origin != NONE and origin != space
    moved = board.layout.faces[origin] if swaps else GAP
    lay(tiles, board, space, GAP if leaves_gap else tile * TURNS + turns)
    if swaps:
        lay(tiles, board, origin, replaced)
    estimate(sheet, board.scene, mind.wishes, mind.current)
    hopeless = _HOPELESS * temperature
    if is_aimed and mind.promise - mind.current.promise < mind.most_credit + hopeless:
        mind.current.promise += credit_for_nearness(board.scene, mind.aims, mind.focus.nearness)
    loss = mind.promise - mind.current.promise
    draw = fraction(mind.luck)  # drawn even if unused, so that paired games have the same ideas
    if loss <= 0 or (loss < hopeless and draw < math.exp(-loss / temperature)):
        mind.promise, mind.focus.ideas_left = mind.current.promise, 0
        return True
    lay(tiles, board, space, replaced)
    if swaps:
        lay(tiles, board, origin, moved)
    return False


@rule
def think(sheet: Sheet, tiles: TileSet, mind: Mind, layouts: int) -> bool:
    """True if a better plan was found."""
    improved = False
    for _ in range(layouts):
        if try_a_change(sheet, tiles, mind, _TEMPERATURE):
            improved |= adopt_if_better(mind)
    return improved


@rule
def solve(sheet: Sheet, tiles: TileSet, mind: Mind, scorer: Scorer, layouts: int) -> bool:
    """Anneals again and again, and believes no estimate until the exact scorer confirms it.

    Stops early once nothing is left to gain, or only loot that the estimate keeps promising in
    vain. False if an exact search outgrew its limits.
    """
    ceiling, temperature = _ceiling(sheet, mind), _HOTTEST
    mind.plan_worth, scorings_for_loot = -math.inf, 0
    for tried in range(layouts):
        if tried % _LAYOUTS_PER_TEMPERATURE == 0:
            cooled = tried % _LAYOUTS_PER_COOLING / _LAYOUTS_PER_COOLING
            temperature = _HOTTEST * (_COLDEST / _HOTTEST) ** cooled
        if try_a_change(sheet, tiles, mind, temperature):
            if mind.current.worth > mind.plan_worth + _NOTICEABLE:
                if not find_outcomes(sheet, mind.board.scene, scorer, False):
                    return False
                _adopt_if_truly_better(mind, scorer)
                scorings_for_loot += mind.plan_points >= sheet.max_points + sheet.max_bonus
                if mind.plan_worth >= ceiling - _NOTICEABLE:
                    break
                if scorings_for_loot == _SCORINGS_FOR_LOOT:
                    break
    lay_all(tiles, mind.board, mind.plan)
    return True


@inlined
def _adopt_if_truly_better(mind: Mind, scorer: Scorer) -> None:
    for index in range(scorer.outcome_count):
        outcome = scorer.outcomes[index]
        worth = worth_of_points(mind.wishes, outcome.points)
        for kind in range(LOOT_KINDS):
            worth += mind.wishes.loot[kind] * outcome.loot[kind]
        if worth > mind.plan_worth + _NOTICEABLE:
            _adopt(mind, worth, outcome.points)


@inlined
def _ceiling(sheet: Sheet, mind: Mind) -> float:
    """The worth of every point and all the loot, where each card may cost a key."""
    wishes, scene = mind.wishes, mind.board.scene
    if scene.goals & sheet.enchanted_goals:
        return math.inf
    best = worth_of_points(wishes, sheet.max_points + sheet.max_bonus)
    for points in range(wishes.top + 1):
        best = max(best, wishes.points[points])
    for kind in range(CARD):
        best += max(0.0, wishes.loot[kind]) * bit_count(sheet.loot[kind] & scene.present)
    chests = sheet.loot[CARD] & scene.present & sheet.conditional
    keys = scene.held[KEY] + bit_count(sheet.loot[KEY] & scene.present)
    best += max(0.0, wishes.loot[CARD] - wishes.loot[KEY]) * min(keys, bit_count(chests))
    return best + max(0.0, wishes.loot[CARD]) * bit_count(
        sheet.loot[CARD] & scene.present & ~chests
    )
