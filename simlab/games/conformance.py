"""The promises that every game must keep for simlab's results to mean anything."""

import copy
import linecache
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from simlab.engine.game import Game, PolicyFailure
from simlab.engine.policy_file import explain, is_shared
from simlab.engine.settings import resolve
from simlab.engine.setup import Policy, Setup, Source
from simlab.engine.tables import OUTCOMES, Named, Optional, Rows, Table
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError
from simlab.games.other_process import check_in_other_processes
from simlab.games.plain.adapter import PlainGame
from simlab.games.plain.answers import GAME_ERRORS, blaming
from simlab.games.plain.redraw_check import check_redraws
from simlab.games.translated.adapter import TranslatedGame, adapt
from simlab.players.roster import dials_of

_SEED = 1
#: A policy that is slow by the game's own account plays only as many games as fit in this.
_SECONDS_PER_SETUP = 0.1
_FEWEST_GAMES = 2
_GUARDED_GAMES = 5
#: A compiled game is set against Python in so many games, and then plays many more by itself.
_COMPARED_GAMES, _COMPILED_PER_GAME = 10, 20
_ADDED_BY_THE_RUNNER = ("game_id", "arm", "players")
_QUESTIONS = ("options", "view", "seat_to_move", "winners")

Tables = dict[str, dict[str, list[Any]]]


class _Broken(Exception):
    pass


def check_game(
    game: Game | type[TurnGame], games: int = 50, tell: Callable[[str], None] = lambda step: None
) -> list[str]:
    """Plays every policy at every player count, and raises `SimlabError` at a broken promise.

    It gives warnings of what is merely doubtful. `tell` hears of each step as it begins.
    """
    if games < _FEWEST_GAMES:
        raise SimlabError(f"Checking a game takes at least {_FEWEST_GAMES} games, not {games}.")
    checked = game if isinstance(game, Game) else _adapted(game)
    if isinstance(checked, TranslatedGame):  # first as the plain game that it also is
        warnings = _check_setups(checked.as_plain(), games, tell)
        _check_compiled(checked, games, tell)
    else:
        warnings = _check_setups(checked, games, tell)
    if isinstance(checked, PlainGame):
        warnings += checked.members.unused()
        if checked is game:  # another process could not load a mere class
            tell("Checking that other processes play the same games.")
            with blaming(checked.code):
                check_in_other_processes(list(_setups(checked)))
    return list(dict.fromkeys(warnings))


def _check_compiled(game: TranslatedGame, games: int, tell: Callable[[str], None]) -> None:
    for setup in _setups(game):
        where = _where(game, setup)
        tell(f"Checking that compiled code plays as Python does: {where}.")
        with _broken_in(where):
            game.compare_with_python(setup, min(games, _COMPARED_GAMES), game.rules.max_moves)
            deals, engines = range(min(games, _COMPARED_GAMES)), game.engines_to_compare(setup)
            ours, theirs = (_as_lists(engine.play(_SEED, deals, True)) for engine in engines)
            if place := _difference(ours, theirs):
                raise _Broken(f"compiled, it gives other rows than in Python ({place}).")
            game.engine(setup).play(_SEED, range(games * _COMPILED_PER_GAME), False)


def _where(game: Game, setup: Setup) -> str:
    return f"{game.title}, with {setup.players} players and '{setup.lineup[0].name}'"


@contextmanager
def _broken_in(where: str) -> Iterator[None]:
    try:
        yield
    except _Broken as broken:
        raise SimlabError(f"{where}: {broken}") from None
    except PolicyFailure as failure:
        problem = f"deal {failure.deal} cannot be played. {failure.explanation}"
        raise SimlabError(f"{where}: {problem}") from None


def _check_setups(checked: Game, games: int, tell: Callable[[str], None]) -> list[str]:
    warnings: list[str] = []
    for setup in _setups(checked):
        affordable = int(_SECONDS_PER_SETUP / checked.seconds_per_game(setup))
        is_default = setup.lineup[0].name == checked.default_policy
        deals = range(games if is_default else min(games, max(_FEWEST_GAMES, affordable)))
        tell(f"Checking {_where(checked, setup)}.")
        with _broken_in(_where(checked, setup)):
            _check_setup(checked, setup, deals)
            if is_default and isinstance(checked, PlainGame):
                warnings += checked.warnings(setup) + _check_copies(checked, setup)
    return warnings


def _adapted(rules: type[TurnGame]) -> Game:
    if not isinstance(rules, type):
        raise SimlabError(f"check_game takes a subclass of simlab.TurnGame, not {rules!r}.")
    # The text serves only to quote a failing line, so a class from a notebook can do without.
    file = getattr(sys.modules.get(rules.__module__), "__file__", None) or rules.__name__
    text = "".join(linecache.getlines(file))
    return adapt(rules, file=Source(Path(file).name, text, "supplied"))


def _setups(game: Game) -> Iterator[Setup]:
    """The default policy in every variant and the others in the first, at each player count."""
    components = game.load_components({})
    axes = game.variants(components)
    variants = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    for name, (source, preset) in game.presets().items():
        if is_shared(source):  # simlab's own players are no part of the game
            continue
        lineup = (_policy(game, name, source, preset),)
        for variant in variants if name == game.default_policy else variants[:1]:
            settings = resolve(game.settings(components), variant)
            for count in game.player_counts:
                yield game.complete(
                    Setup(game.name, count, settings, components, lineup, game.file)
                )


def _policy(game: Game, name: str, source: Source, preset: Mapping[str, Any]) -> Policy:
    dials = dials_of(source, game.dials)
    turned = {key: value for key, value in preset.items() if key != "about"}
    return Policy(name, source, resolve(dials, turned, f"dial of the policy '{name}'"))


def _check_setup(game: Game, setup: Setup, deals: range) -> None:
    engine, declared = game.engine(setup), game.tables
    with _without_global_chance("it", "`chance.stream(name)`"):
        rows = engine.play(_SEED, deals, True)
    _check_columns(declared, rows)
    tables = _as_lists(rows)
    _check_results(tables, setup.players, deals)
    advice = "A game may depend on nothing but its settings, the seed and the deal."
    if place := _difference(tables, _as_lists(game.engine(setup).play(_SEED, deals, False))):
        raise _Broken(f"playing the same deals again gave other rows ({place}). {advice}")
    if isinstance(game, PlainGame):
        for deal in deals[1:_GUARDED_GAMES]:  # the first game of a chunk has its views guarded
            engine.play(_SEED, range(deal, deal + 1), False)
    cut = len(deals) // 3 + 1
    late, early = (_as_lists(engine.play(_SEED, part, True)) for part in (deals[cut:], deals[:cut]))
    joined = {name: {c: early[name][c] + late[name][c] for c in late[name]} for name in late}
    if place := _difference(tables, joined):
        raise _Broken(f"playing the deals in chunks gave other rows ({place}). {advice}")
    told = engine.retell(_SEED, 0).lines
    if not told or told != engine.retell(_SEED, 0).lines:
        raise _Broken(
            "retelling a game must give some lines, and the same ones each time. An option "
            "needs a `str()` that says what it is."
        )
    if isinstance(game, PlainGame):
        _check_questions(game, setup, deals, tables, told)


def _check_copies(game: PlainGame, setup: Setup) -> list[str]:
    if not game.can_redraw:
        return []
    with _without_global_chance("`redraw`", "its argument `random`"):
        try:
            return check_redraws(game.blank_table(setup))
        except SimlabError as error:
            raise _Broken(str(error)) from None
        except GAME_ERRORS as error:
            raise _Broken(f"a redrawn copy failed in {explain(error, game.code)}") from None


@contextmanager
def _without_global_chance(who: str, instead: str) -> Iterator[None]:
    before = _global_chance()
    try:
        yield
    finally:  # this names the cause, where others see only that a game did not repeat
        if _global_chance() != before:
            raise _Broken(
                f"{who} draws on Python's or NumPy's global random numbers, so its games cannot be "
                f"replayed. Take all chance from {instead}."
            )


def _global_chance() -> Any:
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), state[2:]


def _check_columns(declared: Mapping[str, Table], tables: Mapping[str, Rows]) -> None:
    for name, table in declared.items():
        if name not in tables:
            raise _Broken(f"the declared table '{name}' is missing.")
        kinds = {c.name: c.kind for c in table.columns if c.name not in _ADDED_BY_THE_RUNNER}
        for column, kind in {"deal": "int", **kinds}.items():
            if column not in tables[name]:
                raise _Broken(f"the declared column {name}.{column} is missing.")
            values = tables[name][column]
            if isinstance(values, Named) != (kind == "text"):
                raise _Broken(f"the column {name}.{column} is not of its declared kind, {kind}.")
            if len(_as_list(values)) != len(tables[name]["deal"]):
                raise _Broken(f"the column {name}.{column} does not have a value for every row.")


def _check_results(tables: Tables, players: int, deals: range) -> None:
    games, seats = tables["games"], tables["players"]
    seated = list(zip(seats["deal"], seats["seat"], strict=True))
    if games["deal"] != list(deals) or seated != list(product(deals, range(1, players + 1))):
        raise _Broken("there must be one row for each game and for each of its seats, in order.")
    all_shares = np.reshape(seats["win_share"], (len(deals), players))
    for deal, outcome, shares in zip(deals, games["outcome"], all_shares, strict=True):
        winners = np.count_nonzero(shares)
        implied = {0: ("capped", "lost"), 1: ("won",)}.get(int(winners), ("shared",))
        if outcome not in implied or not np.allclose(shares[shares != 0] * winners, 1):
            raise _Broken(
                f"in deal {deal} the win shares {shares.tolist()} do not fit the outcome "
                f"'{outcome}'. Winners split 1 equally, and outcomes are {', '.join(OUTCOMES)}."
            )


def _check_questions(
    game: PlainGame, setup: Setup, deals: range, tables: Tables, told: list[str]
) -> None:
    """Asking a game something more often than the engine does must change nothing."""
    for question in _QUESTIONS:
        pestered = copy.copy(game)
        pestered.rules = _asked_before_each_move(game.rules, question, setup.players)
        engine = pestered.engine(setup)
        try:
            rows = _as_lists(engine.play(_SEED, deals, True))
            unchanged = not _difference(tables, rows) and engine.retell(_SEED, 0).lines == told
        except PolicyFailure:
            unchanged = False
        if not unchanged:
            raise _Broken(
                f"calling `{question}` once more before each move changes or breaks the game. "
                "Only `play` may change the state or draw on chance."
            )


def _asked_before_each_move(rules: type[TurnGame], question: str, players: int) -> type[TurnGame]:
    calls = [(seat,) for seat in range(players)] if question == "view" else [()]

    def play(state: TurnGame, option: Any) -> str | None:
        for arguments in calls:
            getattr(state, question)(*arguments)
        return rules.play(state, option)

    return type(rules.__name__, (rules,), {"play": play})


def _as_lists(tables: Mapping[str, Rows]) -> Tables:
    return {name: {c: _as_list(v) for c, v in rows.items()} for name, rows in tables.items()}


def _as_list(values: Any) -> list[Any]:
    if isinstance(values, Named):
        return [values.names[code] if code >= 0 else None for code in values.codes.tolist()]
    if isinstance(values, Optional):
        pairs = zip(values.values.tolist(), values.present.tolist(), strict=True)
        return [value if present else None for value, present in pairs]
    return np.asarray(values).tolist()


def _difference(tables: Tables, others: Tables) -> str | None:
    """The first column of `others` that differs. They may lack the tables of detail."""
    for name, columns in others.items():
        for column, values in columns.items():
            if values != tables[name][column]:
                return f"{name}.{column}"
    return None
