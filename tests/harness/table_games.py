"""Loads and steps table games for tests."""

import random
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from harness.engines import engine_for

from simlab import TableGame
from simlab.adapters.plain.protocol import deal_with
from simlab.engine.turn_game import Chance

EXAMPLES = Path(__file__).parents[2] / "examples"


def load_game(path):
    """The class, as a designer's own test would import it."""
    spec = spec_from_file_location(f"tested_{Path(path).stem}", path)
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    [game] = [c for c in vars(module).values() if getattr(c, "__base__", None) is TableGame]
    return game


def dealt(path, players, deal, settings=None):
    """A game of that file, as the turn protocol steps it."""
    blank = engine_for(str(path), players, ["random"], settings or {}).table()
    return deal_with(blank, Chance(0, deal)).game


def random_moves(game, seed):
    """Yields before each move."""
    picks = random.Random(seed)
    while game.winners() is None:
        yield game
        game.play(picks.choice(game.options()))
