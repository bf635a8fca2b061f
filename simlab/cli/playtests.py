"""The `playtests` command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from simlab.cli.options import Jobs, Json, Seed, Set, count_of
from simlab.cli.printing import print_json
from simlab.errors import SimlabError
from simlab.studies.flags import pairs


def playtests(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="Woodlands score sheets, an Into the Woods play log, or a log by `simlab play`: "
            "CSV, TSV or xlsx.",
        ),
    ],
    against: Annotated[
        Path | None,
        Option(
            metavar="RUN", help="The bots to compare with. Without it, the file is only checked."
        ),
    ] = None,
    story: Annotated[
        str | None, Option(metavar="NAME", help="The story of the games that name none.")
    ] = None,
    fit: Annotated[
        bool, Option("--fit", help="Fit the skill dials to the games, and write that policy.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(metavar="FILE.py", help="Where --fit writes the policy. Default: fitted.py."),
    ] = None,
    settings: Set = None,
    games: Annotated[
        int | None,
        Option(metavar="N", parser=count_of, help="Games of bots for --fit. Default: 40,000."),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Check games that people played, and set them beside the bots'.

    The run needs the sheet's player count and several skills, as from:
    simlab run woodlands --players 3 --policies novice,family,expert --out runs/bots

    Example: simlab playtests playtests/woodlands-pad.csv --against runs/bots

    --fit needs no run. Give it the components and rules that people played by, with --set.
    """
    from simlab.playtests.beside_bots.comparison import compare, limits_of, unchanged_arms
    from simlab.playtests.description import as_data
    from simlab.playtests.files import read_playtests
    from simlab.playtests.report import playtest_blocks
    from simlab.report.terminal import show
    from simlab.store.run import Run

    if fit and against:
        raise SimlabError(
            "--fit plays its own bots, so leave out --against. If people played with other "
            "components or rules than the shipped ones, give those with --set."
        )
    if not fit and any(given is not None for given in (out, settings or None, games, seed, jobs)):
        raise SimlabError("--out, --set, --games, --seed and --jobs are options of --fit.")
    run, fitted = Run(against) if against else None, None
    if fit:
        from simlab.playtests.fit import fitting, report

        tests, rules = fitting.read_for_fit(file, story, pairs(settings))
        fitted = fitting.fit(tests, rules, out, games, seed, jobs)
    else:
        setups = [arm.setup for arm in unchanged_arms(run)] if run else []
        tests = read_playtests(file, setups, {"story": story} if story else {})
    comparisons, limits = (compare(tests, run), limits_of(tests, run)) if run else ([], [])
    if json:
        compared = {"comparisons": [vars(found) for found in comparisons], "caveats": limits}
        own = {"fit": {**vars(fitted), "policy": str(fitted.policy)}} if fitted else {}
        print_json({**as_data(tests), "against": against and str(against), **compared, **own})
    else:
        show(playtest_blocks(tests, comparisons, limits))
        show(report.fit_blocks(fitted, tests.game) if fitted else ())


COMMANDS: dict[str, Callable[..., None]] = {"playtests": playtests}
