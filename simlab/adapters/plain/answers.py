"""Checks what a game's methods give, and says where a wrong answer came from."""

import math
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from enum import Enum
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from simlab.engine.game import PolicyFailure
from simlab.engine.policy_file import explain
from simlab.engine.setup import Source
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError, suggestion

#: All that a game's code may raise, short of Ctrl-C. A call of `sys.exit()` must not end simlab.
GAME_ERRORS = (Exception, SystemExit)
_MOST_ROUNDS = 2**62
MAX_OPTIONS = 100_000


@contextmanager
def blaming(code: Source) -> Iterator[None]:
    try:
        yield
    except SimlabError as error:
        raise SimlabError(f"{code.name}: {error}") from None
    except PolicyFailure as failure:
        raise SimlabError(failure.explanation) from None
    except GAME_ERRORS as error:
        raise SimlabError(failure_in(code, error)) from None


def failure_in(code: Source, error: BaseException) -> str:
    return f"The game failed in {explain(error, code)} {_settings_meant(error)}".strip()


def _settings_meant(error: BaseException) -> str:
    """For a key that `settings` lacks, such as "market" for "components.market"."""
    if not isinstance(error, KeyError) or not error.args or not isinstance(error.args[0], str):
        return ""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    key, settings = error.args[0], frame.f_locals.get("settings")
    line = traceback.extract_tb(error.__traceback__)[-1].line or ""
    is_asked_for = f'settings["{key}"]' in line.replace("'", '"')
    if not is_asked_for or not isinstance(settings, dict) or key in settings:
        return ""
    return suggestion(key, map(str, settings))


def wrong_answer(game: TurnGame, method: str, wanted: str, given: Any) -> SimlabError:
    code = getattr(getattr(type(game), method, None), "__code__", None)
    place = f", at line {code.co_firstlineno}," if code else ""
    return SimlabError(f"{method}(){place} must give {wanted}, not {repr(given)[:80]}.")


def options_of(game: TurnGame) -> Sequence[Any]:
    """As they are now: the game may give a list that it goes on to change, such as a hand."""
    options: Any = game.options()
    if type(options) in (list, tuple) and len(options) <= MAX_OPTIONS:
        return tuple(options)
    if options is None:
        return ()
    if isinstance(options, Set | Mapping) or not isinstance(options, Iterable):
        raise wrong_answer(game, "options", "a list, in a fixed order", options)
    most = MAX_OPTIONS + 1  # there may be no end to them
    first = options[:most] if isinstance(options, range) else tuple(islice(options, most))
    if len(first) > MAX_OPTIONS:
        raise SimlabError(
            f"options() gives more than the limit of {MAX_OPTIONS:,} for one move. Split the move "
            "into several smaller choices."
        )
    return first


def decision_in(game: TurnGame, seats: range) -> tuple[int, Sequence[Any]]:
    """The seat to move and its options, in a game that goes on."""
    seat, options = game.seat_to_move(), options_of(game)
    if seat not in seats:
        wanted = f"a seat from 0 to {seats[-1]} while the game goes on"
        raise wrong_answer(game, "seat_to_move", wanted, seat)
    if not options:
        problem = wrong_answer(game, "options", "at least one option, such as a pass", [])
        raise SimlabError(f"the game goes on, but seat {seat} cannot move. {problem}")
    return int(seat), options


def checked_winners(game: TurnGame, winners: Any, players: int) -> list[int]:
    is_list = isinstance(winners, Collection) and not isinstance(winners, str)
    # A yes or no for each seat would pass for the seats 1 and 0.
    if not is_list or any(
        isinstance(seat, bool | np.bool_) or not _is_number(seat) or seat not in range(players)
        for seat in winners
    ):
        wanted = "one or more seats from 0 in a list, or [] if everyone has lost"
        raise wrong_answer(game, "winners", wanted, winners)
    return sorted(set(map(int, winners)))


def own_rounds(game: TurnGame) -> int:
    """0 if the game does not count them."""
    rounds: Any = game.rounds()
    if rounds is None:
        return 0
    if not _is_number(rounds) or not 0 <= rounds < _MOST_ROUNDS or rounds != int(rounds):
        raise wrong_answer(game, "rounds", "a whole number from 0", rounds)
    return int(rounds)


def are_scores(scores: Any, players: int) -> bool:
    if not isinstance(scores, list | tuple | np.ndarray) or len(scores) != players:
        return False
    return all(_is_number(score) and math.isfinite(score) for score in scores)


def side_name(side: Any) -> str | None:
    if isinstance(side, Enum):
        return side.value if isinstance(side.value, str) else side.name
    return side if isinstance(side, str) and side.strip() else None


def is_measurement(value: Any) -> bool:
    """None and NaN say that there is nothing to measure in this game."""
    if value is None or isinstance(value, np.bool_):
        return True
    return _is_number(value) and not math.isinf(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Real)
