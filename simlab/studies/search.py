"""The search for a change: a cure, a cost, a tuning or a tactic. Generators feed it candidates."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from simlab.stats.estimates import Estimate
from simlab.stats.scope import Scope
from simlab.studies.race import RUN_OFF, Budget, Entry, Race, Stage, finalists


class Change(NamedTuple):
    #: Settings or dials.
    settings: Mapping[str, Any]
    #: Its name, which for a cure is an instruction such as `start seat 2 with 1 more step`.
    label: str
    #: Added to its loss, so that of two changes that do as well the smaller wins.
    size: float = 0


class Trial(NamedTuple):
    change: Change
    stage: Stage
    #: Less is better.
    loss: Estimate

    @property
    def total(self) -> Estimate:
        return self.loss.shifted(self.change.size)


#: Yields batches of changes. Before it goes on, their trials are in the mapping, by label.
Generator = Callable[[Mapping[str, Trial]], Iterator[Sequence[Change]]]


@dataclass
class Search:
    race: Race
    #: The arms that try a change, and what they show.
    entries: Callable[[Change, Stage], Iterable[Entry]]
    loss: Callable[[Change, Stage, Scope], Estimate]
    #: All that were played, in order.
    trials: list[Trial] = field(default_factory=list)

    def run(self, generate: Generator, stage: Stage, budget: Budget | None) -> list[Trial]:
        """The best first. All play the same deals. `budget` is for each batch."""
        tried: dict[str, Trial] = {}
        for batch in generate(tried):
            new = {change.label: change for change in batch if change.label not in tried}
            for trial in self._play(list(new.values()), stage, budget) if new else []:
                tried[trial.change.label] = trial
        return sorted(tried.values(), key=lambda trial: trial.total.value)

    def run_off(self, trials: Sequence[Trial], most: int, budget: Budget) -> Trial:
        """Of many changes the best is partly lucky, so the few best meet again on other deals."""
        losses = {place: trial.total for place, trial in enumerate(trials)}
        changes = [trials[place].change for place in finalists(losses, most)]
        if len(changes) == 1:
            return trials[0]
        return min(self._play(changes, RUN_OFF, budget), key=lambda trial: trial.total.value)

    def _play(self, changes: Sequence[Change], stage: Stage, budget: Budget | None) -> list[Trial]:
        entries = [entry for change in changes for entry in self.entries(change, stage)]
        self.race.enter(stage, entries, budget)
        scope = self.race.play()
        played = [Trial(change, stage, self.loss(change, stage, scope)) for change in changes]
        self.trials += played
        return played
