"""Chance as a pure function: every draw is a hash of the seed, the deal and what it is for."""

import hashlib

from numpy import int64, uint64

from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Stream

# The constants of the SplitMix64 generator.
_STRIDE = uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = uint64(0x94D049BB133111EB)
_VACANT = -1
_DRAWN_KEYS = 1 << 22


def identity(name: str) -> int:
    """A number for a name, the same in every process."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) >> 1


@inlined
def derive(key: int, part: int) -> int:
    """A 63-bit key that is unrelated to `key` and to the key of every other part."""
    mixed = uint64(key) + _STRIDE * (uint64(part) + uint64(1))
    mixed = (mixed ^ (mixed >> uint64(30))) * _FIRST_MIX
    mixed = (mixed ^ (mixed >> uint64(27))) * _SECOND_MIX
    return int(int64((mixed ^ (mixed >> uint64(31))) >> uint64(1)))


@inlined
def deal_key(seed: int, deal: int) -> int:
    return derive(derive(0, seed), deal)


@inlined
def start(stream: Stream, key: int) -> None:
    stream.key = key
    stream.drawn = 0


@inlined
def below(stream: Stream, count: int) -> int:
    """A whole number from 0 to count - 1."""
    stream.drawn += 1
    return ((derive(stream.key, stream.drawn) >> 23) * count) >> 40


@inlined
def fraction(stream: Stream) -> float:
    stream.drawn += 1
    return (derive(stream.key, stream.drawn) >> 10) / 2.0**53


@inlined
def next_key(stream: Stream) -> int:
    """A key from which all the luck of one decision can be derived."""
    return derive(stream.key, below(stream, _DRAWN_KEYS))


@rule
def sort_by_keys(cards: list[int], keys: list[int], count: int) -> None:
    """Shuffling by hashed keys leaves the other cards in order when one is added or removed.

    No card is negative, and `keys` has room for twice `count`. A card's rank is the number of
    smaller keys: with an insertion sort, random games of Into the Woods take 2% longer.
    """
    for rank in range(count):
        keys[count + rank] = _VACANT
    for place in range(count):
        key, rank = keys[place], 0
        for other in range(count):
            if keys[other] < key:
                rank += 1
        while keys[count + rank] != _VACANT:  # an earlier card had the same key
            rank += 1
        keys[count + rank] = cards[place]
    for place in range(count):
        cards[place] = keys[count + place]
