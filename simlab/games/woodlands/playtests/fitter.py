"""Score sheets and bots' games as the same row of boxes, for fitting the skill dials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from simlab.adapters.registry import game_of
from simlab.engine.seatings import Seating
from simlab.engine.setup import Policy, Setup
from simlab.games.woodlands.analysis.measures import chapters_of
from simlab.games.woodlands.house_rules import CATCH_UP
from simlab.games.woodlands.playtests.model import CHALICE, DETAILS, GAPS, SECONDS, ScoreSheet
from simlab.inputs.text import fold
from simlab.playtests.fit.fitter import Fitter, Statistic, Unknown, Values
from simlab.playtests.model import Playtests
from simlab.stats.measures import SHARE

_SPREAD = "skill_spread"
#: How each dial goes with a player's skill, roughly as it does from `novice` to `expert`.
_WITH_SKILL = {"layouts_per_second": 1, "misreading": -1, "seconds_per_tile": -0.25}
_OF_A_CHAPTER = (
    Statistic("Boards that score nothing", SHARE, 0.005),
    Statistic("Boards that score the maximum", SHARE, 0.01),
    Statistic("Gaps per board", "count", 0.01),
    Statistic("Leaders who miss the chalice", SHARE, 0.015),
    Statistic("Seconds until the timer is grabbed", "seconds", 1.5),
)
_OF_A_GAME = (
    Statistic("Gem points", "points", 0.1),
    Statistic("Total, where chapters are missing", "points", 0.4),
    Statistic("Gap between the best and worst player's share", SHARE, 0.01),
)
_SHARE_TOLERANCE = 0.007


class _Games(NamedTuple):
    """By game, then chapter if it has one, then seat. NaN is not known, or does not apply."""

    shares: Any
    gaps: Any
    missed_chalice: Any
    seconds: Any
    gems: Any
    totals: Any


def _boxes(games: _Games) -> tuple[Any, Any]:
    """By game and box: the mean over the seats, and the share of the seats that have a value."""
    shares = games.shares
    rates = [np.where(np.isnan(shares), np.nan, shares == end) for end in (0, 1)]
    of_table = [
        _over_seats(values)[0][..., None] for values in (games.missed_chalice, games.seconds)
    ]
    by_chapter = [_over_seats(values) for values in (shares, *rates, games.gaps, *of_table)]
    gap = np.ptp(shares.mean(axis=1), axis=-1, keepdims=True)
    by_game = [_over_seats(values[:, None]) for values in (games.gems, games.totals, gap)]
    values, weights = zip(*by_chapter, *by_game, strict=True)
    return np.hstack(values), np.hstack(weights)


def _over_seats(values: Any) -> tuple[Any, Any]:
    known = (~np.isnan(values)).sum(axis=-1)
    return np.nansum(values, axis=-1) / np.where(known, known, np.nan), known / values.shape[-1]


@dataclass(frozen=True)
class _ManyTables(Setup):
    """Each run of seats in the line-up is a table, since an engine is slow to set up."""

    @property
    def seatings(self) -> Sequence[Seating]:
        firsts = range(0, len(self.lineup), self.players)
        return [tuple(range(first, first + self.players)) for first in firsts]


class WoodlandsFitter(Fitter[ScoreSheet]):
    unknowns = (
        Unknown("layouts_per_second", 0.4, 16),
        Unknown("misreading", 0.01, 0.35),
        Unknown("seconds_per_tile", 0.8, 6),
        Unknown("think_seconds", 5, 45),
        Unknown(
            _SPREAD,
            1,
            3,
            "it is the factor by which the players at a table typically differ from the middle "
            "one in thinking and misreading. The policy is that middle player.",
        ),
    )

    def context_of(self, sitting: ScoreSheet) -> dict[str, Any] | None:
        context = {"players": sitting.players, "story": sitting.story}
        return context if all(context.values()) else None

    def people_of(self, sitting: ScoreSheet) -> frozenset[str]:
        return frozenset(fold(person.name) for person in sitting.people)

    def boxes(self, setup: Setup) -> list[Statistic]:
        numbers = range(1, len(chapters_of(setup)) + 1)
        labels = [f"Share of the maximum in chapter {number}" for number in numbers]
        shares = [Statistic(label, SHARE, _SHARE_TOLERANCE) for label in labels]
        return [*shares, *(one for one in _OF_A_CHAPTER for _ in numbers), *_OF_A_GAME]

    def recorded(self, sitting: ScoreSheet, setup: Setup) -> tuple[Any, Any]:
        chapters, seats = len(chapters_of(setup)), setup.players
        points, gaps, reached, seconds = np.full((4, chapters, seats), np.nan)
        gems, totals = np.full((2, seats), np.nan)
        for seat, person in enumerate(sitting.people):
            for number, score in person.chapters.items():
                points[number - 1, seat] = score.points
            for (kind, number), value in person.details.items():
                {GAPS: gaps, CHALICE: reached, SECONDS: seconds}[kind][number - 1, seat] = value
            totals[seat] = person.total.points if person.total else np.nan
            gems[seat] = person.gems.points if person.gems else totals[seat] - points[:, seat].sum()
        totals[~np.isnan(points.sum(axis=0))] = np.nan  # it would only repeat the other boxes
        maxima = np.array([[sitting.maxima[number + 1]] for number in range(chapters)])
        missed = np.where(_may_owe_chalice(points, setup), 1 - reached, np.nan)
        game = (_shares(points, maxima), gaps, missed, seconds, gems, totals)
        values, weights = _boxes(_Games(*(part[None] for part in game)))
        return values[0], weights[0]

    def play(self, setup: Setup, tables: Sequence[Values], seed: int, deals: range) -> Any:
        lineup = tuple(policy for values in tables for policy in self.table(setup, values))
        rows = (
            game_of(setup)
            .engine(_ManyTables(**{**vars(setup), "lineup": lineup}))
            .play(seed, deals, False)
        )

        def board(column: str) -> Any:
            return rows["chapters"][column].reshape(len(deals), -1, setup.players).astype(float)

        def seat(column: str) -> Any:
            return rows["players"][column].reshape(len(deals), setup.players).astype(float)

        games = _Games(
            _shares(board("points"), board("max_points") + board("max_bonus")),
            board("gaps"),
            np.where(board("owed_chalice"), board("paid_for_chalice"), np.nan),
            np.where(board("grabbed_timer"), board("seconds"), np.nan),
            seat("gem_points"),
            seat("score"),
        )
        return _boxes(games)[0]

    def table(self, setup: Setup, values: Values) -> list[Policy]:
        """Players of evenly graded skill around the middle one."""
        base, middle = setup.lineup[0], self.dials(setup, values)
        grades = special.ndtri((np.arange(setup.players) + 0.5) / setup.players)
        players = []
        for skill in values[_SPREAD] ** (grades / grades.std()):
            own = {dial: middle[dial] * skill**power for dial, power in _WITH_SKILL.items()}
            players.append(replace(base, dials={**base.dials, **middle, **own}))
        return players

    def dials(self, setup: Setup, values: Values) -> dict[str, float]:
        """Patience keeps its number of spells of thought, or the times would jump between them."""
        usual, fitted = setup.lineup[0].dials, {k: v for k, v in values.items() if k != _SPREAD}
        spells = usual["patience"] / usual["think_seconds"]
        return {**fitted, "patience": spells * values["think_seconds"]}

    def advice(self, tests: Playtests[ScoreSheet]) -> list[str]:
        people = (person for sitting in tests.sittings for person in sitting.people)
        given = {kind for person in people for kind, _ in person.details}
        if lacking := ", ".join(kind for kind in DETAILS if kind not in given):
            return [
                f"The sheets do not have: {lacking}. For each chapter they may give a player's "
                "gaps, whether the leader reached the chalice (yes or no), and the seconds until "
                "the timer was grabbed: as columns of a list, or as rows such as 'Gaps 2'."
            ]
        return []


def _shares(points: Any, maxima: Any) -> Any:
    return np.minimum(1, points / np.maximum(1, maxima))


def _may_owe_chalice(points: Any, setup: Setup) -> Any:
    """By chapter and seat. People may write "no" for all who had no need to reach it."""
    before = np.vstack([np.zeros(setup.players), points.cumsum(axis=0)[:-1]])
    is_behind = before < before.max(axis=1, keepdims=True)
    rules = setup.settings
    by_points = rules["rules.chalice_lead"] == "points" and rules[CATCH_UP.key] == CATCH_UP.default
    return ~(is_behind & by_points) & (rules["rules.chalice_penalty"] > 0)


FITTER = WoodlandsFitter()
