"""Turns Python's values into words of 64 bits, and back."""

import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from numbers import Integral, Real
from random import Random
from typing import Any

import numpy as np

from simlab.compile.chance import identity
from simlab.compile.games.kinds import (
    Field,
    Kind,
    ListKind,
    TupleKind,
    in_words,
    is_chance,
    size_of,
)
from simlab.compile.games.streams import CountedChance, Stream
from simlab.compile.games.table import FIRST_STREAM, STREAM_WORDS, Token
from simlab.engine.turn_game import Chance, CompiledGame

_TEXTS, _WORDS = {0: ""}, {"": 0}
_BEYOND = 2**63


class Misfit(Exception):
    """A value that its place cannot hold."""


def word_of(text: str) -> int:
    """Compiled code knows a text only by this number."""
    if text not in _WORDS:
        _TEXTS[identity(text)] = text
        _WORDS[text] = identity(text)
    return _WORDS[text]


def text_of(word: int) -> str:
    return _TEXTS[word]


def _bits_of(number: float) -> int:
    return struct.unpack("q", struct.pack("d", number))[0]


class Words:
    """Some values, one after the other. A stream or the chance is kept as the distance to it."""

    def __init__(self, words: list[int], chance: CountedChance | None = None) -> None:
        """The chance follows the words."""
        self.words, self._chance = words, chance

    def read(self, kind: Kind, at: int) -> Any:
        word = self.words[at]
        if kind is int:
            return word
        if isinstance(kind, ListKind):
            step = size_of(kind.item)
            return [self.read(kind.item, at + 1 + step * index) for index in range(word)]
        if isinstance(kind, TupleKind):
            parts = (self.read(part, start) for part, start in _parts_from(kind, at))
            return tuple.__new__(kind.form, parts)
        if kind is float:
            return struct.unpack("d", struct.pack("q", word))[0]
        if is_chance(kind) and self._chance:
            index = (at + word - len(self.words) - FIRST_STREAM) // STREAM_WORDS
            return self._chance if kind is Chance else self._chance.streams[index]
        return text_of(word) if kind is str else kind(word)

    def write(self, kind: Kind, at: int, value: Any) -> None:
        if isinstance(kind, ListKind) and isinstance(value, list | tuple | range):
            if len(value) > kind.room:
                raise Misfit(f"a list with room for {kind.room} is given {len(value)} items")
            self.words[at], step = len(value), size_of(kind.item)
            for index, item in enumerate(value):
                self.write(kind.item, at + 1 + step * index, item)
        elif isinstance(kind, TupleKind) and isinstance(value, kind.form):
            if len(value) != len(kind.parts):
                raise _misfit(kind, value)
            for (part, start), item in zip(_parts_from(kind, at), value, strict=True):
                self.write(part, start, item)
        else:
            self.words[at] = self._word(kind, at, value)

    def _word(self, kind: Kind, at: int, value: Any) -> int:
        if kind is int and isinstance(value, int | Integral):
            if not -_BEYOND <= int(value) < _BEYOND:
                raise Misfit(f"{value} is too large for 64 bits")
            return int(value)
        if kind is bool and isinstance(value, bool | np.bool_):
            return int(value)
        if kind is float and isinstance(value, Real):
            return _bits_of(float(value))
        if kind is str and isinstance(value, str):
            return word_of(value)
        if isinstance(value, Enum) and type(value) is kind:
            return value.value
        if kind is Chance and value is self._chance:
            return len(self.words) - at
        if kind is Random and isinstance(value, Stream) and self._chance:
            index = self._chance.streams.index(value)
            return len(self.words) + FIRST_STREAM + STREAM_WORDS * index - at
        raise _misfit(kind, value)


def _misfit(kind: Kind, value: Any) -> Misfit:
    return Misfit(f"{repr(value)[:60]} is no {in_words(kind)}")


def _parts_from(kind: TupleKind, at: int) -> Iterator[tuple[Kind, int]]:
    for part in kind.parts:
        yield part, at
        at += size_of(part)


def words_of(kind: Kind, value: Any) -> list[int]:
    words = Words([0] * size_of(kind))
    words.write(kind, 0, value)
    return words.words


def tokens_of(value: Any, fields: Sequence[Field]) -> Iterator[tuple[Token, int]]:
    """Spells an answer as `telling` does in compiled code. `fields` are those of the game."""
    if value is None:
        yield Token.NOTHING, 0
    elif isinstance(value, Enum):
        yield from tokens_of(value.value, fields)
    elif isinstance(value, str):
        yield Token.TEXT, word_of(value)
    elif isinstance(value, Real | np.bool_):
        number: Any = value
        is_whole = abs(number) < _BEYOND and number == math.floor(number)
        yield (Token.WHOLE, int(number)) if is_whole else (Token.FRACTION, _bits_of(number))
    else:
        yield Token.OPEN, 0
        for item in _items_of(value, fields):
            yield from tokens_of(item, fields)
        yield Token.CLOSE, 0


def _items_of(value: Any, fields: Sequence[Field]) -> Sequence[Any]:
    if isinstance(value, CompiledGame):
        return [getattr(value, field.name) for field in fields if not is_chance(field.kind)]
    if isinstance(value, Mapping):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, list | tuple | range):
        return value
    raise Misfit(f"{repr(value)[:60]} is no number, text, tuple, list or dict")
