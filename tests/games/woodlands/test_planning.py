"""Players pick a big goal and build towards it, in any story, and pay for that in time."""

import pytest
from harness.engines import is_clearly_positive, play
from harness.woodlands import story_engine

PLANNERS = ["aimed", "routes"]
#: Goals and items far from each other, in kinds that no shipped story uses.
OWN_CHAPTERS = {
    "a visit that needs another": (
        'oar = { visit = "oar" }\nprize = { visit = "boat", needs = "oar", points = 8 }',
        'oar = "I1"\nboat = "I9"',
    ),
    "a link through the forest": (
        'prize = { link = "owl", to = "nest", terrain = "forest", points = 8 }',
        'owl = "B8"\nnest = "H2"',
    ),
    "a long item on the path": (
        'prize = { on = "carpet", terrain = "path", points = 8 }',
        'carpet = { fields = ["B4", "C4", "D4", "E4", "F4", "G4", "H4"] }',
    ),
}
#: How often each goal pays on these deals if tiles are changed anywhere, without aim.
PAYS_WITHOUT_AIM = {
    "sheriff": 0.53875,
    "old_woman": 0.415,
    "a visit that needs another": 0.39,
    "a link through the forest": 0.085,
    "a long item on the path": 0.5625,
}


def played(story, search, games, settings=None):
    settings = {"policy.all.layout_search": search, **(settings or {})}
    return play(story_engine(story, settings=settings), games)


def success(story, search, goal, settings=None):
    """By deal: how often the goal pays."""
    rows = played(story, search, 100, settings)["goals"].query(f"goal == {goal!r}")
    return (rows.points > 0).groupby(rows.deal).mean()


@pytest.mark.parametrize("search", PLANNERS)
@pytest.mark.parametrize(("story", "goal"), [("robin", "sheriff"), ("dracula", "old_woman")])
def test_a_planner_reaches_a_far_goal_more_often(search, story, goal):
    assert is_clearly_positive(success(story, search, goal) - PAYS_WITHOUT_AIM[goal])


@pytest.mark.parametrize("search", PLANNERS)
@pytest.mark.parametrize("chapter", OWN_CHAPTERS)
def test_a_planner_follows_the_goals_of_a_designers_own_story(search, chapter, tmp_path):
    goals, items = OWN_CHAPTERS[chapter]
    (tmp_path / "s.toml").write_text(f'story = "s"\n[[chapter]]\n[chapter.goals]\n{goals}')
    (tmp_path / "s-1.toml").write_text(f'chapter = "s-1"\nhero = "A1"\n[items]\n{items}')
    settings = {
        "components.stories": str(tmp_path / "s.toml"),
        "components.overlays": str(tmp_path / "s-1.toml"),
        "policy.all.layouts_per_second": 1,
    }
    assert is_clearly_positive(success("s", search, "prize", settings) - PAYS_WITHOUT_AIM[chapter])


def layouts_in_one_think(search, layouts):
    """The chapter ends before a second spell of thought does."""
    dials = {"think_seconds": 10, "layouts_per_second": layouts / 10, "seconds_per_tile": 0}
    dials["may_grab_timer"] = False
    settings = {f"policy.all.{dial}": value for dial, value in dials.items()}
    settings |= {"model.longest_chapter": 11, "rules.treasure_cards": False}
    return played("red", search, 20, settings)["chapters"].layout


def test_without_time_to_think_either_planner_lays_tiles_as_they_come():
    assert layouts_in_one_think("aimed", 0).equals(layouts_in_one_think("routes", 0))


def test_a_route_counts_only_once_there_was_time_to_think_it_through():
    as_they_come = layouts_in_one_think("routes", 0)
    assert layouts_in_one_think("routes", 3).equals(as_they_come)
    assert (layouts_in_one_think("routes", 40) != as_they_come).mean() > 0.5


def test_the_route_builder_is_about_as_good_as_family_and_better_when_quicker():
    def share(search, speed):
        settings = {"policy.all.layouts_per_second": speed}
        rows = [played(story, search, 30, settings)["chapters"] for story in ("red", "dracula")]
        return sum(r.points.sum() for r in rows) / sum(r.max_points.sum() for r in rows)

    slow, usual, quick = (share("routes", speed) for speed in (1, 2.5, 8))
    assert slow < usual < quick
    assert usual == pytest.approx(share("aimed", 2.5), abs=0.05)
