"""What a learner of a plain game keeps beside its networks."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simlab.engine.setup import MAX_LEARNERS, Setup
from simlab.engine.turns import State
from simlab.players.view_reader import ViewReader
from simlab.players.vocabulary import Vocabulary
from simlab.players.weights import Arrays

_RASHNESS = 0.75


def settings_of(setup: Setup) -> dict[str, Any]:
    """All that tells set-ups apart. A card list counts as one word."""
    files = {f"components.{key}": source.digest for key, source in setup.components.items()}
    return {**setup.settings, **files}


@lru_cache(maxsize=2 * MAX_LEARNERS)
def _finished_reader(names: bytes, scales: bytes, thread: int) -> ViewReader:
    """A reader is slow until it has met the game's values, so all of a thread's games share it."""
    arrays = {"inputs": np.frombuffer(names, np.uint8), "scales": np.frombuffer(scales)}
    return ViewReader(Vocabulary(arrays, grows=False))


class Language:
    """What one network's inputs and outputs mean."""

    def __init__(self, arrays: Arrays, grows: bool) -> None:
        if grows or "inputs" not in arrays:
            self.reader = ViewReader(Vocabulary(arrays, grows))
        else:
            names, scales = arrays["inputs"].tobytes(), arrays["scales"].tobytes()
            self.reader = _finished_reader(names, scales, threading.get_ident())
        #: The settings that it is shown: those that differed in its training.
        self.setting_keys: list[str] = arrays["settings"].tolist() if "settings" in arrays else []
        #: The points that an output of 1 stands for, in a game that is played for them.
        self.unit = float(arrays.get("unit", 1))
        self.shown_settings = b""

    def show(self, settings: Mapping[str, Any]) -> None:
        shown = {key: settings.get(key) for key in self.setting_keys}
        self.shown_settings = self.reader.settings(shown)

    def saved(self) -> Arrays:
        own = {"settings": np.array(self.setting_keys, dtype=str), "unit": np.array(self.unit)}
        return self.reader.vocabulary.saved() | own


class Choice(NamedTuple):
    """A decision made in practice."""

    #: The inputs of the view, and of the option that was taken.
    view: bytes
    option: bytes
    options: int
    seat: int
    #: For each seat: its score, and the network's output for the option that seemed best.
    so_far: list[float]
    best_outlook: list[float]
    strayed: bool


class Opening(NamedTuple):
    """A practice game begins rashly, to reach the positions that good rivals never lead to."""

    choices: int
    usual_exploration: float

    def exploration(self, choices_made: int) -> float:
        return _RASHNESS if choices_made < self.choices else self.usual_exploration


@dataclass
class Reading:
    #: An array that holds the memory's `Brain`. Numba takes in an array much faster than a record.
    brains: Any
    #: (state, seat): the game's `features`, or else its view.
    sight: Callable[[State, int], Any]
    settings: Mapping[str, Any]
    plays_for_score: bool
    open_information: bool
    can_redraw: bool
    languages: list[Language] = field(default_factory=list)
    #: The inputs of the view and of each option, the outputs for each option, and the scores.
    last_glance: Any = None
    #: In practice: the learner's choices in the last game, all its moves, and those imagined.
    choices: list[Choice] = field(default_factory=list)
    moves: int = 0
    rivals_tries: int = 0
    opening: Opening = field(init=False)

    def load(self, learners: Sequence[Arrays], grows: bool = False) -> None:
        self.languages = [Language(arrays, grows) for arrays in learners]
        self.turn_to(self.settings)

    def turn_to(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings
        for language in self.languages:
            language.show(settings)

    def may_look_ahead(self, samples: int) -> bool:
        """Where something is hidden, even one move on a true copy may give it away."""
        return self.can_redraw if samples > 1 else self.open_information
