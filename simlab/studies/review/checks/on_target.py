"""A probe of a figure that should lie in a range."""

from abc import abstractmethod
from dataclasses import dataclass

from simlab.stats.estimates import Estimate
from simlab.stats.measures import Measure
from simlab.stats.wording import amount
from simlab.studies.review.probe import Picture, Probe, Reading, Trials
from simlab.studies.review.sitting import TABLE, Sitting


@dataclass(frozen=True, kw_only=True)
class OnTarget(Probe):
    low: float
    high: float
    #: 1 if the figure seemed too high, and -1 if too low.
    direction: int = 1

    @abstractmethod
    def measure(self, sitting: Sitting) -> Measure: ...

    @abstractmethod
    def margin(self, sitting: Sitting) -> float: ...

    @abstractmethod
    def words(self, figure: str) -> tuple[str, str]:
        """The problem, and the evidence."""

    @property
    def group(self) -> str:
        return ""

    @property
    def limit(self) -> float:
        return self.high if self.direction > 0 else self.low

    def trials(self) -> Trials:
        return {TABLE: 1}

    def figure(self, sitting: Sitting) -> Estimate:
        """Under a cure, a side may never meet another, which tells nothing."""
        unknown = Estimate(self.limit + self.direction, 0, lambda _: (0, 1))
        return sitting.means(self.measure(sitting)).get(self.group, unknown)

    def read(self, sitting: Sitting) -> Reading:
        figure, unit = self.figure(sitting), self.measure(sitting).unit
        excess = {1: figure.shifted(-self.high), -1: figure.shifted(self.low, -1)}
        can_be_low = self.low > 0 or self.direction < 0
        problem, evidence = self.words(amount(figure, unit))
        return Reading(
            effect=excess[self.direction],
            largest=max(excess.values(), key=lambda one: one.value) if can_be_low else None,
            margin=self.margin(sitting),
            unit=unit,
            problem=problem,
            evidence=evidence,
            all_clear=self.all_clear(figure, unit),
        )

    def all_clear(self, figure: Estimate, unit: str) -> str:
        return self.words(amount(figure, unit))[1]

    def picture(self, sitting: Sitting) -> Picture:
        wanted = self.measure(sitting)
        figures = {self.group or wanted.label: self.figure(sitting)}
        return Picture(wanted.label, wanted.unit, figures, self.limit, "the target")

    def example(self, sitting: Sitting) -> int:
        return sitting.telling_game(TABLE, self.measure(sitting), self.group, self.direction)


def direction_of(figure: Estimate, low: float, high: float) -> int:
    return 1 if figure.value > (low + high) / 2 else -1
