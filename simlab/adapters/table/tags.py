"""The cards and mechanisms that an option uses, as far as its words tell."""

import re
from functools import lru_cache
from typing import Any

from simlab.adapters.plain.card import Card
from simlab.adapters.table.referee import DECLINE
from simlab.adapters.table.views import Move, Seat

#: A seat that must do without a card may still get rid of it, or name it.
_NO_USE = re.compile(
    r"\b(discard|trash|scrap|destroy|remove|return|pass|give|lose|sell|put|bury|set aside|guess"
    r"|name|reveal|show)\b",
    re.IGNORECASE,
)


def tags_of(move: Move, is_among_actions: bool) -> frozenset[str]:
    """`is_among_actions` says that some other option is of another action, or declines."""
    try:
        return _remembered(move, is_among_actions)
    except TypeError:  # it cannot be hashed
        return _tags_of(move, is_among_actions)


def uses_cards(action: str) -> bool:
    return not _NO_USE.search(action)


def _tags_of(move: Move, is_among_actions: bool) -> frozenset[str]:
    if move.action == DECLINE:
        return frozenset()
    tags = [move.action] if is_among_actions else []
    parts: Any = move.choice if type(move.choice) is tuple else [move.choice]
    if uses_cards(move.action):
        tags += (part.name for part in parts if type(part) is Card)
        if isinstance(move.choice, str) and not isinstance(move.choice, Seat):
            tags.append(move.choice)
    return frozenset(filter(None, tags))


_remembered = lru_cache(maxsize=1 << 14)(_tags_of)
