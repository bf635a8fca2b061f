"""The race behind every search: candidates play, the hopeless drop out, the rest meet fresh deals.

It owns the deals, the sharing out of games, the error rate, and resuming. A resumed study starts
again from its first stage and finds its arms played, so its choices must follow from its rows.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from simlab.engine.setup import Setup
from simlab.experiment.builder import Builder, games_for
from simlab.experiment.plan import FRESH_DEALS, Cell, Study
from simlab.runner.playing import play_missing
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding, Standing
from simlab.stats.scope import Scope
from simlab.store.run import Run
from simlab.store.writer import RunWriter

Key = TypeVar("Key")


class Stage(NamedTuple):
    name: str
    #: No stage judges by deals that played a part in choosing its arms.
    first_deal: int
    #: With --games, its arms have this many times as many.
    factor: int = 1


AUDITION = Stage("audition", FRESH_DEALS // 2)
SCREENING = Stage("screening", 0)
CONFIRMING = Stage("confirming", FRESH_DEALS, 4)
SEARCHING = Stage("searching", 2 * FRESH_DEALS)
RUN_OFF = Stage("run-off", 3 * FRESH_DEALS, 2)
PROVING = Stage("proving", 4 * FRESH_DEALS, 4)
MIXING, PAIRING = Stage("mixing", 0), Stage("pairing", 5 * FRESH_DEALS, 4)
#: `robust` repeats a study on the first, and confirms where a finding turns on the second.
REPEATING, TURNING = Stage("repeating", FRESH_DEALS), Stage("turning", 100 * FRESH_DEALS)

_FEWEST_GAMES = 8
#: More would only sharpen what is settled already.
MOST_GAMES = 30_000
#: What logging in detail adds to a game's cost.
_IN_DETAIL = 1.3
#: Of the fresh games: what stands out in the screening gets more. What seems under half a margin
#: gets fewer, as does a problem of many margins.
_LARGER_SHARE, _SMALLER_SHARE, _GLARING = 2, 0.5, 3
_MOST_CONFIRMED = 20


class Entry(NamedTuple):
    """An arm that is wanted. Entries with one context and role share an arm."""

    context: Mapping[str, Any]
    role: Mapping[str, Any]
    setup: Setup
    #: Its games are in proportion to this.
    weight: float = 1
    detail: bool = False
    #: With --games, it has this many times as many, since it does the work of several arms.
    factor: int = 1


class Budget(NamedTuple):
    #: On one core, by the game's own account of what a game costs.
    seconds: float
    #: For the arm of most weight.
    most_games: float = MOST_GAMES

    def share(self, share: float) -> "Budget":
        return self._replace(seconds=share * self.seconds)


def share_games(weights: Sequence[float], costs: Sequence[float], budget: Budget) -> list[int]:
    seconds = sum(weight * cost for weight, cost in zip(weights, costs, strict=True))
    unit = min(max(0, budget.seconds) / seconds, budget.most_games / max(weights)) if weights else 0
    return [_tidy(unit * weight) for weight in weights]


def share_time(builder: Builder, cells: Sequence[Cell], budget: Budget) -> None:
    """For players of very different speeds: quick arms get the most games, slow ones equal time."""
    game, part, seconds = builder.setups.game, builder.setups.part, budget.seconds
    if part.games or part.precision:
        return
    arms = [builder.plan.games[game.name].arms[index] for index in {cell.arm for cell in cells}]
    arms.sort(key=lambda arm: (game.seconds_per_game(arm.setup), arm.index))
    for done, arm in enumerate(arms):
        cost, own = game.seconds_per_game(arm.setup), max(0, seconds) / (len(arms) - done)
        (arm.games,) = share_games([1], [cost], budget._replace(seconds=own))
        seconds -= arm.games * cost


def _tidy(games: float) -> int:
    return max(_FEWEST_GAMES, int(float(f"{games:.2g}")))


def _key(context: Mapping[str, Any], role: Mapping[str, Any]) -> object:
    return frozenset(context.items()), frozenset(role.items())


def _merged(entries: Iterable[Entry]) -> dict[object, Entry]:
    found: dict[object, Entry] = {}
    for entry in entries:
        other = found.get(key := _key(entry.context, entry.role), entry)
        weight, detail = max(entry.weight, other.weight), entry.detail or other.detail
        found[key] = other._replace(weight=weight, detail=detail)
    return found


def _cost(builder: Builder, setup: Setup, detail: bool) -> float:
    return builder.setups.game.seconds_per_game(setup) * (_IN_DETAIL if detail else 1)


def add_arms(
    builder: Builder,
    stage: Stage,
    entries: Iterable[Entry],
    budget: Budget | None,
    held: Iterable[Cell] = (),
) -> list[Cell]:
    """A cell for each, built unless it is `held`. Without a budget, arms get their usual games."""
    wanted, part = _merged(entries), builder.setups.part
    cells = {_key(cell.context, cell.role): cell for cell in held}
    games = [0] * len(wanted)
    if part.precision:
        games = [games_for(part.precision, part.max_games)] * len(wanted)
    elif part.games:
        games = [part.games * stage.factor * entry.factor for entry in wanted.values()]
    elif budget:
        costs = [_cost(builder, entry.setup, entry.detail) for entry in wanted.values()]
        games = share_games([entry.weight for entry in wanted.values()], costs, budget)
    for (key, entry), count in zip(wanted.items(), games, strict=True):
        if is_new := key not in cells:
            cells[key] = builder.cell(
                entry.context, entry.role, entry.setup, 1, entry.detail, stage.first_deal
            )
        arm = builder.plan.games[builder.setups.game.name].arms[cells[key].arm]
        if is_new:
            arm.games = count or arm.games * stage.factor
        elif part.games or part.precision:  # the run is being extended
            arm.games = max(arm.games, count)
    return [cells[key] for key in wanted]


def second_looks(
    screened: Sequence[Finding], picks: Sequence[int] = ()
) -> dict[int, tuple[float, int]]:
    """By the place of each that is not settled: its share of the games, and its number of tests.

    Each is tested on one side only. The likely problems, which seem a margin large, share a chance
    of 2.5% that any is falsely confirmed, and the other questions 1.25%. Those with `picks` keep
    the deals that picked them, so all that might have been picked share another 2.5%. An obvious
    one has a test of its own.
    """

    def nearness(place: int) -> float:
        finding = screened[place]
        low, high = finding.effect.bounds()
        return (finding.effect.value - finding.margin) / (high - low or math.inf)

    unsettled = [
        place
        for place, finding in enumerate(screened)
        if finding.standing is not Standing.FINE and not finding.overruled
    ]
    kept = sorted(sorted(unsettled, key=nearness, reverse=True)[:_MOST_CONFIRMED])
    is_likely = {place: screened[place].effect.value >= screened[place].margin for place in kept}
    counted = [
        place for place in kept if not (screened[place].is_obvious or (picks and picks[place]))
    ]

    def share(place: int) -> float:
        finding = screened[place]
        if finding.is_reported:
            return _LARGER_SHARE if finding.weight < _GLARING else _SMALLER_SHARE
        return 1 if finding.effect.value >= finding.margin / 2 else _SMALLER_SHARE

    def tests(place: int) -> int:
        if place not in counted:
            return 1 if screened[place].is_obvious else sum(picks)
        alike = sum(is_likely[other] == is_likely[place] for other in counted)
        return alike if is_likely[place] else 2 * alike

    return {place: (share(place), tests(place)) for place in kept}


def finalists(losses: Mapping[Key, Estimate], most: int) -> list[Key]:
    """Those of least loss, the best first, without any that is surely worse than the best."""
    ranked = sorted(losses, key=lambda key: losses[key].value)[:most]
    return [key for key in ranked if losses[key].bounds()[0] <= losses[ranked[0]].bounds()[1]]


@dataclass
class Race:
    writer: RunWriter
    study: Study
    builder: Builder
    workers: int
    #: The work so far, in seconds on one core.
    spent: float = 0
    _entered: set[object] = field(default_factory=set)

    def enter(self, stage: Stage, entries: Iterable[Entry], budget: Budget | None) -> list[Cell]:
        """Adds the arms. The budget goes to those that were not entered before."""
        wanted, study = _merged(entries), self.study
        new = [entry for key, entry in wanted.items() if key not in self._entered]
        known = {cell.arm for cell in study.cells}
        for cell in add_arms(self.builder, stage, new, budget, study.cells):
            arm = self.writer.plan.games[study.game].arms[cell.arm]
            self.spent += arm.games * _cost(self.builder, arm.setup, arm.detail)
            if cell.arm not in known:
                study.cells.append(cell)
        self._entered.update(wanted)
        return [cell for cell in study.cells if _key(cell.context, cell.role) in wanted]

    def play(self) -> Scope:
        """Plays all that was entered, and opens the study for analysis."""
        play_missing(self.writer, self.workers)
        study = self.study
        return Scope(Run(self.writer.folder), study, list(study.cells), study.part.targets)

    def confirm(
        self,
        screened: Sequence[Finding],
        entries_of: Callable[[int], Iterable[Entry]],
        budget: Budget,
        picks: Sequence[int] = (),
    ) -> list[int]:
        """Enters fresh deals for what the screening left open. Gives each one's number of tests.

        With 0 it has no fresh deals, and so cannot be confirmed.
        """
        looks = second_looks(screened, picks)
        entries = [
            entry._replace(weight=share * entry.weight)
            for place, (share, _) in looks.items()
            for entry in entries_of(place)
        ]
        self.enter(CONFIRMING, entries, budget)
        return [looks[place][1] if place in looks else 0 for place in range(len(screened))]

    def save(self, so_far: dict[str, Any]) -> None:
        """What a run that is stopped can show."""
        self.study.outcome, self.study.so_far = {}, so_far
        self.writer.save_plan()

    def finish(self, outcome: dict[str, Any]) -> None:
        """Until it has an outcome, the run counts as partial."""
        self.study.outcome, self.study.so_far = outcome, {}
        self.writer.save_plan()
