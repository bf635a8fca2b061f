"""What the chapter study varies, what it leaves alone, and what it then says."""

import pytest
from harness.woodlands import COMPONENTS

import simlab
from simlab.adapters.registry import find_game
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.report.answers import answers

#: The second chapter's rewards are worth little beside its fires, whatever the components.
STORY = """story = "s"
[[chapter]]
print = { coin = 6 }
goals.coins = { visit = "coin", points = 2 }
[[chapter]]
print = { coin = 3, fire = 6 }
goals.coins = { visit = "coin", points = 1 }
goals.fires = { on = "fire", terrain = "burns", points = -3 }
"""
SETS = {"overlay_sets": 3, "tile_sets": 4, "variants": False}


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story")
    (folder / "s.toml").write_text(STORY)
    story = {"story": "s", "components.stories": folder / "s.toml"}
    return simlab.generate("woodlands", set=story, out=folder).settings


@pytest.fixture
def study(play, given):
    def run(settings=(), policies="novice", games=20, **options):
        keys = {"set": given | dict(settings), "policies": policies, "games": games}
        played = play("woodlands", chapters=SETS | options, **keys)
        [answer] = answers(played)
        return played, answer.results.tables, " ".join(answer.verdicts)

    return run


@pytest.fixture
def second_player(monkeypatch):
    """Makes those dials the second opinion."""

    def seat(**dials):
        game = find_game("woodlands")
        presets = {**game.presets(), "other": (game.presets()["novice"][0], dials)}
        monkeypatch.setattr(game, "second_opinion", "other")
        monkeypatch.setattr(game, "presets", lambda: presets)

    return seat


def texts(run, component):
    return {arm.setup.components[component].text for arm in run.plan.arms}


def test_the_parts_add_up_and_hard_rules_are_named(study, second_player):
    second_player(think_seconds=12)  # near enough to the first to agree
    run, tables, said = study()
    parts = tables["difficulty_parts"]
    total = parts.groupby("chapter")["estimate"].sum() + parts["average"].dropna().iloc[0]
    assert total.tolist() == pytest.approx(tables["chapter_ranks"]["estimate"].tolist())
    assert tables["overlay_sets"]["rules"].tolist() == ["easy", "hard"]
    assert (
        "4 generated tile sets" in said and "harder than the average of the 2 chapters: s-2" in said
    )
    assert "Another way of searching confirms it for s-2" in said
    assert (len(texts(run, "tiles")), len(texts(run, "overlays.s-1"))) == (1 + 4, 1 + 3 + 4)
    assert len({arm.first_deal for arm in run.plan.arms}) == 1 + 3 + 4


def test_the_rules_are_not_blamed_where_stand_in_tiles_were_not_varied(study):
    _, tables, said = study(tile_sets=0)
    assert set(tables["overlay_sets"]["rules"]) == {"can't tell"}
    assert set(tables["difficulty_parts"]["part"]) == {"rules and tiles", "overlay"}
    assert "nothing here tells the rules from the tiles" in said


def test_the_designer_s_tiles_stay(study, tmp_path):
    edited = COMPONENTS["tiles"].text.replace("x.#", "#.#", 1)
    assert read_tiles(COMPONENTS["tiles"]).tile["a"].back[0] == "x.#"
    (tmp_path / "t.toml").write_text(edited)
    run, tables, said = study({"components.tiles": tmp_path / "t.toml"})
    assert texts(run, "tiles") == {edited} and "tile_sets" not in tables
    assert "on your tiles" in said and "Not varied: your tiles" in said


def test_the_designer_s_overlay_stays(study, given, tmp_path):
    for file in type(tmp_path)(given["components.overlays"]).iterdir():
        (tmp_path / file.name).write_text(file.read_text() + "# mine\n" * (file.stem == "s-2"))
    run, tables, said = study({"components.overlays": tmp_path})
    assert len(texts(run, "overlays.s-2")) == 1 < len(texts(run, "overlays.s-1"))
    assert tables["difficulty_parts"].query("chapter == 's-2'")["part"].tolist() == ["tiles"]
    assert tables["overlay_sets"]["overlay"][1] == "yours, not varied"
    assert "Not varied: your overlays for s-2" in said
    assert simlab.plot(run, "the rules, or the overlay").axes


def test_the_second_opinion_keeps_the_player_s_skill(study):
    run, tables, said = study({"policy.novice.misreading": 0.3}, overlay_sets=0, tile_sets=0)
    first, second = (arm.setup.lineup[0].dials for arm in run.plan.arms)
    assert {key for key in first if first[key] != second[key]} == {"layout_search"}
    assert (tables["searches"]["share"] != tables["searches"]["second_share"]).all()
    assert "Searching as route_builder does" in said


def test_a_chapter_that_only_one_player_finds_hard_is_named(study, second_player):
    """A second player who errs in one chapter alone: only s-2 has hazards to cost a misreading."""
    second_player(misreading=0.5)
    _, tables, said = study(policies="expert", games=60, overlay_sets=0, tile_sets=0)
    assert tables["searches"]["estimate"][1] < -0.05 and tables["searches"]["depends"][1]
    assert "depends on the way of searching" in said and "s-2 (-" in said
    assert tables["searches"]["goal"][1] == "fires"


def test_rules_that_only_one_player_finds_hard_are_not_blamed(study, second_player):
    second_player(misreading=0, layouts_per_second=100, seconds_per_tile=1)
    _, tables, said = study()
    assert tables["tile_sets"]["rules"][1] == "depends on the search"
    assert "no chapter is shown to be hard by its rules" in said
    assert "the cause may be our search: s-2" in said


def test_a_player_who_does_not_search_gets_no_second_opinion(study):
    _, tables, said = study(policies="random", overlay_sets=0, tile_sets=0)
    assert "searches" not in tables and "not checked with another way of searching" in said
