"""OpenSpiel's games, against figures that are known exactly."""

import sys

import pandas as pd
import pytest

from simlab.adapters.conformance import check_game
from simlab.adapters.openspiel.loading import library
from simlab.adapters.registry import find_game
from simlab.engine.turn_game import Chance
from simlab.errors import SimlabError


def seats(run):
    return pd.read_parquet(run.path / run.game_names[0] / "players")


def test_random_tic_tac_toe(play):
    players = seats(play("openspiel:tic_tac_toe", games=3000))
    shares = players[players["seat"] == 1]["win_share"].value_counts(normalize=True)
    exact = {1.0: 737 / 1260, 0.0: 121 / 420, 0.5: 8 / 63}
    assert shares.to_dict() == pytest.approx(exact, abs=0.025)


def test_random_kuhn_poker_is_worth_an_eighth_to_the_first_player(play):
    scores = seats(play("openspiel:kuhn_poker", games=6000)).groupby("seat")["score"].mean()
    assert scores.tolist() == pytest.approx([1 / 8, -1 / 8], abs=0.055)


def test_a_solo_game_can_be_lost(play):
    """The ball falls in one of five columns, whatever the paddle does."""
    outcomes = play("openspiel:catch", games=1000).table("games")["outcome"]
    assert (outcomes == "lost").mean() == pytest.approx(4 / 5, abs=0.04)


def test_the_seats_of_a_team_are_not_judged(command):
    said = command("run", "openspiel:tiny_hanabi", "--games", 50, "--jobs", 1).stdout
    assert "random scores" in said
    assert "seat matters" not in said.lower()


def test_a_seat_sees_nothing_of_another_hand():
    rules = find_game("openspiel:kuhn_poker").rules
    games = [rules(2, {}, Chance(0, deal)) for deal in range(60)]
    assert len({tuple(game.position.state.history()) for game in games}) == 6
    assert len({(game.view(0), *game.features(0)) for game in games}) == 3


def test_search_beats_random_play(play):
    keys = {"policies": ["random", "search"], "set": {"policy.search.simulations": 40}}
    players = seats(play("openspiel:tic_tac_toe", games=20, **keys))
    assert players[players["policy"] == "search"]["win_share"].mean() > 0.8


@pytest.mark.parametrize("name", ["connect_four", "leduc_poker", "tiny_hanabi", "blackjack"])
def test_it_keeps_every_promise(command, name):
    done = command("check", f"openspiel:{name}")
    assert "is a valid game" in done.stdout
    assert "Warning" not in done.stdout


def test_any_number_of_players_that_it_allows():
    assert check_game(find_game("openspiel:kuhn_poker(players=3)"), games=4) == []


def test_parameters_are_stored_and_can_be_compared(command):
    options = ("rules.winscore=40", "--players", 3, "--jobs", 1, "--out", "run")
    command("compare", "openspiel:pig(winscore=10)", *options, "--games", 30)
    done = command("compare", "openspiel:pig(winscore=10)", *options, "--games", 40, "--resume")
    assert "rules.winscore=40 (was 10)" in done.stdout
    rounds = pd.read_parquet("run/openspiel-pig/games").groupby("arm", observed=True)["rounds"]
    assert rounds.mean().max() > 3 * rounds.mean().min()
    assert (
        "chooses roll among: roll (0.00); stop (0.00). Chance"
        in command("replay", "run", 35).stdout
    )
    done = command("compare", "openspiel:pig(winscore=12)", *options, "--games", 50, "--resume")
    assert "rules.winscore was 10 and is now 12" in done.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["openspiel:goofspiel"], "its moves are simultaneous"),
        (["openspiel:mfg_crowd_modelling"], "mean-field"),
        (["openspiel:tarok"], "draws its own chance"),
        (["openspiel:pog"], "Did you mean 'pig'?"),
        (["openspiel:pig(winscor=2)"], "Unknown parameter 'winscor'"),
        (["openspiel:pig(winscore=2"], "Write OpenSpiel's games as"),
        (["openspiel:liars_dice", "--policies", "search"], "cannot be redrawn"),
    ],
)
def test_refusals(command, words, said):
    done = command("run", *words)
    assert done.returncode == 2
    assert said in done.stderr


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(SimlabError, match=r"simlab\[openspiel\]"):
        library()
