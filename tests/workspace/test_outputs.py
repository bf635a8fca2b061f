"""Nothing of the user's is lost to a file that simlab writes, and no file is left half written."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from simlab.outputs import CHECKSUMS

STORED = Path(__file__).parent.parent / "stored" / "release-17295a6"
OVERLAY = "components/woodlands/overlays/red-2.toml"
WRITERS = {
    "notes.md": ("report", STORED / "compiled", "--out"),
    "notes.html": ("report", STORED / "compiled", "--out"),
    "game.html": ("replay", STORED / "many-seats", 0, "--trust", "--out"),
    "cover.png": ("check", OVERLAY, "--image"),
    "cover.svg": ("check", OVERLAY, "--image"),
    "sheets.pdf": ("print", "woodlands", "--set", "story=red", "--out"),
}


def add_a_note(path):
    edited = path.read_bytes() + b"\n# My own note.\n"
    path.write_bytes(edited)
    return edited


@pytest.mark.parametrize("name", WRITERS)
def test_only_untouched_output_is_replaced(command, unrendered, name):
    command("init", ".")
    words, path = (*WRITERS[name], name), Path(name)
    path.write_bytes(b"mine")
    refused = command(*words)
    assert refused.returncode == 2 and f"{name} exists" in refused.stderr
    assert path.read_bytes() == b"mine"
    path.unlink()
    assert [command(*words).returncode for _ in range(2)] == [0, 0]
    edited = add_a_note(path)
    assert command(*words).returncode == 2 and path.read_bytes() == edited


def test_other_output_replaces_output_even_in_a_folder_that_was_moved(command, unrendered):
    command("report", STORED / "compiled", "--out", "first/r.md")
    shutil.move("first", "second")
    assert command("report", STORED / "many-seats", "--out", "second/r.md").returncode == 0
    assert "round-table" in Path("second/r.md").read_text(encoding="utf-8")


def test_an_edited_table_beside_a_report_stops_all_of_it(command, unrendered):
    words = ("report", STORED / "compiled", "--out", "r.md")
    command(*words)
    table = min(Path("r-files").glob("*.csv"))
    edited = add_a_note(table)
    Path("r.md").unlink()
    assert f"{table} exists" in command(*words).stderr
    assert table.read_bytes() == edited and not Path("r.md").exists()


def test_resuming_keeps_what_was_edited_in_a_run(command, unrendered, monkeypatch):
    monkeypatch.setattr("simlab.studies.review.stages.levers_for", lambda *_: [])
    for name in ("my_game.py", "cards.csv"):  # its Pumpkin is too strong
        shutil.copy(STORED / name, name)
    words = ("review", "my_game.py", "--policies", "gardener", "--players", 2, "--effort", 0.02)
    words += ("--jobs", 1, "--out", "run")
    assert command(*words).returncode == 0
    pages = {page: add_a_note(page) for page in Path("run").glob("*.html")}
    resumed = command(*words, "--resume")
    assert resumed.returncode == 0 and "report.html was edited, so it is kept" in resumed.stderr
    assert len(pages) > 1 and pages == {page: page.read_bytes() for page in pages}


@pytest.fixture
def on_a_full_disk(tmp_path):
    """The command line, where no file can grow beyond 1,000 bytes."""
    resource = pytest.importorskip("resource")

    def call(*words):
        return subprocess.run(
            [sys.executable, "-B", "-m", "simlab", *map(str, words)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )

    return call


def test_a_failed_init_leaves_no_partial_file(on_a_full_disk, command):
    failed = on_a_full_disk("init", "mine", "--game")
    assert failed.returncode == 2 and "Cannot write" in failed.stderr
    command("init", "mine", "--game")
    command("init", "whole", "--game")
    mine, whole = ({f.name: f.read_bytes() for f in Path(d).iterdir()} for d in ("mine", "whole"))
    assert mine == whole


def test_a_failed_report_leaves_the_earlier_one(on_a_full_disk, command, tmp_path):
    command("report", STORED / "compiled", "--out", "r.html")
    earlier = Path("r.html").read_bytes()
    failed = on_a_full_disk("report", STORED / "many-seats", "--out", "r.html")
    assert failed.returncode == 2 and "Cannot write r.html" in failed.stderr
    assert Path("r.html").read_bytes() == earlier
    assert {file.name for file in tmp_path.iterdir()} == {"r.html", CHECKSUMS}
