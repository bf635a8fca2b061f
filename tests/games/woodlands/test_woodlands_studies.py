"""What the chapter and card studies leave out or refuse, and that they say so."""

import pytest

import simlab
from simlab.errors import SimlabError
from simlab.games.woodlands.plugin import GAME

ALONE = {"overlay_sets": 0, "tile_sets": 0, "variants": False, "second_opinion": False}
pytestmark = pytest.mark.usefixtures("unrendered")


def markdown(run):
    return simlab.write_report(run, out=run.path / "report.md", full=True).read_text("utf-8")


@pytest.fixture
def one(tmp_path):
    """A story of one chapter that has no `print` table, and a goal named as the troll's is."""
    story, overlay = tmp_path / "one.toml", tmp_path / "one-1.toml"
    goals = 'roots = { visit = "tent", points = 4 }'
    story.write_text(f'story = "one"\n[[chapter]]\n[chapter.goals]\n{goals}')
    overlay.write_text('chapter = "one-1"\nhero = "A1"\n[items]\ntent = "I9"')
    return {"components.stories": str(story), "components.overlays": str(overlay)}


def study(play, settings, policies="family", **options):
    return play("woodlands", chapters=ALONE | options, set=settings, policies=policies, games=8)


@pytest.mark.parametrize("backs", ["rules.tile_backs", "policy.family.tile_backs"])
@pytest.mark.parametrize("sheet", ["troll", "none"])
def test_a_variant_has_a_cost_only_where_it_was_added(play, backs, sheet):
    run = study(play, {"story": "red", "expert.red-3": sheet, backs: True}, variants=True)
    costs = simlab.results(run)["variant_costs"]
    assert set(costs["variant"]) == {"unicorn", "troll"}
    assert set(costs["chapter"]) == {"red-1", "red-2", "red-4"}
    said = markdown(run)
    assert "'tile backs': the settings" in said and "'unicorn' in red-3:" in said


def test_one_expert_overlay_is_not_costed_against_another(play):
    run = study(play, {"story": "red", "expert.all": "troll"}, variants=True)
    assert set(simlab.results(run)["variant_costs"]["variant"]) == {"tile backs"}


def test_a_variant_that_clashes_with_the_story_is_skipped(play, one, caplog):
    run = study(play, one | {"story": "one"}, variants=True)
    assert set(simlab.results(run)["variant_costs"]["variant"]) == {"tile backs", "unicorn"}
    assert "one-1 cannot take the troll overlay" in caplog.text


def test_a_story_whose_overlay_stays_costs_only_its_own_generated_sets(play, one, monkeypatch):
    monkeypatch.setattr(type(GAME), "variants", lambda *_: {"story": ["red", "one"]})
    run = study(play, one, overlay_sets=2)
    assert simlab.results(run)["overlay_sets"]["overlays"].tolist() == [2, 2, 2, 2, 1]
    assert "Not varied: the stand-in tiles; your overlays for one-1" in markdown(run)


@pytest.mark.parametrize(
    ("game", "settings", "said"),
    [
        ("woodlands", {"rules.treasure_cards": False}, "no treasure cards to study"),
        ("woodlands", {"study.gift": "(blank)"}, "sets study.gift itself"),
        ("into-the-woods", {"study.opening_card": "Potion"}, "sets study.opening_card itself"),
        ("into-the-woods", {"study.junk_card": "Potion"}, "sets study.junk_card itself"),
    ],
)
def test_a_card_study_needs_cards_and_an_ordinary_control(play, game, settings, said):
    with pytest.raises(SimlabError, match=said):
        play(game, cards={}, set=settings, games=2)


def test_every_skill_is_shown_where_details_are_not(play):
    said = markdown(study(play, {"story": "red"}, ["random", "novice"]))
    table = said.split("share of the maximum by skill")[1]
    heading = next(line for line in table.splitlines() if line.startswith("|"))
    assert heading.replace("|", " ").split() == ["Chapter", "random", "novice"]


def test_a_single_chapter_is_neither_lowest_nor_highest(play, one):
    said = markdown(study(play, one | {"story": "one"}))
    assert "one-1 scores " in said and "scores lowest" not in said
