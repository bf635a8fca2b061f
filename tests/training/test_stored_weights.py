"""A run holds its weights, so replay and resume never train."""

import shutil

import numpy as np
import pandas as pd
import pytest
from training.conftest import PICK

import simlab
from simlab import SimlabError

QUICK = {"policy.all.training": 0.1}


def resume(run, policy):
    keys = {"players": 2, "policies": policy, "set": QUICK, "games": 20, "jobs": 1}
    return simlab.run(PICK, out=run.path, resume=True, **keys)


@pytest.mark.parametrize("policy", ["learned", "casual", "strong"])
def test_replay_and_resume_do_not_train(policy, pick, stages, learner_cache, command):
    run = pick(policies=policy, set=QUICK)
    shutil.rmtree(learner_cache)
    stages.clear()

    assert "Seat 1 chooses 5" in command("replay", run.path, 0, "--trust").stdout
    longer = resume(run, policy)
    assert longer.games_played == 20
    assert longer.plan.arms[0].setup == run.plan.arms[0].setup
    assert not stages and all(file.name.startswith("checks") for file in learner_cache.iterdir())


def test_weights_are_plain_arrays_beside_the_tables(pick):
    run = pick(set=QUICK)
    entry = run.manifest["games"]["pick"]["arms"][0]["lineup"][0]["weights"]
    with np.load(run.path / entry["file"], allow_pickle=False) as arrays:
        assert [arrays[f"{number}/aim"] for number in range(entry["learners"])] == [6] * 4
    assert len(pd.read_parquet(run.path / "pick" / "games")) == 8
    assert run.manifest["format_version"] == 1


@pytest.mark.parametrize("harm", ["lost", "cut", "swapped"])
def test_harmed_weights_are_named_and_the_run_still_reads(harm, pick, command):
    run = pick(set=QUICK)
    (file,) = run.path.glob("*.npz")
    if harm == "lost":
        file.unlink()
    elif harm == "cut":
        file.write_bytes(file.read_bytes()[:100])
    else:
        shutil.copy(next(pick().path.glob("*.npz")), file)

    assert len(simlab.load(run.path).table("games")) == 8
    summary, replay = command("summary", run.path), command("replay", run.path, 0, "--trust")
    assert (summary.returncode, replay.returncode) == (0, 2)
    assert file.name in summary.stdout
    assert file.name in replay.stderr
    with pytest.raises(SimlabError, match=file.name):
        resume(run, "learned")
