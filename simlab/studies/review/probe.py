"""A probe is one suspicion, which can be put to any sitting: first, afresh, or under a cure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.stats.estimates import Estimate
from simlab.stats.headlines import ROUNDS
from simlab.studies.review.budget import SCREENING
from simlab.studies.review.sitting import Sitting, Trial

WRONG, FINE, UNSETTLED, UNCHECKED = "wrong", "fine", "unsettled", "not checked"
_MOST_CHANGE_OF_LENGTH = 0.4
#: An effect is small if it seems under the margin, and is surely under this many.
SURELY_UNDER = 2
#: Trials, each with its weight in sharing out the games.
Trials = Mapping[Trial, float]


@dataclass(frozen=True, kw_only=True)
class Reading:
    #: Above 0 is bad. It is a problem if it surely exceeds `allowed`, and seems to reach `margin`.
    effect: Estimate
    margin: float
    allowed: float = 0
    unit: str
    #: The problem in a few words, and what was seen, each without a full stop.
    problem: str
    evidence: str
    #: What to say if there is no problem.
    all_clear: str
    #: The largest effect of its kind, such as any seat's edge. A cure must bring this down.
    largest: Estimate | None = None
    #: What a small effect is surely under, if not twice the margin.
    surely_under: float | None = None
    #: What to add if a cure is confirmed, in place of the usual words on what remains.
    afterword: str = ""
    #: Why a confirmed effect is nothing wrong with the game.
    excuse: str = ""
    #: How a cure has gone too far.
    overdone: str = ""

    @property
    def worst(self) -> Estimate:
        return self.largest or self.effect

    @property
    def is_small(self) -> bool:
        ceiling = self.surely_under or SURELY_UNDER * self.margin
        return self.worst.value < self.margin and self.worst.bounds()[1] < ceiling


class Picture(NamedTuple):
    axis: str
    unit: str
    figures: Mapping[str, Estimate]
    line: float
    line_label: str


@dataclass(frozen=True, kw_only=True)
class Probe(ABC):
    """A run stores its class's name and its fields, so neither may ever change."""

    #: As a finding has them.
    topic: str
    subject: str
    players: int
    variant: str = ""
    #: Whether learners would shun it under any cure, until they are trained anew.
    needs_new_learners: ClassVar[bool] = False
    #: If a card or a chapter can itself be changed, the game's other rules are left alone.
    is_about_a_component: ClassVar[bool] = False
    is_about_length: ClassVar[bool] = False
    #: Whether the all-clear of the probe that is nearest to trouble holds for its fellows too.
    speaks_for_all: ClassVar[bool] = False

    @property
    @abstractmethod
    def heading(self) -> str:
        """What is being checked, such as `Seats`."""

    @abstractmethod
    def trials(self) -> Trials:
        """What a cure is judged by."""

    def searching_trials(self) -> Trials:
        return self.trials()

    def confirming_trials(self) -> Trials:
        return self.trials()

    @abstractmethod
    def read(self, sitting: Sitting) -> Reading: ...

    def read_under_a_cure(self, sitting: Sitting) -> Reading:
        """A game of a quite different length is another game, whatever problem it lacks."""
        reading, trial = self.read(sitting), next(iter(self.searching_trials()))
        before = replace(sitting, stage=SCREENING, rules="").means(ROUNDS)[""].value
        after = sitting.means(ROUNDS, trial)[""].value
        if self.is_about_length or abs(after - before) <= _MOST_CHANGE_OF_LENGTH * before:
            return reading
        return replace(reading, overdone=f"a game then lasts {after:.1f} rounds, not {before:.1f}")

    @abstractmethod
    def picture(self, sitting: Sitting) -> Picture: ...

    @abstractmethod
    def example(self, sitting: Sitting) -> int:
        """The id of a game in which it shows."""

    def rivals(self) -> tuple[str, ...]:
        """The policies that `study` must seat beside the review's player."""
        return ()

    def study(self) -> tuple[str, ...]:
        """The command, and its own options, that measure the same."""
        return ("run",)


class Remark(NamedTuple):
    """What a check says without a probe."""

    heading: str
    standing: str
    text: str


class Check(NamedTuple):
    #: What the screening must play for it.
    trials: Callable[[Game, Setup], Trials]
    suspect: Callable[[Game, Sitting], Iterable[Probe | Remark]]
    #: Otherwise it is made at the fullest table alone.
    at_every_count: bool = False


class Dose(NamedTuple):
    """One cure, as settings and as an instruction such as `Give seat 2 a step`."""

    change: Mapping[str, Any]
    words: str


#: One kind of cure, from its mildest dose to its strongest.
Lever = list[Dose]
