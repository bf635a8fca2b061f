"""A study that simlab does not have. It plays in stages, and borrows from `run`."""

from dataclasses import replace

from simlab.inputs.toml import Model
from simlab.report.answer import StudyReport
from simlab.report.document import Text
from simlab.studies import run
from simlab.studies.kind import StudyKind
from simlab.studies.race import SCREENING, Entry


class Options(Model):
    longest: int = 6


def command(target: str, longest: int = 6):
    """Example: simlab lengths GAME"""
    return {"lengths": {"longest": longest}}


def play_on(race):
    context, role = race.study.cells[0].context, {"rules.length": race.study.part.options.longest}
    cells = race.enter(SCREENING, [Entry(context, role, race.builder.setup(context, role))], None)
    health = run.analyse(replace(race.play(), cells=cells)).tables["health"]
    race.finish({"rounds": health.query("measure == 'rounds'")["estimate"].item()})


STUDY = StudyKind(
    command=command,
    options=Options,
    arms=run.arms,
    play_on=play_on,
    analyse=lambda scope: run.analyse(replace(scope, cells=scope.cells[:1])),
)
REPORT = StudyReport(
    title="lengths",
    blocks=lambda answer: [Text(f"It lasts {answer.scope.study.outcome['rounds']:g} rounds.")],
    write_files=lambda answer: None,
)
