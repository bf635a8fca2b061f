"""Overlays made to a difficulty."""

import tomllib

import pytest
from harness.woodlands import COMPONENTS, MAXIMUM, TILES, overlay, story_engine
from reference import woodlands as reference

import simlab
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.games.woodlands.data.overlays import read_overlay
from simlab.games.woodlands.engine import WoodlandsEngine
from simlab.games.woodlands.generator import generate_overlay
from simlab.games.woodlands.workspace import difficulty_search
from simlab.games.woodlands.workspace.difficulty_targets import along_story, read_difficulty

STORY = """story = "s"
[[chapter]]
print = { abbey = 1, coin = 3, fire = 3, red_gem = 1 }
[chapter.goals]
abbey = { visit = "abbey", points = 4 }
coins = { visit = "coin", points = 1 }
fires = { on = "fire", terrain = "burns", points = -3 }
"""


def ends(given, chapters=1):
    targets = along_story(read_difficulty(given), chapters)
    return [(round(100 * target.low, 6), round(100 * target.high, 6)) for target in targets]


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "50..60%",
            "50%..60%",
            "50-60%",
            "50% - 60%",
            "50\u201360 %",
            "50 to 60 percent",
            "50..60",
        ),
        *("0.5..0.6", ".5-.6", "0,5..0,6", "55±5%", "55% +/- 5", "50:60", "between 50 and 60%"),
        *("[50, 60]", "50...60%", (0.5, 0.6), [50, 60], [(0.5, 0.6)]),
    ],
)
def test_a_range_as_people_type_it(typed):
    assert ends(typed, 2) == [(50, 60), (50, 60)]


@pytest.mark.parametrize(
    "typed",
    ["80%,70%,60%,50%", "80,50%", "80%>50%", "80 -> 50", "0.8, 0.5", "80 70 60 50", [0.8, 0.5]],
)
def test_a_curve_as_people_type_it(typed):
    assert ends(typed, 4) == [(80, 80), (70, 70), (60, 60), (50, 50)]


def test_other_targets():
    assert ends("52,5%") == ends(0.525) == [(52.5, 52.5)]
    assert (ends("<60%"), ends(">=80%")) == ([(0, 60)], [(80, 100)])
    assert ends("80..90%,50..60%", 3) == [(80, 90), (65, 75), (50, 60)]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["woodlands", "--difficulty", "hard"], "'hard' is no difficulty"),
        (["woodlands", "--difficulty", ""], "is no difficulty"),
        (["woodlands", "--difficulty", "50..160%"], "between 0% and 100%"),
        (["woodlands", "--difficulty", "80..50%"], "grows harder, write 80%,50%"),
        (["woodlands", "--difficulty", "55%", "--players", "2,3"], "one player count"),
        (["woodlands", "--difficulty", "55%", "--players", "5"], "not 5"),
        (["woodlands", "--difficulty", "55%", "--policies", "famly"], "Did you mean 'family'"),
        (["woodlands", "--difficulty", "55%", "--only", "tiles"], "--only must name them"),
        (["woodlands", "--policies", "novice"], "whom a --difficulty is for"),
        (["into-the-woods", "--difficulty", "55%"], "cannot be made to a difficulty"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(command, tmp_path, flags, said):
    done = command("generate", *flags)
    assert done.returncode == 2 and said in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.fixture
def make(tmp_path):
    """Generates a story of two like chapters."""
    (tmp_path / "s.toml").write_text(STORY + STORY.partition("\n")[2])
    given = {"story": "s", "components.stories": tmp_path / "s.toml"}

    def generate(difficulty, jobs=1, **keys):
        out = tmp_path / f"jobs-{jobs}"
        keys |= {"difficulty": difficulty, "out": out, "jobs": jobs}
        return simlab.generate("woodlands", set=given, **keys)

    return generate


@pytest.mark.slow
def test_a_curve_is_met_for_the_chosen_players_on_other_deals_with_any_workers(make, play):
    who = {"players": 3, "policies": "novice"}
    made = make("70..80%,45..55%", **who)
    study = {"overlay_sets": 0, "variants": False, "second_opinion": False}
    run = play("woodlands", chapters=study, set=made.settings, seed=9, games=300, **who)
    shares = simlab.results(run)["chapter_ranks"]["estimate"]
    assert 0.7 < shares[0] < 0.8 and 0.45 < shares[1] < 0.55
    assert shares.tolist() == pytest.approx(made.measured["estimate"].tolist(), abs=0.04)
    assert run.plan.arms[0].setup.components["overlays.s-2"].origin == "stand-in"
    text = made.files[1].read_text()
    assert "Wanted: 45% to 55%" in text and "assumed dials" in text and "'novice'" in text
    assert f"Measured: {100 * made.measured['estimate'][1]:.1f}%" in text
    again = make("70..80%,45..55%", jobs=2, **who)
    assert [*map(type(made.folder).read_text, again.files)] == [f.read_text() for f in made.files]


def test_what_is_out_of_reach_is_said_and_the_nearest_is_written(make, monkeypatch):
    monkeypatch.setattr(difficulty_search, "_PATIENCE", 5)
    made = make("0..2%")
    assert not made.measured["reached"].any()
    assert len(tomllib.loads(made.files[0].read_text())["items"]["fire"]) == 3
    assert f"could not be reached for s-1 ({100 * made.measured['estimate'][0]:.1f}%)" in str(made)
    assert "not reached" in made.files[0].read_text()


@pytest.mark.slow
def test_the_overlays_keep_their_rewards_and_their_maximum(tmp_path, monkeypatch):
    monkeypatch.setattr(difficulty_search, "_PATIENCE", 10)
    monkeypatch.setattr(difficulty_search, "_FIRST_DRAFTS", 1)
    monkeypatch.setattr(difficulty_search, "_MORE_HAZARDS", (2,))
    made = simlab.generate(
        "woodlands", set={"story": "arthur"}, difficulty=0.3, out=tmp_path, jobs=1
    )
    assert "needed other counts of hazards" in str(made)
    for file in made.files:
        found = tomllib.loads(file.read_text())
        counts = [{k: len(v) for k, v in o["items"].items()} for o in (found, overlay(file.stem))]
        changed = {kind for kind in counts[1] if counts[0][kind] != counts[1][kind]}
        assert changed <= {"hail_cloud", "thunder_cloud", "campfire", "red_banner", "knight"}
        assert all(
            f"{counts[0][kind]} of {kind} in place of" in file.read_text() for kind in changed
        )
        faces = TILES.parse_layout(found["witness"])
        board = {"terrain": "\n".join(TILES.terrain(faces)), "missing_tiles": faces.count(-1)}
        assert reference.best(found | board | {"leader": True}) == (MAXIMUM[file.stem], 1)


@pytest.mark.parametrize("chapter", ["robin-3", "dracula-2", "dracula-4"])
def test_moving_an_engine_s_items_plays_as_a_new_engine_does(tmp_path, chapter):
    (file := tmp_path / "o.toml").write_text(generate_overlay(COMPONENTS, chapter, 2).text)
    story, settings = chapter.split("-")[0], {"expert.all": "troll"}
    moved = WoodlandsEngine(story_engine(story, settings=settings).setup, [chapter])
    other = read_overlay(Source("o.toml", file.read_text(), "stand-in"))
    moved.move_items(other.hero, other.printed)
    setup = story_engine(story, settings=settings | {"components.overlays": str(file)}).setup
    played = [one.run(1, range(20)).chapters for one in (moved, WoodlandsEngine(setup, [chapter]))]
    assert played[0].tobytes() == played[1].tobytes()


def test_the_python_function_refuses_as_the_command_does(make):
    with pytest.raises(SimlabError, match="is no difficulty"):
        make(float("nan"))
