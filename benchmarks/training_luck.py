"""How often an interval holds the figure that all trainings give on average.

python benchmarks/training_luck.py GAME [--seeds N] [--training X]

Each seed trains anew and plays other deals. The mean of the other seeds stands in for the truth,
which counts a little against the intervals.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import simlab
from simlab.notices import silenced


def figures(game: str, seed: int, options: argparse.Namespace, folder: Path) -> pd.DataFrame:
    dials = {"policy.learned.training": options.training, "policy.learned.training_seed": seed}
    keys = {"players": options.players, "games": options.games, "seed": seed, "set": dials}
    run = simlab.run(game, policies="learned", out=folder / str(seed), **keys)
    seat = simlab.win_rates(run).query("by == 'seat'").head(1).assign(measure="seat 1 wins")
    return pd.concat([seat, simlab.health(run)])[["measure", "estimate", "low", "high"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--training", type=float, default=0.08)
    parser.add_argument("--out", help="Keep the runs in this folder.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, silenced():
        folder = Path(options.out or scratch)
        rows = pd.concat(figures(options.game, n, options, folder) for n in range(options.seeds))
    rows = rows.reset_index(drop=True)
    estimates = rows.groupby("measure")["estimate"]
    truth = (estimates.transform("sum") - rows["estimate"]) / (options.seeds - 1)
    rows["holds"] = (rows["low"] <= truth) & (truth <= rows["high"])
    varying = rows[estimates.transform("std") > 0]
    print(varying.groupby("measure")["holds"].mean().map("{:.0%}".format).to_string())
    print(f"In all, {varying['holds'].mean():.0%} of {len(varying)} intervals hold.")


if __name__ == "__main__":
    main()
