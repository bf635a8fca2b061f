"""Resuming plays the stored plan, with the code that was just asked for and never the run's own."""

import ast
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from simlab.adapters.registry import find_game, is_file_beside, keep_unchanged
from simlab.engine.game import Game
from simlab.engine.setup import Policy, Setup, Source
from simlab.errors import SimlabError
from simlab.experiment.builder import FIRST_LOOK
from simlab.experiment.model import Experiment, Part
from simlab.experiment.plan import Arm, Plan, Study
from simlab.experiment.setups import Setups
from simlab.inputs.text import fold
from simlab.notices import notice
from simlab.players.roster import STRONG_SOURCE
from simlab.runner.same_request import repeats_request, with_stored_choices
from simlab.runner.stored_rows import RowsDiffer, check_games, check_sample
from simlab.store.ledger import ArmKey, key_of
from simlab.store.older_runs import installed_file, playable
from simlab.store.plan_differences import (
    plan_differences,
    refuse_differences,
    study_arms,
    study_differences,
)
from simlab.store.run import Run

Functions = Mapping[str, Source]


@dataclass
class Resumed:
    """The run as it was found. Its plan is now the one to play."""

    run: Run
    #: For arms whose user's code has been edited, which code that is.
    edits: dict[ArmKey, str] = field(default_factory=dict)

    def check_rows(self) -> None:
        """Where games are likely to have changed, a sample could miss it, so all are played."""
        run, arms = self.run, self.run.plan.arms
        suspect = [arm for arm in arms if key_of(arm) in self.edits]
        try:
            check_sample(run, arms)
            if games := sum(map(run.played, suspect)):
                notice(f"The code has changed, so {games:,} stored games are checked against it.")
            for arm in suspect:
                check_games(run, arm, range(arm.games))
        except RowsDiffer as error:
            edits = "".join(f"{edit}, and " for edit in dict.fromkeys(self.edits.values()))
            raise SimlabError(
                f"Cannot resume {run.path}: {edits}{error} "
                "Go back to the code that made the run, or start a new run."
            ) from None


def resume(
    folder: Path,
    asked: Experiment,
    functions: Functions,
    make_plan: Callable[[Experiment, Functions], Plan],
) -> Resumed:
    """Refuses another request than the run's own. Nothing is written or played yet."""
    resumed = Resumed(Run(folder))
    _refuse_another_version(resumed.run)
    plan = resumed.run.plan
    for study, part in zip(plan.studies, asked.run, strict=False):
        if part.game.endswith(".py"):
            keep_unchanged(Path(part.game), study_arms(plan, study)[0].setup.components)
    games = [find_game(part.game).name for part in asked.run]
    refuse_differences(folder, study_differences(plan, asked, games))
    pairs = list(zip(plan.studies, asked.run, strict=True))
    for study, part in pairs:
        _use_present_code(resumed, study, part, functions)
    if resumed.edits or not all(repeats_request(plan, study, part) for study, part in pairs):
        parts = [with_stored_choices(plan, study, part) for study, part in pairs]
        afresh = make_plan(asked.model_copy(update={"run": parts}), functions)
        refuse_differences(folder, plan_differences(plan, afresh))
    # Only the arms of studies have been given present code.
    known = {(study.game, index) for study in plan.studies for index in study.arm_indexes}
    if any(key_of(arm) not in known for arm in plan.arms):
        raise SimlabError(f"Cannot resume {folder}: its manifest has an arm of no study.")
    for study, part in pairs:
        _lengthen(resumed.run, study, part)
        study.part = _carried_on(study.part, part)
    return resumed


def _refuse_another_version(run: Run) -> None:
    """A sample of its games could miss a change, and the run would then mix two behaviours."""
    if not run.is_of_this_version:
        raise SimlabError(
            f"Cannot resume {run.path}: another version may play its games otherwise. "
            f"{run.version_note} Resume it with that version, or start a new run in another folder."
        )


def _use_present_code(resumed: Resumed, study: Study, part: Part, functions: Functions) -> None:
    game, arms = find_game(part.game), study_arms(resumed.run.plan, study)
    stored = [policy for arm in arms for policy in arm.setup.lineup]
    named, presets = _named_files(part, stored, functions), game.presets()
    # A study may seat a policy under a second name, as `restrict` does.
    twins = {p.source: named[fold(p.name)] for p in stored if fold(p.name) in named}
    for arm in arms:
        lineup = []
        for policy in arm.setup.lineup:
            file = named.get(fold(policy.name)) or installed_file(policy, presets)
            file = file or twins.get(policy.source)
            if file == STRONG_SOURCE:  # the run's choice stands
                file = installed_file(policy, presets)
            if file is None:
                missing = f"it was played with the policy '{policy.name}', which is not given now"
                refuse_differences(resumed.run.path, [missing])
            else:
                lineup.append(replace(policy, source=file))
        present = replace(arm.setup, lineup=tuple(lineup), game_file=game.file)
        if game.file:
            present = _with_present_files(present, game.load_components({}))
        for edit in _edits(arm.setup, present):
            resumed.edits[key_of(arm)] = edit
        arm.setup = playable(present, game)
    if game.file:
        _notice_edited_lists(game, part, arms)


def _with_present_files(setup: Setup, present: Mapping[str, Source]) -> Setup:
    """The files that a game reads for itself count as its code. Card lists stay as stored."""
    lists = {key: file for key, file in setup.components.items() if not is_file_beside(key)}
    files = {key: file for key, file in present.items() if is_file_beside(key)}
    return replace(setup, components=lists | files)


def _notice_edited_lists(game: Game, part: Part, arms: Sequence[Arm]) -> None:
    for key, now in game.load_components({}).items():
        if fold(f"components.{key}") in map(fold, part.set):
            continue
        stored = {arm.setup.components.get(key) for arm in arms}
        if now not in stored and any(file and file.name == now.name for file in stored):
            notice(f"{now.name} has changed. The run goes on with the list that it stored.")


def _named_files(part: Part, stored: list[Policy], functions: Functions) -> dict[str, Source]:
    """The files of the policies that the request names or defines, by their folded names."""
    playing = {fold(policy.name) for policy in stored}
    names = [*part.policies, *(name for name in part.policy if fold(name) in playing)]
    if not names:
        return {}
    setups = Setups(part.model_copy(update={"set": {}}), functions)
    lineup = setups.make({"players": min(setups.game.player_counts)}, policies=names).lineup
    return {fold(policy.name): policy.source for policy in lineup}


def _edits(stored: Setup, present: Setup) -> Iterator[str]:
    for before, now in zip(stored.lineup, present.lineup, strict=True):
        old, new = before.source, now.source
        if old.origin == new.origin == "built-in":
            # A plain game's own policies are told apart by name alone.
            is_edited = old.name != new.name and not new.name.endswith(".py")
        else:
            is_edited = _program(old) != _program(new)
        if is_edited:
            yield f"the code of the policy '{now.name}' has changed"
    if _program(stored.game_file) != _program(present.game_file):
        yield f"the rules code of {stored.game} has changed"
    for key, file in stored.components.items():
        if present.components.get(key) != file:
            yield f"{file.name} has changed"


def _program(file: Source | None) -> str | None:
    """A file without its comments and layout."""
    if file is None:
        return None
    try:
        return ast.dump(ast.parse(file.text))
    except (SyntaxError, ValueError):
        return file.text


def _lengthen(run: Run, study: Study, asked: Part) -> None:
    if not (asked.games or asked.precision):
        return
    if asked.plays_in_stages:
        if asked.can_be_extended and (asked.games or 0) >= (study.part.games or math.inf):
            study.outcome = {}  # its race lengthens the arms
        elif (asked.games, asked.precision) != (study.part.games, study.part.precision):
            raise SimlabError(
                f"Cannot resume {run.path} with other games: this study chose what to try from its "
                "first games, so it cannot be extended. To finish it, leave out --games and "
                "--precision. For more games, start a new run with another --out and no --resume; "
                "trained players are cached, and are not trained again."
            )
        return
    for arm in study_arms(run.plan, study):
        if asked.games and asked.games < arm.games:
            raise SimlabError(
                f"Cannot resume {run.path}: it has {arm.games:,} games per arm, and "
                "--games can extend a run but not shorten it."
            )
        arm.games = max(arm.games, asked.games or min(FIRST_LOOK, asked.max_games))
    study.outcome = {}


def _carried_on(stored: Part, asked: Part) -> Part:
    """Paths are the asker's, so that a search never loads a file that only the run names."""
    kept = [key for key in ("players", "policies") if not getattr(stored, key)]
    if not (asked.games or asked.precision):
        kept += ["games", "precision", "max_games", "question"]
        kept += [] if asked.targets.model_dump(exclude_defaults=True) else ["targets"]
    return asked.model_copy(update={key: getattr(stored, key) for key in kept})
