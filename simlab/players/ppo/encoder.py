"""Turns whatever a plain game shows into tokens for the network.

Every number and word is named by its path, such as `view.mine[red]`. It is also filed under the
nearest key on that path, as `view.mine[*]` of the entity "red". An option links to the entities
that it names, so what is learned of one colour serves for all. Nothing is written to, and whatever
cannot change is read only once.
"""

import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import lru_cache, partial
from operator import getitem
from typing import Any, NamedTuple

from simlab.players.ppo.option_tokens import option_tokens
from simlab.players.ppo.tokens import (
    COLUMN,
    ENTITY,
    NUMBER,
    POOLED,
    TABLE,
    VIEW,
    mark_tokens,
    number_tokens,
    size_token,
    token,
)
from simlab.players.ppo.values import (
    Cards,
    Columns,
    Form,
    columns_of,
    fixed_key,
    form_of,
    is_atom,
    is_card,
    is_flat,
    is_ordinary_number,
    label_of,
    plain,
    public_fields,
)

DEEPEST, LONGEST_LIST = 8, 4096
#: In bytes, for one place and for all. Past these, what was remembered is forgotten.
_MOST_AT_A_PLACE, _MOST_REMEMBERED = 1 << 18, 56 << 20
_BYTES_OF_A_PLACE, _BYTES_OF_AN_ENTRY = 1500, 200
_IN_A_BAG = 0.7
_WORD = re.compile("[A-Z]?[a-z]{1,8}")
_LONGEST_PATTERN, _FEW_LETTERS = 80, 4


class Encoder:
    """Its tokens depend on nothing that it has read before."""

    def __init__(self, players: int, cards: Cards) -> None:
        self.players, self.cards = players, cards
        self._seats = [
            token(VIEW, "", f"seat={seat}") + token(VIEW, "", f"players={players}")
            for seat in range(players)
        ]
        self._forget()

    def _forget(self) -> None:
        self.remembered = 0
        #: The objects being read, since one may hold itself.
        self.within: list[int] = []
        self._views = [Place(self, _Path("", "view"), seat, 0) for seat in range(self.players)]
        self._options = _OptionMemo(self, partial(option_tokens, cards=self.cards))

    def encode(self, view: Any, seat: int, options: Sequence[Any]) -> bytes:
        if self.remembered > _MOST_REMEMBERED:
            self._forget()
        pieces = [self._seats[seat], _READERS[type(view)](self._views[seat], view)]
        try:
            pieces += map(self._options.__getitem__, _with_types(options))
        except TypeError:  # one cannot be hashed
            pieces[2:] = map(self._options.tokens_of, options)
        return b"".join(pieces)


def encoder_for(players: int, cards: Cards) -> Encoder:
    """An encoder is slow until it has met the game's values, so a thread's games share one."""
    return _shared_encoder(players, tuple(cards.items()), threading.get_ident())


@lru_cache(maxsize=4)
def _shared_encoder(players: int, cards: tuple[tuple[str, Any], ...], thread: int) -> Encoder:
    return Encoder(players, dict(cards))


def _with_types(items: Iterable[Any]) -> Iterable[tuple[type, Any]]:
    return zip(map(type, items), items)  # noqa: B905


class Memo(dict[Any, bytes]):
    """The tokens of values that cannot change."""

    room = _MOST_AT_A_PLACE

    def __init__(self, encoder: Encoder, tokens_of: Callable[[Any], bytes]) -> None:
        self.encoder, self.tokens_of, self.size = encoder, tokens_of, 0

    def __missing__(self, value: Any) -> bytes:
        return self.remember(value, self.tokens_of(value), is_flat(value))

    def remember(self, key: Any, tokens: bytes, is_constant: bool) -> bytes:
        if not is_constant:
            return tokens
        if self.size > self.room:
            self.encoder.remembered -= self.size
            self.size = 0
            self.clear()
        self[key] = tokens
        self.size += len(tokens) + _BYTES_OF_AN_ENTRY
        self.encoder.remembered += len(tokens) + _BYTES_OF_AN_ENTRY
        return tokens


class _TypedMemo(Memo):
    """Its keys are types and values, since named tuples of two kinds may be equal."""

    def __missing__(self, typed: tuple[type, Any]) -> bytes:
        return self.remember(typed, self.tokens_of(typed[1]), is_flat(typed[1]))


class _EntryMemo(Memo):
    """Its keys are the types of a dict's values, and its entries."""

    def __missing__(self, typed: tuple[type, tuple[Any, Any]]) -> bytes:
        return self.remember(typed, self.tokens_of(typed[1]), all(map(is_flat, typed[1])))


class _OptionMemo(Memo):
    """An option is slow enough to read that a nested one is worth a key of its own."""

    room = 32 * _MOST_AT_A_PLACE

    def __missing__(self, typed: tuple[type, Any]) -> bytes:
        key = fixed_key(typed[1])
        return self.get(key) or self.remember(key, self.tokens_of(typed[1]), key is not None)


class _Path(NamedTuple):
    """What a place is called in the view as a whole, or within one entity."""

    entity: str
    name: str

    @property
    def kind(self) -> int:
        return ENTITY if self.entity else VIEW

    def then(self, step: str) -> "_Path":
        return _Path(self.entity, self.name + step)


class Place(Memo):
    """A place in one seat's view. It maps each atom that is found there to its tokens."""

    def __init__(
        self, encoder: Encoder, path: _Path, seat: int, depth: int, keyed: Sequence[_Path] = ()
    ) -> None:
        """`keyed` are its paths within entities, that of the nearest key first."""
        super().__init__(encoder, self._atom)
        self.path, self.seat, self.depth = path, seat, depth
        self.keyed, self.paths = keyed, [path, *keyed]
        #: Whose numbers its own are, for comparing. An item of a pile has none.
        self.owner: _Path | None = keyed[0] if keyed else _Path(TABLE, path.name)
        self.pooling = token(POOLED, keyed[0].entity, f"entity {keyed[0].entity}") if keyed else b""
        self.inner: dict[Any, Any] = {}
        self.entries = _EntryMemo(encoder, self._entry)
        self.tuples = Memo(encoder, partial(_read_list, self))
        self.members = _TypedMemo(encoder, self._member)
        #: Of a list: the place of each index, and the tokens of the items there.
        self.indexed: list[Place] = []
        self.slots: list[Memo] = []
        encoder.remembered += _BYTES_OF_A_PLACE

    def _atom(self, atom: Any) -> bytes:
        value = plain(atom)
        if not isinstance(value, str):
            pieces = [number_tokens(path.kind, *path, value) for path in self.paths]
            if self.owner and is_ordinary_number(value):
                pieces.append(token(NUMBER, *self.owner, value))
        elif value in self.encoder.cards:
            pieces = [self.members[str, value]]
        else:
            pieces = [token(path.kind, *path.then(f"={value}")) for path in self.paths]
            pieces.append(token(ENTITY, value, f"{self._shared_name} is it"))
            if isinstance(atom, str) and _is_pattern(value) and self.depth < DEEPEST:
                pieces += (self.under(index)[letter] for index, letter in enumerate(value))
        return b"".join(pieces)

    def _entry(self, entry: tuple[Any, Any]) -> bytes:
        key, value = entry
        place = self.under(key)
        is_sparse_vector = isinstance(value, float) and not isinstance(key, str)
        return place.read(value) if is_sparse_vector else place.pooling + place.read(value)

    @property
    def _shared_name(self) -> str:
        return (self.keyed[0] if self.keyed else self.path).name

    def read(self, value: Any) -> bytes:
        reader = _READERS[type(value)]
        return reader(self, value) if reader is getitem or self.depth < DEEPEST else b""

    def _new(self, key: Any, step: str, keyed: Sequence[_Path]) -> "Place":
        place = Place(self.encoder, self.path.then(step), self.seat, self.depth + 1, keyed)
        self.inner[key] = place
        return place

    def at(self, step: str) -> "Place":
        if step in self.inner:
            return self.inner[step]
        return self._new(step, step, [path.then(step) for path in self.keyed])

    def field(self, name: str) -> "Place":
        """An option that says "wood" may mean the number in the field `wood`."""
        if f".{name}" not in self.inner:
            self.at(f".{name}").paths.append(_Path(name, f"{self.path.name}.*"))
        return self.inner[f".{name}"]

    def under(self, key: Any) -> "Place":
        """Where a dict keeps that key, or a list that index. Two keys together name a cell."""
        found = ("key", label_of(key))
        if found in self.inner:
            return self.inner[found]
        label = found[1]
        keyed = [_Path(label, f"{self.path.name}[*]")]
        if self.keyed:
            outer = self.keyed[0]
            keyed += (
                outer.then(f"[{label}]"),
                _Path(f"({outer.entity},{label})", f"{outer.name}[*]"),
            )
        return self._new(found, f"[{label}]", keyed)

    def slots_for(self, length: int) -> list[Memo]:
        for index in range(len(self.slots), min(length, LONGEST_LIST)):
            self.indexed.append(self.under(index))
            self.slots.append(_TypedMemo(self.encoder, partial(self._item, self.indexed[-1])))
        return self.slots

    def _item(self, slot: "Place", item: Any) -> bytes:
        """A list's items count as a bag, and again by position."""
        card = columns_of(item, self.encoder.cards)
        if card and card.is_named:  # its position matters only to an option that names it
            return self._member(item) + _card_tokens(slot.keyed[0], card, 1.0)
        if not card and not is_atom(type(item)):
            return slot.read(item)
        if self.keyed:
            slot.owner = None
        return self._member(item) + slot.read(item)

    def _member(self, item: Any) -> bytes:
        """An item of a list or a set, wherever in it."""
        paths, name = [self.path, *self.keyed], self._shared_name
        if card := columns_of(item, self.encoder.cards):
            pieces = [_card_tokens(path, card, _IN_A_BAG) for path in paths]
            return b"".join(pieces) + _card_in_entities(name, card)
        label = label_of(item)
        pieces = [token(path.kind, *path.then(f" has {label}"), _IN_A_BAG) for path in paths]
        pieces.append(token(ENTITY, label, f"{name} has it"))
        if self.keyed and is_ordinary_number(item):
            pieces.append(token(NUMBER, *self.keyed[0].then(" any"), plain(item)))
        return b"".join(pieces)


@lru_cache(maxsize=1 << 14)
def _card_tokens(path: _Path, card: Columns, weight: float) -> bytes:
    pieces = [token(path.kind, *path.then(f" has {card.name}"), weight)]
    for column, word in card.words:
        pieces.append(token(path.kind, *path.then(f".{column}={word}"), weight / 2))
    for column, number in card.numbers:
        pieces.append(size_token(path.kind, *path.then(f".{column}"), number, weight / 2))
    return b"".join(pieces)


@lru_cache(maxsize=1 << 13)
def _card_in_entities(place: str, card: Columns) -> bytes:
    """A card is filed under its name, under each of its words, and under its columns' headings."""
    pieces = [token(ENTITY, card.name, f"{place} has it", _IN_A_BAG)]
    for column, word in card.words:
        by = f"{place} by {column}"
        pieces += token(POOLED, word, f"entity {word}"), token(ENTITY, word, by, _IN_A_BAG / 2)
        for heading, number in card.numbers:
            pieces.append(size_token(ENTITY, word, f"{by}.{heading}", number, _IN_A_BAG / 2))
        for heading, number in card.compared:
            pieces.append(mark_tokens(ENTITY, word, f"{by}.{heading}", number))
            pieces.append(token(NUMBER, word, f"{by}.{heading}", number, heading))
    for heading, number in card.numbers:
        if number:
            pieces.append(mark_tokens(COLUMN, heading, f"{place} column", number, _IN_A_BAG))
    return b"".join(pieces)


def _read_list(place: Place, items: Sequence[Any]) -> bytes:
    count = len(items)
    pieces = [place.at(" length")[count]]
    if not count:
        return pieces[0]
    slots = place.slots if count <= len(place.slots) else place.slots_for(count)
    last = items[-1]
    is_a_card = is_card(type(last))
    if type(last) in (tuple, list):
        pieces += map(Place.read, place.indexed, items)
    else:
        try:
            pieces += map(getitem, slots, _with_types(items))
        except TypeError:  # one cannot be hashed
            pieces[1:] = [slot.tokens_of(item) for slot, item in zip(slots, items, strict=False)]
    if is_a_card or is_atom(type(last)):
        pieces.append(place.at(" last").read(last))
    if count == place.encoder.players > 1 and not is_a_card:
        pieces.append(place.at("[seat]").read(items[place.seat]))
    return b"".join(pieces)


def _read_tuple(place: Place, items: tuple[Any, ...]) -> bytes:
    """A hand of cards seldom comes again, so only tuples of atoms are remembered whole."""
    if items and not is_atom(type(items[0])):
        return _read_list(place, items)
    try:
        return place.tuples[items]
    except TypeError:  # an item cannot be hashed
        return _read_list(place, items)


def _read_set(place: Place, members: Set[Any]) -> bytes:
    """Sorted, since the order of a set, or of a dict made from one, differs between processes."""
    pieces = sorted(map(place.members.__getitem__, _with_types(members)))
    return place.at(" length")[len(members)] + b"".join(pieces)


def _read_mapping(place: Place, mapping: Mapping[Any, Any]) -> bytes:
    try:
        typed = zip(map(type, mapping.values()), mapping.items())  # noqa: B905
        return b"".join(sorted(map(place.entries.__getitem__, typed)))
    except TypeError:  # a value cannot be hashed
        return b"".join(sorted(map(place.entries.tokens_of, mapping.items())))


def _read_named_tuple(place: Place, value: Any) -> bytes:
    fields = place.inner.get(type(value))
    if fields is None:
        fields = [place.field(name) for name in value._fields] if place.depth < DEEPEST else []
        place.inner[type(value)] = fields
    return b"".join([_READERS[type(item)](at, item) for at, item in zip(fields, value)])  # noqa: B905


def _read_object(place: Place, value: Any) -> bytes:
    within = place.encoder.within
    if id(value) in within:
        return b""
    within.append(id(value))
    pieces = [place.field(name).read(item) for name, item in sorted(public_fields(value).items())]
    within.pop()
    return place[type(value).__name__] + b"".join(pieces)


Reader = Callable[[Place, Any], bytes]
_BY_FORM: dict[Form, Reader] = {
    Form.ATOM: getitem,
    Form.CARD: lambda place, card: place.members[type(card), card],
    Form.NAMED_TUPLE: _read_named_tuple,
    Form.LIST: _read_list,
    Form.SERIES: lambda place, items: _read_list(place, list(items)),
    Form.ARRAY: lambda place, array: place.read(array.tolist()),
    Form.SET: _read_set,
    Form.MAPPING: _read_mapping,
    Form.OBJECT: _read_object,
    Form.UNREAD: lambda place, value: b"",
}


class _Readers(dict[type, Reader]):
    def __missing__(self, kind: type) -> Reader:
        self[kind] = _read_tuple if kind is tuple else _BY_FORM[form_of(kind)]
        if own := getattr(kind, "simlab_tokens", None):  # it knows a quicker way to read itself
            self[kind] = lambda place, value: own(value, place)
        return self[kind]


_READERS = _Readers()


def _is_pattern(text: str) -> bool:
    """Whether its letters mean something one by one, as in "X.O" or "10H"."""
    has_few_letters = len(set(text)) <= _FEW_LETTERS
    return 1 < len(text) <= _LONGEST_PATTERN and has_few_letters and not _WORD.fullmatch(text)
