"""The learned player finds the best play of plain games, from their views."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from harness.engines import is_near_rate
from harness.engines import play as rows_of
from harness.learners import learner, seated, set_up, trained

from simlab.players.weights import from_array, pack

TESTS = Path(__file__).parents[1]


@pytest.fixture
def game(tmp_path):
    def file_of(name):
        file = tmp_path / f"{name}.py"
        file.write_text(f"from players.lesson_games import {name}\n")
        return file

    return file_of


def first_seat_wins(engine, games=60):
    players = rows_of(engine, games)["players"]
    return players["win_share"][:: engine.setup.players].mean()


@pytest.mark.parametrize("name", ["Guess", "Featured", "Landscape"])
@pytest.mark.slow
def test_it_names_a_card_that_only_it_is_shown(name, game):
    file = game(name)
    assert first_seat_wins(seated(trained(file, 2), file, 2)) == 1


def test_it_cannot_name_a_card_that_it_is_not_shown(game):
    file = game("Blind")
    dials = {"policy.learned.look": 3, "policy.learned.samples": 4}
    engine = seated(trained(file, 2), file, 2, settings=dials)
    assert is_near_rate(first_seat_wins(engine, 300), 1 / 3, 300)


@pytest.mark.slow
def test_it_follows_a_setting_that_the_view_lacks(game):
    file, variants = game("BySetting"), [{"rules.card": card} for card in range(3)]
    weights = trained(file, 2, variants)
    assert [first_seat_wins(seated(weights, file, 2, settings=one)) for one in variants] == [1] * 3


@pytest.mark.slow
def test_it_knows_its_seat(game):
    file = game("BySeat")
    engine = seated(trained(file, 2), file, 2)
    told = {engine.retell(1, deal).lines[2].partition(" among")[0] for deal in range(20)}
    assert told == {"Seat 1 chooses red", "Seat 2 chooses green"}


def test_trained_against_a_rival_it_exploits_that_rival(game):
    file = game("Hands")
    players = rows_of(seated(trained(file, 2, against="lefty"), file, 2, ["lefty"]), 20)["players"]
    assert players[players["policy"] == "learned"]["win_share"].tolist() == [1] * 20


def test_it_does_not_wait_for_the_cap(game):
    file = game("Maze")
    games = rows_of(seated(trained(file, 1), file, 1), 3)["games"]
    assert games["rounds"].tolist() == [5] * 3


@pytest.mark.slow
def test_a_replay_shows_values_in_the_points_of_the_game(game):
    file = game("Fortune")
    first_move = seated(trained(file, 1, work=0.8), file, 1).retell(1, 0).lines[1]
    sure, risky = map(float, re.findall(r"\(([\d.]+)\)", first_move))
    assert first_move.startswith("Seat 1 chooses risky")
    assert sure < risky == pytest.approx(1_007_500, abs=400)


def test_a_game_beyond_the_limits_of_the_network_still_plays(game):
    file = game("Crowded")
    assert len(rows_of(seated(trained(file, 2, work=0.001), file, 2), 2)["games"]) == 2


@pytest.mark.slow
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
@pytest.mark.slow
def test_in_a_co_operative_game_it_plays_for_the_table_and_not_for_its_score(players):
    file = TESTS / "harness" / "flood.py"
    assert set(choices(seated(trained(file, players), file, players), 10)) == {"bail"}


@pytest.mark.slow
def test_partners_agree_on_a_signal(game):
    file = game("Signal")
    games = rows_of(seated(trained(file, 2), file, 2), 40)["games"]
    assert set(games["outcome"]) == {"shared"}


@pytest.mark.slow
def test_it_gives_up_its_own_point_for_its_side(game):
    file = game("Partners")
    engine = seated(trained(file, 4), file, 4)
    for deal in range(10):
        told = "\n".join(engine.retell(1, deal).lines)
        sides = re.findall(r"seat \d, (\w+)", told)
        helped = re.findall(r"chooses \('give', (\d)\)", told)
        assert [sides[int(seat)] for seat in helped] == sides


@pytest.mark.slow
def test_one_network_tells_the_player_counts_apart(game):
    file = game("ByCount")
    weights = pack([learner(file, [2, 3])])
    assert [first_seat_wins(seated(weights, file, players)) for players in (2, 3)] == [1, 1]


@pytest.mark.parametrize("name", ["Golf", "FoggyGolf"])
@pytest.mark.slow
def test_it_finds_out_that_the_lowest_score_wins(name, game):
    file = game(name)
    assert set(choices(seated(trained(file, 2), file, 2), 5)) == {"1"}


@pytest.mark.slow
def test_it_does_not_shun_a_win_that_comes_without_points(game):
    file = game("Coup")
    engine = seated(trained(file, 2), file, 2)
    told = [engine.retell(1, deal).lines[2] for deal in range(30)]
    assert {line.split()[3] for line in told if "coup" in line} == {"coup"}


@pytest.mark.slow
def test_looking_ahead_makes_it_no_weaker():
    file = TESTS.parent / "examples" / "tic_tac_toe.py"
    weights = trained(file, 2, work=0.8)
    rules, setup = set_up(file, 2)
    plain = replace(setup.lineup[0], weights=weights)
    deep = replace(plain, name="deep", dials={**plain.dials, "look": 3})
    players = rows_of(rules.engine(replace(setup, lineup=(deep, plain))), 60)["players"]
    assert players[players["policy"] == "deep"]["win_share"].mean() >= 0.48


@pytest.mark.slow
def test_a_lineage_that_must_take_an_ignored_card_learns_to_use_it(game):
    file = game("Safe")
    scout = learner(file, [2], scouts=True)
    plans = from_array(scout.pop("plans"))
    assert plans == pytest.approx({"safe": 8, "pebble": 0}, abs=0.2)
    assert choices(seated(pack([scout]), file, 2), 1)[0] == "('take', 'coin')"
    lineage = pack([learner(file, [2], start=scout, work=0.6, plan="safe")])
    dialled = [f"('dial', {number})" for number in (2, 0, 3, 1)]
    assert choices(seated(lineage, file, 2), 1)[:5] == ["('take', 'safe')", *dialled]


def test_a_seat_plans_round_its_orders(game):
    file = game("Shop")
    weights = trained(file, 1, work=0.6)
    for order, meal in [
        ({}, ["bread", "jam"]),
        ({"forbidden": "jam"}, ["cheese", "wine"]),
        ({"required": "wine"}, ["cheese", "wine"]),
    ]:
        dials = {f"policy.learned.{dial}": tag for dial, tag in order.items()}
        assert choices(seated(weights, file, 1, settings=dials), 1) == meal


def test_a_replay_mixes_between_equal_options_as_the_run_did(game):
    file = game("Hands")
    engine = seated(trained(file, 2, work=0.0001), file, 2)
    assert 0.2 < first_seat_wins(engine, 300) < 0.8
    replayed = [engine.retell(1, deal).lines[-1].count("seat 1") for deal in range(40)]
    assert replayed == rows_of(engine, 40)["players"]["win_share"][::2].tolist()


def test_a_whole_training_is_the_same_for_any_jobs(game, play, learner_cache):
    keys = {"policies": "learned", "games": 4, "set": {"policy.learned.training": 0.003}}
    alone = play(game("Safe"), **keys).plan.games["safe"]
    shutil.rmtree(learner_cache)
    assert play(game("Safe"), jobs=2, **keys).plan.games["safe"] == alone
