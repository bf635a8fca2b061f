"""What each mechanism is worth, as it is read."""

from collections.abc import Iterator

from simlab.experiment.plan import setting_of
from simlab.report.answer import Answer, StudyReport, per_table
from simlab.report.document import (
    CHANGE_IN_POINTS,
    Block,
    Text,
    chart,
    deals,
    numbers,
    table,
    verdicts,
    with_interval,
)
from simlab.report.studies.cautions import capped_warnings, who_played
from simlab.report.wording import Line, amount, fares, number
from simlab.stats.finding import Finding, Standing
from simlab.stats.measures import SHARE
from simlab.stats.scope import Scope


def sentence(scope: Scope, finding: Finding) -> str:
    rivals = " against its free twins" if finding.context["players"] > 1 else ""
    result = fares(finding.reference + finding.effect.value, finding.unit)
    return (
        f"With {setting_of(finding.context)}, a seat that is forbidden '{finding.subject}' "
        f"{result}{rivals}, not {number(finding.reference, finding.unit)}: "
        f"{amount(finding.effect, finding.unit, signed=True)}."
    )


def lines(answer: Answer) -> Iterator[str | Line]:
    for where, frame in per_table(answer, "restrictions"):
        own = (one for one in answer.results.findings if setting_of(one.context) == where)
        for finding in sorted((one for one in own if one.stands_out), key=lambda one: -one.weight):
            gain = "This policy does better without it." if finding.effect.value > 0 else ""
            yield answer.line(finding, after=gain)
        for standing, note in ((Standing.FINE, ", as this policy plays"), (Standing.OPEN, "")):
            alike = frame[(frame["verdict"] == standing) & ~frame["stands_out"]]
            if named := ", ".join(alike["forbidden"]):
                line = f"With {where}, {standing}{note}: {named}."
                yield Line(line, "" if standing is Standing.OPEN else None)
    yield from who_played(answer.scope) if answer.results.tables else ()


def blocks(answer: Answer) -> Iterator[Block]:
    for place, frame in per_table(answer, "restrictions"):
        for_wins = frame["unit"].iloc[0] == SHARE
        verb = "Wins" if for_wins else "Scores"
        yield chart(
            f"{place}: the forbidden seat's {'win share' if for_wins else 'score'}",
            "intervals",
            frame,
            "forbidden",
            CHANGE_IN_POINTS if for_wins else "Change (points)",
            line=0,
            line_label="no change",
        )
        columns = {
            "Forbidden": "forbidden",
            verb: numbers(frame, "changed"),
            f"{verb} if free": numbers(frame, "baseline"),
        }
        columns |= {
            "Change": with_interval(frame, True),
            "Deals": deals(frame),
            "Verdict": verdicts(frame),
        }
        yield table(f"{place}: one seat is forbidden a mechanism", frame, columns)
    yield Text("A cleverer player might work round the ban better, and lose less.", "note")


REPORT = StudyReport(
    title="what each mechanism is worth",
    place=30,
    sentence=sentence,
    name=lambda finding: f"the effect of forbidding a seat '{finding.subject}'",
    lines=lines,
    blocks=blocks,
    warnings=capped_warnings,
)
