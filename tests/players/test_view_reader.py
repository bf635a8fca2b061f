"""How views and options become inputs."""

import json
import random
from collections import defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pytest

from simlab.games.plain.card import Card as ListedCard
from simlab.players.brain import MAX_INPUTS
from simlab.players.view_reader import ViewReader
from simlab.players.vocabulary import ENTRY, Vocabulary


class Suit(Enum):
    HEARTS = 1


@dataclass(frozen=True, slots=True)
class Card:
    suit: Suit
    rank: int


class Purse(NamedTuple):
    gold: float


class Window:
    def __init__(self, secret, shown):
        self._secret, self._shown = secret, shown

    @property
    def shown(self):
        return self._shown


def growing():
    return ViewReader(Vocabulary({}, grows=True))


def named(reader, entries):
    names, found = json.loads(reader.vocabulary.saved()["inputs"].tobytes()), defaultdict(float)
    for index, amount in ENTRY.iter_unpack(entries):
        found["".join(names[int(index)])] += amount
    return dict(found)


def inputs_of(view, option=None, seat=0, players=1):
    """Those of the view, or else of the option."""
    reader = growing()
    return named(reader, reader.decision(view, seat, players, [option])[option is not None])


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (2, {"view=2": 1, "view": 2}),
        (True, {"view=1": 1, "view": 1}),
        (np.int8(-1), {"view=-1": 1, "view": -1}),
        (Purse(0.25), {"view.gold=0": 0.75, "view.gold=1": 0.25, "view.gold": 0.25}),
        (22, {"view=20": 0.5, "view=24": 0.5, "view": 2}),
        (10**400, {"view=huge": 1}),
        (float("nan"), {"view=beyond": 1}),
        ("wheat", {"view=wheat": 1}),
        (None, {"view=None": 1}),
        (
            Card(Suit.HEARTS, 0),
            {"view=Card": 1, "view.suit=HEARTS": 1, "view.rank=0": 1},
        ),
        (Window("ace", "king"), {"view=Window": 1, "view.shown=king": 1}),
        (random.Random(1), {}),
    ],
)
def test_each_value_is_named_by_its_path(view, expected):
    assert inputs_of(view) == expected


@pytest.mark.parametrize(
    ("view", "name"),
    [
        ({"wood": "none"}, "view.wood=none"),
        (MappingProxyType({(1, 2): "wall"}), "view.(1,2)=wall"),
        ({"wood", "clay"}, "view.clay=in"),
        ({Card(Suit.HEARTS, 3)}, "view[any].rank=3"),
        (deque(["wood"]), "view[0]=wood"),
        (np.array([[0, 0], [0, 5]]), "view[1][1]=5"),
        ("X.O", "view[2]=O"),
    ],
)
def test_collections(view, name):
    assert name in inputs_of(view)


def test_a_list_counts_by_position_and_as_a_bag():
    one, other = inputs_of(["ace", "ace", "king"]), inputs_of(["king", "ace", "ace"])
    assert (one["view[0]=ace"], other["view[0]=king"]) == (1, 1)
    assert one["view[any]=ace"] == other["view[any]=ace"] == 2 * one["view[any]=king"]


@pytest.mark.parametrize(
    ("view", "option", "name"),
    [
        ({4, 5}, 4, "view has option=it"),
        ({"wood": "dear"}, "wood", "view at option=dear"),
        ({"wood": "dear"}, "buy wood", "view at option[1]=dear"),
        (["low", "high"], ("take", 1), "view at option[1]=high"),
        (["ace", "ace"], "ace", "view has option=2"),
        ([["sea", "sea"], ["hill", "sea"]], (1, 0), "view at option=hill"),
        ([[], ["red", "blue"]], 1, "view at option last=blue"),
        ({Suit.HEARTS: "trumps"}, Card(Suit.HEARTS, 2), "view at option.suit=trumps"),
    ],
)
def test_an_option_is_tied_to_what_it_names(view, option, name):
    assert name in inputs_of(view, option)


def test_the_seat_is_shown_and_picks_its_own_entry():
    found = inputs_of(["poor", "rich"], seat=1, players=2)
    assert {"seat=1", "view at seat=rich"} <= set(found)


def test_reading_changes_nothing():
    counts, cards, ring = defaultdict(int, wood=1), iter([1, 2]), []
    ring.append(ring)
    growing().decision({"counts": counts, "cards": cards, "ring": ring}, 0, 2, ["clay", 0])
    assert (counts, list(cards)) == ({"wood": 1}, [1, 2])


def test_the_order_of_a_dict_does_not_matter():
    views = ({"wood": 1, "clay": 2}, {"clay": 2, "wood": 1})
    one, other = (growing().decision(view, 0, 1, [])[0] for view in views)
    assert one == other


def test_in_play_what_was_never_met_is_left_out():
    teacher = growing()
    (known,) = teacher.decision({"wood": "some"}, 0, 1, [])
    player = ViewReader(Vocabulary(teacher.vocabulary.saved(), grows=False))
    assert player.decision({"wood": "some"}, 0, 1, []) == [known]
    (strange,) = player.decision({"gold": "some"}, 0, 1, [])
    assert set(named(player, strange)) == {"view length=1", "view length"}
    assert len(player.vocabulary) == len(teacher.vocabulary)


def test_a_scale_widens_to_fit_its_numbers():
    reader = growing()
    reader.decision(100, 0, 1, [])
    assert list(reader.vocabulary.rescale().values()) == [64, 8, 8]
    reader.forget()
    assert named(reader, reader.decision(48, 0, 1, [])[0]) == {"view": 0.75, "view=48": 1 / 8}


def test_endless_names_leave_room_and_stay_within_the_network():
    reader = growing()
    for number in range(MAX_INPUTS):
        reader.decision({"log": f"entry {number}"}, 0, 1, [])
    assert len(reader.vocabulary) < MAX_INPUTS // 10
    for number in range(MAX_INPUTS):
        reader.decision({f"key {number}": 1}, 0, 1, [])
    assert len(reader.vocabulary) == MAX_INPUTS


def listed(name, **cells):
    return ListedCard({"name": name, "cost": 1, "a": 0, "b": 0, "c": 0, "d": 0, **cells})


@pytest.mark.parametrize("owned", [{"Bell"}, ["Bell"], [listed("Bell")]])
def test_a_card_is_tied_by_its_words_however_many_numbers_come_first(owned):
    found = inputs_of({"owned": owned}, ("buy", listed("Buoy", partner="Bell")))
    assert any(name.startswith("view.owned has option[1].partner") for name in found)
    assert not any(" at option[1].cost" in name for name in found)


def test_what_is_remembered_reads_as_it_did_the_first_time():
    changing, lantern = {"cost": 1}, listed("Lantern")
    options = [lantern, listed("Lantern", cost=2), ("pay", Purse(1)), ("pay", (1,)), changing]
    view = {"hand": [lantern, Card(Suit.HEARTS, 3), Purse(2)], "seen": {"wood", "clay"}}
    reader = growing()
    first = reader.decision(view, 0, 1, options)
    assert len(set(first)) == len(first) and reader.decision(view, 0, 1, options) == first
    changing["cost"] = 2
    assert reader.decision(view, 0, 1, options)[-1] != first[-1]
