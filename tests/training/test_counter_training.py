"""`exploit` trains on against the line-up."""

from harness.studies import verdicts
from training.conftest import PICK

import simlab


def test_the_counter_trained_challenger_trains_on_and_is_stored(pick, stages):
    keys = {"policies": "learned", "exploit": {"only": "counter-trained"}, "games": 20}
    keys |= {"players": 2, "set": {"rules.highest": 40, "policy.learned.training": 0.1}}
    run = pick(**keys)
    assert "counter-trained wins 100.0% among learned players" in verdicts(run)
    assert "chooses '7' when it can" in verdicts(run)  # six stages, and one more
    trained = len(stages)
    again = simlab.run(PICK, out=run.path, resume=True, jobs=1, **keys)
    assert len(stages) == trained and verdicts(again) == verdicts(run)
