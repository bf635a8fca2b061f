"""A round-robin as it is read: dominant policies, cycles, and whether skill wins."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

import pandas as pd

from simlab.experiment.plan import setting_of
from simlab.report.answer import Answer, StudyReport, per_table
from simlab.report.document import Block, chart, deals, numbers, table, verdicts, with_interval
from simlab.report.studies.scores import score_blocks, score_lines
from simlab.report.wording import Line, amount
from simlab.stats.finding import Finding, Standing
from simlab.stats.measures import SHARE
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope


def _in_order(finding: Finding) -> tuple[str, str]:
    """The better one first."""
    first, second = finding.facts["pair"]
    return (first, second) if finding.effect.value >= 0 else (second, first)


def sentence(scope: Scope, finding: Finding) -> str:
    where = f"With {setting_of(finding.context)}"
    if share := finding.facts.get("share"):
        first, second = finding.facts["pair"]
        return f"{where}, {first} takes {amount(share, SHARE)} of the wins against {second}."
    ahead, behind = _in_order(finding)
    lead = finding.effect.shifted(0, 1 if finding.effect.value >= 0 else -1)
    return f"{where}, {ahead} leads {behind} by {amount(lead, finding.unit, signed=True)}."


def lines(answer: Answer) -> Iterator[str | Line]:
    findings, skills = answer.results.findings, profile_of(answer.scope.study.game).skills
    for first, second in answer.results.data:
        yield f"No game between {first} and {second} had a winner."
    for context, cells in answer.scope.by_players():
        if own := [one for one in findings if one.context == context and "share" in one.facts]:
            names = list(dict.fromkeys(name for cell in cells for name in cell.role.values()))
            yield from (
                f"With {setting_of(context)}: {line}" for line in _verdicts(names, own, skills)
            )
    yield from score_lines(answer)
    for finding in (one for one in findings if "share" not in one.facts):
        if finding.standing is Standing.OPEN:
            yield answer.line(finding, after="Can't tell yet.")._replace(shorter="")
        else:
            yield answer.line(
                finding, after="" if finding.stands_out else "That is too small to matter."
            )


def _verdicts(
    names: list[str], findings: Sequence[Finding], skills: Sequence[str]
) -> Iterator[str]:
    beats = {_in_order(finding) for finding in findings if finding.stands_out}
    dominant = [a for a in names if all((a, b) in beats for b in names if b != a)]
    unbeaten = [a for a in names if not any((b, a) in beats for b in names)]
    if dominant:
        yield f"{dominant[0]} is dominant: it beats every other policy."
    elif unbeaten:
        yield f"no policy is shown to beat all others. Unbeaten: {', '.join(unbeaten)}."
    else:
        yield "no policy is shown to beat all others."
    cycles = [
        f"{a} beats {b} beats {c} beats {a}"
        for a, b, c in permutations(names, 3)
        if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats
    ]
    if len(names) > 2:
        yield f"cycles: {'; '.join(cycles)}." if cycles else "no cycle of three is shown."
    if steps := list(pairwise(name for name in skills if name in names)):
        unshown = [
            f"{better} over {worse}" for worse, better in steps if (better, worse) not in beats
        ]
        ladder = " < ".join([steps[0][0], *(better for _, better in steps)])
        yield (
            f"on the ladder {ladder}, not shown: {', '.join(unshown)}."
            if unshown
            else f"skill wins at every step: {ladder}."
        )


def blocks(answer: Answer) -> Iterator[Block]:
    for where, frame in per_table(answer, "ratings"):
        yield chart(
            f"{where}: ratings",
            "intervals",
            frame,
            "policy",
            "Rating (Elo scale)",
            line=0,
            line_label="average",
        )
        yield table(
            f"{where}: ratings (Elo scale)",
            frame,
            {"Policy": "policy", "Rating": with_interval(frame), "Deals": deals(frame)},
            main=True,
        )
    for where, frame in per_table(answer, "match_ups"):
        mirrored = frame.assign(
            policy=frame["rival"],
            rival=frame["policy"],
            estimate=1 - frame["estimate"],
            low=1 - frame["high"],
            high=1 - frame["low"],
        )
        yield chart(
            f"{where}: the row's share of the wins against the column",
            "heat_map",
            pd.concat([frame, mirrored]),
            "policy",
            "rival",
            "Share of wins",
            0.5,
        )
        columns = {
            "Policy": "policy",
            "Against": "rival",
            "Share of wins": with_interval(frame),
            "Capped": numbers(frame, "capped"),
        }
        yield table(
            f"{where}: match-ups (par 50%)",
            frame,
            columns | {"Deals": deals(frame), "Edge": verdicts(frame)},
            main=True,
        )
    yield from score_blocks(answer)
    for where, frame in per_table(answer, "leads"):
        columns = {"Policy": "policy", "Against": "rival", "Lead": with_interval(frame, True)}
        columns |= {"Deals": deals(frame), "Edge": verdicts(frame)}
        yield table(f"{where}: leads on the same deals", frame, columns)


REPORT = StudyReport(title="strategies", place=20, sentence=sentence, lines=lines, blocks=blocks)
