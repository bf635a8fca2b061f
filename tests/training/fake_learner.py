"""A learner that costs nothing: it picks the number of stages that it has been trained for."""

from dataclasses import replace

import numpy as np

from simlab.players import roster
from simlab.players.learned import LEARNED
from simlab.players.weights import unpack
from simlab.runner import training

#: Each stage that was trained, as (key, stage, stages, each set-up's settings).
STAGES = []
#: Raised, once, at the start of the stage with this place in `STAGES`.
FAILURES = {}


def train_stage(game, learner, setups, key, stage, stages, against=()):
    if failure := FAILURES.pop(len(STAGES), None):
        raise failure
    STAGES.append((key, stage, stages, [dict(setup.settings) for setup in setups]))
    before = learner or {"aim": np.array(0), "trail": np.array(0)}
    assert ("training_state" in before) == (stage > 0)
    trail = (int(before["trail"]) * 31 + key + stage) % 10**9
    return {"aim": before["aim"] + 1, "trail": np.array(trail), "training_state": np.zeros(1)}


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
    memory.aim = int(unpack(policy.weights)[0]["aim"]) if policy.weights.learners else 0


FAKE = replace(LEARNED, make=_make, memory=_Memory, imagined_games=0, prepare=_prepare)


def take_over():
    """For good, so only in a cluster's worker."""
    training._TRAIN_STAGE = f"{__name__}:train_stage"
    roster._THINKERS[roster.LEARNED_SOURCE] = f"{__name__}:FAKE"


def stages_trained():
    return len(STAGES)
