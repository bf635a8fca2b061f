"""Finds the `Layout` of a `CompiledGame`, from its class and its first options."""

import inspect
from functools import cache

from simlab.adapters.plain.answers import options_of, wrong_answer
from simlab.adapters.plain.game_settings import settings_for_game
from simlab.compile.games.kinds import (
    Kind,
    declared_fields,
    is_plain_value,
    kind_of,
    laid_out,
    size_of,
)
from simlab.compile.games.layout import Layout
from simlab.compile.games.streams import CountedChance
from simlab.compile.games.table import MAX_FIELD_WORDS, MAX_OPTION_WORDS
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError

_DEALS_PROBED = 40


@cache
def layout_of(rules: type[TurnGame]) -> Layout:
    fields = declared_fields(rules)
    size = sum(size_of(field.kind) for field in fields)
    if size > MAX_FIELD_WORDS:
        raise SimlabError(
            f"its fields have room for {size:,} values, and the limit is {MAX_FIELD_WORDS:,}."
        )
    for field in fields:
        if inspect.isroutine(inspect.getattr_static(rules, field.name, None)):
            raise SimlabError(f"`{field.name}` is both a field and a method.")
    settings = laid_out({setting.key: type(setting.default) for setting in rules.settings})
    return Layout(rules, fields, settings, _kind_of_options(rules), size)


def _kind_of_options(rules: type[TurnGame]) -> Kind:
    """Going by the first decision of a game."""
    defaults = settings_for_game(rules, {s.key: s.default for s in rules.settings}, {})
    for deal in range(_DEALS_PROBED):
        game = rules(rules.player_counts[0], defaults, CountedChance(deal, [deal, 0]))
        if game.winners() is None and (options := options_of(game)):
            kind = kind_of(options)
            if is_plain_value(kind) and size_of(kind) <= MAX_OPTION_WORDS:
                return kind
            wanted = (
                "options of one kind: numbers, texts, members of an Enum, or tuples of up to "
                f"{MAX_OPTION_WORDS} of those that are all alike"
            )
            raise wrong_answer(game, "options", wanted, list(options))
    return int
