"""TOML files as editors save them, and as people type them."""

import re

import pytest

from simlab.errors import SimlabError
from simlab.experiment.files import make_experiment
from simlab.games.woodlands.data import loading
from simlab.games.woodlands.positions import read_positions
from simlab.pipeline.planning import make_plan

SHIPPED = {
    "tiles": "tiles.toml",
    "stories": "stories/dracula.toml",
    "overlays": "overlays/robin-3.toml",
}
EXPERIMENT = """\
game = "woodlands"
players = 2
policies = ["novice", "slow"]
[set]
story = "robin"
rules.repeat_contact = "once"
[policy.slow]
like = "expert"
seconds_per_tile = 9
"""
POSITION = f"""\
[[position]]
chapter = "red-2"
hero = "b1"
terrain = "{" ".join(["....x~###"] * 9)}"
gems = {{ red = 2 }}
items.green_mushroom = ["a1", "c2"]
"""


def capitals(text):
    """All but TOML's own words, and titles, which are shown as they are typed."""
    return re.sub(r"TRUE|FALSE", lambda word: word[0].lower(), text.upper()).replace(
        "COUNT DRACULA", "Count Dracula"
    )


FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "capitals": lambda text: capitals(text).encode(),
    "pasted spaces": lambda text: text.replace(" = ", "\u00a0= ").encode(),
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@each_form
@pytest.mark.parametrize("kind", SHIPPED)
def test_a_component_is_still_known_for_the_shipped_one(kind, form, tmp_path):
    text = (loading.FOLDER / SHIPPED[kind]).read_text("utf-8")
    (path := tmp_path / "own.toml").write_bytes(form(text))
    assert loading.load({kind: path}) == loading.load({})


@each_form
def test_an_experiment_gives_the_same_set_up(form, tmp_path):
    (path := tmp_path / "own.toml").write_bytes(form(EXPERIMENT))
    (arm,) = make_plan(make_experiment(str(path), {})).arms
    assert [arm.setup.settings[key] for key in ("story", "rules.repeat_contact")] == [
        "robin",
        "once",
    ]
    assert [policy.name.lower() for policy in arm.setup.lineup] == ["novice", "slow"]
    assert arm.setup.lineup[1].dials["seconds_per_tile"] == 9


@each_form
def test_a_position_is_the_same(form, tmp_path):
    (path := tmp_path / "own.toml").write_bytes(form(POSITION))
    (position,) = read_positions(path)
    assert (position.chapter, position.hero, position.gems) == ("red-2", 1, {"red": 2})
    assert position.terrain == ("....x~###",) * 9
    assert [(item.kind, item.fields) for item in position.printed] == [
        ("green_mushroom", (0,)),
        ("green_mushroom", (12,)),
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hero = \u201cA1\u201d", "curly quotes"),
        ("hero = A1", 'Put text in "quotes"'),
        ('hero = "J1"', "hero: 'J1' is not a field"),
        ('heros = "A1"', "unknown key 'heros'. Did you mean 'hero'?"),
        ('hero = "A1"\nHero = "B1"', "'hero' is given twice"),
    ],
)
def test_a_slip_is_named(line, said, tmp_path):
    (path := tmp_path / "own.toml").write_text(f'chapter = "red-1"\n{line}\n', "utf-8")
    with pytest.raises(SimlabError, match=re.escape(said)) as caught:
        loading.load({"overlays": path})
    assert str(path) in str(caught.value)


@pytest.mark.parametrize("key", ["rules.board_length", '"Rules.Board_Length"'])
def test_a_run_adds_to_the_shared_tables_and_flags_to_both(key, tmp_path):
    (path := tmp_path / "shared.toml").write_text(f"""
        game = "into-the-woods"
        policies = ["mine"]
        set.{key} = 12
        set.rules.opening_hand = 2
        policy.mine = {{ like = "thief", mistakes = 0.2 }}
        [[run]]
        set.rules.max_rounds = 30
        set.rules.opening_hand = 3
        policy.mine.theft = 2.0
    """)
    flags = {"set": {"rules.max_rounds": "40"}}
    setup = make_plan(make_experiment(str(path), flags), {}).arms[0].setup
    keys = ("board_length", "opening_hand", "max_rounds")
    assert [setup.settings[f"rules.{key}"] for key in keys] == [12, 3, 40]
    assert [setup.lineup[0].dials[key] for key in ("mistakes", "theft")] == [0.2, 2.0]


@pytest.mark.parametrize("line", ["games = 10.000", "set.rules.max_rounds = 1.000"])
def test_a_point_that_may_mark_thousands_is_refused_in_whole_numbers_only(line, tmp_path):
    path, start = tmp_path / "e.toml", 'game = "into-the-woods"\n'
    path.write_text(start + line)
    with pytest.raises(SimlabError, match="decimal or thousands"):
        make_plan(make_experiment(str(path), {}), {})
    start += 'policies = ["adaptive"]\n'
    path.write_text(start + "targets.points_margin = 2.000\nset.policy.adaptive.theft = 1.000")
    plan = make_plan(make_experiment(str(path), {}), {})
    assert plan.studies[0].part.targets.points_margin == 2
    assert plan.arms[0].setup.lineup[0].dials["theft"] == 1


def test_overlays_in_a_folders_subfolders_are_read(tmp_path):
    text = (loading.FOLDER / SHIPPED["overlays"]).read_text("utf-8")
    for folder in ("robin", ".backup"):
        (tmp_path / folder).mkdir()
        moved = re.sub(r'hero = "\w+"', 'hero = "a1"', text)
        (tmp_path / folder / "robin-3.toml").write_text(moved, "utf-8")
    assert loading.load({"overlays": tmp_path})["overlays.robin-3"].origin == "supplied"
