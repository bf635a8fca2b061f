"""Lines up the house rules that a moment of the game sets off."""

from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.house_rules.powers import (
    card_rules,
    character_rules,
    hand_limit,
    level_rules,
    shapes_a_move,
)
from simlab.games.into_the_woods.house_rules.records import MAX_JOINED, NO_RULE, Moment, Span
from simlab.games.into_the_woods.house_rules.vocabulary import Power, Trigger
from simlab.games.into_the_woods.limits import MAX_PILE
from simlab.games.into_the_woods.state import Game
from simlab.games.into_the_woods.view import NO_CARD

_POWERS = len(Power)


@rule
def clear_effects(game: Game) -> None:
    effects = game.effects
    effects.moment, effects.stopped = Moment.NONE.value, NO_RULE
    effects.takes = effects.rolls = effects.targets = effects.started = effects.count = 0
    effects.act.count = effects.requests_started = 0
    for index in range(game.table.players):
        for power in range(_POWERS):
            effects.lapsing[index].of[power] = effects.lasting[index].of[power] = 0


@inlined
def waits_for_effects(game: Game, moment: int, card: int) -> bool:
    """Whether the turn must wait. `card` is the one that was just played or taken."""
    return game.has_house_rules and _line_up(game, moment, card)


@rule
def _line_up(game: Game, moment: int, card: int) -> bool:
    effects, mover = game.effects, game.table.mover
    effects.moment, effects.started, effects.count, effects.joined = moment, 0, 0, 0
    if moment == Moment.SETUP:
        for index in range(game.table.players):
            _set_off_all(game, index, Trigger.SETUP.value)
    elif moment == Moment.TURN_START:
        effects.takes = 0
        _set_off_all(game, mover, Trigger.TURN_START.value)
    elif moment == Moment.DRINK:
        _set_off(game, mover, Trigger.PLAYED.value, card, False)
    elif moment == Moment.MOVE:
        _after_the_move(game, mover, card)
    else:
        effects.takes += 1
        _set_off(game, mover, Trigger.TAKEN.value, card, False)
    if effects.count or effects.takes == MAX_PILE or _is_anyone_over_limit(game):
        game.is_interrupted = True
        return True
    effects.moment = Moment.NONE.value
    return False


@rule
def _after_the_move(game: Game, mover: int, card: int) -> None:
    for power in range(_POWERS):
        game.effects.lapsing[mover].of[power] = 0
    if card != NO_CARD:
        _set_off(game, mover, Trigger.PLAYED.value, card, False)
    _set_off(game, mover, Trigger.MOVE.value, card, False)
    if game.entered_altar:
        _set_off_all(game, mover, Trigger.ALTAR.value)
    if game.entered_village:
        _set_off_all(game, mover, Trigger.VILLAGE.value)


@inlined
def set_off_by_effect(game: Game, index: int, card: int) -> None:
    """The seat has taken that card by an effect."""
    _set_off(game, index, Trigger.TAKEN.value, card, True)


@rule
def _set_off(game: Game, index: int, when: int, card: int, is_chained: bool) -> None:
    _join(game, index, character_rules(game, index), when, is_chained)
    _join(game, index, level_rules(game, index), when, is_chained)
    _join(game, index, card_rules(game, card), when, is_chained)


@rule
def _set_off_all(game: Game, index: int, when: int) -> None:
    """Every card in the hand takes part. Hands are sorted, and so in order of name."""
    _set_off(game, index, when, NO_CARD, False)
    hand = game.table.seats[index].hand
    for place in range(hand.count):
        _join(game, index, card_rules(game, hand.cards[place]), when, False)


@rule
def _join(game: Game, index: int, span: Span, when: int, is_chained: bool) -> None:
    effects = game.effects
    for number in range(span.first, span.end):
        house_rule = game.box.house.rules[number]
        if house_rule.when != when or (effects.moment == Moment.MOVE and shapes_a_move(house_rule)):
            continue
        effects.joined += is_chained
        if effects.joined <= MAX_JOINED:
            waiting = effects.line[effects.count]
            waiting.rule, waiting.owner = number, index
            effects.count += 1
        elif effects.stopped == NO_RULE:
            effects.stopped = number


@inlined
def _is_anyone_over_limit(game: Game) -> bool:
    for index in range(game.table.players):
        if game.table.seats[index].hand.count > hand_limit(game, index):
            return True
    return False
