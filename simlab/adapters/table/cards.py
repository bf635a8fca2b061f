"""The questions that rules and policies ask of any run of cards."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar

_name = attrgetter("name")


class RuleError(Exception):
    """A mistake in a designer's rules. It is told with the line that made it."""


def name_of(card: Any) -> str:
    """A pile may also hold numbers, words or the designer's own objects."""
    return card if type(card) is str else str(getattr(card, "name", card))


def in_words(cards: Iterable[Any]) -> str:
    """Such as "3 Copper, Estate". None stands for a card that is not seen."""
    words = []
    for name, alike in groupby("unseen" if card is None else name_of(card) for card in cards):
        count = len(list(alike))
        words.append(name if count == 1 and name != "unseen" else f"{count} x {name}")
    return ", ".join(words)


class CardQueries:
    """For a list or a tuple of cards."""

    __slots__: ClassVar[tuple[str, ...]] = ()
    __iter__: Any
    __getitem__: Any
    #: The pile that they still lie in, if they were picked out of one.
    source: Any = None

    @property
    def known(self) -> Any:
        """In a view, only those that the seat knows."""
        return self

    @property
    def top(self) -> Any:
        """The last card, or None if there is none."""
        return self[-1] if self else None

    @property
    def names(self) -> list[str]:
        try:
            return list(map(_name, self.known))
        except AttributeError:
            return list(map(name_of, self.known))

    def where(self, **columns: Any) -> "Cards":
        """Those with these values in these columns."""
        cards = self.known
        for column, value in columns.items():
            cards = [card for card in cards if getattr(card, column) == value]
        selection = Cards(cards)
        selection.source = self.source
        return selection

    def total(self, column: str) -> Any:
        return sum(map(attrgetter(column), self.known))

    def by(self, column: str) -> dict[Any, "Cards"]:
        """Sorted into groups, by their value in that column."""
        groups: dict[Any, Cards] = {}
        for value, cards in groupby(self.known, attrgetter(column)):
            group = groups.setdefault(value, Cards())
            group.source = self.source
            group.extend(cards)
        return groups

    def __contains__(self, card: Any) -> bool:
        """By the card, or by its name."""
        return card in self.names if type(card) is str else super().__contains__(card)  # type: ignore[misc]

    def count(self, card: Any) -> int:
        return self.names.count(card) if type(card) is str else super().count(card)  # type: ignore[misc]

    def __str__(self) -> str:
        return in_words(self) or "nothing"


class Cards(CardQueries, list[Any]):
    """An ordinary list. Changing it moves no card."""


class SeenPile(CardQueries, tuple[Any, ...]):
    """A pile in a view. A card that the seat does not know is None."""

    is_open, _is_reshuffled = True, False
    #: Where it last was in the learner's view, and its tokens there.
    tokens: tuple[Any, bytes] | None = None

    @property
    def known(self) -> Any:
        return self if self.is_open else [card for card in self if card is not None]
