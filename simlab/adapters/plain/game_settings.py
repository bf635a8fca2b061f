"""The settings as a designer's game gets them."""

from collections.abc import Mapping
from typing import Any

from simlab.adapters.plain.card_lists import lists_of
from simlab.engine.game import Components
from simlab.engine.orders import BAN_SHIFT, RANDOM_BANS
from simlab.engine.settings import Setting
from simlab.engine.setup import Setup
from simlab.engine.turn_game import TurnGame

OPENING_CARD = Setting(
    "study.opening_card", "", 'A card given to the subject seat, or several: ["first", "second"].'
)
#: simlab applies these itself, and they are no change to the rules.
STUDY_SETTINGS = (OPENING_CARD, RANDOM_BANS, BAN_SHIFT)


def declares(rules: type[TurnGame], key: str) -> bool:
    return any(setting.key == key for setting in rules.settings)


def settings_for_game(
    rules: type[TurnGame], values: Mapping[str, Any], components: Components
) -> dict[str, Any]:
    """With its cards, and without what simlab applies itself."""
    lists = lists_of(rules, components)
    applied = {setting.key for setting in (*STUDY_SETTINGS, *lists.settings)}
    applied -= {setting.key for setting in rules.settings}
    own = {key: value for key, value in values.items() if key not in applied}
    return own | lists.cards(values)


def settings_and_files(setup: Setup) -> dict[str, Any]:
    files = {f"components.{key}": source.digest for key, source in setup.components.items()}
    return {**setup.settings, **files}


def for_one_game(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A game may shuffle its lists, and deal from them."""
    return {key: value.copy() if type(value) is list else value for key, value in settings.items()}


def listed_cards(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Of all the card lists among a game's settings, a card of each name."""
    lists = (
        cards
        for key, cards in settings.items()
        if key.startswith("components.") and isinstance(cards, list | tuple)
    )
    return {card["name"]: card for cards in lists for card in cards}


def card_names(settings: Mapping[str, Any]) -> list[str]:
    return list(listed_cards(settings))
