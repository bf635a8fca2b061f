"""Answers the table's requests with the game's own Python, on an ordinary instance of its class."""

import ctypes
import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import FrameType
from typing import Any

import numpy as np

from simlab.adapters.plain import protocol as plain
from simlab.adapters.plain.answers import (
    are_scores,
    checked_winners,
    decision_in,
    failure_in,
    own_rounds,
    wrong_answer,
)
from simlab.compile.fallback import Fallback, own_up_to_slowness
from simlab.compile.games.layout import Layout
from simlab.compile.games.places import line_in_words
from simlab.compile.games.streams import CountedChance
from simlab.compile.games.table import (
    FIRST_STREAM,
    MAX_OPTION_WORDS,
    MAX_TOKENS,
    REDRAWING,
    STREAM_COUNT,
    STREAM_WORDS,
    Request,
    Table,
)
from simlab.compile.games.words import Misfit, Words, text_of, tokens_of, words_of
from simlab.engine.bots import MAX_OPTIONS
from simlab.engine.game import PolicyFailure
from simlab.engine.policy_file import BadValue
from simlab.engine.setup import Source
from simlab.engine.turns import OVER
from simlab.errors import SimlabError

#: Of one request that compiled code has failed at.
_MOST_LINES = 2_000_000
_HAND_OVERS_WORTH_A_NOTICE = 1000
_WORDS = Table.dtype.itemsize // 8


def _place_of(*path: str) -> int:
    return Table.offset_of(*path) // 8


_DEAL, _SEAT, _MOVER, _OPTION_COUNT, _ROUNDS, _REQUEST, _SUBJECT, _POSITION, _OPTIONS = map(
    _place_of,
    (
        *("deal", "seat", "mover", "option_count", "own_rounds"),
        *("request", "subject", "position", "options"),
    ),
)
_IS_HASTY = _place_of("is_hasty")
_TOLD, _TOKENS, _TOLD_WORDS = (_place_of("answer", part) for part in ("count", "tokens", "words"))


class TooHasty(Exception):
    """Compiled rules have failed halfway, at a table that cannot take the move back."""


def _words_at(address: int, count: int) -> Any:
    """The fields of a NumPy record are slow to reach, so a table is read as bare words."""
    return np.frombuffer(memoryview((ctypes.c_int64 * count).from_address(address)), np.int64)


class Interpreter:
    def __init__(self, layout: Layout, blank: plain.Table, code: Source, is_spare: bool) -> None:
        """A spare one is asked only where compiled code has failed."""
        self._layout, self._blank, self._code, self._is_spare = layout, blank, code, is_spare
        self.fallback = Fallback()
        self._hand_overs = 0
        self.rules = self._c_function(self._answer)

    def policy(self, value: Callable[[Any, Any], float]) -> Any:
        def ask(table: Any, option: list[int]) -> float:
            game, chance = self._game_in(table)
            chance.reseed(0)  # a view may hold the dice
            return value(game.view(int(table[_SEAT])), self._option(option))

        return self._c_function(ask)

    def _c_function(self, answer: Callable[[Any, list[int]], float]) -> Any:
        def call(table_at: int, argument_at: int, _dials: int) -> float:
            table = _words_at(table_at, _WORDS)
            try:
                return answer(table, _words_at(argument_at, MAX_OPTION_WORDS).tolist())
            except TooHasty:
                raise
            except (Exception, SystemExit) as error:
                raise PolicyFailure(int(table[_DEAL]), self._explained(error)) from None

        return self.fallback.address(call)

    def _explained(self, error: BaseException) -> str:
        if isinstance(error, BadValue):
            return str(error)
        if isinstance(error, SimlabError):
            return f"{self._code.name}: {error}"
        return failure_in(self._code, error)

    def _answer(self, table: Any, argument: list[int]) -> float:
        if table[_IS_HASTY]:
            raise TooHasty
        try:
            with _counting_lines(self._is_spare):
                self._carry_out(table, argument, *self._game_in(table))
        except Misfit as misfit:
            self._find_the_line(table, argument)
            raise SimlabError(f"{misfit}.") from None
        self._hand_overs += self._is_spare
        if self._hand_overs == _HAND_OVERS_WORTH_A_NOTICE:
            own_up_to_slowness(self._code.name)
        return 1.0

    def _game_in(self, table: Any) -> tuple[Any, CountedChance]:
        layout, fields_end = self._layout, _POSITION + self._layout.size
        chance_end = fields_end + FIRST_STREAM + STREAM_WORDS * table[fields_end + STREAM_COUNT]
        chance = CountedChance(int(table[_DEAL]), table[fields_end:chance_end].tolist())
        if table[_REQUEST] == Request.SET_UP and table[_SEAT] == OVER:
            return object.__new__(layout.rules), chance
        return layout.unpacked(table[_POSITION:fields_end].tolist(), chance), chance

    def _option(self, words: list[int]) -> Any:
        return Words(words).read(self._layout.option, 0)

    def _carry_out(self, table: Any, argument: list[int], game: Any, chance: CountedChance) -> None:
        """It writes the position last, so that a request that fails can be tried again."""
        request, seat, blank = Request(table[_REQUEST]), int(table[_SUBJECT]), self._blank
        match request:
            case Request.SET_UP:
                game.__init__(len(blank.seats), dict(blank.settings), chance)
            case Request.GIVE:
                game.give(seat, text_of(argument[0]))
            case Request.PLAY:
                game.play(self._option(argument))
            case Request.REDRAW:
                game.redraw(seat, chance.numbered(REDRAWING))
            case _:
                self._tell(table, self._asked(game, request, seat, argument))
                return
        words = self._layout.packed(game, chance)
        if request != Request.REDRAW:
            self._say_how_it_stands(table, game)
        table[_POSITION : _POSITION + len(words)] = words

    def _asked(self, game: Any, request: Request, seat: int, argument: list[int]) -> Any:
        members = self._blank.members
        match request:
            case Request.VIEW:
                return game.view(seat)
            case Request.FEATURES:
                return game.features(seat)
            case Request.TAGS:
                return sorted(members.tags(game, self._option(argument)))
            case Request.SIDE:
                return members.side_so_far(game, seat)
            case Request.MEASURES:
                return dict(zip(members.measure_names, members.measures(game, seat), strict=True))
        if not are_scores(scores := game.scores(), len(self._blank.seats)):
            raise wrong_answer(game, "scores", "a number for each seat", scores)
        return scores

    def _say_how_it_stands(self, table: Any, game: Any) -> None:
        seats, winners = self._blank.seats, game.winners()
        table[_ROUNDS] = own_rounds(game)
        self._tell(table, None if winners is None else checked_winners(game, winners, len(seats)))
        if winners is not None:
            return
        table[_MOVER], options = decision_in(game, seats)
        if len(options) > MAX_OPTIONS:
            raise wrong_answer(game, "options", f"{MAX_OPTIONS:,} at most", len(options))
        table[_OPTION_COUNT] = len(options)
        for index, option in enumerate(options):
            try:
                words, start = words_of(self._layout.option, option), index * MAX_OPTION_WORDS
            except Misfit:
                raise wrong_answer(game, "options", "options like its first", option) from None
            table[_OPTIONS + start : _OPTIONS + start + len(words)] = words

    def _tell(self, table: Any, answer: Any) -> None:
        told = list(tokens_of(answer, self._layout.fields))
        if len(told) > MAX_TOKENS:
            raise Misfit(f"a view or an answer may have {MAX_TOKENS:,} parts at most")
        table[_TOLD] = len(told)
        table[_TOKENS : _TOKENS + len(told)] = [token for token, _ in told]
        table[_TOLD_WORDS : _TOLD_WORDS + len(told)] = [word for _, word in told]

    def _find_the_line(self, table: Any, argument: list[int]) -> None:
        """Carries the request out once more, and raises at the line that leaves a misfit."""
        game, chance = self._game_in(table)
        last_lines: list[tuple[str, int]] = []

        def trace(frame: FrameType, event: str, _argument: Any) -> Any:
            if frame.f_globals.get("__name__", "").startswith("simlab."):
                return None
            try:
                self._layout.packed(game, chance, is_whole=False)
            except Misfit as misfit:
                place = line_in_words(*last_lines[-1], self._code)
                raise BadValue(f"The game failed in {place}: {misfit}.") from None
            if event != "call":
                last_lines[:] = [(frame.f_code.co_filename, frame.f_lineno)]
            return trace

        with _tracing(trace), suppress(Misfit):
            self._carry_out(table, argument, game, chance)


@contextmanager
def _tracing(trace: Any) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _counting_lines(is_wanted: bool) -> Any:
    """Compiled code gives up on an endless loop, and Python must not then hang in it."""
    lines = itertools.count()

    def trace(_frame: FrameType, _event: str, _argument: Any) -> Any:
        if next(lines) == _MOST_LINES:
            raise RuntimeError("this has gone on for two million lines, so it may never end")
        return trace

    return _tracing(trace) if is_wanted else nullcontext()
