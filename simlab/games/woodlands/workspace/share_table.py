"""Plays chapters without storing a run, for their shares of the maximum."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simlab.engine.game import PolicyFailure
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.games.woodlands.analysis.measures import share_of_maximum
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.engine import WoodlandsEngine


class Table:
    """A table of players, who play those chapters on ever new deals."""

    def __init__(self, setup: Setup, chapters: Sequence[str], seed: int) -> None:
        self.engine, self._seed, self.deals_played = WoodlandsEngine(setup, chapters), seed, 0
        puzzles = [printed_puzzle(setup.components, setup.settings, name) for name in chapters]
        self._maxima = {
            column: np.array([[puzzle.maximum(part)] for puzzle in puzzles])
            for column, part in (("max_points", "story"), ("max_bonus", "expert"))
        }

    def shares(self, boards: int) -> Any:
        """By deal, chapter and seat, for about so many boards of each chapter."""
        deals = range(self.deals_played, self.deals_played + boards // self.engine.setup.players)
        self.deals_played = deals.stop
        try:
            points = self.engine.run(self._seed, deals).chapters["points"]
        except PolicyFailure as failure:
            raise SimlabError(failure.explanation) from None
        rows: Any = {"points": points, **self._maxima}
        return share_of_maximum(rows)
