"""The search for the smallest change that meets the goals."""

import pytest
from harness.studies import verdicts

import simlab
from simlab.report.answers import answers
from simlab.report.full_form import summary_blocks


def test_tune_finds_the_planted_smallest_change_and_writes_it(coin, play):
    moves = {"rules.edge": "-0.3..0.3:0.1", "rules.length": "1..20", "rules.idle": "0..9"}
    goals = {"seat_edge": "<6%", "median_rounds": "9..13"}
    run = coin({"edge": 0.2}, tune={"move": moves, "goals": goals, "trials": 30}, games=400)
    assert run.plan.studies[0].outcome["best"] == {"rules.edge": 0.0, "rules.length": 9}
    assert "On fresh deals it meets every goal" in verdicts(run)
    assert set(play(run.path / "tuned.toml", games=5).table("games")["rounds"]) == {9}


def test_tune_admits_when_no_set_up_will_do(coin):
    run = coin(tune={"move": {"rules.length": "1..3"}, "goals": {"rounds": "9..13"}}, games=50)
    assert "does not meet every goal" in verdicts(run)


@pytest.mark.parametrize("ending", ["win", "never"])
def test_tune_does_not_meet_a_goal_by_making_it_unmeasurable(coin, ending):
    search = {"move": {"rules.ending": "win,never"}, "goals": {"seat_edge": "<2%"}}
    run = coin({"edge": 0.3, "ending": ending}, tune=search, games=100)
    assert run.plan.studies[0].outcome["best"].get("rules.ending", ending) == "win"
    assert "No set-up met every goal" in verdicts(run)
    assert "nan" not in str([*summary_blocks(run, answers(run))]).casefold()


def test_tune_refuses_a_missing_file_and_names_what_it_could_not_play(play):
    goals = {"rounds": "90..99"}
    with pytest.raises(simlab.SimlabError, match=r"absent\.csv"):
        play("into-the-woods", tune={"move": {"components.deck": "absent.csv"}, "goals": goals})
    run = play(
        "into-the-woods",
        tune={"move": {"rules.board_length": "19..20"}, "goals": goals},
        games=10,
        policies="adaptive",
    )
    assert "(1 tried)" in verdicts(run) and "2 further set-ups could not" in verdicts(run)


def test_tune_says_when_its_winner_is_long_only_for_being_capped(coin):
    tune = {"move": {"rules.ending": "all"}, "goals": {"capped": ">50%"}}
    assert "100.0% of its games reach the round cap" in verdicts(coin(tune=tune, games=10))


@pytest.mark.parametrize(
    ("goals", "said"),
    [({"median_round": "9..13"}, "Unknown goal"), ({"seat_edge": "<2"}, "write 2% or 0")],
)
def test_a_mistaken_goal_leaves_nothing_behind(goals, said, coin, tmp_path):
    with pytest.raises(simlab.SimlabError, match=said) as caught:
        coin(tune={"move": {"rules.length": "1..3"}, "goals": goals}, games=60)
    assert "resume" not in str(caught.value) and not list(tmp_path.iterdir())


def test_the_tuned_file_keeps_a_story_that_did_not_move(play):
    tune = {"move": {"story": "all"}, "goals": {"minutes": "0..999"}}
    run = play("woodlands", tune=tune, games=5, players=2)
    assert set(play(run.path / "tuned.toml", games=1).table("games")["story"]) == {"red"}


@pytest.mark.parametrize(("fixed", "moved"), [("all", "adaptive"), ("adaptive", "all")])
def test_a_moved_dial_wins_over_the_same_dial_set_by_another_name(fixed, moved, play):
    tune = {"move": {f"policy.{moved}.mistakes": "0,0.8"}, "goals": {"rounds": "3..7"}}
    keys = {"policies": "adaptive", "set": {f"policy.{fixed}.mistakes": 0.8}}
    run = play("into-the-woods", tune=tune, games=20, **keys)
    assert run.plan.studies[0].outcome["best"] == {f"policy.{moved}.mistakes": 0}
    assert play(run.path / "tuned.toml", games=20).table("games")["rounds"].mean() < 7
