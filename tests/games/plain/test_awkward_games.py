"""Games that are valid but easy to misplay, and games with a mistake that could go unseen."""

import json
from textwrap import dedent

import pytest

import simlab
from simlab.adapters.plain import protocol

PICK = """
import sys
from collections import defaultdict
from simlab import TurnGame

class Pick(TurnGame):
    '''Each seat plays two of its three cards, and the higher sum wins.'''
    name = "pick"
    def __init__(self, players, settings, chance):
        self.players, self.turn, self.dice = players, 0, chance.stream("dice")
        self.hands = [self.dice.sample(range(1, 99), 3) for _ in range(players)]
        self.played = [[] for _ in range(players)]
    def seat_to_move(self): return self.turn % self.players
    def options(self): return self.hands[self.seat_to_move()]
    def view(self, seat): return self.played[seat]
    def play(self, option):
        self.hands[self.seat_to_move()].remove(option)
        self.played[self.seat_to_move()].append(option)
        self.turn += 1
        return f"Played {option}."
    def winners(self):
        sums = list(map(sum, self.played))
        return [sums.index(max(sums))] if self.turn == 2 * self.players else None

class Game(Pick):
"""
NEIGHBOUR = """
player_counts = (6, 8)
policies = {"giver": lambda view, option: option}
policies |= dict.fromkeys("abcdefg", lambda view, option: -option)
def options(self): return [0, 1]
def play(self, option):
    self.played[self.turn] = option
    self.turn += 1
def winners(self):
    if self.turn == self.players:
        return [seat for seat in range(self.players) if self.played[seat - 1]] or [0]
"""
KNOCKOUT = """
player_counts = (3,)
ORDER = [0, 1, 2, 1, 2, 1, 2, 1]
def seat_to_move(self): return self.ORDER[self.turn]
def play(self, option): self.turn += 1
def winners(self): return [2] if self.turn == len(self.ORDER) else None
"""


@pytest.fixture
def game(tmp_path):
    """The file of a game that differs from Pick in these members."""

    def write(members="pass"):
        lines = dedent(members).splitlines()
        (tmp_path / "pick.py").write_text(PICK + "".join(f"    {line}\n" for line in lines))
        return tmp_path / "pick.py"

    return write


def as_if_released(run):
    path = run.path / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["simlab_version"] = "0.1.0"
    for arm in manifest["games"]["pick"]["arms"]:
        del arm["seatings"]
    path.write_text(json.dumps(manifest))


@pytest.mark.parametrize("players", [6, 8])
def test_identical_policies_win_alike_at_a_large_table(players, game, play):
    policies = ["giver", *"abcdefg"][:players]
    run = play(game(NEIGHBOUR), players=players, policies=policies, games=1000)
    rates = simlab.win_rates(run).query("by == 'policy' and group != 'giver'").estimate
    assert rates.tolist() == pytest.approx([1 / (players - 1)] * (players - 1), abs=0.008)


def test_an_older_run_of_a_large_table_is_warned_of(game, play, command):
    run = play(game(NEIGHBOUR), players=6, policies=["giver", *"abcde"], games=10)
    assert "equally often" not in command("summary", run.path).stdout
    as_if_released(run)
    assert "Play a multiple of 720 games" in command("summary", run.path).stdout


def test_rounds_go_on_without_the_first_seat(game, play):
    assert set(play(game(KNOCKOUT), games=2).table("games").rounds) == {4}


def test_a_run_that_miscounted_rounds_opens_and_names_its_version(game, command, monkeypatch):
    words = ("run", game(KNOCKOUT), "--jobs", 1, "--out", "old", "--games")
    with monkeypatch.context() as patch:
        patch.setattr(protocol, "max", lambda turns: turns[0], raising=False)
        command(*words, 4)
    as_if_released(run := simlab.load("old"))
    assert set(run.table("games").rounds) == {1} and not simlab.load("old").partial
    for done in (command("replay", "old", 0, "--trust"), command(*words, 8, "--resume")):
        assert done.returncode == 2 and "made by simlab 0.1.0" in done.stderr


def test_options_may_be_the_hand_itself(game, play, command):
    assert command("check", game()).returncode == 0
    told = command("replay", play(game(), games=1).path, 0, "--trust").stdout
    moves = [line.split() for line in told.splitlines() if " chooses " in line]
    assert [words[3] + "." for words in moves] == [words[-1] for words in moves]
    assert [" ".join(words).count("(0.00)") for words in moves] == [3, 3, 2, 2]


def test_a_policy_that_changes_the_game_is_named(game, command):
    file = game("policies = {'tryer': lambda view, option: view.append(option) or sum(view)}")
    for verb in (("check", file), ("run", file, "--jobs", 1)):
        done = command(*verb)
        assert done.returncode == 2 and "Policy 'tryer' writes to its view" in done.stderr


@pytest.mark.parametrize(
    "members",
    [
        """
        policies = {'tryer': lambda view, option: view.append(option) or option}
        def view(self, seat): return list(self.played[seat])
        """,
        """
        policies = {'looker': lambda view, option: view[option] + option}
        def view(self, seat): return vars(self).setdefault("seen", defaultdict(int))
        """,
    ],
)
def test_harmless_writing_is_allowed(members, game, play):
    assert play(game(members), games=2).games_played == 2


@pytest.mark.other_processes
def test_check_and_run_find_options_in_the_order_of_a_set(game, command):
    members = """
    def options(self): return list({"fig", "plum", "apple", "cherry", "apricot"})
    def play(self, option): self.turn += 1
    """
    for words in (("check", game(members)), ("run", game(members), "--games", 4, "--jobs", 1)):
        done = command(*words)
        assert done.returncode == 2 and "the order of `options()` is not fixed" in done.stderr


@pytest.mark.parametrize(
    ("members", "told"),
    [
        ("def play(self, option): sys.exit()", "line 26 (`def play(self, option): sys.exit()`)"),
        ("def view(self, seat): sys.exit(0)", "line 26 (`def view"),
        ("def __init__(self, *_): sys.exit('Bye')\nopen_information = True", "SystemExit: Bye"),
        ("def measures(self, seat): sys.exit()", "line 26 (`def measures"),
        *(
            (
                f"def rounds(self): return {value}",
                f"rounds(), at line 26, must give a whole number from 0, not {shown}.",
            )
            for value, shown in [
                ("2.9", 2.9),
                ("1e999", "inf"),
                ("1e999 * 0", "nan"),
                ([1], [1]),
                (-1, -1),
            ]
        ),
        ("def options(self): return {1, 2}", "options(), at line 26, must give a list"),
        (
            "def seat_to_move(self): return None\ndef options(self): return [1]",
            "seat_to_move(), at line 26",
        ),
        ("def winners(self): return 0", "winners(), at line 26"),
    ],
)
def test_a_mistake_is_told_with_its_line(members, told, game, command):
    for words in (("check", game(members)), ("run", game(members), "--jobs", 1)):
        done = command(*words)
        assert (done.returncode, done.stdout) == (2, "")
        assert "pick.py" in done.stderr and told in done.stderr
