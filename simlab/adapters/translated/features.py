"""What a seat sees: as one number for the search, and as inputs for the learner."""

import math

from simlab.adapters.translated.requests import ask, number_at
from simlab.compile.chance import derive
from simlab.compile.games.table import MAX_OPTION_WORDS, Answer, Request, Table, Token
from simlab.compile.jit import inlined, rule
from simlab.players.brain import MAX_INPUTS, MAX_SHOWN, Inputs
from simlab.players.network import show

# Stored weights depend on all of these.
_SEAT, _VARIANT, _AMOUNT, _VALUE, _HELD, _LENGTH = range(6)
_LARGEST_CATEGORY = 64
_SCALE = 0.25

_ODD_FACTOR = 0x2545F4914F6CDD1D
#: A path is the place within each of the lists around a value.
_BITS_PER_LEVEL = 12
_PLACE_IN_LIST = (1 << _BITS_PER_LEVEL) - 1


@inlined
def _mixed(key: int, answer: Answer) -> int:
    for place in range(answer.count):
        key = (key ^ key >> 29) * _ODD_FACTOR + answer.words[place] * 8 + answer.tokens[place]
    return key


@rule
def situation(table: Table, seat: int) -> int:
    key = _mixed(seat, ask(table, Request.VIEW, seat))
    if table.facts.has_features:
        key = _mixed(key, ask(table, Request.FEATURES, seat))
    if seat == table.seat:  # a roll of the dice may show in nothing but the options
        for index in range(table.option_count):
            for part in range(MAX_OPTION_WORDS):
                key = key * _ODD_FACTOR + table.options.of[index].words[part]
    return derive(key, 0)


@inlined
def _show(inputs: Inputs, kind: int, where: int, what: int, amount: float) -> None:
    """Inputs are found by a hash, so the game need not say beforehand which it has."""
    if inputs.count < MAX_SHOWN:
        show(inputs, 1 + derive(derive(where, kind), what) % (MAX_INPUTS - 1), amount)


@rule
def _show_value(inputs: Inputs, answer: Answer, place: int, path: int) -> None:
    """As a size, as a category, and as something that its list holds, wherever in it."""
    token, word, number = answer.tokens[place], answer.words[place], number_at(answer, place)
    if math.isfinite(number) and number != 0:
        _show(inputs, _AMOUNT, path, 0, math.copysign(_SCALE * math.sqrt(abs(number)), number))
    if token == Token.FRACTION or (token == Token.WHOLE and abs(word) > _LARGEST_CATEGORY):
        return
    _show(inputs, _VALUE, path, word + token, 1.0)
    if path >> 2 * _BITS_PER_LEVEL:
        _show(inputs, _HELD, path >> _BITS_PER_LEVEL, word + token, _SCALE)


@rule
def features(table: Table, seat: int, inputs: Inputs) -> None:
    facts, path = table.facts, 0
    _show(inputs, _SEAT, 0, seat, 1.0)
    for index in range(facts.variant_count):
        _show(inputs, _VARIANT, 0, facts.variants[index], 1.0)
    answer = ask(table, Request.FEATURES if facts.has_features else Request.VIEW, seat)
    for place in range(answer.count):
        if answer.tokens[place] == Token.CLOSE:
            _show(inputs, _LENGTH, path >> _BITS_PER_LEVEL, path & _PLACE_IN_LIST, 1.0)
            path >>= _BITS_PER_LEVEL
        elif answer.tokens[place] == Token.OPEN:
            path = path + 1 << _BITS_PER_LEVEL
        else:
            path += 1
            _show_value(inputs, answer, place, path)
