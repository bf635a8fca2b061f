"""A hypothesis says that one thing is wrong with a game. It can be measured on any sample."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from simlab.engine.setup import Policy
from simlab.experiment.setups import NOTHING
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding, Standing
from simlab.stats.scope import Scope
from simlab.studies.design import Design, Treatments
from simlab.studies.race import CONFIRMING, SCREENING, Budget, Entry, Race, Stage
from simlab.studies.sample import Example, Sample

#: In place of a change to the rules: the players have practised under an order.
PRACTISED = "practised"


class Picture(NamedTuple):
    figures: Mapping[str, Estimate]
    #: What they are set against.
    line: float
    unit: str


@dataclass(frozen=True, kw_only=True)
class Hypothesis(ABC):
    """A run stores its `kind` and its fields."""

    kind: ClassVar[str]
    #: Whether learners would shun it under any cure, until they have trained for that.
    needs_new_learners: ClassVar[bool] = False
    #: If a card or a chapter can itself be changed, the game's other rules are left alone.
    is_about_a_component: ClassVar[bool] = False
    is_about_length: ClassVar[bool] = False

    #: As a finding has them.
    topic: str
    subject: str = ""
    players: int
    variant: str = ""
    #: The name of the cures after which it arose.
    rules: str = ""
    #: Whether it is confirmed by players who have practised for it.
    is_practised: bool = False
    #: If it is one of only so many, such as the seats, the screening's deals help to confirm it.
    picks: int = 0

    @abstractmethod
    def treatments(self) -> Treatments:
        """What a cure is proved by."""

    def searching_treatments(self) -> Treatments:
        return self.treatments()

    def confirming_treatments(self) -> Treatments:
        return self.treatments()

    @abstractmethod
    def measure(self, sample: Sample) -> Finding:
        """An effect above 0 is bad. If a cure has gone too far, the fact `overdone` says how."""

    @abstractmethod
    def picture(self, sample: Sample) -> Picture: ...

    @abstractmethod
    def example(self, sample: Sample) -> Example: ...

    def is_in(self, sample: Sample) -> bool:
        """Whether the sample has the games to measure it."""
        return sample.has(*self.treatments())

    def slack(self, finding: Finding) -> float:
        """After a cure it must seem under its margin, and surely under that much more."""
        return finding.margin

    def under(self, change: Mapping[str, Any]) -> "Hypothesis":
        """As it is put to the game with those settings."""
        return self

    def finding(self, sample: Sample, **fields: Any) -> Finding:
        cells = [cell for treatment in self.treatments() for cell in sample.cells(treatment)]
        named = {"topic": self.topic, "subject": self.subject, "context": sample.context}
        return sample.scope.finding(
            cells, one_sided=True, **{**named, "closer": ("run",), **fields}
        )

    def sample(self, scope: Scope, stage: str, rules: str | None = None) -> Sample:
        if rules is None:
            rules = PRACTISED if self.is_practised and stage == CONFIRMING.name else self.rules
        with_screening = bool(self.picks) and stage == CONFIRMING.name
        return Sample(scope, self.players, stage, rules, self.variant, with_screening)

    def as_data(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self)}


@dataclass(frozen=True, kw_only=True)
class Survey(Hypothesis):
    """About all that the screening did not suspect. It is fine or open, and never a problem."""

    def treatments(self) -> Treatments:
        return {}

    def picture(self, sample: Sample) -> Picture:
        raise NotImplementedError

    def example(self, sample: Sample) -> Example:
        raise NotImplementedError


class Note(NamedTuple):
    """What a check says without a hypothesis."""

    topic: str
    standing: Standing
    #: The report words each.
    reason: str
    facts: Mapping[str, Any] = NOTHING

    def as_data(self) -> dict[str, Any]:
        return {**self._asdict(), "facts": dict(self.facts)}

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Note":
        return cls(data["topic"], Standing(data["standing"]), data["reason"], data["facts"])


@dataclass
class Tested:
    """A hypothesis, as the last deals that it met show it."""

    scope: Scope = field(repr=False)
    hypothesis: Hypothesis
    #: How many share its chance of a false finding. With 0 it had no fresh deals.
    tests: int = 0
    #: Whether it counts as confirmed on the deals that it has, since those did not pick it.
    is_unpicked: bool = False
    #: No standing is earned on the play of weak players.
    has_weak_players: bool = False

    @cached_property
    def sample(self) -> Sample:
        fresh, wanted = self.hypothesis.sample(self.scope, CONFIRMING.name), self.hypothesis
        if self.tests and wanted.is_in(fresh):
            return fresh
        return wanted.sample(self.scope, SCREENING.name)

    @cached_property
    def finding(self) -> Finding:
        """Only fresh deals can confirm it. Clearing it needs no allowance for other tests."""
        alone = self.hypothesis.measure(self.sample)
        if self.has_weak_players:
            return replace(alone, overruled=Standing.OPEN)
        if alone.overruled:
            return alone
        among_others = replace(alone, tests=max(1, self.tests))
        is_fresh = self.is_unpicked or self.sample.stage == CONFIRMING.name
        if is_fresh and among_others.stands_out:
            return among_others
        is_fine = alone.standing is Standing.FINE
        return replace(among_others, overruled=Standing.FINE if is_fine else Standing.OPEN)

    def as_data(self) -> dict[str, Any]:
        return {**self.hypothesis.as_data(), "tests": self.tests}


def from_data(data: Mapping[str, Any], kinds: Iterable[type[Hypothesis]]) -> Hypothesis:
    (kind,) = (kind for kind in kinds if kind.kind == data["kind"])
    return kind(**{key: value for key, value in data.items() if key not in ("kind", "tests")})


def stored_tests(
    scope: Scope, stored: Iterable[Mapping[str, Any]], kinds: Sequence[type[Hypothesis]]
) -> dict[int, Tested]:
    """By their places, without those whose games a stopped run lacks."""
    found = (Tested(scope, from_data(data, kinds), data["tests"]) for data in stored)
    return {place: one for place, one in enumerate(found) if one.hypothesis.is_in(one.sample)}


def confirmed(
    race: Race,
    design: Design,
    scope: Scope,
    hypotheses: Sequence[Hypothesis],
    budget: Budget,
    change: Mapping[str, Any] = NOTHING,
    player: Policy | None = None,
    practised: Policy | None = None,
) -> list[Tested]:
    """Puts to fresh deals those that the screening left open. `player` replaces the usual one."""

    def entries(place: int) -> Iterator[Entry]:
        one = hypotheses[place]
        seated = practised if one.is_practised else player
        treatments, rules = one.confirming_treatments(), one.sample(scope, CONFIRMING.name).rules
        return entries_for(design, one, CONFIRMING, treatments, change, seated, rules)

    screened = [one.measure(one.sample(scope, SCREENING.name)) for one in hypotheses]
    tests = race.confirm(screened, entries, budget, [one.picks for one in hypotheses])
    scope = race.play()
    return [Tested(scope, one, count) for one, count in zip(hypotheses, tests, strict=True)]


def entries_for(
    design: Design,
    hypothesis: Hypothesis,
    stage: Stage,
    treatments: Treatments,
    change: Mapping[str, Any] = NOTHING,
    player: Policy | None = None,
    rules: str = "",
) -> Iterator[Entry]:
    players, variant = hypothesis.players, hypothesis.variant
    return design.entries(stage, players, treatments, variant, change, player, rules)
