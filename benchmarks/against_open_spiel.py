"""Sets simlab beside OpenSpiel on the same games. It takes about two minutes of one core.

python benchmarks/against_open_spiel.py [PART]...

The parts are named at the end of this file.
Times are this thread's CPU seconds. The two sides take turns, and a ratio is the turns' median.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any
from unittest.mock import patch

import numpy as np
import open_spiel.python.games  # noqa: F401  (it registers python_tic_tac_toe)
import pyspiel
from open_spiel.python.algorithms import mcts

from simlab.engine.loop import Result
from simlab.players.search import MOVES_PER_SIMULATION

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from harness.side_by_side import engine_of, side_by_side

GAMES = {"connect_four": "compiled/connect_four.py", "pig": "compiled/pig.py"}
TURNS, SECONDS_PER_TURN = 7, 0.25
SIMULATIONS = 1000
#: For each game: the simulations per decision, and the games.
MATCHES = {"connect_four": (1000, 300), "pig": (500, 300)}
#: That of OpenSpiel's own example, for results from -1 to 1.
EXPLORATION = 2.0
Rows = Iterator[tuple[str, str, str]]
#: Does some work for a seed, and gives how much.
Work = Callable[[int], int]


def rate(work: Work, seeds: Iterator[int]) -> float:
    done, started = 0, time.thread_time()
    while (spent := time.thread_time() - started) < SECONDS_PER_TURN:
        done += work(next(seeds))
    return done / spent


def compared(ours: Work, theirs: Work) -> str:
    ours(0), theirs(0)
    our_seeds, their_seeds = count(1), count(1)
    turns = [(rate(ours, our_seeds), rate(theirs, their_seeds)) for _ in range(TURNS)]
    ratio, (own, other) = median(a / b for a, b in turns), np.median(turns, axis=0)
    return f"{ratio:.1f}x ({own:,.0f} against {other:,.0f})"


def in_cpp(call: Callable[[], Any]) -> Any:
    """Makes the call, and raises if any Python runs within it."""
    frames = []
    sys.setprofile(lambda frame, event, _: frames.append(frame) if event == "call" else None)
    try:
        result = call()
    finally:
        sys.setprofile(None)
    if frames:
        raise RuntimeError(f"OpenSpiel called back into Python: {frames[0]}")
    return result


def our_games(engine: Any, seed: int) -> int:
    return len(engine.play(seed, range(8192), False)["games"]["deal"])


def their_games(name: str, seed: int) -> int:
    """A search of one simulation plays all of its evaluator's random games from the start.

    That is OpenSpiel's quickest loop: `evaluate_bots` returns to Python after each game.
    """
    games, start = 1000, pyspiel.load_game(name).new_initial_state()
    in_cpp(partial(cpp_search(name, 1, seed, games).mcts_search, start))
    return games


def random_play() -> Rows:
    for name, file in GAMES.items():
        figure = compared(partial(our_games, engine_of(file, "random")), partial(their_games, name))
        yield f"Random games/s, {name}, against OpenSpiel's C++ loop", "5x", figure


def cpp_search(name: str, simulations: int, seed: int, rollouts: int = 1) -> Any:
    evaluator, megabytes = pyspiel.RandomRolloutEvaluator(rollouts, seed), 1000
    game = pyspiel.load_game(name)
    return pyspiel.MCTSBot(game, evaluator, EXPLORATION, simulations, megabytes, True, seed, False)


def python_search(name: str, simulations: int, seed: int) -> Any:
    luck = np.random.RandomState(seed)
    evaluator, game = mcts.RandomRolloutEvaluator(1, luck), pyspiel.load_game(name)
    return mcts.MCTSBot(game, EXPLORATION, simulations, evaluator, solve=True, random_state=luck)


def their_simulations(name: str, make_bot: Any, seed: int) -> int:
    """In a game against itself."""
    bot, luck = make_bot(name, SIMULATIONS, seed), np.random.RandomState(seed)
    state, simulations = pyspiel.load_game(name).new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node() or len(state.legal_actions()) == 1:
            state.apply_action(luck.choice(state.legal_actions()))
            continue
        search = partial(bot.mcts_search, state)
        root = in_cpp(search) if make_bot is cpp_search else search()
        simulations += root.explore_count
        state.apply_action(root.best_child().action)
    return simulations


@contextmanager
def memories_of(engine: Any) -> Iterator[list[Any]]:
    """Those of the searches that it seats meanwhile, which tell of their last decision."""
    memories, new_memory = [], engine.new_memory

    def kept(thinker: Any) -> Any:
        memories.append(new_memory(thinker))
        return memories[-1]

    with patch.object(engine, "new_memory", kept):
        yield memories


def our_simulations(engine: Any, seed: int) -> int:
    """In a game against itself. Only those are counted that it really plays."""
    simulations = 0
    with memories_of(engine) as memories:
        for _ in paused_game(engine, seed):
            for memory in memories:
                simulations, memory.played = simulations + memory.played, 0
    return simulations


def paused_game(engine: Any, seed: int) -> Iterator[None]:
    if engine.compiled:
        batch = engine.batch(seed, range(1))
        batch.session.pauses_after_moves = batch.session.state.is_hasty = True  # hasty, as in a run
        return engine.steps(batch)
    return engine._steps(engine._watched(seed), engine._bots(), 0, Result.in_python())


def search_speed() -> Rows:
    for name, file in GAMES.items():
        # Without `scores()` it plays every game to its end, as OpenSpiel's search does.
        engine = engine_of(file, "search", simulations=SIMULATIONS)
        theirs = partial(their_simulations, name, cpp_search)
        figure = compared(partial(our_simulations, engine), theirs)
        yield f"`search` simulations/s, {name}, against OpenSpiel's C++ MCTS", "3x", figure


def our_share(name: str, engine: Any, simulations: int, deal: int) -> float:
    """Our search plays fewer simulations if they are long. Theirs is then given as many."""
    their_seat, seeds = deal % 2, count(deal * 1000)

    def their_action(state: Any) -> int:
        ours = memories[1 - their_seat]
        was_cut_short = ours.moves >= simulations * MOVES_PER_SIMULATION
        budget = ours.played if was_cut_short else simulations
        return cpp_search(name, budget, next(seeds)).step(state)

    with memories_of(engine) as memories:
        *_, (_, _, end) = side_by_side(name, engine, deal, (their_seat, their_action))
    return (1 - end.returns()[their_seat]) / 2


def search_strength() -> Rows:
    for name, (simulations, games) in MATCHES.items():
        engine = engine_of(GAMES[name], "search", simulations=simulations)
        shares = [our_share(name, engine, simulations, deal) for deal in range(games)]
        mean, margin = fmean(shares), 1.96 * stdev(shares) / math.sqrt(games)
        figure = f"{mean:.0%} ({mean - margin:.0%} to {mean + margin:.0%}) of {games} games"
        yield f"Its win share against that MCTS at equal simulations, {name}", "50%", figure


def plain_search() -> Rows:
    engine = engine_of("tic_tac_toe.py", "search", simulations=SIMULATIONS)
    theirs = partial(their_simulations, "python_tic_tac_toe", python_search)
    figure = compared(partial(our_simulations, engine), theirs)
    yield "`search` simulations/s, plain tic-tac-toe, against OpenSpiel's Python MCTS", "2x", figure


PARTS = {part.__name__: part for part in (random_play, search_speed, search_strength, plain_search)}


def open_spiel_games() -> Rows:
    for part in PARTS.values():
        yield from part()


if __name__ == "__main__":
    print("| Measure | Target | Measured |\n| --- | --- | --- |")
    for part_name in sys.argv[1:] or PARTS:
        for row in PARTS[part_name]():
            print(f"| {' | '.join(row)} |", flush=True)
