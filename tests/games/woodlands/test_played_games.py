"""The rules of a whole game of Woodlands: scoring, chalice, timer and the final count."""

import numpy as np
import pytest
from harness.engines import is_near_rate, play, rules
from harness.woodlands import STORIES, gem_score, played_position, story_engine
from reference import woodlands as reference

from simlab.games.woodlands.settings import RESTRICTIONS

MIXED = ["novice", "family", "expert", "chest_hunter"]
SEAT_IN_CHAPTER = ["deal", "chapter", "seat"]
VARIANTS = {
    "plain": {"study.gift": "Immunity"},
    "backs": {"rules.tile_backs": True, "study.gift": "Haunted forest"},
    "unicorn": {"expert.all": "unicorn", "study.gift": "Treasure forest"},
    "troll": {"expert.all": "troll", "copies.immunity": 0},
    "other readings": rules(
        repeat_contact="once", coach="optional", bats="final_position", sunbeam="any_path"
    )
    | {"study.gift": "Dwarven forest"},
}


def by_chapter(chapters, column):
    """An array by game, chapter and seat."""
    return chapters[column].to_numpy().reshape(chapters.deal.nunique(), -1, chapters.seat.max())


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("story", STORIES)
def test_each_walk_taken_is_one_of_the_references_best(story, variant):
    settings = VARIANTS[variant]
    played = story_engine(story, ["family", "chest_hunter"], settings, players=2).run(3, range(2))
    readings = {k: settings[f"rules.{k}"] for k in reference.READING_CHOICES if "other" in variant}
    for (_, chapter, _), row in np.ndenumerate(played.chapters):
        position = played_position(f"{story}-{chapter + 1}", row, settings.get("expert.all"))
        assert (row.points, *row.loot) in reference.outcomes(position, readings)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("story", STORIES)
def test_goals_add_up_to_the_chapters_points_and_chapters_to_the_score(story, variant):
    tables = play(story_engine(story, ["random", *MIXED], VARIANTS[variant]), 60)
    chapters, goals, seats = tables["chapters"], tables["goals"], tables["players"]
    totals = goals.groupby(SEAT_IN_CHAPTER).points.sum()
    assert totals.clip(lower=0).tolist() == chapters.points.tolist()
    assert (totals < 0).any()
    assert (goals.points <= goals.possible).all()
    points = chapters.groupby(["deal", "seat"]).points.sum().to_numpy()
    assert (points + seats.gem_points == seats.score).all()


@pytest.mark.parametrize("white_gems", ["one_per_set", "any_number"])
@pytest.mark.parametrize("story", STORIES)
def test_gems_keys_and_gem_cards_are_carried_to_the_final_count(story, white_gems):
    settings = {"rules.white_gems": white_gems, "copies.gem-tax": 0}
    played = story_engine(story, MIXED, settings).run(1, range(80))
    loot, grabs = played.chapters["loot"], played.chapters["grabbed_timer"].sum(axis=1)
    assert np.array_equal(played.chapters["held"][..., :5], (loot.cumsum(axis=1) - loot)[..., :5])
    for (deal, seat), row in np.ndenumerate(played.games["seats"]):
        *gems, keys, cards = loot[deal, :, seat].sum(axis=0)
        draws = played.draws[deal, : played.games[deal].draw_count]
        names = [played.cards[draw.card].name for draw in draws if draw.seat == seat]
        gems = np.add(gems, [names.count(f"{c} gem") for c in ("Red", "Blue", "Green", "Yellow")])
        assert (row.keys_left, row.white_gems, len(names)) == (keys, grabs[deal, seat], cards)
        assert row.gem_points == gem_score(gems, row.white_gems, white_gems == "any_number")


def test_the_supply_is_exceeded_once_more_than_eight_gems_of_a_colour_are_held(tmp_path):
    story, overlay = tmp_path / "mine.toml", tmp_path / "mine-1.toml"
    story.write_text('story = "mine"\n[[chapter]]\ngoals.tent = { visit = "tent", points = 4 }')
    items = 'tent = "H8"\nred_gem = ["B5", "E5", "H2"]'
    overlay.write_text(f'chapter = "mine-1"\nhero = "B2"\n[items]\n{items}')
    own = {"components.stories": str(story), "components.overlays": str(overlay)}
    slow_enough_to_miss_some = {"policy.all.layouts_per_second": 0.2}
    tables = play(story_engine("mine", ["novice"], own | slow_enough_to_miss_some), 200)
    gems = tables["chapters"].groupby("deal").gems.sum()
    assert {8, 9} <= set(gems)
    assert tables["games"].supply_exceeded.tolist() == (gems > 8).tolist()


def test_cards_are_drawn_clockwise_from_the_seat_that_grabbed_the_timer():
    played, contested = story_engine("robin", ["chest_hunter"]).run(1, range(40)), 0
    for (deal, chapter), grabber in np.ndenumerate(played.chapters["grabbed_timer"].argmax(axis=2)):
        draws = played.draws[deal, : played.games[deal].draw_count]
        turns = [(draw.seat - grabber) % 4 for draw in draws if draw.chapter == chapter + 1]
        assert turns == sorted(turns)
        contested += len(set(turns)) > 1
    assert contested > 10


def test_the_best_score_wins_then_white_gems_decide_then_the_win_is_shared():
    tables = play(story_engine("red", ["expert"]), 600)
    seats, games = tables["players"], tables["games"]
    score, white, share = (
        seats[c].to_numpy().reshape(-1, 4) for c in ("score", "white_gems", "win_share")
    )
    top = score == score.max(axis=1, keepdims=True)
    best = top & (white == (white * top).max(axis=1, keepdims=True))
    assert np.array_equal(share, best / best.sum(axis=1, keepdims=True))
    assert ((games.outcome == "shared") == (best.sum(axis=1) > 1)).all()
    assert (games.tie_broken == (top.sum(axis=1) > 1) & (best.sum(axis=1) == 1)).all()
    assert (games.margin == np.diff(np.sort(score))[:, -1]).all()
    assert games.tie_broken.any()
    assert (games.outcome == "shared").any()


@pytest.mark.parametrize("ties", ["all", "nobody"])
@pytest.mark.parametrize("story", STORIES)
def test_the_leaders_on_chapter_points_owe_the_chalice_from_the_second_chapter(story, ties):
    chapters = play(story_engine(story, settings=rules(chalice_ties=ties)), 100)["chapters"]
    owed, before = by_chapter(chapters, "owed_chalice"), by_chapter(chapters, "points").cumsum(1)
    leads = (before == before.max(axis=2, keepdims=True))[:, :-1]
    alone = leads.sum(axis=2, keepdims=True) == 1
    assert not owed[:, 0].any()
    assert not alone.all()
    assert np.array_equal(owed[:, 1:], leads if ties == "all" else leads & alone)


def test_gems_can_be_read_as_counting_towards_the_lead():
    settings = rules(chalice_lead="points_and_gems", treasure_cards=False)
    chapters = play(story_engine("red", settings=settings), 200)["chapters"]
    points, gems, white, owed = (
        by_chapter(chapters, c) for c in ("points", "gems", "grabbed_timer", "owed_chalice")
    )
    score, points = (points + gems + white)[:, 0], points[:, 0]
    assert np.array_equal(owed[:, 1], score == score.max(axis=1, keepdims=True))
    assert not np.array_equal(owed[:, 1], points == points.max(axis=1, keepdims=True))


@pytest.mark.parametrize("penalty", [3, 7])
def test_the_chalice_costs_only_a_leader_who_misses_it_and_pays_nobody(penalty):
    tables = play(story_engine("robin", settings=rules(chalice_penalty=penalty)), 100)
    charged = tables["goals"].query("goal == 'chalice'").set_index(SEAT_IN_CHAPTER).points
    chapters = tables["chapters"].set_index(SEAT_IN_CHAPTER)
    assert set(charged) == {0, -penalty}
    assert charged.index.equals(chapters[chapters.owed_chalice].index)
    assert charged[charged < 0].index.equals(chapters[chapters.paid_for_chalice].index)


@pytest.mark.parametrize("timer", [45, 5])
def test_building_ends_one_timer_after_the_grab_but_never_before_two(timer):
    engine = story_engine("robin", ["family", "perfectionist"], rules(timer_seconds=timer))
    rows = engine.run(1, range(100)).chapters
    assert (rows["grabbed_timer"].sum(axis=2) == 1).all()
    grabs, ends = rows["seconds"][rows["grabbed_timer"]], rows["chapter_seconds"][..., 0].ravel()
    assert np.allclose(ends, np.maximum(grabs, timer) + timer)
    assert (grabs < 45).any() and (grabs > 45).any()
    assert (rows["seconds"] <= rows["chapter_seconds"]).all()
    assert (rows["seconds"].max(axis=2).ravel() > grabs).any()


def test_spaces_still_empty_at_the_deadline_cost_a_point_each():
    slow = {"policy.novice.seconds_per_tile": 20}
    tables = play(story_engine("red", ["rusher", "novice"], slow, players=2), 50)
    late = tables["chapters"].query("not grabbed_timer").set_index(SEAT_IN_CHAPTER)
    fines = tables["goals"].query("goal == 'missing_tiles'").set_index(SEAT_IN_CHAPTER).points
    assert (late.gaps >= 4).all()
    assert (late.gaps == late.layout.str.count("--")).all()
    assert fines[late.index].tolist() == (-late.gaps).tolist()


def test_a_chapter_ends_even_if_nobody_grabs_the_timer():
    settings = {"policy.all.may_grab_timer": False, "model.longest_chapter": 100}
    tables = play(story_engine("red", settings=settings), 10)
    assert set(tables["games"].building_seconds) == {400}
    assert not tables["players"].white_gems.any()


@pytest.mark.parametrize("restriction", RESTRICTIONS, ids=lambda restriction: restriction.name)
def test_a_restriction_binds_its_policy_alone(restriction):
    dials = {f"policy.expert.{dial}": value for dial, value in restriction.dials.items()}
    tables = play(story_engine("red", ["expert", "family"], dials), 150)
    uses = {
        "timer": tables["chapters"].query("grabbed_timer"),
        "gems": tables["chapters"].query("gems > 0"),
        "chests": tables["cards"],
    }[restriction.name]
    assert set(uses.merge(tables["players"], on=["deal", "seat"]).policy) == {"family"}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_equal_players_win_equally_from_every_seat(players):
    seats = play(story_engine("red", players=players), 2000)["players"]
    assert all(is_near_rate(s, 1 / players, 2000) for s in seats.groupby("seat").win_share.mean())


def test_a_tie_for_the_timer_goes_to_no_fixed_seat():
    brief = {"policy.optimal.layouts_without_clock": 20}
    grabs = play(story_engine("red", ["optimal"], brief), 1000)["chapters"].query("grabbed_timer")
    assert set(grabs.seconds) == {0}
    shares = grabs.groupby("chapter").seat.value_counts(normalize=True)
    assert len(shares) == 16
    assert all(is_near_rate(share, 1 / 4, 1000) for share in shares)
