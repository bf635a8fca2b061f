"""Orders to a seat: never to use a tag, or to use it when it can. The chooser enforces them."""

from collections.abc import Iterable

from simlab.engine.settings import Setting
from simlab.engine.setup import Policy
from simlab.inputs.quoted_names import names_in

FORBIDDEN = Setting("forbidden", "", 'A tag that it may not use, or several: ["first", "second"].')
REQUIRED = Setting("required", "", "A tag, or several, that it must use whenever it can.")
REQUIRED_ONCE = Setting(
    "required_once", "", "A tag, or several, that it must use at its first chance."
)
ORDERS = (FORBIDDEN, REQUIRED, REQUIRED_ONCE)


def tags_in(policy: Policy, order: Setting) -> list[str]:
    text = policy.dials.get(order.key)
    return names_in(text) if isinstance(text, str) else []  # a policy's own dials are numbers


def ordered_tags(lineup: Iterable[Policy]) -> list[str]:
    tags = (tag for policy in lineup for order in ORDERS for tag in tags_in(policy, order))
    return list(dict.fromkeys(tags))
