"""A fit in words."""

from collections.abc import Iterator, Sequence

import pandas as pd

from simlab.engine.setup import Setup
from simlab.playtests.description import games_counted
from simlab.playtests.fit.fitter import Fitter, Values
from simlab.playtests.fit.posterior import Posterior
from simlab.playtests.fit.tables import NEXT_TO_NOTHING
from simlab.playtests.model import Playtests
from simlab.report.wording import number
from simlab.stats.estimates import FEWEST_DEALS

_MOST_MISSES = 3


def origin(tests: Playtests, base: str, games: int) -> str:
    counted = games_counted(games, "simulated game" if tests.simulated else "game")
    return f"The policy {base}, with its dials fitted to {counted} of {tests.file}."


def verdicts(
    found: Posterior, dials: pd.DataFrame, ridges: pd.DataFrame, figures: pd.DataFrame, games: int
) -> Iterator[str]:
    if not found.reproduces:
        worst = figures.sort_values("errors_off", key=abs, ascending=False).head(_MOST_MISSES)
        misses = (
            f"{row.label}: {number(row.estimate, row.unit)} against {number(row.bots, row.unit)}"
            for row in worst.itertuples()
        )
        yield (
            "No dials in the ranges searched reproduce these sheets, so the policy is only the "
            "nearest, and has no intervals. The sheets against the nearest bots, where they differ "
            f"most - {'; '.join(misses)}."
        )
        return
    yield (
        f"The fitted bots match the sheets, as far as {games_counted(games)} can tell. That does "
        "not show that people think as they do."
    )
    for row in ridges.itertuples():
        yield (
            f"The sheets cannot tell {row.dial} from {row.other}: a higher {row.dial} with a "
            f"{'higher' if row.correlation > 0 else 'lower'} {row.other} gives much the same games."
        )
    if unknown := ", ".join(dials.loc[dials["known"] == NEXT_TO_NOTHING, "dial"]):
        yield f"The sheets say next to nothing about: {unknown}."


def warnings(tests: Playtests, setups: Sequence[Setup], games: int) -> Iterator[str]:
    components = (item for setup in setups for item in setup.components.items())
    kinds = dict.fromkeys(key.split(".")[0] for key, one in components if one.origin == "stand-in")
    if tests.simulated:
        yield "The sheets are simulated, so these dials say nothing about people."
    elif kinds:
        yield (
            f"WARNING: the bots played with stand-ins for: {', '.join(kinds)}. If these sheets "
            "come from the published game, the dials make up for the difference between its "
            "components and the stand-ins, and do not measure anybody's skill. The intervals do "
            "not allow for that. Give the components that people played with, as in "
            f"--set components.{next(iter(kinds))}=FILE."
        )
    if games < FEWEST_DEALS:
        yield (
            f"{games_counted(games)} cannot show how much people vary, so the intervals assume "
            "that they vary no more than bots do."
        )


def notes(
    tests: Playtests, setup: Setup, fitter: Fitter, values: Values, games: int, units: int
) -> Iterator[str]:
    if left_out := len(tests.sittings) - games:
        yield f"Not used, for want of a story, a player count or scores: {games_counted(left_out)}."
    if units < games:
        yield f"The unit of the intervals is a table of the same people. There are {units}."
    else:
        yield (
            "The unit of the intervals is the game. If the same people played most games, the "
            "dials describe those people, and the intervals are too narrow for anybody else."
        )
    yield from (f"{one.key} is no dial: {one.meaning}" for one in fitter.unknowns if one.meaning)
    tied = [key for key in fitter.dials(setup, values) if key not in values]
    following = f"Set in step with these: {', '.join(tied)}. " if tied else ""
    yield f"{following}All else is as {setup.lineup[0].name} has it, and remains an assumption."
