"""One complete set-up of a game, as plain data that can be stored and sent to a worker."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from simlab.engine.seatings import (
    MOST_SEATS_LISTED,
    BalancedSeatings,
    Seating,
    casts,
    listed_seatings,
)

Origin = Literal["printed", "derived", "stand-in", "supplied", "built-in"]
USUAL_LEARNERS, MAX_LEARNERS = 4, 8


@dataclass(frozen=True)
class Source:
    """The text of a component, policy or game file, and where it comes from."""

    name: str
    text: str
    origin: Origin

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]

    @property
    def is_code(self) -> bool:
        """A component that is code needs the user's trust before a stored run may execute it."""
        return self.name.lower().endswith(".py")


@dataclass(frozen=True)
class Weights:
    """Some learners, as the bytes of an .npz file of plain arrays."""

    digest: str
    learners: int
    data: bytes = field(compare=False, repr=False)
    #: The learners are forks of this many lineages, in order. With 0 each was trained apart.
    lineages: int = field(default=0, compare=False)


def learner_of(deal: Any, learners: int) -> Any:
    """Which learner plays a deal, or each of an array of deals, in every seat that it has.

    Steps of the golden ratio share the deals out evenly, and out of step with the seatings.
    """
    return (deal % 2**31 * 1327217885 % 2**31) * learners >> 31


@dataclass(frozen=True)
class Policy:
    name: str
    source: Source
    #: The function's own dials and the game's, all resolved.
    dials: Mapping[str, Any]
    #: What a learned player has learned. A plan gets them once it is trained.
    weights: Weights | None = None


@dataclass(frozen=True)
class Setup:
    game: str
    players: int
    settings: Mapping[str, Any]
    components: Mapping[str, Source]
    lineup: tuple[Policy, ...]
    #: The file that defines the game, if it is not installed.
    game_file: Source | None = None

    @property
    def seatings(self) -> Sequence[Seating]:
        """Deal d seats the line-up's policies as `seatings[d % len(seatings)]`."""
        if self.has_balanced_seatings:
            return BalancedSeatings(len(self.lineup), self.players)
        return listed_seatings(len(self.lineup), self.players)

    @property
    def has_balanced_seatings(self) -> bool:
        return self.players > MOST_SEATS_LISTED and len(self.lineup) > 1

    @property
    def seating_cycle(self) -> int:
        """In any multiple of this many deals, every policy has had every seat equally often."""
        if self.has_balanced_seatings:
            return len(casts(len(self.lineup), self.players)) * self.players
        return len(self.seatings)
