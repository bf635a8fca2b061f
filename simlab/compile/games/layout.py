"""What simlab must know of a `CompiledGame` before it can keep one in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from simlab.compile.games.kinds import (
    Field,
    Kind,
)
from simlab.compile.games.streams import CountedChance
from simlab.compile.games.words import Misfit, Words, words_of
from simlab.engine.turn_game import TurnGame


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
