"""Searches for the smallest change that meets the goals, and confirms it on fresh deals."""

import math
from collections.abc import Callable, Iterator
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
from simlab.experiment.builder import Builder, TooLarge
from simlab.experiment.files import is_experiment
from simlab.experiment.model import Settings
from simlab.experiment.plan import FRESH_DEALS, Arm, Cell, Plan, Study
from simlab.experiment.setups import EVERY_POLICY, Setups, layered
from simlab.experiment.values import bounds_of
from simlab.inputs.text import fold
from simlab.inputs.toml import Model, Whole
from simlab.prose import counted
from simlab.report.document import Block, Text, deals, table, with_interval
from simlab.runner.jobs import GameFailure
from simlab.runner.playing import play_missing
from simlab.shell import command_line
from simlab.stats.headlines import (
    capped_share,
)
from simlab.stats.measures import SHARE
from simlab.stats.scope import Results, Scope, frames
from simlab.stats.wording import assignments, number, setting_of
from simlab.store.run import Run
from simlab.store.writer import open_run
from simlab.studies.common.answer import Answer, context_columns
from simlab.studies.common.arms import axes_of, study_contexts
from simlab.studies.common.experiment_keys import as_experiment
from simlab.studies.common.flags import pairs, typed
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.smallest_change import Point, Search, load_optuna
from simlab.studies.common.stages import Stages
from simlab.studies.tune_goals import MISSED, UNSURE, check_goals, goal_rows

#: An impossible set-up is worse than any miss.
_IMPOSSIBLE = 1e6
TUNED = "tuned.toml"
_CONFIRMING_FACTOR = 4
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
    confirming = [replace(arm, games=arm.games * _CONFIRMING_FACTOR) for arm in first]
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


def _search(stages: Stages) -> None:
    builder, study, plan = stages.builder, stages.study, stages.writer.plan
    axes, start = axes_of(builder, study.part.options.move), _starting_point(builder, study)

    def add(role: dict[str, Any], changes: Point, is_fresh: bool = False) -> list[Cell]:
        def build() -> list[Cell]:
            contexts, offset = study_contexts(builder, axes), FRESH_DEALS if is_fresh else 0
            setups = [builder.setup(context, changes) for context in contexts]
            cells = [
                builder.cell(context, role, setup, deal_offset=offset)
                for context, setup in zip(contexts, setups, strict=True)
            ]
            for cell in cells if is_fresh else ():
                plan.games[study.game].arms[cell.arm].games *= _CONFIRMING_FACTOR
            return cells

        return stages.add(role, build)

    def try_out(number: int, changes: Point) -> dict[str, Any]:
        try:
            cells = add({"trial": number}, changes)
        except TooLarge:
            raise
        except SimlabError as error:  # such as a board too long for the deck
            return {"miss": _IMPOSSIBLE, "refused": str(error)}
        return {"miss": sum(row["miss"] for row in goal_rows(stages.play(cells), cells))}

    search = Search(axes, start, try_out)
    best = search.best_changes(study.part.options.trials, plan.seed)
    baseline = add({"confirming": "baseline"}, {}, is_fresh=True)
    winner = add({"confirming": "winner"}, best, is_fresh=True)
    stages.play([*baseline, *winner])
    searches = [other for other in plan.studies if other.kind == study.kind]
    name = TUNED if len(searches) == 1 else f"tuned-{searches.index(study) + 1}.toml"
    stages.writer.write_file(name, _experiment_text(builder.setups, study, start, best))
    stages.finish({"best": best, "trials": search.trials, "file": name})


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
        return Results(verdicts=["The search has not finished."])
    rows = [{"set_up": side, **row} for side, own in sides.items() for row in goal_rows(scope, own)]
    trials = [
        {**trial["values"], "miss": trial["miss"], "change": trial["change"]}
        for trial in outcome["trials"]
        if "refused" not in trial
    ]
    verdicts = [_verdict(outcome, len(trials), [row for row in rows if row["set_up"] == "winner"])]
    if refused := [trial for trial in outcome["trials"] if "refused" in trial]:
        verdicts.append(
            f"{counted(len(refused), 'further set-up')} could not be played, such as "
            f"{assignments(refused[0]['values'])}. {refused[0]['refused']}"
        )
    return Results(frames({"goals": rows, "trials": trials}), [], verdicts)


def _verdict(outcome: dict[str, Any], tried: int, rows: list[dict[str, Any]]) -> str:
    missed, unsure = (
        ", ".join(dict.fromkeys(row["goal"] for row in rows if row["status"] == status))
        for status in (MISSED, UNSURE)
    )
    best = assignments(outcome["best"]) or "to change nothing"
    was_met = any(trial["miss"] == 0 for trial in outcome["trials"])
    if not was_met:
        search = f"No set-up met every goal in the search ({tried} tried). The nearest is {best}."
    elif tried == 1:
        search = "The set-up as it stands seemed to meet the goals, so no other was tried."
    else:
        search = f"The best of {tried} set-ups tried is {best}."
    if missed:
        advice = "The search was misled by luck: give it more --games." if was_met else ""
        return f"{search} On fresh deals it does not meet every goal ({missed}). {advice}".strip()
    if unsure:
        is_luck = any(row.get("training_luck") for row in rows if row["status"] == UNSURE)
        cure = "learners or training" if is_luck else "games"
        result = f"is not confirmed: can't tell for {unsure} without more {cure}"
    else:
        result = "meets every goal"
    return f"{search} On fresh deals it {result}."


def _capped_winner(scope: Scope) -> Iterator[str]:
    for cell in (cell for cell in scope.cells if cell.role.get("confirming") == "winner"):
        if (capped := capped_share(scope, [cell])) > scope.targets.capped_share:
            yield (
                f"But with {setting_of(cell.context)}, {number(capped, SHARE)} of its games reach "
                "the round cap with no winner, and count as that long. Add a goal such as "
                "capped=<1%."
            )


def blocks(answer: Answer) -> Iterator[Block]:
    frame, trials = answer.results.tables["goals"], answer.results.tables["trials"]
    columns = {
        "Set-up": "set_up",
        "Goal": "goal",
        "Wanted": "wanted",
        "Measured": with_interval(frame),
        "Deals": deals(frame),
    }
    yield table(
        "On fresh deals", frame, context_columns(answer, frame) | columns | {"Status": "status"}
    )
    rounded = trials.round(3).sort_values(["miss", "change"])
    yield table("Every trial, best first", rounded, {name: name for name in rounded}, detail=True)
    file = answer.scope.run.path / answer.scope.study.outcome["file"]
    yield Text(f"To play it: {command_line(['simlab', 'run', str(file)])}")


STUDY = StudyKind(
    command=command,
    options=TuneOptions,
    anchor_paths=_anchor_paths,
    arms=arms,
    analyse=analyse,
    title="tuning",
    blocks=blocks,
    report_place=60,
    warnings=_capped_winner,
    check=_check,
    rehearse=_try_goals,
    play_on=_search,
    shares_learners=lambda role: "confirming" not in role,
    expected_arms=_expected_arms,
)
