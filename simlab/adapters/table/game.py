"""What a designer subclasses, to write a game's rules straight through."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar, Self

from simlab.adapters.table.cards import Cards, RuleError
from simlab.adapters.table.picks import pick
from simlab.adapters.table.player import Player
from simlab.adapters.table.referee import Referee
from simlab.adapters.table.rule_tests import answering, arrange, set_up_for_test
from simlab.adapters.table.turn_rules import turn_game_of
from simlab.adapters.table.views import frozen_fields, view_of
from simlab.engine.turn_game import OtherFormOfGame, TurnGame
from simlab.errors import suggestion


class TableGame(OtherFormOfGame):
    """An instance is one game in progress. Its attributes, and its players', are the table.

    These methods are optional.

    - `score(self, player)`: a number, at any time. More is better.
    - `tie_break(self, player)`: among equal scores, the highest of these wins.
    - `side(self, player)`: the name of its team or role.
    - `measures(self, player)`: `{name: number}` at the end. Each is stored and can be studied.
    - `give(self, player, card)`: hands it a card from the box, after `set_up`.
    - `tags(self, option)`: the cards or mechanisms that an option uses, in place of simlab's own.
    """

    __slots__ = ("__dict__", "_referee", "players")

    #: Lower-case letters, digits and hyphens. It names the game's folder in a run.
    name: ClassVar[str]
    player_counts: ClassVar[Sequence[int]] = (2,)
    #: In the class, a list of `Setting`. In a game, their values by key.
    settings: Any = ()
    #: Spreadsheets beside the game, by the name that `cards` takes.
    card_lists: ClassVar[Mapping[str, str]] = {}
    #: Functions `value(view, option)` by name, weakest first. The last is the default.
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {}
    #: A game with more choices than this is capped.
    max_moves: ClassVar[int] = 10_000
    #: In turn order.
    players: list[Player]
    _referee: Referee

    def set_up(self) -> None:
        """Lays out the table."""

    def play(self) -> Any:
        """Plays the whole game. Gives the winners, or nothing for the highest score."""
        raise RuleError("the game lacks a method `play(self)`")

    def cards(self, list_name: str) -> Cards:
        """A card for each copy in that list, fresh from the box."""
        cards = self.settings.get(f"components.{list_name}")
        if cards is None:
            raise RuleError(
                f"`card_lists` has no '{list_name}'. {suggestion(list_name, self.card_lists)}"
            )
        self._referee.census.take_out(cards)
        return Cards(cards)

    def turns(self, first: Player | None = None, rounds: int | None = None) -> Iterator[Player]:
        """The players in order, again and again or for so many rounds. It skips any `is_out`."""
        order, referee = [first, *first.rivals] if first else self.players, self._referee
        for _ in itertools.count() if rounds is None else range(rounds):
            self._count_idle_turn()
            for player in order:
                if not player.is_out:
                    referee.turns[player.seat] += 1
                    referee.latest.clear()
                    referee.note("turn", player)
                    yield player

    def rounds(self, count: int | None = None) -> Iterator[int]:
        """The numbers from 1, without end or up to `count`."""
        for number in itertools.count(1) if count is None else range(1, count + 1):
            self._count_idle_turn()
            self._referee.rounds += 1
            self._referee.latest.clear()
            self._referee.note("round", self._referee.rounds)
            yield number

    def _count_idle_turn(self) -> None:
        self._referee.idle_turns += 1
        if self._referee.idle_turns > self.max_moves:
            raise RuleError(
                f"this loop has gone round {self.max_moves:,} times without a choice, so it may "
                "never end"
            )

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Nobody learns of another's choice within it until it ends."""
        referee = self._referee
        if referee.sealed:
            yield
            return
        sealed = referee.seal()
        if sealed.number >= referee.first_block_seen:
            sealed.views = [frozen_fields(self, player) for player in self.players]
        yield
        referee.sealed = None
        referee.note("unsealed")

    def pick(self, name: str, options: Iterable[Any], count: int | None = None) -> Any:
        """One of the options by chance, or a list of `count` different ones. Runs store which."""
        picked = pick(self._referee, name, options, 1 if count is None else count, None)
        return picked[0] if count is None else Cards(picked)

    def roll(self, faces: int | Sequence[Any] = 6, count: int | None = None) -> Any:
        """Rolls a die in the open, or a list of `count`."""
        sides = range(1, faces + 1) if isinstance(faces, int) else faces
        stream = self._referee.stream("dice")
        rolls = [stream.choice(sides) for _ in range(1 if count is None else count)]
        self._referee.note("rolled", None, rolls)
        return rolls[0] if count is None else rolls

    @property
    def random(self) -> random.Random:
        """For any other chance that everyone sees."""
        return self._referee.stream("other")

    def say(self, text: str) -> None:
        """Adds a line to replays and to `simlab play`. Every player hears it."""
        self._referee.note("said", str(text))

    def simlab_fields(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "settings"}
        return {"players": self.players, **fields}

    # For a designer's tests.

    @classmethod
    def for_test(
        cls, players: int | None = None, settings: Mapping[str, Any] | None = None, seed: int = 0
    ) -> Self:
        """A game that is set up, and that a test can arrange and play a part of."""
        return set_up_for_test(cls, players, settings or {}, seed)

    def arrange(self, pile: Any, *cards: Any) -> None:
        """Makes the pile hold just these cards, given by name. The last is on top."""
        arrange(self, pile, cards)

    def answering(self, *answers: Any) -> AbstractContextManager[list[str]]:
        """The choices within it get these answers. At one more, the block ends."""
        return answering(self, answers)

    def view(self, player: Player) -> Any:
        """What that player sees now."""
        return view_of(self, player)

    @classmethod
    def as_turn_game(cls) -> type[TurnGame]:
        return turn_game_of(cls)
