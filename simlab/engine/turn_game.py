"""The protocol for a designer's own game."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from simlab.engine.settings import Setting


class Chance:
    """A game's only source of randomness. Each name has its own reproducible stream."""

    def __init__(self, seed: int, deal: int) -> None:
        self.seed, self.deal = seed, deal
        self._prefix = f"{seed}/{deal}/"
        self._streams: dict[str, random.Random] = {}

    def stream(self, name: str) -> random.Random:
        """Name streams by purpose and seat (`f"dice {seat}"`) to keep comparisons sharp."""
        if name not in self._streams:
            self._streams[name] = random.Random(self._prefix + name)
        return self._streams[name]

    def anew(self) -> "Chance":
        """As it was before anything was drawn."""
        return Chance(self.seed, self.deal)


class OtherFormOfGame:
    """Rules that are written in another way, and are played as a `TurnGame`."""

    __slots__ = ()

    @classmethod
    def as_turn_game(cls) -> type["TurnGame"]:
        raise NotImplementedError


class TurnGame(ABC):
    """Subclass this. An instance is one game in progress, and seats count from 0.

    These members are optional. They are not declared here, since a game may use their names for
    something else.

    - `open_information = True`: nothing is hidden but the chance still to come.
    - `redraw(self, seat, random)`: called on a copy, to deal afresh all that the seat cannot know.
    - `scores(self)`: a number per seat, at any time. More is better.
    - `card_lists = {"market": "bazaar.csv"}`: spreadsheets beside the game. Each new game finds a
      read-only mapping per copy in `settings["components.market"]`.
    - `plays_for = "score"`: strong players seek points, not wins.
    - `features(self, seat)`: numbers that the learned player is shown in place of the view.
    - `side(self, seat)`: the name of the seat's team or role.
    - `measures(self, seat)`: `{name: number}` at the end. Each is stored and can be studied.
    - `tags(self, option)`: the names of the cards or mechanisms that an option uses.
    - `give(self, seat, card)`: hands a seat the card of that name, before the first move.
    """

    #: Lower-case letters, digits and hyphens. It names the game's folder in a run.
    name: ClassVar[str]
    player_counts: ClassVar[Sequence[int]] = (2,)
    settings: ClassVar[Sequence[Setting]] = ()
    #: Functions `value(view, option)` by name, weakest first. The last is the default.
    #: `random` is always there.
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {}
    #: A game with more moves than this is capped.
    max_moves: ClassVar[int] = 10_000

    @abstractmethod
    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        """Sets the game up."""

    @abstractmethod
    def seat_to_move(self) -> int: ...

    @abstractmethod
    def options(self) -> Sequence[Any]:
        """The legal options, in a fixed order. `str(option)` appears in replays."""

    @abstractmethod
    def view(self, seat: int) -> Any:
        """What that seat may know. It is all that its policy gets."""

    @abstractmethod
    def play(self, option: Any) -> str | None:
        """Makes the move. Any text returned appears in replays."""

    @abstractmethod
    def winners(self) -> Sequence[int] | None:
        """None while the game goes on. A draw is all seats, and `[]` says that everyone lost."""

    def rounds(self) -> int | None:
        """The game's length so far. By default, the most turns that any seat has had."""
        return None


class CompiledGame(TurnGame):
    """A `TurnGame` that declares its fields, and keeps to the Python that Numba compiles.

        class Pig(CompiledGame):
            mover: int
            banked: Annotated[list[int], 2]  # a list with room for two

    A field is an `int`, `float`, `bool`, `str`, an `Enum`, a tuple of those, a `random.Random`
    from `chance.stream`, the `Chance`, or a list with one size for each level. All options are of
    one kind. It needs `open_information` or `redraw`. With SIMLAB_INTERPRET=1 in the environment,
    Python plays the same games.
    """
