"""Gets a plan ready to play: compiles, chooses chunk sizes, and warns of a long wait."""

import contextlib
import math
import time
from collections.abc import Sequence

from simlab.adapters.registry import game_of
from simlab.engine.game import Engine, PolicyFailure
from simlab.experiment.plan import Arm
from simlab.notices import notice
from simlab.prose import counted
from simlab.runner.jobs import engine_for

#: Long enough to make a file worth writing, short enough to stop promptly.
_SECONDS_PER_CHUNK = 0.6
_LARGEST_CHUNK = 8192
#: A Python game's cost is counted in lines, which misses the time that it spends in libraries.
_LARGEST_PYTHON_CHUNK = 512
#: A chunk's rows are all in memory at once, and a game in detail may have thousands.
_MOST_ROWS_IN_A_CHUNK = 200_000
_GAMES_COUNTED = 8
_SECONDS_WORTH_A_WARNING = 120
_SECONDS_OF_TIMING = 0.2


def announce(arms: Sequence[Arm], workers: int) -> None:
    seconds = sum(arm.games * game_of(arm.setup).seconds_per_game(arm.setup) for arm in arms)
    if seconds / workers > _SECONDS_WORTH_A_WARNING:
        notice(
            f"This is {len(arms):,} arms and {sum(arm.games for arm in arms):,} games: roughly "
            f"{duration(seconds / workers)} on {counted(workers, 'core')}. "
            "Ctrl-C stops it and keeps what is done."
        )


def prepare(arms: Sequence[Arm]) -> bool:
    """Compiles in this process, so that workers find it done. True if threads will do."""
    engines = _engines_by_code(arms)
    for engine in engines.values():
        engine.play(0, range(0), False)
    for arm in arms:
        if not arm.chunk:
            arm.chunk = _chunk_size(arm, engines[_code_of(arm)])
            arm.distinct_games = game_of(arm.setup).distinct_games(arm.setup)
    return all(engine.compiled for engine in engines.values())


def _chunk_size(arm: Arm, engine: Engine) -> int:
    """A power of two, so that the chunks of different arms line up."""
    seconds = game_of(arm.setup).seconds_per_game(arm.setup) * engine.slowdown
    largest = _LARGEST_CHUNK if engine.compiled else _LARGEST_PYTHON_CHUNK
    games = min(largest, _SECONDS_PER_CHUNK / seconds)
    if arm.detail and engine.compiled and games > _GAMES_COUNTED**2:  # the count costs little
        games = min(games, _MOST_ROWS_IN_A_CHUNK / _rows_per_game(arm))
    return 2 ** max(0, math.floor(math.log2(games)))


def _rows_per_game(arm: Arm) -> float:
    try:
        tables = engine_for(arm.setup).play(0, range(_GAMES_COUNTED), True)
    except PolicyFailure:  # the run itself will report it
        return 1
    return sum(len(rows["deal"]) for rows in tables.values()) / _GAMES_COUNTED


def _code_of(arm: Arm) -> object:
    return arm.setup.game, frozenset(policy.source for policy in arm.setup.lineup)


def _engines_by_code(arms: Sequence[Arm]) -> dict[object, Engine]:
    first = {_code_of(arm): arm for arm in reversed(arms)}
    return {code: engine_for(arm.setup) for code, arm in reversed(first.items())}


def estimate_interpreted(arms: Sequence[Arm], seed: int, workers: int) -> None:
    """Times a few games, if a policy could not be compiled."""
    engines = _engines_by_code(arms)
    slow = [arm for arm in arms if engines[_code_of(arm)].slowdown > 1]
    if not slow:
        return
    engine, started, games = engine_for(slow[0].setup), time.perf_counter(), 0
    with contextlib.suppress(PolicyFailure):  # the run itself will report it
        while time.perf_counter() - started < _SECONDS_OF_TIMING:
            engine.play(seed, range(games, games + 1), False)
            games += 1
        seconds = (time.perf_counter() - started) / games * sum(arm.games for arm in slow)
        notice(f"Interpreted, this run will take about {duration(seconds / workers)}.")


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"
