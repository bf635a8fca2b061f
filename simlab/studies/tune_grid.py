"""The changes that `tune` tries: a small grid in full, and a large one as Optuna suggests."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from simlab.engine.settings import Value
from simlab.errors import SimlabError, missing_extra
from simlab.experiment.plan import assignments
from simlab.notices import notice
from simlab.studies.search import Change, Trial

Point = Mapping[str, Value]
#: An impossible set-up is worse than any miss.
_IMPOSSIBLE = 1e8
#: A repeated suggestion costs nothing, and does not count as a trial.
_SUGGESTIONS_PER_TRIAL = 10


def load_optuna() -> Any:
    try:
        import optuna
    except ImportError:
        raise missing_extra("Optuna, which `tune` needs,", "tune") from None
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna


@dataclass
class Grid:
    axes: Mapping[str, list[Value]]
    start: Point
    most_trials: int
    seed: int
    #: Raises `SimlabError` for changes that cannot be played, such as too long a board.
    check: Callable[[Point], object]
    refused: dict[str, dict[str, Any]] = field(default_factory=dict)

    def changes(self, tried: Mapping[str, Trial]) -> Iterator[list[Change]]:
        """The sampler is seeded, so a resumed search retraces its trials and finds them played."""
        yield self._playable([self.start])
        if tried[""].loss.value == 0:
            return
        if prod(map(len, self.axes.values())) <= self.most_trials:
            points = product(*self.axes.values())
            yield self._playable(dict(zip(self.axes, values, strict=True)) for values in points)
        else:
            yield from self._sampled(tried)
            yield from self._polished(tried)

    def _sampled(self, tried: Mapping[str, Trial]) -> Iterator[list[Change]]:
        optuna, told = load_optuna(), 0
        sampler = optuna.samplers.TPESampler(seed=self.seed % 2**32, n_startup_trials=8)
        optimiser = optuna.create_study(sampler=sampler)
        for _ in range(_SUGGESTIONS_PER_TRIAL * self.most_trials):
            asked = optimiser.ask()
            point = {key: _suggest(asked, key, values) for key, values in self.axes.items()}
            yield (batch := self._playable([point]))
            optimiser.tell(asked, tried[batch[0].label].total.value if batch else _IMPOSSIBLE)
            if (count := len(tried) + len(self.refused)) > self.most_trials:
                return
            if count % 10 == 0 and count > told:
                notice(f"{(told := count)} set-ups tried.")

    def _polished(self, tried: Mapping[str, Trial]) -> Iterator[list[Change]]:
        """From the best trial, moves one setting a step, or back to its start, while that helps."""
        best = None
        while best is not (best := min(tried.values(), key=lambda trial: trial.total.value)):
            point, nearby = {**self.start, **best.change.settings}, []
            for key, values in self.axes.items():
                ordered = sorted({*values, self.start[key]})
                at = ordered.index(point[key])
                steps = [self.start[key], *ordered[max(0, at - 1) : at + 2]]
                nearby += [{**point, key: value} for value in steps]
            yield self._playable(nearby)

    def _playable(self, points: Iterable[Point]) -> list[Change]:
        found = []
        for point in points:
            changes = {key: value for key, value in point.items() if value != self.start[key]}
            try:
                self.check(changes)
                found.append(Change(changes, assignments(changes), self._size(changes)))
            except SimlabError as error:
                self.refused[assignments(changes)] = {"values": dict(point), "refused": str(error)}
        return found

    def _size(self, changes: Mapping[str, Any]) -> float:
        """Each changed setting counts 1, and up to 1 more for how far it moved."""
        size = 0.0
        for key, value in changes.items():
            known: Any = [*self.axes[key], self.start[key]]
            is_number = not isinstance(value, str | bool)
            size += 1 + (abs(value - known[-1]) / (max(known) - min(known)) if is_number else 1)
        return size


def _suggest(trial: Any, key: str, values: list[Value]) -> Value:
    if isinstance(values[0], str | bool):
        return trial.suggest_categorical(key, values)
    return sorted(values)[trial.suggest_int(key, 0, len(values) - 1)]
