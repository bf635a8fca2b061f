"""How the benchmarks time a run, and read a command's peak memory. That needs Linux."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import simlab
from simlab.engine.cache_root import cache_root

SCRATCH = tempfile.TemporaryDirectory()
FOLDERS = (Path(SCRATCH.name, str(number)) for number in count())
TURNS = 5
#: Quick enough for millions of games.
SCRIPTED = ("into-the-woods", "--policies", "adaptive")
Rows = Iterator[tuple[str, str, str]]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def play(game: str, games: int, jobs: int = 1, **keys: Any) -> tuple[float, simlab.Run]:
    """Seconds for a whole run, parquet included, once it is compiled."""
    run = partial(simlab.run, game, jobs=jobs, **{"players": 4, **keys})
    run(games=1, out=next(FOLDERS))
    return timed(lambda: run(games=games, out=next(FOLDERS)))


def command(*words: Any, env: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds and peak megabytes of the real command."""
    started = time.perf_counter()
    arguments = [sys.executable, "-m", "simlab", *map(str, words)]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        arguments, stdout=quiet, stderr=quiet, env={**os.environ, **(env or {})}
    )
    seconds, peak = 0.0, 0
    while process.poll() is None:
        # A child's own rusage would start at this process's size, so its status is read instead.
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
        peak = int(status[0]) if status else peak
        time.sleep(0.01)
        seconds = time.perf_counter() - started
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    return seconds, peak / 1024


def untrained() -> dict[str, str]:
    """The environment of a command that finds its code compiled, and no learner trained."""
    cache = next(FOLDERS)
    cache.mkdir()
    for folder in cache_root().iterdir():
        if folder.name != "players":
            (cache / folder.name).symlink_to(folder)
    return {"SIMLAB_CACHE": str(cache)}
