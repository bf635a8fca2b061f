"""Laying the tiles, all players at once, on a simulated clock, until the timer has run out.

A player thinks for a while, lays the tiles of the best layout so far one by one, takes a second
look, and then grabs the timer or thinks on.
"""

import math
from typing import Any

from simlab.compile.chance import derive, fraction, start
from simlab.compile.jit import inlined, rule
from simlab.games.woodlands.board import SPACES
from simlab.games.woodlands.playing.estimate import POINT_LEVELS
from simlab.games.woodlands.playing.perception import look_again, misread
from simlab.games.woodlands.playing.routes import start_afresh, think_in_routes
from simlab.games.woodlands.playing.state import (
    Chance,
    Game,
    Player,
    Skill,
    Status,
    choose,
    fail,
    offer,
    value_options,
)
from simlab.games.woodlands.playing.thinking import (
    AIMED_EFFORT,
    LayoutSearch,
    reconsider,
    solve,
    think,
)
from simlab.games.woodlands.scoring.laying import clear_board, lay, lay_all, lay_at_random
from simlab.games.woodlands.scoring.sheet import CARD, GEM_COLOURS, KEY, LOOT_KINDS, NONE, Sheet
from simlab.games.woodlands.view import Action, Effect

#: A player's pace in a chapter lies within this share either side of the dials.
_PACE_SPREAD = 0.25


@inlined
def afflicted(player: Player, effect: int) -> bool:
    return (player.afflictions >> effect) & 1 == 1


@rule
def absent_items(game: Game, sheet: Sheet, seat: int) -> int:
    """The chalice is nothing to those who do not owe it, nor is loot that is forbidden."""
    bot = game.players[seat].bot
    absent = 0 if game.table.seats[seat].owes_chalice else sheet.chalices
    for colour in range(0 if bot.may_take_gems else GEM_COLOURS):
        absent |= sheet.loot[colour]
    if not bot.may_open_chests or game.treasure.count == 0:
        absent |= sheet.loot[KEY] | sheet.loot[CARD] & sheet.conditional
    return absent | (sheet.loot[CARD] if game.treasure.count == 0 else 0)


@rule
def sit_down(game: Game, sheet: Sheet, tile_sets: Any, seat: int, key: int) -> None:
    """Gets one player ready for the chapter: dials, an empty board, wishes, and misreadings."""
    player, purse = game.players[seat], game.table.seats[seat]
    start(player.sight, derive(key, Chance.PACE.value))
    player.side = int(purse.uses_backs != afflicted(player, Effect.TILE_BACKS.value))
    _set_skill(game, player, 1 + _PACE_SPREAD * (2 * fraction(player.sight) - 1))
    start(player.sight, derive(key, Chance.SIGHT.value))
    start(player.mind.luck, derive(key, Chance.IDEAS.value))
    player.tie_break = derive(key, Chance.TIE.value)
    tiles, enchanted = tile_sets[player.side], player.afflictions >> Effect.DENSE_FOREST.value
    clear_board(sheet, tiles, player.board, absent_items(game, sheet, seat), enchanted)
    for colour in range(GEM_COLOURS):
        player.board.scene.held[colour] = purse.gems[colour]
    player.board.scene.held[KEY] = purse.keys
    player.mind.board = player.board
    player.mind.search = player.bot.layout_search
    _ask_for_wishes(game, sheet, seat)
    misread(sheet, player)
    lay_at_random(tiles, player.mind.board, player.mind.luck)
    reconsider(sheet, player.mind)
    start_afresh(player.project, player.mind)
    player.filling, player.done, player.believed_points = NONE, False, 0
    player.busy_until = player.seconds_without_progress = player.last_touched_board = 0.0
    if player.bot.layouts_without_clock:
        if not solve(sheet, tiles, player.mind, game.scorer, player.bot.layouts_without_clock):
            fail(game, Status.SEARCH_TOO_LARGE.value)
        lay_all(tiles, player.board, player.mind.plan)
    else:
        _think_on(sheet, tile_sets, player)


@inlined
def _scale(skill: Skill, factors: Skill) -> None:
    skill.layouts_per_second *= factors.layouts_per_second
    skill.misreading *= factors.misreading
    skill.seconds_per_tile *= factors.seconds_per_tile


@inlined
def _set_skill(game: Game, player: Player, pace: float) -> None:
    player.skill = player.bot.skill
    player.skill.layouts_per_second *= pace
    player.skill.seconds_per_tile /= pace
    if afflicted(player, Effect.UPSIDE_DOWN.value):
        _scale(player.skill, game.settings.upside_down)
    if afflicted(player, Effect.QUARTER_TURN.value):
        _scale(player.skill, game.settings.quarter_turn)
    if afflicted(player, Effect.WEAKER_HAND.value):
        _scale(player.skill, game.settings.weaker_hand)
    if player.side:
        _scale(player.skill, game.settings.on_backs)


@rule
def _ask_for_wishes(game: Game, sheet: Sheet, seat: int) -> None:
    """Has the policy value every total of points, and the top total with one piece of loot."""
    wishes = game.players[seat].mind.wishes
    wishes.top = max(1, min(POINT_LEVELS - 1, sheet.max_points + sheet.max_bonus))
    game.table.seconds = game.table.seconds_without_progress = game.table.believed_points = 0
    for points in range(wishes.top + 1):
        offer(game, Action.SCORE.value).points = points
    for kind in range(LOOT_KINDS):
        option = offer(game, Action.SCORE.value)
        option.points, option.keys, option.cards = wishes.top, kind == KEY, kind == CARD
        if kind < GEM_COLOURS:
            option.gems[kind] = 1
    value_options(game, seat)
    for points in range(wishes.top + 1):
        wishes.points[points] = game.values[points]
    for kind in range(LOOT_KINDS):
        wishes.loot[kind] = game.values[wishes.top + 1 + kind] - game.values[wishes.top]


@rule
def _think_on(sheet: Sheet, tile_sets: Any, player: Player) -> None:
    layouts = player.skill.layouts_per_second * player.bot.think_seconds
    if player.mind.search == LayoutSearch.AIMED:
        layouts /= AIMED_EFFORT
    layouts += fraction(player.mind.luck)  # rounds up or down at random, without bias
    player.busy_until += player.bot.think_seconds
    player.seconds_without_progress += player.bot.think_seconds
    player.filling = NONE
    tiles, mind = tile_sets[player.side], player.mind
    if mind.search == LayoutSearch.ROUTES:
        improved = think_in_routes(sheet, tiles, mind, player.project, int(layouts))
    else:
        improved = think(sheet, tiles, mind, int(layouts))
    if improved:
        player.seconds_without_progress = 0.0


@rule
def build(game: Game, sheet: Sheet, tile_sets: Any, log: Any) -> tuple[int, float]:
    """Returns who grabbed the timer, or `NONE`, and when building ended."""
    grabber, deadline = NONE, game.settings.longest_chapter
    while game.status == Status.FINE:
        seat = _next_to_act(game)
        if seat == NONE or game.players[seat].busy_until > deadline:
            break
        player = game.players[seat]
        if _carry_on(sheet, tile_sets, player, deadline):
            continue
        if grabber == NONE and player.bot.may_grab_timer and _grabs(game, seat, log):
            timer = game.table.rules.timer_seconds
            grabber, deadline = seat, max(player.busy_until, timer) + timer
            player.done, player.last_touched_board = True, player.busy_until
        elif player.bot.layouts_without_clock:
            player.done = True
        else:
            _think_on(sheet, tile_sets, player)
    return grabber, deadline


@inlined
def _next_to_act(game: Game) -> int:
    """Whoever is first to finish what he is doing. A dead heat goes by lot, never by seat."""
    chosen, time, lot = NONE, math.inf, 0
    for seat in range(game.table.players):
        player = game.players[seat]
        sooner = player.busy_until < time or (player.busy_until == time and player.tie_break < lot)
        if sooner and not player.done:
            chosen, time, lot = seat, player.busy_until, player.tie_break
    return chosen


@inlined
def _carry_on(sheet: Sheet, tile_sets: Any, player: Player, deadline: float) -> bool:
    """Finishes what the player was doing. False if he has nothing more to lay or put right."""
    tiles, plan, board = tile_sets[player.side], player.mind.plan, player.board
    has_begun = player.filling != NONE
    if has_begun:
        lay(tiles, board, player.filling, plan.faces[player.filling])
        player.last_touched_board = player.busy_until
    to_lay = 0
    for space in range(SPACES - 1, -1, -1):
        if board.layout.faces[space] != plan.faces[space]:
            to_lay, player.filling = to_lay + 1, space
    if to_lay:
        in_time = player.busy_until + to_lay * player.skill.seconds_per_tile <= deadline
        # Nobody tears up a finished landscape with no time to rebuild it.
        player.done = not (in_time or has_begun or board.scene.gaps == SPACES)
        player.busy_until += player.skill.seconds_per_tile
        return True
    player.filling = NONE
    player.believed_points = player.mind.plan_points
    if player.misread and look_again(sheet, player):
        lay_all(tiles, player.mind.board, plan)
        reconsider(sheet, player.mind)
        start_afresh(player.project, player.mind)
        player.believed_points = player.mind.plan_points
    return False


@inlined
def _grabs(game: Game, seat: int, log: Any) -> bool:
    player, table = game.players[seat], game.table
    table.seconds, table.believed_points = player.busy_until, player.believed_points
    table.seconds_without_progress = player.seconds_without_progress
    if player.bot.layouts_without_clock:
        return True
    offer(game, Action.GRAB_TIMER.value)
    offer(game, Action.KEEP_BUILDING.value)
    return choose(game, seat, log) == 0
