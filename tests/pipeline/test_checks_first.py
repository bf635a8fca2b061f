"""No run starts on a game that `check` refuses, and what `check` doubts comes with the answer."""

import re
from pathlib import Path
from textwrap import dedent

import pandas as pd
import pytest

import simlab
from simlab.adapters.plain import running
from simlab.adapters.registry import find_game
from simlab.pipeline import checks

RACE = """
from simlab import Setting, TurnGame

class Race(TurnGame):
    name = "race"
    settings = [Setting("rules.map", 7, "Which map.")]
    def __init__(self, players, settings, chance):
        self.map, self.deal, self.places, self.turn = settings["rules.map"], chance.deal, [0, 0], 0
        self.leaps = self.shuffled(chance)
    def shuffled(self, chance): return chance.stream("leaps").sample(range(10), 10)
    def seat_to_move(self): return self.turn % 2
    def options(self): return ["walk", "leap"]
    def view(self, seat): return self.places, self.turn
    def play(self, option):
        self.places[self.turn % 2] += self.leaps[self.turn] if option == "leap" else 4
        self.turn += 1
    def winners(self):
        return [self.places.index(max(self.places))] if self.turn == 10 else None

class Game(Race):
"""
QUICK = ("--games", 40, "--jobs", 1, "--out", "run")


@pytest.fixture
def game(tmp_path, learner_cache):
    def write(members="pass", top=""):
        lines = dedent(members).strip().splitlines()
        (tmp_path / "race.py").write_text(top + RACE + "".join(f"    {line}\n" for line in lines))
        return tmp_path / "race.py"

    return write


@pytest.mark.other_processes
@pytest.mark.parametrize(
    ("top", "members", "complaint"),
    [
        ("", "def redraw(self, seat, random): pass", "keeps something of `self.leaps`"),
        (
            "import random",
            "def shuffled(self, _): return random.seed(4) or random.sample(range(10), 10)",
            "global random numbers",
        ),
        (
            "from random import Random",
            "def shuffled(self, _): return Random(4).sample(range(10), 10)",
            "line 21 (`def shuffled",
        ),
        (
            "import numpy as np",
            "def shuffled(self, _): return np.random.default_rng(4).permutation(10).tolist()",
            "same random numbers in every deal",
        ),
        (
            "import random; LEAPS = random.sample(range(10), 10)",
            "def shuffled(self, _): return LEAPS",
            "at the top of the file",
        ),
        ("", "def scores(self): return [-place for place in self.places]", "lowest score wins"),
    ],
)
def test_check_and_a_run_refuse_alike(top, members, complaint, game, command):
    file = game(members, top)
    for words in (["check", file], ["run", file, *QUICK], ["review", file, *QUICK]):
        done = command(*words)
        assert done.returncode == 2 and complaint in done.stderr
    assert not Path("run").exists()


@pytest.mark.other_processes
def test_a_seed_may_come_from_a_setting_or_from_chance(game, command):
    members = """
    def shuffled(self, chance):
        fixed, drawn = Random(self.map), Random(chance.stream("a").random())
        return fixed.sample(range(10), 5) + drawn.sample(range(10), 5)
    """
    assert command("check", game(members, "from random import Random")).returncode == 0


def test_the_settings_of_a_run_are_checked_too(game, command):
    members = """
    def redraw(self, seat, random):
        if self.map == 7:
            self.leaps = random.sample(range(10), 10)
    """
    assert command("run", game(members), *QUICK, "--set", "rules.map=8").returncode == 2
    assert command("run", game(members), *QUICK).returncode == 0


def test_each_version_is_checked_once(game, play, monkeypatch):
    calls = []
    monkeypatch.setattr(checks, "check_game", lambda *_, **__: calls.append(1) or [])
    for members in ("pass", "pass", "max_moves = 99"):
        play(game(members), games=2)
    assert len(calls) == 2


def test_a_doubt_comes_with_every_form_of_the_answer(game, command):
    file, doubt = game("open_information = True"), "`self.leaps` is dealt at the start"
    assert not find_game(str(file)).can_try_moves_fairly(2)
    done = command("review", file, "--policies", "random", *QUICK)
    for text in (done.stdout, command("summary", "run", "--full").stdout):
        assert doubt in " ".join(text.split())
    assert doubt in Path("run/report.html").read_text()


def test_one_game_repeated_counts_as_one(game, play):
    members = """
    policies = {"leaper": lambda view, option: option == "leap"}
    def shuffled(self, _): return list(range(10))
    """
    run = play(game(members), games=500)
    seats = simlab.win_rates(run).query("by == 'seat'")
    assert run.games_played == 500 and set(seats.deals) == {1}
    assert (seats.low < 0.5).all() and (seats.high > 0.5).all()
    assert simlab.findings(run).empty
    assert play(game(members), precision=0.01).games_played < 10_000
    varied = play(game(members), games=500, set={"policy.all.mistakes": 0.05})
    assert set(simlab.win_rates(varied).query("by == 'seat'").deals) == {500}


@pytest.mark.parametrize("deal", [0, 333])
def test_an_endless_loop_is_stopped_with_its_line_and_deal(deal, game, command, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_FOR_A_RULE", 0.5)
    members = f"""
    def options(self):
        while self.deal == {deal}: pass
        return ["walk", "leap"]
    """
    done = command("run", game(members), "--games", 400, "--jobs", 1)
    assert done.returncode == 2
    assert f"race.py, line 22 (`while self.deal == {deal}: pass`), in deal {deal}" in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_printing_costs_one_notice_and_shows_in_a_replay(jobs, game, command):
    members = """
    def play(self, option):
        if self.deal >= 600: print("Moving", self.turn)
        super().play(option)
    """
    done = command("run", game(members), "--games", 1100, "--jobs", jobs, "--out", "run")
    assert "Moving" not in done.stdout + done.stderr and done.stderr.count("prints") == 1
    told = command("replay", "run", 600, "--trust").stdout
    assert told.count("Moving") == 10 and re.search(r"Printed: Moving 1\nSeat 2 chooses", told)


def test_check_shows_what_is_printed(game, command):
    assert "  Welcome!" in command("check", game(top="print('Welcome!')")).stdout


def test_a_game_may_take_its_class_and_its_pieces_from_other_files(game, command):
    Path("goods.py").write_text("class Good: pass\nPEARL, SHELL = Good(), Good()")
    members = """
    open_information = True
    def shuffled(self, _): return {"walk": goods.SHELL, "leap": goods.PEARL}
    def play(self, option):
        self.places[self.turn % 2] += self.leaps[option] is goods.PEARL
        self.turn += 1
    """
    game(members, "import goods")
    Path("bots.py").write_text("from race import Game\ndef eager(v, o): ...\nclass Bots(Game): ...")
    assert "is a valid game" in command("check", "bots.py").stdout
    command(
        "run",
        "bots.py",
        "--policies",
        "search,random",
        *QUICK,
        "--set",
        "policy.search.simulations=60",
    )
    seats = pd.read_parquet("run/race/players")
    assert seats.query("policy == 'search'").win_share.mean() > 0.85


def test_a_losing_search_does_not_stall_with_a_free_move(game, play):
    members = """
    open_information, max_moves = True, 30
    def shuffled(self, _): return [4, False]
    def options(self): return [*(n for n in (1, 2) if n <= self.leaps[0]), "turn the marker"]
    def view(self, seat): return self.leaps
    def play(self, option):
        if option == "turn the marker":
            self.leaps[1] = not self.leaps[1]
        else:
            self.leaps[0] -= option
            self.turn += 1
    def winners(self): return None if self.leaps[0] else [1 - self.turn % 2]
    """
    run = play(game(members), policies="search", games=8, set={"policy.search.simulations": 60})
    assert set(run.table("games").outcome) == {"won"}


def test_a_slow_check_says_where_it_is(game, command, monkeypatch):
    monkeypatch.setattr("simlab.notices._SECONDS_OF_SILENCE", 0.001)
    assert "Checking race, with 2 players" in command("check", game()).stderr


@pytest.mark.parametrize(
    ("bulls", "is_stray"),
    [
        ([1, 1, 2, 3, 7, 55], True),
        ([1, 1, 2, 3, 7, -55], True),
        ([1, 1, 2, 3, 7, 28], False),
        ([0, 0, 0, 1, 7, 55], False),
        ([1, 1, 2, 3, 55, 55], False),
    ],
)
def test_a_number_far_beyond_its_column_is_doubted(game, tmp_path, bulls, is_stray):
    rows = (f"Ox {place},1,{number}" for place, number in enumerate(bulls))
    (tmp_path / "oxen.csv").write_text("\n".join(["name,copies,bulls", *rows]))
    path = game('card_lists = {"deck": "oxen.csv"}')
    run = simlab.run(path, policies="random", games=4, jobs=1, out=tmp_path / "run")
    doubt = f"The card Ox 5 has {bulls[-1]} in the column 'bulls', and the nearest card has 7."
    assert [one.startswith(doubt) for one in run.plan.games["race"].warnings] == [True] * is_stray
