import gc
import itertools
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from runner.support import KEYS, TOY

import simlab
from simlab import cli
from simlab.adapters import conformance
from simlab.notices import log
from simlab.runner import result_cache, training

# As the command line does: importing and compiling make millions of objects, and little garbage.
gc.set_threshold(100_000)


@pytest.fixture(autouse=True)
def no_training_by_accident(request, monkeypatch):
    """Training takes minutes. Tests that mean to train ask for the fixture `learner_cache`."""

    def refuse(*_):
        pytest.fail("This test trains. Name a scripted policy, or use the fixture learner_cache.")

    if "learner_cache" not in request.fixturenames:
        monkeypatch.setattr(training, "work_through", refuse)


@pytest.fixture(autouse=True)
def checks_in_one_process(request, monkeypatch):
    """Two more Pythons take seconds to start. Tests of that check are marked `other_processes`."""
    if not request.node.get_closest_marker("other_processes"):
        monkeypatch.setattr(conformance, "check_in_other_processes", lambda deals: None)


@pytest.fixture
def learner_cache(tmp_path, monkeypatch):
    """An empty cache of learners, while compiled code stays cached."""
    monkeypatch.setattr(result_cache, "_path", lambda name: tmp_path / "learners" / name)
    return tmp_path / "learners"


@pytest.fixture
def unrendered(monkeypatch):
    """Reports build each chart, but skip the slow part: laying it out as a picture."""

    def build_only(draw, file_format):
        draw()
        return b"<svg/>"

    monkeypatch.setattr("simlab.report.pages.render", build_only)


@pytest.fixture
def simlab_cli(tmp_path):
    """Runs the real command in the test's own folder."""

    def call(*words, env=None, cwd=tmp_path, stdin=subprocess.DEVNULL):
        return subprocess.run(
            [sys.executable, "-m", "simlab", *map(str, words)],
            cwd=cwd,
            env=env,
            stdin=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=400,
        )

    return call


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """The command line in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        capsys.readouterr()
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["simlab", *map(str, words)])
            patch.setattr(log, "handlers", [])
            patch.setattr(log, "propagate", True)
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(returncode=ended.value.code or 0, stdout=out, stderr=err)

    return call


@pytest.fixture
def play(tmp_path):
    """`simlab.run` into a new folder each time."""
    folders = (tmp_path / f"run-{number}" for number in itertools.count())
    return lambda target, **keys: simlab.run(target, out=next(folders), **{"jobs": 1, **keys})


@pytest.fixture
def coin(play):
    """Plays the toy game with known truth. Its rules are set by their bare names."""
    path = Path(__file__).parent / "studies" / "coin_game.py"

    def play_coin(rules=None, **keys):
        settings = {f"rules.{key}": value for key, value in (rules or {}).items()}
        return play(path, set=settings, **{"players": 2, **keys})

    return play_coin


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The folder of a finished run of the toy game. `stored` is a copy to do harm to."""
    return simlab.run(TOY, out=tmp_path_factory.mktemp("unbroken"), jobs=1, **KEYS).path


@pytest.fixture
def stored(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "run")
