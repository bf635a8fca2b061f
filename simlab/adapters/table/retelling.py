"""A table game in words and panels: all of it for a replay, or what one seat may know."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from simlab.adapters.plain.card import Card
from simlab.adapters.plain.protocol import Table, random_game
from simlab.adapters.plain.retelling import Teller
from simlab.adapters.plain.view_words import option_in_words, value_in_words
from simlab.adapters.table.cards import SeenPile, in_words
from simlab.adapters.table.grid import Grid
from simlab.adapters.table.pile import Pile
from simlab.adapters.table.referee import DECLINE, Question
from simlab.adapters.table.turn_rules import TurnRules
from simlab.adapters.table.views import (
    SPECTATOR,
    Move,
    moves_of,
    seen,
    seen_pile,
    words_of,
)
from simlab.engine.person import Question as AskedOfAPerson
from simlab.engine.setup import Policy
from simlab.prose import counted
from simlab.steps import SET_UP, Area, Choice, Panel, Row, Step, TextOnly, Token

_LONGEST_VALUE = 300
_DEALS_PROBED, _MOVES_PROBED = 12, 150
_NOT_ON_THE_TABLE = {
    *("me", "rivals", "round", "prompt", "about", "chosen", "latest_action", "latest_choice"),
    *("cards", "seat", "settings"),
}


class TableTeller(Teller):
    """For a spectator, who sees every card."""

    _seat = SPECTATOR

    def __init__(self, session: Any, players: Sequence[str], with_table: bool) -> None:
        super().__init__(session, players, with_table)
        self._attributes: dict[tuple[int | None, str], str] = {}
        self._turn = self._next_turn = ""
        #: What a block of sealed choices keeps from the seat, until it ends.
        self._held: list[str] | None = None

    @property
    def _rules(self) -> TurnRules:
        assert isinstance(self._table.game, TurnRules)
        return self._table.game

    def opening(self, subject: int) -> Step:
        referee = self._rules.referee
        referee.events, referee.on_event = [], self._as_it_stands
        step = super().opening(subject)
        return step._replace(told=[*step.told, *self._news()])

    def last_move(self) -> Step:
        turn, move = self._turn_name(self._table.moves), self._move()
        if isinstance(move, Choice) and len(set(move.values)) == 1:
            move = move._replace(line=f"{move.deed[:-1]}, of {len(move.options)} equal options.")
        return Step(turn, [move, *self._news()], self._areas())

    def _option_words(self) -> list[str]:
        question = (self._rules.referee.events or [])[0][1]
        return [_move_words(move, question) for move in self._table.options]

    def _as_it_stands(self, event: tuple[Any, ...]) -> tuple[Any, ...]:
        """Piles get their names, and options their words, before the table changes again."""
        game, (kind, *details) = self._rules.referee.game, event
        if kind in ("chose", "forced"):
            return kind, details[0], moves_of(details[0])[details[1]]
        if kind in ("turn", "round"):
            return kind, *details, self._changes()
        if kind == "rolled" or not (details and isinstance(details[0], Pile)):
            return event
        names = dict(_pile_names(game))
        return kind, *(names.get(id(d), "the side") if isinstance(d, Pile) else d for d in details)

    def _turn_name(self, move: int) -> str:
        return self._next_turn or super()._turn_name(move)

    # What has happened since the last step.

    def _news(self) -> list[str]:
        referee = self._rules.game._referee
        events, referee.events = referee.events, []
        lines: list[str] = []
        for kind, *details in _merged(events):
            if kind in ("turn", "round"):  # what has changed belongs to the turn before
                lines += details.pop()
            told = getattr(self, f"_on_{kind}")(*details)
            if told and self._held is not None:
                self._held.append(told)
            elif told:
                lines += told.split("\n") if kind == "unsealed" else [told]
        return [*lines, *self._changes()]

    def _sees(self, seats: int) -> bool:
        return self._seat == SPECTATOR or bool(seats >> self._seat & 1)

    def _on_moved(self, source: str, cards: list[Any], seen_by: list[int], to: str) -> str:
        shown = [card for card, seats in zip(cards, seen_by, strict=True) if self._sees(seats)]
        words = [in_words(sorted(shown, key=str))] if shown else []
        if len(shown) < len(cards):
            words.append(counted(len(cards) - len(shown), "card"))
        return f"From {source} to {to}: {' and '.join(words)}."

    def _on_shuffled(self, pile: str) -> str:
        return f"Shuffled: {pile}."

    def _on_shown(self, pile: str, cards: list[Any], seats: int) -> str:
        lookers = [f"seat {seat + 1}" for seat in self._table.seats if seats >> seat & 1]
        who = "everyone" if len(lookers) == len(self._table.seats) else " and ".join(lookers)
        what = in_words(cards) if self._sees(seats) else counted(len(cards), "card")
        return f"Shown to {who}, of {pile}: {what or 'nothing'}."

    def _on_passed(self, _pile: str, before: Any, after: Any) -> str:
        return f"Seat {before.seat + 1} passes its cards to {after}."

    def _on_rolled(self, dice: Pile | None, faces: list[Any]) -> str:
        """New dice are rolled before they are given to their owner, so that is looked up now."""
        is_seen = dice is None or self._sees(dice._viewers)
        what = ", ".join(map(words_of, faces)) if is_seen else "unseen"
        whose = f" for {dice._owner}" if dice and dice._owner else ""
        return f"Rolled{whose}: {what}." if faces else ""

    def _on_picked(self, name: str, seat: int | None, items: list[str]) -> str:
        return (
            f"{'The' if seat is None else f'Seat {seat + 1} gets the'} {name}: {', '.join(items)}."
        )

    def _on_said(self, text: str) -> str:
        return text

    def _on_turn(self, player: Any) -> str:
        number = self._turn or f"Turn {player.turns_taken}"
        self._next_turn = f"{number}, {player}"
        return TextOnly(f"{self._next_turn}.")

    def _on_round(self, number: int) -> str:
        self._turn = self._next_turn = f"Round {number}"
        return TextOnly(f"Round {number} begins.")

    def _on_chose(self, question: Question, move: Move) -> str:
        return ""  # the step begins with it

    def _on_forced(self, question: Question, move: Move) -> str:
        return f"Seat {question.player.seat + 1} has one option: {move}."

    def _on_begun(self) -> str:
        return ""

    _on_sealed = _on_unsealed = _on_begun

    def _changes(self) -> list[str]:
        """Piles tell of themselves. Other attributes are compared with what was last told."""
        now = {
            (panel.seat, row.label): row.text.replace("\n", " / ")
            for panel in self._panels()
            for row in panel.rows
            if not isinstance(row.text, _OfAPile)
        }
        before, self._attributes = self._attributes, now
        changed = [key for key, text in now.items() if before.get(key, text) != text]
        return [
            f"Now{'' if seat is None else f', for seat {seat + 1}'}: "
            + "; ".join(f"{key[1]} {now[key][:_LONGEST_VALUE]}" for key in keys)
            + "."
            for seat, keys in groupby(changed, itemgetter(0))
        ]

    # The table.

    def _panels(self) -> list[Panel]:
        game = self._rules.game
        table, *players = (
            {
                name: seen(value, SPECTATOR)
                for name, value in vars(holder).items()
                if name != "settings"
            }
            for holder in (game, *game.players)
        )
        return self._panels_of(table, players)

    def _panels_of(
        self, table: Mapping[str, Any], players: Sequence[Mapping[str, Any]]
    ) -> list[Panel]:
        panels = [Panel("", list(_rows(table)))]
        for seat, own in enumerate(players):
            title = f"Seat {seat + 1} ({self._players[seat]})"
            panels.append(Panel(title, list(_rows(own)), seat=seat))
        return panels

    def _table_areas(self) -> list[Area]:
        table, *players = self._panels()
        return [*[Area("The table", [table])] * bool(table.rows), Area("The players", players)]

    def _areas(self) -> list[Area]:
        return [*self._running_scores(), *self._table_areas()] if self._with_table else []


class SeatTeller(TableTeller):
    """For a person. That a rival was asked at all may give its hand away, so is not told."""

    def __init__(self, session: Any, players: Sequence[str], seat: int) -> None:
        super().__init__(session, players, with_table=False)
        self._seat, self._open_actions = seat, _open_actions(self._table)

    def opening(self, subject: int) -> Step:
        told = super().opening(subject).told
        return Step(SET_UP, told[len(self._players) :])

    def last_move(self) -> Step:
        return Step("", self._news())

    def question(self, values_to: Callable[[Policy], Sequence[float]]) -> AskedOfAPerson:
        options = [
            f"{move.action} {option_in_words(move.choice)}"
            if type(move.choice) is Card
            else str(move)
            for move in self._table.options
        ]
        view, areas = self._rules.view(self._seat), self._table_areas()
        about, chosen = view[-6], view[-5] or ()  # whatever names they have had to take
        rows = [Row("about", words_of(about))] * (about is not None)
        rows += [Row("chosen so far", ", ".join(map(words_of, chosen)))] * bool(chosen)
        if rows:
            areas.append(Area("Your choice", [Panel("", rows)]))
        return AskedOfAPerson(self._next_turn, options, areas, values_to)

    def _panels(self) -> list[Panel]:
        view = self._rules.view(self._seat)
        return self._panels_of(view._asdict(), [player._asdict() for player in view.players])

    def _on_chose(self, question: Question, move: Move) -> str:
        """A hidden card is told as it moves, to those who see it."""
        seat = question.player.seat
        is_open = move.choice is None or move.action in self._open_actions
        if seat == self._seat or move.action == DECLINE or question.is_from_hiding:
            return ""
        if question.is_secret:
            return f"Seat {seat + 1} chooses in secret."
        return f"Seat {seat + 1} chooses {move}." if is_open else ""

    def _on_forced(self, question: Question, move: Move) -> str:
        if question.player.seat == self._seat:
            return f"You have one option: {move}."
        return self._on_chose(question, move)

    def _on_sealed(self) -> str:
        self._held = []
        return ""

    def _on_unsealed(self) -> str:
        held, self._held = self._held or [], None
        return "\n".join(held)


def _move_words(move: Move, question: Question) -> str:
    return f"{DECLINE} '{question.prompt}'" if move.action == DECLINE else str(move)


def _open_actions(like: Table) -> set[str]:
    """Those that are not always among hidden cards, in some random games.

    This game must have no say in it, or a bluff would be told and a true claim not.
    """
    found: set[str] = set()
    for deal in range(_DEALS_PROBED):
        for table in random_game(like, deal, _MOVES_PROBED):
            assert isinstance(table.game, TurnRules) and table.game.question
            question, game = table.game.question, table.game.game
            new = set(question.actions) - found
            found |= {action for action in new if not _is_from_hiding(question, action, game)}
    return found


def _is_from_hiding(question: Question, action: str, game: Any) -> bool:
    """Whether each option of that action names a hidden card that its chooser knows."""
    piles = [pile for held in game._referee.piles if (pile := held()) and pile._marks]
    known = [card for pile in piles for card in seen_pile(pile, question.player.seat).known]
    return all(
        any(
            part in known for part in (move.choice if type(move.choice) is tuple else [move.choice])
        )
        for move in moves_of(question)
        if move.action == action
    )


def _pile_names(game: Any) -> Iterator[tuple[int, str]]:
    def within(value: Any, name: str, depth: int) -> Iterator[tuple[int, str]]:
        if isinstance(value, Pile):
            yield id(value), name
        elif depth < 3 and isinstance(value, dict | list | tuple) and type(value) is not Card:
            parts = value.items() if isinstance(value, dict) else enumerate(value, start=1)
            for key, part in parts:
                yield from within(part, f"{name} ({key})", depth + 1)

    for owner, holder in [*((f"{player}'s", player) for player in game.players), ("the", game)]:
        for name, value in vars(holder).items():
            if name != "settings":
                yield from within(value, f"{owner} {name.strip('_').replace('_', ' ')}", 0)


def _merged(events: Sequence[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """Cards that go the same way, one after another, are told together."""

    def way(event: tuple[Any, ...]) -> object:
        return (event[1], event[4]) if event[0] == "moved" else id(event)

    for _, alike in groupby(events, way):
        first, *others = alike
        for other in others:
            first = ("moved", first[1], first[2] + other[2], first[3] + other[3], first[4])
        yield first


class _OfAPile(str):
    pass


def _rows(fields: Mapping[str, Any]) -> Iterator[Row]:
    for name, value in fields.items():
        if name[0] != "_" and name not in _NOT_ON_THE_TABLE:
            yield from _rows_of(name.replace("_", " "), value)


def _rows_of(label: str, value: Any) -> Iterator[Row]:
    parts = value if isinstance(value, dict) else {}
    if type(value) is tuple:
        parts = dict(enumerate(value, start=1))
    if isinstance(value, SeenPile):
        yield Row(label, _OfAPile("" if value else "none"), _tokens(value))
    elif isinstance(value, Grid):
        yield Row(label, _drawn(value))
    elif parts and type(value) is not Card and all(type(p) is SeenPile for p in parts.values()):
        if any(parts.values()) and all(set(p.names) <= {str(key)} for key, p in parts.items()):
            counts = [Token(f"{len(pile)} x {card}") for card, pile in parts.items()]
            yield Row(label, _OfAPile(), counts)
        else:
            for key, pile in parts.items():
                yield from _rows_of(f"{label} ({words_of(key)})", pile)
    else:
        yield Row(label, value_in_words(value))


def _tokens(pile: SeenPile) -> list[Token]:
    return [Token(in_words(alike)) for _, alike in groupby(pile)]


def _drawn(grid: Grid) -> str:
    words = {square: "." if item is None else words_of(item) for square, item in grid.items()}
    width = max(map(len, words.values()), default=0)
    rows = groupby(sorted(words, key=lambda square: square[::-1]), lambda square: square[1])
    return "\n".join(" ".join(words[square].ljust(width) for square in row) for _, row in rows)
