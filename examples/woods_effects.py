"""Effects for Into the Woods that the vocabulary cannot say. Try one with:

simlab compare into-the-woods --set components.effects=examples/woods_effects.py \\
    "card.potion.house_rule=played: forage"
"""

from simlab.games.into_the_woods.act import Act, Effect, do, hand_over, roll
from simlab.games.into_the_woods.view import View, is_needed


def catch_up(view: View, act: Act) -> None:
    """If nobody has further to go, {target} goes {amount} step{s} forward."""
    for seat in range(view.players):
        if view.seats[seat].to_go > view.seats[act.target].to_go:
            return
    do(act, Effect.FORWARD, act.target, act.amount)


def forage(view: View, act: Act) -> None:
    """{target} takes an ingredient of its own from the discards, if one is there."""
    for place in range(view.discards.count):
        card = view.discards.cards[place]
        if is_needed(view.seats[act.target], card):
            hand_over(act, card, act.target)
            return


def gamble(view: View, act: Act) -> None:
    """On a die's 4 to 6 {target} draws {amount} card{s}, and otherwise discards one."""
    if roll(act, 6) >= 4:
        do(act, Effect.DRAW, act.target, act.amount)
    else:
        do(act, Effect.DISCARD, act.target, 1)
