"""A learner's first impression of each option, and the memory that it works in."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple

from simlab.engine.bots import MAX_OPTIONS, Mind, Stream
from simlab.engine.records import Record
from simlab.engine.turns import OVER, State, TurnRules
from simlab.players.brain import Brain

#: The imagined games: the line of play being followed, and a single move being tried.
LINE, TRIAL = 0, 1
MAX_FAVOURED, MAX_SAMPLES = 64, 1000


class Glance(Record):
    #: Each option's worth to the seat that chooses; not a number for a forbidden one.
    values: Annotated[list[float], MAX_OPTIONS]
    #: Its worth to the seat that is thinking, which may be another.
    to_thinker: Annotated[list[float], MAX_OPTIONS]
    best: int
    #: It is of an imagined position.
    is_ahead: bool
    is_followed: Annotated[list[int], MAX_OPTIONS]


class Memory(Record):
    brain: Brain
    look: int
    samples: int
    #: How many options it follows at most, and how close to the best they must seem.
    width: int
    close: float
    #: An option that is followed loses this many times what it trailed by at a glance.
    prior_weight: float
    #: In practice: how often it tries any option, and how far it blurs their values.
    practises: bool
    exploration: float
    blur: float
    #: In practice: an option this much worse than the best is one that it would not really take.
    straying: float
    #: In practice: the share of seats that have a bonus for a game, and how much it sways them.
    bonus_share: float
    bonus: float
    #: The sets of tags that a bonus may favour.
    favoured_count: int
    favoured: Annotated[list[int], MAX_FAVOURED]
    #: In practice: whether other players sit at the table, who note no samples.
    has_rivals: bool
    luck: Stream
    here: Glance
    ahead: Glance
    #: What the option that looked best came to, in each imagined game.
    of_favourite: Annotated[list[float], MAX_SAMPLES]
    imagined: Any
    #: In a plain game: the `Player` that takes the place of the brain, and whether anything but
    #: the chance to come is hidden.
    player: Any
    hides: bool


class Judge(NamedTuple):
    """How a kind of game is shown to the network."""

    #: (state, seat, key, mind, memory, glance): values the options that are not marked forbidden.
    glance: Callable[[State, int, int, Mind, Memory, Glance], None]
    #: (state, choice, strayed, mind, memory): notes a sample, just after a glance at that state.
    #: Only the learner of compiled games practises through the loop.
    note: Any = None


@cache
def make_settle(rules: TurnRules) -> Callable[[State, Any], int]:
    to_move, options, option, play = rules.to_move, rules.options, rules.option, rules.play

    @rules.runtime.rule
    def play_and_settle(game: State, move: Any) -> int:
        """Plays the move and any forced ones after it. Gives the seat that next has a choice."""
        while True:
            play(game, move)
            seat = to_move(game)
            if seat == OVER or options(game) > 1:
                return seat
            move = option(game, 0)

    return play_and_settle
