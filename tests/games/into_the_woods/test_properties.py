"""What holds in every game of Into the Woods, and what the study settings promise."""

from itertools import islice

import numpy as np
import pytest
from harness.engines import engine_for, is_near_rate, play, rules
from harness.into_the_woods import GAME, cards_in_sight, stepped, twin_of

import simlab
from simlab.adapters.registry import find_game
from simlab.engine.policy_file import run_module
from simlab.games.into_the_woods import game
from simlab.games.into_the_woods.log import steps_from_winning
from simlab.games.into_the_woods.settings import RESTRICTIONS
from simlab.games.into_the_woods.view import Action, may

LIVELY = ["random", "careless", "meddler", "thief"]


@pytest.mark.parametrize("storage", ["one", "replaceable"])
@pytest.mark.parametrize("players", [2, 4])
def test_every_card_is_in_exactly_one_place_after_every_decision(players, storage):
    settings = rules(max_rounds=25, storage=storage, level_one_target="two_each")
    settings["study.opening_card"] = "Herb 1"
    batch, steps = stepped(engine_for(GAME, players, LIVELY, settings), 3, 0, games=10)
    game = batch.session.state
    whole_deck = game.box.cards[: game.box.card_count].copy()
    for _ in steps:
        assert np.array_equal(cards_in_sight(game), whole_deck)


def test_the_margin_is_that_of_the_nearest_rival():
    engine = engine_for(GAME, 4, ["careless"])
    for deal in range(10):
        batch = engine.batch(1, range(deal, deal + 1))
        list(engine.steps(batch))
        game = batch.session.state
        rivals = [steps_from_winning(game, seat) for seat in range(4) if seat != game.winner]
        assert batch.measured["margin"].tolist() == [min(rivals)]


def test_each_policy_is_the_subject_equally_often_in_each_seat():
    seats = play(engine_for(GAME, 2, ["careless", "random"], rules(max_rounds=1)), 40)["players"]
    assert seats.groupby(["seat", "policy"]).subject.sum().tolist() == [10] * 4


def test_the_game_knows_which_seat_is_restricted():
    engine = engine_for(GAME, 2, ["careless", "random"], {"policy.random.may_steal": False})
    for deal in range(2):
        batch, steps = stepped(engine, 1, deal)
        next(steps)
        seats = batch.session.state.table.seats[:2]
        may_steal = [may(seat.forbidden, Action.STEAL) for seat in seats]
        assert may_steal == [slot == 0 for slot in engine.setup.seatings[deal]]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_win_shares_sum_to_one_or_are_all_zero_at_the_cap(players):
    tables = play(engine_for(GAME, players, ["careless"], rules(max_rounds=6)), 1000)
    games, shares = tables["games"], tables["players"].groupby("deal").win_share.sum()
    assert set(games.outcome) == {"won", "capped"}
    assert shares.tolist() == (games.outcome == "won").tolist()
    assert set(games[games.outcome == "capped"].rounds) == {6}


@pytest.mark.parametrize("policy", ["adaptive", "thief", "random", "lookahead"])
def test_the_order_of_the_deck_changes_neither_view_nor_choice(policy):
    engine = engine_for(GAME, 3, [policy], {"policy.all.rollouts": 4 * (policy == "lookahead")})
    batch, steps = stepped(engine, 5, 0, games=20)
    rng, compared = np.random.default_rng(1), 0
    for _ in islice(steps, 300):
        if batch.session.state.over:
            continue
        twins = [twin_of(batch), twin_of(batch)]
        game = twins[1].session.state
        rng.shuffle(game.deck[: game.table.deck_count])
        assert game.table == batch.session.state.table
        seen = []
        for twin in twins:
            next(engine.steps(twin))
            count = twin.session.state.option_count
            seen.append((twin.session.choice, twin.session.mind.values[:count].tobytes()))
        assert seen[0] == seen[1]
        compared += count > 1
    assert compared > 100


def test_piles_in_view_do_not_betray_the_order_of_drawing():
    batch, steps = stepped(engine_for(GAME, 4, LIVELY, rules(max_rounds=10)), 2, 0, games=3)
    table = batch.session.state.table
    for _ in islice(steps, 0, None, 5):
        for pile in (table.discards, *table.squares[:8], *table.seats["hand"]):
            cards, count = pile["cards"].tolist(), pile["count"]
            assert cards[:count] == sorted(cards[:count])
            assert not any(cards[count:])


def test_adaptive_beats_random_nine_times_in_ten():
    seats = play(engine_for(GAME, 2, ["adaptive", "random"]), 4000)["players"]
    assert seats[seats.policy == "adaptive"].win_share.mean() > 0.9


def test_characters_are_drawn_independently_of_seat_and_policy():
    seats = play(engine_for(GAME, 2, ["adaptive", "random"], rules(max_rounds=1)), 8000)["players"]
    shares = seats.groupby(["seat", "policy"]).character.value_counts(normalize=True)
    assert len(shares) == 16
    assert all(is_near_rate(share, 1 / 4, 4000) for share in shares)


COUNT_OF = {
    "may_steal": "steals",
    "may_drink": "potions",
    "may_use_altar": "altar_cards",
    "may_store": "stores",
}


@pytest.mark.parametrize("restriction", RESTRICTIONS, ids=lambda restriction: restriction.name)
@pytest.mark.parametrize("manner", [{}, {"mistakes": 0, "rollouts": 1}], ids=str)
def test_a_restriction_binds_its_policy_alone(restriction, manner):
    dials = {f"policy.random.{k}": v for k, v in {**restriction.dials, **manner}.items()}
    engine = engine_for(GAME, 2, ["random", "careless"], dials | rules(max_rounds=12))
    free = engine_for(GAME, 2, ["random", "careless"], rules(max_rounds=12))
    tables, free_tables = play(engine, 150, detail=True), play(free, 150, detail=True)
    ((dial, value),) = restriction.dials.items()

    def offences(tables, policy):
        seats = tables["players"][tables["players"].policy == policy]
        if dial != "max_level":
            return seats[COUNT_OF[dial]].sum()
        meddled = tables["players"].query("meddles > 0").deal
        turns = tables["turns"].merge(seats[~seats.deal.isin(meddled)], on=["deal", "seat"])
        return (turns.level > value).sum()

    assert offences(tables, "random") == 0
    assert offences(free_tables, "random") > 0
    if dial != "max_level":
        assert offences(tables, "careless") > 0


def opening_hands(settings, players=4, games=1000):
    engine = engine_for(GAME, players, ["random"], settings | rules(max_rounds=1))
    tables = play(engine, games, detail=True)
    dealt = tables["cards"].query("event == 'dealt'").card.to_numpy()
    subjects = tables["players"].subject.to_numpy().reshape(games, players)
    return np.sort(dealt.reshape(games, players, 4)), subjects


@pytest.mark.parametrize("copies", [1, 3])
def test_the_opening_card_reaches_the_subject_and_disturbs_little_else(copies):
    deck = {"copies.herb-2": copies}
    before, _ = opening_hands(deck)
    after, subjects = opening_hands(deck | {"study.opening_card": "Herb 2"})
    assert subjects.sum(axis=0).tolist() == [250] * 4
    assert (after[subjects] == "Herb 2").any(axis=-1).all()
    for old, new in zip(before[subjects].tolist(), after[subjects].tolist(), strict=True):
        assert sum(min(old.count(card), new.count(card)) for card in set(old)) >= 3
    changed = (before != after).any(axis=-1) & ~subjects
    assert (before[changed] == "Herb 2").any(axis=-1).all()


def test_a_junk_ingredient_still_moves_but_wins_nothing():
    only_herb = {"copies.herb-1": 0, "copies.herb-3": 0, "copies.herb-2": 7}
    for junk, herbalists_win in (("", True), ("Herb 2", False)):
        engine = engine_for(GAME, 4, ["careless"], only_herb | {"study.junk_card": junk})
        tables = play(engine, 300, detail=True)
        herbalists = tables["players"].query("character in ('Bear', 'Deer')")
        assert herbalists.win_share.any() == herbalists_win
        moves = tables["cards"].query("card == 'Herb 2' and event == 'moved_with'")
        assert set(moves.merge(tables["turns"], on=["deal", "turn"]).steps) == {2, 3}


def test_a_junk_potion_is_dealt_but_never_drunk_or_moved_with():
    engine = engine_for(GAME, 4, ["random"], {"study.junk_card": "Potion"})
    events = set(play(engine, 50, detail=True)["cards"].query("card == 'Potion'").event)
    assert "dealt" in events
    assert not events & {"drank", "moved_with"}


def test_turning_an_ingredient_to_junk_leaves_the_deal_alone():
    assert np.array_equal(opening_hands({})[0], opening_hands({"study.junk_card": "Herb 2"})[0])


def test_removing_one_card_keeps_most_opening_hands():
    before, after = (opening_hands(s)[0][:, 0] for s in ({}, {"copies.move-4": 4}))
    assert 0.9 < (before == after).all(axis=-1).mean() < 1


@pytest.mark.parametrize("rule", ["hand_limit_1", "cards_per_square"])
def test_the_planner_favours_no_character_of_a_symmetric_deck_in_large_piles(rule, tmp_path):
    keys = {"set": {f"rules.{rule}": 5}, "players": 4, "games": 20_000, "jobs": 1}
    rates = simlab.win_rates(
        simlab.run("into-the-woods", policies="adaptive", out=tmp_path, **keys)
    )
    shares = rates.query("by == 'character'")["estimate"]
    assert shares.max() - shares.min() < 0.018


@pytest.mark.parametrize("players", [2, 4])
def test_the_planner_keeps_to_the_only_level_that_can_win(players, tmp_path):
    settings = {"rules.ingredients_needed": 4, "rules.level_one_target": "two_each"}
    run = simlab.run(
        "into-the-woods", policies="adaptive", set=settings, players=players, games=40, out=tmp_path
    )
    assert (run.table("games")["winner_level"] == 1).mean() > 0.9


@pytest.mark.parametrize(
    ("rule", "value", "warnings"),
    [
        ("hand_limit_2", 4, 0),
        ("hand_limit_2", 5, 1),
        ("cards_per_square", 8, 0),
        ("cards_per_square", 9, 1),
    ],
)
def test_a_run_says_where_it_outgrows_the_planner(rule, value, warnings):
    setup = engine_for(GAME, 4, ["adaptive"], {f"rules.{rule}": value, "copies.move-4": 40}).setup
    planner = run_module(setup.lineup[0].source)
    assert (planner.SLOTS, planner.SET_BITS) == (game.PLANNED_HAND, game.PLANNED_WOODS)
    general, *particular = find_game(GAME).warnings(setup)
    assert "search further ahead with two players" in general
    assert len(particular) == warnings
