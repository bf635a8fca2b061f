"""The deck as a set-up really plays it, and whether it can be played and won."""

from dataclasses import replace
from math import comb

from simlab.engine.settings import copies_key
from simlab.engine.setup import Setup
from simlab.errors import SimlabError, unknown
from simlab.games.into_the_woods.components import Card, stored_deck, stored_recipes
from simlab.games.into_the_woods.limits import LEVELS, MAX_CARDS
from simlab.inputs.quoted_names import names_in
from simlab.inputs.text import fold

_LEAST_CHANCE_OF_A_LEGAL_HAND = 0.01


def played_deck(setup: Setup) -> list[Card]:
    deck = [
        replace(card, copies=setup.settings[copies_key(card.name)])
        for card in stored_deck(setup.components["deck"])
    ]
    if junk := setup.settings["study.junk_card"]:
        index = card_index(deck, junk)
        kind = "number" if deck[index].numbers else "junk"
        deck[index] = replace(deck[index], type=kind, ingredient="")
    return deck


def card_index(deck: list[Card], name: str) -> int:
    for index, card in enumerate(deck):
        if fold(card.name) == fold(name):
            return index
    raise unknown("card", name, [card.name for card in deck])


def opening_cards(setup: Setup) -> list[str]:
    """Those that the subject seat is given. A card's own name may look like a list."""
    text = setup.settings["study.opening_card"]
    names = [fold(card.name) for card in stored_deck(setup.components["deck"])]
    return [text] if fold(text) in names else names_in(text)


def opening_hand(setup: Setup) -> int:
    return min(setup.settings["rules.opening_hand"], setup.settings["rules.hand_limit_1"])


def cards_per_square(setup: Setup) -> int:
    if setup.players == 2:
        return setup.settings["rules.cards_per_square_two_players"]
    return setup.settings["rules.cards_per_square"]


def needed(setup: Setup, level: int) -> tuple[int, int]:
    """How many of each ingredient win at that level, and how many in all."""
    if level > 1:
        return 1, setup.settings["rules.ingredients_needed"]
    return (1, 2) if setup.settings["rules.level_one_target"] == "one_each" else (2, 4)


def check_deal(setup: Setup) -> None:
    deck, name, hand = played_deck(setup), setup.components["deck"].name, opening_hand(setup)
    total = sum(card.copies for card in deck)
    used = setup.players * hand + setup.settings["rules.board_length"] * cards_per_square(setup)
    used += sum(setup.settings[f"seat.{seat + 1}.extra_cards"] for seat in range(setup.players))
    cannot = f"Set-up cannot be dealt for {setup.players} players"
    if total > MAX_CARDS:
        raise SimlabError(f"The deck would have {total} cards; the limit is {MAX_CARDS}.")
    if total < used:
        raise SimlabError(f"{cannot}: it takes {used} cards, and {name} has {total}.")
    if len(characters := stored_recipes(setup.components["recipes"])) < setup.players:
        raise SimlabError(
            f"{cannot}: the recipes have only {len(characters)} characters. Add "
            f"{setup.players - len(characters)} to a copy (`simlab init DIR` makes one), and name "
            "it with the setting components.recipes."
        )
    given = opening_cards(setup)
    if len(set(map(fold, given))) < len(given) or len(given) > min(2, hand):
        raise SimlabError(
            "study.opening_card takes one card, or two different ones if a hand has room for them."
        )
    for planted in given:
        if not deck[card_index(deck, planted)].copies:
            raise SimlabError(f"study.opening_card: the deck has no copies of '{planted}'.")
    # The worst case for a redeal: the other hands have taken no potion at all.
    potions = sum(card.copies for card in deck if card.type == "potion")
    others = max(0, total - potions - (setup.players - 1) * hand)
    allowed = range(min(setup.settings["rules.redeal_potions"], hand + 1))
    legal = sum(comb(potions, held) * comb(others, hand - held) for held in allowed)
    if legal < _LEAST_CHANCE_OF_A_LEGAL_HAND * comb(potions + others, hand):
        raise SimlabError(
            f"{cannot}: {name} has so many potions ({potions} of {total}) that redealing might "
            "never end. Remove potions or raise rules.redeal_potions."
        )


def hopeless_characters(setup: Setup) -> list[str]:
    """Those whose ingredients the whole deck does not hold, at any level."""
    deck = played_deck(setup)
    hopeless = []
    for recipe in stored_recipes(setup.components["recipes"]):
        counts = [sum(c.copies for c in deck if c.ingredient == need) for need in recipe.needs]
        targets = (needed(setup, level) for level in range(1, LEVELS + 1))
        if not any(min(counts) >= each and sum(counts) >= total for each, total in targets):
            hopeless.append(recipe.character)
    return hopeless
