"""The compiled scorer against worked positions and against the independent reference."""

import random
import tomllib
from itertools import permutations, product
from pathlib import Path

import pytest
from harness.woodlands import COMPONENTS, as_tuple, bench_for, gem_score
from reference import woodlands as reference
from reference.woodlands_positions import CHAPTERS, random_position

from simlab.engine.records import fill
from simlab.games.woodlands.board import field_name
from simlab.games.woodlands.positions import read_positions, score_position
from simlab.games.woodlands.scoring.sheet import NONE
from simlab.games.woodlands.view import Rules, Seat, gem_points

POSITIONS = Path(__file__).parent / "positions.toml"
OTHER_READINGS = [
    ("robin-3", {"repeat_contact": "once"}),
    ("dracula-1", {"repeat_contact": "once"}),
    ("dracula-3", {"repeat_contact": "once"}),
    ("dracula-2", {"coach": "optional"}),
    ("dracula-4", {"bats": "final_position"}),
    ("dracula-5", {"sunbeam": "any_path"}),
    ("red-2", {"chalice_penalty": 7}),
]


def test_worked_positions():
    wrong = {}
    for position in read_positions(POSITIONS):
        scored = score_position(position, COMPONENTS, {})
        if (answer := {key: scored[key] for key in ("points", "gems")}) != position.expect:
            wrong[position.name] = answer
    assert not wrong


def test_the_reference_gets_the_worked_positions_right_too():
    for position in tomllib.loads(POSITIONS.read_text(encoding="utf-8"))["position"]:
        expected = position["expect"]
        assert reference.best(position) == (expected["points"], expected["gems"]), position["name"]


def assert_agreement(position, readings):
    """Returns the outcomes, each of which must come with a legal walk that earns it."""
    bench = bench_for(position, readings)
    results = bench.outcomes()
    assert sorted(map(as_tuple, results)) == sorted(reference.outcomes(position, readings))
    for index, result in enumerate(results):
        by_goal, fields = bench.explain(index)
        walk, removals = [field_name(field) for field in fields], [None]
        if result.removed != NONE:
            kind = bench.puzzle.items[result.removed].kind
            kinds = reference.THIEF if kind == "thief" else (kind,)
            removals = [item for item in reference.removable_items(position) if item[0] in kinds]
        assert as_tuple(result) in [reference.judge(position, walk, readings, r) for r in removals]
        wiped_out = "wipes out" in by_goal.values()
        assert result.points == (0 if wiped_out else max(0, sum(by_goal.values())))
    return set(map(as_tuple, results))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_random_positions(chapter):
    rng = random.Random(chapter)
    for _ in range(40):
        assert_agreement(random_position(rng, chapter), {})


@pytest.mark.slow
@pytest.mark.parametrize(("chapter", "readings"), OTHER_READINGS, ids=str)
def test_random_positions_under_other_readings(chapter, readings):
    rng, changed = random.Random(f"{chapter} {readings}"), 0
    for drawn in range(500):  # a second entry to one zone pays in about 1 position in 60
        position = random_position(rng, chapter)
        by_default, read = (
            set(map(as_tuple, bench_for(position, given).outcomes())) for given in ({}, readings)
        )
        if drawn < 30 or read != by_default:
            changed += assert_agreement(position, readings) != by_default
        if drawn >= 29 and changed >= 2:
            return
    pytest.fail("The reading hardly ever changes a score.")


def strip(chapter, ground, hero, items, **more):
    """The outcomes of a top row of that ground, with forest all round."""
    terrain = "\n".join([ground.ljust(9, "#"), *["#" * 9] * 8])
    items = {kind: fields.split() for kind, fields in items.items()}
    position = {"chapter": chapter, "hero": hero, "terrain": terrain, "items": items, **more}
    return assert_agreement(position, {})


def outcome(points=0, **loot):
    return reference.NOTHING._replace(points=points, **loot)


def test_a_chest_stays_shut_without_a_key():
    assert strip("red-3", "...", "A1", {"chest": "B1", "house": "C1"}) == {outcome(10)}


def test_a_chest_on_the_way_is_opened_with_a_key_from_an_earlier_chapter():
    items = {"chest": "B1", "house": "C1"}
    assert strip("red-3", "...", "A1", items, keys=2) == {outcome(10, keys=-1, cards=1), outcome()}


def test_one_key_opens_one_chest():
    found = strip("red-3", "....", "A1", {"chest": "B1 C1", "key": "D1"})
    assert found == {outcome(keys=1), outcome(cards=1)}


def test_going_back_to_a_chest_with_its_key_pays_the_red_space_again():
    items = {"chest": "B1", "red_space": "C1", "key": "D1", "castle": "E1"}
    assert strip("dracula-3", ".....", "A1", items) == {outcome(6, keys=1), outcome(4, cards=1)}


def test_a_key_beyond_the_passage_cannot_open_a_chest_before_it():
    items = {"chest": "A1", "passage": "C1", "key": "D1", "old_woman": "E1"}
    assert strip("dracula-4", "..", "B1", items) == {outcome(12, keys=1)}


@pytest.mark.parametrize(
    ("held", "lost"),
    [({"green": 2, "yellow": 1, "red": 1}, {"green": -1, "yellow": -1}), ({"blue": 3}, {})],
)
def test_the_thief_and_his_red_spaces_take_a_green_and_a_yellow_once(held, lost):
    items = {"thief": "B1", "red_space": "C1", "passage": "E1"}
    assert max(strip("dracula-4", "....", "A1", items, gems=held)) == outcome(5, **lost)


@pytest.mark.parametrize(("hero", "green"), [("A1", 0), ("B1", 1)])
def test_a_gem_is_safe_if_the_thief_can_be_met_before_it(hero, green):
    items = {"green_gem": "A1", "thief": "C1", "passage": "E1"}
    assert max(strip("dracula-4", "....", hero, items)) == outcome(5, green=green)


def test_the_walk_shown_returns_to_a_soldier_whose_arrow_was_spent_on_the_way_to_him():
    for soldiers in permutations(["B2", "B3", "B4"]):
        terrain = "\n".join(["....#####", *["#.#######"] * 3, *["#" * 9] * 5])
        items = {"arrow": ["A1", "B1", "D1"], "soldier": list(soldiers)}
        items |= {"troll": ["C1"], "mistletoe": ["D1"]}
        position = {"chapter": "robin-4", "expert": "troll", "hero": "A1", "terrain": terrain}
        assert assert_agreement(position | {"items": items}, {}) == {outcome(3 * 2 + 4 - 5)}


@pytest.mark.parametrize(("between", "is_seen"), [(".", True), ("#", False), ("x", False)])
def test_a_soldier_sees_only_as_far_as_the_path_goes(between, is_seen):
    def points(soldiers):
        terrain = "\n".join(["." * 9, f"#{between}#######", "#.#######", *["#" * 9] * 6])
        items = {"abbey": ["I1"], "soldier": soldiers}
        position = {"chapter": "robin-3", "hero": "A1", "terrain": terrain, "items": items}
        return max(assert_agreement(position, {}))[0]

    assert (points([{"at": "B3", "line": ["B2", "B1"]}]) < points([])) == is_seen


@pytest.mark.parametrize("contact", ["each_entry", "once"])
def test_starting_inside_a_zone_is_no_entry_but_coming_back_is(contact):
    terrain = "\n".join(["." * 9, *["#" * 9] * 8])
    soldier = {"at": "B1", "line": ["C1", "D1"]}
    items = {"abbey": ["I1"], "soldier": [soldier], "red_gem": ["A1"]}
    position = {"chapter": "robin-3", "hero": "C1", "terrain": terrain, "items": items}
    found = assert_agreement(position, {"repeat_contact": contact})
    assert found == {outcome(10), outcome(7, red=1)}


def final_gem_points(gems, many_whites, cards=(0, 0, 0, 0), each=1, per_set=1):
    rules, seat = Rules.zeros()[0], Seat.zeros()[0]
    fill(rules, gem_points=each, set_bonus=per_set, many_whites_per_set=many_whites)
    fill(seat, gems=list(gems), gem_cards=list(cards))
    return gem_points(rules, seat)


@pytest.mark.parametrize(
    ("gems", "one_white_per_set", "any_whites"),
    [((1, 1, 1, 1, 0), 5, 5), ((1, 1, 1, 0, 1), 5, 5), ((1, 1, 0, 0, 2), 4, 5)],
)
def test_white_gems_in_sets(gems, one_white_per_set, any_whites):
    assert [final_gem_points(gems, many) for many in (False, True)] == [
        one_white_per_set,
        any_whites,
    ]


@pytest.mark.parametrize("many_whites", [False, True])
def test_every_small_collection_of_gems_makes_the_most_sets_it_can(many_whites):
    for *colours, whites in product(range(4), repeat=5):
        expected = gem_score(colours, whites, many_whites)
        assert final_gem_points([*colours, whites], many_whites) == expected


def test_a_gem_card_completes_a_set_at_the_values_in_force():
    assert final_gem_points((0, 1, 1, 1, 0), False, cards=(1, 0, 0, 0), each=2, per_set=5) == 13
