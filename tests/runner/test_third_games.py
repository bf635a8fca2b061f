"""A designer's own game gets every general command, from a file or an entry point."""

import shutil

import pytest
from runner.support import TOY


@pytest.fixture(params=["file", "entry point"])
def game(request, tmp_path, monkeypatch):
    if request.param == "file":
        return TOY
    package = tmp_path / "site" / "toybox-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: toybox\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[simlab.games]\nboxed-toy = toybox:Toy\n")
    shutil.copy(TOY, package.parent / "toybox.py")
    monkeypatch.syspath_prepend(package.parent)
    return "boxed-toy"


def test_every_general_command(game, command, unrendered, tmp_path):
    studies = {"run": [], "compare": ["rules.sides=4"], "sweep": ["rules.sides=4,6"], "ladder": []}
    for verb, words in studies.items():
        done = command(verb, game, *words, "--games", 60, "--jobs", 1, "--out", verb)
        assert done.returncode == 0, done.stderr
        assert command("summary", verb).stdout == done.stdout
    assert command("report", *studies, "--out", "all.html").returncode == 0
    assert "rules.sides" in (tmp_path / "all.html").read_text(encoding="utf-8")
    replay = command("replay", "run", 7, *["--trust"] * (game == TOY))
    assert replay.stdout.count("Rolls") == 6 and "The win goes to" in replay.stdout


def test_a_game_that_breaks_is_named_with_its_line(command, tmp_path):
    (tmp_path / "toy.py").write_text(TOY.read_text().replace("+= roll", "+= 8 // (8 - roll)"))
    done = command("run", "toy.py", "--jobs", 1)
    assert done.returncode == 2
    assert all(part in done.stderr for part in ("toy.py, line", "ZeroDivision", "Just before"))
    rare = TOY.read_text().replace(
        "self.sides, self.dice =", "1 / (chance.deal - 99)\n        self.sides, self.dice ="
    )
    (tmp_path / "toy.py").write_text(rare)
    done = command("run", "toy.py", "--jobs", 1)
    assert all(part in done.stderr for part in ("toy.py, line", "ZeroDivision", "simlab replay"))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("seat for seat, score", "seat == 0 for seat, score", "must give one or more seats"),
        ('chance.stream("dice")', '__import__("random")', "global random numbers"),
        (
            'chance.stream("dice")',
            '__import__("random").Random()',
            "two different games for one deal",
        ),
    ],
)
def test_a_game_that_would_give_wrong_rows_is_stopped(old, new, told, command, tmp_path):
    (tmp_path / "toy.py").write_text(TOY.read_text().replace(old, new))
    done = command("run", "toy.py", "--games", 100, "--jobs", 1)
    assert (done.returncode, done.stdout) == (2, "") and told in done.stderr


def test_resume_notices_that_a_games_data_file_has_changed_and_replay_has_its_copy(
    command, tmp_path
):
    reading = TOY.read_text().replace('settings["rules.sides"]', 'int(Path("sides").read_text())')
    (tmp_path / "toy.py").write_text(reading)
    run = ("run", "toy.py", "--players", 2, "--jobs", 1, "--out", "run", "--resume", "--games")
    (tmp_path / "sides").write_text("8")
    assert command(*run, 40).returncode == 0
    before = {file: file.read_bytes() for file in (tmp_path / "run").rglob("*.*")}
    (tmp_path / "sides").write_text("1")
    done = command(*run, 80)
    assert done.returncode == 2 and "no longer plays the stored games" in done.stderr
    assert command("replay", "run", 3, "--trust").returncode == 0
    assert before == {file: file.read_bytes() for file in (tmp_path / "run").rglob("*.*")}
    (tmp_path / "sides").write_text("8")
    assert command(*run, 80).returncode == 0
