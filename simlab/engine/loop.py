"""The loop that plays deal after deal of any turn game."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Annotated, Any

from simlab.engine.bots import Mind
from simlab.engine.chooser import FAILED, make_chooser
from simlab.engine.records import Record
from simlab.engine.turns import MAX_SEATS, OVER, State, TurnRules

NO_GIFT = 0


class Status(IntEnum):
    DONE = 0
    #: A log needs emptying, or a move is to be looked at. Call again to go on.
    PAUSED = 1
    POLICY_FAILED = 2


class Result(Record):
    """What every game records of a deal."""

    #: The seat that a card study gives its card.
    subject: int
    rounds: int
    #: Choices among two or more options.
    decisions: int
    #: Each seat's place in the line-up.
    slots: Annotated[list[int], MAX_SEATS]
    shares: Annotated[list[float], MAX_SEATS]
    #: Set before the game: the tags that each seat is forbidden in this deal alone.
    banned: Annotated[list[int], MAX_SEATS]


class Session(Record):
    """Where the loop stands."""

    seed: int
    first_deal: int
    deal: int
    in_game: bool
    pauses_after_set_up: bool
    pauses_after_moves: bool
    #: The seatings are those of just these deals, and not a cycle that all deals go through.
    has_seating_per_deal: bool
    #: The card given to the subject, by the game's own number, or `NO_GIFT`.
    gift: int
    #: The index of the last option played.
    choice: int
    mind: Mind
    #: The game in progress, and what the game notes as it watches it. Each engine has its own.
    state: Any
    log: Any


@cache
def make_loop(rules: TurnRules) -> Callable[[Session, Any, Any, Any, Any], int]:
    set_up, give, begin, to_move = rules.set_up, rules.give, rules.begin, rules.to_move
    options, option, play, watch = rules.options, rules.option, rules.play, rules.watch
    rounds, shares, measures = rules.rounds, rules.shares, rules.measures
    choose, rule = make_chooser(rules).choose, rules.runtime.rule

    @rule
    def start_game(session: Session, bots: Any, seatings: Any, result: Result) -> None:
        cycles, place = session.deal // len(seatings), session.deal % len(seatings)
        if session.has_seating_per_deal:
            cycles, place = session.deal, session.deal - session.first_deal
        mind, seating = session.mind, seatings[place]
        mind.deal, mind.players = session.deal, len(seating)
        for seat in range(mind.players):
            result.slots[seat] = seating[seat]
            mind.forbidden[seat] = bots[seating[seat]].forbidden | result.banned[seat]
            mind.pending[seat] = bots[seating[seat]].required_once
        result.subject = cycles % mind.players
        set_up(session.state, session.seed, session.deal, mind.forbidden)
        if session.gift != NO_GIFT:
            give(session.state, result.subject, session.gift)
        begin(session.state)
        session.in_game = True

    @rule
    def end_game(session: Session, result: Result, measured: Any) -> None:
        state: State = session.state
        measures(state, session.log, measured)
        result.rounds = rounds(state)
        for seat in range(session.mind.players):
            result.shares[seat] = shares(state, seat)
        session.deal += 1
        session.in_game = False

    @rules.runtime.inlined
    def play_deals(session: Session, bots: Any, seatings: Any, results: Any, measured: Any) -> int:
        """Fills a row of the last two per deal, from where the session stands. Gives a `Status`."""
        state, mind = session.state, session.mind
        while session.deal - session.first_deal < len(results):
            row = session.deal - session.first_deal
            result = results[row]
            if not session.in_game:
                start_game(session, bots, seatings, result)
                if session.pauses_after_set_up:
                    return Status.PAUSED.value
            while True:
                mind.seat, choice = to_move(state), 0
                if mind.seat == OVER:
                    break
                if options(state) > 1:
                    result.decisions += 1
                    choice = choose(state, bots[result.slots[mind.seat]], mind)
                    if choice == FAILED:
                        return Status.POLICY_FAILED.value
                session.choice = choice
                play(state, option(state, choice))
                if watch(state, choice, session.log) or session.pauses_after_moves:
                    return Status.PAUSED.value
            end_game(session, result, measured[row])
        return Status.DONE.value

    return play_deals
