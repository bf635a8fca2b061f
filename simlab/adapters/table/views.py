"""The table as one seat sees it. A view has the game's own attributes, and never changes."""

import random
from collections import deque, namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, partial, reduce
from operator import attrgetter, itemgetter, or_
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from simlab.adapters.plain.contents import ATOMS, contents
from simlab.adapters.table.cards import CardQueries, RuleError, SeenPile, name_of
from simlab.adapters.table.grid import Grid
from simlab.adapters.table.pile import Pile, Secret
from simlab.adapters.table.player import ONLY_CARDS, Player
from simlab.adapters.table.referee import Question
from simlab.engine.object_fields import fields_of
from simlab.engine.turn_game import OtherFormOfGame

#: In place of a seat, for a replay, which shows everything.
SPECTATOR = -1
_DEEPEST = 12
Within = tuple[type, ...]
#: The names of some attributes, and their values.
Fields = tuple[tuple[str, ...], list[Any]]


class Seat(str):
    """A player in a view or an option. As text it is "me" or "rival 1"; it indexes `players`."""

    seat: int

    def __index__(self) -> int:
        return self.seat

    def __str__(self) -> str:
        return f"seat {self.seat + 1}"

    def __reduce__(self) -> tuple[Any, ...]:
        return seat_for, (self.seat, str.__str__(self))


@cache
def seat_for(seat: int, text: str) -> Seat:
    found = Seat(text)
    found.seat = seat
    return found


class Move(NamedTuple):
    """An option, as a policy gets it."""

    #: The prompt, a keyword of `choose_action`, or "decline".
    action: str
    #: A card, a number or whatever else was offered. None if there is nothing to it.
    choice: Any = None

    def __str__(self) -> str:
        return self.action if self.choice is None else f"{self.action} {words_of(self.choice)}"


_new_move = partial(tuple.__new__, Move)


class ViewBase(tuple[Any, ...]):
    __slots__ = ()
    me: Any
    rivals: Any

    @property
    def players(self) -> list[Any]:
        """By seat."""
        return sorted([self.me, *self.rivals], key=lambda player: player.seat)


def view_of(game: Any, player: Player) -> Any:
    seat = player.seat
    (names, values), *players = fields_seen_by(game, player)
    views: Iterable[Any] = (
        tuple.__new__(_player_class(own_names), [*_seen_all(own, seat), one.seat])
        for (own_names, own), one in zip(players, (player, *player.rivals), strict=True)
    )
    me, *rivals = views
    return tuple.__new__(_view_class(names), [*_seen_all(values, seat), me, tuple(rivals)])


def fields_seen_by(game: Any, player: Player) -> list[Fields]:
    """Of the game, of that player, and of its rivals. Their values have yet to be `seen`."""
    referee, seat = game._referee, player.seat
    if referee.sealed:
        (names, values), me, *rivals = referee.sealed.views[seat]
        me = _with_own_secrets(me, player)
    else:
        (names, values), me, *rivals = _open_fields(game, player)
    question, latest = referee.question, referee.latest.get(seat, (None, None))
    if question and question.player is player:
        values = [*values, question.prompt, question.about, question.chosen or None, *latest]
    else:
        values = [*values, None, None, None, *latest]
    return [(names, values), me, *rivals]


def frozen_fields(game: Any, player: Player) -> list[Fields]:
    """For a block of sealed choices, within which the table seems to stand still."""
    fields = _open_fields(game, player)
    return [(names, _seen_all(values, player.seat)) for names, values in fields]


def _open_fields(game: Any, player: Player) -> list[Fields]:
    seat, referee, own = player.seat, game._referee, vars(game)
    names, read = _shown(tuple(own), _OF_A_VIEW)
    found = [(names, [*read(own), referee.rounds or referee.turns[seat]])]
    for one in (player, *player.rivals):
        names, read = _shown(tuple(own := vars(one)), _OF_A_PLAYER)
        found.append(
            (names, [*read(own), _holdings(one, seat) if one._holdings.has_deck else None])
        )
    return found


def _seen_all(values: Iterable[Any], seat: int) -> list[Any]:
    return [v if type(v) in ATOMS else _SEEN[type(v)](v, seat, ()) for v in values]


def _holdings(player: Player, seat: int) -> SeenPile | None:
    """All that it owns, if the seat has seen each card come and go."""
    holdings = player._holdings
    if not holdings.known_to >> seat & 1:
        return None
    if seat not in holdings.sights:  # sorted, since their order is that of its hidden piles
        by_name = attrgetter("_key") if ONLY_CARDS.issuperset(map(type, player.cards)) else name_of
        holdings.sorted = holdings.sorted or sorted(player.cards, key=by_name)
        holdings.sights[seat] = SeenPile(holdings.sorted)
    return holdings.sights[seat]


def _with_own_secrets(frozen: Fields, player: Player) -> Fields:
    """What the player alone sees, such as a card that it has just drawn, is shown as it is now."""
    *fields, cards = zip(*frozen, strict=True)
    alone = 1 << player.seat
    live = {
        n: v for n, v in vars(player).items() if getattr(v, "_viewers", 0) == alone and n[0] != "_"
    }
    names, values = zip(*(dict(fields) | live).items(), cards, strict=True)
    return names, list(values)


_OF_A_VIEW = ("round", "prompt", "about", "chosen", "latest_action", "latest_choice")
_OF_A_PLAYER = ("cards",)


@cache
def _shown(
    attributes: tuple[str, ...], added: tuple[str, ...]
) -> tuple[tuple[str, ...], Callable[[dict[str, Any]], Iterable[Any]]]:
    """The names in a view, and a function that reads the public attributes among them."""
    names = [name for name in attributes if name[0] != "_" and name != "settings"]
    if clashes := {"me", "rivals"}.intersection(names):
        raise RuleError(f"a view needs the name `{min(clashes)}`, so call that attribute otherwise")
    read = itemgetter(*names) if len(names) > 1 else lambda own: [own[name] for name in names]
    # The designer's names come first, so simlab's give way to them.
    return (*names, *(f"{name}_" if name in names else name for name in added)), read


@cache
def _view_class(names: tuple[str, ...]) -> type:
    fields = namedtuple("View", [*names, "me", "rivals"])  # type: ignore[misc]
    return type("View", (fields, ViewBase), {"__slots__": ()})


@cache
def _player_class(names: tuple[str, ...]) -> type:
    fields = namedtuple("Player", [*names, "seat"])  # type: ignore[misc]
    defaults = {} if "is_out" in names else {"is_out": False}
    return type("Player", (fields,), {"__slots__": (), **defaults})


def moves_of(question: Question) -> list[Move]:
    """No two are equal, so that a move names the same option in every copy of the game."""
    choices = question.choices
    if ATOMS.issuperset(map(type, choices)):
        return list(map(_new_move, zip(question.actions, choices, strict=True)))
    moves: list[Move] = []
    for action, choice in zip(question.actions, choices, strict=True):
        move = Move(action, seen(choice, question.player.seat))
        moves.append(Move(action, (move.choice, len(moves) + 1)) if move in moves else move)
    return moves


def words_of(value: Any) -> str:
    if isinstance(value, SeenPile):
        return f"[{value}]"
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, SimpleNamespace):
        return str(vars(value).get("name") or words_of(tuple(vars(value).values())))
    if type(value) in (tuple, list):
        return f"({', '.join(map(words_of, value))})"
    return str(value)


# Each kind of value, as a seat sees it.


def seen(value: Any, seat: int, within: Within = ()) -> Any:
    return value if type(value) in ATOMS else _SEEN[type(value)](value, seat, within)


def seen_pile(pile: Pile, seat: int, within: Within = ()) -> SeenPile:
    if pile._sights and seat in pile._sights:
        return pile._sights[seat]
    marks, referee = pile._marks, pile._referee
    if marks is None or seat == SPECTATOR or pile._viewers >> seat & 1:
        sight = SeenPile(
            [seen(card, seat, within) for card in pile] if referee.has_objects else pile
        )
    else:
        sight = SeenPile(_known_cards(pile, marks, seat))
        sight.is_open = False
    if pile._is_reshuffled:
        sight._is_reshuffled = True
    if not referee.has_objects:
        pile._sights = {**pile._sights, seat: sight} if pile._sights else {seat: sight}
    return sight


def is_all_unknown(pile: Pile | SeenPile, seat: int) -> bool:
    if isinstance(pile, SeenPile):
        return not (pile.is_open or pile.known)
    return pile._marks is not None and not reduce(or_, pile._marks, pile._viewers) >> seat & 1


def _known_cards(pile: Pile, marks: list[int], seat: int) -> list[Any]:
    if pile._seen_by == "owner" and pile._owner is None:
        raise RuleError(
            'a pile that is `seen_by="owner"` has no owner. Make it a player\'s attribute, or '
            "write `seen_by=player`"
        )
    if is_all_unknown(pile, seat):
        return [None] * len(marks)
    cards = [
        seen(card, seat) if m >> seat & 1 else None for card, m in zip(pile, marks, strict=True)
    ]
    if not pile._viewers:
        return cards
    known = sorted((card for card in cards if card is not None), key=contents)
    return known + [None] * (len(cards) - len(known))  # where a card lies in a hand tells nothing


def _seen_player(player: Player, seat: int, _within: Within) -> Seat:
    offset = (player.seat - seat) % (len(player.rivals) + 1)
    return seat_for(player.seat, f"rival {offset}" if offset else "me")


def _seen_mapping(mapping: Mapping[Any, Any], seat: int, within: Within) -> dict[Any, Any]:
    if len(within) > _DEEPEST:
        return {}
    within = (*within, dict)
    found = {
        key if type(key) in ATOMS else _as_key(seen(key, seat, within)): (
            value if type(value) in ATOMS else _SEEN[type(value)](value, seat, within)
        )
        for key, value in mapping.items()
    }
    if type(mapping) is Grid:
        grid = Grid(0, 0)
        grid.update(found)
        return grid
    return found


def _as_key(value: Any) -> Any:
    return words_of(value) if isinstance(value, SimpleNamespace) else value


def _seen_sequence(items: Any, seat: int, within: Within) -> tuple[Any, ...]:
    if len(within) > _DEEPEST:
        return ()
    kind = type(items) if hasattr(items, "_fields") else tuple
    if isinstance(items, CardQueries):
        kind = SeenPile
    return tuple.__new__(kind, [seen(item, seat, (*within, list)) for item in items])


def _seen_set(members: Set[Any], seat: int, within: Within) -> frozenset[Any]:
    return frozenset(_as_key(seen(member, seat, within)) for member in members)


def _seen_object(value: Any, seat: int, within: Within) -> Any:
    """One that lies within its own kind, as a space's neighbour does, is seen by its name."""
    fields = {name: item for name, item in fields_of(value).items() if name[0] != "_"}
    has_words = type(value).__repr__ is not object.__repr__ and not is_dataclass(value)
    if "name" not in fields and (has_words or type(value).__str__ is not object.__str__):
        fields["name"] = str(value)
    if type(value) in within or len(within) > _DEEPEST:
        atoms = tuple(item for item in fields.values() if type(item) in ATOMS)
        return fields.get("name", atoms)
    within = (*within, type(value))
    return SimpleNamespace(**{name: seen(item, seat, within) for name, item in fields.items()})


class _Ways(dict[type, Callable[[Any, int, Within], Any]]):
    def __missing__(self, kind: type) -> Callable[[Any, int, Within], Any]:
        ways: list[tuple[Any, Callable[[Any, int, Within], Any]]] = [
            (Secret, lambda secret, seat, within: seen_pile(secret, seat, within)[0]),
            (Pile, seen_pile),
            (Player, _seen_player),
            ((SeenPile, Enum, str, int, float, np.generic), lambda value, *_: value),
            (Mapping, _seen_mapping),
            ((list, tuple, deque), _seen_sequence),
            (Set, _seen_set),
            (np.ndarray, lambda array, seat, within: seen(array.tolist(), seat, within)),
            ((random.Random, Callable, Iterable, Iterator, OtherFormOfGame), lambda *_: None),
        ]
        self[kind] = next((way for kinds, way in ways if issubclass(kind, kinds)), _seen_object)
        return self[kind]


_SEEN = _Ways()
