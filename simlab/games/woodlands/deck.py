"""The treasure deck as a set-up really plays it."""

from collections.abc import Iterator
from dataclasses import replace

from simlab.engine.game import Idle
from simlab.engine.house_rules import house_rule_key
from simlab.engine.settings import copies_key
from simlab.engine.setup import Setup
from simlab.errors import unknown
from simlab.games.woodlands.data.treasure import Card, stored_cards
from simlab.games.woodlands.settings import BLANK
from simlab.inputs.text import fold


def played_deck(setup: Setup) -> list[Card]:
    in_use = setup.settings["rules.treasure_cards"]
    return [
        replace(
            card,
            copies=setup.settings[copies_key(card.name)] if in_use else 0,
            house_rule=setup.settings[house_rule_key("card", card.name)],
        )
        for card in stored_cards(setup.components["treasure"])
    ]


def idle_settings(setup: Setup) -> Iterator[Idle]:
    """The changes to cards that are never drawn. A card study may still hand one out."""
    given, switch = setup.settings, "rules.treasure_cards"
    for card in stored_cards(setup.components["treasure"]) if not given["study.gift"] else ():
        copies, rule = copies_key(card.name), house_rule_key("card", card.name)
        if not given[switch] and given[copies] != card.copies:
            yield Idle(copies, card.copies, f"{copies} does nothing while {switch} is false.")
        if given[rule] != card.house_rule and not (given[switch] and given[copies]):
            cause = f"{copies} is 0" if given[switch] else f"{switch} is false"
            yield Idle(rule, card.house_rule, f"{rule} does nothing while {cause}.")


def gift(setup: Setup) -> Card | None:
    """A card study's card is an extra one, so that the deck deals as it would have."""
    name = setup.settings["study.gift"]
    cards = {fold(card.name): card for card in [*played_deck(setup), Card(BLANK, "blank", 0)]}
    if name and fold(name) not in cards:
        raise unknown("card", name, [card.name for card in cards.values()])
    return cards.get(fold(name))
