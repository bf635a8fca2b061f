"""Keeps the record of one game: who is asked what, the answers so far, its chance and its piles.

A position is its deal and that record, so a copy is made by playing it again.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import ref

from simlab.adapters.plain.card import Card
from simlab.adapters.plain.running import line_of
from simlab.adapters.table.cards import RuleError, in_words, name_of
from simlab.engine.turn_game import Chance

if TYPE_CHECKING:
    from simlab.adapters.table.pile import Pile
    from simlab.adapters.table.player import Player

SEAT_BITS = 8
EVERYONE = (1 << SEAT_BITS) - 1
DECLINE = "decline"
#: Each game has a greenlet, and each greenlet a context of its own.
CURRENT: ContextVar["Referee"] = ContextVar("referee")


def current_referee() -> "Referee":
    try:
        return CURRENT.get()
    except LookupError:
        raise RuleError("a pile belongs to one game, so make it in `set_up` or `play`") from None


class Question(NamedTuple):
    player: "Player"
    prompt: str
    #: An action and a choice for each option.
    actions: Sequence[str]
    choices: Sequence[Any]
    about: Any = None
    #: So far, of several.
    chosen: Sequence[Any] = ()
    is_secret: bool = False
    #: Whether the options are the cards of a hidden pile.
    is_from_hiding: bool = False


@dataclass
class Sealed:
    """A block of choices that are made at once."""

    number: int
    #: How long the history was at its start.
    start: int
    #: By seat, as things were then.
    views: list[Any] = field(default_factory=list)
    #: The seat that is being asked.
    asked: int = 0
    answers: list[tuple[Question, int]] = field(default_factory=list)
    #: Each card drawn since: the number of its pile, its place there, and who has seen it.
    draws: list[tuple[int, int, int]] = field(default_factory=list)

    def note_draw(self, pile: "Pile", count: int, seen_by: int) -> None:
        self.draws += ((pile._pool, len(pile) - 1 - depth, seen_by) for depth in range(count))


class Intervention(NamedTuple):
    """In a history: something that was done to a copy before its next answer."""

    apply: Callable[["Referee"], None]
    #: If not 0, it was done at the start of this block of sealed choices.
    block: int = 0


class Referee:
    def __init__(self, chance: Chance, history: list[int | Intervention]) -> None:
        self.chance, self.history, self.replayed = chance, history, 0
        #: Gives the index of the option that is taken.
        self.put: Callable[[Question], int]
        self.question: Question | None = None
        self.game: Any = None
        #: Each has its number as its pool. A pile that the rules let go of is gone.
        self.piles: list[ref[Pile]] = []
        self._merged_into: dict[int, int] = {}
        #: The cards and marks of hidden piles that have left the game unseen.
        self.set_aside: list[tuple[list[Any], list[int]]] = []
        self.sealed: Sealed | None = None
        self.blocks = 0
        #: In a copy, no block before this one will be looked into.
        self.first_block_seen = 0
        self.rounds = self.idle_turns = 0
        #: By seat: the turns that it has had, and the action and choice of its latest answer.
        self.turns = [0] * SEAT_BITS
        self.latest: dict[int, tuple[str, Any]] = {}
        #: Whether any pile holds things that can change, unlike cards, numbers and words.
        self.has_objects = False
        #: For each name that was picked by chance: the seat, if it is one seat's, and the item.
        self.picks: list[tuple[str, int | None, str]] = []
        #: Names that `pick` is to take if it can, for a learner that practises them.
        self.featured: Collection[str] = ()
        #: Kept only while a game is retold.
        self.events: list[tuple[Any, ...]] | None = None
        self.on_event: Callable[[tuple[Any, ...]], tuple[Any, ...]] = tuple
        self.census = Census()

    def ask(self, question: Question) -> int:
        if self.census.has_news:
            self.census.check()
        self.question, self.idle_turns, history = question, 0, self.history
        if self.sealed:
            self.sealed.asked = question.player.seat
        while self.replayed < len(history):
            entry = history[self.replayed]
            self.replayed += 1
            if isinstance(entry, int):
                return self._answered(question, entry)
            entry.apply(self)
        index = self.put(question)
        history.append(index)
        self.replayed = len(history)
        return self._answered(question, index)

    def _answered(self, question: Question, index: int) -> int:
        self.latest[question.player.seat] = question.actions[index], question.choices[index]
        if self.sealed:
            self.sealed.answers.append((question, index))
        if self.events is not None:
            self.note("chose", question, index)
        return index

    def intervene(self, apply: Callable[["Referee"], None]) -> None:
        apply(self)
        self.history.append(Intervention(apply))
        self.replayed = len(self.history)

    def seal(self) -> Sealed:
        self.blocks += 1
        waiting = self.history[self.replayed : self.replayed + 1]
        self.sealed = Sealed(self.blocks, self.replayed)
        if waiting and isinstance(waiting[0], Intervention) and waiting[0].block == self.blocks:
            self.replayed += 1
            waiting[0].apply(self)
        self.note("sealed")
        return self.sealed

    def stream(self, purpose: str, owner: "Player | None" = None) -> random.Random:
        """One for each seat keeps its luck the same when another seat plays otherwise."""
        return self.chance.stream(f"{purpose} {owner.seat}" if owner else purpose)

    def note(self, *event: Any) -> None:
        if self.events is not None:
            self.events.append(self.on_event(event))

    # Piles and their pools.

    def enter(self, pile: "Pile") -> int:
        self.piles.append(ref(pile))
        return len(self.piles) - 1

    def pool_of(self, mark: int) -> int:
        pool = mark >> SEAT_BITS
        while pool in self._merged_into:
            pool = self._merged_into[pool]
        return pool

    def merge(self, pool: int, marks: Iterable[int]) -> int:
        pool = self.pool_of(pool << SEAT_BITS)
        for mark in marks:
            if mark >> SEAT_BITS != pool and (other := self.pool_of(mark)) != pool:
                self._merged_into[other] = pool
        return pool

    def has_unknown_cards(self, pile: "Pile") -> bool:
        """Whether it holds any that were dealt to it unseen."""
        return any(mark >> SEAT_BITS != pile._pool for mark in pile._marks or ())

    def note_new(self, cards: list[Any]) -> None:
        self.census.note(self.census.new, cards, len(self.piles))

    def note_dropped(self, pile: "Pile") -> None:
        if pile._marks:
            self.set_aside.append((list.copy(pile), pile._marks))
        if pile._owner:
            pile._owner._note_change(pile._viewers)
        self.census.note(self.census.dropped, list.copy(pile), pile._pool)


def _keys(lists: Iterable[Iterable[Any]]) -> Iterable[str | None]:
    return map(getattr, chain.from_iterable(lists), repeat("_key"), repeat(None))


class _Change(NamedTuple):
    cards: list[Any]
    #: Tells the order of events: the number of the pile that went, or of piles so far.
    time: int
    #: The designer's file and line.
    place: tuple[str, int]


class Census:
    """Finds cards that were lost or doubled. A new deal replaces old piles, which is neither."""

    def __init__(self) -> None:
        self.has_news, self.is_setting_up, self.is_over = False, True, False
        #: Since the last choice.
        self.new: list[_Change] = []
        self.dropped: list[_Change] = []
        #: How many of each card of the lists are still in the box.
        self._in_the_box: Counter[str | None] = Counter()
        self._taken_out: list[Sequence[Card]] = []
        #: By name: when such a card last came into the game, since the set-up.
        self._renewed: dict[str, int] = {}

    def take_out(self, cards: Sequence[Card]) -> None:
        self._taken_out.append(cards)

    def note(self, changes: list[_Change], cards: list[Any], time: int) -> None:
        if not self.is_over:
            frame: Any = sys._getframe(2)
            while frame.f_back and frame.f_globals.get("__name__", "").startswith("simlab."):
                frame = frame.f_back
            changes.append(_Change(list(cards), time, (frame.f_code.co_filename, frame.f_lineno)))
            self.has_news = True

    def check(self, may_drop: bool = False) -> None:
        new, dropped, self.new, self.dropped = self.new, self.dropped, [], []
        returned = [*self._taken_out, *(change.cards for change in dropped)]
        self._in_the_box.update(_keys(returned))
        self.has_news, self._taken_out = False, []
        self._in_the_box.subtract(Counter(_keys(change.cards for change in new)))
        if min(self._in_the_box.values(), default=0) < 0:
            self._refuse_doubles(new)
        if self.is_setting_up or may_drop:
            return
        for change in new:
            self._renewed |= dict.fromkeys(map(name_of, change.cards), change.time)
        for cards, time, place in dropped:
            if lost := [card for card in cards if self._renewed.get(name_of(card), 0) <= time]:
                raise RuleError(
                    f"a pile vanished at {line_of(*place)}, and with it {in_words(lost)}. Move "
                    "cards to another pile first, such as one for those out of the game"
                )

    def _refuse_doubles(self, new: Sequence[_Change]) -> None:
        """Only the cards of a list are counted."""
        for cards, _, place in reversed(new):
            for card in cards:
                if type(card) is Card and (left := self._in_the_box[card._key]) < 0:
                    raise RuleError(
                        f"{card} is doubled at {line_of(*place)}: the table holds {-left} more "
                        "than its list has. Move the cards that there are, or list more copies"
                    )
        self._in_the_box = +self._in_the_box
