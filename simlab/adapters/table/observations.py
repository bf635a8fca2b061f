"""What a seat sees, as the learner's tokens. A pile is read again only once it has changed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import repeat
from operator import attrgetter, getitem
from typing import Any, NamedTuple

from simlab.adapters.plain.card import Card
from simlab.adapters.table.cards import SeenPile
from simlab.adapters.table.pile import Dice, Pile
from simlab.adapters.table.views import fields_seen_by, is_all_unknown, seen, seen_pile
from simlab.players.ppo.encoder import Memo, Place

#: With so many copies of each kind, a pile is shown by how many it holds of each.
_COPIES_TO_COUNT, _MOST_KINDS_COUNTED = 2.5, 64
_WORDS_AND_NUMBERS = frozenset({int, float, bool, str, type(None)})
_PILES = frozenset({Pile, Dice, SeenPile})


class Observation(NamedTuple):
    """It is read at once, so it need not be a copy."""

    reader: "Reader"
    game: Any
    seat: int

    def simlab_tokens(self, place: Place) -> bytes:
        return self.reader.tokens(place, self.game, self.seat)


class Reader:
    def __init__(self, lists: Sequence[Sequence[Card]]) -> None:
        cards = [card for cards in lists for card in cards]
        self._names = {card.name for card in cards}
        has_few_kinds = 0 < len(self._names) <= _MOST_KINDS_COUNTED
        self._counts = has_few_kinds and len(cards) >= _COPIES_TO_COUNT * len(set(cards))

    def tokens(self, place: Place, game: Any, seat: int) -> bytes:
        table, me, *rivals = fields_seen_by(game, game.players[seat])
        pieces = [self._fields(place, *table, seat), self._fields(place.at(".me"), *me, seat)]
        if len(rivals) == 1:
            pieces.append(self._fields(place.at(".rival"), *rivals[0], seat))
        for number, rival in enumerate(rivals if len(rivals) > 1 else (), start=1):
            own = place.at(".rivals").under(f"rival {number}")  # as an option would name it
            pieces += own.pooling, self._fields(own, *rival, seat)
        return b"".join(pieces)

    def _fields(
        self, place: Place, names: tuple[str, ...], values: Iterable[Any], seat: int
    ) -> bytes:
        if (places := place.inner.get(names)) is None:
            places = place.inner[names] = [place.field(name) for name in names]
        return b"".join(
            [
                at[value] if type(value) in _WORDS_AND_NUMBERS else self._value(at, value, seat)
                for at, value in zip(places, values)  # noqa: B905
            ]
        )

    def _value(self, place: Place, value: Any, seat: int) -> bytes:
        kind = type(value)
        if kind in _PILES:
            return self._pile(place, value, seat)
        if kind in (dict, list, tuple) and value:
            piles = value if kind is dict else dict(enumerate(value))
            if _PILES.issuperset(map(type, piles.values())):
                return self._piles(place, piles, seat)
        return place.read(seen(value, seat))

    def _piles(self, place: Place, piles: Mapping[Any, Any], seat: int) -> bytes:
        places = map(_keys_of(place).__getitem__, piles)
        first = next(iter(piles))
        if type(first) is Card or first in self._names:  # a supply, with a pile for each kind
            return b"".join(map(getitem, map(_sizes, places), map(len, piles.values())))
        return b"".join(
            [
                own.place.pooling + self._pile(own.place, pile, seat, key)
                for own, (key, pile) in zip(places, piles.items())  # noqa: B905
            ]
        )

    def _pile(self, place: Place, pile: Any, seat: int, key: Any = None) -> bytes:
        # What matters of a deck-builder's discards is in the player's `cards`.
        if not pile or (self._counts and pile._is_reshuffled) or is_all_unknown(pile, seat):
            return place[len(pile)]
        sight = pile if type(pile) is SeenPile else seen_pile(pile, seat)
        if sight.tokens is None or sight.tokens[0] is not place:
            sight.tokens = place, place[len(pile)] + self._cards(place, sight, key)
        return sight.tokens[1]

    def _cards(self, place: Place, pile: SeenPile, key: Any) -> bytes:
        cards: Sequence[Any] = pile
        if not pile.is_open:
            place, cards = place.at(" known"), pile.known[::-1]
        kinds = {*map(type, cards)}
        if self._counts and kinds <= {Card, str}:
            names, counts = pile.names, _keys_of(place)
            return b"".join([counts[name].sizes[names.count(name)] for name in sorted({*names})])
        if type(key) is str and kinds == {Card}:
            return place.read(tuple(map(_beyond, repeat(key), cards)))
        return place.read(tuple(cards))


class _Under(NamedTuple):
    place: Place
    sizes: Memo


_sizes = attrgetter("sizes")


class _Keys(dict[Any, _Under]):
    """The place of each pile in a dict of piles, or of each kind of card in a pile."""

    def __init__(self, place: Place) -> None:
        self.place = place

    def __missing__(self, key: Any) -> _Under:
        own = self.place.under(seen(key, self.place.seat))
        under = _Under(own, Memo(own.encoder, partial(_with_pooling, own)))
        if type(key) in _WORDS_AND_NUMBERS or type(key) in (Card, tuple):
            self[key] = under
        return under


def _keys_of(place: Place) -> _Keys:
    if _Keys not in place.inner:
        place.inner[_Keys] = _Keys(place)
    return place.inner[_Keys]


def _with_pooling(place: Place, size: int) -> bytes:
    return place.pooling + place[size]


@lru_cache(maxsize=1 << 12)
def _beyond(key: Any, card: Card) -> Any:
    """A red 7 in the red pile is just a 7."""
    others = [cell for column, cell in card.items() if column != "name" and cell != key]
    return others[0] if len(others) == 1 and len(card) == 3 else card
