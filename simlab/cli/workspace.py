"""Commands for a designer's own files, such as `init`, `check`, `generate` and `print`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from simlab.cli.options import Jobs, Json, Seed, Set, pairs, player_counts, split
from simlab.cli.printing import print_json
from simlab.cli.reading import Image
from simlab.errors import SimlabError, printable


def list_(
    game: Annotated[
        str | None, Argument(metavar="GAME", help="Show this game's settings and dials too.")
    ] = None,
    json: Json = False,
    settings: Set = None,
) -> None:
    """List games, policies, settings and ready-made experiments.

    Example: simlab list woodlands
    """
    from simlab.report.terminal import show
    from simlab.workspace.catalogue import catalogue, catalogue_blocks

    found = catalogue(game, pairs(settings))
    if json:
        print_json(found)
    else:
        show(catalogue_blocks(found, in_full=game is not None))


def init(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Made if need be. No file is overwritten.")
    ],
    game: Annotated[
        bool,
        Option("--game", help="Write a small card game instead, to turn into your own."),
    ] = False,
) -> None:
    """Copy components, experiments, policies and notebooks out, to edit.

    Example: simlab init my-game
    """
    from simlab.workspace.starter_files import start_card_game, start_workspace

    lines = start_card_game(folder) if game else start_workspace(folder)
    print(printable("\n".join(lines)))


def check(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A card list, overlay, tiles, story, positions, experiment, policy or game.",
        ),
    ],
    settings: Set = None,
    image: Image = None,
) -> None:
    """Check any input file, and show how it was read.

    A .py file is run, with your rights.

    Example: simlab check components/woodlands/overlays/red-2.toml
    """
    from simlab.links.aliases import aliased
    from simlab.workspace.check import check_file

    checked = check_file(Path(aliased(file)), pairs(settings))
    print(printable("\n".join(checked.lines)))
    if not image:
        return
    if not checked.boards:
        raise SimlabError("--image draws overlays and positions, and this is neither.")
    if len(checked.boards) > 1:
        raise SimlabError("--image draws one game's boards. Check each game's files apart.")
    from simlab.adapters.registry import find_game
    from simlab.workspace.board_images import write_image

    [(game, boards)] = checked.boards.items()
    write_image(find_game(game), boards, image, columns=3)


def generate(
    game: Annotated[str, Argument(metavar="GAME", help="woodlands or into-the-woods.")],
    only: Annotated[
        str | None,
        Option(
            "--only",
            metavar="A,B",
            help="Of: deck, treasure, tiles, overlays. Default: overlays, or deck.",
        ),
    ] = None,
    seed: Seed = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Default: components/generated/GAME-SEED.")
    ] = None,
    settings: Set = None,
    difficulty: Annotated[
        str | None,
        Option(
            metavar="50..60%",
            help="The share of each chapter's maximum that players shall score: a range, or a "
            "curve through the story, such as 80%,50% or 80%,70%,65%,50%.",
        ),
    ] = None,
    players: Annotated[
        str | None, Option(metavar="N", help="How many play, for --difficulty. Default: 4.")
    ] = None,
    policies: Annotated[
        str | None,
        Option(metavar="A,B", help="Who shares the table, for --difficulty. Default: family."),
    ] = None,
    jobs: Jobs = None,
    sheets: Annotated[
        bool, Option("--print", help="Also write the overlays and tiles as PDFs to print.")
    ] = False,
) -> None:
    """Make up stand-in components: overlays, tiles, or a deck.

    Example: simlab generate woodlands --seed 7 --set story=red
    """
    from simlab.workspace.generated_files import Difficulty, generate_files

    wanted = Difficulty(
        difficulty, player_counts(players), split(policies, "--policies"), jobs=jobs
    )
    kinds, seed = split(only, "--only"), 1 if seed is None else seed
    print(printable(generate_files(game, kinds, seed, out, pairs(settings), wanted, sheets)))


def print_(
    game: Annotated[str, Argument(metavar="GAME", help="woodlands.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A folder, or one .pdf file. Default: print.")
    ] = None,
    paper: Annotated[
        str | None, Option(metavar="a4|letter", help="Default: both, or a4 for one file.")
    ] = None,
    settings: Set = None,
) -> None:
    """Write overlays and tiles as a PDF, to print and play.

    Example: simlab print woodlands --set story=red --set components.tiles=tiles.toml
    """
    from simlab.workspace.printouts import write_printouts

    paths = write_printouts(game, out, split(paper, "--paper"), pairs(settings))
    print(
        printable(f"Wrote {' and '.join(map(str, paths))}. Print at 100%, not fitted to the page.")
    )


def notebooks(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Where the notebooks are, or are to be copied.")
    ] = Path("notebooks"),
    jupyter: Annotated[
        list[str] | None,
        Option(metavar="FLAG", help="Pass this on to JupyterLab, as in --jupyter=--no-browser."),
    ] = None,
) -> None:
    """Open the worked notebooks in JupyterLab.

    Example: simlab notebooks
    """
    from simlab.workspace.starter_files import open_notebooks

    raise Exit(open_notebooks(folder, jupyter or ()))


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__.rstrip("_"): command
    for command in (list_, init, check, generate, print_, notebooks)
}
