"""What simlab must know of a `CompiledGame` before it can keep one in words."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError
from simlab.games.plain.answers import options_of, wrong_answer
from simlab.games.plain.game_settings import settings_for_game
from simlab.games.translated.host.table import MAX_FIELD_WORDS, MAX_OPTION_WORDS
from simlab.games.translated.kinds import (
    Field,
    Kind,
    declared_fields,
    is_plain_value,
    kind_of,
    laid_out,
    size_of,
)
from simlab.games.translated.streams import CountedChance
from simlab.games.translated.words import Misfit, Words, words_of

_DEALS_PROBED = 40


@dataclass(frozen=True)
class Layout:
    rules: type[TurnGame]
    fields: tuple[Field, ...]
    settings: tuple[Field, ...]
    option: Kind
    #: The words of all the fields.
    size: int

    def unpacked(self, words: list[int], chance: CountedChance) -> Any:
        game, source = object.__new__(self.rules), Words(words, chance)
        vars(game).update({f.name: source.read(f.kind, f.offset) for f in self.fields})
        return game

    def packed(self, game: Any, chance: CountedChance, is_whole: bool = True) -> list[int]:
        """The fields and then the chance. Unless `is_whole`, fields may be missing as yet."""
        target = Words([0] * self.size, chance)
        for name in vars(game).keys() - {field.name for field in self.fields}:
            raise Misfit(f"`self.{name}` is not declared. Write `{name}: int`, say, in the class")
        for field in self.fields:
            if not hasattr(game, field.name) and is_whole:
                raise Misfit(f"`__init__` does not set the field `{field.name}`")
            try:
                if hasattr(game, field.name):
                    target.write(field.kind, field.offset, getattr(game, field.name))
            except Misfit as misfit:
                raise Misfit(f"`self.{field.name}` cannot hold this: {misfit}") from None
        return target.words + chance.words()

    def defaults(self) -> Iterator[Field]:
        """The fields that have a value in the class."""
        return (field for field in self.fields if hasattr(self.rules, field.name))

    def setting_words(self, values: Mapping[str, Any]) -> list[int]:
        return [word for f in self.settings for word in words_of(f.kind, values[f.name])]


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
