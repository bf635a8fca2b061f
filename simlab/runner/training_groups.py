"""Which arms of a study share their learners, and what those train on."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from simlab.engine.game import Game
from simlab.engine.settings import Value, resolve
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.plan import Arm, Study, setup_digest
from simlab.experiment.setups import Setups
from simlab.experiment.values import values_of
from simlab.inputs.text import fold

_POINTS_IN_A_SPREAD = 12
#: In place of a pool's rules: all that a search tries, and the other rules that `robust` tries.
SEARCHED, RETESTED = "searched", "retested"


class Pool(NamedTuple):
    """The arms that have the same learners."""

    #: 0 in a plain game, where one network plays all player counts.
    players: int
    #: A digest of its rules. So an arm has the players that a plain run of it would have.
    rules: str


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


def unchanged_rules(game: Game, rules: Setup) -> Setup:
    """What its learners first learn. Another card list is another game, unless some are shipped."""
    if game.shipped_weights(rules.players):
        return default_rules(game, rules.players)
    return replace(rules, settings=resolve(game.settings(rules.components), {}))


def pools_of(game: Game, study: Study, arms: Sequence[Arm]) -> dict[int, Pool]:
    """By the index of each arm of the study."""

    def own_pool(arm: int) -> Pool:
        rules = rules_of(game, arms[arm].setup)
        return Pool(rules.players * game.compiled, setup_digest(replace(rules, players=0)))

    own = {cell.arm: own_pool(cell.arm) for cell in study.cells}
    pools, studied = dict(own), set(own.values())
    for cell in study.cells:
        if study.part.shares_learners(cell.role):
            pools[cell.arm] = own[cell.arm]._replace(rules=SEARCHED)
    by_rules = {own[arm]: pool for arm, pool in pools.items()}
    for variation in study.variations:
        repeated = {cell.arm: own_pool(cell.arm) for cell in variation.cells}
        is_retest = not studied.issuperset(repeated.values())
        for arm, pool in repeated.items():
            pools.setdefault(arm, pool._replace(rules=RETESTED) if is_retest else by_rules[pool])
    return pools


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
