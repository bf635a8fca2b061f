"""Runs of format 1, which every later version must open whole. Never make them anew."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import simlab

STORED = Path(__file__).parents[1] / "stored" / "format-1"
GAMES = {"into-the-woods": 200, "woodlands": 30}
STUDIES = {
    "into-the-woods": ["run", "compare", "sweep", "cards", "restrict", "ladder", "tune"],
    "woodlands": ["run", "chapters", "cards"],
}


@pytest.mark.parametrize("game", GAMES)
def test_every_table_loads_whole(game):
    run = simlab.load(STORED / game)
    assert run.manifest["format_version"] == 1
    assert (run.games_played, run.partial) == (GAMES[game], False)
    for folder in (STORED / game / game).iterdir():
        pd.testing.assert_frame_equal(run.table(folder.name), pd.read_parquet(folder))


@pytest.mark.parametrize("game", GAMES)
def test_win_rates_are_those_of_the_rows(game):
    seats = pd.read_parquet(STORED / game / game / "players").query("game_id < 1_000_000_000")
    rates = simlab.win_rates(STORED / game).query("by == 'policy'").set_index("group")["estimate"]
    expected = seats.groupby("policy")["win_share"].mean()
    assert len(expected) > 1 and rates.to_dict() == pytest.approx(expected.to_dict())


@pytest.mark.parametrize("game", GAMES)
def test_every_study_is_summarised_and_reported(game, command, tmp_path):
    shutil.copytree(STORED / game, tmp_path / "run")
    studies = json.loads(command("summary", "run", "--json").stdout)["studies"]
    assert [study["kind"] for study in studies if study["tables"]] == STUDIES[game]
    page = simlab.write_report(tmp_path / "run", out=tmp_path / "report.html").read_text("utf-8")
    assert "what each card is worth" in page and "<svg" in page


def test_the_experiment_file_of_a_search_still_plays(play):
    assert play(STORED / "into-the-woods" / "tuned.toml", games=4).games_played == 4


def test_a_game_of_the_first_arm_replays(command):
    done = command("replay", STORED / "into-the-woods", 0, "--trust")
    assert done.returncode == 0 and "game 0" in done.stdout and "Not checked" not in done.stdout


def test_a_game_of_the_old_layout_search_is_refused(command):
    done = command("replay", STORED / "woodlands", 0, "--trust")
    assert done.returncode == 2 and "made by simlab 0.1.0" in done.stderr


def test_a_game_that_the_planner_now_plays_otherwise_is_not_retold_by_it(command):
    done = command("replay", STORED / "into-the-woods", 2_000_000_004)
    assert done.returncode == 2
    assert "Game 2000000004 of into-the-woods" in done.stderr and "--trust" in done.stderr
    # Its own copy of the planner imports a module that no release has.
    done = command("replay", STORED / "into-the-woods", 2_000_000_004, "--trust")
    assert done.returncode == 2
    assert "Game 2000000004" in done.stderr and "Cannot load planner.py" in done.stderr
