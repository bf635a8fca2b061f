"""What a game that comes with simlab adds to its review."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from simlab.adapters.registry import plug_in
from simlab.engine.setup import Setup
from simlab.studies.cures import Lever
from simlab.studies.hypothesis import Hypothesis
from simlab.studies.review.check import Check


@dataclass(frozen=True, kw_only=True)
class ReviewHooks:
    checks: tuple[Check, ...] = ()
    #: The settings that a cure may move. By default, all that the game declares.
    settings: tuple[str, ...] | None = None
    #: Further cures for a problem. Files that they need go into the folder.
    levers: Callable[[Hypothesis, Setup, Path], Iterable[Lever]] = lambda *_: ()
    #: Whether its players are the best that could be found, and not a model of people.
    plays_to_the_limit: bool = True


@runtime_checkable
class HasReview(Protocol):
    def review(self) -> ReviewHooks: ...


def hooks_of(game: str) -> ReviewHooks:
    return found.review() if (found := plug_in(game, HasReview)) else ReviewHooks()
