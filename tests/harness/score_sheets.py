"""Simulated Woodlands score sheets: bots with known dials write down what people would."""

from dataclasses import replace

import numpy as np

from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.games.woodlands.playtests.fitter import FITTER
from simlab.games.woodlands.plugin import GAME
from simlab.playtests.files import read_playtests
from simlab.playtests.fit.emulator import values_at
from simlab.playtests.fit.fitting import evidence_of
from simlab.playtests.fit.posterior import infer
from simlab.playtests.fit.tables import dial_table

HEADER = (
    "Simulated: bots played these games.\ngame,story,player,chapter,points,gaps,chalice,seconds\n"
)


def setup_of(story, players):
    return Setups(Part(game="woodlands")).make({"players": players, "story": story})


def sheet_rows(setup, seats, deals, table="Player", in_detail=True, seed=99):
    """`seats` has the dials that each player turns."""
    base = setup.lineup[0]
    lineup = tuple(replace(base, dials={**base.dials, **dials}) for dials in seats)
    played = GAME.engine(replace(setup, lineup=lineup))
    rows = played.play(seed, deals, False)
    boards, people, story = rows["chapters"], rows["players"], setup.settings["story"]
    chapters = np.arange(len(boards["deal"])) // setup.players % (rows["games"]["rounds"][0]) + 1
    for at, chapter in enumerate(chapters):
        chalice = ("yes", "no")[int(boards["paid_for_chalice"][at])] * int(
            boards["owed_chalice"][at]
        )
        seconds = f"{boards['seconds'][at]:.0f}" * int(boards["grabbed_timer"][at])
        details = f"{boards['gaps'][at]},{chalice},{seconds}" if in_detail else ",,"
        who = f"{boards['deal'][at]},{story},{table} {boards['seat'][at]}"
        yield f"{who},{chapter},{boards['points'][at]},{details}\n"
    for deal, seat, gems in zip(people["deal"], people["seat"], people["gem_points"], strict=True):
        yield f"{deal},{story},{table} {seat},gems,{gems},,,\n"


def write_sheets(path, rows):
    path.write_text(HEADER + "".join(rows), "utf-8")
    return path


def fitted(emulator, path):
    """The sheets' table of dials by name, and the posterior, from an emulator that is at hand."""
    evidence = evidence_of(FITTER, [emulator], [read_playtests(path).sittings])
    found = infer(evidence, len(FITTER.unknowns), seed=1)
    return dial_table(FITTER, found).set_index("dial"), found


def drawn_dials(setup, random):
    """Anywhere in the ranges that a fit searches, short of their very ends."""
    values = values_at(FITTER.unknowns, random.uniform(0.05, 0.95, len(FITTER.unknowns)))
    return FITTER.dials(setup, values)


def covered(table, truth):
    """For each dial, whether its interval holds the truth. Having none is a miss."""
    rows = table.loc[[dial for dial in truth if dial in table.index]]
    return {row.Index: row.low <= truth[row.Index] <= row.high for row in rows.itertuples()}
