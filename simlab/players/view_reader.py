"""Turns whatever a plain game shows, and each of its options, into the network's inputs.

Every number and word is named by its path, such as `view.hand[2].suit`. Nothing is written to.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from numbers import Real
from operator import getitem
from typing import Any

import numpy as np

from simlab.players.atoms import are_atoms, by_kind, fixed_key, is_atom, is_card, record_key
from simlab.players.brain import MAX_SHOWN
from simlab.players.places import DEEPEST, MOST_REMEMBERED, UNREAD, Place, label_of, public_fields
from simlab.players.vocabulary import Vocabulary

#: Options are tied to this many of the view's collections, by this many of their parts.
_MOST_COLLECTIONS, _MOST_PARTS = 16, 6
#: The collections inside a longer list are the rows of a board, not each seat's belongings.
_MOST_BELONGINGS = 6
_MOST_RECORDS, _MOST_PLACES = 200, 50_000


#: A piece of an option that may name something in the view, and where in the option it is.
_Part = tuple[Place, Any]
_Parts = Sequence[_Part]


class ViewReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._pieces: list[bytes] = []
        #: Each with the function that ties a part of an option to it.
        self._collections: list[tuple[Callable[[Place, Any, _Parts], None], Place, Any]] = []
        self._collects = False
        self._within: list[int] = []
        #: By the path of each of the view's lists: the names of the cards in it.
        self._card_names: dict[str, list[str]] = {}
        self.forget()

    def forget(self) -> None:
        """Drops all that it remembers only for speed."""
        self.places = 0
        self._view, self._option, self._seat, self._settings = (
            Place(self, {name: 1.0}, 0) for name in ("view", "option", "seat", "settings")
        )
        self._options: dict[Any, tuple[bytes, list[_Part]]] = {}

    def settings(self, settings: Mapping[str, Any]) -> bytes:
        return b"".join(
            self._settings.at(f".{key}")[value if is_atom(type(value)) else label_of(value)]
            for key, value in sorted(settings.items())
        )

    def decision(self, view: Any, seat: int, players: int, options: Iterable[Any]) -> list[bytes]:
        """The inputs of the view, and then those of each option."""
        if self.places > _MOST_PLACES:
            self.forget()
        self._pieces, self._collections, self._within = [], [], []
        self._card_names = {}
        self._collects = True
        self._read(self._view, view)
        self._collects = False
        if players > 1:
            self._pieces.append(self._seat[seat])
            for tie, place, collection in self._collections:
                if len(collection) == players and tie != self._tie_to_set:
                    tie(place, collection, [(self._seat, seat)])
        return [b"".join(self._pieces), *map(self._read_option, options)]

    def _read(self, place: Place, value: Any) -> None:
        read = _way_to_read(type(value))
        if read is None:
            self._pieces.append(place[value])
        elif place.depth < DEEPEST and len(self._pieces) < MAX_SHOWN:
            read(self, place, value)

    def _collect(self, tie: Any, place: Place, collection: Any) -> None:
        if self._collects and len(self._collections) < _MOST_COLLECTIONS:
            self._collections.append((tie, place, collection))

    def _read_items(self, items: Iterable[tuple[Place, Any]], count: int) -> None:
        collects = self._collects
        self._collects = collects and count <= _MOST_BELONGINGS
        for place, item in items:
            if key := record_key(item):
                self._read_record(place, item, key)
            else:
                self._read(place, item)
        self._collects = collects

    def _read_record(self, place: Place, record: Any, key: Any) -> None:
        if len(self._pieces) >= MAX_SHOWN:
            return
        pieces = place.records.get(key)
        if pieces is None:
            before, self._pieces = self._pieces, []
            self._read(place, record)
            pieces, self._pieces = self._pieces, before
            if len(place.records) < _MOST_RECORDS:
                place.records[key] = pieces
        self._pieces += pieces

    def _read_list(self, place: Place, items: Sequence[Any]) -> None:
        self._pieces.append(place.at(" length")[len(items)])
        slots = place.slots(len(items))
        if are_atoms(items):
            self._collect(self._tie_to_flat_list, place, items)
            self._pieces += map(getitem, slots, items)
        else:
            self._collect(self._tie_to_list, place, items)
            self._read_items(zip(slots, items, strict=False), len(items))

    def _read_series(self, place: Place, items: Iterable[Any]) -> None:
        self._read_list(place, list(items))

    def _read_array(self, place: Place, array: Any) -> None:
        self._read(place, array.tolist())

    def _read_named_tuple(self, place: Place, value: Any) -> None:
        for inner, item in zip(place.fields(type(value)), value, strict=True):
            self._read(inner, item)

    def _read_set(self, place: Place, members: Set[Any]) -> None:
        self._collect(self._tie_to_set, place, members)
        self._pieces.append(place.at(" length")[len(members)])
        with suppress(KeyError):
            self._pieces += sorted(map(place.members.__getitem__, members))
            return
        entries = {member: inner["in"] for member, inner in place.keyed(tuple(members))}
        self._pieces += sorted(entries.values())
        if not are_atoms(members):
            bag = place.at("[any]")
            self._read_items(((bag, item) for item in sorted(members, key=label_of)), MAX_SHOWN)
        elif len(place.members) < MOST_REMEMBERED:
            place.members |= entries

    def _read_mapping(self, place: Place, mapping: Mapping[Any, Any]) -> None:
        if not is_card(type(mapping)):
            self._collect(self._tie_to_mapping, place, mapping)
        self._pieces.append(place.at(" length")[len(mapping)])
        places = place.keyed(tuple(mapping))
        if are_atoms(mapping.values()):
            self._pieces += [inner[mapping[key]] for key, inner in places]
        else:
            for key, inner in places:
                self._read(inner, mapping[key])

    def _read_object(self, place: Place, value: Any) -> None:
        if id(value) in self._within:
            return
        self._within.append(id(value))
        self._pieces.append(place[type(value).__name__])
        fields = public_fields(value)
        for name, inner in place.keyed(tuple(fields)):
            self._read(inner, fields[name])
        self._within.pop()

    def _skip(self, place: Place, value: Any) -> None:
        pass

    def _read_option(self, option: Any) -> bytes:
        key = fixed_key(option)
        known = self._options.get(key)
        if known is None:
            self._pieces = []
            self._read(self._option, _as_words(option))
            if not is_atom(type(_as_words(option))):
                self._pieces.append(self._option.at(" whole")[label_of(option)])
            known = b"".join(self._pieces), _parts(self._option, option)[:_MOST_PARTS]
            if key and len(self._options) < MOST_REMEMBERED:
                self._options[key] = known
        entries, parts = known
        self._pieces = [entries]
        for tie, place, collection in self._collections:
            tie(place, collection, parts)
        return b"".join(self._pieces)

    def _tie_to_set(self, place: Place, members: Set[Any], parts: _Parts) -> None:
        for where, part in parts:
            if part in members:
                self._pieces.append(place.tied_to(where, "has")["it"])

    def _tie_to_mapping(self, place: Place, mapping: Any, parts: _Parts) -> None:
        for where, part in parts:
            if part in mapping:
                self._read_entry(place.tied_to(where, "at"), mapping[part])

    def _tie_to_flat_list(self, place: Place, items: Any, parts: _Parts) -> None:
        for where, part in parts:
            if isinstance(part, int) and 0 <= part < len(items):
                self._pieces.append(place.tied_to(where, "at")[items[part]])
            if is_atom(type(part)) and part in items:
                self._pieces.append(place.tied_to(where, "has")[items.count(part)])

    def _tie_to_list(self, place: Place, items: Any, parts: _Parts) -> None:
        for where, part in parts:
            if isinstance(part, int | tuple):
                self._tie_to_cell(place, items, where, part)
            elif isinstance(part, str) or is_card(type(part)):
                self._tie_to_cards(place, items, where, str(part))

    def _tie_to_cards(self, place: Place, items: Any, where: Place, name: str) -> None:
        if place.path not in self._card_names:
            self._card_names[place.path] = [str(item) for item in items if is_card(type(item))]
        if copies := self._card_names[place.path].count(name):
            self._pieces.append(place.tied_to(where, "has")[copies])

    def _tie_to_cell(self, place: Place, items: Any, where: Place, part: Any) -> None:
        """A pair of numbers names a cell of a grid."""
        for index in part if isinstance(part, tuple) else (part,):
            is_list = isinstance(items, list | tuple | str)
            if not (is_list and isinstance(index, int) and 0 <= index < len(items)):
                return
            items = items[index]
        self._read_entry(place.tied_to(where, "at"), items)

    def _read_entry(self, place: Place, entry: Any) -> None:
        """Of a pile, its height and its top are enough."""
        if type(entry) is list:
            self._pieces.append(place.at(" length")[len(entry)])
            if entry:
                self._read(place.at(" last"), entry[-1])
        else:
            self._read(place, entry)


@by_kind
def _way_to_read(kind: type) -> Callable[[ViewReader, Place, Any], None] | None:
    if is_atom(kind):
        return None
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return ViewReader._read_named_tuple
    ways: list[tuple[Any, Callable[[ViewReader, Place, Any], None]]] = [
        (list | tuple, ViewReader._read_list),
        (Set, ViewReader._read_set),
        (Mapping, ViewReader._read_mapping),
        (Sequence | deque | ValuesView, ViewReader._read_series),
        (np.ndarray, ViewReader._read_array),
        (UNREAD, ViewReader._skip),
    ]
    return next((way for kinds, way in ways if issubclass(kind, kinds)), ViewReader._read_object)


def _as_words(option: Any) -> Any:
    """An option such as "take 3" is read as ("take", 3)."""
    if not isinstance(option, str) or len(words := option.split()) < 2:
        return option
    return tuple(int(word) if re.fullmatch("[0-9]{1,9}", word) else word for word in words)


def _parts(place: Place, option: Any) -> list[_Part]:
    """All that might be a key, a member or an index of one of the view's collections."""
    if isinstance(option, np.generic):
        option = option.item()
    whole = [(place, option)] if _is_hashable(option) else []
    option = _as_words(option)
    way = _way_to_read(type(option))
    if way is None or place.depth == 2:
        return whole
    inner: list[_Part] = []
    is_named = False
    if isinstance(option, list | tuple):
        inner = list(zip(place.slots(len(option)), option, strict=False))
        is_named = hasattr(option, "name")
    elif isinstance(option, Set):
        inner = [(place.at("[any]"), item) for item in sorted(option, key=label_of)]
    elif way in (ViewReader._read_mapping, ViewReader._read_object):
        fields = option if isinstance(option, Mapping) else public_fields(option)
        inner = [(field, fields[key]) for key, field in place.keyed(tuple(fields))]
        is_named = "name" in fields
    if is_card(type(option)) or (is_named and len(inner) >= _MOST_PARTS):
        # The numbers on a card point at nothing, and would crowd out the words that do.
        inner = [(where, item) for where, item in inner if _may_name(item)]
    return whole + [part for where, item in inner for part in _parts(where, item)]


def _may_name(item: Any) -> bool:
    return bool(item) if isinstance(item, str) else not isinstance(item, Real)


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
