"""Fires the clauses whose moment has come. The chalice and the timer's white gem are two such."""

from typing import Any

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.games.woodlands.limits import LONGEST_CHAIN
from simlab.games.woodlands.playing.clauses import CHALICE, MAX_HAPPENINGS, Clause
from simlab.games.woodlands.playing.effects import apply_effect
from simlab.games.woodlands.playing.state import Game, choose
from simlab.games.woodlands.scoring.sheet import NONE, Sheet
from simlab.games.woodlands.view import Gain, total_score
from simlab.games.woodlands.vocabulary import Target, When


@rule
def clear_house(game: Game) -> None:
    game.house.happening_count, game.house.stopped = 0, NONE
    for seat in range(game.table.players):
        game.players[seat].house_points = game.house.burdens[seat].seconds = 0
        for bit in range(CHALICE + 1):
            game.house.burdens[seat].until[bit] = 0
        # A rule at the start may ask a policy, which must see nothing of the game before.
        game.table.seats[seat].owes_chalice, game.table.seats[seat].extra_seconds = False, 0
        _show_stakes(game, seat)


@rule
def open_chapter(game: Game, sheet: Sheet, first_seat: int, log: Any) -> None:
    """Settles who builds under what, and for how long."""
    house, table = game.house, game.table
    house.next_chapter, house.first_seat = table.chapter, first_seat
    _take_standings(game)
    if table.chapter == 1:
        _fire(game, When.START.value, _everyone(game), log)
    _fire(game, When.CHAPTER.value, _everyone(game), log)
    if table.chapter > 1:  # before any scoring, nobody leads
        _fire(game, When.LEADING.value, house.leaders, log)
        _fire(game, When.TRAILING.value, house.trailers, log)
    read_new_cards(game, log)
    for index in range(table.players):
        seat, burdens = table.seats[index], house.burdens[index]
        game.players[index].afflictions = 0
        for bit in range(CHALICE):
            if burdens.until[bit] >= table.chapter:
                game.players[index].afflictions |= 1 << bit
        seat.owes_chalice = sheet.chalices != 0 and burdens.until[CHALICE] >= table.chapter
        seat.extra_seconds, burdens.seconds = burdens.seconds, 0
        _show_stakes(game, index)
    house.next_chapter += 1


@rule
def reward_timer(game: Game, grabber: int, log: Any) -> None:
    _take_standings(game)
    _fire(game, When.TIMER.value, 1 << grabber, log)


@rule
def close_game(game: Game, log: Any) -> None:
    _take_standings(game)
    _fire(game, When.END.value, _everyone(game), log)
    read_new_cards(game, log)


@rule
def read_new_cards(game: Game, log: Any) -> None:
    """No card goes back to the pile meanwhile, so none can be drawn twice in one chain."""
    house = game.house
    while game.first_unread < game.draw_count:
        draw = game.draws[game.first_unread]
        _take_standings(game)
        house.depth = draw.depth
        for index in range(house.count):
            clause = house.clauses[index]
            if clause.when == When.DRAWN and clause.kind == game.treasure.kinds[draw.card]:
                _carry_out(game, index, draw.seat, game.first_unread, log)
        game.first_unread += 1


@inlined
def _everyone(game: Game) -> int:
    return (1 << game.table.players) - 1


@rule
def _take_standings(game: Game) -> None:
    """By the chalice's readings. When all are level, all may lead, but nobody trails."""
    house, table, best, worst = game.house, game.table, 0, 0
    for index in range(table.players):
        seat = table.seats[index]
        score = total_score(table.rules, seat) if game.settings.chalice_counts_gems else seat.points
        if index == 0 or score > best:
            best, house.leaders = score, 0
        if index == 0 or score < worst:
            worst, house.trailers = score, 0
        if score == best:
            house.leaders |= 1 << index
        if score == worst:
            house.trailers |= 1 << index
    ties_count = game.settings.chalice_ties_owe
    if best == worst or (bit_count(house.trailers) > 1 and not ties_count):
        house.trailers = 0
    if bit_count(house.leaders) > 1 and not ties_count:
        house.leaders = 0


@rule
def _fire(game: Game, when: int, seats: int, log: Any) -> None:
    house, players = game.house, game.table.players
    house.depth = 0
    for index in range(house.count):
        clause = house.clauses[index]
        for turn in range(players if clause.when == when else 0):
            seat = (house.first_seat + turn) % players
            if not (seats >> seat) & 1:
                continue
            if _is_for(game, clause, seat):
                _carry_out(game, index, seat, NONE, log)
            for draw in range(game.first_unread):
                if _is_on_held_card(game, clause, seat, draw):
                    _carry_out(game, index, seat, draw, log)


@inlined
def _is_for(game: Game, clause: Clause, seat: int) -> bool:
    fits_seat = clause.seat == NONE or clause.seat == seat
    fits_policy = clause.slot == NONE or clause.slot == game.players[seat].slot
    return clause.kind == NONE and fits_seat and fits_policy


@inlined
def _is_on_held_card(game: Game, clause: Clause, seat: int, index: int) -> bool:
    draw = game.draws[index]
    return draw.seat == seat and game.treasure.kinds[draw.card] == clause.kind


@rule
def _carry_out(game: Game, index: int, holder: int, draw: int, log: Any) -> None:
    """`draw` is that of the card which bears the clause, or `NONE`."""
    house, clause = game.house, game.house.clauses[index]
    house.holder = holder
    if clause.gain.cards > 0 and house.depth >= LONGEST_CHAIN:
        house.stopped = index
        _note(game, index, holder, 0, True)
        return
    targets = _targets(game, index, log)
    for turn in range(game.table.players):
        seat = (house.first_seat + turn) % game.table.players
        if (targets >> seat) & 1:
            change = apply_effect(game, clause, seat, log)
            _note(game, index, seat, change, False)
            if draw != NONE and change != 0:
                game.draws[draw].dead = False
    is_aimed = bit_count(targets) == 1 and targets != 1 << holder
    if draw != NONE and is_aimed and game.draws[draw].target == NONE:
        game.draws[draw].target = lowest_bit(targets)


@inlined
def _targets(game: Game, index: int, log: Any) -> int:
    house, clause = game.house, game.house.clauses[index]
    if clause.target == Target.SELF:
        return 1 << house.holder
    if clause.target == Target.LEADER:
        return house.leaders
    if clause.target == Target.TRAILER:
        return house.trailers
    if clause.target == Target.RIVALS:
        return _everyone(game) & ~(1 << house.holder)
    if clause.target == Target.EVERYONE:
        return _everyone(game)
    for seat in range(game.table.players):
        if seat != house.holder or clause.target == Target.ANYONE:
            game.options[game.option_count] = clause.aim
            game.options[game.option_count].target = seat
            game.option_count += 1
    return 1 << game.options[choose(game, house.holder, log)].target


@rule
def _note(game: Game, clause: int, seat: int, change: int, chain_stopped: bool) -> None:
    house = game.house
    if house.happening_count < MAX_HAPPENINGS:
        entry = house.happenings[house.happening_count]
        house.happening_count += 1
        entry.clause, entry.chapter, entry.holder = clause, game.table.chapter, house.holder
        entry.seat, entry.change, entry.chain_stopped = seat, change, chain_stopped
        entry.after_building = house.next_chapter > game.table.chapter


@rule
def _show_stakes(game: Game, index: int) -> None:
    seat = game.table.seats[index]
    _foresee(game, When.TIMER.value, index, seat.for_timer)
    _foresee(game, When.LEADING.value, index, seat.for_leading)
    _foresee(game, When.TRAILING.value, index, seat.for_trailing)


@rule
def _foresee(game: Game, when: int, seat: int, total: Gain) -> None:
    """Adds up, for the view, what the seat would gain for itself at that moment."""
    total.points = total.gems = total.keys = total.cards = total.seconds = 0
    for index in range(game.house.count):
        clause = game.house.clauses[index]
        if clause.when != when or clause.target != Target.SELF:
            continue
        times = int(_is_for(game, clause, seat))
        for draw in range(game.first_unread):
            times += int(_is_on_held_card(game, clause, seat, draw))
        total.points += times * clause.gain.points
        total.gems += times * clause.gain.gems
        total.keys += times * clause.gain.keys
        total.cards += times * clause.gain.cards
        total.seconds += times * clause.gain.seconds
