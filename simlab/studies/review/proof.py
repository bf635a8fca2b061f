"""What fresh deals showed of each cure, and what else the cures changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from simlab.prose import counted
from simlab.stats.claims import STANDING_OUT, verdict
from simlab.stats.headlines import health_measures, label_of, side_measures, win_rate_measures
from simlab.stats.measures import Measured, contrast
from simlab.stats.scope import Scope, estimate_columns
from simlab.stats.wording import number
from simlab.studies.common.closer_look import closer_look
from simlab.studies.review.budget import PROVING
from simlab.studies.review.cases import Case, sitting_for
from simlab.studies.review.checks.skill import AT_RANDOM
from simlab.studies.review.curing import MENDED, Cure
from simlab.studies.review.probe import Reading
from simlab.studies.review.sitting import TABLE, Sitting

CURED, HELPED, FAILED, NONE_FOUND = "cured", "helped", "not confirmed", "none found"
_A_LITTLE_REMAINS = "A little of the problem remains, but it seems too small to matter."


@dataclass
class Proof:
    case: Case
    cure: Cure
    #: The settings of all the cures that were proved together.
    together: Mapping[str, Any]

    @cached_property
    def sitting(self) -> Sitting:
        return sitting_for(self.case.scope, self.case.probe, PROVING, MENDED)

    @cached_property
    def after(self) -> Reading:
        return self.case.probe.read_under_a_cure(self.sitting)

    @cached_property
    def result(self) -> str:
        if not self.cure.is_hopeful:
            return NONE_FOUND
        before, after = self.case.reading, self.after
        has_shrunk = before.effect.minus(after.effect).bounds()[0] > 0
        if after.overdone or not has_shrunk or after.worst.value >= before.worst.value:
            return FAILED
        return CURED if after.is_small else HELPED

    @property
    def advice(self) -> str:
        if self.result == NONE_FOUND:
            tried = len({words for _, _, words in self.cure.tried if words})
            if not tried:
                return "No cure was tried, as no setting bears on it."
            return f"No cure was found among the {counted(tried, 'change')} tried."
        deed = self.cure.words or "make the other cures"
        return {
            CURED: f"Cure: {deed}.",
            HELPED: f"It helps to {deed}, but some of it may remain.",
            FAILED: f"No cure is confirmed. The likeliest was to {deed}.",
        }[self.result]

    @property
    def outcome(self) -> str:
        if self.result == NONE_FOUND:
            return ""
        if overdone := self.after.overdone:
            return f"But {overdone}."
        lingers = self.after.worst.bounds()[0] > self.after.allowed
        afterword = self.after.afterword or (_A_LITTLE_REMAINS if lingers else "")
        return f"Then {self.after.evidence}. {afterword if self.result == CURED else ''}".strip()

    @property
    def command(self) -> str:
        """The study that measures the problem, with the cures in place as they were proved."""
        if self.result not in (CURED, HELPED) or not self.cure.change:
            return ""
        return closer_look(with_settings(self.case.scope, self.together), self.case.claim, False)


def with_settings(scope: Scope, change: Mapping[str, Any]) -> Scope:
    part = scope.study.part
    part = part.model_copy(update={"set": {**part.set, **change}})
    return replace(scope, study=replace(scope.study, part=part))


def side_effects(scope: Scope, players: int, cured: Sequence[Case]) -> Iterator[dict[str, Any]]:
    """Of all the cures at that player count together. The most telling come first."""
    mended, unchanged = Sitting(scope, players, PROVING, MENDED), Sitting(scope, players, PROVING)
    look, arm = mended.first_look, mended.first_arm
    aimed_at = {case.probe.topic for case in cured}
    wanted = [*side_measures(look, arm), *win_rate_measures(look, arm), *health_measures(look, arm)]
    wanted = [measure for measure in wanted if measure.name not in aimed_at]
    measured = contrast(scope.run, scope.pairs(mended.cells(TABLE), unchanged.cells(TABLE)), wanted)
    if mended.has(AT_RANDOM):
        of_luck = mended.yardstick(AT_RANDOM.how)
        of_luck = replace(of_luck, label=f"{of_luck.label} of a player who chooses at random")
        pairs = scope.pairs(mended.cells(AT_RANDOM), unchanged.cells(AT_RANDOM))
        measured += contrast(scope.run, pairs, [of_luck])

    def interest(found: Measured) -> tuple[bool, float]:
        """That a changed card changes the scores is no news."""
        margins = abs(found.estimate.value) / scope.margin(found.measure)
        return found.measure.unit != "points", margins

    for found in sorted(measured, key=interest, reverse=True):
        label, unit = label_of(found), found.measure.unit
        before, after = (number(value or 0, unit) for value in (found.baseline, found.changed))
        shown = verdict(found.estimate, scope.margin(found.measure), len(measured))
        yield (
            {"players": players, "measure": found.measure.name, "label": label}
            | {"baseline": found.baseline, "changed": found.changed}
            | estimate_columns(found.estimate, unit)
            | {"stands_out": shown in STANDING_OUT}
            | {"words": f"{label[0].lower()}{label[1:]} from {before} to {after}"}
        )
