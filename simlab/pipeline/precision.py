"""Plays on until a study's intervals are narrow enough.

Stopping depends on the intervals' width, never on where they lie, and every look is at a
complete prefix of the deals. That keeps their coverage.
"""

import math

import pandas as pd

from simlab.experiment.builder import games_for
from simlab.experiment.plan import Study
from simlab.runner.playing import play_missing
from simlab.stats.learners import BEYOND_CHANCE
from simlab.stats.measures import SHARE
from simlab.stats.scope import Scope
from simlab.store.run import Run
from simlab.store.writer import RunWriter
from simlab.studies.registry import load_study

#: Early widths are rough guides, so no look is more than this many times the last.
_MOST_GROWTH = 8
_LEAST_GROWTH = 1.1
#: With no share to narrow, as when no game has a winner, more games would not help.
_NOTHING_KNOWN = 0.5
#: Once the luck of training takes this much of the wanted width, games would only creep up on it.
_OUT_OF_REACH = 0.8


def next_look(games: int, half_width: float, wanted: float, cap: int) -> int:
    """`games` again, when it is time to stop."""
    if half_width <= wanted or games >= cap:
        return games
    growth = min(_MOST_GROWTH, max(_LEAST_GROWTH, 1.05 * (half_width / wanted) ** 2))
    return min(cap, math.ceil(games * growth))


def refine(writer: RunWriter, study: Study, workers: int) -> None:
    assert study.part.precision is not None
    arms = [writer.plan.games[study.game].arms[index] for index in study.arm_indexes]
    study.outcome = {}
    while True:
        games, shares = max(arm.games for arm in arms), _shares(Run(writer.folder), study)
        width, wanted, cap = _widest(shares), study.part.precision, study.part.max_games
        if needs_learners := _training_luck(shares) >= _OUT_OF_REACH * wanted:
            cap = games_for(wanted, cap)  # all that the deals alone would need
        more = next_look(games, width, wanted, cap)
        only_repeats = all(0 < arm.distinct_games <= games for arm in arms)
        if more == games or width == _NOTHING_KNOWN or only_repeats:
            break
        for arm in arms:
            arm.games = more
        play_missing(writer, workers)
    study.outcome = {"half_width": width, "precision_reached": width <= wanted}
    if needs_learners and width > wanted:
        study.outcome["needs_learners"] = True
    writer.save_plan()


def _shares(run: Run, study: Study) -> pd.DataFrame:
    """The shares in the study's first table.

    Shares among few of the games, such as winners' levels when most are capped, do not count.
    """
    tables = (
        load_study(study.kind).analyse(Scope(run, study, study.cells, study.part.targets)).tables
    )
    table = next(iter(tables.values()), None)
    if table is None:
        return pd.DataFrame()
    shares = table[table["unit"] == SHARE]
    return shares[shares["deals"] >= shares["deals"].max() / 10]


def _widest(shares: pd.DataFrame) -> float:
    """Half the widest interval."""
    return _NOTHING_KNOWN if shares.empty else float((shares["high"] - shares["low"]).max() / 2)


def _training_luck(shares: pd.DataFrame) -> float:
    """The half width that no number of games would remove."""
    if "learners" not in shares:
        return 0.0
    disputed = shares[shares["learners_chance"] < BEYOND_CHANCE / len(shares)]
    return max(disputed["training_luck"], default=0.0)
