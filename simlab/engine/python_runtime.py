"""Runs the loop, the chooser and the players in plain Python, without loading Numba."""

import hashlib
import random
from functools import cached_property
from typing import Any

from simlab.engine.turn_game import Chance
from simlab.engine.turns import Runtime


class SeatLuck:
    """Stands for a `Stream` in the real game. Seeding is slow, so it waits for the first draw."""

    def __init__(self, seed: int, deal: int, seat: int) -> None:
        self._seed, self._deal, self._seat = seed, deal, seat
        self.drawn = 0

    @cached_property
    def key(self) -> int:
        return _derive(_derive(self._seed, self._deal), self._seat)

    @cached_property
    def wholes(self) -> random.Random:
        return Chance(self._seed, self._deal).stream(f"simlab ties {self._seat}")

    @cached_property
    def fractions(self) -> random.Random:
        return Chance(self._seed, self._deal).stream(f"simlab mistakes {self._seat}")


def _derive(key: int, part: int) -> int:
    return int.from_bytes(hashlib.blake2b(b"%d/%d" % (key, part), digest_size=8).digest()) >> 1


def _start(stream: Any, key: int) -> None:
    stream.key, stream.drawn = key, 0
    stream.wholes = stream.fractions = random.Random(key)


def _below(stream: Any, count: int) -> int:
    stream.drawn += 1
    return stream.wholes.randrange(count)


def _fraction(stream: Any) -> float:
    stream.drawn += 1
    return stream.fractions.random()


def _next_key(stream: Any) -> int:
    stream.drawn += 1
    return stream.wholes.getrandbits(62)


def _unchanged(function: Any) -> Any:
    return function


def _consult(callback: Any, first: Any, second: Any) -> float:
    return callback.function(first, second)


PYTHON = Runtime(_unchanged, _unchanged, _derive, _start, _below, _fraction, _next_key, _consult)
