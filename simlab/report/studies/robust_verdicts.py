"""What survived other assumptions, in sentences and in the tables that quote findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from simlab.engine.settings import show
from simlab.experiment.plan import Variation, setting_of
from simlab.report.answer import Answer, StudyReport
from simlab.report.wording import Line, amount, some_of
from simlab.stats.finding import Finding
from simlab.stats.scope import Scope, estimate_columns, frames
from simlab.studies.robust.analysis import Retests, Robustness, about
from simlab.studies.robust.repeats import FADES, HOLDS, REVERSES, UNSURE, name_of
from simlab.studies.robust.tiers import Tier
from simlab.studies.robust.turns import Turn

#: In sentences. The tables hold all.
MOST_TIER_VERDICTS, _MOST_FINDINGS_THAT_TURN, _MOST_TURNS = 4, 3, 2
UNTESTED = "untested against other readings, components and players"
AMONG_THESE = "seen in a repeat with these players; no other assumption was tried with them"
Row = dict[str, Any]


def sentence(report: StudyReport, scope: Scope, finding: Finding) -> str:
    """The study's own, unless the finding was made among some players only."""
    tier: Tier | None = finding.facts.get("tier")
    if tier is None:
        return report.sentence(scope, finding)
    if tier.theirs is None:
        return f"Among {tier.players} players: {report.sentence(scope, finding)}"
    how = {
        "larger": f"is larger among {tier.players} players",
        "reversed": f"among {tier.players} players turns round among {tier.others} ones",
        "only": f"shows among {tier.players} players only",
    }[tier.how]
    return (
        f"With {setting_of(finding.context)}, {report.name(finding)} {how}: {_figure(finding)} "
        f"against {_figure(tier.theirs)} among {tier.others} ones."
    )


def _figure(finding: Finding) -> str:
    return amount(finding.figure or finding.effect, finding.unit, signed=not finding.figure)


def in_words(one: Robustness) -> str:
    if one.verdict == HOLDS and one.tried == 1:
        return "holds on fresh deals; no other assumption was tried"
    if one.verdict == HOLDS:
        return f"holds in all {one.tried} repeats on fresh deals"
    conditions = (f"; it holds {_condition(turn)}" for turn in one.turns[:1])
    return f"{one.verdict} under {some_of(one.causes)}{''.join(conditions)}"


def _condition(turn: Turn) -> str:
    end, (low, high) = turn.end, map(show, sorted(turn.sides))
    whose = f" for {end.reference}, the others in proportion" if end.reference else ""
    return (
        f"while {end.key} is {turn.holds_while} about {show(turn.value)}{whose} "
        f"(the turn lies between {low} and {high}; the study has {show(end.start)})"
    )


def lines(answer: Answer, retests: Retests) -> Iterator[str | Line]:
    yield from _not_tried([one for one in answer.scope.study.variations if not one.is_follow_up])
    yield _tally(retests.checked)
    for one in [one for one in retests.checked if one.turns][:_MOST_FINDINGS_THAT_TURN]:
        yield answer.line(one.claim, "This finding rests on an assumed number.")
        for turn in one.turns[:_MOST_TURNS]:
            at_end = f"At {turn.end.value} it {turn.verdict}: {answer.sentence(turn.at_end)}"
            yield f"It holds {_condition(turn)}. {at_end}"
    if retests.open_turns:
        yield (
            f"A finding seemed to turn under {some_of(retests.open_turns)}, but that was not "
            "played again on other deals, so it counts as can't tell."
        )
    if names := list(dict.fromkeys(one.assumption for one in retests.appearing)):
        yield f"Effects that were not found at first do show under {some_of(names)}."
    yield from map(answer.line, retests.by_skill[:MOST_TIER_VERDICTS])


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


def tables(answer: Answer, retests: Retests) -> dict[str, pd.DataFrame]:
    def quoted(finding: Finding, **columns: Any) -> Row:
        return {**about(finding), **columns, "finding": answer.sentence(finding)}

    def size(finding: Finding) -> Row:
        return estimate_columns(finding.effect, finding.unit)

    summary = [
        quoted(one.claim)
        | {"verdict": one.verdict, "causes": ", ".join(one.causes), "repeats": one.tried}
        for one in retests.checked
    ]
    appearing = [
        quoted(finding, key=key, assumption=assumption) | size(finding)
        for finding, key, assumption in retests.appearing
    ]
    tiers = [
        quoted(one, among=one.facts["tier"].players, differs_from=one.facts["tier"].others)
        | size(one)
        for one in retests.by_skill
    ]
    turns = [
        quoted(turn.claim)
        | {"key": turn.end.key, "reference": turn.end.reference, "own_value": turn.end.start}
        | {"holds_while": turn.holds_while, "turning_value": turn.value}
        | {"holds_at": turn.sides[0], "turned_at": turn.sides[1], "end": turn.end.number}
        | {"verdict": turn.verdict, "finding_at_end": answer.sentence(turn.at_end)}
        | size(turn.at_end)
        for one in retests.checked
        for turn in one.turns
    ]
    rows = {"robustness": summary, "appearing": appearing, "tiers": tiers, "turning_values": turns}
    return frames(rows | retests.rows)
