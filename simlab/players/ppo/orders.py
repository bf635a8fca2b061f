"""Orders to a seat, as the learner practises them and is told of them."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from simlab.players.ppo.option_tokens import verb_of
from simlab.players.ppo.tokens import ENTITY, VIEW, token

#: The shares of practice seats that are forbidden one tag, or many, or must take one.
_ONE_FORBIDDEN, _MANY_FORBIDDEN, _ONE_REQUIRED = 0.08, 0.04, 0.04
_SHARE_OF_MANY = 0.2
#: How often a seat that is made to use one kind of move must do so.
_URGES = (0.3, 0.6, 0.9)


@lru_cache(maxsize=64)
def order_tokens(forbidden: Collection[str], required: Collection[str]) -> bytes:
    """A seat knows its own orders, so that it can plan round them. Its rivals do not."""
    return b"".join(
        token(VIEW, "", f"{order} {tag}") + token(ENTITY, tag, order)
        for order, tags in (("forbidden", forbidden), ("required", required))
        for tag in sorted(tags)
    )


@dataclass
class Orders:
    """One seat's, for one game."""

    forbidden: frozenset[str] = frozenset()
    required: frozenset[str] = frozenset()
    #: Whether a required tag is required only until it has been taken.
    is_once: bool = True
    #: A kind of move that it must make at this share of its chances.
    verb: str = ""
    urge: float = 0.0
    tokens: bytes = field(init=False)

    def __post_init__(self) -> None:
        self.tokens = order_tokens(self.forbidden, self.required)
        if self.verb:
            self.tokens += token(VIEW, "", f"urged to {self.verb} {self.urge}")

    def allowed(
        self, options: Sequence[Any], tags: Callable[[Any], frozenset[str]], chance: random.Random
    ) -> Sequence[Any]:
        """A seat must move, even if every option is forbidden."""
        if self.forbidden:
            options = [one for one in options if self.forbidden.isdisjoint(tags(one))] or options
        if self.required and (wanted := [one for one in options if self.required & tags(one)]):
            if self.is_once:
                self.required = frozenset()
                self.__post_init__()
            return wanted
        if self.verb and chance.random() < self.urge:
            return [one for one in options if verb_of(one) == self.verb] or options
        return options


def practice_orders(
    chance: random.Random, tags: Mapping[str, float], verbs: Sequence[str], urged_share: float
) -> Orders:
    """`tags` says how often each is taken. A ban on one that is never taken teaches nothing.

    Urges break a trap: where every start loses points, self-play learns never to start.
    """
    if len(verbs) > 1 and chance.random() < urged_share:
        return Orders(verb=chance.choice(verbs), urge=chance.choice(_URGES))
    draw, names = chance.random(), list(tags)
    if not names or draw >= _ONE_FORBIDDEN + _MANY_FORBIDDEN + _ONE_REQUIRED:
        return Orders()
    if draw < _ONE_FORBIDDEN:
        return Orders(frozenset(chance.choices(names, [(1 + n) ** 0.5 for n in tags.values()])))
    if draw < _ONE_FORBIDDEN + _MANY_FORBIDDEN:
        return Orders(frozenset(name for name in names if chance.random() < _SHARE_OF_MANY))
    return Orders(required=frozenset([chance.choice(names)]), is_once=chance.random() < 0.5)
