"""Measures table games against their targets. `learner.py` has how well they are learned.

python benchmarks/table_games.py [SECTION]... [--seed N] [--training X] [--cache FOLDER]

`scripted` takes a few seconds, and `ranking` about a quarter of an hour on two cores.
dominion_ranks.csv is the 2025 ThunderDominion poll of expert players, best first, from
github.com/randomtruffles/domi.link.
"""

import argparse
import logging
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from learner import DEALS, SCRATCH, Options, run
from scipy.stats import spearmanr
from table_twins import EXAMPLES, GAMES

from simlab.adapters.registry import game_of
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups

DOMINION = EXAMPLES / "dominion.py"
SCRIPTED_GAMES, RANKING_DEALS, SHARE_DENIED = 1000, 6000, 0.2


def games_per_second(play: Callable[[int], object]) -> float:
    play(SCRIPTED_GAMES // 10)
    started = time.process_time()
    play(SCRIPTED_GAMES)
    return SCRIPTED_GAMES / (time.process_time() - started)


def scripted(_: Options) -> Iterator[str]:
    """Two players of Big Money, in random kingdoms of the base set."""
    from pyminion.bots.examples import BigMoney
    from pyminion.expansions.base import base_set
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    logging.getLogger().setLevel(logging.WARNING)
    game = Game([BigMoney("first"), BigMoney("second")], [base_set], log_stdout=False)
    theirs = games_per_second(lambda games: Simulator(game, games).run())
    setup = Setups(Part(game=str(DOMINION), policies=["big_money"])).make({"players": 2})
    engine = game_of(setup).engine(setup)
    ours = games_per_second(lambda games: engine.play(0, range(games), False))
    yield f"{ours:,.0f} games/s, and pyminion {theirs:,.0f}: {ours / theirs:.2f}x (target 2x)"


def both_ways(setup: Any, cards: Sequence[str], deals: range) -> tuple[list[Any], float]:
    """Each seat is denied some cards, and then they swap. Also the core-seconds."""
    game, [player], rows, started = game_of(setup), setup.lineup, [], time.process_time()
    for deal in deals:
        luck = random.Random(deal)
        denied = [[card for card in cards if luck.random() < SHARE_DENIED] for _ in range(2)]
        lineup = tuple(game.forbidding(player, own) for own in denied)
        shares = []
        for order in (lineup, lineup[::-1]):
            # An even deal seats the line-up in its order.
            engine: Any = game.engine(replace(setup, lineup=order))
            ending, _ = engine._play_to_the_end(engine._session(DEALS), engine._bots(), 2 * deal)
            shares.append(ending.result.shares[0])
        kingdom = {item for _, _, item in ending.picks}
        signs = [(card in kingdom) * ((card in denied[1]) - (card in denied[0])) for card in cards]
        rows.append([*signs, (shares[0] - shares[1]) / 2])
    return rows, time.process_time() - started


def ranking(options: Options) -> Iterator[str]:
    played, minutes = run(DOMINION, 2, "learned,big_money", 400, options)
    (card,) = played.plan.games["dominion"].report_cards
    seats = played.table("players")
    wins = seats[seats["policy"] == "learned"]["win_share"].mean()
    yield f"learned wins {wins:.0%} against big_money; plans: {card.plans}"
    setup = played.plan.arms[0].setup
    setup = replace(setup, lineup=setup.lineup[:1])
    ranks = pd.read_csv(GAMES / "dominion_ranks.csv").set_index("name")["rank"]
    parts = (range(job, RANKING_DEALS, options.jobs) for job in range(options.jobs))
    jobs = (joblib.delayed(both_ways)(setup, list(ranks.index), part) for part in parts)
    done = joblib.Parallel(options.jobs)(jobs)
    rows = np.array([row for own, _ in done for row in own], float)
    minutes += sum(seconds for _, seconds in done) / 60
    signs, gains = rows[:, :-1], rows[:, -1]
    worth = np.linalg.lstsq(signs, gains, rcond=None)[0]
    error = np.sqrt(np.diag(np.linalg.inv(signs.T @ signs)) * np.var(gains - signs @ worth)).mean()
    in_order = pd.Series(100 * worth, ranks.index).sort_values(ascending=False)
    yield ", ".join(f"{name} {loss:.0f} (#{ranks[name]})" for name, loss in in_order.items())
    yield (
        f"Spearman {-spearmanr(worth, ranks)[0]:.2f} with the experts (target 0.5), each card to "
        f"{196 * error:.1f} points, in {minutes:.0f} core-minutes (target 30)"
    )


SECTIONS = {section.__name__: section for section in (scripted, ranking)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    parser.add_argument("--seed", type=int, default=202)
    parser.add_argument("--training", type=float, default=3)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--cache", default=str(Path(SCRATCH.name, "cache")))
    arguments = parser.parse_args()
    os.environ["SIMLAB_CACHE"] = arguments.cache
    for section in arguments.sections:
        for line in SECTIONS[section](arguments):
            print(f"{section}: {line}", flush=True)
