"""A plain game in steps: all of it for a replay, or what one seat may know for a person."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from simlab.adapters.plain.answers import GAME_ERRORS
from simlab.adapters.plain.protocol import Table
from simlab.adapters.plain.view_words import option_in_words, rows_of
from simlab.engine.person import Question
from simlab.engine.setup import Policy
from simlab.prose import counted
from simlab.steps import ENDING, SET_UP, Area, Choice, Panel, Row, Step, Told

_HIDDEN = "This game may hide things, so you learn of other moves only by how your view changes."


def option_values(session: Any) -> list[float]:
    return [session.mind.values[index] for index in range(len(session.state.options))]


class Teller:
    """Follows a session that pauses after its set-up, and after every move."""

    def __init__(self, session: Any, players: Sequence[str], with_table: bool) -> None:
        self._session, self._players, self._with_table = session, players, with_table
        self._table: Table = session.state

    def seating(self) -> list[str]:
        return [f"Seat {seat} is {name}." for seat, name in enumerate(self._players, start=1)]

    def opening(self, subject: int) -> Step:
        told = self.seating()
        if gifts := self._table.gifts:
            told.append(f"Seat {subject + 1} is given {' and '.join(gifts)}.")
        return Step(SET_UP, told, self._areas())

    def last_move(self) -> Step:
        return Step(self._turn_name(self._table.moves), [self._move()], self._areas())

    def ending(self, rounds: int) -> Step:
        table, told = self._table, []
        if table.members.has_sides:
            sides = (f"seat {n + 1}, {table.members.side(table.game, n)}" for n in table.seats)
            told.append(f"Sides: {'; '.join(sides)}.")
        seats = " and ".join(f"seat {seat + 1}" for seat in table.winners)
        ending = f"The win goes to {seats}" if seats else "The game is capped"
        if table.is_lost:
            ending = "The game is lost"
        scores = self._score_areas() if self._with_table else []
        told.append(f"{ending} after {counted(rounds, 'round')}.{self._reason()}")
        return Step(ENDING, told, scores)

    def _reason(self) -> str:
        """Why they won, as far as the scores tell."""
        table = self._table
        scores = table.scores_if_any() if table.winners else None
        others = [score for seat, score in enumerate(scores or ()) if seat not in table.winners]
        if not (scores and others):
            return ""
        own, best = min(scores[seat] for seat in table.winners), max(others)
        if own > best:
            return f" That is for the highest score: {own:g} against {best:g}."
        if own == best:
            return f" The scores are level at {own:g}, so another of the game's rules decides."
        return " That is by a rule of the game, and not for the highest score."

    def _turn_name(self, move: int) -> str:
        table = self._table
        if len(table.seats) == 1:
            return f"Move {move}"
        return f"Turn {table.turns}, seat {table.seat + 1}"

    def _option_words(self) -> list[str]:
        return list(map(str, self._table.options))

    def _move(self) -> Told:
        table, choice, slipped = self._table, self._session.choice, self._session.mind.slipped
        options = self._option_words()
        taken = f"Seat {table.seat + 1} chooses {options[choice]}"
        sequel = f". {table.told or ''}".rstrip()
        if len(options) == 1:
            return taken + sequel
        values = option_values(self._session)
        among = "; ".join(
            option if slipped else f"{option} ({_shown(value)})"
            for option, value in zip(options, values, strict=True)
        )
        line = f"{taken}{' at random' if slipped else ''} among: {among}{sequel}"
        return Choice(line, taken + sequel, options, values, choice, slipped)

    def _areas(self) -> list[Area]:
        if not self._with_table:
            return []
        views = [
            Panel(f"Seat {seat + 1} ({self._players[seat]})", rows, seat=seat)
            for seat in self._table.seats
            if (rows := self._view(seat))
        ]
        seen = [Area("What each seat sees", views)] if views else []
        return [*self._running_scores(), *seen]

    def _view(self, seat: int) -> list[Row]:
        """Empty if it fails: a game need not give a view to a seat that is not to move."""
        with suppress(*GAME_ERRORS):
            return rows_of(self._table.game.view(seat))
        return []

    def _running_scores(self) -> list[Area]:
        """Only where asking for them was seen to change nothing, or nobody else is playing."""
        can_ask = self._table.members.follows_scores or len(self._table.seats) == 1
        return self._score_areas() if can_ask else []

    def _score_areas(self) -> list[Area]:
        scores = self._table.scores_if_any() or []
        rows = [
            Row(f"Seat {seat + 1} ({self._players[seat]})", f"{score:g}")
            for seat, score in enumerate(scores)
        ]
        return [Area("Scores", [Panel("", rows)])] if rows else []


class SeatTeller(Teller):
    """Where anything may be hidden, it tells only what is in the seat's view and options.

    Another seat's move, the game's narration and the scores may all hold secrets. Even who is
    asked to move can give a hand or a role away.
    """

    def __init__(self, session: Any, players: Sequence[str], seat: int) -> None:
        super().__init__(session, players, with_table=True)
        members = self._table.members
        self._seat, self._is_open = seat, members.open_information and not members.redraw
        self._seen: list[Row] = []

    def opening(self, subject: int) -> Step:
        return Step(SET_UP, [] if self._is_open else [_HIDDEN])

    def last_move(self) -> Step:
        if self._is_open:
            return super().last_move()
        table, told = self._table, []
        if table.seat == self._seat and len(table.options) == 1:
            told.append(f"You have one option: {table.options[0]}.")
        return Step("", [*told, *self._changes()])

    def question(self, values_to: Callable[[Policy], Sequence[float]]) -> Question:
        self._seen = rows_of(self._table.game.view(self._seat))
        areas = [Area("Your view", [Panel("", self._seen)])]
        options = list(map(option_in_words, self._table.options))
        if not self._is_open:
            return Question("", options, areas, values_to)
        turn = self._turn_name(self._table.moves + 1)
        return Question(turn, options, [*self._running_scores(), *areas], values_to)

    def _areas(self) -> list[Area]:
        return []

    def _changes(self) -> Iterator[str]:
        seen = self._view_between_turns()
        if self._seen and seen:
            changed = [row for row in seen if row not in self._seen]
            told = "; ".join(f"{row.label}: {row.text}".removeprefix(": ") for row in changed)
            if told:
                yield f"You see: {told}"
        self._seen = seen or self._seen

    def _view_between_turns(self) -> list[Row]:
        """Policies see views only on their turn, so `view` may give the mover's whoever asks."""
        game, seen = self._table.game, self._view(self._seat)
        with suppress(*GAME_ERRORS):
            is_to_move = game.winners() is None and game.seat_to_move() == self._seat
            others = (self._view(seat) for seat in self._table.seats if seat != self._seat)
            if is_to_move or seen not in others:
                return seen
        return []


def _shown(value: float) -> str:
    return "forbidden" if math.isnan(value) else f"{value:.2f}"
