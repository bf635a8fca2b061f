"""Findings that depend on the players' skill, from a study's repeats at each tier."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from simlab.stats.finding import Finding

#: By the players' name, what was found among them, by the claims' keys.
ByPlayers = Mapping[str, Mapping[Any, Finding]]


@dataclass(frozen=True)
class Tier:
    """The fact `tier` of a finding that was made among some players."""

    players: str
    #: The players among whom it is shown to differ, if any, and what they showed.
    others: str = ""
    theirs: Finding | None = None
    #: `larger`, `reversed` or `only`.
    how: str = ""


def _among(claim: Finding, tier: Tier) -> Finding:
    return replace(claim, facts={**claim.facts, "tier": tier}, rivals=(tier.players,))


def tier_findings(
    first: list[Finding], found: ByPlayers, tiers: tuple[str, ...]
) -> Iterator[Finding]:
    """`found` lists the tiers first, since a difference between them is the one to quote."""
    pairs = list(combinations(found, 2))
    for claim in first:
        among = {name: claims[claim.key] for name, claims in found.items() if claim.key in claims}
        among = {name: replace(own, tests=own.tests * len(found)) for name, own in among.items()}
        differences = (
            difference
            for pair in pairs
            if set(pair) <= set(among)
            for players, others in sorted((pair, pair[::-1]), key=lambda p: -among[p[0]].weight)
            if (difference := _difference(among, players, others, len(first) * len(pairs)))
        )
        if shown := next(differences, None):
            yield shown
        elif not claim.is_reported:
            for name in tiers:
                if name in among and among[name].is_reported:
                    yield _among(among[name], Tier(name))
                    break


def _difference(
    among: Mapping[str, Finding], players: str, others: str, tests: int
) -> Finding | None:
    """Only if it matters among `players`, and is shown to be less among `others`."""
    claim, other = among[players], among[others]
    sign = 1 if claim.effect.value > 0 else -1
    gap = claim.effect.minus(other.effect).shifted(0, sign)
    if not claim.is_reported or gap.bounds(tests)[0] <= 0 or gap.value < claim.margin:
        return None
    along = other.effect.shifted(0, sign)
    if along.value >= claim.margin or along.bounds()[0] > claim.allowed:
        how = "larger"
    elif replace(other, is_obvious=False).is_reported:
        how = "reversed"
    else:
        how = "only"
    return _among(claim, Tier(players, others, other, how))
