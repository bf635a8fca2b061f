"""Orders to a seat: never to use a tag, or to use it when it can. The chooser enforces them."""

import random

from simlab.engine.settings import Setting
from simlab.engine.setup import Policy, Setup
from simlab.inputs.quoted_names import names_in

FORBIDDEN = Setting("forbidden", "", 'A tag that it may not use, or several: ["first", "second"].')
REQUIRED = Setting("required", "", "A tag, or several, that it must use whenever it can.")
REQUIRED_ONCE = Setting(
    "required_once", "", "A tag, or several, that it must use at its first chance."
)
ORDERS = (FORBIDDEN, REQUIRED, REQUIRED_ONCE)
RANDOM_BANS = Setting(
    "study.random_bans", "", "Tags, of which each seat is forbidden a random fifth in each game."
)
BAN_SHIFT = Setting(
    "study.ban_shift", 0, "Moves those bans on by so many seats. A whole turn draws anew.", 0, 1000
)
#: A seat that lacked more cards than the second would be playing another game.
_SHARE_BANNED, _MOST_BANNED = 0.2, 40


def tags_in(policy: Policy, order: Setting) -> list[str]:
    text = policy.dials.get(order.key)
    return names_in(text) if isinstance(text, str) else []  # a policy's own dials are numbers


def ordered_tags(setup: Setup) -> list[str]:
    tags = [tag for policy in setup.lineup for order in ORDERS for tag in tags_in(policy, order)]
    return list(dict.fromkeys([*tags, *randomly_banned(setup)]))


def randomly_banned(setup: Setup) -> list[str]:
    return names_in(setup.settings.get(RANDOM_BANS.key, ""))


def random_bans(setup: Setup, seed: int, deals: range) -> list[list[list[str]]]:
    """By deal and seat. Empty if the set-up has none."""
    if not (tags := randomly_banned(setup)):
        return []
    share, seats = min(_SHARE_BANNED, _MOST_BANNED / len(tags)), setup.players
    turns, shift = divmod(setup.settings[BAN_SHIFT.key], seats)

    def drawn(deal: int, seat: int) -> list[str]:
        chance = random.Random(f"bans/{seed}/{deal}/{turns}/{(seat + shift) % seats}")
        return [tag for tag in tags if chance.random() < share]

    return [[drawn(deal, seat) for seat in range(seats)] for deal in deals]
