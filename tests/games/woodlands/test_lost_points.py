"""The heat maps put each lost point on the item that cost it."""

import pytest
from harness.woodlands import COMPONENTS

import simlab
from simlab.games.woodlands.analysis.lost_points import Blame, lost_by_field
from simlab.games.woodlands.board import field_name
from simlab.games.woodlands.data.chapters import NO_EXPERT, bare_puzzle
from simlab.games.woodlands.data.overlays import Overlay
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.scoring.sheet import NONE

TILES = read_tiles(COMPONENTS["tiles"])
#: Tile A upright is a straight path, here from B1 to B3. All else is left empty, and so forest.
ONE_PATH = TILES.parse_layout("A0 -- -- -- -- -- -- -- --")
#: With more tiles that it never reaches, so that a walk along it scores above 0.
FULL = TILES.parse_layout("A0 B0 C0 D1 F0 G0 H0 J0 K0")


def blamed(chapter, items, by_goal, faces=ONE_PATH):
    overlay = Overlay(chapter=chapter, hero="B1", items=items)
    bare = bare_puzzle(COMPONENTS, {}, chapter, NO_EXPERT)
    puzzle = bare.with_print(overlay.hero, overlay.printed, chapter)
    found = Blame(puzzle, TILES).of_board(faces, False, False, by_goal)
    return {
        goal if item == NONE else field_name(puzzle.items[item].fields[0]): points
        for (goal, item), points in found.items()
    }


def test_missed_rewards_and_gaps():
    items = {"signpost": "I9", "strawberry": ["B2", "E5", "A1"]}
    by_goal = {"signpost": 0, "strawberries": 1, "missing_tiles": -8}
    assert blamed("red-1", items, by_goal) == {"I9": 3, "E5": 1, "A1": 1, "missing_tiles": 8}


def test_only_the_hazards_that_were_entered():
    items = {"castle": "B3", "red_space": ["B2", "A1"]}
    assert blamed("dracula-3", items, {"castle": 8, "red_spaces": -2}, FULL) == {"B2": 2}


def test_printed_points_go_to_their_own_items():
    knights = [("B2", 4), ("I9", 3), ("B3", -2), ("I1", -3)]
    items = {"round_table": "B1", "knight": [{"at": at, "points": n} for at, n in knights]}
    by_goal = {"round_table": 3, "knights": 2}
    assert blamed("arthur-4", items, by_goal) == {"I9": 3, "B3": 2}


def test_a_wipe_out_falls_on_the_villain():
    items = {"stake": "B2", "count": "B3", "coffin": "I9"}
    by_goal = {"stake": 3, "coffin": 0, "count": -3}
    assert blamed("dracula-5", items, by_goal) == {"I9": 4, "B3": 3}


def test_points_that_the_board_does_not_give_are_put_on_no_field():
    assert blamed("red-1", {"signpost": "B2"}, {"signpost": 0}) == {"signpost": 3}


@pytest.mark.parametrize("story", ["robin", "dracula"])
def test_a_map_adds_up_to_the_points_lost_and_places_all_that_has_a_field(play, story):
    study = {"overlay_sets": 0, "variants": False, "second_opinion": False}
    run = play("woodlands", chapters=study, set={"story": story}, policies="novice", games=12)
    boards = run.table("chapters")
    lost = (boards["max_points"] - boards["points"]).groupby(boards["chapter"]).mean()
    found = lost_by_field(run, run.plan.arms[0], list(lost.index))
    assert found.groupby("chapter")["estimate"].sum().to_dict() == pytest.approx(lost.to_dict())
    assert set(found[found["field"].isna()]["what"]) <= {"gaps", "given back by the zero floor"}
    if story == "robin":
        titles = [plot.get_title() for plot in simlab.plot(run, "where the points").axes]
        assert f"robin-3: {lost['robin-3']:.2f} in all" in titles
