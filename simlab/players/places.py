"""The places of a view, such as `view.hand[2].suit`, and the names of what is found there."""

import inspect
import random
import re
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from operator import getitem
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from simlab.engine.object_fields import fields_of
from simlab.engine.turn_game import Chance
from simlab.players.atoms import are_atoms, by_kind, is_atom, plain

if TYPE_CHECKING:
    from simlab.players.view_reader import ViewReader

UNREAD: Any = (
    random.Random,
    Chance,
    np.random.Generator,
    np.random.RandomState,
    ModuleType,
    Callable,
)
DEEPEST, _LONGEST_LIST, _LONGEST_WORD = 8, 512, 80
MOST_REMEMBERED = 2000
_WORD = re.compile("[A-Z]?[a-z]{1,8}")
_FEW_LETTERS = 4


class Place(dict[Any, bytes]):
    """A path in a view. It maps each number or word that is found there to its inputs."""

    def __init__(self, reader: "ViewReader", paths: dict[str, float], depth: int) -> None:
        #: The exact path first. Inside a list, one without the position follows: the bag's.
        self.paths, self.path = paths, next(iter(paths))
        self.reader, self.depth = reader, depth
        self.inner: dict[Any, Any] = {}
        #: The inputs of the atoms met in a set here, and of the records met here.
        self.members: dict[Any, bytes] = {}
        self.records: dict[Any, list[bytes]] = {}
        reader.places += 1

    def __missing__(self, atom: Any) -> bytes:
        vocabulary, value = self.reader.vocabulary, plain(atom)
        spell = vocabulary.word if isinstance(value, str) else vocabulary.number
        entries = b"".join([spell(path, value, amount) for path, amount in self.paths.items()])
        if isinstance(value, str) and isinstance(atom, str) and _is_pattern(value):
            entries += b"".join(map(getitem, self.slots(len(value)), value))
        if len(self) < MOST_REMEMBERED:
            self[atom] = entries
        return entries

    def at(self, step: str) -> "Place":
        if step not in self.inner:
            paths = {path + step: amount for path, amount in self.paths.items()}
            self.inner[step] = Place(self.reader, paths, self.depth + 1)
        return self.inner[step]

    def slots(self, length: int) -> list["Place"]:
        """A list's items count by position, and again as a bag, where many weigh less each."""
        room = 16 if length <= 16 else 64 if length <= 64 else _LONGEST_LIST
        slots = self.inner.setdefault(room, [])
        while len(slots) < min(length, room):
            paths = {f"{self.path}[{len(slots)}]": 1.0, f"{self.path}[any]": 8 / room}
            slots.append(Place(self.reader, paths, self.depth + 1))
        return slots

    def fields(self, kind: Any) -> list["Place"]:
        """Those of a named tuple."""
        if kind not in self.inner:
            self.inner[kind] = [self.at(f".{name}") for name in kind._fields]
        return self.inner[kind]

    def keyed(self, keys: tuple[Any, ...]) -> list[tuple[Any, "Place"]]:
        """Sorted, since the order of a set or a dict may differ from one process to the next."""
        if keys in self.inner:
            return self.inner[keys]
        labelled = sorted(zip(map(label_of, keys), range(len(keys)), strict=True))
        places = [(keys[number], self.at(f".{label}")) for label, number in labelled]
        if len(self.inner) < MOST_REMEMBERED and are_atoms(keys):
            self.inner[keys] = places
        return places

    def tied_to(self, part: "Place", how: str) -> "Place":
        key = (how, part.path, Place)
        if key not in self.inner:
            paths = {f"{self.path} {how} {path}": amount for path, amount in part.paths.items()}
            self.inner[key] = Place(self.reader, paths, DEEPEST - 2)
        return self.inner[key]


def _is_pattern(text: str) -> bool:
    """Whether its letters mean something one by one, as in "X.O" or "10H"."""
    has_few_letters = len(set(text)) <= _FEW_LETTERS
    return 1 < len(text) <= _LONGEST_WORD and has_few_letters and not _WORD.fullmatch(text)


def label_of(value: Any, depth: int = 0) -> str:
    """A name that is the same in every process, as `repr` is not."""
    if is_atom(type(value)):
        return str(plain(value)).removesuffix(".0")
    if depth == DEEPEST // 2 or isinstance(value, UNREAD):
        return "..."
    if isinstance(value, np.ndarray):
        return label_of(value.tolist(), depth)
    if isinstance(value, Sequence):
        return f"({','.join(label_of(item, depth + 1) for item in value)})"
    if isinstance(value, Set):
        return f"({','.join(sorted(label_of(item, depth + 1) for item in value))})"
    fields = value if isinstance(value, Mapping) else public_fields(value)
    pairs = sorted(f"{label_of(key)}:{label_of(item, depth + 1)}" for key, item in fields.items())
    return f"{type(value).__name__}({','.join(pairs)})"


def public_fields(value: Any) -> dict[str, Any]:
    """A private field may hold the whole game, secrets and all. Properties say what it shows."""
    fields = fields_of(value)
    public = {name: field for name, field in fields.items() if not name.startswith("_")}
    if len(public) < len(fields):
        for name in _properties(type(value)):
            with suppress(Exception):  # it may have no meaning at this point of the game
                public[name] = getattr(value, name)
    return public


@by_kind
def _properties(kind: type) -> list[str]:
    found = inspect.getmembers_static(kind, lambda member: isinstance(member, property))
    return [name for name, _ in found if not name.startswith("_")]
