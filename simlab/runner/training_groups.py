"""Which arms of a study share their learners, what those train on, and for how long."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from simlab.engine.game import Game
from simlab.engine.settings import Value, resolve
from simlab.engine.setup import Policy, Setup
from simlab.errors import SimlabError
from simlab.experiment.plan import Arm, Study, setup_digest
from simlab.experiment.setups import Setups
from simlab.experiment.values import values_of
from simlab.inputs.text import fold

# Stages for each learner. Four learners on two cores take about 6 seconds a stage.
_STAGES_FOR_ONE_CHANGE = 13
_STAGES_FROM_NOTHING = 40
_STAGES_PER_STUDY = 50
_POINTS_IN_A_SPREAD = 12


class Pool(NamedTuple):
    """The arms that have one share of a study's budget."""

    players: int
    #: For the repeats of `robust` that play other rules than the study itself.
    is_retest: bool


class Group(NamedTuple):
    """Policies that have the same learners, so that all sides of a comparison are equally able."""

    pool: Pool
    training: float
    learners: int
    seed: int


def group_of(pool: Pool, policy: Policy) -> Group:
    dials = policy.dials
    return Group(pool, dials["training"], dials["learners"], dials["training_seed"])


def rules_of(game: Game, setup: Setup) -> Setup:
    """The set-up without all that is nothing to a learner."""
    settings = dict(game.as_played(setup).settings)
    for setting in game.settings(setup.components):
        if setting.key in game.ignored_by_learners:
            settings[setting.key] = setting.default
    return replace(setup, settings=settings, lineup=())


def default_rules(game: Game, players: int) -> Setup:
    components = game.load_components({})
    settings = resolve(game.settings(components), {})
    return Setup(game.name, players, settings, components, (), game.file)


def pools_of(game: Game, study: Study, arms: Sequence[Arm]) -> dict[int, Pool]:
    """By the index of each arm of the study."""

    def rules(arm: int) -> str:
        return setup_digest(rules_of(game, arms[arm].setup))

    pools = {cell.arm: Pool(arms[cell.arm].setup.players, False) for cell in study.cells}
    studied = set(map(rules, pools))
    for variation in study.variations:
        is_retest = any(rules(cell.arm) not in studied for cell in variation.cells)
        for cell in variation.cells:
            pools.setdefault(cell.arm, Pool(arms[cell.arm].setup.players, is_retest))
    return pools


def wanted_stages(new_setups: int, from_nothing: bool) -> int:
    """Set-ups have much in common, so twice as many need less than twice the training."""
    first = _STAGES_FROM_NOTHING if from_nothing else _STAGES_FOR_ONE_CHANGE
    return round(first * math.sqrt(new_setups))


def share_stages(wanted: Mapping[Pool, int]) -> dict[Pool, int]:
    """Equal shares of the study's budget. What one does not want goes to the others."""
    shares: dict[Pool, int] = {}
    for pool in sorted(wanted, key=lambda pool: (wanted[pool], pool)):
        left = _STAGES_PER_STUDY - sum(shares.values())
        shares[pool] = min(wanted[pool], left // (len(wanted) - len(shares)))
    return shares


def foreseen_setups(study: Study, players: int) -> Iterator[Setup]:
    """For a study that adds arms as it goes: an even spread over the rules that it may try."""
    if not study.part.plays_in_stages:
        return
    rules = {key: value for key, value in study.part.set.items() if not _is_dial(key)}
    setups = Setups(study.part.model_copy(update={"set": rules, "policies": ["random"]}))
    columns: dict[str, list[Value]] = {}
    for key, given in study.part.option_leaves:
        with suppress(SimlabError):  # most options are no settings
            if not _is_dial(key):
                columns[key] = _spread(values_of(setups.setting(key), given), key)
    for values in zip(*columns.values(), strict=True):
        with suppress(SimlabError):  # the study will pass over such a set-up too
            yield setups.make({"players": players}, dict(zip(columns, values, strict=True)))


def _is_dial(key: str) -> bool:
    return fold(key).startswith("policy.")


def _spread(values: Sequence[Value], key: str) -> list[Value]:
    """From first to last, in an order of the key's own, so that settings do not rise together."""
    step = (len(values) - 1) / (_POINTS_IN_A_SPREAD - 1)
    spread = [values[round(point * step)] for point in range(_POINTS_IN_A_SPREAD)]
    random.Random(fold(key)).shuffle(spread)
    return spread
