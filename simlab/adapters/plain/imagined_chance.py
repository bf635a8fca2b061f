"""The chance of a copied game. It knows nothing of the real game's, and is cheap to copy."""

import hashlib
import random
from functools import cache
from typing import Any

import numpy as np

from simlab.adapters.plain.contents import contents
from simlab.engine.turn_game import Chance

# The constants of the SplitMix64 generator.
_STRIDE = 0x9E3779B97F4A7C15
_FIRST_MIX = 0xBF58476D1CE4E5B9
_SECOND_MIX = 0x94D049BB133111EB
_WORD = 2**64 - 1


class ImaginedChance(Chance):
    def __init__(self, deal: int) -> None:
        self.deal = deal
        self._streams = {}
        self.key = 0
        #: How often any of its streams has been drawn on.
        self.draws = 0
        #: NumPy generators that the game has made for itself. Their draws cannot be counted.
        self.generators: list[np.random.BitGenerator] = []

    def stream(self, name: str) -> Any:
        if name not in self._streams:
            self._streams[name] = ImaginedStream(self, name)
        return self._streams[name]

    def for_redrawing(self) -> random.Random:
        return RedrawingStream(self, "simlab redraw")

    def streams_drawn_on(self) -> list[str]:
        """Since the last reseeding."""
        streams = self._streams.items()
        return [name for name, stream in streams if stream.getstate()[0] != _first_position(name)]

    def reseed(self, key: int) -> None:
        self.key = key
        for stream in self._streams.values():
            stream.seed()
        for number, generator in enumerate(self.generators):
            generator.state = type(generator)([key, number]).state


class ImaginedStream(random.Random):
    """Hashes a counter, since a `Random` is slow to seed and has 625 words of state to copy."""

    def __init__(self, chance: ImaginedChance, name: str) -> None:
        self.chance, self.name = chance, name
        self.seed()

    def seed(self, *_: Any, **__: Any) -> None:
        self.position, self.gauss_next = _first_position(self.name), None

    def getstate(self) -> Any:
        return self.position, self.gauss_next

    def setstate(self, state: Any) -> None:
        self.position, self.gauss_next = state

    def getrandbits(self, count: int, /) -> int:
        if count > 64:
            return self.getrandbits(count - 64) << 64 | self.getrandbits(64)
        self.chance.draws += 1
        self.position += _STRIDE
        mixed = (self.chance.key + self.position) & _WORD
        mixed = (mixed ^ mixed >> 30) * _FIRST_MIX & _WORD
        mixed = (mixed ^ mixed >> 27) * _SECOND_MIX & _WORD
        return (mixed ^ mixed >> 31) >> (64 - count)

    def random(self) -> float:
        return self.getrandbits(53) / 2**53


class RedrawingStream(ImaginedStream):
    """Sorts what it draws from, so that the real order of a deck cannot even show as noise."""

    def shuffle(self, items: Any) -> None:
        ordered = sorted(items.copy() if isinstance(items, np.ndarray) else items, key=contents)
        super().shuffle(ordered)
        for place, item in enumerate(ordered):
            items[place] = item

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        return super().sample(population if counts else _in_order(population), k, counts=counts)

    def choice(self, items: Any) -> Any:
        return super().choice(_in_order(items))


def _in_order(items: Any) -> Any:
    return items if isinstance(items, range) else sorted(items, key=contents)


@cache
def _first_position(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest())
