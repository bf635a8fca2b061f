"""Carries out the effects that are in line, a decision at a time."""

from collections.abc import Callable

from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.house_rules import effects as functions
from simlab.games.into_the_woods.house_rules.effects import can_be_robbed
from simlab.games.into_the_woods.house_rules.requests import ask_own_effect, move_card
from simlab.games.into_the_woods.house_rules.vocabulary import (
    EFFECTS,
    NO_POWER,
    Pick,
    Target,
    Trigger,
    power_of,
)
from simlab.games.into_the_woods.state import Game, Happening, note
from simlab.games.into_the_woods.view import NO_CARD, Action, Option

_BUILT_IN = len(EFFECTS)
_PICKS = tuple(getattr(effect, "picks", Pick.NOBODY).value for effect in EFFECTS)
_POWERS = tuple(map(power_of, EFFECTS))


@inlined
def has_effects_to_do(game: Game) -> bool:
    effects = game.effects
    return effects.targets != 0 or has_requests(game) or effects.started < effects.count


@inlined
def has_requests(game: Game) -> bool:
    return game.effects.requests_started < game.effects.act.count


@inlined
def who_picks(game: Game) -> int:
    """A `Pick`, for the deed that is under way."""
    effect = game.effects.deed.effect
    return _PICKS[effect] if 0 <= effect < _BUILT_IN else Pick.NOBODY.value


@rule
def play_effect(game: Game, option: Option) -> None:
    effects = game.effects
    if effects.targets:
        effects.deed.card = option.card
        _do(game)
        effects.picks_left -= 1
    else:
        effects.targets = _start_request(game) if has_requests(game) else _start_rule(game, option)
        _turn_to_next_target(game)
    while effects.targets and not _needs_a_card(game):
        if who_picks(game) == Pick.NOBODY:
            _do(game)
        effects.targets &= ~(1 << effects.deed.target)
        _turn_to_next_target(game)


@rule
def _start_rule(game: Game, option: Option) -> int:
    """Gives the set of its targets."""
    effects, table = game.effects, game.table
    waiting, deed = effects.line[effects.started], effects.deed
    house_rule = game.box.house.rules[waiting.rule]
    effects.started += 1
    effects.act.count = effects.requests_started = 0
    deed.rule, deed.owner, deed.card = waiting.rule, waiting.owner, NO_CARD
    deed.effect, deed.amount = house_rule.effect, house_rule.amount
    if option.action == Action.PASS:
        return 0
    note(game, deed.owner, Happening.EFFECT.value, NO_CARD, deed.rule)
    if house_rule.target == Target.ME:
        return 1 << deed.owner
    if house_rule.target == Target.RIVAL:
        return 1 << option.victim
    targets = 0
    for index in range(table.players):
        is_here = table.seats[index].square == table.seats[deed.owner].square
        if is_here or house_rule.target != Target.HERE:
            targets |= 1 << index
    return targets if house_rule.target == Target.ALL else targets & ~(1 << deed.owner)


@rule
def _start_request(game: Game) -> int:
    effects = game.effects
    request, deed = effects.act.requests[effects.requests_started], effects.deed
    effects.requests_started += 1
    deed.effect, deed.amount, deed.card = request.effect, request.amount, request.card
    # The designer's code could have written to its requests directly.
    is_sound = 0 <= request.target < game.table.players and request.effect < _BUILT_IN
    return 1 << request.target if is_sound else 0


@rule
def _turn_to_next_target(game: Game) -> None:
    effects, players = game.effects, game.table.players
    effects.picks_left = effects.deed.amount
    for offset in range(players):
        effects.deed.target = (effects.deed.owner + offset) % players
        if effects.targets >> effects.deed.target & 1:
            return


@rule
def _needs_a_card(game: Game) -> bool:
    deed, picks = game.effects.deed, who_picks(game)
    if picks == Pick.NOBODY or game.effects.picks_left <= 0:
        return False
    if picks == Pick.TARGET:
        return game.table.seats[deed.target].hand.count > 0
    return game.table.seats[deed.owner].hand.count > 0 and can_be_robbed(game, deed)


@rule
def _grant(game: Game) -> None:
    effects, deed = game.effects, game.effects.deed
    if game.box.house.rules[deed.rule].when == Trigger.SETUP:
        effects.lasting[deed.target].of[_POWERS[deed.effect]] += deed.amount
    else:
        effects.lapsing[deed.target].of[_POWERS[deed.effect]] += deed.amount


@rule
def _do_what_has_no_function(game: Game) -> None:
    if game.effects.deed.effect >= _BUILT_IN:
        ask_own_effect(game, game.effects.deed.effect - _BUILT_IN)
    elif game.effects.deed.effect < 0:
        move_card(game, game.effects.deed)
    else:
        _grant(game)


def _or_else(number: int, otherwise: Callable[[Game], None]) -> Callable[[Game], None]:
    """Numba cannot look a function up in a table, so each effect is a link in a chain."""
    function = getattr(functions, EFFECTS[number].name)

    @rule
    def do_if_it_is_this(game: Game) -> None:
        if game.effects.deed.effect == number:
            function(game, game.effects.deed)
        else:
            otherwise(game)

    return do_if_it_is_this


def _chain_of_effects() -> Callable[[Game], None]:
    chain: Callable[[Game], None] = _do_what_has_no_function
    for number, power in enumerate(_POWERS):
        if power == NO_POWER:
            chain = _or_else(number, chain)
    return chain


_do = _chain_of_effects()
