"""The learned player finds the best play of plain games, from their views."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness.engines import is_near_rate, play
from harness.learners import seated, trained

TESTS = Path(__file__).parents[1]


@pytest.fixture
def game(tmp_path):
    def file_of(name):
        file = tmp_path / f"{name}.py"
        file.write_text(f"from players.lesson_games import {name}\n")
        return file

    return file_of


def first_seat_wins(engine, games=60):
    players = play(engine, games)["players"]
    return players["win_share"][:: engine.setup.players].mean()


@pytest.mark.parametrize("name", ["Guess", "Featured", "Landscape"])
def test_it_names_a_card_that_only_it_is_shown(name, game):
    file = game(name)
    assert first_seat_wins(seated(trained(file, 2), file, 2)) == 1


def test_it_cannot_name_a_card_that_it_is_not_shown(game):
    file = game("Blind")
    dials = {"policy.learned.look": 3, "policy.learned.samples": 4}
    engine = seated(trained(file, 2), file, 2, settings=dials)
    assert is_near_rate(first_seat_wins(engine, 300), 1 / 3, 300)


def test_it_follows_a_setting_that_the_view_lacks(game):
    file, variants = game("BySetting"), [{"rules.card": card} for card in range(3)]
    weights = trained(file, 2, variants)
    assert [first_seat_wins(seated(weights, file, 2, settings=one)) for one in variants] == [1] * 3


def test_it_knows_its_seat(game):
    file = game("BySeat")
    engine = seated(trained(file, 2), file, 2)
    told = {engine.retell(1, deal).lines[2].partition(" among")[0] for deal in range(20)}
    assert told == {"Seat 1 chooses red", "Seat 2 chooses green"}


def test_trained_against_a_rival_it_exploits_that_rival(game):
    file = game("Hands")
    players = play(seated(trained(file, 2, against="lefty"), file, 2, ["lefty"]), 20)["players"]
    assert players[players["policy"] == "learned"]["win_share"].tolist() == [1] * 20


def test_it_does_not_wait_for_the_cap(game):
    file = game("Maze")
    games = play(seated(trained(file, 1, rounds=16), file, 1), 3)["games"]
    assert games["rounds"].tolist() == [5] * 3


def test_a_replay_shows_values_in_the_points_of_the_game(game):
    file = game("Fortune")
    first_move = seated(trained(file, 1, rounds=12, stages=2), file, 1).retell(1, 0).lines[1]
    sure, risky = map(float, re.findall(r"\(([\d.]+)\)", first_move))
    assert first_move.startswith("Seat 1 chooses risky")
    assert (sure, risky) == pytest.approx((1_007_000, 1_007_500), abs=400)


def test_a_game_beyond_the_limits_of_the_network_still_plays(game):
    file = game("Crowded")
    assert len(play(seated(trained(file, 2, rounds=2), file, 2), 2)["games"]) == 2


def test_another_process_with_another_hash_seed_learns_the_same(game):
    file = game("Guess")
    program = f"from harness.learners import trained; print(trained({str(file)!r}, 2).digest)"
    paths = os.pathsep.join([str(TESTS), str(TESTS.parent)])
    for seed in ("1", "2"):
        environment = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONPATH": paths}
        printed = subprocess.check_output([sys.executable, "-c", program], env=environment)
        assert printed.decode().strip() == trained(file, 2).digest


def choices(engine, deals):
    lines = (line for deal in range(deals) for line in engine.retell(1, deal).lines)
    return [found[1] for line in lines if (found := re.search("chooses (.*) among", line))]


@pytest.mark.parametrize("players", [1, 3])
def test_in_a_co_operative_game_it_plays_for_the_table_and_not_for_its_score(players):
    file = TESTS / "harness" / "flood.py"
    assert set(choices(seated(trained(file, players), file, players), 10)) == {"bail"}


def test_partners_agree_on_a_signal(game):
    file = game("Signal")
    games = play(seated(trained(file, 2), file, 2), 40)["games"]
    assert set(games["outcome"]) == {"shared"}


def test_it_gives_up_its_own_point_for_its_side(game):
    file = game("Partners")
    engine = seated(trained(file, 4, rounds=16), file, 4)
    for deal in range(10):
        told = "\n".join(engine.retell(1, deal).lines)
        sides = re.findall(r"seat \d, (\w+)", told)
        helped = re.findall(r"chooses \('give', (\d)\)", told)
        assert [sides[int(seat)] for seat in helped] == sides
