"""How often the intervals of `simlab playtests --fit` hold dials that are known.

Bots with random dials fill in simulated sheets of Robin Hood for three players, which are then
read and fitted. One emulator serves all the fits. Run it with `make fit-coverage`.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from harness.score_sheets import covered, drawn_dials, fitted, setup_of, sheet_rows, write_sheets

from simlab.games.woodlands.playtests.fitter import FITTER
from simlab.playtests.fit.emulator import emulate
from simlab.playtests.fit.fitting import USUAL_GAMES
from simlab.stats.estimates import wilson

SETUP = setup_of("robin", 3)
#: Standard deviations of the logarithm of skill.
BETWEEN_TABLES, BETWEEN_PLAYERS = 0.4, 0.5


class Case(NamedTuple):
    games: int
    in_detail: bool
    #: With more than one, the tables and their players differ in skill.
    tables: int = 1


CASES = (Case(10, False), Case(40, False), Case(40, True), Case(200, True), Case(40, True, 8))


def rows_of(case: Case, truth: dict[str, float], random: Any) -> Iterator[str]:
    seed, each = int(random.integers(100, 2**31)), case.games // case.tables
    for table in range(case.tables):
        logs = random.normal(random.normal(0, BETWEEN_TABLES), BETWEEN_PLAYERS, SETUP.players)
        seats = [
            truth
            | {"layouts_per_second": truth["layouts_per_second"] * skill}
            | {"misreading": min(1, truth["misreading"] / skill)}
            for skill in (np.exp(logs) if case.tables > 1 else [1])
        ]
        deals = range(table * each, (table + 1) * each)
        yield from sheet_rows(SETUP, seats, deals, f"Table {table} player", case.in_detail, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fits", type=int, default=100, help="for each case")
    parser.add_argument("--games", type=int, default=USUAL_GAMES, help="for the emulator")
    parser.add_argument("--jobs", type=int, default=-1)
    options, random = parser.parse_args(), np.random.default_rng(1)
    emulator, fits = emulate(FITTER, SETUP, options.games, 1, options.jobs), options.fits
    keys = [unknown.key for unknown in FITTER.unknowns]
    for case in CASES:
        hits: Counter[str] = Counter()
        ridges: Counter[str] = Counter()
        widths, misfits = [], 0
        for _ in range(fits):
            truth = drawn_dials(SETUP, random)
            with tempfile.TemporaryDirectory() as folder:
                sheets = write_sheets(Path(folder, "sheets.csv"), rows_of(case, truth, random))
                table, found = fitted(emulator, sheets)
            hits.update(covered(table, truth))
            ridges.update(f"{keys[a]} with {keys[b]}" for a, b, _ in found.ridges())
            widths.append(table["high"] / table["low"])
            misfits += not found.reproduces
        print(f"{case}: {misfits} of {fits} fits found no dials. Ridges: {dict(ridges)}")
        for dial, count in hits.items():
            low, high = wilson(count, fits)
            width = np.nanmedian([own[dial] for own in widths])
            print(
                f"  {dial}: held in {count / fits:.0%} ({low:.0%} to {high:.0%}); "
                f"the median interval spans a factor of {width:.1f}"
            )


if __name__ == "__main__":
    main()
