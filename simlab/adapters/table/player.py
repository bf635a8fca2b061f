"""A player at the table, and the choices that the rules put to it."""

from collections.abc import Iterable, Mapping, Set
from itertools import chain
from operator import attrgetter
from typing import Any
from weakref import ref

from simlab.adapters.plain.answers import MAX_OPTIONS
from simlab.adapters.plain.card import Card
from simlab.adapters.plain.contents import ATOMS, contents
from simlab.adapters.table.cards import Cards, RuleError, SeenPile
from simlab.adapters.table.picks import pick
from simlab.adapters.table.pile import Pile, Secret
from simlab.adapters.table.referee import DECLINE, EVERYONE, Question, Referee

_set = object.__setattr__
ONLY_CARDS, _key = frozenset([Card]), attrgetter("_key")


class Holdings:
    """What a player owns in all."""

    def __init__(self) -> None:
        self.piles: list[ref[Pile]] = []
        #: The seats that have seen each of its cards come and go.
        self.known_to = EVERYONE
        self.has_deck = False
        #: Kept until it gains or loses one.
        self.cards: Any = None
        self.sorted: Any = None
        self.sights: dict[int, SeenPile] = {}


class Player:
    """It takes any attribute. A pile that is given to it is its own."""

    # What simlab keeps lies in slots, so that `vars` holds the designer's attributes alone.
    __slots__ = ("__dict__", "_holdings", "_referee", "rivals", "seat")
    seat: int
    #: In turn order, from the next player on.
    rivals: list["Player"]
    #: If the rules set this, `turns` passes the player over.
    is_out = False
    _referee: Referee
    _holdings: "Holdings"

    def __init__(self, referee: Referee, seat: int) -> None:
        for name, value in (("_referee", referee), ("seat", seat), ("_holdings", Holdings())):
            _set(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if type(value) not in ATOMS and name[0] != "_":
            _adopt(self, value, depth=0)
        _set(self, name, value)

    def __repr__(self) -> str:
        return f"seat {self.seat + 1}"

    def simlab_fields(self) -> dict[str, Any]:
        return {"seat": self.seat, "turns_taken": self.turns_taken, **vars(self)}

    @property
    def turns_taken(self) -> int:
        return self._referee.turns[self.seat]

    @property
    def cards(self) -> Any:
        """All the cards in its piles."""
        holdings = self._holdings
        if holdings.cards is None:
            piles = [pile for pile in self._own_piles() if pile._faces is None]
            holdings.cards = SeenPile(chain.from_iterable(piles))
        return holdings.cards

    def choose(
        self, prompt: str, options: Iterable[Any], optional: bool = False, about: Any = None
    ) -> Any:
        """Gives an option, or None if it is `optional` and declined. Equal options count once."""
        choices = self._distinct(prompt, options) if options else []
        if optional and not choices:
            return None
        actions = [prompt] * len(choices)
        if optional:
            actions.append(DECLINE)
            choices.append(None)
        question = Question(self, prompt, actions, choices, about, (), False, _are_hidden(options))
        return choices[self._ask(question)]

    def choose_action(self, **options: Iterable[Any] | bool) -> tuple[str, Any]:
        """Gives a keyword and one of its options. True offers an action that needs none."""
        keywords: list[str] = []
        choices: list[Any] = []
        for keyword, own in options.items():
            own = [None] * own if isinstance(own, bool) else self._distinct(keyword, own)
            keywords += [keyword] * len(own)
            choices += own
        actions = [keyword.replace("_", " ") for keyword in keywords]
        index = self._ask(Question(self, " or ".join(options).replace("_", " "), actions, choices))
        return keywords[index], choices[index]

    def choose_some(
        self, prompt: str, options: Iterable[Any], least: int = 0, most: int | None = None
    ) -> Cards:
        """Picks them one at a time. Each of several equal options can be picked."""
        self._check_seen(prompt, options)
        left, chosen = _in_order(options), Cards()
        if len(left) < least:
            raise RuleError(f"{self} must '{prompt}' {least} of only {len(left)} options")
        while left and (most is None or len(chosen) < most):
            choices = self._distinct(prompt, left)
            actions = [prompt] * len(choices)
            if len(chosen) >= least:
                actions.append(DECLINE)
                choices.append(None)
            elif len(left) == least - len(chosen) and getattr(options, "source", None) is not None:
                del actions[1:], choices[1:]  # all must go
            so_far, are_hidden = tuple(chosen), _are_hidden(options)
            index = self._ask(
                Question(self, prompt, actions, choices, None, so_far, False, are_hidden)
            )
            if actions[index] is DECLINE:
                break
            left.remove(choices[index])
            chosen.append(choices[index])
        return chosen

    def choose_secretly(self, prompt: str, options: Iterable[Any]) -> Secret:
        """For a choice that stays hidden while others take their turns, such as a bid."""
        choices = self._distinct(prompt, options)
        index = self._ask(Question(self, prompt, [prompt] * len(choices), choices, is_secret=True))
        return Secret(choices[index], among=choices, seen_by=self)

    def agrees(self, prompt: str, about: Any = None) -> bool:
        """Asks for a yes or a no."""
        return not self._ask(Question(self, prompt, [prompt, DECLINE], [about, None], about))

    def look_at(self, pile: Pile, count: int | None = None) -> Cards:
        """At all of it, or at so many cards from its top. Gives those, the top one first."""
        places = range(len(pile) - 1, -1, -1)[:count]
        pile._show(places, 1 << self.seat)
        return Cards(pile[place] for place in places)

    def pick(self, name: str, options: Iterable[Any]) -> Any:
        """By chance, as `TableGame.pick` does: a faction, say, that no other player has got."""
        return pick(self._referee, name, options, 1, self.seat)[0]

    def _ask(self, question: Question) -> int:
        count = len(question.choices)
        if count == 1:
            if question.actions[0] is not DECLINE:
                self._referee.note("forced", question, 0)
            return 0
        if not count:
            raise RuleError(
                f"{self} must choose '{question.prompt}', but has no options. If that can happen, "
                "add `optional=True`, or offer a pass"
            )
        if count > MAX_OPTIONS:
            raise RuleError(
                f"'{question.prompt}' has more than the limit of {MAX_OPTIONS:,} options"
            )
        return self._referee.ask(question)

    def _distinct(self, prompt: str, options: Iterable[Any]) -> list[Any]:
        if type(options) is not list:
            self._check_seen(prompt, options)
            options = _in_order(options)
        if ONLY_CARDS.issuperset(map(type, options)):
            return list(dict(zip(map(_key, options), options)).values())  # noqa: B905
        try:
            return list(dict.fromkeys(options))
        except TypeError:  # they cannot be hashed
            return [one for place, one in enumerate(options) if one not in options[:place]]

    def _check_seen(self, prompt: str, options: Any) -> None:
        pile, bit = getattr(options, "source", None), 1 << self.seat
        if pile is None or pile._viewers & bit or not pile._marks:
            return
        known = [card for card, mark in zip(pile, pile._marks, strict=True) if mark & bit]
        if len(known) < len(options) or any(card not in known for card in options):
            raise RuleError(
                f"'{prompt}' would show {self} cards that it cannot see. If it may see them, call "
                "`player.look_at(pile)` first. For a blind pick, shuffle the pile and deal from it"
            )

    def _own_piles(self) -> list[Pile]:
        piles = [held() for held in self._holdings.piles]
        return [pile for pile in piles if pile is not None and pile._owner is self]

    def _take(self, pile: Pile) -> None:
        others = [other for other in self._own_piles() if other is not pile]
        self._holdings.piles = [ref(own) for own in (*others, pile)]
        self._holdings.has_deck |= pile._seen_by == "nobody"

    def _note_change(self, known_to: int) -> None:
        """It has gained or lost cards, and these seats know which."""
        holdings = self._holdings
        holdings.cards, holdings.sorted, holdings.sights = None, None, {}
        holdings.known_to &= known_to


def _are_hidden(options: Any) -> bool:
    pile = getattr(options, "source", None)
    return pile is not None and pile._marks is not None


def _in_order(options: Iterable[Any]) -> list[Any]:
    if isinstance(options, list | range):
        return list(options)
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise RuleError(f"the options must be a list or a pile, not {options!r:.60}")
    return sorted(options, key=contents) if isinstance(options, Set) else list(options)


def _adopt(player: Player, value: Any, depth: int) -> None:
    """A pile that another attribute of the game already holds, such as a chosen row, stays so."""
    if isinstance(value, Pile):
        if value._owner or value._seen_by != "all" or not _is_on_the_table(player, value):
            value._belong_to(player)
    elif depth < 3 and not isinstance(value, Player) and type(value) not in ATOMS:
        if isinstance(value, dict | list | tuple):
            parts = value.values() if isinstance(value, dict) else value
        else:
            parts = getattr(value, "__dict__", {}).values() if depth == 0 else ()
        for part in parts:
            _adopt(player, part, depth + 1)


def _is_on_the_table(player: Player, pile: Pile) -> bool:
    for value in vars(player._referee.game).values():
        parts = value.values() if type(value) is dict else value if type(value) is list else [value]
        if pile in parts:
            return True
    return False


def seated(kind: type[Any], referee: Referee, count: int, settings: Mapping[str, Any]) -> Any:
    """A game of that class, before `set_up`."""
    game = referee.game = object.__new__(kind)
    game._referee, game.settings = referee, settings
    game.players = [Player(referee, seat) for seat in range(count)]
    for seat, player in enumerate(game.players):
        object.__setattr__(player, "rivals", game.players[seat + 1 :] + game.players[:seat])
    return game
