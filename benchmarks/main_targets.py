"""The main targets for speed and memory. Where two things are compared, they take turns."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
from against_open_spiel import open_spiel_games
from measuring import FOLDERS, SCRIPTED, TURNS, Rows, command, play, timed, untrained

from simlab.adapters.registry import find_game
from simlab.players.weights import weights_of
from simlab.runner import result_cache
from simlab.runner.training import Course, training
from simlab.runner.training_groups import default_rules

WOODS = "into-the-woods"
#: For what takes ten seconds or more.
FEW_TURNS = 3


def open_spiel_steps_per_second() -> float:
    import pyspiel

    game = pyspiel.load_game("crazy_eights")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    states = [game.new_initial_state() for _ in range(10_000)]
    spent, _ = timed(lambda: [pyspiel.evaluate_bots(s, bots, n) for n, s in enumerate(states)])
    return sum(len(state.history()) for state in states) / spent


def random_decisions() -> Rows:
    turns = []
    for _ in range(TURNS):
        seconds, run = play(WOODS, 16_384, policies="random")
        decisions = run.table("games")["decisions"].sum()
        turns.append((decisions / seconds, open_spiel_steps_per_second()))
    ratio, (decisions, steps) = median(a / b for a, b in turns), np.median(turns, axis=0)
    figure = f"{ratio:.1f}x ({decisions / 1e6:.1f} M against {steps / 1e6:.1f} M)"
    yield "Into the Woods decisions/s against OpenSpiel's `crazy_eights` steps/s", "6x", figure


def seconds_to_play(game: str, keys: Mapping[str, Any], workers: int) -> float:
    return play(game, 4096, workers, **keys)[0]


def seconds_to_train(workers: int, learners: int = 4) -> float:
    """A stage for each learner, with nothing cached."""
    game, cache = find_game(WOODS), next(FOLDERS)
    shipped = game.shipped_weights(4)
    assert shipped, "the game ships weights for four players"
    start = weights_of(shipped.read_bytes())
    course = Course((default_rules(game, 4),), start, length=1, learners=learners, seed=0)
    with (
        patch.object(result_cache, "_path", cache.joinpath),
        training(game, workers, learners, "for a stage") as courses,
    ):
        return timed(lambda: courses.run([course]))[0]


def two_workers() -> Rows:
    cases: dict[str, Callable[[int], float]] = {
        "playing Into the Woods": partial(seconds_to_play, WOODS, {}),
        "playing Woodlands": partial(seconds_to_play, "woodlands", {"set": {"story": "robin"}}),
        "training": seconds_to_train,
    }
    seconds_to_train(1, learners=1)  # to compile
    for name, seconds in cases.items():
        speed_up = median(seconds(1) / seconds(2) for _ in range(FEW_TURNS))
        yield f"Two workers against one, {name}", "1.8x", f"{speed_up:.2f}x"


def comparison() -> Rows:
    play(WOODS, 1)
    seconds_to_train(1, learners=1)  # both to compile
    words, cache = ("compare", WOODS, "copies.potion=6", "--precision", 0.01), untrained()
    for name, target in (("training included", "60 s"), ("once trained", "30 s")):
        seconds, peak = command(*words, "--out", next(FOLDERS), env=cache)
        yield f"A comparison to 1 point with `learned`, {name}", target, f"{seconds:.0f} s"
        yield "Its peak memory", "600 MB", f"{peak:.0f} MB"


def short_runs() -> Rows:
    for game in (WOODS, "woodlands"):
        words = ("run", game, "--games", 100)
        _, *cached = (command(*words, "--out", next(FOLDERS))[0] for _ in range(1 + TURNS))
        yield f"`simlab run {game} --games 100`", "3 s", f"{median(cached):.1f} s"


def memory() -> Rows:
    """The commands with the most rows, at ten times their usual games. `random` plays longest."""
    cases = {
        "`run --detail` with `random`": (100_000, "run", WOODS, "--policies", "random", "--detail"),
        "`cards` with `adaptive`": (100_000, "cards", *SCRIPTED),
        "`run` of Dracula": (10_000, "run", "woodlands", "--set", "story=dracula"),
    }
    play(WOODS, 1, policies="adaptive,random")
    play("woodlands", 1)  # both to compile
    for name, (games, *words) in cases.items():
        out = next(FOLDERS)
        run = (*words, "--players", 4, "--games", games, "--out", out)
        steps = (run, ("report", out, "--out", out / "report.html"))
        figure = ", ".join(f"{command(*step)[1]:.0f} MB" for step in steps)
        yield f"Peak memory of {name}, {games:,} games, and of its `report`", "600 MB", figure


SECTIONS = (open_spiel_games, random_decisions, two_workers, comparison, short_runs, memory)
