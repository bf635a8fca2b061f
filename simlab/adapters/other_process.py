"""Plays a game in other processes, where Python goes through a set in another order."""

import ast
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from simlab.adapters.plain.adapter import PlainGame
from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.protocol import random_game
from simlab.adapters.plain.running import running
from simlab.adapters.registry import game_of
from simlab.engine.setup import Setup, Source
from simlab.errors import SimlabError

_HASH_SEEDS = ("1", "2")
_DEALS, _MOST_MOVES = 8, 200
_CURE = "A set has no fixed order: write `sorted(...)` around it, or keep a list."
_WORDS_OF_SETS = ("set", "frozenset", "keys", "hash", "id")
#: These give the same in every process.
_STEADY_MODULES = {
    *("simlab", "__future__", "abc", "bisect", "collections", "copy", "csv", "dataclasses"),
    *("enum", "functools", "heapq", "itertools", "json", "math", "operator", "pathlib", "re"),
    *("statistics", "string", "sys", "types", "typing"),
}
#: One move's options, by their contents and by their words.
Offer = tuple[list[str], list[str]]
#: The options at each move of some random games, and the results of the line-up's own games.
Trace = tuple[list[Offer], str]


def may_vary(code: Sequence[Source]) -> bool:
    """Other processes take a second to start, which a game without sets and the like is spared."""
    own = {file.name.removesuffix(".py") for file in code}
    for node in (node for file in code for node in ast.walk(ast.parse(file.text))):
        word = getattr(node, "id", None) or getattr(node, "attr", None)
        if word in _WORDS_OF_SETS or isinstance(node, ast.Set | ast.SetComp):
            return True
        if not _imported_by(node) <= {*_STEADY_MODULES, *own}:
            return True
    return False


def _imported_by(node: ast.AST) -> set[str]:
    match node:
        case ast.ImportFrom("random", [ast.alias("Random")]):
            return set()
        case ast.ImportFrom(module):
            return {str(module).partition(".")[0]}
        case ast.Import(names):
            return {alias.name.partition(".")[0] for alias in names}
    return set()


def check_in_other_processes(deals: Sequence[tuple[Setup, int]]) -> None:
    """Each set-up is played for so many deals. The game must be one that `game_of` finds."""
    search_path = list(map(os.path.abspath, sys.path))
    with ThreadPoolExecutor() as pool:
        others = pool.map(partial(_traces_elsewhere, deals, search_path), _HASH_SEEDS)
        ours = [_trace(*played) for played in deals]
    for theirs in others:
        for (setup, _), (options, rows), (other_options, other_rows) in zip(
            deals, ours, theirs, strict=True
        ):
            _compare_options(options, other_options)
            if rows != other_rows:
                raise SimlabError(
                    f"with {setup.players} players and '{setup.lineup[0].name}', the same deals "
                    f"give other games in another process. {_CURE} Do not use `hash()` or `id()`, "
                    "and draw no chance at the top of the file."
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
        raise SimlabError(
            f"{problem}: one process is offered {', '.join(own)[:100]}, and another "
            f"{', '.join(other)[:100]}. {_CURE}"
        )


def _traces_elsewhere(
    deals: Sequence[tuple[Setup, int]], search_path: list[str], hash_seed: str
) -> list[Trace]:
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(deals),
        cwd=tempfile.gettempdir(),
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(search_path)},
    )
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SimlabError(f"it fails in another process, as a run's workers would: {last_words}")
    return pickle.loads(done.stdout)


def _trace(setup: Setup, deals: int) -> Trace:
    game, played = game_of(setup), range(min(deals, _DEALS))
    assert isinstance(game, PlainGame)
    with running(game.rules):
        options = [
            ([*map(contents, table.options)], [*map(str, table.options)])
            for deal in (played if setup.lineup[0].name == "random" else ())
            for table in random_game(game.blank_table(setup), deal, _MOST_MOVES)
        ]
    short = game.with_members(max_moves=min(game.rules.max_moves, _MOST_MOVES))
    return options, contents(short.engine(setup).play(0, played, False))


def _answer_the_parent() -> None:
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # what the game prints is no part of the answer
        pickle.dump([_trace(*played) for played in pickle.load(sys.stdin.buffer)], answer)


if __name__ == "__main__":
    _answer_the_parent()
