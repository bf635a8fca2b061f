"""A plain run's answer in sentences."""

import math
from collections.abc import Iterator, Sequence

from simlab.engine.seatings import MOST_SEATS_LISTED, listed_seatings
from simlab.errors import suggestion
from simlab.experiment.plan import setting_of
from simlab.inputs.text import fold
from simlab.prose import counted
from simlab.report.answer import Answer
from simlab.report.studies.scores import score_lines
from simlab.report.wording import Line, amount, number, span
from simlab.stats.finding import MOST_GAMES_ADVISED, Finding, Standing
from simlab.stats.headlines import CAPPED, LOST, WIN_RATES, has_rivalry
from simlab.stats.measures import SHARE
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS
from simlab.store.older_runs import had_balanced_seatings

#: After this many rounds of all line-ups, an unfinished round hardly counts.
_ENOUGH_CYCLES = 20
_ON_TARGET = {Standing.FINE: "On target.", Standing.OPEN: "Can't tell yet."}


def _who(finding: Finding) -> str:
    return {"seat": "seat ", "policy": "the policy "}.get(finding.topic, "") + finding.subject


def name(finding: Finding) -> str:
    return {
        CAPPED.name: "the excess of capped games",
        "length": f"the problem of {finding.subject.partition(' ')[0]} games",
        SIDE_WINS.name: f"the side {finding.subject}'s distance from its target",
        LOST.name: "the loss rate's distance from its target",
    }.get(finding.topic, f"{_who(finding)}'s edge")


def sentence(scope: Scope, finding: Finding) -> str:
    return f"With {setting_of(finding.context)}, {_clause(scope, finding)}."


def _clause(scope: Scope, finding: Finding) -> str:
    facts, reference = finding.facts, number(finding.reference, SHARE)
    figure = amount(finding.figure, finding.unit) if finding.figure else ""
    if finding.topic in WIN_RATES:
        note = (
            f", and {figure} of those with a winner" if figure and facts["unwon"] >= 0.001 else ""
        )
        basis = ", given its sides" if facts["by_sides"] and figure else ""
        wins = amount(facts["of_all_games"], SHARE)
        return f"{_who(finding)} wins {wins} of games{note} (par {reference}{basis})"
    if finding.topic == CAPPED.name:
        return (
            f"{figure} of games reach the round cap with no winner; the target is under {reference}"
        )
    low, high = facts["target"]
    if finding.topic == "length":
        assumed = profile_of(scope.study.game).minutes_assume(scope.targets)
        assuming = f", assuming {assumed}" if finding.unit == "minutes" else ""
        wanted = f"{low:g} to {high:g}" if math.isfinite(high) else f"{low:g} or more"
        whose = "the target is" if facts["is_stated"] else "the box says"
        return f"a game lasts {figure}{assuming}; {whose} {wanted}"
    target = number(low, SHARE) if low == high else span(low, high, SHARE)
    if finding.topic == LOST.name:
        return f"{figure} of games are lost; the target is {target}"
    origin = "" if scope.targets.side else ", an equal share"
    return (
        f"the side {finding.subject} wins {figure} of the games with a winner; the target is "
        f"{target}{origin}"
    )


def verdicts(answer: Answer) -> Iterator[str | Line]:
    findings = answer.results.findings
    yield from _of_sides(answer, [one for one in findings if one.topic == SIDE_WINS.name])
    yield from _of_losses(answer, [one for one in findings if one.topic == LOST.name])
    yield from score_lines(answer)
    yield from _strongest(answer, CAPPED.name)
    for topic in WIN_RATES:
        if about := [one for one in findings if one.topic == topic]:
            yield _of_edges(answer, topic, about)
    yield from _strongest(answer, "length")


def _strongest(answer: Answer, topic: str) -> Iterator[Line]:
    shown = (one for one in answer.results.findings if one.topic == topic and one.stands_out)
    if strongest := max(shown, key=lambda one: one.weight, default=None):
        yield answer.line(strongest)


def _against_target(answer: Answer, finding: Finding) -> Line:
    return answer.line(finding, after=_ON_TARGET.get(finding.standing, "Off target."))


def _of_sides(answer: Answer, findings: Sequence[Finding]) -> Iterator[str | Line]:
    yield from (_against_target(answer, one) for one in findings if not one.is_obvious)
    sides, targets = list(dict.fromkeys(one.subject for one in findings)), answer.scope.targets
    if sides and not targets.side:
        yield f"To aim at other shares, set a target, such as --target side.{fold(sides[0])}=40%."
    for side in targets.side:
        if fold(side) not in map(fold, sides):
            unused = f"The target side.{side} is not used: no such side met another."
            yield f"{unused} {suggestion(side, sides)}".strip()


def _of_losses(answer: Answer, findings: Sequence[Finding]) -> Iterator[str | Line]:
    scope = answer.scope
    yield from (_against_target(answer, one) for one in findings)
    if not scope.targets.lost and (losses := answer.rows("losses")):
        rates = (
            f"{number(row['estimate'], SHARE)} ({span(row['low'], row['high'], SHARE)}) with "
            f"{counted(row['players'], 'player')}"
            for row in losses
        )
        yield (
            f"Games lost: {'; '.join(rates)}. To judge that, set a target, such as "
            "--target lost=40%..60%."
        )
    arms = map(scope.arm, scope.cells)
    if any(has_rivalry(arm) and shape_of(scope, arm).is_cooperative for arm in arms):
        yield "The policies win and lose together. `simlab ladder` gives each a table of its own."


def _of_edges(answer: Answer, topic: str, findings: Sequence[Finding]) -> str | Line:
    if shown := [one for one in findings if one.stands_out]:
        clearest = max(shown, key=lambda one: (one.is_reported, one.weight))
        how = "matters" if clearest.standing is Standing.MATTERS else "makes a difference"
        return answer.line(clearest, before=f"{topic.title()} {how}.")
    if not any(one.figure for one in findings):
        return f"Can't tell whether {topic} matters: no game had a winner."
    if all(one.standing is Standing.FINE for one in findings):
        margin = f"{100 * findings[0].margin:g} percentage points"
        return f"Any edge by {topic} is too small to matter (under {margin})."
    rates = [row for row in answer.rows("win_rates") if row["by"] == topic]
    needed = max((row.get("games_needed") or 0 for row in rates), default=0)
    is_advised = 0 < needed <= MOST_GAMES_ADVISED and not any(
        r.get("needs_learners") for r in rates
    )
    advice = f" About {int(needed):,} games per arm would tell." if is_advised else ""
    question = f"Can't tell yet whether {topic} matters"
    if any(row.get("is_real") for row in rates):
        return Line(
            f"{question}: there is an edge, but it seems small.{advice}",
            f"There is an edge by {topic}, but it seems small.",
        )
    return Line(f"{question}: no edge is shown, and none is ruled out.{advice}", "")


def uneven_line_ups(scope: Scope) -> Iterator[str]:
    """Where the policies do not fill the seats evenly, whom each meets depends on the deal."""
    cycles = {}
    for arm in map(scope.arm, scope.cells):
        players, policies = arm.setup.players, len(arm.setup.lineup)
        if not has_rivalry(arm) or policies <= 2 or players == 1:
            continue
        if had_balanced_seatings(scope.run.manifest, arm):
            continue
        if players % policies or players > MOST_SEATS_LISTED:
            played, cycle = scope.run.played(arm), len(listed_seatings(policies, players))
            if played % cycle and played < _ENOUGH_CYCLES * cycle:
                cycles[players] = cycle
    for players, cycle in cycles.items():
        yield (
            f"With {players} players, the policies did not meet one another equally often, which "
            f"skews their win shares. Play a multiple of {counted(cycle, 'game')}."
        )
