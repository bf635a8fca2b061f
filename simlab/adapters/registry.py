"""Finds a game by its name, its entry point or its file."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

from simlab.adapters.openspiel.game import SPEC, OpenSpielGame, open_spiel_game
from simlab.adapters.plain import adapter as plain
from simlab.adapters.plain.adapter import PlainGame
from simlab.adapters.plain.game_files import (
    PREFIX,
    NoGame,
    keep_unchanged,
    rules_in,
    rules_of,
    snapshot_of,
    with_whole_snapshot,
)
from simlab.adapters.plain.game_folder import MissingFile
from simlab.adapters.table.adapter import TableGameAdapter, is_table_game
from simlab.adapters.translated.adapter import TranslatedGame
from simlab.engine.game import Components, Game
from simlab.engine.settings import Setting
from simlab.engine.setup import Setup, Source
from simlab.engine.turn_game import CompiledGame
from simlab.errors import SimlabError, unknown
from simlab.inputs.text import fold

__all__ = ["MissingFile", "NoGame", "keep_unchanged", "with_whole_snapshot"]

BUILT_IN = {
    "woodlands": "simlab.games.woodlands.plugin",
    "into-the-woods": "simlab.games.into_the_woods.plugin",
}
ENTRY_POINT_GROUP = "simlab.games"
Hooks = TypeVar("Hooks")


def game_names() -> list[str]:
    return [*BUILT_IN, *sorted(point.name for point in entry_points(group=ENTRY_POINT_GROUP))]


def find_game(name: str) -> Game:
    """A name that ends in .py is a file. Loading one runs it."""
    if is_open_spiel(name):
        return open_spiel_game(name.partition(":")[2])
    if name.endswith(".py"):
        code, components = snapshot_of(Path(name))
        return _from_file(code, tuple(components.items()))
    return _installed(name)


def adapt(
    found: Any,
    name: str | None = None,
    file: Source | None = None,
    components: Components | None = None,
) -> PlainGame:
    """As `plain.adapt`, for a designer's game of any kind."""
    rules = rules_in(found, file.name if file else name or str(found))
    kind: type[PlainGame] = TranslatedGame if issubclass(rules, CompiledGame) else PlainGame
    return plain.adapt(
        rules, name, file, components, TableGameAdapter if is_table_game(rules) else kind
    )


def plug_in(name: str, hooks: type[Hooks]) -> Hooks | None:
    """The game of that name, if it has the methods of the protocol `hooks`.

    Reading a run executes nothing from it, so only a game that comes with simlab is asked.
    """
    game = _installed(name) if name in BUILT_IN else None
    return game if isinstance(game, hooks) else None


def plug_ins(hooks: type[Hooks]) -> dict[str, Hooks]:
    return {name: found for name in BUILT_IN if (found := plug_in(name, hooks))}


def game_of(setup: Setup) -> Game:
    if setup.game_file:
        return _from_file(setup.game_file, tuple(setup.components.items()))
    if SPEC in setup.components and setup.game.startswith("openspiel-"):
        return open_spiel_game(setup.components[SPEC].text)
    return _installed(setup.game)


def is_file_beside(component: str) -> bool:
    """Whether the game reads it for itself. Such a file may be code."""
    return component.startswith(PREFIX)


def is_open_spiel(name: str) -> bool:
    return fold(name).startswith(("openspiel:", "open_spiel:"))


def usual_player_counts(game: Game) -> list[int]:
    """Those to play where none are asked for. Empty if that is left to the study."""
    return [game.usual_players] if isinstance(game, OpenSpielGame) else []


def dials_of_file_games() -> tuple[Setting, ...]:
    """Those of every policy, known without running the game's file."""
    return PlainGame.dials


@cache
def _installed(name: str) -> Game:
    for known, module in BUILT_IN.items():
        if fold(known) == fold(name):
            return import_module(module).GAME
    for point in entry_points(group=ENTRY_POINT_GROUP):
        if fold(point.name) == fold(name):
            try:
                loaded = point.load()
            except Exception as error:
                raise SimlabError(f"The installed game '{name}' fails to load: {error}") from None
            return adapt(loaded, name=point.name)
    raise unknown("game", name, game_names())


@cache
def _from_file(source: Source, components: tuple[tuple[str, Source], ...]) -> Game:
    game = adapt(rules_of(source, dict(components)), file=source, components=dict(components))
    if game.name in BUILT_IN:
        raise SimlabError(f"{source.name}: the name '{game.name}' belongs to a built-in game.")
    return game
