"""A designer's story may link a kind to itself, use our words, and print scenery."""

import random
import tomllib

import pytest
from harness.woodlands import story_engine
from reference import woodlands as reference

from simlab.games.woodlands.data.overlays import Position
from simlab.games.woodlands.data.stories import FEATURES
from simlab.games.woodlands.positions import score_position
from simlab.games.woodlands.workspace.position_files import woodlands_with

#: Two paths, along the top and the bottom, and the forest between them.
TWO_PATHS = "\n".join(["." * 9, *["#" * 9] * 7, "." * 9])
LAMP = 'lamp = { visit = "lamp", points = 3 }\n'


@pytest.fixture
def story(tmp_path):
    def write(goals, printed=""):
        text = f'story = "s"\n[[chapter]]\nprint = {{ {printed} }}\n[chapter.goals]\n{goals}'
        (tmp_path / "s.toml").write_text(text)
        return {"story": "s", "components.stories": str(tmp_path / "s.toml")}

    return write


@pytest.fixture
def both(command):
    """What `check` and `generate` make of the story."""
    flags = ["--set", "story=s", "--set", "components.stories=s.toml", "--out", "made"]
    return lambda: (command("check", "s.toml"), command("generate", "woodlands", *flags))


def scored(loaded, items, terrain=TWO_PATHS):
    return score_position(Position(chapter="s-1", hero="E1", terrain=terrain, items=items), *loaded)


def link(to, terrain="path", paired=False):
    keys = f'to = {to}, terrain = "{terrain}", paired = {str(paired).lower()}'
    return f'flock = {{ link = ["sheep", "goat"], {keys}, points = 2 }}'


def by_reference(items, to, terrain="path", paired=False, landscape=TWO_PATHS):
    position = {"chapter": "red-1", "hero": "E1", "terrain": landscape, "items": items}
    grounds = ["path", "forest"] if terrain == "own" else [terrain]
    return 2 * reference.Scene(position, None, None).linked(["sheep", "goat"], to, grounds, paired)


@pytest.mark.parametrize(
    ("items", "to", "paired", "points", "most"),
    [
        ({"sheep": ["A1", "I9"]}, ["sheep"], False, 0, 4),
        ({"sheep": ["A1", "I1"]}, ["sheep"], False, 4, 4),
        ({"sheep": ["A1", "A1"]}, ["sheep"], False, 4, 4),
        ({"sheep": ["A1", "I1", "I9"]}, ["sheep"], False, 4, 6),
        ({"sheep": ["A1"]}, ["sheep"], False, 0, 0),
        ({"sheep": ["A1"], "goat": ["B1"]}, ["sheep"], False, 2, 2),
        ({"sheep": ["A1", "I9"]}, ["sheep", "hero"], False, 2, 4),
        ({"sheep": ["A1", "I9"]}, ["sheep"], True, 0, 4),
        ({"sheep": ["A1", "B1"], "goat": ["C1"]}, ["sheep"], True, 4, 4),
    ],
)
def test_nothing_is_linked_to_itself(story, items, to, paired, points, most):
    result = scored(woodlands_with(story(link(to, paired=paired))), items)
    assert (result["points"], result["max_points"]) == (points, most)
    assert by_reference(items, to, paired=paired) == points


@pytest.mark.parametrize("terrain", ["path", "forest", "own"])
@pytest.mark.parametrize(
    ("to", "paired"),
    [(["sheep"], False), (["sheep", "hero"], False), (["goat", "dog"], True), (["sheep"], True)],
)
def test_links_agree_with_the_reference_on_random_landscapes(story, terrain, to, paired):
    chance, loaded = random.Random(1), woodlands_with(story(link(to, terrain, paired)))
    fields, seen = [column + row for column in "CDEFG" for row in "123"], set()
    for _ in range(15):
        landscape = "\n".join("".join(chance.choices("...##x", k=9)) for _ in range(9))
        kinds = sorted({"sheep", "goat", *to} - {"hero"})
        items = {kind: chance.choices(fields, k=chance.randint(1, 3)) for kind in kinds}
        # Off the path, the hero is stuck on his start and can still be reached there.
        seen.add(points := by_reference(items, to, terrain, paired, landscape))
        assert scored(loaded, items, landscape)["points"] == points
    assert len(seen) > 1


@pytest.mark.parametrize("word", FEATURES)
def test_a_story_s_own_kind_is_not_the_figure_on_an_enchanted_tile(story, word):
    loaded = woodlands_with(story(f'{word} = {{ visit = "{word}", points = 1 }}'))
    result = scored(loaded, {word: ["A1", "B1", "I9"]})
    assert (result["points"], result["max_points"], result["goals"]) == (2, 3, {word: 2})


def test_the_enchanted_tile_still_pays_beside_a_story_s_dwarves(story):
    loaded = woodlands_with(story('dwarf = { visit = "dwarf", points = 1 }'))
    result = scored(loaded, {"dwarf": "A1", "enchanted_dwarf": "A9", "dwarf_house": "C9"})
    assert result["goals"] == {"dwarf": 1, "enchanted_dwarf": 3}


@pytest.mark.parametrize(
    ("goals", "printed", "remark"),
    [
        ('dwarf = { visit = "dwarf", points = 1 }', "dwarf = 4", ""),
        ('key = { visit = "ore", points = 1 }', "ore = 4, boulder = 2", "No goal uses 'boulder'"),
        ('ore = { visit = "ore", points = 1 }', "ore = 4, dwarf = 1", "No goal uses 'dwarf'"),
        ('flock = { link = "sheep", to = "sheep", points = 2 }', "sheep = 3", ""),
        (
            'a = { visit = "fox", steals = true }\nb = { visit = ["rat", "imp"], steals = true }\n'
            'ore = { visit = "ore", points = 1 }\nowls = { visit = "owl", points = -1 }',
            "ore = 4, fox = 1, rat = 1, imp = 2",
            "A goal names 'owl'",
        ),
    ],
)
def test_what_check_passes_is_generated_and_played(story, both, tmp_path, goals, printed, remark):
    given = story(LAMP + goals, f"lamp = 1, {printed}")
    checked, made = both()
    assert (checked.returncode, made.returncode) == (0, 0)
    assert remark in checked.stdout and remark in made.stderr
    file = tmp_path / "made" / "overlays" / "s-1.toml"
    counts = {kind: len(at) for kind, at in tomllib.loads(file.read_text())["items"].items()}
    assert counts == tomllib.loads(f"lamp = 1\n{printed.replace(', ', chr(10))}")
    engine = story_engine("s", settings=given | {"components.overlays": str(file)})
    assert engine.retell(1, 0).boards


@pytest.mark.parametrize(
    ("goals", "printed", "said"),
    [
        ('mine = { visit = "chest", points = 1 }', "chest = 1", "the kind 'chest' is taken"),
        ('chalice = { visit = "cup", points = 1 }', "cup = 1", "name 'chalice' is taken"),
        ("", "hero = 1", "`print`, hero: this word is taken"),
        ("", "start = 2", "`print`, start: the hero has one start"),
        ("", 'key = { under = "rug" }', "`print`, key: lies on 'rug', which is not printed"),
        ("", 'key = { under = "key" }', "must itself lie on nothing"),
        ("", 'key = { count = 2, under = "lamp" }', "2 items lie on 1 of 'lamp'"),
        ("", 'key = { count = 2, at = "A1" }', "`at` is for a single item"),
        ("", 'key = { at = "A1" }, chest = { at = "A1" }', "no room left for chest"),
        ("", "key = { fields = 5, line = 5 }", "must fit in one row"),
        ("", "key = { points = [1] }", "`print`, key: takes no points"),
        ('ore = { visit = "ore", points = "printed" }', "ore = 2", "needs its printed points"),
        ('mud = { visit = "mud", points = -1 }', "mud = 30", "limit for exact scoring"),
        ("", "tree = 48", "has 49 items"),
    ],
)
def test_check_and_generate_refuse_alike(story, both, goals, printed, said):
    story(LAMP + goals, f"lamp = 1, {printed}")
    checked, made = both()
    assert (checked.returncode, made.returncode) == (2, 2)
    assert said in checked.stderr and checked.stderr == made.stderr


def test_a_misspelt_reward_is_named(story, both):
    story(LAMP, "lump = 1")
    for done in both():
        assert done.returncode == 2
        assert "nothing that pays" in done.stderr and "'lump'" in done.stderr
