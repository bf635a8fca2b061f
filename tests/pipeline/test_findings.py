"""Findings, and the commands that look closer at them."""

import json
import shlex

import pytest
from harness.studies import COIN, verdicts

import simlab


def steady(view, option):
    return 0.0


def test_findings_follow_the_data_and_the_targets(coin):
    biased, fair = coin({"edge": 0.1}, games=2000), coin(games=2000)
    assert set(simlab.findings(biased)["topic"]) == {"seat"}
    assert "untested" in simlab.findings(biased)["robustness"][0]
    assert simlab.findings(fair).empty and simlab.findings(biased, targets={"seat_edge": 0.2}).empty
    assert simlab.findings(fair, targets={"rounds": (9, 13)})["topic"].tolist() == ["length"]


def test_targets_take_percentages_and_refuse_backward_ranges(coin):
    run = coin(games=30)
    assert "target is 0 to 3" in verdicts(run, rounds="<3")
    assert "under 40 percentage points" in verdicts(run, margin="40%")
    with pytest.raises(simlab.SimlabError, match="smaller number to a larger"):
        verdicts(run, rounds="13..9")


def test_findings_name_the_settings_that_tell_their_runs_apart(coin):
    runs = [coin({"edge": edge, "length": 4}, games=300) for edge in (0.2, 0.3)]
    found = simlab.findings(*runs)
    endings = {text.rpartition("Played with ")[2] for text in found["finding"]}
    assert endings == {"rules.edge=0.2.", "rules.edge=0.3."}
    nothing = simlab.findings(coin(games=5))
    assert nothing.empty and list(nothing) == list(found)


def test_json_stands_alone_and_a_findings_command_works(simlab_cli, command):
    flags = ("--games", 500, "--json", "--jobs", 1)
    done = simlab_cli("run", COIN, "--players", 2, "--set", "rules.edge=0.2", *flags)
    offered = shlex.split(json.loads(done.stdout)["findings"][0]["command"])
    closer = command(*offered[1:], *flags)
    assert "reverses" in json.loads(closer.stdout)["findings"][0]["robustness"]


def test_a_findings_command_makes_that_finding_again(coin, command):
    (finding,) = simlab.findings(coin(games=30), targets={"rounds": (9, 13)}).to_dict("records")
    done = command(*shlex.split(finding["command"])[1:], "--games", 30, "--json", "--jobs", 1)
    (again,) = json.loads(done.stdout)["findings"]
    assert again["finding"] == finding["finding"] and "holds" in again["robustness"]


def test_a_closer_look_keeps_the_flags_given_beside_a_file(command, tmp_path):
    (tmp_path / "e.toml").write_text(
        f'game = "{COIN.as_posix()}"\npolicies = ["mine"]\npolicy.mine.like = "rock"\n'
    )
    flags = ["--players", "2", "--set", "rules.edge=0.3"]
    command("run", "e.toml", "--games", 200, *flags, "--jobs=1", "--out", "run")
    closer = simlab.findings(tmp_path / "run")["command"][0]
    assert shlex.split(closer) == ["simlab", "robust", "e.toml", *flags]


def test_no_command_is_offered_for_a_policy_that_was_a_function(coin):
    run = coin({"edge": 0.3}, policies=steady, games=200)
    assert simlab.findings(run)["command"][0].startswith("in Python, with steady")
