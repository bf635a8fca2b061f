"""Commands that read what is stored: `summary`, `report`, `replay` and `score`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from simlab.cli.options import Full, Json, Open, RunFolder, Set, Targets, pairs
from simlab.cli.printing import open_page, print_json, print_summary
from simlab.errors import printable

Image = Annotated[
    Path | None, Option("--image", metavar="FILE.png", help="Draw the Woodlands boards too.")
]


def summary(
    run: RunFolder, json: Json = False, targets: Targets = None, full: Full = False
) -> None:
    """Print a stored run's results.

    Example: simlab summary runs/demo
    """
    from simlab.store.run import Run

    print_summary(Run(run), json, pairs(targets), full)


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN", help="One or more runs' folders.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Ends in .html, or .md for Markdown. Default: reports/RUN.html."
        ),
    ] = None,
    targets: Targets = None,
    full: Full = False,
    open: Open = False,
) -> None:
    """Write a report: one offline HTML file, or Markdown with PNGs.

    Example: simlab report runs/demo --out reports/demo.html
    """
    from simlab.api import write_report

    more = f"-and-{len(runs) - 1}-more" if len(runs) > 1 else ""
    path = out or Path("reports", f"{runs[0].resolve().name}{more}.html")
    print(printable(write_report(*runs, out=path, targets=pairs(targets), full=full)))
    if open:
        open_page(path)


def replay(
    run: RunFolder,
    game_id: Annotated[
        int,
        Argument(metavar="GAME_ID", help="From the `games` table, or a report's extreme games."),
    ],
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="Needed if the run holds several.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Write a page to step through, in place of the text."),
    ] = None,
    image: Image = None,
    trust: Annotated[
        bool, Option("--trust", help="Run policy or game code stored in the run, without asking.")
    ] = False,
) -> None:
    """Retell one stored game, with the values behind each choice.

    Example: simlab replay runs/demo 17 --game woodlands --image boards.png

    To watch it in a browser: simlab replay runs/demo 17 --game woodlands --out game.html
    """
    from simlab.runner.replay import replay as retell
    from simlab.store.provenance import caveats
    from simlab.store.run import Run

    def may_run(files: list[str]) -> bool:
        question = (
            f"This runs code stored in the run ({printable(', '.join(files))}), with your "
            "rights. Go on?"
        )
        return trust or (sys.stdin.isatty() and typer.confirm(question, err=True))

    stored = Run(run)
    if out:
        from simlab.report.replay_page import write_replay

        told = write_replay(stored, game, game_id, out, may_run)
    else:
        told = retell(stored, game_id, game, may_run)
    name, arm = stored.resolve_game(game), told.arm
    if image:
        from simlab.adapters.registry import game_of
        from simlab.workspace.board_images import write_image

        write_image(game_of(arm.setup), told.boards, image, arm.setup.players)
    print(printable(out or "\n".join([*told.lines, "", *caveats(stored, name, [arm])])))


def score(
    file: Annotated[Path, Argument(metavar="FILE", help="A TOML file of Woodlands positions.")],
    json: Json = False,
    settings: Set = None,
) -> None:
    """Score finished Woodlands landscapes exactly. `simlab init` writes an example.

    Example: simlab score positions.toml --set rules.repeat_contact=once
    """
    from simlab.workspace.scorer import scorer_for

    scorer = scorer_for(file)
    scored = scorer.score(file, pairs(settings))
    if json:
        print_json(scored)
    else:
        print(printable("\n".join(scorer.lines(scored))))


COMMANDS: dict[str, Callable[..., None]] = {c.__name__: c for c in (summary, report, replay, score)}
