"""A check says what the screening must play for it, and what it suspects from those games."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.studies.design import Treatments
from simlab.studies.hypothesis import Hypothesis, Note
from simlab.studies.sample import Sample


class Check(NamedTuple):
    treatments: Callable[[Game, Setup], Treatments]
    #: Give a hypothesis even if all looks well: only measuring it can make the check fine.
    hypotheses: Callable[[Game, Sample], Iterable[Hypothesis | Note]]
    #: The classes of those hypotheses, by which a stored run is read.
    kinds: tuple[type[Hypothesis], ...]
    #: Otherwise it is made at the fullest table alone.
    at_every_count: bool = False
