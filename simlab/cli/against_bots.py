"""The `play` command."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from simlab.cli import completion
from simlab.cli.options import Set
from simlab.studies.flags import pairs, split


def play(
    game: Annotated[
        str,
        Argument(
            metavar="GAME",
            help="into-the-woods, a game's .py file, or openspiel:NAME.",
            autocompletion=completion.games,
        ),
    ],
    seat: Annotated[
        int, Option(metavar="N", help="Your seat, from 1. Default: 1.", show_default=False)
    ] = 1,
    players: Annotated[
        int | None, Option(metavar="N", help="You and the bots. Default: as few as will do.")
    ] = None,
    policies: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="The bots, as names or .py files. They fill the other seats in this order.",
            autocompletion=completion.policies,
        ),
    ] = None,
    hints_from: Annotated[
        str | None, Option(metavar="POLICY", help="Who gives hints. Default: the game's usual bot.")
    ] = None,
    settings: Set = None,
    seed: Annotated[
        int | None,
        Option(metavar="S", help="The same seed gives the same deal. Default: a new one."),
    ] = None,
    log: Annotated[
        Path | None,
        Option(metavar="FILE.csv", help="Add the result to this file, for `simlab playtests`."),
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="J", help="Workers, if a bot must train. Default: all cores.")
    ] = None,
) -> None:
    """Play a turn game yourself, against the bots.

    Example: simlab play into-the-woods --players 3 --seat 2 --log my-games.csv

    On your turn, type an option's number, or hint, table, help or quit.
    """
    from simlab.play.dialogue import Dialogue, Left, say
    from simlab.play.log import add_to_log, check_log
    from simlab.play.match import Match, Request, playable_game

    found = playable_game(game)
    if log:
        check_log(log, found.name)
    bots = split(policies, "--policies")
    match = Match(
        found, Request(game, seat, players, bots, hints_from, pairs(settings), seed, jobs)
    )
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    dialogue, unlogged = Dialogue(match), ", so nothing is logged" if log else ""
    try:
        end = dialogue.play()
    except Left as how:
        say(f"{how}. The game is unfinished{unlogged}.")
        return
    except KeyboardInterrupt:
        say("", f"Stopped. The game is unfinished{unlogged}.")
        raise
    if log:
        number = add_to_log(log, match, end.tables, dialogue.hints)
        say(f"Logged as game {number} of {log}, which `simlab playtests` reads.")


COMMANDS: dict[str, Callable[..., None]] = {"play": play}
