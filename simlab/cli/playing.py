"""Playing an experiment from the command line, and `demo`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from simlab.cli.options import (
    Full,
    Games,
    Jobs,
    Note,
    Out,
    Resume,
    RunOptions,
    Seed,
    typed_command,
)
from simlab.notices import notice
from simlab.studies.registry import PLAIN

if TYPE_CHECKING:
    from simlab.store.run import Run


def play(target: str, options: RunOptions, **study: Any) -> "Run":
    from simlab.experiment.files import make_experiment
    from simlab.pipeline.execution import Execution, execute

    experiment = make_experiment(target, {**options.file_keys(), **study})
    how = Execution(
        options.out,
        options.jobs,
        options.resume,
        options.scheduler,
        typed_command(),
        note=options.note,
    )
    return execute(experiment, how)


def demo(
    out: Out = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    note: Note = None,
    resume: Resume = False,
    full: Full = False,
) -> None:
    """Play both games, and write a report on win rates, cards and chapters.

    Example: simlab demo --out runs/demo
    """
    from simlab.report.answers import answers
    from simlab.report.document import Text
    from simlab.report.full_form import finding_blocks, summary_blocks
    from simlab.report.short_form import short_summary, write_run_report
    from simlab.report.terminal import show
    from simlab.shipped import shipped

    options = RunOptions(out=out, games=games, seed=seed, jobs=jobs, note=note, resume=resume)
    run = play(str(shipped("experiments") / "demo.toml"), options)
    notice("Analysing the games and drawing the report.")
    found = answers(run)
    path = write_run_report(run, found, full)
    first_plays = [one for one in found if not one.scope.study.variations]
    plain = [one for one in first_plays if one.scope.study.kind == PLAIN]
    if full:
        show([*summary_blocks(run, plain), *finding_blocks(found)])
    else:
        show(short_summary(run, found, plain))
    show([Text(f"\nThe report, with cards and chapters too: {path}", "verdict")])


COMMANDS: dict[str, Callable[..., None]] = {"demo": demo}
