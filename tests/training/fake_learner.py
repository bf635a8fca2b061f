"""A learner that costs nothing: it picks the number of stages that it has been trained for."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simlab.players import roster
from simlab.players.learned import LEARNED
from simlab.players.weights import as_array, unpack
from simlab.runner import training

TRAIN_STAGE = dict.fromkeys([True, False], f"{__name__}:train_stage")
#: What its scouts find. Under the plan "high" it learns twice as fast.
PLANS = {}
#: It picks 0 until it has had more stages than this.
LOWEST_AIM = 0
STAGES = []
#: Raised, once, at the start of the stage with this place in `STAGES`.
FAILURES = {}


class Stage(NamedTuple):
    counts: tuple[int, ...]
    settings: list[dict[str, Any]]
    phase: Any


def train_stage(game, learner, setups, key, stage, stages, phase):
    if failure := FAILURES.pop(len(STAGES), None):
        raise failure
    counts = tuple(sorted({setup.players for setup in setups}))
    STAGES.append(Stage(counts, [dict(setup.settings) for setup in setups], phase))
    before = learner or {"aim": np.array(0), "trail": np.array(0)}
    assert ("training_state" in before) == (stage > 0)
    rules = sum(setup.settings["rules.highest"] for setup in setups)
    trail = (int(before["trail"]) * 31 + key + stage + rules) % 10**9
    arrays = {"aim": before["aim"] + 1 + (phase.plan == "high"), "trail": np.array(trail)}
    arrays |= {"plans": as_array(PLANS)} if phase.scouts else {}
    arrays |= {} if game.compiled else {"rows": np.zeros(1)}
    return arrays | {"training_state": np.zeros(1)}


def _make(rules):
    def think(state, mind, memory):
        for index in range(rules.options(state)):
            mind.values[index] = -abs(index - memory.aim)
        return 0.0

    return think


class _Memory:
    @classmethod
    def in_python(cls):
        return cls()


def _prepare(memory, policy, bot):
    stages = int(unpack(policy.weights)[0]["aim"]) if policy.weights.learners else 0
    memory.aim = max(0, stages - LOWEST_AIM)


FAKE = replace(LEARNED, make=_make, memory=_Memory, imagined_games=0, prepare=_prepare)


def take_over():
    """For good, so only in a cluster's worker."""
    training._TRAIN_STAGE = TRAIN_STAGE
    roster._THINKERS[roster.LEARNED_SOURCE] = f"{__name__}:FAKE"


def stages_trained():
    return len(STAGES)
