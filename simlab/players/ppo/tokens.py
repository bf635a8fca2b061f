"""Tokens: what the encoder hands to the network, and those that stand for a number or a word.

A feature is known by a hash of its name, such as `view.hand has Witch`. An entity is anything that
the view keeps something under, or that an option names: a colour, a card, a place in a list.
Tokens travel as bytes, which Python joins faster than anything else.
"""

import math
import struct
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

#: A feature of the view as a whole, or of one entity in it.
VIEW, ENTITY = 0, 1
#: A feature of an entity, if the view has any other. A card's column `red` says this of "red".
COLUMN = 2
#: A feature of an entity that matters even where no option names it.
POOLED = 3
#: An entity's number, with which the numbers of options are compared.
NUMBER = 4
#: Begins an option, and adds a feature to it.
OPTION, OPTION_FEATURE = 5, 6
#: Begins a link from the option to an entity, adds a feature to it, and gives a number to compare.
LINK, LINK_FEATURE, LINK_NUMBER = 7, 8, 9

#: Numbers are compared unless both come from columns, and those differ. 0 is no column.
TOKEN = np.dtype(
    [("kind", "u2"), ("column", "u2"), ("entity", "u4"), ("feature", "u4"), ("amount", "f4")]
)
_pack = struct.Struct("=HHIIf").pack
#: The entity that holds the numbers which belong to no other.
TABLE = "the table"

#: A view that makes more may not be seen to its end.
MAX_TOKENS_OF_A_VIEW = 12_000

#: Each of these numbers has a feature, and a number between two of them is a blend of both.
_MARKS = [*range(12), *(step << power for power in range(2, 40) for step in (3, 4, 5))]
_SIZE_SCALE, _MARK_SCALE = 0.4, 0.6


def hashed(name: str) -> int:
    """Never 0, which stands for a free slot."""
    return crc32(name.encode(errors="replace")) or 1


def token(kind: int, entity: str, feature: str, amount: float = 1.0, column: str = "") -> bytes:
    code = hashed(column) % 0xFFFF + 1 if column else 0
    return _pack(kind, code, hashed(entity), hashed(feature), amount)


def size_token(kind: int, entity: str, name: str, number: float, weight: float = 1.0) -> bytes:
    """On a log scale, so that no game's numbers are too large or too small for the network."""
    if not number or not abs(number) < _MARKS[-1]:
        return b""
    size = math.copysign(_SIZE_SCALE * math.log2(1 + abs(number)), number)
    return token(kind, entity, name, weight * size)


def mark_tokens(kind: int, entity: str, name: str, number: float, weight: float = 1.0) -> bytes:
    if not abs(number) < _MARKS[-1]:
        return token(kind, entity, f"{name}={'huge' if number > 0 else 'beyond'}", weight)
    sign, above = "-" if number < 0 else "", bisect_right(_MARKS, abs(number))
    low, high = _MARKS[above - 1], _MARKS[above]
    blend, weight = (abs(number) - low) / (high - low), weight * _MARK_SCALE
    tokens = token(kind, entity, f"{name}={sign}{low}", weight * (1 - blend))
    if blend:
        tokens += token(kind, entity, f"{name}={sign}{high}", weight * blend)
    return tokens


@lru_cache(maxsize=1 << 15)
def number_tokens(kind: int, entity: str, name: str, number: float) -> bytes:
    return size_token(kind, entity, name, number) + mark_tokens(kind, entity, name, number)


def setting_tokens(settings: Mapping[str, Any], keys: Iterable[str]) -> bytes:
    """They tell apart the set-ups that one learner has practised together."""
    pieces = []
    for key in keys:
        if isinstance(value := settings.get(key), int | float):
            pieces.append(number_tokens(VIEW, "", f"settings.{key}", value))
        else:
            pieces.append(token(VIEW, "", f"settings.{key}={value}"))
    return b"".join(pieces)
