"""The turn protocol: the functions by which the loop, the chooser and the players play any game.

Those are factories that close over a `TurnRules`. Numba compiles what they make for a compiled
game, and Python runs the same text for a `TurnGame`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

MAX_SEATS = 8
#: What `to_move` gives once a game has ended.
OVER = -1

State = Any
Option = Any


class Runtime(NamedTuple):
    """What differs between compiled and plain code. `chance` and `callbacks` explain each."""

    rule: Callable[[Any], Any]
    inlined: Callable[[Any], Any]
    derive: Callable[[int, int], int]
    start: Callable[[Any, int], None]
    below: Callable[[Any, int], int]
    fraction: Callable[[Any], float]
    next_key: Callable[[Any], int]
    consult: Callable[[Any, Any, Any], float]


class TurnRules(NamedTuple):
    runtime: Runtime

    #: (state, seed, deal, each seat's forbidden tags): deals a new game.
    set_up: Callable[[State, int, int, Any], None]
    #: (state, seat, card): hands a seat a card, between `set_up` and `begin`.
    give: Callable[[State, int, int], None]
    begin: Callable[[State], None]

    #: The seat that chooses next, or `OVER`. It is asked before `options`, and may prepare them.
    to_move: Callable[[State], int]
    #: How many options that seat has, and each by its index.
    options: Callable[[State], int]
    option: Callable[[State, int], Option]
    #: What an option uses, as a set of bits. A seat can be forbidden any of them.
    tags: Callable[[State, Option], int]
    #: (state, seat): all that a policy sees.
    view: Callable[[State, int], Any]
    #: (state, seat): the `Stream` that breaks the seat's ties and makes its mistakes.
    luck: Callable[[State, int], Any]
    play: Callable[[State, Option], None]
    rounds: Callable[[State], int]
    #: (state, seat): the seat's share of the win. It is 0 for all in a capped game.
    shares: Callable[[State, int], float]

    #: (state, choice, log): sees each move of the real game. True pauses the loop.
    watch: Callable[[State, int, Any], bool]
    #: (state, log, row): fills in the game's own columns, at its end.
    measures: Callable[[State, Any, Any], None]

    #: (into, state): makes a copy to try moves on.
    copy: Callable[[State, State], None]
    #: (copy, seat, key): draws afresh all that the seat cannot know, the chance to come included.
    redraw: Callable[[State, int, int], None]
    #: How often something that a seat could not know has shaped the game. If a move leaves this
    #: unchanged, it has the same result on every redrawn copy.
    surprises: Callable[[State], int]
    #: How many turns have begun. A turn is one seat's run of decisions.
    turns: Callable[[State], int]
    #: (state, seat): a number that is the same wherever the seat sees the same.
    situation: Callable[[State, int], int]
    #: (state, seat): how well the seat stands, at any time. More is better.
    score: Callable[[State, int], float]
    #: (state, seat): what a strong player seeks, at the end: its share of the win, or its score.
    payoff: Callable[[State, int], float]
    #: Whether `payoff` is the score.
    plays_for_score: Callable[[State], bool]
    #: (state, seat, inputs): shows the learner a position. A plain game is shown by its view.
    features: Callable[[State, int, Any], None] | None = None
