"""What each repeat of a study found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from simlab.experiment.plan import Variation
from simlab.stats.claims import Claim, retest
from simlab.stats.scope import Results, Scope

FRESH = "fresh deals alone"
Analyse = Callable[[Scope], Results]


def name_of(variation: Variation) -> str:
    return f"{variation.key}={variation.value}" if variation.key else FRESH


@dataclass(frozen=True)
class Repeat:
    variation: Variation
    #: By their keys.
    claims: dict[Any, Claim]


class Retest(NamedTuple):
    variation: Variation
    #: The finding as that repeat has it.
    again: Claim
    verdict: str


def is_played(scope: Scope, variation: Variation) -> bool:
    arms = map(scope.arm, variation.cells)
    return not variation.skipped and all(map(scope.run.played, arms))


def read_repeats(scope: Scope, variations: Sequence[Variation], analyse: Analyse) -> list[Repeat]:
    """Of those that have been played."""
    repeats = []
    for variation in variations:
        if is_played(scope, variation):
            again = analyse(replace(scope, cells=variation.cells, claims_only=True))
            repeats.append(Repeat(variation, {claim.key: claim for claim in again.claims}))
    return repeats


def findings_among(claims: Sequence[Claim]) -> list[Claim]:
    return sorted((claim for claim in claims if claim.is_finding), key=lambda c: -c.weight)


def retests_of(claim: Claim, repeats: Sequence[Repeat]) -> dict[str, Retest]:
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
