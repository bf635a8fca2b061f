"""Runs made by release 0.1.0, which every later one must keep. Never make them anew."""

import json
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest
from runner.support import (
    assert_same_rows,
    tables,
)
from store.support import RELEASE, WOODS

import simlab
from simlab.runner.replay import replay

PRINTED = json.loads((RELEASE / "summary-keys.json").read_text("utf-8"))
each_run = pytest.mark.parametrize("name", PRINTED)


@pytest.fixture
def run(name, tmp_path, monkeypatch):
    """A copy, beside the files that made it."""
    for file in RELEASE.glob("*.*"):
        shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(RELEASE / name, tmp_path / name)


def again(run, **keys):
    return simlab.run(f"{run.name}.toml", out=run, resume=True, jobs=1, **keys)


@each_run
def test_it_opens_whole_with_its_keys_and_columns(name, command):
    summary, printed = (
        json.loads(command("summary", RELEASE / name, "--json").stdout),
        PRINTED[name],
    )
    assert not summary["partial"] and summary["games_played"] == summary["games_planned"]
    assert set(printed["keys"]) <= set(summary)
    assert all(set(printed["finding"]) <= set(finding) for finding in summary["findings"])
    for study, then in zip(summary["studies"], printed["studies"], strict=True):
        assert study["kind"] == then["kind"] and set(then["keys"]) <= set(study)
        for table, columns in then["tables"].items():
            assert set(columns) <= set(study["tables"][table][0]), table


@each_run
def test_a_game_of_every_arm_replays(name):
    run = simlab.load(RELEASE / name)
    for arm in run.plan.arms:
        game_id = arm.index * 10**9 + arm.games - 1
        told = replay(run, game_id, arm.setup.game, lambda files: name.startswith("own"))
        assert len(told.lines) > 8 and "Not checked" not in told.lines[1]


@each_run
def test_it_resumes_after_a_lost_part_to_the_same_rows(run):
    lost = max(run.glob("*/players/*"))
    lost.unlink()
    was_its_only_part = not any(lost.parent.iterdir())
    assert simlab.load(run).partial
    assert not again(run).partial
    if was_its_only_part:  # a table that is begun anew has today's columns too
        columns = pd.read_parquet(RELEASE / run.name / lost.relative_to(run)).columns
        pq.write_table(pq.read_table(lost, columns=list(columns)), lost)
    assert_same_rows(run, RELEASE / run.name)


@pytest.mark.parametrize("name", [name for name in PRINTED if name != "tune"])
def test_it_extends(run):
    before, games = tables(run), max(arm.games for arm in simlab.load(run).plan.arms) + 1
    extended = again(run, games=games)
    assert extended.games_played == games * len(extended.plan.arms) and not extended.partial
    for name, rows in tables(run).items():
        old = rows[rows["game_id"].isin(before[name]["game_id"])].reset_index(drop=True)
        pd.testing.assert_frame_equal(old, before[name], check_exact=True, obj=name)


@pytest.mark.parametrize("name", [WOODS, "woodlands", "own-game"])
def test_every_study_is_summarised_with_arms_lost(run, command):
    for part in sorted(run.glob("*/games/*"))[::2]:
        part.unlink()
    done = command("summary", run)
    assert done.returncode == 0 and "This run is damaged" in done.stdout
