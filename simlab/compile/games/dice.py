"""The chance of a compiled game, in compiled code. `streams` draws the same numbers in Python."""

from functools import partial
from random import Random
from typing import Any

from numba import types
from numba.extending import intrinsic, overload_method
from numpy import int64, uint64

from simlab.compile.chance import derive
from simlab.compile.games.access import further
from simlab.compile.games.lists import OPTIONS
from simlab.compile.games.numba_types import ONLY_PLAY_CHANGES, Dice, refusal
from simlab.compile.games.streams import NAME_FACTOR
from simlab.compile.games.table import (
    CHANCE_KEY,
    FIRST_STREAM,
    MAX_STREAMS,
    STREAM_COUNT,
    STREAM_DRAWN,
    STREAM_KEY,
    STREAM_NAME,
    STREAM_WORDS,
)
from simlab.compile.jit import inlined

_method = partial(overload_method, Dice, **OPTIONS)
_MINUS, _ZERO = ord("-"), ord("0")


@intrinsic
def _words(_typing: Any, pointer: Any) -> Any:
    if pointer.is_fixed:
        raise refusal(ONLY_PLAY_CHANGES)
    return types.CPointer(types.int64)(pointer), lambda _c, _b, _s, arguments: arguments[0]


@intrinsic
def _stream_at(_typing: Any, chance: Any, offset: Any) -> Any:
    return Dice(Random)(chance, types.int64), lambda _c, b, _s, arguments: further(b, *arguments)


@inlined
def numbered(chance: Any, name: int) -> Any:
    words = _words(chance)
    end = FIRST_STREAM + STREAM_WORDS * words[STREAM_COUNT]
    for start in range(FIRST_STREAM, end, STREAM_WORDS):
        if words[start + STREAM_NAME] == name:
            return _stream_at(chance, start)
    if words[STREAM_COUNT] == MAX_STREAMS:
        raise ValueError
    words[STREAM_COUNT] += 1
    words[end + STREAM_NAME], words[end + STREAM_DRAWN] = name, 0
    words[end + STREAM_KEY] = derive(words[CHANCE_KEY], name)
    return _stream_at(chance, end)


@inlined
def with_text(name: int, factor: int, text: int) -> int:
    """The number of a stream's name that goes on with a piece of text.

    It wraps around, which LLVM allows only numbers without a sign to do.
    """
    return int(int64(uint64(name) * uint64(factor) + uint64(text)))


@intrinsic
def _whole(_typing: Any, number: Any) -> Any:
    if not isinstance(number, types.Integer):
        raise refusal('the name of a stream is text with whole numbers in it, as f"dice {seat}"')
    return types.int64(types.int64), lambda _c, _b, _s, arguments: arguments[0]


@inlined
def with_number(name: int, number: int) -> int:
    if _whole(number) < 0:
        name, number = with_text(name, NAME_FACTOR, _MINUS), -number
    unit = 1
    while number // unit >= 10:
        unit *= 10
    while unit:
        name, unit = with_text(name, NAME_FACTOR, _ZERO + number // unit % 10), unit // 10
    return name


@inlined
def _next(dice: Any) -> int:
    words = _words(dice)
    words[STREAM_DRAWN] += 1
    return derive(words[STREAM_KEY], words[STREAM_DRAWN])


@inlined
def _between(dice: Any, low: int, beyond: int) -> int:
    if beyond <= low:
        raise ValueError
    return low + _next(dice) % (beyond - low)


def _require_whole(*numbers: Any) -> None:
    if any(isinstance(number, types.Float) for number in numbers):
        raise refusal("it draws between whole numbers only")


@_method("random")
def _random(dice: Any) -> Any:
    return lambda dice: (_next(dice) >> 10) / 2.0**53


@_method("randrange")
def _randrange(dice: Any, start: Any, stop: Any = None) -> Any:
    _require_whole(start, stop)
    if stop is None or isinstance(stop, types.Omitted | types.NoneType):
        return lambda dice, start, stop=None: _between(dice, 0, start)
    return lambda dice, start, stop=None: _between(dice, start, stop)


@_method("randint")
def _randint(dice: Any, a: Any, b: Any) -> Any:
    _require_whole(a, b)
    return lambda dice, a, b: _between(dice, a, b + 1)


@_method("choice")
def _choice(dice: Any, items: Any) -> Any:
    return lambda dice, items: items[_between(dice, 0, len(items))]


@_method("shuffle")
def _shuffle(dice: Any, items: Any) -> Any:
    def shuffle(dice: Any, items: Any) -> None:
        for place in range(len(items) - 1, 0, -1):
            other = _between(dice, 0, place + 1)
            items[place], items[other] = items[other], items[place]

    return shuffle
