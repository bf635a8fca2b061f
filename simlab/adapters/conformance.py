"""The promises that every game must keep for simlab's results to mean anything."""

import linecache
import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

from simlab.adapters.other_process import check_in_other_processes, may_vary
from simlab.adapters.plain.adapter import PlainGame
from simlab.adapters.plain.answers import GAME_ERRORS, blaming
from simlab.adapters.plain.chance_check import fixed_seed
from simlab.adapters.plain.running import running
from simlab.adapters.plain.studied_cards import stray_numbers
from simlab.adapters.registry import adapt, usual_player_counts
from simlab.adapters.translated.adapter import TranslatedGame
from simlab.engine.game import Engine, Game, PolicyFailure
from simlab.engine.policy_file import explain, is_shared
from simlab.engine.settings import resolve
from simlab.engine.setup import Setup, Source
from simlab.engine.tables import OUTCOMES, Named, Optional, Rows, Table
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError
from simlab.players.roster import preset_policy

_SEED = 1
#: Unless a number is asked for, the rules are tried in as many random games as fit in these moves.
#: A game's own policies, which may be slow, play a share of that number.
_MOVES, _SHARE_OF_A_POLICY = 1200, 0.2
#: Where a number is asked for, a policy that is slow by the game's own account has only this long.
_SECONDS_PER_SETUP = 0.1
_FEWEST_GAMES, _MOST_GAMES = 2, 50
#: Games that are played again and again are cut off here. The default policy plays some whole.
_MOST_MOVES = 150
_GUARDED_GAMES, _MOVES_QUOTED = 5, 6
#: The scores are reversed if the lowest wins all of so many games but one.
_DECIDED_GAMES = 12
#: A compiled game is set against Python in so many games, and then plays many more by itself.
_COMPARED_GAMES, _COMPILED_PER_GAME = 10, 20
_ADDED_BY_THE_RUNNER = ("game_id", "arm", "players")
_QUESTIONS = ("options", "view", "seat_to_move", "winners")

Tell = Callable[[str], None]
Tables = dict[str, dict[str, list[Any]]]


class _Broken(Exception):
    pass


def check_game(
    game: Game | type[Any],
    games: int | None = None,
    tell: Tell = lambda step: None,
    like: Setup | None = None,
) -> list[str]:
    """Plays every policy at every player count, and raises `SimlabError` at a broken promise.

    It gives warnings of what is merely doubtful. `tell` hears of each step as it begins. With
    `like`, it plays only that set-up's player count, settings and components.
    """
    if games is not None and games < _FEWEST_GAMES:
        raise SimlabError(f"Checking a game takes at least {_FEWEST_GAMES} games, not {games}.")
    checked = game if isinstance(game, Game) else _adapted(game)
    setups = list(_setups(checked, like))
    if not isinstance(checked, PlainGame):
        _check_setups(checked, setups, games or _MOST_GAMES, tell)
        return []
    plain = checked
    if isinstance(checked, TranslatedGame):  # what cannot be compiled is best told as that
        with _checking(checked, setups[0], tell):
            checked.engine(setups[0]).play(_SEED, range(_FEWEST_GAMES), False)
        plain = checked.as_plain()
    with running(checked.rules):
        if games:
            deals = _check_setups(plain, setups, games, tell)
        else:
            deals = _check_quickly(plain, setups, tell)
        warnings = _check_meanings(plain, setups, tell) + plain.unused(setups[0])
        warnings += stray_numbers(plain.cards(setups[0]))
    if isinstance(checked, TranslatedGame):
        _check_compiled(checked, setups, games or _MOST_GAMES, tell)
    code = [checked.code, *(file for file in setups[0].components.values() if file.is_code)]
    # Another process could not load a mere class.
    if checked is game and checked.code.origin == "supplied" and may_vary(code):
        tell("Checking that other processes play the same games.")
        with blaming(checked.code):
            check_in_other_processes(list(zip(setups, deals, strict=True)))
    return list(dict.fromkeys(warnings))


def unless_usual(game: Game, setup: Setup) -> Setup | None:
    """The set-up without its players and gifts, unless that is how the game comes."""
    components = game.load_components({})
    usual = resolve(game.settings(components), {})
    settings = {**setup.settings, **{k: usual[k] for k in game.ignored_by_learners if k in usual}}
    if setup.components == components and settings == usual:
        return None
    return replace(setup, settings=settings, lineup=())


def _check_compiled(game: TranslatedGame, setups: Sequence[Setup], games: int, tell: Tell) -> None:
    for setup in setups:
        where = _where(game, setup)
        tell(f"Checking that compiled code plays as Python does: {where}.")
        with _broken_in(game, setup):
            game.compare_with_python(setup, min(games, _COMPARED_GAMES), game.rules.max_moves)
            deals, engines = range(min(games, _COMPARED_GAMES)), game.engines_to_compare(setup)
            ours, theirs = (_as_lists(engine.play(_SEED, deals, True)) for engine in engines)
            if place := _difference(ours, theirs):
                raise _Broken(f"compiled, it gives other rows than in Python ({place}).")
            game.engine(setup).play(_SEED, range(games * _COMPILED_PER_GAME), False)


def _where(game: Game, setup: Setup) -> str:
    return f"{game.title}, with {setup.players} players and '{setup.lineup[0].name}'"


@contextmanager
def _broken_in(game: Game, setup: Setup) -> Iterator[None]:
    try:
        yield
    except _Broken as broken:
        raise SimlabError(f"{_where(game, setup)}: {broken}") from None
    except PolicyFailure as failure:
        problem = f"deal {failure.deal} cannot be played. {failure.explanation}"
        moves = _last_moves(game.engine(setup), failure.deal)
        raise SimlabError(f"{_where(game, setup)}: {problem}{moves}") from None


def _last_moves(engine: Engine, deal: int) -> str:
    try:
        engine.retell(_SEED, deal)
    except PolicyFailure as failure:
        lines = failure.told_before.with_prints[-_MOVES_QUOTED:]
        return "\n  ".join([" Just before:", *(line[:200] for line in lines)])
    return ""


def _check_setups(game: Game, setups: Sequence[Setup], games: int, tell: Tell) -> list[int]:
    """Gives how many deals of each it played."""
    played = []
    for setup in setups:
        affordable = max(_FEWEST_GAMES, int(_SECONDS_PER_SETUP / game.seconds_per_game(setup)))
        is_default = setup.lineup[0].name == game.default_policy
        played.append(games if is_default else min(games, affordable))
        with _checking(game, setup, tell):
            _check_setup(game, setup, range(played[-1]))
    return played


def _check_quickly(game: PlainGame, setups: Sequence[Setup], tell: Tell) -> list[int]:
    """As `_check_setups`, in a time that a run can spare."""
    short = game.with_members(max_moves=min(game.rules.max_moves, _MOST_MOVES))
    played, fitting = [], {}
    for setup in setups:
        if setup.players not in fitting:  # `random` comes first
            with _checking(short, setup, tell):
                moves = 1 + len(short.engine(setup).retell(_SEED, 0).steps)
                fitting[setup.players] = max(_FEWEST_GAMES, min(_MOVES // moves, _MOST_GAMES))
                _check_setup(short, setup, range(fitting[setup.players]))
        played.append(max(1, int(_SHARE_OF_A_POLICY * fitting[setup.players])))
        own = game if setup.lineup[0].name == game.default_policy else short
        with _checking(own, setup, tell):
            own.engine(setup).play(_SEED, range(played[-1]), True)
    return played


@contextmanager
def _checking(game: Game, setup: Setup, tell: Tell) -> Iterator[None]:
    tell(f"Checking {_where(game, setup)}.")
    with _broken_in(game, setup), _without_global_chance("it", "`chance.stream(name)`"):
        yield


def _check_meanings(game: PlainGame, setups: Sequence[Setup], tell: Tell) -> list[str]:
    """Whether its chance, its scores and its secrets are what simlab takes them for."""
    warnings: list[str] = []
    doubts: list[str] = []
    own = [setup for setup in setups if setup.lineup[0].name == game.default_policy]
    for setup in [*own[:-1][:1], own[-1]]:  # the fewest players, and the most
        tell(f"Checking the chance and secrets of {game.title}, with {setup.players} players.")
        with _broken_in(game, setup):
            if line := fixed_seed(game.blank_table(setup)):
                raise _Broken(
                    f"{line} gives the same random numbers in every deal. Take all chance from "
                    "`chance.stream(name)`. What is meant to be fixed can take its seed from a "
                    "setting."
                )
            of_copies = _check_copies(game, setup)
        doubts = doubts or of_copies  # other player counts would only say the same again
        warnings += game.warnings(setup)
    if game.members.has_scores and (rivals := [setup for setup in own if setup.players > 1]):
        with _broken_in(game, rivals[0]):
            _check_more_is_better(game, rivals[0])
    return doubts + warnings


def _check_more_is_better(game: PlainGame, setup: Setup) -> None:
    engine, lowest, others, undecided = game.engine(setup), 0, 0, 0
    for deal in count():
        seats = _as_lists(engine.play(_SEED, range(deal, deal + 1), False))["players"]
        scores = seats["score"]
        winning = [score for score, won in zip(scores, seats["won"], strict=True) if won]
        if len(winning) in (0, len(scores)) or None in scores or len(set(scores)) == 1:
            undecided += 1
        elif min(winning) == min(scores) and max(winning) < max(scores):
            lowest += 1
        else:
            others += 1
        if others > 1 or undecided > 2 * (lowest + 1):
            return
        if lowest == _DECIDED_GAMES:
            raise _Broken(
                "the lowest score wins, but simlab's players and its figures on leads take more "
                "for better. Let `scores()` give minus each seat's points."
            )


def _adapted(rules: type[TurnGame]) -> Game:
    if not isinstance(rules, type):
        raise SimlabError(
            f"check_game takes a subclass of simlab.TableGame or TurnGame, not {rules!r}."
        )
    # The text serves only to quote a failing line, so a class from a notebook can do without.
    file = getattr(sys.modules.get(rules.__module__), "__file__", None) or rules.__name__
    text = "".join(linecache.getlines(file))
    return adapt(rules, file=Source(Path(file).name, text, "supplied"))


def _setups(game: Game, like: Setup | None) -> Iterator[Setup]:
    """The default policy in every variant and the others in the first, at each player count."""
    components = game.load_components({})
    axes = game.variants(components)
    variants = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    for name, (source, _) in game.presets().items():
        if is_shared(source):  # simlab's own players are no part of the game
            continue
        lineup = (preset_policy(game, name),)
        if like:
            yield replace(like, lineup=lineup)
            continue
        for variant in variants if name == game.default_policy else variants[:1]:
            settings = resolve(game.settings(components), variant)
            for players in usual_player_counts(game) or game.player_counts:
                yield game.complete(
                    Setup(game.name, players, settings, components, lineup, game.file)
                )


def _check_setup(game: Game, setup: Setup, deals: range) -> None:
    engine = game.engine(setup)
    rows = engine.play(_SEED, deals, True)
    _check_columns({name: game.tables[name] for name in game.tables_logged(setup, True)}, rows)
    tables = _as_lists(rows)
    _check_results(tables, setup.players, deals)
    advice = "A game may depend on nothing but its settings, the seed and the deal."
    if place := _difference(tables, _as_lists(game.engine(setup).play(_SEED, deals, False))):
        raise _Broken(f"playing the same deals again gave other rows ({place}). {advice}")
    # The first game of a chunk has its views guarded, so a plain game gets several short ones.
    cuts = [*deals[:_GUARDED_GAMES]] if isinstance(game, PlainGame) else [0, len(deals) // 3 + 1]
    chunks = [range(*ends) for ends in pairwise([*cuts, len(deals)])]
    parts = [_as_lists(engine.play(_SEED, chunk, True)) for chunk in reversed(chunks)][::-1]
    joined = {
        name: {column: [v for part in parts for v in part[name][column]] for column in columns}
        for name, columns in tables.items()
    }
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
    with _without_global_chance("`redraw`", "its argument `random`"):
        try:
            return game.check_secrets(game.blank_table(setup))
        except SimlabError as error:
            raise _Broken(str(error)) from None
        except GAME_ERRORS as error:
            raise _Broken(f"a redrawn copy failed in {explain(error, game.code)}") from None


@contextmanager
def _without_global_chance(who: str, instead: str) -> Iterator[None]:
    # One draw each, so that a game that seeds them itself cannot leave them as they were.
    random.random()
    np.random.random()
    before = _global_chance()
    try:
        yield
    finally:  # this names the cause, where others see only that a game did not repeat
        if _global_chance() != before:
            raise _Broken(
                f"{who} draws on Python's or NumPy's global random numbers, so its games either "
                f"cannot be replayed or, with a seed, are all alike. Take all chance from "
                f"{instead}."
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

    def is_changed_by(*questions: str) -> bool:
        play = _asking_before_each_move(game.rules, questions, setup.players)
        engine = game.with_members(play=play).engine(setup)
        try:
            rows = _as_lists(engine.play(_SEED, deals, False))
            return bool(_difference(tables, rows)) or engine.retell(_SEED, 0).lines != told
        except PolicyFailure:
            return True

    if is_changed_by(*_QUESTIONS):
        question = next(filter(is_changed_by, _QUESTIONS), "`, `".join(_QUESTIONS))
        raise _Broken(
            f"calling `{question}` once more before each move changes or breaks the game. "
            "Only `play` may change the state or draw on chance."
        )


def _asking_before_each_move(
    rules: type[TurnGame], questions: Sequence[str], players: int
) -> Callable[[TurnGame, Any], str | None]:
    def play(state: TurnGame, option: Any) -> str | None:
        for question in questions:
            for arguments in [(seat,) for seat in range(players)] if question == "view" else [()]:
                getattr(state, question)(*arguments)
        return rules.play(state, option)

    return play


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
