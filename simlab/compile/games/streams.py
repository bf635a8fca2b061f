"""The chance of a compiled game, in Python. `dice` draws the same numbers in compiled code."""

import operator
from collections.abc import MutableSequence, Sequence
from typing import Any

from simlab.compile.games.table import FIRST_STREAM, MAX_STREAMS, STREAM_WORDS
from simlab.engine.turn_game import Chance

NAME_FACTOR = 1_000_003
_WORD = 2**64 - 1


def signed(number: int) -> int:
    return (number + 2**63 & _WORD) - 2**63


def _derive(key: int, part: int) -> int:
    """As `engine.chance.derive`, without NumPy's warnings of overflow."""
    mixed = key + 0x9E3779B97F4A7C15 * (part + 1) & _WORD
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _WORD
    return (mixed ^ mixed >> 31) >> 1


def number_of(name: str) -> int:
    """Compiled code can work this out piece by piece, for a name such as f"dice {seat}"."""
    number = 0
    for letter in name:
        number = signed(number * NAME_FACTOR + ord(letter))
    return number


class Stream:
    """Stands for a `random.Random`."""

    def __init__(self, name: int, key: int, drawn: int = 0) -> None:
        self.name, self.key, self.drawn = name, key, drawn

    def _next(self) -> int:
        self.drawn += 1
        return _derive(self.key, self.drawn)

    def random(self) -> float:
        return (self._next() >> 10) / 2**53

    def randrange(self, start: int, stop: int | None = None) -> int:
        low, high = map(operator.index, (0, start) if stop is None else (start, stop))
        if high <= low:
            raise ValueError("there is nothing to draw from")
        return low + self._next() % (high - low)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, items: Sequence[Any]) -> Any:
        return items[self.randrange(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for place in range(len(items) - 1, 0, -1):
            other = self.randrange(place + 1)
            items[place], items[other] = items[other], items[place]


class CountedChance(Chance):
    """Read from, and written as, the words that follow a game's fields."""

    def __init__(self, deal: int, words: Sequence[int]) -> None:
        self.deal, self.key = deal, words[0]
        starts = range(FIRST_STREAM, FIRST_STREAM + STREAM_WORDS * words[1], STREAM_WORDS)
        self.streams = [Stream(*words[start : start + STREAM_WORDS]) for start in starts]

    def stream(self, name: str) -> Any:
        return self.numbered(number_of(name))

    def numbered(self, name: int) -> Stream:
        for stream in self.streams:
            if stream.name == name:
                return stream
        if len(self.streams) == MAX_STREAMS:
            raise ValueError(f"a compiled game can have {MAX_STREAMS} streams of chance at most")
        self.streams.append(Stream(name, _derive(self.key, name)))
        return self.streams[-1]

    def reseed(self, key: int) -> None:
        self.key = key
        for stream in self.streams:
            stream.key = _derive(key, stream.name)

    def words(self) -> list[int]:
        of_streams = (word for s in self.streams for word in (s.name, s.key, s.drawn))
        return [self.key, len(self.streams), *of_streams]
