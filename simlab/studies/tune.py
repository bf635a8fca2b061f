"""Searches for the smallest change that meets the goals, and confirms it on fresh deals."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import tomli_w
from pydantic import Field
from typer import Option

from simlab.engine.settings import Value
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.files import is_experiment
from simlab.experiment.model import Settings
from simlab.experiment.plan import Arm, Cell, Plan, Study
from simlab.experiment.setups import EVERY_POLICY, Setups, layered
from simlab.experiment.values import bounds_of
from simlab.inputs.text import fold
from simlab.inputs.toml import Model, Whole
from simlab.runner.jobs import GameFailure
from simlab.runner.playing import play_missing
from simlab.stats.estimates import Estimate, exactly
from simlab.stats.scope import Results, Scope, frames
from simlab.store.run import Run
from simlab.store.writer import open_run
from simlab.studies.contexts import axes_of, study_contexts
from simlab.studies.experiment_keys import as_experiment
from simlab.studies.flags import pairs, typed
from simlab.studies.kind import StudyKind
from simlab.studies.race import CONFIRMING, SCREENING, Entry, Race, Stage
from simlab.studies.search import Change, Search
from simlab.studies.tune_goals import check_goals, goal_rows
from simlab.studies.tune_grid import Grid, Point, load_optuna

#: Any miss is worse than any change.
_MISS_WEIGHT = 100
TUNED = "tuned.toml"
_GAMES_TO_TRY_GOALS = 50


class TuneOptions(Model):
    #: Setting: the values it may take.
    move: Settings
    #: Measure: a range, such as "9..13", "<0.02" or ">0.4".
    goals: Settings
    trials: Annotated[Whole, Field(ge=1, le=500)] = 30


def command(
    target: str,
    move: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUES", help="A setting that may move, and its values. Repeatable."),
    ] = None,
    goal: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=RANGE",
            help=(
                "Such as seat_edge=0..2%, median_rounds=9..13, zero_rate.red-4=0..20%. Repeatable."
            ),
        ),
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help="Set-ups to try. Default: 30.")] = None,
) -> dict[str, Any]:
    """
    Example: simlab tune into-the-woods --move rules.board_length=5..12 --goal median_rounds=7..9
    """
    if not (move and goal) and not is_experiment(target):
        raise SimlabError(
            "tune needs settings that it may move and goals to meet, such as: simlab tune "
            "into-the-woods --move rules.board_length=5..12 --goal median_rounds=7..9"
        )
    return {"tune": typed(move=pairs(move), goals=pairs(goal), trials=trials)}


def _anchor_paths(options: Any, anchor: Callable[[Any, bool], Any]) -> Any:
    if not isinstance(options, dict):
        return options
    return {
        key: anchor(value, True) if fold(key) == "move" else value for key, value in options.items()
    }


def arms(builder: Builder) -> list[Cell]:
    """Only the starting point: the search adds its trials as it goes."""
    options = builder.setups.part.options
    contexts = study_contexts(builder, axes_of(builder, options.move))
    return [builder.cell(context, {"trial": 0}, builder.setup(context)) for context in contexts]


def _check(builder: Builder, study: Study) -> None:
    load_optuna()
    options = study.part.options
    if not options.goals:
        raise SimlabError("tune needs at least one goal, such as seat_edge=<2%.")
    for name, given in options.goals.items():
        bounds_of(name, given)
    _starting_point(builder, study)
    for key, values in axes_of(builder, options.move).items():
        for value in values if key.startswith("components.") else ():
            builder.setups.components(layered(study.part.set, {key: value}))


def _try_goals(plan: Plan, study: Study, workers: int) -> None:
    """What a goal can name shows only in play, so the starting point is played in a scratch folder.

    A few games settle it, unless the goal is mistaken or names something rare.
    """
    for most in (_GAMES_TO_TRY_GOALS, math.inf):
        trial = deepcopy(plan)
        for arm in trial.arms:
            is_own = arm.setup.game == study.game and arm.index in study.arm_indexes
            arm.games = int(min(arm.games, most)) if is_own else 0
        with TemporaryDirectory() as scratch, open_run(Path(scratch), trial, False) as writer:
            try:
                play_missing(writer, workers)
                return check_goals(Scope(Run(scratch), study, study.cells, study.part.targets))
            except GameFailure:  # the run itself will report it, with a game to replay
                return None
            except SimlabError:
                if most == math.inf:
                    raise


def _expected_arms(builder: Builder, first: list[Arm]) -> list[Arm]:
    options = builder.setups.part.options
    trials = min(options.trials, math.prod(map(len, axes_of(builder, options.move).values())))
    confirming = [replace(arm, games=arm.games * CONFIRMING.factor) for arm in first]
    return first * (1 + trials) + confirming * 2


def _starting_point(builder: Builder, study: Study) -> dict[str, Value]:
    """Where each setting that may move stands before the search."""
    given = {fold(key): value for key, value in study.part.set.items()}
    lineup = builder.plan.games[study.game].arms[study.cells[0].arm].setup.lineup
    start = {}
    for key in axes_of(builder, study.part.options.move):
        setting = builder.setups.setting(key)
        values = {setting.parse(given.get(fold(key), setting.default))}
        if key.startswith("policy."):
            who, _, dial = key.removeprefix("policy.").rpartition(".")
            values = {p.dials[dial] for p in lineup if who in (EVERY_POLICY, p.name)} or values
        if len(values) > 1:
            raise SimlabError(
                f"The policies start from different values of {key}. Name one of them."
            )
        start[key] = values.pop()
    return start


def _search(race: Race) -> None:
    builder, study, plan = race.builder, race.study, race.writer.plan
    axes, start = axes_of(builder, study.part.options.move), _starting_point(builder, study)
    contexts, numbers, misses = study_contexts(builder, axes), dict[str, int](), dict[str, float]()

    def entries(role: dict[str, Any], changes: Point) -> list[Entry]:
        return [Entry(context, role, builder.setup(context, changes)) for context in contexts]

    def trial(change: Change, stage: Stage) -> list[Entry]:
        return entries({"trial": numbers.setdefault(change.label, len(numbers))}, change.settings)

    def loss(change: Change, stage: Stage, scope: Scope) -> Estimate:
        cells = [cell for cell in scope.cells if cell.role == {"trial": numbers[change.label]}]
        miss = misses[change.label] = sum(row["miss"] for row in goal_rows(scope, cells))
        return exactly(_MISS_WEIGHT * (1 + miss) if miss > 0 else 0)

    grid = Grid(axes, start, study.part.options.trials, plan.seed, lambda point: entries({}, point))
    search = Search(race, trial, loss)
    best = dict(search.run(grid.changes, SCREENING, None)[0].change.settings)
    sides = entries({"confirming": "baseline"}, {}) + entries({"confirming": "winner"}, best)
    race.enter(CONFIRMING, sides, None)
    race.play()
    searches = [other for other in plan.studies if other.kind == study.kind]
    name = TUNED if len(searches) == 1 else f"tuned-{searches.index(study) + 1}.toml"
    race.writer.write_file(name, _experiment_text(builder.setups, study, start, best))
    trials = [
        {
            "values": {**start, **change.settings},
            "miss": misses[change.label],
            "change": change.size,
        }
        for change, _, _ in search.trials
    ]
    race.finish({"best": best, "trials": [*trials, *grid.refused.values()], "file": name})


def _experiment_text(setups: Setups, study: Study, start: Point, best: Point) -> str:
    # Left out, a story that was free to move would mean all stories.
    variants = setups.game.variants(setups.components(study.part.set))
    kept = {key: value for key, value in start.items() if key in variants}
    heading = "# The best set-up that `simlab tune` found. Run it with `simlab run`."
    return f"{heading}\n{tomli_w.dumps(as_experiment(setups, study, kept, best))}"


def analyse(scope: Scope) -> Results:
    outcome = scope.study.outcome
    sides = {
        side: [cell for cell in scope.cells if cell.role.get("confirming") == side]
        for side in ("baseline", "winner")
    }
    if "best" not in outcome or not all(scope.run.played(scope.arm(c)) for c in sides["winner"]):
        return Results()
    rows = [{"set_up": side, **row} for side, own in sides.items() for row in goal_rows(scope, own)]
    trials = [
        {**trial["values"], "miss": trial["miss"], "change": trial["change"]}
        for trial in outcome["trials"]
        if "refused" not in trial
    ]
    return Results(frames({"goals": rows, "trials": trials}))


STUDY = StudyKind(
    command=command,
    options=TuneOptions,
    anchor_paths=_anchor_paths,
    arms=arms,
    analyse=analyse,
    check=_check,
    rehearse=_try_goals,
    play_on=_search,
    shares_learners=lambda role: "confirming" not in role,
    expected_arms=_expected_arms,
)
