"""What a study's file declares as its `STUDY`. General code knows a study by this alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from simlab.engine.setup import Setup
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Arm, Cell, Plan, Study
from simlab.inputs.toml import Model
from simlab.stats.scope import Results, Scope
from simlab.studies.race import Race


class NoOptions(Model):
    pass


@dataclass(frozen=True, kw_only=True)
class Request:
    """How a study is asked for, on the command line and in a file."""

    #: Takes GAME and the study's own flags, and gives the keys of an experiment file that they
    #: stand for. Its docstring ends the command's help. The options of `run` are added to it.
    command: Callable[..., dict[str, Any]]
    #: What may stand under its key, as a type that pydantic checks. It becomes `part.options`.
    options: Any = NoOptions
    #: Those of its options that only buy more games, and leave the question as it is.
    budget_options: tuple[str, ...] = ()
    #: With this, the command needs no GAME.
    default_game: str = ""
    #: Its options are settings, which the command takes as bare KEY=VALUE.
    options_are_settings: bool = False
    #: Given its unchecked options and `anchor(settings, are_lists)`, anchors the settings among
    #: them, so that their paths are relative to the experiment file.
    anchor_paths: Callable[[Any, Callable[[Any, bool], Any]], Any] | None = None


@dataclass(frozen=True, kw_only=True)
class StudyKind(Request):
    #: Adds the arms to the plan, or the first ones if it plays on. It raises the user's mistakes.
    arms: Callable[[Builder], list[Cell]]
    analyse: Callable[[Scope], Results]

    #: Refuses what it could not finish, before anything is compiled or played.
    check: Callable[[Builder, Study], None] | None = None
    #: Refuses what only play can show, before a new run's folder is made. It is given the workers.
    rehearse: Callable[[Plan, Study, int], None] | None = None
    #: Adds and plays more arms once the first are played, and ends with `Race.finish`.
    play_on: Callable[[Race], None] | None = None
    #: Whether such a study can be resumed with more games. It then chooses afresh what to try.
    can_be_extended: bool = False
    #: The most seconds on one core that it will take, training included, if it keeps to a budget.
    budget: Callable[[Builder, Study], float] | None = None
    #: Roughly all that it will play, given its first arms, so that a long wait is announced.
    expected_arms: Callable[[Builder, list[Arm]], list[Arm]] | None = None

    #: Whether arms in that role try too many rules to train players for each. One set of learners
    #: then practises them all.
    shares_learners: Callable[[Mapping[str, Any]], bool] = lambda role: False
    #: The policies are its question, so `robust` turns their dials and does not replace them.
    chooses_policies: bool = False
    #: Whether an arm in that role plays the game as it stands. History compares the first such.
    is_baseline: Callable[[Mapping[str, Any]], bool] = lambda role: True
    #: The name under which it seats a changed twin of the policy that was asked for.
    subject_name: str = ""
    #: Refuses a repeat by `robust`, given the assumption's key, the first set-ups and the new.
    check_repeat: Callable[[Study, str, list[Setup], list[Setup]], None] | None = None
