"""The example, with its twin's script. `table_twins.py` puts both beside this file."""

from typing import Any

import example
import twin


def twins_view(view: Any) -> Any:
    def values(piles: Any) -> dict[str, tuple[int, ...]]:
        return {colour: tuple(card.value for card in pile) for colour, pile in piles.items()}

    me, [rival] = view.me, view.rivals
    piles = map(values, (me.trips, rival.trips, view.discards))
    known = tuple(card for card in rival.hand if card)
    return twin.View(tuple(sorted(me.hand)), *piles, known, len(view.deck), ())


def twins_option(option: Any) -> tuple[str, Any]:
    if option.action in ("decline", "draw from"):
        return "draw", option.choice or "deck"
    return "play" if option.action == "lay" else "discard", option.choice


def regular(view: Any, option: Any) -> float:
    return twin.regular(twins_view(view), twins_option(option))


class LostCities(example.LostCities):
    policies = {"regular": regular}
