"""From people's games to fitted dials, and a policy file that has them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlab.adapters.registry import find_game
from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.files import make_experiment
from simlab.experiment.model import DEFAULT_SEED
from simlab.experiment.plan import FRESH_DEALS
from simlab.experiment.setups import Setups
from simlab.inputs.text import fold
from simlab.notices import notice
from simlab.outputs import UsersFileError, write_new
from simlab.playtests.files import read_playtests
from simlab.playtests.fit import wording
from simlab.playtests.fit.emulator import Emulator, emulate, values_at
from simlab.playtests.fit.evidence import Evidence, Records
from simlab.playtests.fit.fitter import Fitter, fitter_of
from simlab.playtests.fit.policy_text import free_path, policy_text
from simlab.playtests.fit.posterior import infer
from simlab.playtests.fit.tables import dial_table, figure_table, ridge_table, rounded
from simlab.playtests.model import Playtests, Sitting
from simlab.runner.playing import worker_count
from simlab.stats.estimates import FEWEST_DEALS

USUAL_GAMES = 40_000
#: For each player count and variant.
_FEWEST_GAMES = 2_000
_MOST_GAMES = 1_000_000
#: The fitted bots then play one fresh game for this many.
_GAMES_PER_CHECK = 20


@dataclass(frozen=True)
class Fit:
    #: The policy file that was written, for `policies=`.
    policy: Path
    games: int
    #: The records say that no people played them.
    simulated: bool
    #: False if no dials give such records. The dials are then only the nearest, without intervals.
    reproduces: bool
    verdicts: list[str]
    warnings: list[str]
    notes: list[str]
    #: A row per dial, with `estimate`, `low`, `high` and `known`.
    dials: pd.DataFrame
    #: Pairs of dials of which more of one makes up for the other.
    ridges: pd.DataFrame
    #: The records' figures, beside those of the fitted bots on fresh deals.
    figures: pd.DataFrame


def read_for_fit(
    path: Path, story: str | None, rules: Mapping[str, Any]
) -> tuple[Playtests, Setups]:
    """`story` is that of the games that name none, and `rules` what people played by."""
    given = {**rules, "story": story} if story else rules
    tests = read_playtests(path, given=given)
    if tests.against_bots:
        raise SimlabError(f"{path} is from `simlab play`. --fit needs sheets of people's tables.")
    fitter_of(tests.game)
    own = {key: value for key, value in rules.items() if fold(key) != "story"}
    setups = Setups(make_experiment(tests.game, {"set": own}).run[0])
    if own:  # they may change what a score can be
        contexts = setups.contexts(setups.game.player_counts[:1])
        tests = read_playtests(path, [setups.make(context) for context in contexts], given)
    return tests, setups


def fit(
    tests: Playtests,
    setups: Setups,
    out: Path | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
) -> Fit:
    fitter, path, workers = fitter_of(tests.game), free_path(out), worker_count(jobs)
    games, seed = USUAL_GAMES if games is None else games, DEFAULT_SEED if seed is None else seed
    if not _FEWEST_GAMES <= games <= _MOST_GAMES:
        raise SimlabError(f"A fit takes from {_FEWEST_GAMES:,} to {_MOST_GAMES:,} games of bots.")
    if not 0 <= seed < 2**63:
        raise SimlabError(f"The seed must be a whole number from 0 up, not {seed}.")
    groups = _by_setup(fitter, tests, setups)
    used = [sitting for _, sittings in groups for sitting in sittings]
    shares = [max(_FEWEST_GAMES, games * len(sittings) // len(used)) for _, sittings in groups]
    notice(f"Fitting: bots of many skills play about {sum(shares):,} games.")
    emulators = [
        emulate(fitter, setup, share, seed, workers)
        for (setup, _), share in zip(groups, shares, strict=True)
    ]
    evidence = evidence_of(fitter, emulators, [sittings for _, sittings in groups])
    found = infer(evidence, len(fitter.unknowns), seed)
    values = {key: rounded(v) for key, v in values_at(fitter.unknowns, found.best).items()}
    checks = [range(FRESH_DEALS, FRESH_DEALS + share // _GAMES_PER_CHECK) for share in shares]
    fresh = [
        _mean(fitter.play(setup, [values], seed, deals))
        for (setup, _), deals in zip(groups, checks, strict=True)
    ]
    dials, ridges = dial_table(fitter, found), ridge_table(fitter, found)
    figures = figure_table(evidence, found, evidence.pooled(fresh), sum(map(len, checks)))
    played = [setup for setup, _ in groups]
    units = len({unit for records in evidence.records for unit in records.units})
    result = Fit(
        path,
        len(used),
        tests.simulated,
        found.reproduces,
        list(wording.verdicts(found, dials, ridges, figures, len(used))),
        list(wording.warnings(tests, played, len(used))),
        [*wording.notes(tests, played[0], fitter, values, len(used), units), *fitter.advice(tests)],
        dials,
        ridges,
        figures,
    )
    text = _text(find_game(tests.game), played[0], fitter, values, result, tests)
    if write_new({path: text.encode()}):  # the name was taken while the games were played
        raise UsersFileError(path)
    return result


def _by_setup(
    fitter: Fitter, tests: Playtests, setups: Setups
) -> list[tuple[Setup, list[Sitting]]]:
    """Without the games that have no box filled in."""
    by_context: dict[tuple[Any, ...], list[Sitting]] = {}
    for sitting in tests.sittings:
        if context := fitter.context_of(sitting):
            by_context.setdefault(tuple(context.items()), []).append(sitting)
    groups = []
    for key, sittings in sorted(by_context.items()):
        setup = setups.make(dict(key))
        if filled := [one for one in sittings if fitter.recorded(one, setup)[1].any()]:
            groups.append((setup, filled))
    if not groups:
        raise SimlabError(
            f"{tests.file} has no game to fit to. Each needs its scores, its number of players "
            "and its story: name that in the file, or add --story NAME."
        )
    return groups


def evidence_of(
    fitter: Fitter, emulators: Sequence[Emulator], groups: Sequence[Sequence[Sitting]]
) -> Evidence:
    """The unit is a table of people where there are enough of those, and else one game."""
    tables = {fitter.people_of(sitting) for sittings in groups for sitting in sittings}

    def unit(sitting: Sitting) -> Hashable:
        return fitter.people_of(sitting) if len(tables) >= FEWEST_DEALS else id(sitting)

    records = []
    for emulator, sittings in zip(emulators, groups, strict=True):
        boxes = [fitter.recorded(sitting, emulator.setup) for sitting in sittings]
        values, weights = np.array(boxes).swapaxes(0, 1)
        records.append(
            Records(emulator, values, weights * emulator.is_played, [*map(unit, sittings)])
        )
    return Evidence(records)


def _mean(boxes: Any) -> Any:
    return np.nansum(boxes, axis=0) / np.maximum(1, (~np.isnan(boxes)).sum(axis=0))


def _text(
    game: Game, setup: Setup, fitter: Fitter, values: dict[str, float], fit: Fit, tests: Playtests
) -> str:
    base = setup.lineup[0]
    turned = {key: rounded(value) for key, value in fitter.dials(setup, values).items()}
    ranges = {row.dial: (row.low, row.high) for row in fit.dials.dropna().itertuples()}
    remarks = [wording.origin(tests, base.name, fit.games), *fit.warnings, *fit.verdicts]
    return policy_text(game, replace(base, dials={**base.dials, **turned}), ranges, remarks)
