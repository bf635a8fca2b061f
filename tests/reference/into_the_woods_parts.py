"""The cards, players and rules of the plain-Python Into the Woods."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

VILLAGE = 0
MAX_HAND = 10
PASS = ("pass",)

Option = tuple[Any, ...]


class Card(NamedTuple):
    name: str
    copy: int
    ingredient: str | None
    numbers: tuple[int, ...]
    potion: bool


@dataclass(frozen=True)
class Rules:
    """The points on which the rules can be read in more than one way, and the game's sizes."""

    level_one_target: Literal["one_each", "two_each"] = "one_each"
    ingredients_needed: int = 3
    win_check: Literal["on_arrival", "after_refill", "end_of_turn"] = "on_arrival"
    exact_stop: bool = True
    traits: Literal["exclusive", "cumulative"] = "exclusive"
    storage: Literal["one", "replaceable", "one_per_stop"] = "one"
    village_passing: Literal["at_once", "after_taking"] = "at_once"
    blocking: Literal["everywhere", "woods_only"] = "everywhere"
    meddling: Literal["once", "before_and_after", "any_move"] = "once"
    redeal_potions: int = 4
    opening_hand: int = 4
    hand_limits: tuple[int, int, int, int] = (4, 3, 3, 3)
    cards_per_square: int = 3
    cards_per_square_two_players: int = 2
    board_length: int = 7
    max_rounds: int = 100
    finish_round: bool = False
    tie_break: str = "shared"


class Clause(NamedTuple):
    """One house rule. ``target`` is None for an effect that takes none."""

    when: str
    effect: str
    amount: int
    target: str | None
    optional: bool


@dataclass(frozen=True)
class HouseRules:
    """Clauses by card name, seat and level; then how each seat starts. Seats count from 0."""

    cards: dict[str, list[Clause]] = field(default_factory=dict)
    characters: dict[int, list[Clause]] = field(default_factory=dict)
    levels: dict[int, list[Clause]] = field(default_factory=dict)
    head_start: dict[int, int] = field(default_factory=dict)
    extra_cards: dict[int, int] = field(default_factory=dict)
    level: dict[int, int] = field(default_factory=dict)


NO_HOUSE_RULES = HouseRules()


class Chance(Protocol):
    def shuffle(self, cards: list[Card]) -> list[Card]: ...

    def steal(self, cards: list[Card]) -> Card: ...


@dataclass
class Player:
    seat: int
    recipe: tuple[str, str]
    level: int = 1
    square: int = VILLAGE
    heading: int = 1  # +1 towards the altar, -1 towards the village
    hand: list[Card] = field(default_factory=list)
    stored: list[Card] = field(default_factory=list)
    stayed_in_village: bool = False  # stopped there, and no effect has moved the piece since


@dataclass
class Move:
    """What happened during one walk along the board."""

    level: int
    start: int
    steps: int
    end: int = VILLAGE
    blocked: bool = False
    entered_altar: bool = False
    passed_village: bool = False
    stopped_in_village: bool = False


def named(verb: str, cards: Iterable[Card]) -> list[Option]:
    """One option for each distinct card name."""
    return [(verb, name) for name in sorted({card.name for card in cards})]


def remove(cards: list[Card], name: str) -> Card:
    """Remove and return the lowest copy of the named card."""
    card = min((card for card in cards if card.name == name), key=lambda card: card.copy)
    cards.remove(card)
    return card


def shifted(level: int, change: int) -> int:
    return max(1, min(4, level + change))
