"""Advice to play more games is given only where someone might follow it."""

import pandas as pd

from simlab.report.document import verdicts
from simlab.stats.finding import Standing


def test_more_than_a_million_games_are_not_advised():
    needed = [1_000_000, 27_000_000, None]
    undecided = {"verdict": Standing.OPEN, "is_real": False, "stands_out": False}
    frame = pd.DataFrame({"games_needed": needed, **undecided})
    assert verdicts(frame).tolist() == [
        f"{Standing.OPEN} (~1,000,000 games)",
        Standing.OPEN,
        Standing.OPEN,
    ]
