"""What each repeat of a study found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from simlab.experiment.plan import Variation
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding
from simlab.stats.scope import Results, Scope

#: What a repeat does to a finding.
HOLDS, FADES, REVERSES, UNSURE = "holds", "fades", "reverses", "can't tell"
FRESH = "fresh deals alone"
Analyse = Callable[[Scope], Results]


def name_of(variation: Variation) -> str:
    return f"{variation.key}={variation.value}" if variation.key else FRESH


@dataclass(frozen=True)
class Repeat:
    variation: Variation
    #: By their keys.
    claims: dict[Any, Finding]


class Retest(NamedTuple):
    variation: Variation
    #: The finding as that repeat has it.
    again: Finding
    verdict: str


def retest(claim: Finding, again: Estimate, tests: int) -> str:
    along = again.shifted(0, 1 if claim.effect.value > 0 else -1)
    low, high = along.bounds(tests)
    if high < 0 and not claim.one_sided:
        return REVERSES
    if low > claim.allowed and along.value >= claim.margin:
        return HOLDS
    return FADES if high < claim.margin else UNSURE


def is_played(scope: Scope, variation: Variation) -> bool:
    arms = map(scope.arm, variation.cells)
    return not variation.skipped and all(map(scope.run.played, arms))


def read_repeats(scope: Scope, variations: Sequence[Variation], analyse: Analyse) -> list[Repeat]:
    """Of those that have been played."""
    repeats = []
    for variation in variations:
        if is_played(scope, variation):
            again = analyse(replace(scope, cells=variation.cells, findings_only=True))
            repeats.append(Repeat(variation, {claim.key: claim for claim in again.findings}))
    return repeats


def findings_among(claims: Sequence[Finding]) -> list[Finding]:
    return sorted((claim for claim in claims if claim.is_reported), key=lambda c: -c.weight)


def retests_of(claim: Finding, repeats: Sequence[Repeat]) -> dict[str, Retest]:
    """By the assumption's name. The end of a range counts only if it touches the claim's games."""
    found = [
        (repeat.variation, repeat.claims[claim.key])
        for repeat in repeats
        if claim.key in repeat.claims and not repeat.variation.is_follow_up
    ]
    unchanged = [again.basis for variation, again in found if not variation.key]
    tried = [(one, again) for one, again in found if not one.step or again.basis not in unchanged]
    return {
        name_of(variation): Retest(variation, again, retest(claim, again.effect, len(tried)))
        for variation, again in tried
    }
