"""What the repeats of a study do to each of its findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from simlab.experiment.plan import END, Variation
from simlab.stats.finding import Finding
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope, estimate_columns
from simlab.studies.robust.repeats import (
    FADES,
    FRESH,
    HOLDS,
    REVERSES,
    UNSURE,
    Analyse,
    Retest,
    findings_among,
    is_played,
    name_of,
    read_repeats,
    retests_of,
)
from simlab.studies.robust.tiers import tier_findings
from simlab.studies.robust.turns import Turn, suspected_turns
from simlab.studies.robust.variations import POLICIES

#: By the assumption's name: its key, and what was found under it, by the claims' keys.
Repeats = dict[str, tuple[str, dict[Any, Finding]]]


@dataclass(frozen=True)
class Robustness:
    claim: Finding
    verdict: str
    #: The settings or components responsible, each as key=value.
    causes: tuple[str, ...]
    tried: int
    #: Those that were confirmed, the reversals first.
    turns: Sequence[Turn] = ()


class Appearing(NamedTuple):
    """What was no finding, and is one under another assumption."""

    finding: Finding
    key: str
    assumption: str


@dataclass
class Retests:
    checked: list[Robustness] = field(default_factory=list)
    #: What was found only by comparing the repeats with other players.
    by_skill: list[Finding] = field(default_factory=list)
    appearing: list[Appearing] = field(default_factory=list)
    #: The assumptions under which a finding seemed to turn, but which were not played again.
    open_turns: list[str] = field(default_factory=list)
    #: The rows of the tables that hold no sentence.
    rows: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


def check(scope: Scope, found: Results, analyse: Analyse) -> Retests:
    findings = findings_among(found.findings)
    played = read_repeats(scope, scope.study.variations, analyse)
    planned = [one for one in scope.study.variations if not one.is_follow_up]
    unplayed = [name_of(one) for one in planned if not (one.skipped or is_played(scope, one))]
    suspected = suspected_turns(findings, played)
    result = Retests(rows={"retests": [], "ranges": _range_rows(planned) if found.tables else []})
    for claim in findings:
        turns = [turn for turn in suspected if turn.claim is claim]
        retests = retests_of(claim, played)
        for turn in turns:
            name = name_of(turn.end)
            retests[name] = retests[name]._replace(verdict=turn.verdict)
        result.checked.append(_judged(claim, retests, unplayed, turns))
        result.rows["retests"] += [_retest_row(claim, name, one) for name, one in retests.items()]
    unconfirmed = (turn for turn in suspected if turn.end.number not in turn.confirmed)
    result.open_turns = list(dict.fromkeys(name_of(turn.end) for turn in unconfirmed))
    repeats = {
        name_of(one.variation): (one.variation.key, one.claims)
        for one in played
        if not one.variation.is_follow_up
    }
    result.appearing = list(_appearing(found.findings, repeats))
    result.by_skill = _by_skill(scope, found.findings, repeats)
    return result


def _judged(
    claim: Finding, retests: dict[str, Retest], unplayed: Sequence[str], turns: Sequence[Turn]
) -> Robustness:
    verdicts = {name: one.verdict for name, one in retests.items()}
    verdicts |= dict.fromkeys(unplayed, UNSURE)
    overall = next((v for v in (REVERSES, FADES, UNSURE, HOLDS) if v in verdicts.values()), UNSURE)
    causes = [name for name, verdict in verdicts.items() if verdict == overall != HOLDS]
    # If it fails with nothing changed, no assumption is to blame.
    causes = [FRESH] if FRESH in causes or not retests else causes
    real = [turn for verdict in (REVERSES, FADES) for turn in turns if turn.verdict == verdict]
    return Robustness(claim, overall, tuple(causes), len(retests), real)


def _retest_row(claim: Finding, name: str, retest: Retest) -> dict[str, Any]:
    return {
        **about(claim),
        "key": retest.variation.key,
        "assumption": name,
        **estimate_columns(retest.again.effect, claim.unit),
        "verdict": retest.verdict,
    }


def _range_rows(variations: Sequence[Variation]) -> list[dict[str, Any]]:
    ends: dict[str, list[Variation]] = {}
    for variation in variations:
        if variation.step == END and not variation.skipped:
            ends.setdefault(variation.key, []).append(variation)
    return [
        {
            "key": key,
            "reference": own[0].reference,
            "own_value": own[0].start,
            "ends": " and ".join(end.value for end in own),
        }
        for key, own in ends.items()
    ]


def _by_skill(scope: Scope, claims: list[Finding], repeats: Repeats) -> list[Finding]:
    """The study's own players take part through their repeat on fresh deals."""
    tiers = profile_of(scope.study.game).tiers
    own = scope.arm(scope.cells[0]).setup.lineup[-1].name
    names = {tier: f"{POLICIES}={tier}" for tier in tiers}
    if not any(name in repeats for name in names.values()):
        return []
    found = {
        players: repeats[name][1]
        for players, name in (names | {own: FRESH}).items()
        if name in repeats
    }
    return sorted(tier_findings(claims, found, tiers), key=lambda one: -one.weight)


def _appearing(claims: list[Finding], repeats: Repeats) -> Iterator[Appearing]:
    """A clean bill of health rests on the assumptions too, so what was no finding is re-tested."""
    pairs = [
        (claim, again[claim.key], name, key)
        for name, (key, again) in repeats.items()
        for claim in claims
        if key and not claim.stands_out and claim.key in again
    ]
    for claim, other, name, key in sorted(pairs, key=lambda pair: -pair[1].weight):
        if replace(other, tests=len(pairs)).is_reported:
            # It must also differ from the first result, or it may only have been missed there.
            low, high = other.effect.minus(claim.effect).bounds(len(pairs))
            if low > 0 or high < 0:
                yield Appearing(other, key, name)


def about(claim: Finding) -> dict[str, Any]:
    return {**claim.context, "topic": claim.topic, "subject": claim.subject}
