"""Every game passes one conformance suite, broken games fail it, and the examples get the known
figures of their games."""

import random
import shutil
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from harness.engines import engine_for, is_near_rate, play
from harness.workspace import edit

from simlab import SimlabError, TurnGame, check_game
from simlab.adapters.plain.adapter import PlainGame
from simlab.adapters.registry import BUILT_IN, find_game
from simlab.engine.game import Retelling
from simlab.engine.setup import Source
from simlab.engine.tables import Named

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG, TIC_TAC_TOE = str(EXAMPLES / "pig.py"), str(EXAMPLES / "tic_tac_toe.py")
CANT_STOP = str(EXAMPLES / "cant_stop.py")
#: With fewer, no option could overrule the policy's favourite.
FEWEST_ROLLOUTS = 2


@pytest.mark.other_processes
@pytest.mark.parametrize(
    "name", [*BUILT_IN, TIC_TAC_TOE, CANT_STOP], ids=lambda name: Path(name).stem
)
def test_the_game_keeps_its_promises(name, monkeypatch):
    game = find_game(name)
    presets = {
        policy: (source, {**dials, "rollouts": FEWEST_ROLLOUTS} if "rollouts" in dials else dials)
        for policy, (source, dials) in game.presets().items()
    }
    monkeypatch.setattr(game, "presets", lambda: presets)
    check_game(game, games=10)


def test_pig_keeps_its_promises(tmp_path):
    """With a low goal, since each process of the check solves the game anew."""
    pig = shutil.copy(PIG, tmp_path / "pig.py")
    edit(pig, '"rules.goal", 100', '"rules.goal", 30')
    check_game(find_game(str(pig)), games=10)


class Race(TurnGame):
    """A sound game, for the classes below to break."""

    name = "race"
    player_counts = (2, 3)

    def __init__(self, players, settings, chance):
        self.dice, self.places, self.moves = chance.stream("dice"), [0] * players, 0

    def seat_to_move(self):
        return self.moves % len(self.places)

    def options(self):
        return [2, 6]

    def view(self, seat):
        return self.places[seat]

    def roll(self, sides):
        return self.dice.randint(1, sides)

    def play(self, option):
        self.places[self.seat_to_move()] += self.roll(option)
        self.moves += 1

    def winners(self):
        return [seat for seat, place in enumerate(self.places) if place >= 20] or None


class GlobalRandom(Race):
    def roll(self, sides):
        return random.randint(1, sides)


class GlobalNumPyRandom(Race):
    def roll(self, sides):
        return np.random.randint(1, sides + 1)


class DiceKeptBetweenGames(Race):
    shared_dice = random.Random(1)

    def roll(self, sides):
        return self.shared_dice.randint(1, sides)


class ViewMoves(Race):
    def view(self, seat):
        self.places[seat] += 1


class OptionsRoll(Race):
    def options(self):
        return [2, 1 + self.roll(6)]


class NumberedMoves(Race):
    numbers = count()

    def play(self, option):
        super().play(option)
        return f"Move {next(self.numbers)}."


class StuckWithThree(Race):
    def options(self):
        return [] if len(self.places) == 3 else [2, 6]


class WinnerFromOne(Race):
    def winners(self):
        return (found := super().winners()) and [seat + 1 for seat in found]


class FaultyPolicy(Race):
    policies = {"faulty": lambda view, option: 1 / view, "bold": lambda view, option: option}


def test_a_sound_class_passes():
    check_game(Race)


@pytest.mark.parametrize(
    ("game", "complaint"),
    [
        (GlobalRandom, "global random numbers"),
        (GlobalNumPyRandom, "global random numbers"),
        (DiceKeptBetweenGames, "two different games .* keep nothing from one game"),
        (ViewMoves, "calling `view`"),
        (OptionsRoll, "calling `options`"),
        (NumberedMoves, "retelling"),
        (StuckWithThree, "with 3 players .* cannot move"),
        (WinnerFromOne, "seats from 0"),
        (FaultyPolicy, r"'faulty'.* test_conformance\.py, line \d+.*: ZeroDivisionError"),
        (int, "subclass of simlab.TableGame or TurnGame"),
        ("race", "subclass of simlab.TableGame or TurnGame"),
    ],
)
def test_a_broken_class_is_caught(game, complaint):
    with pytest.raises(SimlabError, match=complaint):
        check_game(game)


class Tampered(PlainGame):
    """The sound game, with something done to the rows that its engine gives."""

    def __init__(self, tamper):
        super().__init__(Race, "race", Source("race.py", "", "supplied"), False, {})
        self.tamper = tamper

    def engine(self, setup):
        engine = super().engine(setup)
        honest = engine.play

        def tampered(*arguments):
            tables = honest(*arguments)
            self.tamper(tables)
            return tables

        engine.play = tampered
        return engine


def changing(table, column, change):
    return lambda tables: tables[table].update({column: change(tables[table][column])})


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda tables: tables.pop("players"), "table 'players' is missing"),
        (lambda tables: tables["games"].pop("rounds"), "column games.rounds is missing"),
        (changing("games", "rounds", lambda rounds: rounds[1:]), "a value for every row"),
        (changing("games", "outcome", lambda outcome: outcome.codes), "declared kind"),
        (changing("players", "seat", lambda seat: seat - 1), "each of its seats"),
        (changing("players", "win_share", lambda share: share / 2), "win shares"),
        (changing("games", "outcome", lambda o: Named(o.codes + 2, o.names)), "'capped'"),
        (changing("games", "rounds", np.cumsum), r"in chunks gave other rows \(games.rounds\)"),
    ],
)
def test_a_broken_engine_is_caught(tamper, complaint):
    with pytest.raises(SimlabError, match=complaint):
        check_game(Tampered(tamper))


def test_an_engine_that_remembers_earlier_games_is_caught():
    calls = count()
    with pytest.raises(SimlabError, match="same deals again gave other rows"):
        check_game(Tampered(changing("games", "rounds", lambda rounds: rounds + next(calls))))


def test_an_engine_that_retells_nothing_is_caught():
    class Silent(Tampered):
        def engine(self, setup):
            engine = super().engine(setup)
            engine.retell = lambda seed, deal: Retelling()
            return engine

    with pytest.raises(SimlabError, match="retelling"):
        check_game(Silent(lambda tables: None))


def test_optimal_pig_is_solved_to_the_published_figure():
    pig = sys.modules[find_game(PIG).rules.__module__]
    assert pig.win_chances(100)[0, 0, 0] == pytest.approx(0.5306, abs=5e-5)


@pytest.mark.parametrize(("goal", "games", "rate"), [(100, 1500, 0.5306), (2, 4000, 6 / 7)])
def test_the_first_optimal_player_wins_pig_at_the_known_rate(goal, games, rate):
    seats = play(engine_for(PIG, 2, ["optimal"], {"rules.goal": goal}), games)["players"]
    assert is_near_rate(seats.query("seat == 1").win_share.mean(), rate, games)


def test_holding_at_twenty_does_what_it_says():
    lines = engine_for(PIG, 2, ["hold_at_20"]).retell(1, 0).lines
    held = [lines[n - 1] for n, line in enumerate(lines) if "chooses hold" in line]
    assert held
    assert all(20 <= int(line.rstrip(".").split()[-1]) <= 25 for line in held)


def test_random_tic_tac_toe_ends_as_often_each_way_as_is_known():
    games = 10_000
    seats = play(engine_for(TIC_TAC_TOE, 2), games)["players"]
    first = seats.query("seat == 1").win_share.value_counts(normalize=True)
    assert is_near_rate(first[1], 0.585, games)
    assert is_near_rate(first[0], 0.288, games)
    assert is_near_rate(first[0.5], 0.127, games)


def test_the_rule_of_28_takes_its_published_number_of_turns():
    turns = play(engine_for(CANT_STOP, 1, ["rule_of_28"]), 1000)["games"]["rounds"]
    assert turns.mean() == pytest.approx(10.74, abs=3 * turns.sem())
