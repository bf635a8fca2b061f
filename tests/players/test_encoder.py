"""How views and options become tokens."""

import random
from collections import defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pytest

from simlab.adapters.plain.card import Card as ListedCard
from simlab.players.ppo import encoder, network
from simlab.players.ppo.encoder import Encoder
from simlab.players.ppo.tokens import ENTITY, LINK, POOLED, TOKEN, VIEW, hashed
from simlab.players.ppo.update import choose


class Suit(Enum):
    HEARTS = 1


@dataclass(frozen=True, slots=True)
class Card:
    suit: Suit
    rank: int


class Purse(NamedTuple):
    gold: float


class Debt(NamedTuple):
    owed: float


class Window:
    def __init__(self, secret, shown):
        self._secret, self._shown = secret, shown

    @property
    def shown(self):
        return self._shown


def listed(name, **cells):
    return ListedCard({"name": name, **cells})


def tokens_of(view, options=(), seat=0, players=1, cards=None):
    return np.frombuffer(Encoder(players, cards or {}).encode(view, seat, options), TOKEN)


def amount(tokens, feature):
    return tokens["amount"][(tokens["kind"] == VIEW) & (tokens["feature"] == hashed(feature))].sum()


def linked_features(view, option, **keys):
    """Those of the entities that the option links to."""
    tokens = tokens_of(view, [option], **keys)
    is_linked = np.isin(tokens["entity"], tokens["entity"][tokens["kind"] == LINK])
    return set(tokens["feature"][is_linked & np.isin(tokens["kind"], (ENTITY, POOLED))].tolist())


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (3, {"view=3": 0.6, "view": 0.8}),
        (True, {"view=1": 0.6, "view": 0.4}),
        (np.int8(-1), {"view=-1": 0.6, "view": -0.4}),
        (Purse(0.25), {"view.gold=0": 0.45, "view.gold=1": 0.15}),
        (22, {"view=20": 0.3, "view=24": 0.3}),
        (10**400, {"view=huge": 1}),
        (float("nan"), {"view=beyond": 1}),
        ("wheat", {"view=wheat": 1}),
        (None, {"view=None": 1}),
        (Card(Suit.HEARTS, 0), {"view=Card": 1, "view.suit=HEARTS": 1, "view.rank=0": 0.6}),
        ({"wood": "none"}, {"view[wood]=none": 1}),
        (MappingProxyType({(1, 2): "wall"}), {"view[(1,2)]=wall": 1}),
        ({"wood", "clay"}, {"view has clay": 0.7}),
        (deque(["wood"]), {"view[0]=wood": 1}),
        (np.array([[0, 0], [0, 5]]), {"view[1][1]=5": 0.6}),
        ("X.O", {"view[2]=O": 1}),
        (["ace", "ace", "king"], {"view[0]=ace": 1, "view has ace": 1.4, "view last=king": 1}),
    ],
)
def test_each_value_is_named_by_its_path(view, expected):
    tokens = tokens_of(view)
    assert {name: amount(tokens, name) for name in expected} == pytest.approx(expected)
    assert np.isfinite(tokens["amount"]).all()


def test_secrets_and_chance_are_not_read():
    assert tokens_of(Window("ace", "king")).tobytes() == tokens_of(Window(2, "king")).tobytes()
    assert amount(tokens_of(Window("ace", "king")), "view.shown=king") == 1
    assert tokens_of([random.Random(1)]).tobytes() == tokens_of([random.Random(2)]).tobytes()


@pytest.mark.parametrize(
    ("view", "option", "name"),
    [
        ({4, 5}, 4, "view has it"),
        ({"wood": "dear"}, "wood", "view[*]=dear"),
        ({"wood": "dear"}, "buy wood", "view[*]=dear"),
        (Purse(3), ("pay", "gold"), "view.*=3"),
        (["low", "high"], ("take", 1), "view[*]=high"),
        ([["sea", "sea"], ["hill", "sea"]], (1, 0), "view[*][*]=hill"),
        ([{"red": 2}, {"red": 4}], ("take", "red", 1), "view[*][*]=4"),
        ([[], ["red", "blue"]], 1, "view[*] last=blue"),
        ({Suit.HEARTS: "trumps"}, ("play", Card(Suit.HEARTS, 2)), "view[*]=trumps"),
        ({"red": 5}, ("buy", listed("Mine", red=3)), "view[*]=5"),
        ([listed("Bell")], ("buy", listed("Buoy", partner="Bell")), "view has it"),
    ],
)
def test_an_option_links_to_what_it_names(view, option, name):
    assert hashed(name) in linked_features(view, option)


def test_a_cards_name_stands_for_its_columns():
    cards = {"Old Mine": listed("Old Mine", red=3)}
    assert hashed("view[*]=5") in linked_features({"red": 5}, "Old Mine", cards=cards)


def test_the_seat_is_shown_and_picks_its_own_entry():
    tokens = tokens_of(["poor", "rich"], seat=1, players=2)
    assert (amount(tokens, "seat=1"), amount(tokens, "view[seat]=rich")) == (1, 1)


def test_reading_changes_nothing():
    counts, cards, ring = defaultdict(int, wood=1), iter([1, 2]), []
    ring.append(ring)
    tokens_of({"counts": counts, "cards": cards, "ring": ring}, ["clay", 0], players=2)
    assert (counts, list(cards)) == ({"wood": 1}, [1, 2])


def test_the_order_of_a_dict_does_not_matter():
    one, other = tokens_of({"wood": 1, "clay": 2}), tokens_of({"clay": 2, "wood": 1})
    assert one.tobytes() == other.tobytes()


@pytest.mark.parametrize("room", [0, 1 << 20])
def test_what_was_read_before_changes_no_token(room, monkeypatch):
    monkeypatch.setattr(encoder.Memo, "room", room)
    changing, window, used = {"cost": 1}, Window(0, 0), Encoder(2, {})
    alike = [Purse(1), Debt(1), (1,), [1], Card(Suit.HEARTS, 1), changing, window]
    alike += [listed("Lantern", cost=1), listed("Lantern", cost=2), 1, "1"]
    for turn in range(3):
        changing["cost"] = window._shown = turn
        for value in alike:
            view = {"one": value, "list": [value], "tuple": (value, value), "deep": ((value,),)}
            options = [value, ("pay", value)]
            assert used.encode(view, 1, options) == Encoder(2, {}).encode(view, 1, options)


def logits(networks, view, options):
    workspaces = network.new_workspace()
    choose(networks, workspaces, tokens_of(view, options), 0, 0.0, 0)
    return workspaces[0]["logits"][: len(options)].tolist()


def test_in_play_what_was_never_met_is_left_out():
    networks = network.loaded(network.untrained(0))
    networks[0].grows = True
    known = logits(networks, {"wood"}, "ab")
    player = network.loaded(network.saved(networks[0]))
    assert logits(player, {"wood"}, "ab") == known
    assert logits(player, {"gold"}, "ab") == logits(player, {"clay"}, "ab") != known
    assert player[0].row_count == networks[0].row_count


def test_endless_names_leave_room_for_a_feature_that_keeps_coming():
    networks, workspaces, reader = (
        network.loaded(network.untrained(0)),
        network.new_workspace(),
        Encoder(1, {}),
    )
    networks[0].grows = True
    for first in range(0, 60_000, 200):
        log = {f"entry {number}" for number in range(first, first + 200)}
        choose(networks, workspaces, np.frombuffer(reader.encode(log, 0, "ab"), TOKEN), 0, 1.0, 0)
    for _ in range(300):
        choose(networks, workspaces, tokens_of("late", "ab"), 0, 1.0, 0)
    assert hashed("view=late") in network.saved(networks[0])["features"]
