"""What a game that comes with simlab adds to its review, as its extra `review`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from simlab.engine.setup import Setup
from simlab.games.registry import BUILT_IN, find_game
from simlab.stats.measures import Measure
from simlab.studies.cards.trials import TAKE_RATE
from simlab.studies.review.probe import Check, Lever, Probe


@dataclass(frozen=True, kw_only=True)
class Hints:
    checks: tuple[Check, ...] = ()
    probes: tuple[type[Probe], ...] = ()
    #: By card, how often it is of use. Then the same in words, for a card and a share.
    use: Measure = TAKE_RATE
    use_in_words: str = "{card} is taken in {share} of its chances"
    #: The settings that a cure may move. By default, all that the game declares.
    settings: tuple[str, ...] | None = None
    #: Further cures for a problem. Files that they need go into the folder.
    levers: Callable[[Probe, Setup, Path], Iterable[Lever]] = lambda *_: ()
    #: Whether its players are the best that could be found, and not a model of people.
    plays_to_the_limit: bool = True


def hints_of(game: str) -> Hints:
    """Reading a run executes nothing from it, so only a built-in game is asked."""
    return find_game(game).extra("review", Hints()) if game in BUILT_IN else Hints()
