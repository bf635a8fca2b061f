"""The manual is checked against the product."""

import io
import re
import runpy
import shlex
from pathlib import Path

import pytest
from harness.manual import blocks, follow

import simlab
from simlab.cli import app
from simlab.report.answers import answers

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_current():
    generator = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    assert generator["PAGE"].read_text("utf-8") == generator["page"](), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_shows_the_whole_of_its_game():
    game = (ROOT / "examples" / "lost_cities.py").read_text("utf-8").split("\n", 2)[2]
    assert game in (ROOT / "README.md").read_text("utf-8")


def test_the_changelog_begins_with_this_version():
    headings = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    assert headings[0] == simlab.__version__ and len(set(headings)) == len(headings)


def test_every_public_name_is_there_and_documented():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in simlab.__all__ if f"`{name}" not in manual] == []
    assert all(getattr(simlab, name) for name in simlab.__all__)


@pytest.mark.parametrize("name", [command.name for command in app.registered_commands])
def test_every_command_has_an_example(name, command):
    assert f"Example: simlab {name}" in command(name, "--help").stdout


def test_the_example_experiment_runs(play, tmp_path):
    (tmp_path / "example.toml").write_text(blocks("experiments.md")[0][2])
    policies = play(tmp_path / "example.toml", games=10).table("players")["policy"]
    assert set(policies) == {"adaptive", "sloppy"}


def test_the_compiled_game_works_as_written(command, tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLAB_INTERPRET", "1")
    (_, name, code), (_, _, commands) = blocks("compiled-games.md")
    (tmp_path / name).write_text(code)
    check, run = map(shlex.split, commands.splitlines())
    quick = ("--games", 2, "--jobs", 1, "--set", "policy.search.simulations=2")
    assert command(*check[1:]).returncode == 0
    assert command(*run[1:], *quick).returncode == 0


def test_the_tutorial_works_as_written(command, unrendered, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\n" + "1\n" * 8))
    quick = ("--policies", "gardener", "--players", 3, "--games", 15, "--jobs", 1)
    printed = {}
    for words in follow("tutorial.md", tmp_path):
        done = command(*words[1:], *(quick if words[1] == "review" else ()))
        assert done.returncode == 0, done.stderr
        printed[words[1]] = done.stdout
    assert "4 x Beehive (cost 2, points 6, income 2" in printed["check"]
    assert "Beehive, cost from 2 to 8" in printed["diff"]
    assert "with Beehive" in printed["runs"] and "mended" in printed["runs"]
    assert "gardener likes these best" in printed["play"]
    assert (tmp_path / "runs" / "first" / "report.html").exists()


@pytest.mark.slow
def test_the_tour_works_as_written(command, unrendered, tmp_path):
    printed = {}
    for words in follow("tour.md", tmp_path):
        fewer = {"demo": 10, "chapters": 60, "compare": 300, "run": 20}.get(words[1])
        if words[1:3] == ["compare", "into-the-woods"]:
            words += ["--set", "policy.learned.training=0"]
            fewer = 10
        done = command(*words[1:], *(["--games", fewer, "--jobs", 1] if fewer else []))
        assert done.returncode == 0, done.stderr
        printed[words[1]] = done.stdout + done.stderr
    demo = simlab.load(tmp_path / "runs" / "demo")
    assert not demo.partial and all(answer.results.tables for answer in answers(demo))
    assert re.search("red-4 scores lowest .* lost on 'hunter'", printed["chapters"])
    assert re.search(r"Score +\S+ +\S+ +\+\S+ \(\+", printed["compare"])
    assert "interpreted" not in printed["run"]
    assert (tmp_path / "reports" / "afternoon.html").exists()
