"""A turn of Into the Woods, in the order it is played: what each chosen option does."""

from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.house_rules.deeds import has_effects_to_do, play_effect
from simlab.games.into_the_woods.house_rules.powers import hand_limit, has_room_to_store
from simlab.games.into_the_woods.house_rules.records import Moment
from simlab.games.into_the_woods.house_rules.triggers import waits_for_effects
from simlab.games.into_the_woods.last_round import end_game, note_coming_home
from simlab.games.into_the_woods.limits import LEVELS, MAX_PILE, MAX_PLAYERS
from simlab.games.into_the_woods.piles import (
    add,
    discard_card,
    draw_into_hand,
    remove,
    reshuffle_if_empty,
    snatch,
    top_up,
)
from simlab.games.into_the_woods.state import Game, Happening, note
from simlab.games.into_the_woods.view import (
    BLOCKING_LEVEL,
    MEDDLING_LEVEL,
    NO_CARD,
    VILLAGE,
    Action,
    Decision,
    Meddling,
    Option,
    Seat,
    Storage,
    View,
    WinCheck,
    has_trait,
    is_potion,
    missing,
    square_at,
    to_go_after,
)

OPEN_ROAD = 1000


@inlined
def clear_turn(game: Game) -> None:
    game.stage, game.taken_by = Decision.ADVANCE.value, Action.PASS.value
    game.played_card = game.played_potion = NO_CARD
    game.stopped_in_village = game.refill_is_owed = False
    game.entered_altar = game.entered_village = False
    _restore_meddling(game)


@inlined
def begin_turn(game: Game) -> None:
    game.turn.number += 1
    clear_turn(game)
    if not waits_for_effects(game, Moment.TURN_START.value, NO_CARD):
        _open_advancing(game)


@inlined
def play_option(game: Game, option: Option) -> None:
    decision = game.table.decision
    if game.is_interrupted:
        _play_interruption(game, option)
    elif decision == Decision.ADVANCE:
        _advance(game, option)
    elif decision == Decision.MOVE:
        _move(game, option)
    elif decision == Decision.TAKE:
        _take(game, option)
    elif decision == Decision.DRINK:
        _drink(game, option)
    elif decision == Decision.STORE:
        _store(game, option)
    else:
        _meddle(game, option)


@rule
def _play_interruption(game: Game, option: Option) -> None:
    """Effects come first, then discarding down, and then the turn goes on where it waited."""
    if has_effects_to_do(game):
        play_effect(game, option)
        return
    if option.action == Action.DISCARD:
        discard_card(game, game.table.me, option.card)
        return
    moment, game.effects.moment = game.effects.moment, Moment.NONE.value
    if moment == Moment.SETUP:
        begin_turn(game)
    elif moment == Moment.TURN_START:
        _open_advancing(game)
    elif moment == Moment.DRINK:
        _open_meddling(game, Decision.MEDDLE_BEFORE_MOVE.value)
    elif moment == Moment.MOVE:
        _open_meddling(game, Decision.MEDDLE_AFTER_MOVE.value)
    elif game.effects.takes == MAX_PILE or _has_full_hand(game):
        _end_turn(game)


# Transforming


@inlined
def shifted(level: int, shift: int) -> int:
    return min(LEVELS, max(1, level + shift))


@inlined
def _transform(game: Game, index: int, shift: int) -> None:
    seat = game.table.seats[index]
    seat.level = shifted(seat.level, shift)
    if seat.hand.count > hand_limit(game, index):
        game.is_interrupted = True


@inlined
def _open_advancing(game: Game) -> None:
    if game.table.seats[game.table.mover].level == LEVELS:
        _after_advancing(game)


@inlined
def _advance(game: Game, option: Option) -> None:
    if option.action == Action.ADVANCE:
        _transform(game, game.table.mover, 1)
        note(game, game.table.mover, Happening.ADVANCED.value)
    _after_advancing(game)


@inlined
def _after_advancing(game: Game) -> None:
    seat = game.table.seats[game.table.mover]
    if seat.level > 1 and is_potion(seat.hand.shows):
        game.stage = Decision.DRINK.value
    else:
        _open_meddling(game, Decision.MEDDLE_BEFORE_MOVE.value)


@inlined
def _drink(game: Game, option: Option) -> None:
    if option.action == Action.DRINK:
        remove(game.table.seats[game.table.mover].hand, option.card)
        game.played_potion = option.card
        _transform(game, game.table.mover, -1)
        note(game, game.table.mover, Happening.DRANK.value, option.card)
        if waits_for_effects(game, Moment.DRINK.value, option.card):
            return
    _open_meddling(game, Decision.MEDDLE_BEFORE_MOVE.value)


# Level IV's trait


@inlined
def _restore_meddling(game: Game) -> None:
    for seat in range(MAX_PLAYERS):
        game.has_meddled[seat] = False


@inlined
def _open_meddling(game: Game, window: int) -> None:
    if game.table.rules.meddling == Meddling.BEFORE_AND_AFTER:
        _restore_meddling(game)
    game.stage, game.meddlers_asked = window, 0
    _ask_next_meddler(game)


@inlined
def _ask_next_meddler(game: Game) -> None:
    table = game.table
    askable = table.players if table.rules.meddling == Meddling.ANY_MOVE else 1
    while game.meddlers_asked < askable:
        seat = table.mover + game.meddlers_asked
        if seat >= table.players:
            seat -= table.players
        game.meddlers_asked += 1
        if table.seats[seat].level == MEDDLING_LEVEL and not game.has_meddled[seat]:
            game.meddler = seat
            return
    before_move = game.stage == Decision.MEDDLE_BEFORE_MOVE
    game.stage = Decision.MOVE.value if before_move else Decision.TAKE.value


@inlined
def _meddle(game: Game, option: Option) -> None:
    if option.action == Action.MEDDLE:
        game.has_meddled[game.meddler] = True
        note(game, game.meddler, Happening.MEDDLED.value)
        for index in range(game.table.players):
            if game.table.seats[index].square == option.square:
                _transform(game, index, option.shift)
    _ask_next_meddler(game)


# Moving


@inlined
def _blocks(table: View, rival: Seat, mover: Seat) -> bool:
    outranks = rival.level > mover.level
    is_blocker = has_trait(table.rules, rival.level, BLOCKING_LEVEL)
    blocks_there = table.rules.blocking_in_village or rival.square != VILLAGE
    return outranks and is_blocker and blocks_there


@inlined
def steps_before_block(table: View, mover: Seat) -> int:
    """Steps until the mover enters a blocker's square. Leaving one is free."""
    nearest, lap = OPEN_ROAD, table.rules.lap
    for index in range(table.players):
        rival = table.seats[index]
        if _blocks(table, rival, mover):
            for to_go in (rival.square, lap - rival.square):  # homeward, and outward
                steps = mover.to_go - to_go
                nearest = min(nearest, steps if steps > 0 else steps + lap)
    return nearest


@inlined
def _move(game: Game, option: Option) -> None:
    table, turn = game.table, game.turn
    seat = table.seats[table.mover]
    turn.level, turn.start, turn.steps = seat.level, seat.square, option.steps
    if option.card == NO_CARD:
        note(game, table.mover, Happening.FREE_STEP.value)
    else:
        remove(seat.hand, option.card)
        game.played_card = option.card
        note(game, table.mover, Happening.MOVED_WITH.value, option.card)
    stopped_to_win = _walk(game, seat, option.steps_taken)
    turn.end, turn.blocked = seat.square, option.steps_taken < option.steps and not stopped_to_win
    if turn.blocked:
        _credit_blocker(game, seat.square)
    if seat.square == VILLAGE:
        _stop_in_village(game)
    else:
        _after_moving(game)


@inlined
def _after_moving(game: Game) -> None:
    game.stage = Decision.MEDDLE_AFTER_MOVE.value
    if not waits_for_effects(game, Moment.MOVE.value, game.played_card):
        _open_meddling(game, Decision.MEDDLE_AFTER_MOVE.value)


@inlined
def _walk(game: Game, seat: Seat, steps: int) -> bool:
    """True if the mover ends in the village by choice, where no exact stop is asked for."""
    rules = game.table.rules
    while steps:
        leg = min(steps, seat.to_go)  # as far as the village
        steps -= leg
        if seat.to_go > rules.board_length >= seat.to_go - leg:
            game.entered_altar = True
        seat.to_go = to_go_after(rules, seat.to_go, leg)
        seat.square = square_at(rules, seat.to_go)
        if seat.square == VILLAGE:
            game.entered_village = True
            could_win = missing(rules, seat, NO_CARD) == 0
            if could_win and not rules.exact_stop:
                return True
            if steps:
                _pass_village(game, could_win)
    return False


@rule
def _credit_blocker(game: Game, square: int) -> None:
    table = game.table
    for index in range(table.players):
        rival = table.seats[index]
        if rival.square == square and _blocks(table, rival, table.seats[table.mover]):
            note(game, index, Happening.BLOCKED.value, NO_CARD, table.mover)
            return


# The village


@rule
def refill_squares(game: Game) -> None:
    for square in range(1, game.table.rules.board_length + 1):
        top_up(game, game.table.squares[square], game.table.rules.cards_per_square)


@rule
def _refill_hand(game: Game) -> None:
    mover = game.table.mover
    while game.table.seats[mover].hand.count < hand_limit(game, mover):
        if not draw_into_hand(game, mover):
            return


@rule
def _pass_village(game: Game, could_have_won: bool) -> None:
    if could_have_won:
        note(game, game.table.mover, Happening.OVERSHOT.value)
    if game.table.rules.refill_at_once:
        refill_squares(game)
        _refill_hand(game)
    else:
        game.refill_is_owed = True


@rule
def _stop_in_village(game: Game) -> None:
    game.stopped_in_village, game.refill_is_owed = True, False
    if _is_home(game, WinCheck.ON_ARRIVAL.value):
        _come_home(game)
    else:
        refill_squares(game)
        game.stage = Decision.STORE.value


@rule
def _store(game: Game, option: Option) -> None:
    mover = game.table.mover
    seat = game.table.seats[mover]
    if option.action == Action.STORE:
        if game.table.rules.storage == Storage.REPLACEABLE and not has_room_to_store(game, mover):
            add(game.table.discards, seat.last_stored)
            _count_as_stored(seat, seat.last_stored, -1)
        remove(seat.hand, option.card)
        seat.last_stored = option.card
        _count_as_stored(seat, option.card, 1)
        note(game, mover, Happening.STORED.value, option.card)
    _refill_hand(game)
    if _is_home(game, WinCheck.AFTER_REFILL.value):
        _come_home(game)
    else:
        _after_moving(game)


@inlined
def _count_as_stored(seat: Seat, card: int, copies: int) -> None:
    seat.stored_count += copies
    for kind in range(2):
        if card & seat.needs[kind]:
            seat.stored_needs[kind] += copies


@inlined
def _is_home(game: Game, moment: int) -> bool:
    """Whether this is the moment of the check, and the mover has what he needs."""
    table = game.table
    if moment != table.rules.win_check or not game.stopped_in_village:
        return False
    return missing(table.rules, table.seats[table.mover], NO_CARD) == 0


@rule
def _come_home(game: Game) -> None:
    note_coming_home(game)
    if game.table.rules.finish_round:
        _pass_the_turn(game)
    else:
        _record_turn(game)
        end_game(game)


# Taking cards


@inlined
def _take(game: Game, option: Option) -> None:
    if option.action != Action.PASS:
        card = _take_card(game, option)
        if waits_for_effects(game, Moment.TAKE.value, card):
            return
    if option.action == Action.PASS or _has_full_hand(game):
        _end_turn(game)


@inlined
def _has_full_hand(game: Game) -> bool:
    return game.table.seats[game.table.mover].hand.count >= hand_limit(game, game.table.mover)


@inlined
def _take_card(game: Game, option: Option) -> int:
    table, card = game.table, option.card
    seat = table.seats[table.mover]
    if option.action == Action.STEAL:
        card = snatch(game, option.victim)
        note(game, table.mover, Happening.STOLE.value, card, option.victim)
    elif option.action == Action.TAKE_AT_ALTAR:
        remove(table.discards, card)
        note(game, table.mover, Happening.TOOK_AT_ALTAR.value, card)
    else:
        remove(table.squares[seat.square], card)
        note(game, table.mover, Happening.TOOK.value, card)
    add(seat.hand, card)
    game.taken_by = option.action
    return card


@inlined
def _end_turn(game: Game) -> None:
    if game.refill_is_owed:
        refill_squares(game)
        _refill_hand(game)
    if _is_home(game, WinCheck.END_OF_TURN.value):
        _come_home(game)
    else:
        _pass_the_turn(game)


@inlined
def _pass_the_turn(game: Game) -> None:
    table = game.table
    for card in (game.played_potion, game.played_card):
        if card != NO_CARD:
            add(table.discards, card)
    game.played_card = game.played_potion = NO_CARD
    reshuffle_if_empty(game)
    _record_turn(game)
    table.mover += 1
    if table.mover == table.players:
        table.mover = 0
        if game.home or table.round_number == table.rules.max_rounds:
            end_game(game)
            return
        table.round_number += 1
    begin_turn(game)


@inlined
def _record_turn(game: Game) -> None:
    turn, ended = game.turn, game.ended_turn
    ended.deal, ended.number, ended.seat = game.deal, turn.number, game.table.mover
    ended.level, ended.start, ended.end = turn.level, turn.start, turn.end
    ended.steps, ended.blocked = turn.steps, turn.blocked
    ended.hand_size = game.table.seats[game.table.mover].hand.count
