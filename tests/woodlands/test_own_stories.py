"""Goals that a designer may write, and that no shipped story has."""

import pytest

from simlab.errors import SimlabError
from simlab.games.woodlands.data.overlays import Position
from simlab.games.woodlands.positions import score_position
from simlab.workspace.scoring import woodlands_with

TOP_ROW = "\n".join(["." * 9, *["#" * 9] * 8])
TENT = 'tent = { visit = "tent", points = 4 }\n'
RIDES = """
tickets = { visit = "ticket" }
small = { visit = "carousel", spends = "ticket", points = 1 }
big = { visit = "wheel", spends = "ticket", points = 5 }
"""


@pytest.fixture
def story(tmp_path):
    """Writes a story of one chapter with a tent, and gives the settings that play it."""

    def write(goals, items='tent = "E4"'):
        (tmp_path / "s.toml").write_text(f'story = "s"\n[[chapter]]\n[chapter.goals]\n{goals}')
        (tmp_path / "s-1.toml").write_text(f'chapter = "s-1"\nhero = "E5"\n[items]\n{items}')
        files = {"stories": tmp_path / "s.toml", "overlays": tmp_path / "s-1.toml"}
        return {"story": "s", **{f"components.{key}": str(path) for key, path in files.items()}}

    return write


def scored(given, items, chapter="s-1", **more):
    position = Position(chapter=chapter, hero="E1", terrain=TOP_ROW, items=items, **more)
    return score_position(position, *woodlands_with(given))


@pytest.mark.parametrize(
    ("items", "points", "most"),
    [
        ({"ticket": "D1", "carousel": "A1", "wheel": "I1"}, 5, 5),
        ({"ticket": "D1", "carousel": "A1", "wheel": "A1"}, 5, 5),
        ({"ticket": "F1", "carousel": "G1", "wheel": "I1"}, 1, 5),
        ({"ticket": ["D1", "F1"], "carousel": ["A1", "B1"], "wheel": "I1"}, 6, 6),
    ],
)
def test_a_supply_that_two_goals_spend_goes_where_it_pays_best(story, items, points, most):
    result = scored(story(RIDES), items)
    assert (result["points"], result["max_points"]) == (points, most)


def test_the_maximum_splits_a_supply_by_whole_tables(story):
    goals = RIDES.replace("points = 1", "table = { 2 = 7 }")
    items = {"ticket": ["D1", "F1"], "carousel": ["A1", "B1"], "wheel": "I1"}
    result = scored(story(goals), items)
    assert (result["points"], result["max_points"]) == (7, 7)
