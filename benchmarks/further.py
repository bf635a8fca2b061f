"""Further measures of speed and memory. Together they take most of an hour."""

import json
import sys
import tomllib
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from measuring import FOLDERS, SCRIPTED, TURNS, Rows, command, play, timed, untrained

from simlab.compile.jit import EntryPoint
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.data.loading import chapter_names, load
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.scoring.bench import Bench, Trial
from simlab.games.woodlands.scoring.loading import load_tile_sets

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))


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


def reference_game() -> Rows:
    from harness.reference_play import play_random_games

    speed_ups = []
    for _ in range(TURNS):
        seconds, _ = play("into-the-woods", 16_384, policies="random")
        speed_ups.append(16_384 / seconds / (100 / timed(lambda: play_random_games(100, 1))[0]))
    figure = f"{np.median(speed_ups):.0f}x"
    yield "Into the Woods games/s against the plain-Python reference", "60x", figure


def engines() -> Rows:
    for name, games, keys in (
        ("into-the-woods", 262_144, {"policies": "adaptive"}),
        ("woodlands", 16_384, {"set": {"story": "robin"}}),
    ):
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


def memory_growth() -> Rows:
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


def memory_of_studies() -> Rows:
    """Each has ten times its usual games, and trains whatever it needs."""
    saltmarsh = Path(__file__).parent.parent / "examples" / "saltmarsh.py"
    cases: dict[str, tuple[Any, ...]] = {
        "`chapters`": ("chapters", "woodlands", "--games", 3000),
        "`review` of Into the Woods": ("review", *SCRIPTED, "--games", 10_000),
        "`review` of Woodlands": ("review", "woodlands", "--effort", 10),
        "`cards` of Saltmarsh": ("cards", saltmarsh, "--games", 20_000, "--jobs", 1),
    }
    for name, words in cases.items():
        _, peak = command(*words, "--out", next(FOLDERS), env=untrained())
        yield f"Peak memory of {name}", "600 MB", f"{peak:.0f} MB"


def reviews() -> Rows:
    """With the code compiled, and no learner trained."""
    examples, mine = Path(__file__).parent.parent / "examples", next(FOLDERS)
    draft = f"components.market={examples / 'saltmarsh_draft.csv'}"
    flaws = ("--set", draft, "--set", "seat.1.coins=3")
    cases: dict[str, tuple[Any, ...]] = {
        "Into the Woods": ("into-the-woods",),
        "Woodlands": ("woodlands",),
        "the game from `init --game`": (mine / "my_game.py",),
        "Saltmarsh with its flaws": (examples / "saltmarsh.py", *flaws),
    }
    command("init", mine, "--game")
    for game in ("into-the-woods", "woodlands"):  # to compile
        command("review", game, "--games", 2, "--out", next(FOLDERS))
    for name, words in cases.items():
        seconds, peak = command("review", *words, "--out", next(FOLDERS), env=untrained())
        yield f"A review of {name}", "5 minutes", f"{seconds / 60:.1f} minutes, {peak:.0f} MB"


def compiling() -> Rows:
    cold = {"SIMLAB_CACHE": str(next(FOLDERS))}
    run = ("run", "--games", 1, "--players", 2)
    seconds = sum(
        command(*run, game, "--out", next(FOLDERS), env=cold)[0]
        for game in ("into-the-woods", "woodlands")
    )
    yield "First compilation of both games", "60 s", f"{seconds:.0f} s"


SECTIONS = (
    *(reference_game, engines, learned, scorer, commands, pairing),
    *(memory_growth, ten_million, memory_of_studies, reviews, compiling),
)
