"""One game of Into the Woods in words, with the value of every option."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from simlab.engine.game import PolicyFailure, Retelling
from simlab.engine.setup import Setup
from simlab.games.compiled.engine import Batch
from simlab.games.into_the_woods.components import Recipe
from simlab.games.into_the_woods.house_rules.loading import OwnedRule
from simlab.games.into_the_woods.house_rules.records import NO_RULE
from simlab.games.into_the_woods.house_rules.settings import in_words
from simlab.games.into_the_woods.house_rules.vocabulary import with_duration
from simlab.games.into_the_woods.limits import NUMERALS
from simlab.games.into_the_woods.options import FREE_STEP, reach
from simlab.games.into_the_woods.state import NOBODY, Happening
from simlab.games.into_the_woods.view import (
    NO_CARD,
    RUNNING_LEVEL,
    VILLAGE,
    Action,
    Decision,
    face,
    has_trait,
    square_at,
)

_PASSING = {
    Decision.ADVANCE: "keep the level",
    Decision.DRINK: "drink nothing",
    Decision.STORE: "store nothing",
    Decision.TAKE: "take no more",
    Decision.EFFECT: "decline {rule}",
}
_ACTIONS = {
    Action.ADVANCE: "advance a level",
    Action.DISCARD: "discard {card}",
    Action.DRINK: "drink {card}",
    Action.MEDDLE: "shift {square} by {shift:+} level",
    Action.MOVE: "move {steps} with {card} to {square}",
    Action.STORE: "store {card}",
    Action.TAKE: "take {card}",
    Action.TAKE_AT_ALTAR: "take {card} at the altar",
    Action.STEAL: "steal from seat {victim}",
}
_CONSEQUENCES = {
    Happening.DREW: "Seat {seat} draws {card}.",
    Happening.STOLE: "The stolen card is {card}.",
    Happening.BLOCKED: "Seat {seat} blocks the way.",
    Happening.OVERSHOT: "Seat {seat} has the ingredients but overshoots the village.",
    Happening.RESHUFFLED: "The discards are shuffled into a new deck.",
    Happening.EFFECT: "House rule of {owner}, for seat {seat}: {effect}.",
    Happening.RECEIVED: "Seat {seat} receives {card}.",
    Happening.LAID: "{card} is laid elsewhere.",
}


class Names(NamedTuple):
    """What the engine's numbers stand for."""

    cards: Sequence[str]
    recipes: Sequence[Recipe]
    house_rules: Sequence[OwnedRule]


def retell(setup: Setup, names: Names, batch: Batch, steps: Iterator[Any]) -> Retelling:
    """`steps` plays one decision at a time, changing `batch` as it goes."""
    session, result = batch.session, batch.results[0]
    teller = _Teller(names, session)
    game = session.state
    lines: list[str] = []
    told_turn, turn_now = 0, None
    for events, turns in _explaining_failure(steps, lines, teller):
        if not session.in_game:
            break
        if turn_now is None:
            lines += [f"House rule. {rule}" for rule in in_words(setup)]
            for seat in range(setup.players):
                recipe = names.recipes[game.characters[seat]]
                dealt = events[(events["seat"] == seat) & (events["happening"] == Happening.DEALT)]
                lines.append(
                    f"Seat {seat + 1} ({setup.lineup[result.slots[seat]].name}) is "
                    f"{recipe.character}, needs {' and '.join(recipe.needs)}, and is dealt "
                    f"{teller.cards(dealt['card'])}."
                )
            turn_now = 1 if len(turns) else game.turn.number  # effects at set-up are in turn 0
        if told_turn != turn_now:
            told_turn = turn_now
            round_index, mover = divmod(turn_now - 1, setup.players)
            lines += ["", f"Round {round_index + 1}, seat {mover + 1}", *teller.woods(mover)]
        lines += teller.decision() + teller.consequences(events) + teller.changes_by_effect()
        lines += [teller.standing(turn.seat) for turn in turns]
        turn_now = game.turn.number
    return Retelling([*lines, "", _ending(game, result)])


def _ending(game: Any, result: Any) -> str:
    winners = [str(seat + 1) for seat, share in enumerate(result.shares) if share]
    if not winners:
        return f"Nobody has won after {result.rounds} rounds: the game is capped."
    if game.winner == NOBODY:
        return f"Seats {' and '.join(winners)} share the win in round {result.rounds}."
    by_tie_break = ", by the tie-break" if game.home != game.winners else ""
    return f"Seat {winners[0]} wins in round {result.rounds}{by_tie_break}."


def _explaining_failure(steps: Iterator[Any], lines: list[str], teller: "_Teller") -> Iterator[Any]:
    try:
        yield from steps
    except PolicyFailure as failure:
        failure.lines_before = [*lines, "", teller.open_decision()]
        raise


class _Teller:
    def __init__(self, names: Names, session: Any) -> None:
        self._names = names
        self._session = session
        self._table = session.state.table
        starts, lap = session.state.box.house.starts, self._table.rules.lap
        self._pieces = [self._piece(start.level, lap - start.head_start) for start in starts]
        self._stopped = NO_RULE

    def card(self, card: int) -> str:
        return "no card" if card == NO_CARD else self._names.cards[face(card) - 1]

    def cards(self, cards: Any) -> str:
        return ", ".join(self.card(card) for card in cards if card != NO_CARD) or "nothing"

    def woods(self, mover: int) -> list[str]:
        """The squares, once a round."""
        squares = range(1, self._table.rules.board_length + 1) if mover == 0 else ()
        return [f"  [square {n}: {self.cards(self._table.squares[n].cards)}]" for n in squares]

    def option(self, option: Any) -> str:
        rule = self._rule_at_hand() if self._table.decision == Decision.EFFECT else ""
        if option.action == Action.PASS:
            return _PASSING.get(self._table.decision, "shift nobody").format(rule=rule)
        if option.action == Action.EFFECT:
            if option.card != NO_CARD:
                return f"swap {self.card(option.card)} away"
            return f"use {rule}" + f" on seat {option.victim + 1}" * int(option.victim != NOBODY)
        lengthened = " by a house rule" if self._is_lengthened(option) else ""
        return (_ACTIONS[option.action] + lengthened).format(
            card=self.card(option.card),
            square=_place(option.square),
            steps=option.steps,
            shift=option.shift,
            victim=option.victim + 1,
        )

    def _rule_at_hand(self) -> str:
        if not self._names.house_rules:
            return ""
        owner, _ = self._names.house_rules[self._session.state.effects.deed.rule]
        return f"the house rule of {owner.title}"

    def _is_lengthened(self, option: Any) -> bool:
        runs = has_trait(self._table.rules, self._session.state.turn.level, RUNNING_LEVEL)
        ordinary = FREE_STEP if option.card == NO_CARD else reach(option.card, runs)
        is_beyond = option.action == Action.MOVE and not ordinary >> option.steps & 1
        return is_beyond and bool(self._names.house_rules)

    def decision(self) -> list[str]:
        game, choice = self._session.state, self._session.choice
        chosen, who = self.option(game.options[choice]), f"Seat {self._table.me + 1}"
        if game.option_count == 1:
            goes_unsaid = game.options[0].action in (Action.PASS, Action.EFFECT)
            return [] if goes_unsaid else [f"  {who} must {chosen}."]
        values = self._session.mind.values[: game.option_count]
        others = sorted(
            (-value, self.option(game.options[index]))
            for index, value in enumerate(values)
            if index != choice and not math.isnan(value)
        )
        rivals = "; ".join(f"{text} ({0.0 - value:.2f})" for value, text in others)
        line = f"  {who} chooses to {chosen} ({values[choice]:.2f})"
        return [f"{line} over: {rivals}." if rivals else f"{line}; nothing else is allowed."]

    def open_decision(self) -> str:
        game, table = self._session.state, self._table
        options = "; ".join(self.option(option) for option in game.options[: game.option_count])
        seat = table.seats[table.me]
        return (
            f"In round {table.round_number}, seat {table.me + 1} is at level "
            f"{NUMERALS[seat.level]} on {_place(seat.square)}, holds "
            f"{self.cards(seat.hand.cards)}, and has to choose among: {options}."
        )

    def consequences(self, events: Any) -> list[str]:
        told = [self._event(event) for event in events if event.happening in _CONSEQUENCES]
        stopped = self._session.state.effects.stopped
        if stopped != self._stopped:
            self._stopped, (owner, clause) = stopped, self._names.house_rules[stopped]
            told.append(f"'{clause}' of {owner.title} is stopped: effects keep setting it off.")
        return [f"    {line}" for line in told]

    def _event(self, event: Any) -> str:
        fields = {"seat": event.seat + 1, "card": self.card(event.card)}
        if event.happening == Happening.EFFECT:
            owner, clause = self._names.house_rules[event.other]
            fields |= {"owner": owner.title, "effect": with_duration(clause).what_happens}
        return _CONSEQUENCES[event.happening].format(**fields)

    def changes_by_effect(self) -> list[str]:
        before = self._pieces
        self._pieces = [
            self._piece(s.level, s.to_go) for s in self._table.seats[: self._table.players]
        ]
        if self._table.decision != Decision.EFFECT:
            return []
        return [
            f"    Seat {index + 1} is now at {piece}."
            for index, piece in enumerate(self._pieces)
            if before[index] != piece
        ]

    def _piece(self, level: int, to_go: int) -> str:
        rules = self._table.rules
        facing = "homeward" if to_go <= rules.board_length else "outward"
        return f"level {NUMERALS[level]} on {_place(square_at(rules, to_go))}, facing {facing}"

    def standing(self, index: int) -> str:
        game, seat = self._session.state, self._table.seats[index]
        stored = f"; stored {self.card(seat.last_stored)}" if seat.stored_count else ""
        stored += f" and {seat.stored_count - 1} more" if seat.stored_count > 1 else ""
        is_home = self._table.rules.finish_round and game.home >> index & 1
        home = " Is home, and the round is played out." if is_home else ""
        piece = self._piece(seat.level, seat.to_go)
        return f"  Ends at {piece}, holding {self.cards(seat.hand.cards)}{stored}.{home}"


def _place(square: int) -> str:
    return "the village" if square == VILLAGE else f"square {square}"
