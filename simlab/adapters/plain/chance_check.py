"""Whether a game's deals really differ. If they do not, a thousand games prove what one does."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest.mock import patch

import numpy as np

from simlab.adapters.plain.answers import GAME_ERRORS
from simlab.adapters.plain.protocol import Table, random_game
from simlab.adapters.plain.running import line_of
from simlab.engine.game import Engine
from simlab.engine.turn_game import Chance

#: A seed drawn by a die is the same in this many deals once in a quarter of a million times.
_DEALS, _MOVES = 8, 300
#: Deals in a row that must be retold alike, for the players to count as never varying.
_REPEATS = 12


def draws_chance(blank: Table) -> bool:
    for deal in range(_DEALS):
        *_, table = random_game(blank, deal, _MOVES if deal else 0, with_end=True)
        table.game.winners()  # a game may deal only once it is asked something
        unused = Chance(0, deal)
        for name, stream in table.chance._streams.items():
            if stream.getstate() != unused.stream(name).getstate():
                return True
    return False


def games_before_repeating(engine: Engine, blank: Table) -> int:
    """For a game without chance. 0 if its players vary, as by breaking ties."""
    period = len(blank.setup.seatings) * (len(blank.seats) if blank.gifts else 1)
    for deal in range(_REPEATS):
        if engine.retell(0, deal).lines != engine.retell(0, deal + period).lines:
            return 0
    return period


def fixed_seed(blank: Table) -> str:
    """The line that seeds a generator alike in every deal, if any. A setting may do that."""
    chosen = set(map(repr, blank.setup.settings.values()))
    common: set[tuple[str, str]] | None = None
    for deal in range(_DEALS):
        # Playing the game will say what else is wrong with it.
        with _seeds() as seeds, suppress(*GAME_ERRORS):
            list(random_game(blank, deal, _MOVES))
        common = seeds if common is None else common & seeds
        if not (lines := sorted(line for line, seed in common if seed not in chosen)):
            return ""
    return lines[0]


@contextmanager
def _seeds() -> Iterator[set[tuple[str, str]]]:
    """Each line of the designer's that seeds a generator, with the seed."""
    found: set[tuple[str, str]] = set()

    def noting(function: Callable[..., Any], place: int) -> Callable[..., Any]:
        def noted(*arguments: Any, **options: Any) -> Any:
            caller, seeds = sys._getframe(1), [*arguments[place:], *options.values()]
            while caller.f_back and caller.f_globals is vars(random):
                caller = caller.f_back
            is_ours = caller.f_globals.get("__name__", "").startswith("simlab.")
            if seeds and seeds[0] is not None and not is_ours:
                found.add((line_of(caller.f_code.co_filename, caller.f_lineno), repr(seeds[0])))
            return function(*arguments, **options)

        return noted

    with (
        patch.object(random.Random, "seed", noting(random.Random.seed, 1)),
        patch.object(np.random, "default_rng", noting(np.random.default_rng, 0)),
        patch.object(np.random, "RandomState", noting(np.random.RandomState, 0)),
    ):
        yield found
