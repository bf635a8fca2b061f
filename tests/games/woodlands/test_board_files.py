"""`check`, `score` and `generate` on Woodlands' files, and an own story from file to results."""

import re
import shlex

import pytest
from harness.workspace import checked, edit, printed_settings, written

from simlab.adapters.registry import find_game
from simlab.errors import SimlabError
from simlab.games.woodlands.workspace.position_files import score_file
from simlab.store.provenance import components
from simlab.workspace.check import check_file
from simlab.workspace.generated_files import generate_files
from simlab.workspace.starter_files import start_workspace


@pytest.mark.slow
def test_a_maximum_that_cannot_be_had_is_only_best_found(tmp_path):
    """The one field cannot be both path and forest."""
    goals = (
        'a = { visit = "well", points = 2 }\nb = { on = "well", terrain = "forest", points = 3 }'
    )
    story = written(tmp_path / "s.toml", f'story = "s"\n[[chapter]]\n[chapter.goals]\n{goals}')
    overlay = written(tmp_path / "o.toml", 'chapter = "s-1"\nhero = "B2"\nitems.well = "E5"')
    said = checked(overlay, stories=story)
    assert "at most 5 points.\nBest found in 1,000,000 tries: 3 points" in said
    assert "A better layout may exist" in said and "Maximum reached" not in said


@pytest.mark.slow
def test_a_false_witness_is_not_believed(workspace, tmp_path):
    text = (workspace / "components/woodlands/overlays/red-1.toml").read_text()
    false = " ".join(["--"] * 9)
    said = checked(
        written(tmp_path / "o.toml", re.sub('witness = ".*"', f'witness = "{false}"', text))
    )
    assert "Maximum reached" in said and "--" not in re.search("layout: .*", said)[0]


def test_the_manuals_story_works_as_written(manual, fair, command):
    check, run = (shlex.split(line)[1:] for line in manual["sh fair"].splitlines())
    assert command(*check).stdout.startswith(manual["text fair"])
    done = command(*run, "--games", 5, "--players", 2, "--jobs", 1)
    assert "Supplied by you: stories.fair (fair.toml), overlays.fair-1" in done.stdout, done.stderr


def test_new_goals_are_played_and_paid(fair, play):
    given = {"components.stories": "fair.toml", "components.overlays": "fair-1.toml"}
    given = {key: str(fair / name) for key, name in given.items()} | {"story": "fair"}
    run = play("woodlands", set=given, games=60, players=2, policies=["novice", "expert"])
    goals, chapters = run.table("goals"), run.table("chapters")
    paid = goals.groupby("goal", observed=True)["points"].agg(set)
    assert [paid[goal] for goal in ("tent", "rides", "lanterns")] == [{0, 4}, {0, 2, 4}, {0, 1, 3}]
    assert {-2} <= paid["geese"] <= {0, -2, -4}
    sums = goals.groupby(["game_id", "seat"])["points"].sum().clip(lower=0)
    assert sums.to_dict() == chapters.set_index(["game_id", "seat"])["points"].to_dict()


def test_new_goals_are_scored_as_by_hand(fair):
    """One ticket buys one of two rides. One goose shares the path, and the mud is on the way."""
    position = f"""
        [[position]]
        chapter = "fair-1"
        hero = "A1"
        terrain = "{" ".join(["." * 9, *["#" * 9] * 8])}"
        [position.items]
        ticket = "B1"
        ride = ["C1", "D1"]
        mud = {{ fields = ["E1", "F1"] }}
        tent = "G1"
        goose = ["I1", "I5"]
        lantern = ["A3", "B3", "C3", "H1"]
    """
    path, story = written(fair / "position.toml", position), fair / "fair.toml"
    (scored,) = score_file(path, {"components.stories": str(story)})
    paid = {goal: points for goal, points in scored["goals"].items() if points}
    assert paid == {"tent": 4, "rides": 2, "geese": -2, "lanterns": 1, "mud": -1}
    assert scored["points"] == 4
    assert "holds 1 valid position, for `simlab score`.\n\nno. 1\n" in checked(path, stories=story)
    with pytest.raises(SimlabError, match=r"position\.toml, position 'no\. 1': Unknown chapter"):
        score_file(path, {})


def test_a_goal_about_a_misspelt_kind_is_pointed_out(fair):
    story, overlay = fair / "fair.toml", fair / "fair-1.toml"
    assert "does not show" not in checked(overlay, stories=story)
    written(story, story.read_text().replace('"hero"', '"heor"'))
    assert "kinds that it does not show: heor." in checked(overlay, stories=story)


def test_an_overlay_alone_asks_for_its_story_and_a_folder_finds_it(fair):
    with pytest.raises(SimlabError, match=r"goes in with the setting components\.stories"):
        checked(fair / "fair-1.toml")
    assert f"Checked with {fair / 'fair.toml'}." in checked(fair)


@pytest.mark.slow
def test_a_story_is_told_of_an_idle_goal_and_of_an_overlay_that_no_longer_fits(workspace, tmp_path):
    text = (workspace / "components/woodlands/stories/red.toml").read_text()
    text = text.replace('"strawberry", points = 1', '"plum"').replace("strawberry = 5", "plum = 5")
    said = checked(written(tmp_path / "red.toml", text))
    assert "strawberries: visit plum\n    This goal does nothing" in said
    assert "red-1 cannot be played yet" in said and "red-2 cannot" not in said


def test_expert_points_do_not_make_up_for_the_storys(tmp_path, monkeypatch):
    monkeypatch.setattr("simlab.games.woodlands.checking.RANDOM_LAYOUTS", 100)
    items = 'sword = "B1"\nsaxon_king = "C1"\nsilver_banner = "E5"\nred_banner = "E5"'
    path = written(tmp_path / "o.toml", f'chapter = "arthur-3"\nhero = "A1"\n[items]\n{items}')
    said = "\n".join(check_file(path, {"expert.all": "troll"}).lines)
    assert "adds 4, so the maximum is 12." in said
    assert "Best found" in said and "Maximum reached" not in said


def test_an_overlay_is_searched_on_the_side_of_the_tiles_in_force(tmp_path, workspace):
    tiles = (workspace / "components/woodlands/tiles.toml").read_text("utf-8")
    thicket = re.sub(r'back = """.*?"""', 'back = ["xxx", "xxx", "xxx"]', tiles, flags=re.S)
    given = {"components.tiles": str(written(tmp_path / "tiles.toml", thicket))}
    path = workspace / "components/woodlands/overlays/red-1.toml"
    assert "Maximum reached" in "\n".join(check_file(path, given).lines)
    said = "\n".join(check_file(path, given | {"rules.tile_backs": "true"}).lines)
    assert "tries: 0 points" in said and "backs of the tiles" in said


def test_the_example_position_is_scored(command, tmp_path):
    start_workspace(tmp_path)
    assert "a toxic mushroom in the way (red-2)" in command("score", "positions.toml").stdout


def test_generated_boards_for_an_own_story_play_with_the_printed_command(play, fair):
    own = {"components.stories": str(fair / "fair.toml"), "story": "fair"}
    generated = generate_files("woodlands", ["tiles", "overlays"], 3, fair / "out", own)
    run = play("woodlands", set=printed_settings(generated), games=2, players=2)
    origins = {row["component"]: row["origin"] for row in components(run, "woodlands")}
    assert [origins[key] for key in ("stories.fair", "tiles", "overlays.fair-1")] == [
        *("supplied", "stand-in", "stand-in")
    ]
    checked = "\n".join(check_file(fair / "out", own).lines)
    assert "at most 13 points.\nMaximum reached" in checked
    assert f"Checked with {fair / 'out' / 'tiles.toml'}." in checked


def test_a_generated_treasure_deck_is_a_stand_in_until_it_is_edited(tmp_path):
    generate_files("woodlands", ["treasure"], 7, tmp_path, {})
    game, paths = find_game("woodlands"), {"treasure": tmp_path / "treasure.csv"}
    generated = game.load_components(paths)["treasure"]
    assert generated.origin == "stand-in" and generated != game.load_components({})["treasure"]
    edit(paths["treasure"], "dense_forest,1", "dense_forest,0")
    assert game.load_components(paths)["treasure"].origin == "supplied"
