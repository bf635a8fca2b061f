"""Runs made by earlier releases, which every later one must open whole. Never make them anew.

Beside a release's runs are the files that made them, and what it printed: `summary-keys.json`,
and from the second release on `figures.json`.
"""

import json
import shutil

import pytest
from store.support import RELEASE, WOODS, edit_manifest, files_of, headline_figures, row_counts

import simlab
from simlab.runner.replay import replay


def recorded(file_name):
    """By the folder of each run."""
    return {
        file.parent / name: entry
        for file in sorted(RELEASE.parent.glob(f"release-*/{file_name}"))
        for name, entry in json.loads(file.read_text("utf-8")).items()
    }


def label(folder):
    return f"{folder.parent.name}/{folder.name}"


def for_each(folders):
    return pytest.mark.parametrize("folder", folders, ids=label)


PRINTED, FIGURES = recorded("summary-keys.json"), recorded("figures.json")
#: By run: the arms that today's code plays otherwise. All others must still replay.
PLAYED_OTHERWISE = {
    "release-0.1.0/own-game": lambda arm: arm.setup.has_balanced_seatings,
    "release-0.1.0/own-policies": lambda arm: arm.setup.game == "woodlands",
    "release-0.1.0/woodlands": lambda arm: True,
    "release-17295a6/learned": lambda arm: True,
    "release-17295a6/unaimed": lambda arm: True,
}


@pytest.fixture
def run(folder, tmp_path, monkeypatch):
    """A copy, beside the files that made it."""
    for file in folder.parent.glob("*.*"):
        shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(folder, tmp_path / folder.name)


def assert_refused_by_version(done, run):
    version = simlab.load(run).manifest["simlab_version"]
    assert done.returncode == 2 and f"made by simlab {version}," in done.stderr
    assert "Traceback" not in done.stderr and "\n\n" not in done.stderr.strip()


@for_each(PRINTED)
def test_it_opens_whole_with_its_keys_and_columns(folder, command):
    summary, printed = json.loads(command("summary", folder, "--json").stdout), PRINTED[folder]
    assert not summary["partial"] and summary["games_played"] == summary["games_planned"]
    assert set(printed["keys"]) <= set(summary)
    assert all(set(printed["finding"]) <= set(finding) for finding in summary["findings"])
    for study, then in zip(summary["studies"], printed["studies"], strict=True):
        assert study["kind"] == then["kind"] and set(then["keys"]) <= set(study)
        for table, columns in then["tables"].items():
            assert set(columns) <= set(study["tables"][table][0]), table


@for_each(FIGURES)
def test_it_has_the_rows_and_figures_that_its_release_gave(folder, command):
    then = FIGURES[folder]
    assert row_counts(simlab.load(folder)) == then["rows"]
    now = headline_figures(json.loads(command("summary", folder, "--json").stdout))
    for name, figures in then["figures"].items():
        assert now[name] == pytest.approx(figures), name
    assert {name for name in now if name.startswith("finding")} <= set(then["figures"])


@for_each(PRINTED)
def test_it_is_summarised_reported_and_listed(run, command, unrendered):
    done = command("summary", run)
    assert done.returncode == 0 and done.stdout and "partial" not in done.stdout
    assert command("report", run, "--out", "new.html").returncode == 0
    assert "</html>" in run.with_name("new.html").read_text("utf-8")
    [listed] = json.loads(command("runs", ".", "--json").stdout)
    assert not listed.get("error") and listed["games"] == simlab.load(run).games_played


@for_each(PRINTED)
def test_a_game_of_every_arm_replays_or_is_refused(folder, command):
    run, is_played_otherwise = simlab.load(folder), PLAYED_OTHERWISE.get(label(folder))
    for arm in run.plan.arms:
        game, game_id = arm.setup.game, arm.index * 10**9 + arm.games - 1
        if is_played_otherwise and is_played_otherwise(arm):
            done = command("replay", folder, game_id, "--game", game, "--trust")
            assert_refused_by_version(done, folder)
        else:
            has_own_code = bool(arm.setup.game_file) or folder.name == "own-policies"
            told = replay(run, game_id, game, lambda files, trusted=has_own_code: trusted)
            fewest_lines = 7 if game == "round-table" else 9  # it may be over in two moves
            assert len(told.lines) >= fewest_lines and "Not checked" not in told.lines[1]


@for_each(PRINTED)
def test_it_is_not_resumed(run, command):
    max(run.glob("*/players/*")).unlink()
    before = files_of(run)
    assert_refused_by_version(command("run", f"{run.name}.toml", "--out", run, "--resume"), run)
    assert files_of(run) == before


def test_a_report_claims_no_value_for_a_dial_that_is_newer_than_the_run(tmp_path, unrendered):
    page = simlab.write_report(RELEASE / "woodlands", out=tmp_path / "new.html").read_text("utf-8")
    assert "policy.family.misreading" in page and "layout_search" not in page


@for_each([RELEASE / name for name in (WOODS, "woodlands", "own-game")])
def test_every_study_is_summarised_with_arms_lost(run, command):
    for part in sorted(run.glob("*/games/*"))[::2]:
        part.unlink()
    done = command("summary", run)
    assert done.returncode == 0 and "This run is damaged" in done.stdout
    assert "--resume, in simlab 0.1.0, to rebuild" in " ".join(done.stdout.split())


@for_each([RELEASE / name for name in (WOODS, "woodlands", "own-game")])
def test_a_setting_and_a_dial_that_are_gone_do_not_keep_it_shut(folder, run, command):
    with edit_manifest(run) as manifest:
        [game] = manifest["games"].values()
        for arm in game["arms"]:
            arm["settings"]["rules.gone"] = 3
            for policy in arm["lineup"]:
                policy["dials"]["gone"] = "yes"
    with_them, without = (
        headline_figures(json.loads(command("summary", path, "--json").stdout))
        for path in (run, folder)
    )
    assert with_them == without
    done = command("replay", run, 0, "--trust")
    if done.returncode:
        assert_refused_by_version(done, run)
