"""Findings re-tested over the plausible ranges of settings and dials."""

import json
from pathlib import Path

import pytest
from harness.studies import rate, verdicts
from runner.support import assert_same_rows

import simlab
from simlab import Setting, SimlabError
from simlab.experiment.files import make_experiment
from simlab.experiment.plan import CONFIRMING, END, Variation
from simlab.pipeline.planning import make_plan
from simlab.stats.finding import Finding
from simlab.store.writer import RunWriter
from simlab.studies.robust.repeats import Repeat
from simlab.studies.robust.turns import suspected_turns

DUEL = Path(__file__).parent / "duel_game.py"
BIDDER = """
PLAUSIBLE_RANGES = {"nerve": (5, 45)}

def value(view, option, nerve=30.0):
    return -abs(option - nerve)
"""
WIND, DIALS = {"only": "model.wind"}, {"only": "dials"}


def ends_of(game="woodlands", **keys):
    """By name: the set-ups at each end of a range, or why it is not tried."""
    keys = {"robust": {"only": ["dials", "model"]}, "players": 2, **keys}
    if game == "woodlands":
        keys["set"] = {"story": "red", **keys.get("set", {})}
    plan = make_plan(make_experiment(str(game), keys))
    return {
        f"{one.key}={one.value}": one.skipped or [plan.arms[cell.arm].setup for cell in one.cells]
        for one in plan.studies[0].variations
        if one.step
    }


def dial(setups, name):
    return [policy.dials[name] for policy in setups[0].lineup]


def test_the_turning_value_is_found_and_confirmed_on_other_deals(play):
    run = play(DUEL, policies="idle", robust={}, games=600)
    tables = simlab.results(run)
    (turn,) = tables["turning_values"].to_dict("records")
    assert (turn["key"], turn["holds_while"], turn["end"]) == ("model.wind", "above", 3)
    assert turn["turning_value"] == pytest.approx(9, abs=1)
    assert 3 < turn["turned_at"] < 9 < turn["holds_at"] < 15
    assert turn["low"] < -0.24 < turn["high"]
    assert tables["robustness"]["causes"].tolist() == ["model.wind=3"]
    assert "holds while model.wind is above about" in simlab.findings(run)["robustness"][0]
    assert "At 3 it reverses: With 2 players, seat 1 wins 2" in verdicts(run)
    deals = run.table("games").groupby("arm")["deal"].agg(set)
    assert not deals["2p model.wind=3"] & deals["2p model.wind=3 deals=confirming"]
    assert deals.index.str.contains("model.mood").sum() == 2


def test_a_policys_own_dial_turns_a_finding_about_it(play, tmp_path):
    (file := tmp_path / "bold.py").write_text(BIDDER)
    shy = {"shy": {"file": str(file), "nerve": 15}}
    keys = {"policies": [file, "shy"], "policy": shy, "set": {"model.wind": 9}}
    run = play(DUEL, robust={"only": "policy.bold"}, games=800, **keys)
    turn = simlab.results(run)["turning_values"].query("topic == 'policy'").iloc[0]
    assert turn["key"] == "policy.bold.nerve" and turn["turned_at"] < 15 < turn["holds_at"]


def test_a_range_can_be_narrowed_or_added(command, tmp_path):
    ranges = ("--range", "Model.Wind=13..20", "--range", "model.gusts=0..12")
    options = ("--policies", "idle", "--games", 400, "--only", "model.wind", "--jobs", 1)
    done = command("robust", DUEL, *ranges, *options, "--json", "--out", tmp_path / "run")
    tables = json.loads(done.stdout)["studies"][0]["tables"]
    assert [row["ends"] for row in tables["ranges"]] == ["13 and 20", "12"]
    (turn,) = tables["turning_values"]
    assert (turn["key"], turn["holds_while"]) == ("model.gusts", "below")
    assert turn["holds_at"] < 6 < turn["turned_at"] and turn["turning_value"] in (5, 6, 7)


@pytest.mark.parametrize(
    ("first_seat_wins", "verdict"), [(300, "reverses"), (500, "can't tell"), (700, "can't tell")]
)
def test_a_turn_that_other_deals_do_not_show_is_neither_a_turn_nor_a_pass(first_seat_wins, verdict):
    def claim(wins, basis=""):
        edge = rate(wins, 1000).shifted(-0.5)
        return Finding(
            topic="seat",
            subject="1",
            context={},
            effect=edge,
            margin=0.02,
            unit="share",
            basis=(basis,),
        )

    def repeat(wins, step):
        variation = Variation("x" * bool(step), "3", [], step=step, number=3.0, start=15.0)
        return Repeat(variation, {claim(wins).key: claim(wins, step)})

    repeats = [repeat(700, ""), repeat(400, END), repeat(first_seat_wins, CONFIRMING)]
    (turn,) = suspected_turns([claim(700)], repeats)
    assert turn.verdict == verdict and bool(turn.wanted) == (verdict == "reverses")


def test_a_run_that_is_stopped_while_closing_in_resumes_to_the_same_rows(
    stopped, play, monkeypatch
):
    keys = {"policies": "idle", "robust": WIND, "games": 200}
    write = RunWriter.write_chunk
    short = stopped(4, DUEL, **keys)
    monkeypatch.setattr(RunWriter, "write_chunk", write)
    assert short.partial and "was not played again" in verdicts(short)
    assert set(simlab.results(short)["robustness"]["verdict"]) == {"can't tell"}
    respelt = {**keys, "set": {"model.mood": 1}}
    resumed = simlab.run(DUEL, out=short.path, resume=True, jobs=1, **respelt)
    assert_same_rows(resumed, play(DUEL, **keys).path)
    with pytest.raises(SimlabError, match=r"model.wind was 3 and is now 5"):
        narrowed = {**keys, "robust": {**WIND, "ranges": {"model.wind": [5, 20]}}}
        simlab.run(DUEL, out=short.path, resume=True, **narrowed)


def test_everyones_dial_moves_in_proportion_and_each_policys_alone():
    ends = ends_of(policies=["novice", "family", "expert"])
    assert dial(ends["policy.all.misreading=0.12"], "misreading") == [0.24, 0.12, 0.04]
    assert dial(ends["policy.expert.misreading=0.01"], "misreading") == [0.12, 0.06, 0.01]
    ends = ends_of(
        policies=["rusher", "family"], robust={"ranges": {"patience": "10..20"}, **DIALS}
    )
    assert dial(ends["policy.all.patience=20"], "patience") == [0, 20]
    assert [name for name in ends if ".patience" in name][2:] == [
        "policy.family.patience=10",
        "policy.family.patience=20",
    ]


def test_a_restricted_seat_moves_with_its_twins():
    robust = {"ranges": {"policy.family.think_seconds": "7..15"}, **DIALS}
    ends = ends_of(restrict={"only": "timer"}, robust=robust)
    assert dial(ends["policy.all.think_seconds=7"], "think_seconds") == [7, 7]
    assert all(name.startswith("policy.all.") for name in ends)


def test_what_the_study_asks_about_or_cannot_feel_is_not_varied():
    ends = ends_of(
        policies=["novice", "expert"],
        compare={"policy.expert.think_seconds": 8},
        set={"copies.upside-down": 0},
    )
    assert "itself" in ends["policy.all.think_seconds=5"] == ends["policy.expert.think_seconds=5"]
    assert dial(ends["policy.novice.think_seconds=5"], "think_seconds") == [5, 15]
    assert "cannot touch" in ends["model.upside_down.misreading=1.6"]
    assert isinstance(ends["model.quarter_turn.misreading=4"], list)


def test_a_handicap_that_only_a_house_rule_gives_is_varied():
    ends = ends_of(set={"rules.treasure_cards": False, "rules.catch_up": "leading: upside_down"})
    assert isinstance(ends["model.upside_down.misreading=1.6"], list)
    assert "cannot touch" in ends["model.quarter_turn.misreading=4"]


def test_ranges_give_way_where_a_run_would_be_too_large(monkeypatch):
    monkeypatch.setattr("simlab.studies.robust.points._MOST_ARMS_WITH_ENDS", 4)
    ends = ends_of(DUEL, robust={})
    assert "too many arms" in ends["model.mood=2"] and isinstance(ends["model.wind=3"], list)


@pytest.mark.parametrize(
    ("robust", "message"),
    [
        ({"ranges": {"model.wind": "20..3"}}, "from one number up to another"),
        ({"ranges": {"model.wind": "<3"}}, "from one number up to another"),
        ({"ranges": {"model.wind": ["a", 3]}}, "from one number up to another"),
        ({"ranges": {"model.wind": "3..99"}}, "from 0 to 21"),
        ({"ranges": {"model.gusts": "0..1.5"}}, "whole number"),
        ({"ranges": {"model.wnid": "3..9"}}, "model.wind"),
        ({"only": "modle"}, "model"),
    ],
)
def test_a_bad_range_is_refused(robust, message):
    with pytest.raises(SimlabError, match=message):
        ends_of(DUEL, robust=robust)


@pytest.mark.parametrize("ranges", ['{"nrve": (5, 45)}', '{"nerve": (45, 5)}', "[5, 45]", "dict()"])
def test_a_badly_declared_range_is_refused_with_its_line(ranges, tmp_path):
    (file := tmp_path / "bold.py").write_text(BIDDER.replace('{"nerve": (5, 45)}', ranges))
    with pytest.raises(SimlabError, match=r"bold.py, line 2"):
        ends_of(DUEL, policies=[str(file)], robust={})
    with pytest.raises(SimlabError, match="plausible range"):
        Setting("model.x", 1, high=3, plausible=(0, 4))
