"""simlab tells board-game designers whether their game is balanced, by playing it.

The names in `__all__`, and each game's `view` module, are public. All else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from simlab._version import __version__

if TYPE_CHECKING:
    from simlab.adapters.conformance import check_game
    from simlab.adapters.table.game import TableGame
    from simlab.adapters.table.grid import Grid
    from simlab.adapters.table.pile import Dice, Pile, Secret
    from simlab.api import (
        card_effects,
        chapter_difficulty,
        diff,
        findings,
        fit_playtests,
        generate,
        health,
        plot,
        results,
        run,
        runs,
        win_rates,
        write_printout,
        write_replay,
        write_report,
    )
    from simlab.engine.settings import Setting
    from simlab.engine.turn_game import Chance, CompiledGame, TurnGame
    from simlab.errors import SimlabError
    from simlab.store.run import Run, load

__all__ = [
    "Chance",
    "CompiledGame",
    "Dice",
    "Grid",
    "Pile",
    "Run",
    "Secret",
    "Setting",
    "SimlabError",
    "TableGame",
    "TurnGame",
    "__version__",
    "card_effects",
    "chapter_difficulty",
    "check_game",
    "diff",
    "findings",
    "fit_playtests",
    "generate",
    "health",
    "load",
    "plot",
    "results",
    "run",
    "runs",
    "win_rates",
    "write_printout",
    "write_replay",
    "write_report",
]
_HOMES = {
    "Chance": "engine.turn_game",
    "CompiledGame": "engine.turn_game",
    "Dice": "adapters.table.pile",
    "Grid": "adapters.table.grid",
    "Pile": "adapters.table.pile",
    "Run": "store.run",
    "Secret": "adapters.table.pile",
    "Setting": "engine.settings",
    "SimlabError": "errors",
    "TableGame": "adapters.table.game",
    "TurnGame": "engine.turn_game",
    "check_game": "adapters.conformance",
    "load": "store.run",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `simlab --help` does not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module 'simlab' has no attribute {name!r}")
    return getattr(import_module(f"simlab.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
