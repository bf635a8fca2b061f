"""Each treasure card, enchanted tile and variant, by what it does to played games.

A card is given to the subject seat, and the games are set beside the same deals with a blank.
"""

from functools import cache

import numpy as np
import pytest
from harness.engines import is_clearly_positive, play, rules
from harness.woodlands import COMPONENTS, TILES, played_position, story_engine
from reference import woodlands as reference

from simlab.games.woodlands.data.treasure import stored_cards
from simlab.games.woodlands.settings import BLANK
from simlab.games.woodlands.view import GREEN, YELLOW

GAMES = 300
CARDS = stored_cards(COMPONENTS["treasure"])
ENCHANTED = {"Dense": "W", "Treasure": "X", "Haunted": "Y", "Dwarven": "Z"}


class Gift:
    """Two-player games in which the subject gets a card after a chapter, and no other is drawn."""

    def __init__(self, card, after, story, policy, settings):
        settings = {"study.gift": card, "study.gift_chapter": after, **settings}
        settings = rules(treasure_cards=False) | settings
        self.engine = story_engine(story, [policy], settings, players=2)
        self.played, self.after = self.engine.run(1, range(GAMES)), after
        self.deals, self.holder = np.arange(GAMES), self.played.games["subject"]
        draws = self.played.draws
        self.draws = draws[draws["is_gift"]]
        self.target = self.draws["target"]

    def next_chapter(self, seats):
        return self.played.chapters[self.deals, self.after, seats]

    def final(self, seats):
        return self.played.games["seats"][self.deals, seats]

    def goal(self, name, seats):
        goals = list(self.played.puzzles[self.after].goals)
        return self.next_chapter(seats)["by_goal"][:, goals.index(name)]


@cache
def gift(card, after=1, story="red", policy="family", settings=()):
    return Gift(card, after, story, policy, dict(settings))


def layouts(rows):
    return [TILES.layout_text(faces) for faces in rows["layout"]["faces"].tolist()]


@pytest.mark.parametrize("colour", ["Red", "Blue", "Green", "Yellow"])
def test_a_gem_card_adds_one_or_two_points_to_a_holder_who_plays_no_differently(colour):
    given, blank = (gift(card, after=4, policy="novice") for card in (f"{colour} gem", BLANK))
    holder, rival = given.holder, 1 - given.holder
    assert set(given.final(holder)["score"] - blank.final(holder)["score"]) == {1, 2}
    assert np.array_equal(given.final(rival)["score"], blank.final(rival)["score"])


def test_a_blank_changes_nothing():
    blank, nothing = (play(gift_.engine, 50)["players"] for gift_ in (gift(BLANK), gift(BLANK, 3)))
    assert blank.equals(nothing)
    without = story_engine("red", settings=rules(treasure_cards=False), players=2)
    assert blank.equals(play(without, 50)["players"])


@pytest.mark.parametrize(("story", "after"), [("red", 1), ("robin", 4), ("dracula", 4)])
def test_the_gem_tax_takes_one_green_or_yellow_from_each_rival_who_has_one(story, after):
    given, blank = (gift(card, after, story, "novice") for card in ("Gem tax", BLANK))
    holder, rival = given.holder, 1 - given.holder
    assert np.array_equal(given.next_chapter(holder)["held"], blank.next_chapter(holder)["held"])
    had = blank.next_chapter(rival)["held"]
    lost, taxable = had - given.next_chapter(rival)["held"], had[:, [GREEN, YELLOW]].any(axis=1)
    assert taxable.any() and not taxable.all()
    assert np.array_equal(lost[:, GREEN] + lost[:, YELLOW], taxable)
    assert np.array_equal(np.abs(lost).sum(axis=1), taxable)
    assert np.array_equal(given.draws["dead"], ~taxable)


@pytest.mark.parametrize("card", ["Upside down", "Quarter turn"])
def test_a_turned_board_makes_a_rival_misread_more_and_score_less(card):
    given, blank = gift(card, 3, "robin"), gift(BLANK, 3, "robin")
    assert np.array_equal(given.target, 1 - given.holder)
    now, otherwise = (g.next_chapter(given.target) for g in (given, blank))
    assert is_clearly_positive(now["misread_items"] - otherwise["misread_items"])
    assert is_clearly_positive(otherwise["points"] - now["points"])


def test_the_weaker_hand_slows_a_rival_down():
    given, blank = gift("Weaker hand"), gift(BLANK)
    assert np.array_equal(given.target, 1 - given.holder)
    now, otherwise = given.next_chapter(given.target), blank.next_chapter(given.target)
    assert is_clearly_positive(now["seconds"] - otherwise["seconds"])
    assert is_clearly_positive(1.0 * otherwise["grabbed_timer"] - now["grabbed_timer"])


@pytest.mark.parametrize("card", [c.name for c in CARDS if "gem" not in c.effect])
def test_a_card_for_the_next_chapter_acts_on_one_seat_once_and_lapses_after_the_last(card):
    given = gift(card)
    afflicted = np.argwhere(given.played.chapters["afflictions"])
    assert afflicted.tolist() == [[deal, 1, seat] for deal, seat in enumerate(given.target)]
    late = gift(card, after=4)
    assert late.draws["dead"].all()
    assert np.array_equal(late.final(0), gift(BLANK, after=4).final(0))


@pytest.mark.parametrize("all_on_backs", [False, True])
def test_the_tile_backs_card_turns_one_players_tiles_over_for_a_chapter(all_on_backs):
    given = gift("Tile backs", settings=(("rules.tile_backs", all_on_backs),))
    assert np.array_equal(given.target, given.holder if all_on_backs else 1 - given.holder)
    turned = np.argwhere(given.played.chapters["side"] != all_on_backs)
    assert turned.tolist() == [[deal, 1, seat] for deal, seat in enumerate(given.target)]


def test_immunity_spares_its_holder_one_fire():
    given, blank = (gift(card, 3, policy="random") for card in ("Immunity", BLANK))
    assert np.array_equal(given.target, given.holder)
    gain = given.next_chapter(given.holder)["points"] - blank.next_chapter(given.holder)["points"]
    assert set(gain) <= {0, 1, 2, 3} and gain.max() == 3
    assert not given.draws["dead"][gain > 0].any()
    assert not given.goal("campfires", given.holder)[gain > 0].any()
    # The wolf takes all the points, which the card cannot prevent.
    caught = blank.goal("wolf", given.holder) < 0
    assert caught.any()
    assert not given.next_chapter(given.holder)["points"][caught].any()


@pytest.mark.parametrize("tile", ENCHANTED)
def test_an_enchanted_tile_is_laid_by_its_target_alone_or_costs_five(tile):
    time_for_a_few_tiles = (("model.longest_chapter", 25),)
    given = gift(f"{tile} forest", settings=time_for_a_few_tiles)
    laid = [ENCHANTED[tile] in text for text in layouts(given.next_chapter(given.target))]
    assert any(laid) and not all(laid)
    fines = given.goal("unused_enchanted_tiles", given.target)
    assert np.array_equal(fines, np.where(laid, 0, -5))
    assert not set("WXYZ") & set("".join(layouts(given.next_chapter(1 - given.target))))


@pytest.mark.parametrize(
    ("tile", "goal", "points", "kept"),
    [
        ("Treasure", "open_chest", 2, True),
        ("Dwarven", "dwarf", 3, True),
        ("Haunted", "haunting_spirit", -3, False),
        ("Haunted", "covered_spirit", -3, False),
    ],
)
def test_an_enchanted_tiles_feature_scores_for_whoever_is_handed_it(tile, goal, points, kept):
    given = gift(f"{tile} forest")
    assert np.array_equal(given.target, given.holder if kept else 1 - given.holder)
    assert set(given.goal(goal, given.target)) == {0, points}
    assert not given.goal(goal, 1 - given.target).any()
    for row in given.next_chapter(given.target)[:10]:
        position = played_position("red-2", row)
        del position["items"]["key"]  # there are no keys without treasure cards
        assert (row.points, *row.loot) in reference.outcomes(position)


def test_the_treasure_forests_chest_trades_a_key_for_a_card():
    given = gift(
        "Treasure forest", 3, policy="chest_hunter", settings=(("rules.treasure_cards", 1),)
    )
    rows = given.next_chapter(given.target)  # red-4 prints neither key nor chest
    keys, cards = rows["loot"][:, 4], rows["loot"][:, 5]
    assert cards.any()
    assert np.array_equal(keys, -cards)
    assert (rows["held"][:, 4] >= cards).all()


def test_the_dense_forest_makes_a_chapter_of_paths_harder():
    given, blank = gift("Dense forest", policy="random"), gift(BLANK, policy="random")

    def path_fields(games):
        faces = games.next_chapter(given.target)["layout"]["faces"].tolist()
        return np.array(["".join(TILES.terrain(layout)).count(".") for layout in faces])

    assert is_clearly_positive(path_fields(blank) - path_fields(given))


def test_without_treasure_cards_nobody_draws_or_collects_keys():
    settings = {"rules.treasure_cards": False, "expert.all": "unicorn"}
    tables = play(story_engine("red", ["chest_hunter"], settings), 50)
    assert tables["cards"].empty
    assert not tables["players"].keys_left.any()


def only(card, copies):
    none = {f"copies.{other.name.lower().replace(' ', '-')}": 0 for other in CARDS}
    return none | {f"copies.{card}": copies, "expert.all": "unicorn"}


def test_a_gem_card_never_returns_to_the_pile():
    cards = play(story_engine("robin", ["chest_hunter"], only("red-gem", 3)), 50)["cards"]
    assert cards.groupby("deal").size().max() == 3


@pytest.mark.parametrize(("card", "chapters_away"), [("gem-tax", 1), ("dense-forest", 2)])
def test_a_spent_card_is_drawn_again_once_it_has_been_played(card, chapters_away):
    cards = play(story_engine("robin", ["chest_hunter"], only(card, 1)), 50)["cards"]
    assert cards.chapter.str[-1].astype(int).groupby(cards.deal).diff().min() == chapters_away


def test_every_card_is_drawn_in_play_and_none_more_often_than_its_copies():
    cards = play(story_engine("red", ["chest_hunter"], {"expert.all": "unicorn"}), 200)["cards"]
    most = cards.groupby(["card", "deal"]).size().groupby("card").max()
    assert all(1 <= most[card.name] <= card.copies for card in CARDS)
    assert sum(card.copies for card in CARDS) == 24


@pytest.mark.parametrize("key", ["rules.tile_backs", "policy.expert.tile_backs"])
def test_tile_backs_for_all_or_for_one_player(key):
    settings = {key: True, "rules.treasure_cards": False}
    tables = play(story_engine("red", ["expert", "family"], settings), 20)
    chapters = tables["chapters"].merge(tables["players"], on=["deal", "seat"])
    assert (chapters.tile_backs == (chapters.policy == "expert") | key.startswith("rules")).all()


def test_a_landscape_of_backs_is_scored_on_the_backs():
    played = story_engine("red", ["family"], rules(tile_backs=True)).run(1, range(10))
    rows, differs = played.chapters[:, 2].ravel(), False
    for row in rows:
        assert (row.points, *row.loot) in reference.outcomes(played_position("red-3", row))
        row.side = 0
        differs |= (row.points, *row.loot) not in reference.outcomes(played_position("red-3", row))
    assert differs


def test_the_unicorn_gives_a_card_without_a_key_and_the_fairy_six_points():
    tables = play(story_engine("red", settings={"expert.red-1": "unicorn"}), 100)
    fairy = tables["goals"].query("goal == 'fairy'")
    assert (set(fairy.chapter), set(fairy.points)) == ({"red-1"}, {0, 6})
    assert "red-1" in set(tables["cards"].chapter)  # which prints no key
    assert tables["chapters"].groupby("chapter").max_bonus.max().tolist() == [6, 0, 0, 0]
    assert tables["chapters"].query("chapter == 'red-1'").points.max() == 8 + 6


def test_the_tree_troll_sheet_pays_and_fines_in_every_chapter():
    tables = play(story_engine("arthur", ["novice", "family"], {"expert.all": "troll"}), 200)
    seen = tables["goals"].groupby("goal").points.agg(set)
    assert (seen["mistletoe"], seen["spirit"], seen["troll"]) == ({0, 4}, {0, -3}, {0, -5})
    assert {0, -1, -2, -3} <= seen["roots"] <= set(range(-6, 1))
    assert set(tables["chapters"].max_bonus) == {4}
