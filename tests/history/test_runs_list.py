"""`--note`, and `simlab runs`."""

import json
import shutil
from pathlib import Path

import pytest
from harness.studies import COIN

import simlab

RELEASED = Path(__file__).parent.parent / "stored" / "release-0.1.0"
pytestmark = pytest.mark.usefixtures("learner_cache")
WORDS = ("run", COIN, "--players=2", "--jobs=1")


def test_runs_come_oldest_first_with_note_changes_and_top_finding(command):
    command(*WORDS, "--games=200", "--out=runs/z", "--set=rules.edge=0.3", "--note", "[b]é\x1b")
    command(*WORDS, "--games=200", "--out=runs/day/a")
    first, second = json.loads(command("runs", "--json").stdout)
    assert (first["note"], first["settings"]) == ("[b]é\x1b", "rules.edge=0.3")
    assert first["top_finding"] == simlab.findings("runs/z")["finding"][0]
    assert (second["changes"], second["findings"]) == ("rules.edge from 0.3 to 0", 0)
    assert first["date_is_exact"] and first["date"] < second["date"]
    assert "Note: [b]é\\x1b" in command("runs").stdout


def test_a_resumed_run_keeps_its_note_and_date_but_not_a_stale_finding(command):
    words = (*WORDS, "--out=runs/a", "--set=rules.edge=0.2", "--resume")
    command(*words, "--games=5", "--note=first")
    before = simlab.runs().iloc[0]
    assert '("first")' in command(*words, "--games=300").stdout
    after = simlab.runs().iloc[0]
    assert (after["note"], after["date"]) == ("first", before["date"])
    assert (before["findings"], after["findings"]) == (0, 1)
    command(*words, "--note=second")
    assert simlab.load("runs/a").note == "second"
    assert "first" not in str(simlab.load("runs/a").plan.command)


def test_a_note_from_python(coin):
    assert coin(games=5, note="an idea").note == "an idea"
    with pytest.raises(simlab.SimlabError, match="A note is text"):
        coin(games=5, note=3)


def test_damaged_and_foreign_folders_hide_no_other_run(command, tmp_path):
    names = ("sound", "cut", "no-manifest", "no-parts", "bad-about", "newer", "odd")
    runs = {name: shutil.copytree(RELEASED / "precision", tmp_path / name) for name in names}
    manifest = json.loads((runs["sound"] / "manifest.json").read_text())
    (runs["cut"] / "manifest.json").write_text('{"format_v')
    (runs["no-manifest"] / "manifest.json").unlink()
    shutil.rmtree(runs["no-parts"] / "into-the-woods")
    (runs["bad-about"] / "about.json").write_text('{"started": 7}')
    (runs["newer"] / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    manifest["studies"][0]["cells"][0]["context"] = 3
    (runs["odd"] / "manifest.json").write_text(json.dumps(manifest))
    for name in ("photos", "website"):
        (tmp_path / name).mkdir()
    (tmp_path / "website" / "manifest.json").write_text('{"name": "an app"}')
    found = simlab.runs(".").set_index("run")
    assert set(found.index) == {*names, "website"} and not found["date_is_exact"].any()
    assert set(found.index[found["error"] == ""]) == {"sound", "no-parts", "bad-about"}
    assert found["partial"]["no-parts"] and "box says" in found["top_finding"]["sound"]
    assert "newer simlab" in found["error"]["newer"] and "no run" in found["error"]["website"]
    assert command("runs", ".").returncode == 0


def test_a_folder_without_runs(command):
    assert command("runs", ".").stdout == ". holds no run.\n"
    assert json.loads(command("runs", ".", "--json").stdout) == []
    done = command("runs")
    assert done.returncode == 2 and "runs does not exist" in done.stderr
