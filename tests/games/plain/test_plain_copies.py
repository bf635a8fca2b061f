"""A copy of a plain game shares nothing that changes with the original, least of all its dice."""

import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from functools import partial, reduce
from itertools import cycle
from typing import NamedTuple

import numpy as np
import pytest

from simlab import SimlabError, TurnGame
from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.members import Members
from simlab.adapters.plain.protocol import RULES, Table
from simlab.engine.setup import Setup


class Rolling(TurnGame):
    open_information = True

    def __init__(self, players, settings, chance):
        self.players, self.rolls, self.moves = players, [], 0
        self.roll = self.die(chance)

    def die(self, chance):
        return partial(chance.stream("dice").randrange, 10**9)

    def seat_to_move(self):
        return self.moves // 2 % self.players

    def options(self):
        return ["roll", "wait"]

    def view(self, seat):
        return self.rolls

    def play(self, option):
        self.moves += 1
        if option == "roll":
            self.rolls.append(self.roll())

    def winners(self):
        return [0] if self.moves == 10 else None


def dealt(rules, seed=1, players=2):
    table = Table(rules, Setup("game", players, {}, {}, ()))
    RULES.set_up(table, seed, 0, None)
    RULES.to_move(table)
    return table


def copied(table, key=None):
    copy = Table(table.rules, table.setup)
    RULES.copy(copy, table)
    if key is not None:
        RULES.redraw(copy, 0, key)
    return copy


def next_roll(table):
    RULES.play(table, "roll")
    return table.game.rolls[-1]


def closing_over(stream):
    return lambda: stream.gauss(0, 1)


DICE = {
    "held": Rolling.die,
    "asked for later": lambda game, chance: lambda: chance.stream(f"die {game.moves}").random(),
    "a method": lambda game, chance: chance.stream("dice").random,
    "in a closure": lambda game, chance: closing_over(chance.stream("dice")),
    "its own": lambda game, chance: random.Random(chance.stream("dice").random()).random,
    "numpy": lambda game, chance: partial(
        np.random.Generator.random, np.random.default_rng(chance.stream("dice").getrandbits(99))
    ),
    "a numpy method": lambda game, chance: (
        np.random.default_rng(chance.stream("dice").getrandbits(99)).random
    ),
    "older numpy": lambda game, chance: (
        np.random.RandomState(chance.stream("dice").getrandbits(30)).rand
    ),
}


@pytest.mark.parametrize("die", DICE.values(), ids=DICE)
def test_a_copy_rolls_by_its_key_alone_and_leaves_the_real_dice_be(die):
    rules = type("Game", (Rolling,), {"die": die})
    real, other = dealt(rules), dealt(rules, seed=2)
    rolls = [next_roll(copied(real, key)) for key in range(5)]
    assert rolls == [next_roll(copied(other, key)) for key in range(5)]
    assert len(set(rolls)) == 5
    assert real.game.rolls == []
    assert next_roll(real) == next_roll(dealt(rules))
    copy = copied(real, 1)
    before = RULES.surprises(copy)
    next_roll(copy)
    assert RULES.surprises(copy) > before
    assert next_roll(copied(copy)) == next_roll(copy)


def test_imagined_dice_are_fair():
    stream = copied(dealt(Rolling), 3).chance.stream("dice")
    faces = Counter(stream.randint(1, 6) for _ in range(6000))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert all(900 < count < 1100 for count in faces.values())
    assert np.mean([stream.random() for _ in range(6000)]) == pytest.approx(0.5, abs=0.015)


class Card:
    def __init__(self, name):
        self.name = name


class Suit(Enum):
    RED = 1


@dataclass(slots=True)
class Piece:
    places: list


class Pair(NamedTuple):
    left: list
    right: int


KING = Card("king")


class Cluttered(Rolling):
    def __init__(self, players, settings, chance):
        super().__init__(players, settings, chance)
        self.hand, self.piece = [Card("own"), KING], Piece([1])
        self.boxes = [deque([self.piece], 3), defaultdict(list, a=[1]), Counter("aab"), {Suit.RED}]
        self.pair, self.grid, self.order = Pair([1], 2), np.zeros(2), cycle([0, 1])
        self.piece.places.append(self)

    def options(self):
        return self.hand

    def play(self, option):
        self.hand.remove(option)
        self.boxes[0][0].places.append(next(self.order))
        self.boxes[1]["a"] += self.boxes[1]["b"] + [2]
        self.boxes[2].update("c")
        self.boxes[3].remove(Suit.RED)
        self.pair.left.append(0)
        self.grid += 1


def test_every_kind_of_state_is_copied():
    real = dealt(Cluttered)
    before, copy = contents(real.game), copied(real, 1)
    RULES.play(copy, RULES.option(real, 0))
    assert contents(real.game) == before
    assert copy.game.hand == [KING]
    assert copy.game.piece.places == [1, copy.game, 0]
    RULES.play(real, RULES.option(real, 0))
    assert contents(real.game) == contents(copy.game) != before


def test_a_game_that_cannot_be_copied_is_told_why():
    real = dealt(Rolling)
    real.game.phases = (phase for phase in "ab")
    with pytest.raises(SimlabError, match=r"cannot be copied .* holds a generator"):
        copied(real)


def test_only_chance_is_a_surprise_unless_something_is_hidden():
    hiding = type("Game", (Rolling,), {"redraw": lambda self, seat, random: None})
    for rules, surprises in [(Rolling, 0), (hiding, 1)]:
        copy = copied(dealt(rules), 1)
        RULES.play(copy, "wait")
        assert RULES.surprises(copy) == surprises


@pytest.mark.parametrize(("players", "turns"), [(2, [1, 2, 2, 3]), (1, [2, 3, 4, 5])])
def test_a_turn_ends_when_the_seat_changes_or_with_each_lone_move(players, turns):
    table = dealt(Rolling, players=players)
    for expected in turns:
        RULES.play(table, "wait")
        assert RULES.turns(table) == expected
        RULES.to_move(table)
        assert RULES.turns(table) == expected


def test_the_situation_follows_the_view():
    tables = [dealt(Rolling, seed) for seed in range(3)]
    for table, rolls in zip(tables, ([-1, {"a", "b"}], [-1, {"b", "a"}], [-2]), strict=True):
        table.game.rolls = rolls
    first, same, other = (RULES.situation(table, 0) for table in tables)
    assert first == same != other


@pytest.mark.parametrize(
    "members",
    [
        {"scores": [0, 0], "redraw": True, "plays_for": ["fun"]},
        {"scores": lambda self, seat: 1, "redraw": lambda self: None},
        {"scores": lambda self: {"red": 1, "blue": 2}, "redraw": lambda self, seat, count: None},
        {"scores": property(lambda self: [1, 2]), "open_information": lambda self: True},
        {"scores": lambda self: "00", "open_information": "the board"},
        {"scores": lambda self: self.final},
    ],
)
def test_a_name_used_for_something_else_is_left_alone(members):
    found = Members(type("Game", (Rolling,), {"open_information": False, **members}))
    assert not found.has_scores
    assert not found.can_redraw
    assert not found.plays_for_score(1)


class Space:
    def __init__(self, number):
        self.number, self.links = number, []


@dataclass(slots=True, eq=False)
class SlottedSpace:
    number: int
    links: list


def random_board(picks):
    """Spaces of several kinds, linked at random through containers of several kinds."""
    makers = [Space, lambda number: SlottedSpace(number, [])]
    spaces = [picks.choice(makers)(number) for number in range(picks.randint(1, 30))]
    wrappers = [list, tuple, set, deque, lambda near: dict(enumerate(near)), dict.fromkeys]
    for number, space in enumerate(spaces):
        near = [spaces[number - 1], *picks.sample(spaces, picks.randint(0, min(4, len(spaces))))]
        space.links.append(picks.choice(wrappers)(near))
    return spaces


def reachable(start):
    found, waiting = {}, [start]
    while waiting:
        if (space := waiting.pop()).number not in found:
            links = space.links[0]
            near = [*links, *links.values()] if isinstance(links, dict) else list(links)
            near = [other for other in near if hasattr(other, "links")]
            found[space.number] = space, sorted(other.number for other in near)
            waiting += near
        assert found[space.number][0] is space  # one space has not become two
    return found


@pytest.mark.parametrize("seed", range(40))
def test_a_copy_of_any_linked_board_is_alike_and_apart(seed):
    real, picks = dealt(Rolling), random.Random(seed)
    real.game.start = random_board(picks)[0]
    before, copy = contents(real.game), copied(real, 1)
    ours, theirs = reachable(real.game.start), reachable(copy.game.start)
    assert {n: near for n, (_, near) in ours.items()} == {
        n: near for n, (_, near) in theirs.items()
    }
    assert contents(copy.game) == before
    picks.choice(list(theirs.values()))[0].number = -1
    assert contents(real.game) == before != contents(copy.game)


@pytest.mark.parametrize(
    "link", [lambda on: [on], lambda on: {"next": on}, Piece, partial(Pair, right=1)]
)
def test_a_long_track_is_copied(link):
    real, last = dealt(Rolling), ["end"]
    real.game.track = reduce(lambda on, _: link(on), range(5000), last)
    copy = copied(real, 1)
    last.append("changed")
    assert "changed" in contents(real.game) and "changed" not in contents(copy.game)
