"""Plays a game in other processes, where Python goes through a set in another order."""

import ast
import os
import pickle
import random
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from simlab.engine.setup import Setup
from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER
from simlab.errors import SimlabError
from simlab.games.plain.adapter import PlainGame
from simlab.games.plain.answers import GAME_ERRORS
from simlab.games.plain.contents import contents
from simlab.games.plain.protocol import RULES, deal_with
from simlab.games.registry import game_of

_HASH_SEEDS = ("1", "2")
_DEALS, _MOST_MOVES = 8, 200
_CURE = "A set has no fixed order: write `sorted(...)` around it, or keep a list."
_WORDS_OF_SETS = ("set", "frozenset", "keys", "hash", "id")
#: One move's options, by their contents and by their words.
Offer = tuple[list[str], list[str]]
#: The options at each move of some random games, and the results of the line-up's own games.
Trace = tuple[list[Offer], str]


class _Varies(SimlabError):
    pass


def may_use_sets(code: str) -> bool:
    """Whether it has anything whose order or value could differ between processes."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return False
    words = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    has_literal = any(isinstance(node, ast.Set | ast.SetComp) for node in nodes)
    return has_literal or not words.isdisjoint(_WORDS_OF_SETS)


def doubt_of_other_processes(setup: Setup) -> str:
    """Empty if they play the same games, or if the game fails, which playing it will explain."""
    try:
        check_in_other_processes([setup])
    except _Varies as error:
        return f"These games cannot be repeated or replayed, since {error}"
    except GAME_ERRORS:
        pass
    return ""


def check_in_other_processes(setups: Sequence[Setup]) -> None:
    """The game must be one that `game_of` finds from a set-up."""
    ours = [_trace(setup) for setup in setups]
    for hash_seed in _HASH_SEEDS:
        theirs = _traces_elsewhere(setups, hash_seed)
        for setup, (options, rows), (other_options, other_rows) in zip(
            setups, ours, theirs, strict=True
        ):
            _compare_options(options, other_options)
            if rows != other_rows:
                raise _Varies(
                    f"with {setup.players} players and '{setup.lineup[0].name}', the same deals "
                    f"give other games in another process. {_CURE} Do not use `hash()` or `id()`."
                )


def _compare_options(ours: list[Offer], theirs: list[Offer]) -> None:
    """Contents may hold a running number, and words a set. So both must differ."""
    for (own_contents, own), (other_contents, other) in zip(ours, theirs, strict=False):
        if own == other or own_contents == other_contents:
            continue
        if sorted(own) == sorted(other):
            problem = "the order of `options()` is not fixed"
        else:
            problem = "the same deal gives another game in another process"
        raise _Varies(
            f"{problem}: one process is offered {', '.join(own)[:100]}, and another "
            f"{', '.join(other)[:100]}. {_CURE}"
        )


def _traces_elsewhere(setups: Sequence[Setup], hash_seed: str) -> list[Trace]:
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(setups),
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SimlabError(f"it fails in another process, as a run's workers would: {last_words}")
    return pickle.loads(done.stdout)


def _trace(setup: Setup) -> Trace:
    game, options = game_of(setup), []
    assert isinstance(game, PlainGame)
    for deal in range(_DEALS):
        table, picks = deal_with(game.blank_table(setup), Chance(0, deal)), random.Random(deal)
        while table.moves < _MOST_MOVES and RULES.to_move(table) != OVER:
            options.append(([*map(contents, table.options)], [*map(str, table.options)]))
            RULES.play(table, picks.choice(table.options))
    return options, contents(game.engine(setup).play(0, range(_DEALS), False))


def _answer_the_parent() -> None:
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # what the game prints is no part of the answer
        setups: Any = pickle.load(sys.stdin.buffer)
        pickle.dump([_trace(setup) for setup in setups], answer)


if __name__ == "__main__":
    _answer_the_parent()
