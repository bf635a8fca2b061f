"""Makes a command of each registered study: GAME, its own flags, and the options of `run`."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from simlab.cli.options import RunOptions, Target
from simlab.cli.playing import play
from simlab.cli.printing import open_page, print_summary
from simlab.studies.registry import STUDIES, load_study

if TYPE_CHECKING:
    from simlab.store.run import Run


def listing(name: str) -> Callable[..., None]:
    """Stands for the study in the list of commands, so that its file need not be imported."""

    def listed() -> None: ...

    listed.__doc__ = STUDIES[name].summary
    return listed


def command_of(name: str) -> Callable[..., None]:
    study = load_study(name)
    shared = inspect.signature(RunOptions).parameters
    target, *own = inspect.signature(study.command).parameters.values()
    target = target.replace(annotation=Target, default=study.default_game or target.empty)

    def command(**given: Any) -> None:
        options = RunOptions(**{key: given.pop(key) for key in shared})
        run = play(given[target.name], options, **study.command(**given))
        print_summary(run, options.json, full=options.full)
        if options.open:
            _open_report(run, options.full)

    parameters = [target, *own, *shared.values()]
    command.__doc__ = f"{STUDIES[name].summary}\n\n{inspect.getdoc(study.command)}"
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _open_report(run: "Run", full: bool) -> None:
    from simlab.report.answers import answers
    from simlab.report.short_form import write_run_report

    found, path = answers(run), run.path / "report.html"
    is_written = not full and any(answer.report.write_files for answer in found)
    open_page(path if is_written else write_run_report(run, found, full))


COMMANDS = {name: listing(name) for name in STUDIES}
