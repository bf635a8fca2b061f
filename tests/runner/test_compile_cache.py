"""Compiled code is never stale, and the cache is never in the way."""

import os
import shutil
from pathlib import Path

import pytest
from harness.workspace import edit
from runner.support import assert_same_rows, started

import simlab
from simlab.compile import jit as compiling

WOODS = "into-the-woods"
FLAGS = ("--games", 40, "--players", 2)
POLICY = "def liking(option):\n    return {}option.steps\n\n\n"
POLICY += "def value(view, option):\n    return liking(option)\n"
HASHING_POLICY = """
def value(view, option):
    worths = {"steps": option.steps, "square": option.square}
    return float(worths["steps"])
"""
#: Compiles and caches as Into the Woods does, with one rule in place of the whole loop.
ONE_RULE = """
from simlab.compile.jit import rule
from simlab.adapters.compiled import rules
from simlab.games.into_the_woods import view
from simlab.games.into_the_woods.protocol import RULES

def closing_over(is_potion):
    @rule
    def play_deals(card):
        return is_potion(card)
    return play_deals

rules.make_loop = lambda functions: closing_over(view.is_potion)
print(RULES.play_deals(view.POTION_BIT))
"""


@pytest.fixture
def own_cache(play, tmp_path):
    """The environment for a cache that holds the engine, and no policy."""
    digest = play(WOODS, games=1, policies="adaptive").plan.games[WOODS].rules_digest
    for folder in compiling.cache_root().glob(f"*-{digest}-*"):
        shutil.copytree(folder, tmp_path / "cache" / folder.name)
    return {**os.environ, "SIMLAB_CACHE": str(tmp_path / "cache")}


def test_an_edited_rule_is_played_from_a_read_only_install(tmp_path):
    site = tmp_path / "site"
    shutil.copytree(Path(simlab.__file__).parent, site / "simlab")
    (tmp_path / "one_rule.py").write_text(ONE_RULE)
    env = {**os.environ, "SIMLAB_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(site)}
    env["PYTHONDONTWRITEBYTECODE"] = "1"

    def answer():
        before = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
        with started(module="one_rule", cwd=tmp_path, env=env) as process:
            printed, messages = process.communicate()
        assert "Compiling Into the Woods" in messages and process.returncode == 0, messages
        assert before == {path: path.stat().st_mtime_ns for path in site.rglob("*")}
        return printed.strip()

    assert answer() == "True"
    # A rule in another file than the cached entry point, which is where Numba's own check fails.
    edit(site / "simlab/games/into_the_woods/view.py", "card & POTION_BIT != 0", "False")
    assert answer() == "False"
    assert len(list(tmp_path.glob("cache/*/*/*.nbc"))) == 2


def test_cached_code_loads_without_numbas_compiler(play, tmp_path):
    """The policy allocates and hashes, for which its code must find Numba's runtime."""
    (tmp_path / "mine.py").write_text(HASHING_POLICY)
    here = play(WOODS, games=40, players=2, policies=[tmp_path / "mine.py"])
    words = ("run", WOODS, *FLAGS, "--policies", "mine.py", "--out", "there")
    with started(*words, cwd=tmp_path, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}) as run:
        imported = run.communicate()[1]
    assert run.returncode == 0 and "interpreted" not in imported
    assert (
        "numba.core.caching" in imported and "numba.np.polynomial.polynomial_core" not in imported
    )
    assert_same_rows(here, tmp_path / "there")


def test_an_edited_policy_is_played(play, tmp_path):
    def games(sign):
        file = tmp_path / "mine.py"
        file.write_text(POLICY.format(sign))
        os.utime(file, (0, 0))
        return play(WOODS, games=40, players=2, policies=[file]).table("games")

    first = games("+")
    assert not first.equals(games("-"))
    assert first.equals(games("+"))


@pytest.mark.slow
def test_two_first_runs_at_once_and_then_a_damaged_cache(own_cache, simlab_cli, tmp_path):
    (tmp_path / "mine.py").write_text(POLICY.format("+"))
    words = ("run", WOODS, *FLAGS, "--policies", "mine.py", "--out")
    with (
        started(*words, "one", cwd=tmp_path, env=own_cache) as one,
        started(*words, "two", cwd=tmp_path, env=own_cache) as two,
    ):
        messages = one.communicate()[1] + two.communicate()[1]
    assert (one.returncode, two.returncode) == (0, 0)
    assert "Compiling the policy" in messages and "interpreted" not in messages
    assert len(list(tmp_path.glob("cache/policy_*/*/*.nbc"))) == 1
    for file in tmp_path.glob("cache/policy_*/*/*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    mended = simlab_cli(*words, "three", env=own_cache)
    assert "Compiling the policy" in mended.stderr and "interpreted" not in mended.stderr
    assert_same_rows(tmp_path / "one", tmp_path / "two")
    assert_same_rows(tmp_path / "one", tmp_path / "three")


def test_an_unwritable_cache_is_replaced_for_the_run(play, tmp_path, monkeypatch, caplog):
    play(WOODS, games=1, policies="adaptive")
    (tmp_path / "file").touch()
    (tmp_path / "mine.py").write_text(POLICY.format("2 * "))
    monkeypatch.setenv("SIMLAB_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(compiling, "cache_root", compiling.cache_root.__wrapped__)
    assert play(WOODS, games=5, players=2, policies=[tmp_path / "mine.py"]).games_played == 5
    assert "SIMLAB_CACHE" in caplog.text and "interpreted" not in caplog.text
