"""Reviews whole games at the usual effort, and says what was found, in what time and memory.

python benchmarks/reviews.py [SECTION]... [--seeds 1,2,3] [--flaws 1,2] [--keep FOLDER]

A review takes about six minutes on two cores. The seeds change the deals. They share one training,
so only a game's first review is timed with it. Memory is that of all processes, and needs Linux.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from measuring import SCRATCH, untrained

import simlab

HERE = Path(__file__).parent
#: Each gives no points, and is then made to give 3.
CHEAP_CARDS = ("Black 1a", "Blue 1e", "Red 1g", "Green 1b", "White 1d")
Options = argparse.Namespace


def megabytes(pid: int) -> list[float]:
    """Of it and each of its descendants. Shared pages are shared out."""
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for file in lists for child in file.read_text().split()]
        return [int(own) / 1024, *(size for child in children for size in megabytes(child))]
    return [0]


def review(game: Path | str, name: str, options: Options, *words: Any) -> tuple[simlab.Run, str]:
    """Also its time and memory, in words."""
    out, started = options.keep / name, time.perf_counter()
    peak = largest = 0.0
    shutil.rmtree(out, ignore_errors=True)
    command = [sys.executable, "-m", "simlab", "review", game, "--jobs", 2, "--out", out, *words]
    with out.with_suffix(".log").open("w") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            sizes = megabytes(process.pid)
            peak, largest = max(peak, sum(sizes)), max(largest, *sizes)
            time.sleep(0.5)
    if process.returncode:
        sys.exit(out.with_suffix(".log").read_text())
    run, minutes = simlab.load(out), (time.perf_counter() - started) / 60
    memory = f"{peak:.0f} MB ({largest:.0f} in one process)"
    return run, f"{run.games_played:,} games, {minutes:.1f} minutes, {memory}"


def copied(source: Path, name: str, options: Options) -> Path:
    """The game's file, beside its lists in a folder of their own."""
    folder = options.keep / f"{name}-game"
    folder.mkdir(exist_ok=True)
    for file in source.parent.glob(f"{source.stem}*.*"):
        shutil.copy(file, folder)
    return folder / source.name


def without_scripts(name: str, options: Options) -> Path:
    game = copied(HERE / "games" / f"{name}.py", name, options)
    game.write_text(f"{game.read_text()}\n{name.capitalize()}.policies = {{}}\n")
    return game


def problems(run: simlab.Run) -> str:
    rows = simlab.results(run).get("problems")
    told = [] if rows is None else [f"{row.problem} ({row.result})" for row in rows.itertuples()]
    warnings = (warning for game in run.plan.games.values() for warning in game.warnings)
    return " ".join([*(told or ["No problem."]), *warnings])


def built_in(options: Options) -> Iterator[str]:
    for game in ("into-the-woods", "woodlands"):
        for seed in options.seeds:
            run, cost = review(game, f"{game}-{seed}", options, "--seed", seed)
            yield f"{game}, seed {seed}: {problems(run)} {cost}"


def dominion(options: Options) -> Iterator[str]:
    game = without_scripts("dominion", options)
    for seed in options.seeds:
        run, cost = review(game, f"dominion-{seed}", options, "--players", 2, "--seed", seed)
        kingdom = simlab.results(run)["cards"].query("not staple")["card"]
        yield f"seed {seed}: best are {', '.join(kingdom[:4])}. {problems(run)} {cost}"


def splendor(options: Options) -> Iterator[str]:
    """Seed 0 leaves the game as it is."""
    game = without_scripts("splendor", options)
    for seed in options.seeds:
        card = CHEAP_CARDS[seed % len(CHEAP_CARDS)]
        flaw = ["--set", f"card.{card}.points=3"] if seed else []
        run, cost = review(game, f"splendor-{seed}", options, "--players", 2, "--seed", seed, *flaw)
        cards = simlab.results(run)["cards"].dropna(subset="estimate")
        reach = 100 * (cards["high"] - cards["low"]).median() / 2
        ranked = f"{len(cards)} cards are ranked to {reach:.1f} points"
        changed = f"seed {seed}, {card if seed else 'nothing'} changed"
        yield f"{changed}: {ranked}, {cards['card'].iloc[0]} first. {problems(run)} {cost}"


def planted(options: Options) -> Iterator[str]:
    flaws = tomllib.loads((HERE / "planted_flaws.toml").read_text())["flaw"]
    for number in options.flaws or range(1, len(flaws) + 1):
        flaw, name = flaws[number - 1], f"flaw-{number}"
        game = copied(HERE.parent / "examples" / f"{flaw['game']}.py", name, options)
        file = game.with_name(flaw["file"])
        file.write_text(file.read_text().replace(flaw["old"], flaw["new"]))
        run, cost = review(game, name, options, "--players", flaw["players"])
        yield f"{number}, {flaw['game']}, about {flaw['about']}: {problems(run)} {cost}"


def numbers(text: str) -> list[int]:
    return list(map(int, text.split(",")))


SECTIONS = {section.__name__: section for section in (dominion, splendor, planted, built_in)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    parser.add_argument("--seeds", type=numbers, default=[1, 2, 3])
    parser.add_argument("--flaws", type=numbers)
    parser.add_argument("--keep", type=Path, help="Keeps the runs there, and uses the usual cache.")
    given = parser.parse_args()
    if not given.keep:
        os.environ |= untrained()
    given.keep = given.keep or Path(SCRATCH.name)
    given.keep.mkdir(parents=True, exist_ok=True)
    for section in given.sections:
        for line in SECTIONS[section](given):
            print(f"{section}: {line}", flush=True)
