"""The example in its twin's kingdom, with its scripts. `table_twins.py` puts both beside this."""

from collections import Counter
from typing import Any

import example
import twin

VERBS = {"trash for a better one": "trash", "reveal Moat": "reveal", "decline": "done"}


def twins_option(option: Any) -> Any:
    card = "Moat" if option.action == "reveal Moat" else str(option.choice or "")
    return twin.Move(VERBS.get(option.action, option.action), card)


def script(policy: Any) -> Any:
    latest: list[Any] = [None, None]

    def value(view: Any, option: Any) -> float:
        if view is not latest[0]:
            latest[:] = view, twins_view(view)
        return policy(latest[1], twins_option(option))

    return value


def twins_view(view: Any) -> Any:
    """With the fields that the scripts read."""
    owned = view.me.cards.names
    return twin.View(*[None] * len(twin.View._fields))._replace(
        turn=view.round,
        coins=view.coins,
        hand=Counter(view.me.hand.names),
        owned=Counter(owned),
        deck_size=len(owned),
        supply={name: len(pile) for name, pile in view.supply.items()},
    )


class Dominion(example.Dominion):
    policies = {name: script(policy) for name, policy in twin.Dominion.policies.items()}

    def chancellor(self, player: Any) -> None:
        if player.agrees("reshuffle"):
            player.deck.move_all(player.discards)

    def measures(self, player: Any) -> dict[str, int]:
        return {"own_chapel": player.cards.count("Chapel")}
