"""The learned player of Into the Woods, with the weights that ship."""

from dataclasses import replace

import numpy as np
import pytest
from harness.engines import engine_for, is_clearly_positive, play
from harness.into_the_woods import stepped, twin_of

from simlab.games.into_the_woods import features
from simlab.games.into_the_woods.plugin import GAME
from simlab.games.into_the_woods.weights import __main__ as recipe
from simlab.players.brain import MAX_INPUTS
from simlab.players.self_play import train_stage
from simlab.players.weights import pack, weights_of
from simlab.runner.training_groups import default_rules


def engine_with(players, policies, settings=None, weights=None):
    setup = engine_for(GAME.name, players, policies, settings).setup
    weights = weights or weights_of(GAME.shipped_weights(players).read_bytes())
    lineup = tuple(replace(policy, weights=weights) for policy in setup.lineup)
    return GAME.engine(replace(setup, lineup=lineup))


def leads(engine, games):
    """For each deal, the first policy's wins per seat less the second's."""
    seats = play(engine, games)["players"]
    wins = seats.pivot_table("win_share", "deal", "policy")
    first, second = (policy.name for policy in engine.setup.lineup)
    return wins[first] - wins[second]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_beats_the_planner(players):
    assert is_clearly_positive(leads(engine_with(players, ["learned", "adaptive"]), 720))


def test_it_beats_the_casual_player():
    assert is_clearly_positive(leads(engine_with(2, ["learned", "casual"]), 400))


@pytest.mark.parametrize("dials", [{"look": 0}, {}, {"look": 4, "samples": 2}], ids=str)
def test_the_luck_to_come_changes_no_value(dials):
    settings = {f"policy.learned.{dial}": value for dial, value in dials.items()}
    engine, shuffler = engine_with(3, ["learned"], settings), np.random.default_rng(1)
    batch, steps = stepped(engine, 1, 0, games=4)
    next(steps)
    real, decisions = batch.session, 0
    while decisions < 150:
        twin = twin_of(batch)
        game = twin.session.state
        shuffler.shuffle(game.deck[: game.table.deck_count])
        game.key = shuffler.integers(2**62)
        next(engine.steps(twin))
        next(steps)
        count = game.option_count
        assert twin.session.choice == real.choice
        assert twin.session.mind.values[:count].tolist() == real.mind.values[:count].tolist()
        decisions += count > 1


def test_what_it_recalls_does_not_carry_from_deal_to_deal():
    engine = engine_with(4, ["learned"])
    together = engine.play(1, range(12), False)["games"]["decisions"]
    apart = [engine.play(1, range(n, n + 1), False)["games"]["decisions"][0] for n in range(12)]
    assert together.tolist() == apart


def test_it_keeps_to_its_restrictions():
    bans = {"policy.learned.max_level": 1, "policy.learned.may_steal": False}
    seats = play(engine_with(3, ["learned"], bans), 60)["players"]
    assert (seats.advances.sum(), seats.steals.sum()) == (0, 0)
    free = play(engine_with(3, ["learned"]), 60)["players"]
    assert free.advances.sum() > 0 and free.steals.sum() > 0


def test_it_takes_a_new_effect_that_helps_and_declines_one_that_harms():
    """Its weights have never met either. Par is a quarter of the wins."""

    def bears_wins(rule):
        engine = engine_with(4, ["learned"], {"character.bear.house_rule": rule})
        return play(engine, 120)["players"].query("character == 'Bear'")["win_share"].mean()

    assert bears_wins("turn_start: may draw 2") > 0.4
    assert bears_wins("turn_start: may back 3 me") > 0.15 > bears_wins("turn_start: back 3 me")


def test_every_seat_comes_home_when_the_round_is_finished():
    """Only the last seat's homecoming ends the game at once, so the others must value theirs."""
    seats = play(engine_with(4, ["learned"], {"rules.finish_round": True}), 400)["players"]
    assert seats.groupby("seat").win_share.mean().min() > 0.15


def test_the_largest_table_is_within_its_inputs():
    assert features.INPUTS <= MAX_INPUTS
    largest = {"rules.board_length": 20, "rules.cards_per_square": 1, "rules.hand_limit_2": 10}
    setups, method = [engine_for(GAME.name, 4, ["random"], largest).setup], recipe._FIRST_STEPS
    learner = train_stage(GAME, None, setups, 1, 0, 1, method=replace(method, rounds=1))
    last_seat = features._FIRST_SEAT + 3 * features._PER_SEAT
    assert last_seat < len(learner["first"]) <= last_seat + features._PER_SEAT


def test_a_second_of_self_play_beats_random_and_repeats_exactly():
    learner, setups = None, [default_rules(GAME, 2)]
    for (_, method, _), rounds in zip(recipe._COURSES, (20, 2), strict=False):
        learner = train_stage(GAME, learner, setups, 1, 0, 1, method=replace(method, rounds=rounds))
    weights = pack([learner])
    assert is_clearly_positive(leads(engine_with(2, ["learned", "random"], weights=weights), 60))
    # If this changes, `make weights` no longer gives the weights that ship.
    assert weights.digest == "a70846d628373000"
