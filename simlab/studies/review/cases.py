"""Each probe's standing, from the last deals that it was put to."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from simlab.prose import counted
from simlab.stats.claims import Claim
from simlab.stats.scope import Scope
from simlab.studies.common.subject import is_own_game
from simlab.studies.review.budget import CONFIRMING, SCREENING, Stage
from simlab.studies.review.checks import PROBES
from simlab.studies.review.hints import hints_of
from simlab.studies.review.probe import FINE, UNSETTLED, WRONG, Probe, Reading
from simlab.studies.review.sitting import Sitting
from simlab.studies.review.words import sentence


def sitting_for(scope: Scope, probe: Probe, stage: Stage, rules: str = "") -> Sitting:
    return Sitting(scope, probe.players, stage, rules, probe.variant)


@dataclass
class Case:
    scope: Scope
    probe: Probe
    #: How many probes share its chance of a false finding. 0 if it needed no second look.
    tests: int

    @cached_property
    def sitting(self) -> Sitting:
        return sitting_for(self.scope, self.probe, CONFIRMING if self.tests else SCREENING)

    @cached_property
    def reading(self) -> Reading:
        return self.probe.read(self.sitting)

    @property
    def where(self) -> str:
        return ", ".join(filter(None, [counted(self.probe.players, "player"), self.probe.variant]))

    @cached_property
    def claim(self) -> Claim:
        probe, reading = self.probe, self.reading
        cells = [cell for trial in probe.trials() for cell in self.sitting.cells(trial)]
        return self.scope.claim(
            cells,
            topic=probe.topic,
            subject=probe.subject,
            context=cells[0].context if probe.variant else {"players": probe.players},
            effect=reading.effect,
            margin=reading.margin,
            allowed=reading.allowed,
            unit=reading.unit,
            tests=self.tests,
            one_sided=True,
            is_obvious=bool(reading.excuse),
            sentence=f"{sentence(reading.problem)} With {self.where}, {reading.evidence}.",
            closer=probe.study(),
            rivals=self._cast,
        )

    @property
    def _cast(self) -> tuple[str, ...]:
        """Empty where another study would seat the same player by itself."""
        study, rivals = self.scope.study, self.probe.rivals()
        is_usual = not (rivals or study.part.policies or is_own_game(study.game))
        return () if is_usual else (self.sitting.first_arm.setup.lineup[0].name, *rivals)

    @cached_property
    def standing(self) -> str:
        if self.tests and self.claim.stands_out:
            return FINE if self.reading.excuse else WRONG
        return FINE if self.reading.is_small else UNSETTLED

    def as_data(self) -> dict[str, Any]:
        return {
            "kind": type(self.probe).__name__,
            "fields": asdict(self.probe),
            "tests": self.tests,
        }


def stored_cases(scope: Scope, stored: Sequence[Mapping[str, Any]]) -> list[Case]:
    kinds = {kind.__name__: kind for kind in (*PROBES, *hints_of(scope.study.game).probes)}
    return [Case(scope, kinds[one["kind"]](**one["fields"]), one["tests"]) for one in stored]


def problems_among(cases: Sequence[Case]) -> list[list[Case]]:
    """Each with its player counts, the clearest first. Topics take turns at the top."""
    topics: dict[str, dict[str, list[Case]]] = {}
    wrong = (case for case in cases if case.standing == WRONG)
    for case in sorted(wrong, key=lambda case: -case.claim.weight):
        topics.setdefault(case.probe.topic, {}).setdefault(case.probe.subject, []).append(case)
    turns = zip_longest(*(subjects.values() for subjects in topics.values()))
    return [problem for turn in turns for problem in turn if problem]
