"""Dials fitted to simulated score sheets, which bots with known dials filled in."""

import json
import re

import numpy as np
import pytest
from harness.score_sheets import covered, drawn_dials, fitted, setup_of, sheet_rows, write_sheets

import simlab
from simlab.experiment.files import make_experiment
from simlab.games.woodlands.playtests.fitter import FITTER
from simlab.pipeline.planning import make_plan
from simlab.playtests.fit.emulator import emulate

SETUP = setup_of("red", 2)
SLOW = {"layouts_per_second": 0.8, "misreading": 0.15, "seconds_per_tile": 4.0}
QUICK = {"layouts_per_second": 8.0, "misreading": 0.02, "seconds_per_tile": 1.2}
PAD = """Game 1: red
,Ann,Ben
Chapter 1,7,5
Gaps 1,0,2
Seconds 1,1:15,
Chapter 2,8,9
Chapter 2 chalice,No,
"""
LIST = """game,story,player,chapter,points,Gaps,Chalice,Seconds
1,red,Ann,1,7,0,,75 s
1,red,Ben,1,5,2,?,
1,red,Ann,2,8,,missed,
1,red,Ben,2,9,,,
"""


@pytest.fixture(scope="module")
def emulator():
    return emulate(FITTER, SETUP, 6000, seed=1, workers=1)


@pytest.fixture
def sheets(tmp_path):
    return lambda rows: write_sheets(tmp_path / "sheets.csv", rows)


def test_known_dials_are_recovered_and_told_from_others(emulator, sheets):
    slow, quick = (
        fitted(emulator, sheets(sheet_rows(SETUP, [dials], range(60))))[0]
        for dials in (SLOW, QUICK)
    )
    assert all(covered(slow, SLOW).values()) and all(covered(quick, QUICK).values())
    assert slow.loc["layouts_per_second", "high"] < quick.loc["layouts_per_second", "low"]


def test_the_intervals_hold_known_dials(emulator, sheets):
    random, hits = np.random.default_rng(1), []
    for seed in range(100, 112):
        truth = drawn_dials(SETUP, random)
        table, _ = fitted(emulator, sheets(sheet_rows(SETUP, [truth], range(20), seed=seed)))
        hits += covered(table, truth).values()
    assert np.mean(hits) >= 0.85


def test_points_alone_cannot_tell_slow_thinking_from_short_thinking(emulator, sheets):
    _, found = fitted(emulator, sheets(sheet_rows(SETUP, [{}], range(40), in_detail=False)))
    keys = [unknown.key for unknown in FITTER.unknowns]
    ridges = {(keys[a], keys[b]): size for a, b, size in found.ridges()}
    assert ridges["layouts_per_second", "think_seconds"] < 0


def test_games_of_one_table_count_as_one_unit(emulator, sheets):
    def luck(name_of):
        rows = [
            row
            for n, dials in enumerate([SLOW, QUICK] * 3)
            for row in sheet_rows(SETUP, [dials], range(10 * n, 10 * n + 10), name_of(n))
        ]
        return np.sqrt(fitted(emulator, sheets(rows))[1].luck[0, 0])

    assert luck(lambda n: f"Table {n} player") > 2 * luck(lambda n: "Player")


def test_blank_boxes_do_not_count_as_nothing(emulator, sheets):
    rows = sheet_rows(SETUP, [QUICK], range(40))
    torn = [re.sub(r"(Player 1,[34]),\d+", r"\1,?", row) for row in rows]
    assert all(covered(fitted(emulator, sheets(torn))[0], QUICK).values())


def test_the_command_writes_a_policy_that_has_the_dials(command, sheets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fitted.py").write_text("mine")
    path = sheets(sheet_rows(SETUP, [SLOW], range(20)))
    done = command("playtests", path, "--fit", "--games", 2000, "--jobs", 1, "--json")
    fit = json.loads(done.stdout)["fit"]
    assert (tmp_path / "fitted.py").read_text() == "mine" and fit["policy"] == "fitted_2.py"
    assert fit["reproduces"] and fit["warnings"] == [
        "The sheets are simulated, so these dials say nothing about people."
    ]
    assert "20 simulated games" in (tmp_path / "fitted_2.py").read_text()
    keys = {"policies": ["fitted_2.py"], "set": {"story": "red"}, "robust": {"only": "misreading"}}
    dials = [
        arm.setup.lineup[0].dials for arm in make_plan(make_experiment("woodlands", keys)).arms
    ]
    assert all(dials[0][row["dial"]] == row["estimate"] for row in fit["dials"][:4])
    assert [own["misreading"] for own in dials[2:]] == [fit["dials"][1][e] for e in ("low", "high")]
    again = simlab.fit_playtests(path, games=2000, jobs=2)
    assert again.dials.to_dict("records") == fit["dials"]


def test_sheets_that_no_dials_give_get_no_intervals_and_stand_ins_a_warning(command, tmp_path):
    """Nobody scores in the easiest chapter, and everybody in the hardest."""
    games = (f"{n},red,{who},0,0,10,12\n" for n in range(20) for who in "AB")
    (path := tmp_path / "games.csv").write_text(
        "game,story,player,ch1,ch2,ch3,ch4\n" + "".join(games)
    )
    out = tmp_path / "ours.py"
    done = command("playtests", path, "--fit", "--games", 2000, "--jobs", 1, "--out", out)
    for text in (done.stdout, out.read_text()):
        assert "WARNING: the bots played with stand-ins" in text and "No dials in the" in text
    assert "95% interval  " not in done.stdout and "do not have: gaps, chalice" in done.stdout


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("game,players,winner_seat,rounds\n1,3,2,6\n", ["--fit"], "no dials of human skill"),
        (PAD.replace(": red", ""), ["--fit"], "--story"),
        (PAD, ["--fit", "--out", "taken.py"], "never overwritten"),
        (PAD, ["--fit", "--out", "policy.txt"], "must end in .py"),
        (PAD, ["--fit", "--out", "nowhere/new.py"], "no folder"),
        (PAD, ["--fit", "--games", "5"], "from 2,000"),
        (PAD, ["--fit", "--set", "rules.nothing=3"], "Unknown setting"),
        (PAD, ["--fit", "--against", "run"], "leave out --against"),
        (PAD, ["--out", "new.py"], "options of --fit"),
    ],
)
def test_what_cannot_be_fitted_is_refused(text, options, message, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in (("games.csv", text), ("taken.py", "mine")):
        (tmp_path / name).write_text(content)
    done = command("playtests", "games.csv", *options)
    assert done.returncode == 2 and message in done.stderr
    assert [file.read_text() for file in tmp_path.glob("*.py")] == ["mine"]


@pytest.mark.parametrize("text", [PAD, LIST])
def test_gaps_chalice_and_times_are_read_in_either_layout(text, read):
    found = read(text)
    ann, ben = found["games"][0]["people"]
    assert not found["flags"] and ann["chapters"][:2] == [7, 8]
    assert (ann["gaps"][0], ben["gaps"][0], ann["seconds"][0]) == (0, 2, 75)
    assert ann["chalice"][:2] == [None, 0] and "chalice" not in ben


@pytest.mark.parametrize(
    ("old", "new", "flag"),
    [
        ("5,2,?", "5,12,?", "from 0 to 9"),
        ("missed", "-3", "yes or no"),
        ("?,", "?,60", "only once"),
    ],
)
def test_a_detail_that_cannot_be_right_is_flagged_and_stops_nothing(old, new, flag, read):
    (found,) = read(LIST, old, new)["flags"]
    assert flag in found["what"]
