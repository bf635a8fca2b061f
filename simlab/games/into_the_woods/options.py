"""The legal options at each decision."""

from simlab.compile.bits import lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.house_rules.deeds import has_effects_to_do, has_requests, who_picks
from simlab.games.into_the_woods.house_rules.powers import (
    hand_limit,
    has_room_to_store,
    is_safe,
    passes_blocks,
    with_extra_steps,
)
from simlab.games.into_the_woods.house_rules.records import Moment
from simlab.games.into_the_woods.house_rules.vocabulary import Pick, Target
from simlab.games.into_the_woods.limits import LEVELS
from simlab.games.into_the_woods.rules import OPEN_ROAD, steps_before_block
from simlab.games.into_the_woods.state import NOBODY, Game
from simlab.games.into_the_woods.view import (
    NO_CARD,
    POTION_BIT,
    RUNNING_LEVEL,
    Action,
    Decision,
    Discards,
    Option,
    Pile,
    face,
    has_trait,
    may_store,
    missing,
    numbers,
    square_at,
    to_go_after,
)

_ANY_CARD = -1
#: The steps of a move without a card, as bits.
FREE_STEP = 1 << 1


@inlined
def list_options(game: Game) -> None:
    """Says who chooses, and between what. There is always at least one option."""
    table = game.table
    game.option_count = 0
    if game.is_interrupted and _offer_interruption(game):
        return
    table.me, table.decision = table.mover, game.stage
    seat = table.seats[table.mover]
    if game.stage == Decision.MOVE:
        _offer_moves(game)
        return
    _offer(game, Action.PASS.value, NO_CARD)
    if game.stage == Decision.ADVANCE:
        _offer(game, Action.ADVANCE.value, NO_CARD)
    elif game.stage == Decision.DRINK:
        _offer_cards(game, Action.DRINK.value, seat.hand, POTION_BIT)
    elif game.stage == Decision.STORE:
        if may_store(table.rules, seat) or has_room_to_store(game, table.mover):
            _offer_cards(game, Action.STORE.value, seat.hand, _ANY_CARD)
    elif game.stage == Decision.TAKE:
        if seat.hand.count < hand_limit(game, table.mover):
            _offer_taking(game)
    else:
        _offer_meddling(game)


@inlined
def _offer(game: Game, action: int, card: int) -> Option:
    option = game.options[game.option_count]
    game.option_count += 1
    option.action, option.card, option.victim = action, card, NOBODY
    option.steps = option.steps_taken = option.square = option.shift = 0
    return option


@inlined
def _offer_cards(game: Game, action: int, pile: Pile | Discards, showing: int) -> None:
    """One copy of each. Copies lie together, since piles are sorted."""
    last_card = NO_CARD
    for place in range(pile.count):
        card = pile.cards[place]
        if card & showing and face(card) != face(last_card):
            _offer(game, action, card)
        last_card = card


@rule
def _offer_interruption(game: Game) -> bool:
    """False once there is nothing left of it."""
    table = game.table
    if has_effects_to_do(game):
        _offer_effect(game)
        return True
    for index in range(table.players):
        if table.seats[index].hand.count > hand_limit(game, index):
            _offer_discards(game, index)
            return True
    game.is_interrupted = game.effects.moment != Moment.NONE
    if game.is_interrupted:
        table.me, table.decision = table.mover, Decision.EFFECT.value
        _offer(game, Action.PASS.value, NO_CARD)
    return game.is_interrupted


@rule
def _offer_discards(game: Game, index: int) -> None:
    game.table.me, game.table.decision = index, Decision.DISCARD.value
    _offer_cards(game, Action.DISCARD.value, game.table.seats[index].hand, _ANY_CARD)


@rule
def _offer_effect(game: Game) -> None:
    table, effects = game.table, game.effects
    table.me, table.decision = effects.deed.owner, Decision.EFFECT.value
    if effects.targets and who_picks(game) == Pick.TARGET:
        _offer_discards(game, effects.deed.target)
    elif effects.targets:
        _offer_cards(game, Action.EFFECT.value, table.seats[table.me].hand, _ANY_CARD)
    elif has_requests(game):
        _offer(game, Action.EFFECT.value, NO_CARD)
    else:
        waiting = effects.line[effects.started]
        house_rule, table.me = game.box.house.rules[waiting.rule], waiting.owner
        if house_rule.is_optional:
            _offer(game, Action.PASS.value, NO_CARD)
        if house_rule.target != Target.RIVAL:
            _offer(game, Action.EFFECT.value, NO_CARD)
            return
        for index in range(table.players):
            if index != table.me:
                _offer(game, Action.EFFECT.value, NO_CARD).victim = index


@inlined
def reach(card: int, runs: bool) -> int:
    """The steps that a card allows, as bits. A runner may add one to any of its numbers."""
    return numbers(card) | numbers(card) << 1 if runs else numbers(card)


@inlined
def _offer_moves(game: Game) -> None:
    seat = game.table.seats[game.table.mover]
    runs = has_trait(game.table.rules, seat.level, RUNNING_LEVEL)
    free_way, last_card = steps_before_block(game.table, seat), NO_CARD
    for place in range(seat.hand.count):
        card = seat.hand.cards[place]
        if face(card) != face(last_card):
            _offer_moves_with(game, card, reach(card, runs), free_way)
        last_card = card
    if game.option_count == 0:
        _offer_moves_with(game, NO_CARD, FREE_STEP, free_way)


@inlined
def _offer_moves_with(game: Game, card: int, choices: int, free_way: int) -> None:
    choices = with_extra_steps(game, game.table.mover, card, choices)
    if passes_blocks(game, game.table.mover, card):
        free_way = OPEN_ROAD
    while choices:
        _offer_move(game, card, lowest_bit(choices), free_way)
        choices &= choices - 1


@inlined
def _offer_move(game: Game, card: int, steps: int, free_way: int) -> None:
    rules, seat = game.table.rules, game.table.seats[game.table.mover]
    option = _offer(game, Action.MOVE.value, card)
    option.steps, option.steps_taken = steps, min(steps, free_way)
    if not rules.exact_stop and missing(rules, seat, card) == 0:
        option.steps_taken = min(option.steps_taken, seat.to_go)
    option.square = square_at(rules, to_go_after(rules, seat.to_go, option.steps_taken))


@inlined
def _offer_meddling(game: Game) -> None:
    """Only shifts that would change the level of someone on a neighbouring square."""
    table = game.table
    table.me = game.meddler
    here = table.seats[game.meddler].square
    for square in (here - 1, here + 1):
        lowest, highest = LEVELS, 1
        for index in range(table.players):
            seat = table.seats[index]
            if seat.square == square:
                lowest, highest = min(lowest, seat.level), max(highest, seat.level)
        if lowest < LEVELS:
            _offer_shift(game, square, 1)
        if highest > 1:
            _offer_shift(game, square, -1)


@inlined
def _offer_shift(game: Game, square: int, shift: int) -> None:
    option = _offer(game, Action.MEDDLE.value, NO_CARD)
    option.square, option.shift = square, shift


@inlined
def _offer_taking(game: Game) -> None:
    table = game.table
    seat = table.seats[table.mover]
    first_pick = game.taken_by == Action.PASS
    at_altar = game.taken_by == Action.TAKE_AT_ALTAR
    if not at_altar:
        _offer_cards(game, Action.TAKE.value, table.squares[seat.square], _ANY_CARD)
    if at_altar or (first_pick and game.entered_altar and seat.level == 1):
        _offer_cards(game, Action.TAKE_AT_ALTAR.value, table.discards, _ANY_CARD)
    if first_pick:
        for index in range(table.players):
            rival = table.seats[index]
            shares_square, outranks = rival.square == seat.square, rival.level > seat.level
            is_rival, has_cards = index != table.mover, rival.hand.count > 0
            if (
                is_rival
                and shares_square
                and has_cards
                and not outranks
                and not is_safe(game, index)
            ):
                _offer(game, Action.STEAL.value, NO_CARD).victim = index
