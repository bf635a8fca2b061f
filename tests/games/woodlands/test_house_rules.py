"""Handicaps, catch-up rules, rewards for the timer and a designer's own treasure cards."""

import random

import numpy as np
import pytest
from harness.engines import is_clearly_positive, play, rules
from harness.woodlands import STORIES, story_engine

from simlab.games.woodlands.limits import LONGEST_CHAIN
from simlab.games.woodlands.view import GREEN, YELLOW, Effect
from simlab.games.woodlands.vocabulary import EFFECTS, When

GAMES = 60
KEY = 4
NO_CHALICE = rules(catch_up="none")
UNICORN = {"expert.all": "unicorn"}


def run(settings, policies=("family",), players=3, games=GAMES, story="red"):
    return story_engine(story, policies, settings, players).run(1, range(games))


def finals(played, column):
    return played.games["seats"][column][:, : played.setup.players]


def draws_of(played, deal):
    return played.draws[deal, : played.games[deal].draw_count]


def places(played):
    """Who led and who trailed before each chapter but the first, where no rule gives points."""
    before = played.chapters["points"].cumsum(axis=1)[:, :-1]
    leads = before == before.max(axis=2, keepdims=True)
    return leads, (before == before.min(axis=2, keepdims=True)) & ~leads


def gift(rule, after=1, **more):
    """The Red gem card, with that rule, goes to the subject seat. No other card is drawn."""
    given = {"study.gift": "Red gem", "study.gift_chapter": after, "card.red-gem.house_rule": rule}
    return rules(treasure_cards=False, **more) | given


@pytest.fixture
def deck(tmp_path):
    def write(*rows):
        path = tmp_path / f"deck-{len(list(tmp_path.iterdir()))}.csv"
        path.write_text("\n".join(["name,effect,copies,house_rule", *rows]))
        return {"components.treasure": str(path)}

    return write


@pytest.mark.parametrize("points", [5, -100])
def test_a_seats_points_are_added_once(points):
    plain = run(NO_CHALICE | rules(treasure_cards=False))
    changed = run(NO_CHALICE | rules(treasure_cards=False) | {"seat.2.points": points})
    scores = finals(changed, "score")
    assert (scores - finals(plain, "score") == [0, points, 0]).all()
    assert (finals(changed, "house_points") == [0, points, 0]).all()


def test_the_best_score_wins_when_all_are_below_zero():
    played = run(rules(house_rule="start: points -100"))
    scores = finals(played, "score")
    assert (scores < 0).all()
    assert np.array_equal(
        scores[finals(played, "win_share") == 1], scores.max(1)[played.games["winners"] == 1]
    )
    assert np.array_equal(played.games["margin"], np.diff(np.sort(scores))[:, -1])


def test_points_at_the_start_count_for_the_lead_and_points_at_the_end_do_not():
    early, late = (run({"seat.1.house_rule": f"{when}: points 50"}) for when in ("start", "end"))
    assert (early.chapters["owed_chalice"][:, 1:] == [True, False, False]).all()
    assert np.array_equal(late.chapters["owed_chalice"], run({}).chapters["owed_chalice"])
    assert (finals(late, "win_share")[:, 0] == 1).all()


def test_a_seats_keys_open_chests():
    plain, changed = run({}, story="robin"), run({"seat.3.keys": 3}, story="robin")
    assert (changed.chapters["held"][:, 0, :, KEY] == [0, 0, 3]).all()
    more = (changed.chapters["loot"] - plain.chapters["loot"])[:, :, 2, KEY + 1]
    assert is_clearly_positive(more.sum(axis=1))


@pytest.mark.parametrize("seconds", [20, -20])
def test_seconds_move_a_seats_start_and_not_the_timer(seconds):
    alone = {"policy.family.may_grab_timer": False}
    plain, changed = (
        run(alone | {"policy.rusher.handicap_seconds": extra}, ["rusher", "family"], 2)
        for extra in (0, seconds)
    )
    is_rusher = finals(plain, "slot") == 0
    before, after = (played.chapters[:, 0][is_rusher] for played in (plain, changed))
    assert set(is_rusher[:, 0]) == {True, False}
    assert np.allclose(after["seconds"], before["seconds"] - seconds)
    assert np.allclose(after["chapter_seconds"], np.maximum(after["seconds"], 45) + 45)
    assert (changed.chapters["extra_seconds"] == (seconds * is_rusher)[:, None]).all()


def test_a_seat_that_starts_after_the_timer_has_run_out_lays_nothing():
    assert (run({"seat.1.seconds": -600}).chapters["gaps"][:, :, 0] == 9).all()


def test_a_head_start_is_not_wasted_on_grabbing_the_timer_before_any_rival_has_begun():
    rows = run({"seat.1.seconds": 200, "seat.2.seconds": 100}, games=10).chapters[:, :, 0]
    assert -100 <= rows["seconds"][rows["grabbed_timer"]].min() < 0


def test_a_head_start_helps_and_lengthens_the_game():
    plain, changed = (
        play(story_engine("robin", settings={"seat.1.seconds": s}, players=2), 150) for s in (0, 60)
    )
    gain = (changed["players"].score - plain["players"].score)[plain["players"].seat == 1]
    assert is_clearly_positive(gain)
    assert changed["games"].building_seconds.min() >= 5 * (60 + 90)


@pytest.mark.parametrize("key", ["seconds=5", "points=1", "keys=1", "house_rule=end: points 1"])
def test_a_seat_beyond_the_table_is_refused(key, command):
    done = command("run", "woodlands", "--players", "2", "--set", f"seat.3.{key}")
    assert done.returncode == 2 and "seat.3." in done.stderr and "2 players" in done.stderr


@pytest.mark.parametrize("ties", ["all", "nobody"])
def test_catch_up_rules_go_to_the_first_and_the_last_from_the_second_chapter(ties):
    rule = "trailing: seconds 15; leading: tile_backs 1; leading: seconds -10"
    played = run(rules(catch_up=rule, chalice_ties=ties, treasure_cards=False), games=150)
    leads, trails = places(played)
    assert (trails.sum(axis=2) > 1).any() and leads.all(axis=2).any()
    if ties == "nobody":
        leads, trails = (who & (who.sum(axis=2, keepdims=True) == 1) for who in (leads, trails))
    rows = played.chapters
    assert np.array_equal(rows["extra_seconds"][:, 1:], 15 * trails - 10 * leads)
    assert np.array_equal(rows["side"][:, 1:], leads)
    assert not (rows["owed_chalice"].any() or rows["extra_seconds"][:, 0].any())


def test_the_printed_rules_written_otherwise_play_the_same_games():
    own = rules(catch_up="", timer_reward="none", house_rule="leading: chalice; timer: white_gem 1")
    plain, changed = (play(story_engine("robin", settings=s), GAMES) for s in ({}, own))
    assert all(plain[name].equals(changed[name]) for name in plain)


def test_a_card_for_trailing_is_played_in_that_very_chapter(deck):
    settings = deck("Spin,upside_down,9,") | rules(catch_up="trailing: cards 1")
    played = run(settings | {"policy.all.may_open_chests": False}, players=2)
    _, trails = places(played)
    turned = played.chapters["afflictions"][:, 1:] == 1 << Effect.UPSIDE_DOWN
    assert np.array_equal(turned, trails[:, :, ::-1])


@pytest.mark.parametrize(
    ("reward", "column", "each"),
    [("points 2", "house_points", 2), ("timer: keys 1", "keys_left", 1), ("none", "white_gems", 0)],
)
def test_another_reward_replaces_the_white_gem(reward, column, each):
    played = run(rules(timer_reward=reward, treasure_cards=False))
    grabs = played.chapters["grabbed_timer"].sum(axis=1)
    assert np.array_equal(finals(played, column), each * grabs)
    assert grabs.any() and not finals(played, "white_gems").any()


def test_a_key_from_the_timer_can_be_used_in_that_chapters_walk():
    rows = run(rules(timer_reward="keys 1")).chapters[:, 0]
    assert np.array_equal(rows["held"][..., KEY], rows["grabbed_timer"])


def test_players_grab_a_richer_timer_sooner():
    rich, poor = (run(rules(timer_reward=f"points {n}"), story="robin") for n in (5, 0))
    sooner = (poor.chapters["chapter_seconds"] - rich.chapters["chapter_seconds"])[:, :, 0]
    assert is_clearly_positive(sooner.sum(axis=1))


def test_the_trailer_stays_behind_for_a_catch_up_rule():
    paid, unpaid = (run(rules(catch_up=f"trailing: points {n}"), ["trailer"]) for n in (9, 0))
    held_back = (unpaid.chapters["points"] - paid.chapters["points"])[:, 0]
    assert is_clearly_positive(held_back.sum(axis=1))


@pytest.mark.parametrize("effect", ["upside_down", "weaker_hand", "dense_forest", "immunity"])
def test_a_rule_that_says_what_a_printed_card_does_plays_as_that_card(effect, deck):
    target = "self" if effect == "immunity" else "rival"
    printed, own = (
        run(deck(row) | UNICORN, players=2)
        for row in (f"Card,{effect},8,", f"Card,,8,drawn: {effect} 1 {target}")
    )
    assert own.chapters["afflictions"].any()
    assert np.array_equal(own.chapters["afflictions"], printed.chapters["afflictions"])
    assert np.array_equal(finals(own, "score"), finals(printed, "score"))


def test_a_card_with_two_clauses_pays_its_holder_and_hinders_the_leader_for_two_chapters():
    plain, changed = run(gift("")), run(gift("drawn: blue_gem 2; drawn: quarter_turn 2 leader"))
    holds = plain.games["subject"][:, None] == np.arange(3)
    gained = (changed.chapters["held"] - plain.chapters["held"])[:, 1]
    assert np.array_equal(gained[..., 1], 2 * holds)
    turned, leads = changed.chapters["afflictions"] > 0, places(changed)[0][:, 0]
    assert np.array_equal(turned, np.stack([leads & False, leads, leads, leads & False], axis=1))


@pytest.mark.parametrize(
    ("rule", "to_holder", "to_rivals"),
    [
        ("drawn: points 3", 3, 0),
        ("drawn: points -2 rivals", 0, -4),
        ("drawn: points 1 everyone", 1, 2),
        ("drawn: points -2 rival", 0, -2),
        ("drawn: points 2 anyone", 2, 0),
        ("drawn: points -2 anyone", 0, -2),
        ("chapter: points 1", 3, 0),
        ("end: points 4", 4, 0),
    ],
)
def test_targets_and_cards_that_are_kept(rule, to_holder, to_rivals):
    played = run(gift(rule), games=12)
    points = finals(played, "house_points")
    own = points[np.arange(12), played.games["subject"]]
    assert (own == to_holder).all() and (points.sum(axis=1) - own == to_rivals).all()


def test_harm_is_aimed_at_the_strongest_rival_and_help_at_the_weakest():
    plain = run(gift("", after=4))
    is_rival = plain.games["subject"][:, None] != np.arange(3)
    rivals = finals(plain, "score")[is_rival].reshape(-1, 2)
    for points, expected in ((-1, rivals.max(axis=1)), (1, rivals.min(axis=1))):
        hit = finals(run(gift(f"drawn: points {points} rival", after=4)), "house_points") != 0
        assert np.array_equal(finals(plain, "score")[hit], expected)


def test_nobody_loses_gems_or_keys_that_he_does_not_have():
    start = "start: green_gem 5; start: keys 1"
    rule = "drawn: return_gem 9 rivals; drawn: keys -5 rivals"
    played = run(gift(rule, house_rule=start))
    held = played.chapters["held"][:, 1][played.games["subject"][:, None] != np.arange(3)]
    assert not held[:, [GREEN, KEY]].any() and held[:, YELLOW].any()


def test_a_gem_of_any_colour_is_of_the_colour_that_is_lacking():
    rule = "start: red_gem 2; start: green_gem 1; start: gem 3"
    assert (
        run(rules(house_rule=rule), games=1).chapters["held"][0, 0, :, :4] == [2, 2, 1, 1]
    ).all()


def test_a_card_that_finds_nothing_to_act_on_is_dead(deck):
    settings = deck("Late,,24,drawn: seconds 10") | UNICORN
    cards = play(story_engine("red", settings=settings), GAMES)["cards"]
    assert cards.dead.any() and cards.dead.equals(cards.chapter == "red-4")


def test_a_chain_of_cards_is_stopped_and_named(deck):
    settings = deck("Echo,,50,drawn: cards 1") | {"seat.1.house_rule": "start: cards 1"}
    engine = story_engine("red", settings=settings | {"policy.all.may_open_chests": False})
    tables = play(engine, 3)
    assert tables["cards"].groupby("deal").size().tolist() == [LONGEST_CHAIN] * 3
    assert set(tables["games"].stopped_chain) == {"Echo"}
    assert any("Echo" in line and "stopped" in line for line in engine.retell(1, 0).lines)


def random_rule(luck, moments):
    def clause():
        when = luck.choice(moments)
        effect = luck.choice([e for e in EFFECTS if when in (e.triggers or moments)])
        amounts = [n for n in (-3, -1, 1, 2, 3) if effect.amounts and n >= effect.amounts[0]]
        return f"{when}: {effect.name} {luck.choice(amounts or [''])} {luck.choice(effect.targets)}"

    return "; ".join(clause() for _ in range(luck.randint(1, 3)))


@pytest.mark.parametrize("seed", range(24))
def test_under_random_house_rules_totals_add_up_and_no_card_is_lost_or_doubled(seed, deck):
    luck, moments = random.Random(seed), [when.name.lower() for when in When]
    on_cards = [*(when for when in moments if when != "start"), "drawn", "drawn", "drawn"]
    general = [when for when in moments if when != "drawn"]
    effects = ["", "", "red_gem", "return_gem", "tile_backs", "immunity"]
    rows = [f"C{n},{e},2,{random_rule(luck, on_cards)}" for n, e in enumerate(effects)]
    settings = deck(*rows) | UNICORN | {"seat.2.house_rule": random_rule(luck, general)}
    settings |= rules(
        catch_up=random_rule(luck, ["leading", "trailing"]),
        timer_reward=random_rule(luck, ["timer"]),
        house_rule="end: cards 12",
    )
    engine = story_engine(STORIES[seed % 4], ["random", "family"], settings, 2 + seed % 3)
    tables, played = play(engine, 6), engine.run(1, range(6))
    seats = tables["players"]
    points = tables["chapters"].groupby(["deal", "seat"]).points.sum().to_numpy()
    assert (points + seats.gem_points + seats.house_points == seats.score).all()
    assert np.allclose(seats.groupby("deal").win_share.sum(), 1)
    assert (played.chapters["held"] >= 0).all() and (seats.keys_left >= 0).all()
    for deal in range(6):
        assert_each_card_is_in_one_place(played, draws_of(played, deal))
    assert engine.retell(1, 0).lines[-1].startswith("Seat")


def assert_each_card_is_in_one_place(played, draws):
    """The pile is emptied at the end, so a copy that nobody keeps must turn up there."""
    last_chapter = len(played.puzzles)
    assert set(draws["card"]) == set(range(len(played.cards)))
    for index, card in enumerate(played.cards):
        own, rule = draws[draws["card"] == index], card.house_rule
        is_kept = card.effect == "red_gem" or rule.count(":") > rule.count("drawn:")
        if is_kept:
            assert len(own) == 1
            continue
        free_after = own["chapter"] if card.effect in ("blank", "return_gem") else own["acts_in"]
        assert (free_after[:-1] > 0).all()
        assert (own["chapter"][1:] >= np.minimum(free_after[:-1] + 1, last_chapter)).all()
        assert 1 <= (own["chapter"] == last_chapter).sum() <= 2


def test_a_theft_is_aimed_at_a_rival_who_has_something_to_lose():
    settings = gift("drawn: keys -1 rival") | {"seat.3.keys": 1}
    played = run(settings, games=12)
    assert np.array_equal(finals(played, "keys_left")[:, 2], played.games["subject"] == 2)


def test_a_game_does_not_depend_on_those_played_before_it():
    rule = (
        "start: seconds 9 rival; timer: weaker_hand 9; trailing: cards 1; chapter: chalice leader"
    )
    engine = story_engine("red", settings=rules(house_rule=rule))
    in_a_row, alone = engine.run(1, range(4)), engine.run(1, range(3, 4))
    assert in_a_row.games[3] == alone.games[0]
    assert np.array_equal(in_a_row.happenings, alone.happenings)
