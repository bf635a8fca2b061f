"""A study's answer, and its tables cut by player count and variant for a report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from simlab.stats.scope import Results, Scope
from simlab.stats.wording import setting_of

if TYPE_CHECKING:
    from simlab.studies.robust.verdicts import Robustness


@dataclass
class Answer:
    scope: Scope
    results: Results
    checked: list["Robustness"] = field(default_factory=list)
    #: The one among its verdicts that warns of weak players, if any.
    weakness: str = ""
    #: All among its verdicts that warn of a wrong answer.
    warnings: list[str] = field(default_factory=list)
    #: Its first verdict, if the learned players failed their report card.
    poor_players: str = ""

    @property
    def game_title(self) -> str:
        return self.scope.run.plan.games[self.scope.study.game].title


def context_keys(answer: Answer, frame: pd.DataFrame) -> list[str]:
    return [key for key in answer.scope.cells[0].context if key in frame]


def context_columns(answer: Answer, frame: pd.DataFrame) -> dict[str, str]:
    return {key.capitalize(): key for key in context_keys(answer, frame)}


def with_table(answer: Answer, frame: pd.DataFrame) -> pd.DataFrame:
    """Adds `table`: the player count, and the story if there is one, in words."""
    contexts = frame[context_keys(answer, frame)].to_dict("records")
    return frame.assign(table=[setting_of(context) for context in contexts])


def per_table(answer: Answer, frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield from with_table(answer, frame).groupby("table", sort=False)
