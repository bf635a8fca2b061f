"""What a game offers, as its extra `scorer`, for `score`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from simlab.adapters.registry import plug_ins
from simlab.workspace.game_files import Given, peek_toml

Scores = list[dict[str, Any]]


@dataclass(frozen=True)
class Scorer:
    #: The top-level key by which its TOML files are known.
    key: str
    #: What `--json` prints, and the same in words.
    score: Callable[[Path, Given], Scores]
    lines: Callable[[Scores], Iterable[str]]


@runtime_checkable
class HasScorer(Protocol):
    def scorer(self) -> Scorer: ...


def scorer_for(path: Path) -> Scorer:
    """If the file is no game's, the first scorer will say what is wrong with it."""
    scorers = [game.scorer() for game in plug_ins(HasScorer).values()]
    keys = peek_toml(path)
    return next((scorer for scorer in scorers if scorer.key in keys), scorers[0])
