"""Mistakes get a cause and a hint, and output survives awkward surroundings."""

import json
import os
from pathlib import Path

import pytest
from runner.support import TOY, started

WOODS = "into-the-woods"


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["woodland"], "Did you mean 'woodlands'"),
        ([WOODS, "--policies", "runer"], "Did you mean 'runner'"),
        ([WOODS, "--policies", "absent.py"], "absent.py"),
        ([WOODS, "--policies", "syntax.py"], "syntax.py, line 2"),
        ([WOODS, "--policies", "imports.py"], "imports.py, line 1"),
        ([WOODS, "--set", "rules.max_round=9"], "Did you mean 'rules.max_rounds'"),
        ([WOODS, "--set", "rules.max_rounds=-1"], "rules.max_rounds"),
        ([WOODS, "--set", "rules.max_rounds"], "KEY=VALUE"),
        ([WOODS, "--set", "rules.level_one_target=one_eech"], "one_each"),
        ([WOODS, "--set", "components.deck=absent.csv"], "absent.csv"),
        (["woodlands", "--set", "story=robbin"], "robin"),
        (["woodlands", "story=red"], "write --set story=red"),
        ([WOODS, "woodlands"], "does not expect 'woodlands'"),
        ([WOODS, "--players", "5"], "the recipes have only 4 characters"),
        ([WOODS, "--players", "7"], "players, not 7"),
        ([WOODS, "--players", "two"], "players"),
        ([WOODS, "--games", "0"], "games"),
        ([WOODS, "--games", "many"], "games"),
        ([WOODS, "--seed", "-1"], "seed"),
        ([WOODS, "--jobs", "0"], "--jobs"),
        ([WOODS, "--resume"], "--out"),
        (["broken.toml"], "line 2"),
        (["syntax.py"], "syntax.py, line 2"),
        ([WOODS, "--out", "broken.toml/run"], "is a file"),
        ([WOODS, "--out", "."], "not empty"),
        ([TOY, "--out", "x" * 300], "Cannot write"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(words, told, command, tmp_path):
    (tmp_path / "broken.toml").write_text('game = "woodlands"\ngames = = 3\n')
    (tmp_path / "syntax.py").write_text("def value(view, option):\n    return 1 +\n")
    (tmp_path / "imports.py").write_text("import absent\ndef value(view, option):\n    return 1\n")
    before = set(tmp_path.iterdir())
    done = command("run", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert told in done.stderr
    assert set(tmp_path.iterdir()) == before


def test_an_unwritable_folder(command, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # modes would not stop root
    done = command("run", TOY, "--out", "deep/run")
    assert done.returncode == 2 and "permission denied" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_run_is_never_overwritten(command, tmp_path):
    assert command("run", TOY, "--games", 10, "--jobs", 1, "--out", "run").returncode == 0
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    done = command("run", TOY, "--games", 20, "--out", "run")
    assert done.returncode == 2 and "--resume" in done.stderr
    assert before == {file: file.read_bytes() for file in tmp_path.rglob("*.*")}


def test_each_run_gets_a_fresh_folder(command, tmp_path):
    for _ in range(2):
        command("run", TOY, "--games", 5, "--jobs", 1)
    assert len(list(tmp_path.glob("runs/*/manifest.json"))) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_json_comes_alone_even_if_a_policy_prints(jobs, simlab_cli, tmp_path):
    (tmp_path / "chatty.py").write_text(
        "print('loading')\ndef value(view, option):\n    print('thinking')\n    return 0\n"
    )
    flags = ("--policies", "chatty.py", "--games", 5, "--jobs", jobs)
    done = simlab_cli("run", TOY, *flags, "--json")
    assert json.loads(done.stdout)["studies"]
    assert "thinking" not in done.stderr and done.stderr.count("a policy prints") == 1


def test_an_ascii_terminal_and_a_path_with_accents(simlab_cli):
    env = {**os.environ, "PYTHONIOENCODING": "ascii", "NO_COLOR": "1"}
    out = "forêt noire/Zoë's run"
    run = ("run", WOODS, "--games", 20, "--players", 3, "--out", out)
    for words in (run, ("replay", out, 3), ("report", out)):
        done = simlab_cli(*words, env=env)
        assert done.returncode == 0, done.stderr
        assert done.stdout and done.stdout.isascii() and "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize("words", [("summary",), ("summary", "--json"), ("replay", "--trust")])
def test_a_closed_pipe_is_no_error_to_report(words, play, tmp_path):
    run = play(TOY, games=10)
    with started(*words, run.path, *["0"] * (words[0] == "replay"), cwd=tmp_path) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_a_resumed_runs_command_keeps_its_seed(command, unrendered):
    run = ("run", TOY, "--players", 2, "--jobs", 1, "--out", "run")
    command(*run, "--games", 5, "--seed", 7)
    command(*run, "--games", 9, "--resume")
    command("report", "run", "--out", "report.md")
    assert "--games 9 --seed 7" in Path("report.md").read_text(encoding="utf-8")
