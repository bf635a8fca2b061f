from pathlib import Path

import pytest

from simlab.players import roster
from simlab.runner import jobs, training

PICK = Path(__file__).parent / "pick_game.py"


@pytest.fixture
def stages(learner_cache, monkeypatch):
    """Puts the fake learner in place, and lists the stages that it is trained for."""
    from training import fake_learner

    monkeypatch.setattr(training, "_TRAIN_STAGE", fake_learner.TRAIN_STAGE)
    monkeypatch.setitem(roster._THINKERS, roster.LEARNED_SOURCE, "training.fake_learner:FAKE")
    monkeypatch.setattr(jobs, "_engines", {})
    monkeypatch.setattr(fake_learner, "STAGES", [])
    monkeypatch.setattr(fake_learner, "FAILURES", {})
    return fake_learner.STAGES


@pytest.fixture
def pick(play, stages):
    return lambda **keys: play(PICK, **{"players": 2, "policies": "learned", "games": 8, **keys})
