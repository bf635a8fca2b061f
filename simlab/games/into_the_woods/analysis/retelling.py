"""One game of Into the Woods in words, with the value of every option."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import Any

from simlab.adapters.compiled.engine import Batch
from simlab.engine.game import PolicyFailure
from simlab.engine.person import Question
from simlab.engine.setup import Policy, Setup
from simlab.games.into_the_woods.analysis.names import Names, facing, place
from simlab.games.into_the_woods.analysis.table_panels import table_areas
from simlab.games.into_the_woods.house_rules.records import NO_RULE
from simlab.games.into_the_woods.house_rules.settings import in_words
from simlab.games.into_the_woods.house_rules.vocabulary import with_duration
from simlab.games.into_the_woods.limits import NUMERALS
from simlab.games.into_the_woods.options import FREE_STEP, reach
from simlab.games.into_the_woods.state import NOBODY, Happening
from simlab.games.into_the_woods.view import NO_CARD, RUNNING_LEVEL, Action, Decision, has_trait
from simlab.steps import BLANK, ENDING, SET_UP, Area, Choice, Step, TextOnly, Told

_NOT_DEALT = -1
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


class Teller:
    """Follows a batch of one deal that pauses after its set-up, and after every move."""

    def __init__(self, setup: Setup, names: Names, batch: Batch, with_table: bool) -> None:
        self._setup, self._names, self._with_table = setup, names, with_table
        self._session, self._result = batch.session, batch.results[0]
        self._table = batch.session.state.table
        self._pieces: list[str] = []
        self._stopped = NO_RULE
        #: The turn that the next move is part of, and the last that has had its heading.
        self._turn, self._headed_turn = _NOT_DEALT, 0

    def steps(self, logs: Iterator[tuple[Any, Any]]) -> Iterator[Step]:
        """`logs` plays on to the next pause, and gives the events and turns up to it."""
        try:
            yield from starmap(self.step, logs)
        except PolicyFailure:
            yield Step(self._turn_name(), [BLANK, self._open_decision()], self._areas())
            raise

    def step(self, events: Any, turns: Any) -> Step:
        game, name = self._session.state, self._turn_name()
        told: list[Told]
        if not self._session.in_game:
            name, told = ENDING, [BLANK, _ending(game, self._result)]
        elif self._turn == _NOT_DEALT:
            told = list(self._opening())
            self._pieces = [self._piece(index) for index in range(self._table.players)]
        else:
            told = [*self._heading(), *self._decision(), *self._consequences(events)]
            told += self._changes_by_effect() + [self._standing(turn.seat) for turn in turns]
        self._turn = game.turn.number
        step = Step(name, told)
        return step._replace(areas=self._areas()) if step.narration else step

    def question(self, values_to: Callable[[Policy], Sequence[float]]) -> Question:
        return Question(self._turn_name(), self._options(), self._areas(), values_to)

    def _players(self) -> list[str]:
        slots = self._result.slots[: self._setup.players]
        return [self._setup.lineup[slot].name for slot in slots]

    def _areas(self) -> list[Area]:
        if not self._with_table:
            return []
        return table_areas(self._session.state, self._names, self._players())

    def _turn_name(self) -> str:
        if self._turn < 1:  # effects at set-up are in turn 0
            return SET_UP
        round_index, mover = divmod(self._turn - 1, self._setup.players)
        return f"Round {round_index + 1}, seat {mover + 1}"

    def _opening(self) -> Iterator[str]:
        game = self._session.state
        events = game.events[: game.event_count]
        yield from (f"House rule. {rule}" for rule in in_words(self._setup))
        for seat, player in enumerate(self._players()):
            recipe = self._names.recipes[game.characters[seat]]
            dealt = events[(events["seat"] == seat) & (events["happening"] == Happening.DEALT)]
            yield (
                f"Seat {seat + 1} ({player}) is {recipe.character}, needs "
                f"{' and '.join(recipe.needs)}, and is dealt {self._names.cards(dealt['card'])}."
            )

    def _heading(self) -> list[TextOnly]:
        """Of a new turn, with the squares once a round."""
        if self._headed_turn == self._turn:
            return []
        self._headed_turn, lines = self._turn, ["", self._turn_name()]
        if (self._turn - 1) % self._setup.players == 0:
            for square in range(1, self._table.rules.board_length + 1):
                cards = self._names.cards(self._table.squares[square].cards)
                lines.append(f"  [square {square}: {cards}]")
        return list(map(TextOnly, lines))

    def _options(self) -> list[str]:
        game = self._session.state
        return [self._option(option) for option in game.options[: game.option_count]]

    def _option(self, option: Any) -> str:
        rule = self._rule_at_hand() if self._table.decision == Decision.EFFECT else ""
        if option.action == Action.PASS:
            return _PASSING.get(self._table.decision, "shift nobody").format(rule=rule)
        if option.action == Action.EFFECT:
            if option.card != NO_CARD:
                return f"swap {self._names.card(option.card)} away"
            return f"use {rule}" + f" on seat {option.victim + 1}" * int(option.victim != NOBODY)
        lengthened = " by a house rule" if self._is_lengthened(option) else ""
        return (_ACTIONS[option.action] + lengthened).format(
            card=self._names.card(option.card),
            square=place(option.square),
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

    def _decision(self) -> list[Told]:
        game, mind, choice = self._session.state, self._session.mind, int(self._session.choice)
        options, who = self._options(), f"Seat {self._table.me + 1}"
        if len(options) == 1:
            goes_unsaid = game.options[0].action in (Action.PASS, Action.EFFECT)
            return [] if goes_unsaid else [f"  {who} must {options[choice]}."]
        values = mind.values[: len(options)].tolist()
        others = sorted(
            (-value, options[index])
            for index, value in enumerate(values)
            if index != choice and not math.isnan(value)
        )
        rivals = "; ".join(f"{text} ({0.0 - value:.2f})" for value, text in others)
        deed = f"{who} chooses to {options[choice]}"
        line = f"  {deed} ({values[choice]:.2f})"
        line += f" over: {rivals}." if rivals else "; nothing else is allowed."
        return [Choice(line, f"{deed}.", options, values, choice, bool(mind.slipped))]

    def _open_decision(self) -> str:
        table, options = self._table, "; ".join(self._options())
        seat = table.seats[table.me]
        return (
            f"In round {table.round_number}, seat {table.me + 1} is at level "
            f"{NUMERALS[seat.level]} on {place(seat.square)}, holds "
            f"{self._names.cards(seat.hand.cards)}, and has to choose among: {options}."
        )

    def _consequences(self, events: Any) -> list[str]:
        told = [self._event(event) for event in events if event.happening in _CONSEQUENCES]
        stopped = self._session.state.effects.stopped
        if stopped != self._stopped:
            self._stopped, (owner, clause) = stopped, self._names.house_rules[stopped]
            told.append(f"'{clause}' of {owner.title} is stopped: effects keep setting it off.")
        return [f"    {line}" for line in told]

    def _event(self, event: Any) -> str:
        fields = {"seat": event.seat + 1, "card": self._names.card(event.card)}
        if event.happening == Happening.EFFECT:
            owner, clause = self._names.house_rules[event.other]
            fields |= {"owner": owner.title, "effect": with_duration(clause).what_happens}
        return _CONSEQUENCES[event.happening].format(**fields)

    def _changes_by_effect(self) -> list[str]:
        before = self._pieces
        self._pieces = [self._piece(index) for index in range(self._table.players)]
        if self._table.decision != Decision.EFFECT:
            return []
        return [
            f"    Seat {index + 1} is now at {piece}."
            for index, piece in enumerate(self._pieces)
            if before[index : index + 1] != [piece]
        ]

    def _piece(self, index: int) -> str:
        seat = self._table.seats[index]
        way = facing(self._table.rules, seat)
        return f"level {NUMERALS[seat.level]} on {place(seat.square)}, facing {way}"

    def _standing(self, index: int) -> str:
        game, seat = self._session.state, self._table.seats[index]
        stored = f"; stored {self._names.card(seat.last_stored)}" if seat.stored_count else ""
        stored += f" and {seat.stored_count - 1} more" if seat.stored_count > 1 else ""
        is_home = self._table.rules.finish_round and game.home >> index & 1
        hand = self._names.cards(seat.hand.cards)
        return f"  Ends at {self._piece(index)}, holding {hand}{stored}." + (
            " Is home, and the round is played out." if is_home else ""
        )


def _ending(game: Any, result: Any) -> str:
    winners = [str(seat + 1) for seat, share in enumerate(result.shares) if share]
    if not winners:
        return f"Nobody has won after {result.rounds} rounds: the game is capped."
    if game.winner == NOBODY:
        return f"Seats {' and '.join(winners)} share the win in round {result.rounds}."
    reason = "by the tie-break" if game.home != game.winners else "home with its ingredients"
    return f"Seat {winners[0]} wins in round {result.rounds}, {reason}."
