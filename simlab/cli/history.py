"""Commands on the history of a design: `runs` and `diff`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument

from simlab.cli.options import Full, Json, Targets, pairs
from simlab.cli.printing import print_json


def runs(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Where to look, subfolders included.")
    ] = Path("runs"),
    json: Json = False,
) -> None:
    """List runs with their date, game, changes, note and top finding.

    Example: simlab runs
    """
    from simlab.history.listing import list_runs
    from simlab.history.showing import listing_blocks
    from simlab.report.terminal import show

    found = list_runs(folder)
    if json:
        print_json(found.assign(date=[date.isoformat() for date in found["date"]]))
    else:
        show(listing_blocks(folder, found))


def diff(
    before: Annotated[Path, Argument(metavar="RUN", help="The earlier run's folder.")],
    after: Annotated[Path, Argument(metavar="RUN", help="The later run's folder.")],
    json: Json = False,
    targets: Targets = None,
    full: Full = False,
) -> None:
    """What changed between two runs, and which findings appeared, went or moved?

    Example: simlab diff runs/first runs/second
    """
    from simlab.history.diffing import diff_runs
    from simlab.history.showing import diff_blocks
    from simlab.report.terminal import show
    from simlab.store.run import Run

    found = diff_runs(Run(before), Run(after), pairs(targets))
    if json:
        print_json(vars(found))
    else:
        show(diff_blocks(found, full))


COMMANDS: dict[str, Callable[..., None]] = {"runs": runs, "diff": diff}
