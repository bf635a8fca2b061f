"""What a tuning found, as it is read."""

from collections.abc import Iterator

from simlab.experiment.plan import assignments, setting_of
from simlab.prose import counted
from simlab.report.answer import Answer, StudyReport, context_columns
from simlab.report.document import Block, Text, deals, table, with_interval
from simlab.report.wording import number
from simlab.shell import command_line
from simlab.stats.finding import Standing
from simlab.stats.headlines import capped_share
from simlab.stats.measures import SHARE
from simlab.stats.scope import Scope
from simlab.studies.tune_goals import STATUS


def lines(answer: Answer) -> Iterator[str]:
    if not answer.results.tables:
        yield "The search has not finished."
        return
    yield _verdict(answer)
    if refused := [trial for trial in answer.scope.study.outcome["trials"] if "refused" in trial]:
        yield (
            f"{counted(len(refused), 'further set-up')} could not be played, such as "
            f"{assignments(refused[0]['values'])}. {refused[0]['refused']}"
        )


def _verdict(answer: Answer) -> str:
    trials, rows = (
        answer.rows("trials"),
        [r for r in answer.rows("goals") if r["set_up"] == "winner"],
    )
    missed, unsure = (
        [row for row in rows if row["status"] == STATUS[standing]]
        for standing in (Standing.MATTERS, Standing.OPEN)
    )
    goals = ", ".join(dict.fromkeys(row["goal"] for row in missed or unsure))
    best = assignments(answer.scope.study.outcome["best"]) or "to change nothing"
    if not (was_met := any(trial["miss"] == 0 for trial in trials)):
        search = (
            f"No set-up met every goal in the search ({len(trials)} tried). The nearest is {best}."
        )
    elif len(trials) == 1:
        search = "The set-up as it stands seemed to meet the goals, so no other was tried."
    else:
        search = f"The best of {len(trials)} set-ups tried is {best}."
    if missed:
        advice = " The search was misled by luck: give it more --games."
        if any(row.get("learners") for row in missed):
            advice = (
                " The search was misled, by luck or by its learners, who practised all its rules "
                "together. More --games cure only the luck."
            )
        return f"{search} On fresh deals it does not meet every goal ({goals}).{advice * was_met}"
    if unsure:
        cure = "learners or training" if any(r.get("training_luck") for r in unsure) else "games"
        doubt = f"can't tell for {goals} without more {cure}"
        return f"{search} On fresh deals it is not confirmed: {doubt}."
    return f"{search} On fresh deals it meets every goal."


def _capped_winner(scope: Scope) -> Iterator[str]:
    for cell in (cell for cell in scope.cells if cell.role.get("confirming") == "winner"):
        if (capped := capped_share(scope, [cell])) > scope.targets.capped_share:
            yield (
                f"But with {setting_of(cell.context)}, {number(capped, SHARE)} of its games reach "
                "the round cap with no winner, and count as that long. Add a goal such as "
                "capped=<1%."
            )


def blocks(answer: Answer) -> Iterator[Block]:
    frame, trials = answer.results.tables["goals"], answer.results.tables["trials"]
    columns = {
        "Set-up": "set_up",
        "Goal": "goal",
        "Wanted": "wanted",
        "Measured": with_interval(frame),
        "Deals": deals(frame),
    }
    yield table(
        "On fresh deals", frame, context_columns(answer, frame) | columns | {"Status": "status"}
    )
    rounded = trials.round(3).sort_values(["miss", "change"])
    yield table("Every trial, best first", rounded, {name: name for name in rounded}, detail=True)
    file = answer.scope.run.path / answer.scope.study.outcome["file"]
    yield Text(f"To play it: {command_line(['simlab', 'run', str(file)])}")


REPORT = StudyReport(title="tuning", place=60, lines=lines, blocks=blocks, warnings=_capped_winner)
