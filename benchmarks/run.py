"""Measures simlab against its targets, side by side in one run. Use an idle machine.

python benchmarks/run.py [GROUP]...

The groups are named at the end of this file. Peak memory is read from /proc, so it needs Linux.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from against_open_spiel import open_spiel_games

import simlab
from simlab.engine.compiling import EntryPoint
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.data.loading import chapter_names, load
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.scoring.bench import Bench, Trial
from simlab.games.woodlands.scoring.loading import load_tile_sets

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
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


def share_outside_engine(game: str, games: int, keys: Any) -> float:
    """All but the compiled code is outside: planning, making rows, parquet and writing."""
    inside, call = 0.0, EntryPoint.__call__

    def counted(entry: EntryPoint, *arguments: Any) -> Any:
        nonlocal inside
        seconds, result = timed(lambda: call(entry, *arguments))
        inside += seconds
        return result

    with patch.object(EntryPoint, "__call__", counted):
        seconds, _ = play(game, games, **keys)
    return 1 - inside / seconds


def open_spiel_steps_per_second() -> float:
    import pyspiel

    game = pyspiel.load_game("crazy_eights")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    states = [game.new_initial_state() for _ in range(10_000)]
    spent, _ = timed(lambda: [pyspiel.evaluate_bots(s, bots, n) for n, s in enumerate(states)])
    return sum(len(state.history()) for state in states) / spent


def yardsticks() -> Rows:
    """Medians of alternating turns, since a shared machine's speed drifts."""
    from harness.reference_play import play_random_games

    turns = []
    for _ in range(TURNS):
        seconds, run = play("into-the-woods", 16_384, policies="random")
        decisions = run.table("games")["decisions"].sum() / seconds
        reference = 100 / timed(lambda: play_random_games(100, 1))[0]
        turns.append((decisions, open_spiel_steps_per_second(), 16_384 / seconds / reference))
    decisions, steps, speed_up = np.median(turns, axis=0)
    figure = f"{decisions / steps:.1f}x ({decisions / 1e6:.1f} M against {steps / 1e6:.1f} M)"
    yield "Into the Woods decisions/s against OpenSpiel's `crazy_eights` steps/s", "4x", figure
    yield "Into the Woods games/s against the plain-Python reference", "60x", f"{speed_up:.0f}x"


def engines() -> Rows:
    for name, games, keys in (
        ("into-the-woods", 262_144, {"policies": "adaptive"}),
        ("woodlands", 16_384, {"set": {"story": "robin"}}),
    ):
        turns = [[play(name, games, jobs, **keys)[0] for jobs in (1, 2)] for _ in range(TURNS)]
        speed_up = np.median([one / two for one, two in turns])
        yield f"Two workers against one, {name}", "1.8x", f"{speed_up:.2f}x"
        share = share_outside_engine(name, games, keys)
        yield f"Share of a run outside the engine, {name}", "under 20%", f"{share:.0%}"
    rates = {
        s: 4096 / play("woodlands", 4096, 2, set={"story": s})[0]
        for s in ("red", "robin", "arthur", "dracula")
    }
    mean = len(rates) / sum(1 / rate for rate in rates.values())
    yield "Woodlands `family` games/s, two cores, over the stories", "1,000", f"{mean:,.0f}"
    yield (
        "Dracula's time against Red Riding Hood's",
        "under 5x",
        f"{rates['red'] / rates['dracula']:.1f}x",
    )


def learned() -> Rows:
    rates = [4096 / play("into-the-woods", 4096, 2)[0] for _ in range(TURNS)]
    yield "Into the Woods `learned` games/s, four players", "1,000", f"{np.median(rates):,.0f}"


def scorer() -> Rows:
    """On boards that `family` built, since random ones leave the hero stuck and cost nothing."""
    from reference import woodlands as reference

    components = load({})
    tiles, built = read_tiles(components["tiles"]), play("woodlands", 25)[1].table("chapters")
    compiled = plain = 0.0
    for name in chapter_names(components):
        puzzle = printed_puzzle(components, {}, name)
        layouts = [tiles.parse_layout(text) for text in built.query("chapter == @name")["layout"]]
        layouts = [
            faces for faces in layouts if max(faces) >= 0 and not set(faces) & set(range(16))
        ][:20]
        bench, trials = (
            Bench(puzzle, load_tile_sets(components["tiles"])),
            Trial.zeros(100 * len(layouts)),
        )
        trials["layout"]["faces"] = layouts * 100
        bench.score(trials[:1])
        compiled += timed(partial(bench.score, trials))[0] / len(trials)
        overlay = tomllib.loads(components[f"overlays.{name}"].text)
        positions = [
            {
                **overlay,
                "terrain": "\n".join(tiles.terrain(faces)),
                "missing_tiles": faces.count(-1),
            }
            for faces in layouts
        ]
        seconds, best = timed(
            partial(lambda some: [max(reference.outcomes(p))[0] for p in some], positions)
        )
        if best != trials["points"][: len(layouts)].tolist():
            raise RuntimeError(f"The scorers disagree on {name}")
        plain += seconds / len(layouts)
    yield (
        "Woodlands landscapes/s against the plain-Python scorer, 18 chapters",
        "150x",
        f"{plain / compiled:,.0f}x",
    )


def commands() -> Rows:
    cases: dict[str, tuple[str, list[Any]]] = {
        "`simlab --help`": ("0.4 s", ["--help"]),
        "A 100-game run of Into the Woods": ("3 s", ["run", "into-the-woods", "--games", 100]),
        "A 100-game run of Woodlands (12 arms)": ("3 s", ["run", "woodlands", "--games", 100]),
        "1,000,000 four-player games of Into the Woods, `adaptive`": (
            "30 s",
            ["run", *SCRIPTED, "--players", 4, "--games", 10**6],
        ),
        "100,000 four-player games of Woodlands": (
            "60 s",
            ["run", "woodlands", "--players", 4, "--games", 25_000],
        ),
        "A comparison to 1 point, Into the Woods, `adaptive`": (
            "10 s",
            ["compare", *SCRIPTED, "copies.potion=6", "--precision", 0.01],
        ),
        "A comparison to 1 point, Woodlands (4 stories)": (
            "60 s",
            ["compare", "woodlands", "rules.chalice_penalty=2", "--precision", 0.01],
        ),
        "`simlab demo`": ("60 s", ["demo"]),
    }
    command("demo", "--games", 1, "--out", next(FOLDERS))
    for name, (target, words) in cases.items():
        seconds: list[float] = []
        while len(seconds) < TURNS and sum(seconds) < 20:
            out = ["--out", next(FOLDERS)] if words != ["--help"] else []
            seconds.append(command(*words, *out)[0])
        yield name, target, f"{np.median(seconds):.1f} s"


def pairing() -> Rows:
    for game, change, keys in (
        ("into-the-woods", {"copies.potion": 7}, {"policies": "adaptive"}),
        ("woodlands", {"rules.chalice_penalty": 2}, {"set": {"story": "robin"}}),
    ):
        wins = play(game, 5000, 2, compare=change, **keys)[1].table("players").query("seat == 1")
        before, after = np.split(wins["win_share"].to_numpy(), 2)
        saving = (before.var() + after.var()) / (after - before).var()
        name = f"Fewer games by pairing, for seat 1's win share, {game} {json.dumps(change)}"
        yield name, "none", f"{saving:.1f}x"


def memory() -> Rows:
    def peaks(*words: Any) -> list[float]:
        out = next(FOLDERS)
        steps = ([*words, "--out", out], ["summary", out], ["report", out, "--out", out / "r.html"])
        return [command(*step)[1] for step in steps]

    four = ("run", *SCRIPTED, "--players", 4, "--games")
    sweep = ("sweep", *SCRIPTED, "--games", 2000)
    for name, small, large in (
        ("games (200,000 to 2,000,000)", (*four, 200_000), (*four, 2_000_000)),
        (
            "arms (10 to 100)",
            (*sweep, "rules.max_rounds=1..10"),
            (*sweep, "rules.max_rounds=1..100"),
        ),
    ):
        pairs = zip(peaks(*small), peaks(*large), strict=True)
        figure = ", ".join(f"{more / less:.2f}x ({more:.0f} MB)" for less, more in pairs)
        yield f"Peak memory of `run`, `summary`, `report` at 10x the {name}", "1.5x", figure


def ten_million() -> Rows:
    out = next(FOLDERS)
    run = ("run", *SCRIPTED, "--players", 4, "--games", 10**7, "--out", out)
    steps = (run, ("summary", out), ("report", out, "--out", out / "r.html"))
    figure = ", ".join(f"{command(*step)[1]:.0f} MB" for step in steps)
    yield "Peak memory of `run`, `summary`, `report` at 10,000,000 games", "1 GB", figure


def compiling() -> Rows:
    cold = {"SIMLAB_CACHE": str(next(FOLDERS))}
    run = ("run", "--games", 1, "--players", 2)
    seconds = sum(
        command(*run, game, "--out", next(FOLDERS), env=cold)[0]
        for game in ("into-the-woods", "woodlands")
    )
    yield "First compilation of both games", "60 s", f"{seconds:.0f} s"


if __name__ == "__main__":
    speeds = (yardsticks, open_spiel_games, engines, learned, scorer, commands, pairing)
    groups = {group.__name__: group for group in (*speeds, memory, ten_million, compiling)}
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Target | Measured |\n| --- | --- | --- |")
    for group in sys.argv[1:] or groups:
        for row in groups[group]():
            print(f"| {' | '.join(row)} |", flush=True)
