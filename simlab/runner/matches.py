"""Matches between two policies, on deals that no run uses. Their results are cached."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from simlab.adapters.registry import game_of
from simlab.engine.game import Game, PolicyFailure
from simlab.engine.setup import Policy, Setup
from simlab.engine.tables import OUTCOMES, Optional
from simlab.errors import SimlabError
from simlab.experiment.plan import MATCH_DEALS, setup_digest
from simlab.notices import notice
from simlab.runner.jobs import engine_for
from simlab.runner.pool import work_through
from simlab.runner.progress import progress
from simlab.runner.result_cache import cache_name, read_cached, write_cached

_FEWEST_GAMES, _MOST_GAMES = 24, 400
_SECONDS_PER_JOB = 0.5
#: Matches have their own seed, so that one result serves every run.
_SEED = 0
#: By this many standard errors, a lead is beyond doubt.
_BEYOND_DOUBT = 2
#: For each deal: its number, the first policy's lead, and whether its game was capped.
Rows = list[list[float]]


@dataclass(frozen=True)
class Match:
    #: Its line-up is the two policies.
    table: Setup
    games: int

    @classmethod
    def within(cls, seconds: float, rules: Setup, first: Policy, second: Policy) -> "Match":
        """`seconds` are on one core, by the game's own account of what a game costs."""
        table = replace(rules, lineup=(first, second))
        affordable, cycle = seconds / game_of(rules).seconds_per_game(table), table.seating_cycle
        games = min(max(affordable, _FEWEST_GAMES), _MOST_GAMES)
        return cls(table, math.ceil(games / cycle) * cycle)


@dataclass(frozen=True)
class Result:
    #: For each deal, by how much the first policy did better, and whether its game was capped.
    leads: Sequence[float]
    capped: Sequence[float]

    @property
    def is_clear_win(self) -> bool:
        error = np.std(self.leads, ddof=1) / math.sqrt(len(self.leads))
        return bool(np.mean(self.leads) > _BEYOND_DOUBT * error)

    @property
    def wins(self) -> float:
        """The deals in which the first did better. A tie counts half."""
        return float(np.sum(np.sign(self.leads) + 1) / 2)


def play_matches(
    game: Game, code: str, matches: Sequence[Match], workers: int, doing: str
) -> list[Result]:
    """`code` is the game's `fingerprint`, and `doing` names the matches to the user."""
    names = [cache_name("match", code, setup_digest(one.table), one.games) for one in matches]
    rows = {name: json.loads(cached) for name in names if (cached := read_cached(name))}
    if unplayed := {n: one for n, one in zip(names, matches, strict=True) if n not in rows}:
        for name, found in _played(game, unplayed, workers, doing).items():
            rows[name] = sorted(found)
            write_cached(name, json.dumps(rows[name]).encode())
    return [Result([row[1] for row in rows[n]], [row[2] for row in rows[n]]) for n in names]


def _played(game: Game, matches: Mapping[str, Match], workers: int, doing: str) -> dict[str, Rows]:
    jobs, games = [], sum(match.games for match in matches.values())
    for name, match in matches.items():
        size = max(1, int(_SECONDS_PER_JOB / game.seconds_per_game(match.table)))
        deals = range(MATCH_DEALS, MATCH_DEALS + match.games)
        jobs += [(name, match.table, deals[at : at + size]) for at in range(0, len(deals), size)]
    played: dict[str, Rows] = {name: [] for name in matches}
    notice(f"{doing}: {games:,} games.")
    with progress(games, games, doing) as advance:

        def receive(result: tuple[str, Rows]) -> None:
            name, rows = result
            played[name] += rows
            advance(len(rows))

        work_through(jobs, _play, receive, workers, game.compiled)
    return played


def _play(job: tuple[str, Setup, range]) -> tuple[str, Rows]:
    """At a mixed table; in a solo or co-operative game, one after the other on the same deals."""
    name, table, deals = job
    if table.players == 1 or game_of(table).is_cooperative(table):
        (first, capped), (second, _) = (
            _payoffs(replace(table, lineup=(p,)), deals) for p in table.lineup
        )
        leads = (first - second).mean(axis=1)
    else:
        slots = np.array([table.seatings[deal % len(table.seatings)] for deal in deals])
        payoffs, capped = _payoffs(table, deals)
        leads = payoffs.mean(axis=1, where=slots == 0) - payoffs.mean(axis=1, where=slots == 1)
    return name, [list(row) for row in zip(deals, leads.tolist(), capped.tolist(), strict=True)]


def _payoffs(setup: Setup, deals: range) -> tuple[np.ndarray, np.ndarray]:
    """By deal and seat; and by deal, whether the game was capped."""
    try:
        tables = engine_for(setup).play(_SEED, deals, False)
    except PolicyFailure as failure:
        names = " and ".join(dict.fromkeys(policy.name for policy in setup.lineup))
        raise SimlabError(f"A trial match of {names} broke off. {failure.explanation}") from None
    game = game_of(setup)
    wins = "won" if game.is_cooperative(setup) else "win_share"
    column = tables["players"]["score" if game.plays_for_score(setup.players) else wins]
    values = column.values if isinstance(column, Optional) else column
    capped = tables["games"]["outcome"].codes == OUTCOMES.index("capped")
    return np.asarray(values, float).reshape(len(deals), setup.players), capped
