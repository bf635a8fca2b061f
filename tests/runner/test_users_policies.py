"""A designer's policy: from a file or a function, compiled or not, sound or broken."""

import functools
import math
from collections import Counter

import numba
import numpy as np
import pytest
from runner.support import GAMES, SMALL, TOY, assert_same_rows, offered_command

import simlab
from simlab import SimlabError
from simlab.engine.policy_file import run_module
from simlab.experiment.functions import source_of
from simlab.games.into_the_woods.view import Action

WOODS = GAMES[0]
FEW = {"players": 2, "games": 12, "set": {"rules.max_rounds": 12}}
WEIGHTS = np.array([0.5, 2.0, 1.0])
LIKED = Action.MOVE
WORST = -math.inf
#: Numba cannot compile this line, and it changes nothing.
ONLY_PYTHON = "    repr(object())\n"
VANDAL = """
def value(view, option, scale=2.0):
{prelude}    worth = scale * ((option.action * 7 + view.me + option.{field}) % 5)
    worth += (option.{field} > 1) + (option.{field} > 2) - (option.action > 4)
    view.me = 0
    view.seats[0].{seat_field} = 1
    option.action = 0
    return worth
"""


def weight(action):
    return WEIGHTS[action % len(WEIGHTS)]


def from_notebook(view, option, haste=0.25):
    if option.action == Action.ADVANCE:
        return WORST
    return weight(option.action) + haste * option.steps * (option.action == LIKED)


def written(folder, text, name="mine.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return str(folder / name)


@pytest.mark.parametrize(
    ("game", "field", "seat_field"), [(WOODS, "steps", "level"), (GAMES[1], "points", "keys")]
)
def test_compiled_or_not_and_writing_to_the_view_or_not(
    game, field, seat_field, play, tmp_path, caplog
):
    def played(name, text, jobs=1):
        caplog.clear()
        keys = {"players": 2, "games": 6, "set": (FEW if game == WOODS else SMALL[game])["set"]}
        return play(game, policies=[written(tmp_path / name, text)], jobs=jobs, **keys)

    text = functools.partial(VANDAL.format, field=field, seat_field=seat_field)
    compiled = played("compiled", text(prelude=""))
    assert "interpreted" not in caplog.text
    assert_same_rows(compiled, played("interpreted", text(prelude=ONLY_PYTHON)))
    assert "mine.py cannot be compiled (line 3" in caplog.text and "will take about" in caplog.text
    polite = text(prelude=ONLY_PYTHON).split("    view.me = 0")[0] + "    return worth\n"
    assert_same_rows(compiled, played("polite", polite))


def test_a_plain_games_view_cannot_be_written_to(play, tmp_path):
    def played(name, line):
        text = f"def value(view, option):\n    {line}\n    return 0\n"
        return play(TOY, games=30, policies=[written(tmp_path / name, text)])

    assert_same_rows(played("vandal", "view[0] += 100"), played("polite", "pass"))


def test_a_function_plays_as_its_file_would(play, tmp_path, caplog):
    keys = {**FEW, "players": [2, 3]}  # two arms, so that two processes play
    by_function = play(WOODS, policies=[from_notebook, "human"], **keys)
    assert "interpreted" not in caplog.text
    text = f"""
def value(view, option):
{ONLY_PYTHON}    if option.action == 1:
        return float("-inf")
    return [0.5, 2, 1][option.action % 3] + 0.25 * option.steps * (option.action == 5)
"""
    file = written(tmp_path, text, "from_notebook.py")
    assert_same_rows(by_function, play(WOODS, policies=[file, "human"], jobs=2, **keys))
    assert set(by_function.table("players")["policy"]) == {"from_notebook", "human"}


def test_a_function_is_stored_with_all_that_it_uses():
    from math import sqrt

    from numpy import tanh

    table, bonus, kinds = {"a": (1, [2.5]), Action.MOVE: None}, np.float64(3), {"x", "y"}

    def value(view, option):
        return view + 1

    @functools.cache
    def factorial(n):
        return n * factorial(n - 1) if n else 1

    @numba.njit
    def double(x):
        return 2 * x

    def scaled(x, by=WEIGHTS, then=(WORST,)):
        return max(x * by[1], *then)

    def policy(view, option, *, extra=bonus):
        parts = [+pytest for pytest in (sqrt(view), tanh(option), factorial(4), scaled(view))]
        parts += [table["a"][1][0], len(kinds), Counter("aa")["a"], double(1)]
        return sum(parts) + value(view, option) + extra

    assert run_module(source_of(policy)).value(4, 1) == policy(4, 1)


def test_a_function_that_cannot_be_stored_is_refused(play):
    from random import random

    handle = object()

    def holds(view, option):
        return id(handle)

    def gambles(view, option):
        return random()

    @functools.wraps(weight)
    def decorated(view, option):
        return 1

    for policy, told in (
        (holds, "'handle'"),
        (gambles, "random numbers"),
        (decorated, "decorators"),
        (lambda view, option: 0, "`def`"),
        (functools.partial(from_notebook, haste=1), "`def`"),
    ):
        with pytest.raises(SimlabError, match=told):
            play(WOODS, policies=[policy])


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("raise ValueError('no idea')", "ValueError: no idea"),
        ("return view.seats[view.me + 6].level", "IndexError"),
        ("return 1 / (view.me - view.me)", "ZeroDivisionError"),
        ("return None", "returned None"),
        ("return float('nan')", "returned nan"),
        ("return '3'", "returned '3'"),
    ],
)
def test_a_broken_policy_is_named_with_a_replay(line, told, command, tmp_path):
    text = f"def value(view, option):\n    if view.round_number == 3:\n        {line}\n"
    file = written(tmp_path, text + "    return 0.0\n")
    done = command("run", WOODS, "--policies", file, "--players", 2, "--games", 9, "--out", "a run")
    assert done.returncode == 2
    assert all(part in done.stderr for part in ("Policy 'mine'", "mine.py, line 3", line, told))
    replay = command(*offered_command(done.stderr))
    assert replay.returncode == 0
    before, _, after = replay.stdout.partition("The game stops here.")
    assert "Round 2, seat 2" in before and "In round 3, seat 1" in before and told in after


def test_a_broken_woodlands_policy_is_named_with_a_replay(command, tmp_path):
    file = written(tmp_path, "def value(view, option):\n    return option.gems[view.chapter + 2]\n")
    done = command("run", GAMES[1], "--policies", file, "--games", 3, "--jobs", 1)
    assert done.returncode == 2 and "mine.py, line 2" in done.stderr
    assert "IndexError" in command(*offered_command(done.stderr)).stdout


def test_a_policy_that_breaks_late_keeps_finished_chunks(command, tmp_path):
    text = "def value(view, option):\n    assert view != [16, 16]\n    return option == 'wild'\n"
    flags = ("--players", 2, "--games", 50_000, "--seed", 4, "--jobs", 1, "--out", "run")
    done = command("run", TOY, "--policies", written(tmp_path, text), *flags)
    words = offered_command(done.stderr)
    assert simlab.load(tmp_path / "run").games_played == int(words[2]) // 512 * 512 > 0
    replay = command(*words).stdout
    assert replay.count("Rolls 8.") == 4 and "AssertionError" in replay
