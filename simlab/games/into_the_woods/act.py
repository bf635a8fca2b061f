"""What an effect in Python can do. It is a function of (view, act), in `components.effects`.

It reads the table from the view, as a policy does, and asks for deeds. The engine does them
afterwards, in order, so no effect can lose a card or break a limit. Seats count from 0 here.
"""

from enum import IntEnum
from typing import Annotated, Any, cast

from simlab.compile.chance import below
from simlab.compile.jit import rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.into_the_woods.house_rules.vocabulary import EFFECTS
from simlab.games.into_the_woods.view import NO_CARD

#: The vocabulary's effects, such as `Effect.DRAW`.
Effect: Any = cast(Any, IntEnum)(
    "Effect", [effect.name.upper() for effect in EFFECTS], start=0, module=__name__
)
#: The place to `lay` a card that is to be discarded.
DISCARDS = -1
MAX_REQUESTS = 24
#: What a request has in place of an effect if it moves one card.
HAND_OVER, LAY = -1, -2
_AMOUNTS = tuple(effect.amounts or (1, 1) for effect in EFFECTS)


class Request(Record):
    effect: int
    target: int
    #: For `LAY`: the square, or `DISCARDS`.
    amount: int
    card: int


class Act(Record):
    #: The seat whose rule this is.
    owner: int
    #: The seat that the rule is aimed at: the owner, unless it names a target.
    target: int
    amount: int
    # The rest is the engine's.
    effect: int
    deal: int
    players: int
    squares: int
    luck: Stream
    count: int
    requests: Annotated[list[Request], MAX_REQUESTS]


@rule
def do(act: Act, effect: Any, seat: int, amount: int) -> None:
    """An effect of the vocabulary, with that seat as its target. An amount of 0 does nothing."""
    low, high = _AMOUNTS[effect.value]
    if amount != 0:
        if not low <= amount <= high:
            raise ValueError("the amount is beyond that effect's limits")
        _request(act, effect.value, seat, amount, NO_CARD)


@rule
def hand_over(act: Act, card: int, seat: int) -> None:
    """Moves a card from any hand, a square or the discards into that seat's hand."""
    _request(act, HAND_OVER, seat, 0, card)


@rule
def lay(act: Act, card: int, square: int) -> None:
    """Moves such a card onto a square of the woods, or onto the `DISCARDS`."""
    if square != DISCARDS and not 1 <= square <= act.squares:
        raise ValueError("the woods have no such square")
    _request(act, LAY, act.owner, square, card)


@rule
def roll(act: Act, sides: int) -> int:
    """A die, from 1. The players cannot foresee it, and a replay repeats it."""
    if not 1 <= sides <= 1_000_000:
        raise ValueError("a die has 1 to 1,000,000 sides")
    return 1 + below(act.luck, sides)


@rule
def _request(act: Act, effect: int, seat: int, amount: int, card: int) -> None:
    if not 0 <= seat < act.players:
        raise ValueError("there is no such seat; they count from 0")
    if not 0 <= act.count < MAX_REQUESTS:
        raise ValueError("one effect can ask for 24 deeds at most")
    request = act.requests[act.count]
    request.effect, request.target, request.amount, request.card = effect, seat, amount, card
    act.count += 1
