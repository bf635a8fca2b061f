"""House rules in worked situations, and what holds under any of them."""

import random

import numpy as np
import pandas as pd
import pytest
from harness.engines import engine_for, is_clearly_positive, play, rules
from harness.house_rules import SIX_CHARACTERS, random_house_rules
from harness.into_the_woods import GAME, HOMEWARD, OUTWARD, Situation, cards_in_sight, stepped

from simlab.errors import SimlabError


def with_rule(owner, rule, **changes):
    return Situation(house={f"{owner}.house_rule": rule}, **changes)


def test_extra_steps_lengthen_only_the_card_that_has_them():
    at = with_rule("card.move-4", "move: extra_steps 2").place(0, 0, hand=["Move 4", "Herb 1"])
    assert at.offers("move") == {("move", "Herb 1", 1), *(("move", "Move 4", n) for n in (4, 5, 6))}


def test_a_played_card_draws_and_the_hand_is_then_cut_to_its_limit():
    at = with_rule("card.move-4", "played: draw 2")
    at.place(0, 0, hand=["Move 4", "Herb 1", "Herb 2", "Herb 3"])
    at.stack_deck("Berry 1", "Berry 2")
    at.play("move", "Move 4", 4).settle().play("discard", "Herb 2")
    assert at.hand == ["Berry 1", "Berry 2", "Herb 1", "Herb 3"]


def test_an_effect_with_a_choice_adds_options():
    at = with_rule("level.1", "move: may back 3").place(0, 0, hand=["Herb 1"])
    at.play("move", "Herb 1", 1)
    assert at.next_decision() == (0, [("pass",), ("effect", 1), ("effect", 2)])
    at.play("effect", 2)
    assert [seat.square for seat in at.table.seats[:3]] == [1, 7, 4]


def test_an_effect_cannot_carry_a_piece_home():
    at = with_rule("level.1", "move: forward 9")
    at.place(0, 4, HOMEWARD, hand=["Berry 1", "Herb 1", "Feather 1"]).play("move", "Feather 1", 1)
    assert at.settle().position == (1, HOMEWARD) and not at.has_won


def test_a_card_protects_only_the_hand_that_holds_it():
    at = with_rule("card.potion", "always: no_theft").place(0, 0, hand=["Herb 1"])
    at.place(1, 1, hand=["Potion"]).place(2, 1, hand=["Move 4"])
    assert at.play("move", "Herb 1", 1).offers("steal") == {("steal", 2)}


def test_no_block_passes_a_blocker():
    at = with_rule("level.1", "always: no_block").place(0, 0, hand=["Move 4"]).place(1, 2, level=3)
    assert at.play("move", "Move 4", 4).position == (4, OUTWARD)


def test_storage_keeps_a_second_card():
    at = with_rule("level.1", "always: storage 1")
    at.place(0, 1, HOMEWARD, hand=["Feather 1", "Herb 2"], stored="Herb 1")
    assert at.play("move", "Feather 1", 1).play("store", "Herb 2").me.stored_count == 2


def test_a_seat_starts_as_its_settings_say_on_the_same_deal():
    starts = {"seat.2.head_start": 9, "seat.3.level": 3, "seat.1.extra_cards": 2}
    usual, changed = (
        play(engine_for(GAME, 3, ["random"], {**rules(max_rounds=1), **given}), 20, detail=True)
        for given in ({}, starts)
    )
    assert set(changed["turns"].query("seat == 2").start) == {5}
    assert set(changed["turns"].query("seat == 3").level) <= {2, 3, 4}
    before, after = (
        tables["cards"].query("event == 'dealt'").groupby(["deal", "seat"]).head(4).card.tolist()
        for tables in (usual, changed)
    )
    assert before == after
    at_set_up = changed["cards"].query("turn == 0").groupby(["seat", "event"]).size()
    assert at_set_up.to_dict() == {
        (1, "dealt"): 120,
        (1, "discarded"): 40,
        (2, "dealt"): 80,
        (3, "dealt"): 80,
        (3, "discarded"): 20,
    }


def test_finishing_the_round_gives_everyone_as_many_turns_and_takes_no_win_away():
    usual, finished = (
        play(engine_for(GAME, 4, ["adaptive"], rules(finish_round=choice)), 300, detail=True)
        for choice in (False, True)
    )
    assert finished["games"].rounds.tolist() == usual["games"].rounds.tolist()
    assert (finished["turns"].groupby("deal").size() == 4 * finished["games"].rounds).all()
    assert (finished["players"].win_share[usual["players"].win_share == 1] > 0).all()
    assert np.allclose(finished["players"].groupby("deal").win_share.sum(), 1)


@pytest.mark.parametrize("mixture", range(12))
def test_no_card_is_ever_lost_or_doubled(mixture):
    rng = random.Random(mixture)
    players = rng.randint(2, 6)
    settings = {**SIX_CHARACTERS, **random_house_rules(rng, players), **rules(max_rounds=8)}
    batch, steps = stepped(engine_for(GAME, players, ["random"], settings), 3, 0)
    game = batch.session.state
    whole_deck = set(game.box.cards[: game.box.card_count].tolist())
    for _ in steps:
        seen, stored = cards_in_sight(game).tolist(), game.table.seats["stored_count"]
        stored_beneath = np.maximum(0, stored - 1).sum()
        assert len(seen) == len(set(seen) & whole_deck) == len(whole_deck) - stored_beneath


@pytest.mark.parametrize("policies", [["careless", "random"], ["lookahead"]])
def test_rows_do_not_depend_on_how_deals_are_batched(policies):
    settings = {**SIX_CHARACTERS, **random_house_rules(random.Random(4), 5), **rules(max_rounds=4)}
    rollouts = {"policy.all.rollouts": 1} if policies == ["lookahead"] else {}
    engine = engine_for(GAME, 5, policies, settings | rollouts)
    whole = engine.play(1, range(6), False)["players"]
    for deal in range(6):
        alone = engine.play(1, range(deal, deal + 1), False)["players"]
        for column in ("effects", "steals", "subject"):
            assert alone[column].tolist() == whole[column][5 * deal : 5 * deal + 5].tolist()


def test_five_seats_share_a_line_up_evenly():
    engine = engine_for(GAME, 5, ["careless", "random"], {**SIX_CHARACTERS, **rules(max_rounds=1)})
    seats = play(engine, 40)["players"]
    assert set(pd.crosstab(seats.seat, seats.policy).to_numpy().ravel()) == {20}


@pytest.mark.parametrize(
    ("players", "settings", "cause"),
    [
        (5, {}, "the recipes have only 4 characters. Add 1"),
        (6, {**SIX_CHARACTERS, **rules(cards_per_square=6)}, "takes 66 cards, and deck.csv has 60"),
        (2, {"seat.2.head_start": 14}, "less than a lap of 14 steps"),
        (2, {"seat.2.extra_cards": 7}, "can be 6 at most"),
        (2, {"level.2.house_rule": "always: draw"}, "draw does not go with 'always'"),
        (2, {"level.2.house_rule": "move: may no_block"}, "Leave out 'may'"),
        (2, {"level.2.house_rule": "always: hand_limit -1 rivals"}, "Leave out the target"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(players, settings, cause):
    with pytest.raises(SimlabError, match=cause):
        engine_for(GAME, players, ["random"], settings)


def test_a_scripted_policy_gains_by_a_longer_move_that_it_is_offered():
    settings = {"character.fox.house_rule": "move: extra_steps 2"}
    seats = play(engine_for(GAME, 4, ["adaptive"], settings), 400)["players"]
    assert is_clearly_positive(seats.query("character == 'Fox'").win_share - 0.25)
