"""`simlab diff`, on games whose truth is known."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from harness.studies import COIN

import simlab
from simlab.history.finding_changes import changed_findings
from simlab.report.answers import answers
from simlab.stats.estimates import Moments
from simlab.stats.same_deals import change_between, pulls_of

ROOT = Path(__file__).parent.parent.parent
RELEASED = ROOT / "tests" / "stored" / "release-0.1.0"


def statuses(before, after):
    rows = simlab.diff(before, after).findings
    return dict(zip(rows["topic"] + " " + rows["subject"], rows["status"], strict=True))


def test_findings_appear_go_move_and_stay(coin):
    fair, edge, more, flipped = (coin({"edge": e}, games=600) for e in (0, 0.2, 0.3, -0.2))
    assert statuses(fair, edge) == {"seat 1": "appeared"}
    assert statuses(edge, fair) == {"seat 1": "went"}
    assert statuses(edge, edge) == {"seat 1": "stayed"}
    assert statuses(edge, flipped) == {"seat 1": "went", "seat 2": "appeared"}
    found = simlab.diff(edge, more)
    (row,) = found.findings.to_dict("records")
    assert row["status"] == "moved" and row["low"] < 0.1 < row["high"] and "grown" in row["reason"]
    assert found.changes["words"].tolist() == ["rules.edge from 0.2 to 0.3"]


def test_a_finding_is_not_said_to_go_for_want_of_games(coin):
    first = coin({"edge": 0.1}, games=600)
    assert statuses(first, coin({"edge": 0.1}, games=20)) == {"seat 1": "unsure"}
    assert statuses(first, coin(games=20, players=3)) == {"seat 1": "unchecked"}


def test_the_same_deals_give_what_compare_gives_and_other_deals_less(coin):
    before, after = coin({"edge": 0.2}, games=600), coin({"edge": 0.25}, games=600)
    compared = simlab.results(coin({"edge": 0.2}, games=600, compare={"rules.edge": 0.25}))
    wanted = compared["differences"].iloc[0][["estimate", "low", "high"]].tolist()
    paired = simlab.diff(before, after).findings.iloc[0]
    assert paired["paired"] and paired[["estimate", "low", "high"]].tolist() == pytest.approx(
        wanted
    )
    apart = simlab.diff(before, coin({"edge": 0.25}, games=600, seed=2)).findings.iloc[0]
    assert not apart["paired"]
    assert apart["high"] - apart["low"] > 2 * (paired["high"] - paired["low"])


def test_the_findings_of_a_study_of_changes_are_paired_too(coin):
    before, after = (coin({"edge": e}, games=400, compare={"rules.edge": 0.4}) for e in (0, 0.2))
    row = simlab.diff(before, after).findings.iloc[0]
    assert (row["status"], row["paired"]) == ("moved", True) and row["low"] < -0.2 < row["high"]


@pytest.mark.parametrize("later_deals", [200, 350])
def test_a_paired_interval_covers_the_truth(later_deals):
    """Of a figure that only some deals show, in runs of equal and of unequal length."""
    chance = np.random.default_rng(1)

    def figure(wins, shown):
        moments, columns = Moments(), np.array([wins * shown, shown], dtype=float)
        moments.add(*columns)
        played = np.ones(len(wins), dtype=bool)
        return replace(
            moments.mean(is_share=True),
            pulls=lambda: pulls_of(columns, played, np.arange(len(played))),
        )

    def covers():
        luck, shown = chance.random(later_deals), chance.random(later_deals) < 0.5
        before, after = figure(luck[:200] < 0.5, shown[:200]), figure(luck < 0.6, shown)
        change = change_between(before, after, same_seed=True)
        low, high = change.estimate.bounds()
        return change.is_paired and low < 0.1 < high

    assert 0.93 < np.mean([covers() for _ in range(300)]) < 1


def test_a_study_that_names_only_suspects_clears_one_only_if_it_was_as_thorough(coin):
    (before,) = answers(coin({"edge": 0.3}, games=100))

    def status(rules, games):
        (after,) = answers(coin(rules, games=games))
        after.results.findings = []
        return [row["status"] for row in changed_findings(before, after)]

    assert status({}, 100) == ["went"]
    assert status({}, 50) == status({"edge": 0.3}, 100) == ["unsure"]
    found = before.results.findings[0]
    before.results.findings = [replace(found, margin=found.effect.value)]
    assert status({}, 100) == ["unsure"]


def test_a_new_target_or_new_players_are_not_passed_off_as_the_design(coin):
    before = coin(games=30, targets={"rounds": "20..30"}, policies=["rock"])
    found = simlab.diff(before, coin(games=30, targets={"rounds": "10..30"}, policies=["paper"]))
    assert found.findings["status"].tolist() == ["stayed"]
    assert found.changes["part"].tolist() == ["players"]
    assert "players differ" in found.warnings[0] and "different targets" in found.warnings[1]


def test_edits_of_the_file_and_its_cards_are_told_once_and_not_executed(command, tmp_path):
    game, cards = (
        Path(shutil.copy(ROOT / "examples" / f"saltmarsh.{end}", tmp_path)) for end in ("py", "csv")
    )
    game.write_text(game.read_text() + "open('executed', 'w').close()\n")
    words = ["run", game, "--games=5", "--jobs=1"]
    command(*words, "--out=a")
    game.write_text(game.read_text() + "# [red]new\n")
    cards.write_text(cards.read_text().replace("Ferry,3,3,", "Ferry,2,4,") + "Kite,1,2,,,,,1,,\n")
    command(*words, "--out=b", "--set=rules.seasons=14")
    (tmp_path / "executed").unlink()
    said = command("diff", "a", "b").stdout
    assert [line for line in said.splitlines() if line.startswith(("- ", "    "))] == [
        "- rules.seasons from 10 to 14",
        "- Ferry, copies from 3 to 2",
        "- Ferry, cost from 3 to 4",
        "- Kite is added",
        "- saltmarsh.py differs in 1 line",
        "    +# [red]new",
    ]
    assert "Since a: rules.seasons from 10 to 14; Ferry" in command("runs", ".").stdout
    assert not (tmp_path / "executed").exists()


def test_a_longer_game_shows_though_it_is_no_finding(command):
    for name, length in (("a", 5), ("b", 8)):
        command(
            "run",
            COIN,
            "--players=2",
            "--games=50",
            f"--set=rules.length={length}",
            f"--out={name}",
            "--jobs=1",
        )
    said = command("diff", "a", "b").stdout
    assert said.startswith("Neither run has a finding.") and "+3.00" in said
    assert "Capped" not in said and "Capped" in command("diff", "a", "b", "--full").stdout


@pytest.mark.parametrize("name", ["woodlands", "own-game", "tune"])
def test_a_released_run_does_not_differ_from_itself(name):
    found = simlab.diff(RELEASED / name, RELEASED / name)
    assert found.changes.empty and set(found.findings["status"]) <= {"stayed"}
    assert (found.figures["estimate"].abs() < 1e-9).all()


def test_released_runs_show_their_changed_deck(command):
    said = command("diff", RELEASED / "precision", RELEASED / "own-policies", "--json").stdout
    change = json.loads(said)["changes"][0]
    assert (change["what"], change["before"], change["after"]) == ("Potion, copies", 8, 5)


def test_what_cannot_be_compared_is_refused_and_damage_is_named(command, coin):
    run = coin({"edge": 0.3}, games=100).path
    for other, cause in ((RELEASED / "woodlands", "nothing to compare"), (".", "not a run")):
        done = command("diff", run, other)
        assert done.returncode == 2 and cause in done.stderr
    damaged = shutil.copytree(run, "damaged")
    shutil.rmtree(Path(damaged, "coin", "players"))
    said = command("diff", run, damaged).stdout
    assert "This run is damaged" in said and "went" not in said.lower()
