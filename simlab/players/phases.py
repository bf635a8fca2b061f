"""What one stretch of a learner's training is for."""

from dataclasses import dataclass

from simlab.engine.setup import Policy, Weights

#: Training counts work, never time. A stage is the work of about this long on one core.
SECONDS_PER_STAGE = 4


@dataclass(frozen=True)
class Phase:
    """The learner of compiled games heeds `against` alone."""

    #: Where it lies in the whole training, from 0 to 1. Step sizes and exploration follow this.
    begins: float = 0.0
    ends: float = 1.0
    #: Each stage's work, as a share of the usual.
    work: float = 1.0
    #: A tag that every seat must take at its first chance, until the last part of the phase.
    plan: str = ""
    #: Tags, of which half of the seats must take one at their first chance.
    drills: tuple[str, ...] = ()
    #: Other lineages, who take the other seats in some games.
    league: Weights | None = None
    #: The rivals among whom it takes one seat in all games. Without any, it plays itself.
    against: tuple[Policy, ...] = ()
    #: Whether it ends by looking for tags that deserve a plan.
    scouts: bool = False


SELF_PLAY = Phase()
