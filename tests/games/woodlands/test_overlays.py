"""The shipped overlays are solvable puzzles, and one that cannot be scored is refused."""

import json
import tomllib
from functools import partial

import pytest
from harness.woodlands import (
    COMPONENTS,
    MAXIMUM,
    TILES,
    as_tuple,
    bench_for,
    overlay,
    story_engine,
    under_overlay,
)
from reference import woodlands as reference

from simlab.compile import jit as compiling
from simlab.errors import SimlabError
from simlab.games.woodlands import checking, spare_overlays
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.data.treasure import stored_cards
from simlab.games.woodlands.generator import generate_overlay
from simlab.games.woodlands.limits import MAX_WALK_CHOICES, MAX_WALK_STATES
from simlab.games.woodlands.plugin import GAME
from simlab.games.woodlands.scoring.bench import Bench
from simlab.games.woodlands.scoring.loading import load_tile_sets


def bench_of(chapter):
    return Bench(printed_puzzle(COMPONENTS, {}, chapter), load_tile_sets(COMPONENTS["tiles"]))


@pytest.mark.parametrize("chapter", MAXIMUM)
def test_the_witness_scores_exactly_the_printed_maximum(chapter):
    bench, faces = bench_of(chapter), TILES.parse_layout(overlay(chapter)["witness"])
    position = under_overlay(chapter, TILES.terrain(faces)) | {"missing_tiles": faces.count(-1)}
    assert bench.puzzle.maximum() == MAXIMUM[chapter]
    assert bench.score_layout(faces).points == MAXIMUM[chapter]
    assert reference.best(position)[0] == MAXIMUM[chapter]


@pytest.mark.parametrize("chapter", MAXIMUM)
def test_fewer_than_one_random_layout_in_a_thousand_scores_the_maximum(chapter):
    points = bench_of(chapter).random_trials(50_000, key=10**9)["points"]
    assert 0 < points.max() <= MAXIMUM[chapter]
    assert (points == MAXIMUM[chapter]).mean() < 1 / 1000


@pytest.mark.parametrize("name", ["red-1", "robin-1", "arthur-1", "troll"])
def test_a_shipped_overlay_is_what_the_generator_gives_for_seed_zero(name):
    assert generate_overlay(COMPONENTS, name, 0).text == COMPONENTS[f"overlays.{name}"].text


def test_another_seed_gives_another_overlay():
    items = generate_overlay(COMPONENTS, "unicorn", 1).text.split("[items]")[1]
    assert items not in COMPONENTS["overlays.unicorn"].text


def test_tiles_too_open_for_the_recipe_get_the_hardest_overlay_found(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("simlab.games.woodlands.generator._ATTEMPTS", 5)
    components = COMPONENTS | GAME.generate("tiles", 3, COMPONENTS)
    monkeypatch.setattr(compiling, "cache_root", lambda: tmp_path)
    made = spare_overlays.spare_overlay.__wrapped__(tuple(components.items()), "red-1", 3)
    assert "hardest found" in made.text and "red-1 (seed 3) is the hardest found" in caplog.text
    puzzle = printed_puzzle(components | {"overlays.red-1": made}, {}, "red-1")
    faces = TILES.parse_layout(tomllib.loads(made.text)["witness"])
    assert Bench(puzzle, load_tile_sets(components["tiles"])).score_layout(faces).points == 8


def test_the_webs_keep_something_out_of_reach_even_on_an_open_board():
    position = under_overlay("dracula-3", ["." * 9] * 9) | {"keys": 1}
    found = [reference.Outcome(*as_tuple(result)) for result in bench_for(position).outcomes()]
    # Opening the chest spends a key, so keys and cards together count the key picked up.
    taken = [(o.red, o.blue, o.keys + o.cards, o.cards) for o in found]
    assert [max(counts) for counts in zip(*taken, strict=True)] == [1, 1, 1, 1]
    assert (1, 1, 1, 1) not in taken


@pytest.mark.parametrize("expert", ["none", "unicorn", "troll"])
@pytest.mark.parametrize("chapter", MAXIMUM)
def test_shipped_overlays_stay_within_the_limits_under_each_expert_sheet(chapter, expert):
    checking.probe(printed_puzzle(COMPONENTS, {"expert.all": expert}, chapter), COMPONENTS["tiles"])


def load_overlay(folder, chapter, **items):
    path = folder / "mine.toml"
    lines = [f'chapter = "{chapter}"', 'hero = "E5"', "[items]"]
    path.write_text("\n".join(lines + [f"{k} = {json.dumps(v)}" for k, v in items.items()]))
    return story_engine(chapter.split("-")[0], settings={"components.overlays": str(path)})


def test_an_overlay_with_too_many_hazards_is_refused_with_the_limit_named(tmp_path):
    fields = [f"{column}{row}" for column in "ABCDEFGHI" for row in "123"]
    with pytest.raises(SimlabError, match=rf"mine\.toml has 27 .* is {MAX_WALK_CHOICES}\."):
        load_overlay(tmp_path, "red-2", red_mushroom=fields)


def test_an_overlay_whose_search_explodes_is_refused_with_the_limit_named(tmp_path):
    fields = [f"{column}{row}" for column in "ACEGI" for row in "1379"]
    with pytest.raises(SimlabError, match=rf"red-2 .* limit is {MAX_WALK_STATES:,}"):
        load_overlay(tmp_path, "red-2", red_mushroom=fields, green_mushroom=fields)


def test_a_generated_treasure_deck_keeps_its_size_and_every_card():
    base = COMPONENTS
    decks = [stored_cards(GAME.generate("treasure", seed, base)["treasure"]) for seed in (1, 1, 2)]
    assert decks[0] == decks[1] != decks[2]
    for deck in decks:
        assert sum(card.copies for card in deck) == 24
        assert [card.name for card in deck if card.copies] == [
            card.name for card in stored_cards(base["treasure"])
        ]


def test_a_spare_overlay_is_kept_and_a_torn_one_is_made_again(tmp_path, monkeypatch):
    made = generate_overlay(COMPONENTS, "red-1", 5)
    monkeypatch.setattr(compiling, "cache_root", lambda: tmp_path)
    spare = partial(spare_overlays.spare_overlay.__wrapped__, tuple(COMPONENTS.items()), "red-1")
    assert spare(5) == made != spare(6)
    with monkeypatch.context() as patch:
        patch.delattr(spare_overlays, "generate_overlay")
        assert spare(5) == made
    for file in tmp_path.glob("*/*.toml"):
        file.write_bytes(file.read_bytes()[:150])
    assert spare(5) == made
