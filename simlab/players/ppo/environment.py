"""What the learner needs of a game in order to practise it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from simlab.players.ppo.values import Cards


class Environment(Protocol):
    """One set-up, and one game of it at a time."""

    players: int
    max_moves: int
    plays_for_score: bool
    has_tags: bool
    cards: Cards
    #: All that tells set-ups apart. A file counts as one word.
    settings: Mapping[str, Any]
    #: The seat that chooses next, or `OVER`.
    to_move: Callable[[], int]
    play: Callable[[Any], None]

    def dealt(
        self, seed: int, deal: int, featured: Collection[str] = ()
    ) -> AbstractContextManager[None]:
        """Begins a game, with those tags in its set-up if that varies. An error is blamed on it."""

    @property
    def options(self) -> Sequence[Any]: ...

    def observe(self, seat: int) -> Any: ...

    def tags(self, option: Any) -> frozenset[str]: ...

    def scores(self) -> Sequence[float]:
        """As they stand. All are 0 if they cannot be asked for in play."""

    def final_scores(self) -> Sequence[float]: ...

    def payoffs(self) -> Sequence[float]:
        """At the end: each seat's share of the win, or its score if that is sought."""

    def rival_choice(self, rival: int, seat: int) -> int:
        """The option that the policy at that place in the line-up takes."""

    def imagined_moves(self) -> int:
        """Those that the line-up has tried on copies so far."""

    def lines_per_move(self, seed: int, deal: int, moves: Sequence[int], decisions: int) -> float:
        """How many lines of Python that game runs. Unlike its time, that is always the same."""
