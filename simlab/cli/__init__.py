"""The command line: it parses and prints. Heavy imports wait inside the commands. Internal."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from simlab._version import __version__
from simlab.cli import against_bots, history, playing, playtests, reading, studies, workspace
from simlab.errors import SimlabError, printable
from simlab.links.aliases import aliased_word
from simlab.links.copies import fetching_once
from simlab.notices import log
from simlab.shell import command_line
from simlab.studies.registry import PLAIN, STUDIES


class _Command(TyperCommand):
    """Points a stray KEY=VALUE to --set, since `compare` and `sweep` do take it bare."""

    allow_extra_args = True

    def invoke(self, ctx: Any) -> Any:
        if ctx.args:
            word, has_set = ctx.args[0], any("--set" in option.opts for option in self.params)
            flag = command_line(["--set", word])
            hint = f" To change a setting, write {flag}." if has_set and "=" in word else ""
            raise SimlabError(f"simlab {self.name} does not expect '{word}'.{hint}")
        return super().invoke(ctx)


class _Commands(TyperGroup):
    """Builds a study's command when it is typed, be it to run it, for its help, or after Tab."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in STUDIES:
            alone = typer.Typer(add_completion=False, rich_markup_mode=None)
            alone.command(name, cls=_Command)(studies.command_of(name))
            self.add_command(typer.main.get_command(alone))
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_Commands,
    help="Tells you whether a board game is balanced, by playing it.\n\nExample: simlab demo",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
#: In the order of the help, where `run` comes before the other studies.
_commands = playing.COMMANDS | {PLAIN: studies.COMMANDS[PLAIN]}
for module in (reading, history, studies, workspace, against_bots, playtests):
    _commands |= module.COMMANDS
for name, command in _commands.items():
    app.command(name, cls=_Command)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"simlab {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since a progress bar redirects stderr while it shows.
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # NumPy's own threads would only compete with the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make millions of objects that live to the end: few are garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    log.addHandler(_Notices())
    log.propagate = False
    sys.argv[1:] = map(aliased_word, sys.argv[1:])  # a run stores its command
    try:
        with fetching_once():
            app(prog_name="simlab")
    except (SimlabError, OSError) as error:
        print(f"Error: {printable(error)}", file=sys.stderr)
        sys.exit(2)
