"""`simlab play`, as a person would type at it."""

import io
import json
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from simlab.play.menu import Menu, plain

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG = (EXAMPLES / "pig.py", "--policies", "hold_at_20", "--set", "rules.goal=20", "--seed", 1)
SECRETS = """
from simlab import TurnGame

def first(view, option):
    return option.endswith("a")

class Secrets(TurnGame):
    name = "secrets"
    player_counts = (3,)
    policies = {"first": first}

    def __init__(self, players, settings, chance):
        self.moves = 0

    def seat_to_move(self):
        return self.moves % 3

    def options(self):
        return [f"secret{self.moves % 3 + 1}{letter}" for letter in "ab"]

    def view(self, seat):
        return VIEW

    def play(self, option):
        self.moves += 1
        FAULT
        return f"It was {option}, and not secret1 or secret3."

    def scores(self):
        return [7770 + self.moves] * 3

    def winners(self):
        return [1] if self.moves == 6 else None
"""
OWN_VIEW = '{"hand": f"secret{seat + 1}\\x1b[2J", "moves": self.moves}'


@pytest.fixture
def typing(command, monkeypatch):
    def play(typed, *words):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        return command("play", *words)

    return play


def secrets(view=OWN_VIEW, fault=""):
    Path("secrets.py").write_text(SECRETS.replace("VIEW", view).replace("FAULT", fault))
    return "secrets.py"


@pytest.mark.parametrize("view", [OWN_VIEW, 'f"secret{self.moves % 3 + 1}"'], ids=["own", "movers"])
def test_only_what_the_seat_may_know_is_shown(typing, view):
    done = typing("hint\ntable\n1\n2\n", secrets(view), "--seat", 2, "--seed", 1)
    playing, _, ending = done.stdout.partition("The end")
    assert set(re.findall(r"secret\d|777", playing)) == {"secret2"} and "\x1b" not in playing
    assert "1) secret2a  (1.000)" in playing
    assert "7776" in ending and "You have won." in ending


def test_mistyped_answers_make_no_move(typing):
    clean = typing("2\n" * 60, *PIG, "--seat", 2).stdout
    messy = typing(b"0\n9\n-1\n\nhol\n\xff\xfe\n1 2\n" + b" HOLD \r\n2.\n" * 30, *PIG, "--seat", 2)
    assert "Did you mean 'hold'?" in messy.stdout and "The end" in clean
    assert re.findall("Seat . chooses.*", messy.stdout) == re.findall("Seat . chooses.*", clean)


def test_options_that_are_numbers_go_by_themselves():
    assert Menu(["2", "5", "6"]).find("2") == 0 and Menu(["2", "5", "6"]).find("1") is None
    mixed = Menu(["3", "1", "pass"])
    assert list(mixed.lines()) == ["  3", "  1", "  2) pass"] and mixed.find("2") == 2
    cards = Menu(["Ferry (cost 2)", "Raft (cost 1)", "Raft (cost 3)"])
    assert [cards.find(plain(typed)) for typed in ("FERRY", "raft", "\uff13")] == [0, None, 2]


@pytest.mark.parametrize(("typed", "how"), [("q\n", "You have left"), ("", "The input has ended")])
def test_an_unfinished_game_is_not_logged(typing, typed, how):
    done = typing(typed, *PIG, "--log", "games.csv")
    assert done.returncode == 0 and how in done.stdout and not Path("games.csv").exists()


def test_ctrl_c_ends_it_quietly(typing, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    done = typing("", *PIG, "--log", "games.csv")
    assert done.returncode == 130 and "nothing is logged" in done.stdout


def test_a_game_that_fails_is_named_with_its_line(typing):
    done = typing("1\n", secrets(fault="assert self.moves < 2"), "--seed", 1)
    assert done.returncode == 2 and "assert self.moves < 2" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("woodlands",), "it has no turns"),
        (("demo.toml",), "not an experiment"),
        ((*PIG, "--seat", 3), "--seat must be from 1 to 2"),
        ((*PIG, "--seat", 0), "--seat must be from 1 to 2"),
        ((*PIG, "--players", 3), "is for 2 players"),
        ((*PIG, "--policies", "random,optimal"), "left for bots"),
        ((*PIG, "--hints-from", "optimul"), "Did you mean 'optimal'"),
        ((*PIG, "--log", "mine.csv"), "not that of a log"),
        ((*PIG, "--log", "mine.csv/log.csv"), "Cannot write"),
    ],
)
def test_mistakes_are_refused_before_the_game(typing, words, cause):
    Path("mine.csv").write_text("game,rounds\n1,5\n")
    done = typing("1\n" * 99, *words)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
    assert Path("mine.csv").read_text() == "game,rounds\n1,5\n"


def test_playtests_reads_the_log_of_any_game(typing, command, play):
    log, wins = Path("games.csv"), 0
    for seed, typed in enumerate(["h\n" + "hold\n" * 50, "roll\n" * 200, "roll\nhold\n" * 50]):
        wins += "You have won" in typing(typed, *PIG, "--seed", seed, "--log", log).stdout
        log.write_text(log.read_text("utf-8-sig").rstrip(), "utf-8-sig")  # as an editor saves it
    run = play(PIG[0], games=10, policies="hold_at_20")
    told = command("playtests", log, "--against", run.path).stdout
    assert f"rules.goal=20, the person won {wins} of 3 games, and took hints in 1." in told
    assert "Bots held all seats but one" in told and "Won or shared by seat 2" in told

    assert "is a log of pig" in typing("", secrets(), "--log", log).stderr
    log.write_text(log.read_text("utf-8-sig").replace("\n2,", "\n1,"))
    assert "give each game its own number" in command("playtests", log).stderr


def test_into_the_woods_is_played_to_the_end_and_logged(typing, command):
    words = ("--players", 3, "--seat", 2, "--policies", "adaptive", "--hints-from", "adaptive")
    words += ("--seed", 4, "--log", "a.csv")
    told = typing("h\n" + "1\n" * 2000, "into-the-woods", *words).stdout
    assert "Stand-ins" in told and "The bot adaptive likes" in told and " over: " not in told
    seat, rounds = map(int, re.search(r"Seat (\d) wins in round (\d+)", told).groups())
    (game,) = json.loads(command("playtests", "a.csv", "--json").stdout)["games"]
    assert (game["seat"], game["winners"], game["rounds"], game["hints"]) == (2, [seat], rounds, 1)
    assert list(pd.read_csv("a.csv")["role"]) == re.findall(r"\) is (\w+), needs", told)
