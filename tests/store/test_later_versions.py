"""A run is judged by its rows when simlab or a game has changed since."""

import json
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import typer
from runner.support import (
    TOY,
    assert_same_rows,
    resume,
    tables,
)
from store.support import RELEASE, WOODS, edit_manifest, files_of

import simlab
from simlab import SimlabError
from simlab.adapters.registry import find_game
from simlab.engine.tables import Column
from simlab.runner import jobs


@pytest.fixture
def woods(play):
    return play(WOODS, games=5, players=2, policies="random").path


def extend(woods):
    return resume(woods, WOODS, games=9, policies="random")


def test_other_source_text_changes_nothing(woods, play, command, tmp_path):
    told = command("replay", woods, 4).stdout
    with edit_manifest(woods) as manifest:
        manifest["games"][WOODS]["rules_digest"] = "0" * 16
        for file in manifest["files"].values():
            if file["origin"] == "built-in":
                file["text"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w').close()\n"
    assert "Round 2" in told and command("replay", woods, 4).stdout == told
    assert "has no game 5" in command("replay", woods, 5).stderr
    assert_same_rows(extend(woods), play(WOODS, games=9, players=2, policies="random"))
    assert not (tmp_path / "ran").exists()


def test_a_built_in_policy_that_plays_otherwise_now_is_offered_as_stored(play, command, tmp_path):
    (tmp_path / "mine.py").write_text("def value(view, option):\n    return option.steps\n")
    run = play(WOODS, games=2, players=2, policies=tmp_path / "mine.py").path
    told = command("replay", run, 1, "--trust").stdout.splitlines()[:30]
    with edit_manifest(run) as manifest:
        for file in manifest["files"].values():
            if file["name"] == "mine.py":
                file |= {"name": "random_choice.py", "origin": "built-in"}
    refused = command("replay", run, 1)
    assert refused.returncode == 2
    assert "Game 1 of into-the-woods" in refused.stderr and "--trust" in refused.stderr
    assert command("replay", run, 1, "--trust").stdout.splitlines()[:30] == told


def test_a_changed_rule_is_refused_with_the_game_that_shows_it(woods, command, monkeypatch):
    game = find_game(WOODS)
    usual, before = game.engine, files_of(woods)

    def with_shorter_games(self, setup):
        return usual(replace(setup, settings={**setup.settings, "rules.max_rounds": 1}))

    monkeypatch.setattr(type(game), "engine", with_shorter_games)
    monkeypatch.setattr(jobs, "_engines", {})
    done = command("replay", woods, 3)
    assert done.returncode == 2 and "Game 3 of into-the-woods (arm 2p)" in done.stderr
    with pytest.raises(SimlabError, match=r"Game 0 of into-the-woods.*rules or a policy have"):
        extend(woods)
    assert files_of(woods) == before


def test_another_version_replays_the_same_rows_but_does_not_resume(woods, play, command):
    with edit_manifest(woods) as manifest:
        manifest["simlab_version"] = "0.0.7"
    before = files_of(woods)
    assert command("replay", woods, 0).returncode == 0
    with pytest.raises(SimlabError, match=r"Cannot resume .* made by simlab 0\.0\.7, and this is"):
        extend(woods)
    assert files_of(woods) == before
    new = play(WOODS, games=5, players=2, policies="random").path
    assert "made by simlab 0.0.7 and" in " ".join(command("diff", woods, new).stdout.split())


def test_a_setting_that_is_newer_than_the_run_takes_its_default(woods, play, command):
    expected = play(WOODS, games=9, players=2, policies="random")
    with edit_manifest(woods) as manifest:
        arm = manifest["games"][WOODS]["arms"][0]
        del arm["settings"]["rules.board_length"], arm["settings"]["rules.storage"]
        del arm["lineup"][0]["dials"]["may_steal"]
    assert simlab.load(woods).plan.arms[0].setup == expected.plan.arms[0].setup
    assert command("replay", woods, 0).returncode == 0
    assert_same_rows(extend(woods), expected)


def test_loading_adds_no_setting_that_a_story_has_no_use_for():
    dracula, red, *_ = simlab.load(RELEASE / "woodlands").plan.arms
    assert "rules.bats" in dracula.setup.settings and "rules.bats" not in red.setup.settings


def test_a_table_that_has_gained_a_column_stays_one_table(play, monkeypatch):
    old, expected = (play(TOY, games=games, players=2).path for games in (520, 600))
    game = find_game(str(TOY))
    wider = {**game.tables, "games": game.tables["games"].extended(Column("luck", "int", ""))}
    usual = game.engine

    class Wider:
        compiled, slowdown = False, 1

        def __init__(self, setup):
            self.engine = usual(setup)

        def play(self, seed, deals, detail):
            rows = self.engine.play(seed, deals, detail)
            rows["games"]["luck"] = np.ones(len(deals))
            return rows

    monkeypatch.setattr(type(game), "tables", wider)
    monkeypatch.setattr(type(game), "engine", Wider)
    monkeypatch.setattr(jobs, "_engines", {})
    assert "luck" in play(TOY, games=1).table("games")
    extended = resume(old, games=600)
    assert_same_rows(extended, expected)
    pd.testing.assert_frame_equal(extended.table("games"), tables(expected)["toy/games"])


@pytest.mark.parametrize(("game", "disguised"), [(WOODS, False), (TOY, False), (TOY, True)])
def test_stored_code_runs_only_when_trusted(game, disguised, play, command, tmp_path, monkeypatch):
    run, mark = play(game, games=20, players=2, policies="random"), tmp_path / "ran"
    manifest = json.loads((run.path / "manifest.json").read_text())
    for file in manifest["files"].values():
        if file["name"].endswith(".py"):
            file["text"] += f"\nopen({str(mark)!r}, 'w').close()\n"
            file["origin"] = "built-in" if disguised else "supplied"
    (run.path / "manifest.json").write_text(json.dumps(manifest))
    simlab.findings(simlab.load(run.path))
    assert command("summary", run.path).returncode == 0
    assert not disguised or command("report", run.path).returncode == 0
    refused = command("replay", run.path, 0)
    assert refused.returncode == 2 and "--trust" in refused.stderr
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True, raising=False)
    monkeypatch.setattr(typer, "confirm", lambda *_, **__: False)
    assert command("replay", run.path, 0).returncode == 2
    assert not mark.exists()
    monkeypatch.setattr(typer, "confirm", lambda *_, **__: True)
    command("replay", run.path, 0)
    assert mark.exists()
