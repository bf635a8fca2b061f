"""The settings that hold house rules, and what a set-up's rules come to, in plain words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from simlab.engine.game import Components
from simlab.engine.house_rules import Clause, HouseRuleSetting, house_rule_key, read_back
from simlab.engine.settings import Setting
from simlab.engine.setup import Setup, Source
from simlab.errors import SimlabError
from simlab.games.into_the_woods.components import stored_deck, stored_recipes
from simlab.games.into_the_woods.deck import opening_hand, played_deck
from simlab.games.into_the_woods.house_rules.vocabulary import vocabulary, with_duration
from simlab.games.into_the_woods.limits import (
    LEVELS,
    MAX_BOARD_LENGTH,
    MAX_HOUSE_RULES,
    MAX_PILE,
    MAX_PLAYERS,
    NUMERALS,
)
from simlab.inputs.text import fold

_TIE_BREAKS = {
    "shared": "all who are home share the win",
    "most_ingredients": "the most ingredients win",
    "highest_level": "the highest level wins",
    "lowest_level": "the lowest level wins",
    "last_home": "the last seat to come home wins",
}
LAST_ROUND = (
    Setting("rules.finish_round", False, "A house rule: the round is played out after a win."),
    Setting(
        "rules.tie_break",
        "shared",
        "Who wins if several come home in that round.",
        choices=tuple(_TIE_BREAKS),
    ),
)


class _Start(NamedTuple):
    name: str
    default: int
    most: int
    meaning: str
    #: What the seat does, given the value.
    in_words: str


_STARTS = (
    _Start("head_start", 0, 2 * MAX_BOARD_LENGTH - 1, "Steps ahead", "starts {} step{s} ahead"),
    _Start("extra_cards", 0, MAX_PILE - 1, "Extra cards", "is dealt {} more card{s} to pick from"),
    _Start("level", 1, LEVELS, "The level", "starts at level {}"),
)
SEATS = tuple(
    Setting(f"seat.{seat}.{name}", default, f"{meaning} at the start.", default, most)
    for seat in range(1, MAX_PLAYERS + 1)
    for name, default, most, meaning, _ in _STARTS
)


class Owner(NamedTuple):
    """A card, a character or a level, with its house rule."""

    kind: str
    #: Among those of its kind: a card's place in the deck, a recipe's, or the level itself.
    place: int
    title: str
    key: str
    clauses: tuple[Clause, ...]


def effect_settings(components: Components) -> tuple[Setting, ...]:
    return _effect_settings(components["deck"], components["recipes"], components.get("effects"))


@lru_cache(maxsize=64)
def _effect_settings(deck: Source, recipes: Source, effects: Source | None) -> tuple[Setting, ...]:
    cells = [
        *(("card", card.name, card.house_rule) for card in stored_deck(deck)),
        *(("character", one.character, one.house_rule) for one in stored_recipes(recipes)),
        *(("level", str(level), "") for level in range(1, LEVELS + 1)),
    ]
    return tuple(
        HouseRuleSetting(
            house_rule_key(kind, name),
            rule,
            f"The house rule of the {kind} {name}.",
            vocabulary=vocabulary(effects),
        )
        for kind, name, rule in cells
    )


def owners(setup: Setup) -> list[Owner]:
    """Those that have a rule. A card that is studied as junk loses its own."""
    junk = fold(setup.settings["study.junk_card"])
    cards = enumerate(played_deck(setup))
    recipes = enumerate(stored_recipes(setup.components["recipes"]))
    named = [
        *(("card", at, c.name, c.name) for at, c in cards if c.copies and fold(c.name) != junk),
        *(("character", at, recipe.character, recipe.character) for at, recipe in recipes),
        *(("level", n, str(n), f"Level {NUMERALS[n]}") for n in range(1, LEVELS + 1)),
    ]
    found = []
    for kind, place, name, title in named:
        key = house_rule_key(kind, name)
        if text := setup.settings[key]:
            words = vocabulary(setup.components.get("effects"), on_a_card=kind == "card")
            found.append(Owner(kind, place, title, key, words.parse(text)))
    return found


def start_of(setup: Setup, seat: int) -> dict[str, int]:
    """`seat` counts from 1."""
    return {start.name: setup.settings[f"seat.{seat}.{start.name}"] for start in _STARTS}


def changed_starts(setup: Setup, seats: range) -> Iterator[tuple[int, _Start, int]]:
    for seat in seats:
        for start, value in zip(_STARTS, start_of(setup, seat).values(), strict=True):
            if value != start.default:
                yield seat, start, value


def in_words(setup: Setup) -> list[str]:
    lines = []
    if setup.settings["rules.finish_round"]:
        tie_break = _TIE_BREAKS[setup.settings["rules.tie_break"]]
        lines.append(f"The last round is played out, and {tie_break}.")
    for seat, start, value in changed_starts(setup, range(1, setup.players + 1)):
        lines.append(f"Seat {seat} {start.in_words.format(value, s='s' * (value != 1))}.")
    return lines + [read_back(o.title, map(with_duration, o.clauses)) for o in owners(setup)]


def check(setup: Setup) -> None:
    lap, hand = 2 * setup.settings["rules.board_length"], opening_hand(setup)
    for seat in range(1, setup.players + 1):
        start = start_of(setup, seat)
        if start["head_start"] >= lap:
            raise SimlabError(f"seat.{seat}.head_start must be less than a lap of {lap} steps.")
        if hand + start["extra_cards"] > MAX_PILE:
            raise SimlabError(
                f"seat.{seat}.extra_cards can be {MAX_PILE - hand} at most: {hand} are dealt, "
                f"and no hand holds more than {MAX_PILE}."
            )
    if (count := sum(len(owner.clauses) for owner in owners(setup))) > MAX_HOUSE_RULES:
        raise SimlabError(f"There are {count} house rules; the limit is {MAX_HOUSE_RULES}.")
