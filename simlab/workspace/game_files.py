"""What a game says of its own files, as its extra `files`, for `check` and `generate`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from simlab.engine.game import Components, Game, Retelling
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.inputs.tables import Column
from simlab.inputs.text import fold, read_text
from simlab.inputs.toml import parse_toml

#: Settings as they were typed after `--set`.
Given = Mapping[str, str]


@dataclass(frozen=True)
class CardList:
    #: The setting that names such a file.
    setting: str
    columns: Sequence[Column]
    #: Words that give it away though its header is incomplete. With none, it is the last guess.
    telltales: Collection[str] = ()


@dataclass(frozen=True)
class Measured:
    """What a game's extra `to_difficulty` gives."""

    components: Components
    #: A DataFrame of what was wanted and measured, and the same in words.
    table: Any
    lines: Sequence[str]


class GameFiles:
    """Every check imports this of every game, so import compiled code only where it is used."""

    card_lists: Sequence[CardList] = ()
    #: How its TOML files are told apart, to follow "An experiment has the key `game`, ".
    toml_forms = ""

    def check_card_lists(self, path: Path, held: Sequence[CardList], given: Given) -> list[str]:
        """Shows how the lists that the file holds were read, or raises what is wrong with them."""
        raise NotImplementedError

    def check_toml(self, path: Path, keys: set[str], given: Given) -> Retelling | None:
        """None if a file with these top-level keys is not this game's."""
        return None

    def check_code(self, path: Path, given: Given) -> list[str] | None:
        """None if the Python file is no component of this game."""
        return None

    def related_files(self, files: Sequence[Path]) -> dict[Path, dict[str, str]]:
        """For those of a folder's files that need others, the settings that name the others."""
        return {}

    def generate(
        self, game: Game, kind: str, seed: int, components: Components
    ) -> dict[str, Source]:
        """A game whose generator is slow does the same step by step, and shows its progress."""
        return game.generate(kind, seed, components)

    def remarks_on_generating(self, kind: str, components: Components) -> list[str]:
        """What the designer should know of how that kind of component is made from these."""
        return []

    def components_in_play(
        self, components: Components, contexts: Sequence[Mapping[str, Any]]
    ) -> Components:
        """Those that the chosen variants use, so that nothing is generated for the others."""
        return components


def only_file(setting: str, candidates: Sequence[Path]) -> dict[str, str]:
    """Where several would fit, none is taken."""
    return {setting: str(candidates[0])} if len(candidates) == 1 else {}


def peek_toml(path: Path) -> dict[str, Any]:
    """With folded keys. Empty if it cannot be read, since its own check will say why."""
    try:
        return {fold(key): value for key, value in parse_toml(read_text(path), str(path)).items()}
    except SimlabError:
        return {}


@runtime_checkable
class HasFiles(Protocol):
    def files(self) -> GameFiles: ...
