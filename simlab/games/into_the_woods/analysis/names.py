"""What the numbers in a game of Into the Woods stand for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simlab.games.into_the_woods.components import Recipe
from simlab.games.into_the_woods.house_rules.loading import OwnedRule
from simlab.games.into_the_woods.view import NO_CARD, VILLAGE, face


class Names(NamedTuple):
    faces: Sequence[str]
    recipes: Sequence[Recipe]
    house_rules: Sequence[OwnedRule]

    def card(self, card: int) -> str:
        return "no card" if card == NO_CARD else self.faces[face(card) - 1]

    def cards(self, cards: Any) -> str:
        return ", ".join(self.card(card) for card in cards if card != NO_CARD) or "nothing"


def place(square: int) -> str:
    return "the village" if square == VILLAGE else f"square {square}"


def is_homeward(rules: Any, seat: Any) -> bool:
    return bool(seat.to_go <= rules.board_length)


def facing(rules: Any, seat: Any) -> str:
    return "homeward" if is_homeward(rules, seat) else "outward"
