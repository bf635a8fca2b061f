"""What lasting effects make of the ordinary rules. Without house rules each costs one test."""

from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.house_rules.records import Rule, Span
from simlab.games.into_the_woods.house_rules.vocabulary import Power, Trigger
from simlab.games.into_the_woods.limits import MAX_EXTRA_STEPS, MAX_PILE
from simlab.games.into_the_woods.state import Game
from simlab.games.into_the_woods.view import NO_CARD, face


@inlined
def hand_limit(game: Game, index: int) -> int:
    limit = game.table.rules.hand_limit[game.table.seats[index].level]
    if game.has_house_rules:
        return max(1, min(MAX_PILE, limit + _strength(game, index, Power.HAND_LIMIT.value)))
    return limit


@inlined
def has_room_to_store(game: Game, index: int) -> bool:
    extra = _strength(game, index, Power.STORAGE.value) if game.has_house_rules else 0
    return game.table.seats[index].stored_count <= extra


@inlined
def is_safe(game: Game, index: int) -> bool:
    return game.has_house_rules and _strength(game, index, Power.NO_THEFT.value) > 0


@inlined
def passes_blocks(game: Game, index: int, card: int) -> bool:
    return game.has_house_rules and _in_a_move(game, index, card, Power.NO_BLOCK.value) > 0


@inlined
def with_extra_steps(game: Game, index: int, card: int, steps: int) -> int:
    """`steps` is the set of moves that the card allows, as bits."""
    if game.has_house_rules:
        extra = _in_a_move(game, index, card, Power.EXTRA_STEPS.value)
        for _ in range(min(MAX_EXTRA_STEPS, extra)):
            steps |= steps << 1
    return steps


@inlined
def shapes_a_move(house_rule: Rule) -> bool:
    """Such a rule counts when the move is chosen, and so is not lined up after it."""
    fits = house_rule.when == Trigger.MOVE or house_rule.when == Trigger.PLAYED
    return fits and (house_rule.power == Power.EXTRA_STEPS or house_rule.power == Power.NO_BLOCK)


@inlined
def character_rules(game: Game, index: int) -> Span:
    return game.box.house.of_character[game.characters[index]]


@inlined
def level_rules(game: Game, index: int) -> Span:
    return game.box.house.of_level[game.table.seats[index].level]


@inlined
def card_rules(game: Game, card: int) -> Span:
    return game.box.house.of_card[face(card)]


@rule
def _strength(game: Game, index: int, power: int) -> int:
    hand, always = game.table.seats[index].hand, Trigger.ALWAYS.value
    total = game.effects.lapsing[index].of[power] + game.effects.lasting[index].of[power]
    total += _of_the_seat(game, index, always, power)
    for place in range(hand.count):
        total += _total(game, card_rules(game, hand.cards[place]), always, power)
    return total


@rule
def _in_a_move(game: Game, index: int, card: int, power: int) -> int:
    total = _strength(game, index, power)
    for when in (Trigger.MOVE.value, Trigger.PLAYED.value):
        if card != NO_CARD or when == Trigger.MOVE:
            total += _of_the_seat(game, index, when, power)
            total += _total(game, card_rules(game, card), when, power)
    return total


@inlined
def _of_the_seat(game: Game, index: int, when: int, power: int) -> int:
    of_character = _total(game, character_rules(game, index), when, power)
    return of_character + _total(game, level_rules(game, index), when, power)


@inlined
def _total(game: Game, span: Span, when: int, power: int) -> int:
    total = 0
    for number in range(span.first, span.end):
        house_rule = game.box.house.rules[number]
        if house_rule.when == when and house_rule.power == power:
            total += house_rule.amount
    return total
