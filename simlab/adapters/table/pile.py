"""Piles, dice and secret values. Each knows who sees it, and who knows what lies in it.

A hidden pile has a mark for each card. Its low bits are the seats that know the card. The rest is
its pool: the cards that it could be mistaken for, since they were shuffled together.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING, Any, NoReturn

from simlab.adapters.plain.contents import ATOMS
from simlab.adapters.table.cards import CardQueries, Cards, RuleError, name_of
from simlab.adapters.table.referee import EVERYONE, SEAT_BITS, current_referee

if TYPE_CHECKING:
    from simlab.adapters.table.player import Player

_extend, _delete, _pop = list.extend, list.__delitem__, list.pop
_VIEWERS = {"all": EVERYONE, "nobody": 0, "owner": 0}


class Pile(CardQueries, list[Any]):
    """A sequence of cards, with the top one last. Its size is public."""

    #: What each unseen item is drawn from, if they are no cards.
    _faces: Sequence[Any] | None = None
    _owner: "Player | None"
    #: None in a pile that everyone sees.
    _marks: list[int] | None
    #: As each seat sees it. They are kept until it changes.
    _sights: dict[int, Any] | None
    _referee: Any = None
    #: Whether a deck refills from it.
    _is_reshuffled = False

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__  # type: ignore[assignment]

    def __init__(
        self, cards: Iterable[Any] = (), seen_by: Any = "all", refill_from: "Pile | None" = None
    ) -> None:
        """`seen_by` is "all", "owner", "nobody", a player or several."""
        referee = current_referee()
        self._seen_by, self._refill_from = seen_by, refill_from
        if refill_from is not None:
            refill_from._is_reshuffled = True
        if type(seen_by) is str and seen_by in _VIEWERS:
            self._viewers = _VIEWERS[seen_by]
        else:
            self._viewers = _bits_of(seen_by)
        self._pool, self._referee = referee.enter(self), referee
        self._marks = None if seen_by == "all" else []
        self._owner = self._sights = None
        if hasattr(seen_by, "seat"):
            self._belong_to(seen_by)
        if cards:
            self.add(cards if isinstance(cards, list) else list(cards))

    @property
    def source(self) -> "Pile":
        return self

    # What the rules do with cards.

    def deal(self, to: "Pile", count: int = 1) -> Cards:
        """Moves cards from the top, one at a time, as far as there are any. Gives those."""
        if count > len(self):
            if self._refill_from:
                dealt = self.deal(to, len(self))
                self._refill_from.move_all(self)
                self.shuffle()
                dealt += self.deal(to, min(count - len(dealt), len(self)))
                return dealt
            count = len(self)
        if count <= 0:
            return Cards()
        cards, marks = Cards(self[: -count - 1 : -1]), self._marks
        if marks:
            if self._referee.sealed:
                self._referee.sealed.note_draw(self, count, _viewers_of(to))
            marks, self._marks = marks[: -count - 1 : -1], marks[:-count]
        _delete(self, slice(-count, None))
        self._hand_over(cards, marks, to)
        return cards

    def move(self, card: Any, to: "Pile", face_up: bool = False, bottom: bool = False) -> None:
        """Takes a card, its name, or a list of them. With `face_up`, everyone sees which."""
        onlookers = EVERYONE if face_up else self._viewers | _viewers_of(to)
        cards: list[Any] = []
        marks: list[int] | None = None if self._marks is None else []
        is_partly_known = self._marks and reduce(or_, self._marks) & EVERYONE & ~self._viewers
        for one in list(card) if isinstance(card, list) else (card,):
            place = self._take_notice(one, onlookers) if is_partly_known else self._place_of(one)
            if marks is not None and self._marks:
                if onlookers != EVERYONE:
                    self._mix(keeping=onlookers)
                marks.append(self._marks.pop(place) | onlookers)
            cards.append(_pop(self, place))
        if cards:
            self._hand_over(cards, marks, to, bottom)

    def move_all(self, to: "Pile") -> None:
        """They keep their order."""
        if self and to is not self:
            cards, marks = list.copy(self), self._marks
            list.clear(self)
            self._marks = marks and []
            self._hand_over(cards, marks, to)

    def add(self, cards: Any) -> None:
        """Brings a card, or a list of them, from the box into the game."""
        if getattr(cards, "source", None) is not None:
            raise RuleError(
                f"this doubles {cards}, since they still lie in another pile. Move them with "
                "`move`, `move_all` or `deal`"
            )
        cards = cards if isinstance(cards, list) else [cards]
        _extend(self, cards)
        if self._marks is not None:
            self._marks += [self._pool << SEAT_BITS] * len(cards)
        self._referee.has_objects |= not ATOMS.issuperset(map(type, [*cards, *(self._faces or ())]))
        if self._faces is None:
            self._referee.note_new(cards)
        self._sights = None
        if self._owner:
            self._owner._note_change(self._known_to())

    def shuffle(self) -> None:
        draw = self._referee.stream("shuffles", self._owner).random
        self._rearrange(lambda _: draw())  # a third of the time of `random.shuffle`
        self._referee.note("shuffled", self)

    def sort(self, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        self._rearrange(key, reverse)

    def reveal(self, card: Any = None) -> None:
        """Shows everyone that card, or all of them. They stay where they are."""
        self._show(range(len(self)) if card is None else [self._best_known(card)], EVERYONE)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise RuleError(
            "a card would be lost or doubled. Move cards with `move`, `move_all` or `deal`, and "
            "bring in new ones with `add`"
        )

    append = extend = insert = pop = remove = clear = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __del__(self) -> None:
        if self and self._faces is None and self._referee:
            self._referee.note_dropped(self)

    # Who knows what.

    def _place_of(self, card: Any) -> int:
        try:
            return self.names.index(card) if type(card) is str else self.index(card)
        except ValueError:
            raise RuleError(f"{card} is not in that pile, which holds {self}") from None

    def _best_known(self, card: Any) -> int:
        """Of equal cards, the one that most seats know of."""
        first = self._place_of(card)
        marks, card = self._marks, self[first]
        if not marks:
            return first
        places = [place for place, other in enumerate(self) if other == card]
        return max(places, key=lambda place: (marks[place] & EVERYONE).bit_count())

    def _take_notice(self, card: Any, onlookers: int) -> int:
        """The place of the card that is to go. A seat that knew of its like must think it that."""
        marks, place = self._marks or [], self._best_known(card)
        misled = onlookers & ~marks[place]
        for other, mark in enumerate(marks):
            if other != place and self[other] == self[place]:
                marks[other], misled = mark & ~misled, misled & ~mark
        return place

    def _mix(self, keeping: int) -> None:
        """Only these seats can still tell its cards apart."""
        assert self._marks
        pool = self._referee.merge(self._pool, set(self._marks)) << SEAT_BITS
        self._marks = [pool | m & keeping for m in self._marks] if keeping else [pool] * len(self)
        self._sights = None

    def _show(self, places: Iterable[int], seats: int) -> None:
        places = list(places)
        if self._marks:
            for place in places:
                self._marks[place] |= seats
            self._sights = None
        self._referee.note("shown", self, [self[place] for place in places], seats)

    def _rearrange(self, key: Callable[[Any], Any] | None, reverse: bool = False) -> None:
        list.sort(self, key=key, reverse=reverse)
        self._sights = None
        if self._marks:
            self._mix(keeping=0)

    def _hand_over(
        self, cards: list[Any], marks: list[int] | None, to: "Pile", bottom: bool = False
    ) -> None:
        """`marks` is None if they come from a pile that everyone sees."""
        onlookers = _viewers_of(to) | self._viewers
        if to._marks is not None:
            if marks is None:
                marks = [to._pool << SEAT_BITS | EVERYONE] * len(cards)
            elif self._viewers:
                marks = [mark | self._viewers for mark in marks]
            to._marks = marks + to._marks if bottom else to._marks + marks
        if bottom:
            list.__setitem__(to, slice(0, 0), cards)
        else:
            _extend(to, cards)
        self._sights = to._sights = None
        if self._owner is not to._owner:
            known_to = onlookers | reduce(and_, marks) if marks else EVERYONE
            for owner in (self._owner, to._owner):
                if owner:
                    owner._note_change(known_to)
        if self._referee.events is not None:
            seen_by = [(mark | onlookers) & EVERYONE for mark in marks or [EVERYONE] * len(cards)]
            self._referee.note("moved", self, list(cards), seen_by, to)

    def _known_to(self) -> int:
        """Who knows what a new pile is made of. A deck is built in the open, and a hand is not."""
        return EVERYONE if self._seen_by == "nobody" or not self else self._viewers

    def _belong_to(self, player: "Player") -> None:
        if self._owner is player:
            return
        known_to, before = self._known_to(), self._owner
        if self._marks and (before or self._referee.has_unknown_cards(self)):
            known_to = self._viewers
        if self._seen_by == "owner":
            if self._marks and before:
                self._marks = [mark | self._viewers for mark in self._marks]
                self._referee.note("passed", self, before, player)
            self._viewers = 1 << player.seat
        self._owner, self._sights = player, None
        player._take(self)
        for owner in filter(None, (before, player)):
            owner._note_change(known_to | self._viewers)


def _viewers_of(to: Any) -> int:
    try:
        return to._viewers
    except AttributeError:
        raise RuleError(f"cards can only go to a Pile, not to {to!r:.60}") from None


def _bits_of(players: Any) -> int:
    try:
        seats = [players.seat] if hasattr(players, "seat") else [one.seat for one in players]
    except (AttributeError, TypeError):
        raise RuleError(
            f'`seen_by` must be "all", "owner", "nobody", a player or several, not {players!r:.60}'
        ) from None
    return sum(1 << seat for seat in set(seats))


class Dice(Pile):
    """Dice that lie on the table, or under a cup. They come rolled."""

    def __init__(self, count: int, faces: int | Sequence[Any] = 6, seen_by: Any = "all") -> None:
        self._faces = range(1, faces + 1) if isinstance(faces, int) else tuple(faces)
        super().__init__([None] * count, seen_by)
        self.roll()

    def roll(self, keep: Iterable[Any] = ()) -> None:
        """Rolls them all, but for those that show the faces to keep."""
        kept, faces = list(keep), self._faces
        assert faces is not None
        stream = self._referee.stream("dice", self._owner)
        for place, face in enumerate(self):
            if face in kept:
                kept.remove(face)
                continue
            list.__setitem__(self, place, stream.choice(faces))
            if self._marks:
                self._marks[place] &= ~EVERYONE
        if kept:
            raise RuleError(f"no die shows {name_of(kept[0])}, so it cannot be kept")
        self._sights = None
        self._referee.note("rolled", self, list(self))


class Secret(Pile):
    """One value that not everyone sees. Those who do not will imagine it as one of `among`."""

    def __init__(self, value: Any, among: Iterable[Any] = (), seen_by: Any = "owner") -> None:
        self._faces = tuple(among)
        super().__init__([value], seen_by)

    @property
    def value(self) -> Any:
        return self[0]
