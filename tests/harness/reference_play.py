"""What the Into the Woods reference needs from its caller: cards, chance and choices."""

import hashlib
import random

from reference import into_the_woods as reference

from simlab.games.into_the_woods import components
from simlab.inputs.text import fold

_WORD = 2**64 - 1
_SHUFFLE, _STEAL = 0, 2


def derive(key, part):
    """SplitMix64 on Python's integers, cut to 63 bits."""
    mixed = (key + 0x9E3779B97F4A7C15 * (part + 1)) & _WORD
    mixed = ((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9) & _WORD
    mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & _WORD
    return (mixed ^ mixed >> 31) >> 1


def identities(cards):
    texts = {card: f"{fold(card.name)}#{card.copy}".encode() for card in cards}
    return {c: int.from_bytes(hashlib.sha256(text).digest()[:8]) >> 1 for c, text in texts.items()}


class KeyedChance:
    """The engine's luck in one deal: the top card has the highest key, a stolen one the lowest."""

    def __init__(self, seed, deal, card_identities):
        self._key = derive(derive(0, seed), deal)
        self._identities = card_identities
        self._uses = {_SHUFFLE: 0, _STEAL: 0}

    def _next_order(self, purpose):
        key = derive(derive(self._key, purpose), self._uses[purpose])
        self._uses[purpose] += 1
        return lambda card: derive(key, self._identities[card])

    def shuffle(self, cards):
        return sorted(cards, key=self._next_order(_SHUFFLE), reverse=True)

    def steal(self, cards):
        return min(cards, key=self._next_order(_STEAL))


class _OrdinaryChance:
    def __init__(self, rng):
        self._rng = rng

    def shuffle(self, cards):
        return self._rng.sample(cards, len(cards))

    def steal(self, cards):
        return self._rng.choice(cards)


def reference_cards(deck):
    return [
        reference.Card(c.name, copy, c.ingredient or None, c.numbers, c.type == "potion")
        for c in deck
        for copy in range(c.copies)
    ]


def play_random_games(n, seed):
    """The reference alone, with four random players on the defaults. Returns the decisions."""
    shipped, rng = components.load({}), random.Random(seed)
    cards = reference_cards(components.stored_deck(shipped["deck"]))
    recipes = [recipe.needs for recipe in components.stored_recipes(shipped["recipes"])]
    decisions = 0
    for _ in range(n):
        game = reference.Game(
            cards,
            rng.sample(recipes, 4),
            reference.Rules(),
            _OrdinaryChance(rng),
            lambda seat, options: rng.choice(options),
        )
        game.play()
        decisions += game.decisions
    return decisions
