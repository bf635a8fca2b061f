"""What the repeats of a study do to each of its findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simlab.experiment.plan import END, Variation
from simlab.stats.claims import FADES, HOLDS, REVERSES, UNSURE, Claim
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.common.tiers import TierFinding, tier_findings
from simlab.studies.robust.repeats import (
    FRESH,
    Analyse,
    Retest,
    findings_among,
    is_played,
    name_of,
    read_repeats,
    retests_of,
)
from simlab.studies.robust.turns import Turn, suspected_turns
from simlab.studies.robust.variations import POLICIES

#: By the assumption's name: its key, and what was found under it, by the claims' keys.
Repeats = dict[str, tuple[str, dict[Any, Claim]]]
MOST_TIER_VERDICTS = 4
#: In sentences. The tables hold all.
_MOST_CAUSES, _MOST_FINDINGS_THAT_TURN, _MOST_TURNS = 6, 3, 2
#: The verdict on what was found only by comparing the repeats.
_BY_SKILL = "depends on skill"


def some_of(names: Sequence[str]) -> str:
    more = len(names) - _MOST_CAUSES
    return ", ".join(names[:_MOST_CAUSES]) + f" and {more} more" * (more > 0)


@dataclass(frozen=True)
class Robustness:
    claim: Claim
    verdict: str
    #: The settings or components responsible, each as key=value.
    causes: tuple[str, ...]
    tried: int
    #: Those that were confirmed, the reversals first.
    turns: Sequence[Turn] = ()

    @property
    def words(self) -> str:
        if self.verdict == _BY_SKILL:
            return "seen in a repeat with these players; no other assumption was tried with them"
        if self.verdict == HOLDS and self.tried == 1:
            return "holds on fresh deals; no other assumption was tried"
        if self.verdict == HOLDS:
            return f"holds in all {self.tried} repeats on fresh deals"
        conditions = (f"; it holds {turn.condition}" for turn in self.turns[:1])
        return f"{self.verdict} under {some_of(self.causes)}{''.join(conditions)}"


def check(scope: Scope, found: Results, analyse: Analyse) -> list[Robustness]:
    """Adds its tables and verdicts to `found`."""
    findings, played = (
        findings_among(found.claims),
        read_repeats(scope, scope.study.variations, analyse),
    )
    planned = [one for one in scope.study.variations if not one.is_follow_up]
    unplayed = [name_of(one) for one in planned if not (one.skipped or is_played(scope, one))]
    suspected = suspected_turns(findings, played)
    checked, details = [], []
    for claim in findings:
        turns = [turn for turn in suspected if turn.claim is claim]
        retests = retests_of(claim, played)
        for turn in turns:
            name = name_of(turn.end)
            retests[name] = retests[name]._replace(verdict=turn.verdict)
        checked.append(_judged(claim, retests, unplayed, turns))
        details += [_retest_row(claim, name, one) for name, one in retests.items()]
    found.verdicts += [*_not_tried(planned), _tally(checked), *_turn_verdicts(checked)]
    if open_turns := [
        name_of(turn.end) for turn in suspected if turn.end.number not in turn.confirmed
    ]:
        found.verdicts.append(
            f"A finding seemed to turn under {some_of(list(dict.fromkeys(open_turns)))}, but that "
            "was not played again on other deals, so it counts as can't tell."
        )
    turning = [_about(one.claim) | turn.row for one in checked for turn in one.turns]
    summary = list(map(_summary_row, checked))
    repeats = {
        name_of(one.variation): (one.variation.key, one.claims)
        for one in played
        if not one.variation.is_follow_up
    }
    if hidden := list(_appearing(found.claims, repeats)):
        names = some_of(list(dict.fromkeys(row["assumption"] for row in hidden)))
        found.verdicts.append(f"Effects that were not found at first do show under {names}.")
    by_skill = _by_skill(scope, found.claims, repeats)
    found.verdicts += [one.claim.sentence for one in by_skill[:MOST_TIER_VERDICTS]]
    found.claims += [one.claim for one in by_skill]
    checked += [Robustness(one.claim, _BY_SKILL, (), 1) for one in by_skill]
    found.tables |= frames({"robustness": summary, "retests": details, "appearing": hidden})
    found.tables |= frames({"tiers": [one.row for one in by_skill], "turning_values": turning})
    found.tables |= frames({"ranges": _range_rows(planned) if found.tables else []})
    return checked


def _judged(
    claim: Claim, retests: dict[str, Retest], unplayed: Sequence[str], turns: Sequence[Turn]
) -> Robustness:
    verdicts = {name: one.verdict for name, one in retests.items()}
    verdicts |= dict.fromkeys(unplayed, UNSURE)
    overall = next((v for v in (REVERSES, FADES, UNSURE, HOLDS) if v in verdicts.values()), UNSURE)
    causes = [name for name, verdict in verdicts.items() if verdict == overall != HOLDS]
    # If it fails with nothing changed, no assumption is to blame.
    causes = [FRESH] if FRESH in causes or not retests else causes
    real = [turn for verdict in (REVERSES, FADES) for turn in turns if turn.verdict == verdict]
    return Robustness(claim, overall, tuple(causes), len(retests), real)


def _summary_row(one: Robustness) -> dict[str, Any]:
    return {
        **_about(one.claim),
        "finding": one.claim.sentence,
        "verdict": one.verdict,
        "causes": ", ".join(one.causes),
        "repeats": one.tried,
    }


def _retest_row(claim: Claim, name: str, retest: Retest) -> dict[str, Any]:
    return {
        **_about(claim),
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


def _not_tried(variations: Sequence[Variation]) -> Iterator[str]:
    """Ranges share their few reasons, so each reason is given once."""
    ranges: dict[str, dict[str, None]] = {}
    tried = {variation.key for variation in variations if not variation.skipped}
    for variation in (variation for variation in variations if variation.skipped):
        if variation.step:
            name = name_of(variation) if variation.key in tried else variation.key
            ranges.setdefault(variation.skipped, {})[name] = None
        else:
            yield f"Not tried: {name_of(variation)}. {variation.skipped}"
    for reason, names in ranges.items():
        yield f"Not tried: {some_of(list(names))}. {reason}"


def _tally(checked: Sequence[Robustness]) -> str:
    if not checked:
        return "Nothing was found that matters, so there was no finding to re-test."
    counts = Counter(one.verdict for one in checked)
    tally = ", ".join(f"{v}: {counts[v]}" for v in (HOLDS, FADES, REVERSES, UNSURE) if counts[v])
    return f"Findings re-tested on fresh deals, one assumption at a time - {tally}."


def _turn_verdicts(checked: Sequence[Robustness]) -> Iterator[str]:
    for one in [one for one in checked if one.turns][:_MOST_FINDINGS_THAT_TURN]:
        yield f"This finding rests on an assumed number. {one.claim.sentence}"
        yield from (turn.sentences for turn in one.turns[:_MOST_TURNS])


def _by_skill(scope: Scope, claims: list[Claim], repeats: Repeats) -> list[TierFinding]:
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
    return sorted(tier_findings(claims, found, tiers), key=lambda one: -one.claim.weight)


def _appearing(claims: list[Claim], repeats: Repeats) -> Iterator[dict[str, Any]]:
    """A clean bill of health rests on the assumptions too, so what was no finding is re-tested."""
    pairs = [
        (claim, again[claim.key], name, key)
        for name, (key, again) in repeats.items()
        for claim in claims
        if key and not claim.stands_out and claim.key in again
    ]
    for claim, other, name, key in sorted(pairs, key=lambda pair: -pair[1].weight):
        if replace(other, tests=len(pairs)).is_finding:
            # It must also differ from the first result, or it may only have been missed there.
            low, high = other.effect.minus(claim.effect).bounds(len(pairs))
            if low > 0 or high < 0:
                yield {
                    **_about(other),
                    "key": key,
                    "assumption": name,
                    "finding": other.sentence,
                    **estimate_columns(other.effect, other.unit),
                }


def _about(claim: Claim) -> dict[str, Any]:
    return {**claim.context, "topic": claim.topic, "subject": claim.subject}
