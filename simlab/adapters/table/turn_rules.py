"""Steps a `TableGame` from outside, as the turn protocol wants. Its rules run in a greenlet."""

import inspect
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from greenlet import getcurrent, greenlet

from simlab.adapters.plain.card import Card
from simlab.adapters.plain.game_settings import listed_cards
from simlab.adapters.table.cards import RuleError
from simlab.adapters.table.player import Player, seated
from simlab.adapters.table.redrawing import forget_the_future, redraw_cards, redraw_values
from simlab.adapters.table.referee import CURRENT, Intervention, Question, Referee, Sealed
from simlab.adapters.table.views import Move, moves_of, view_of
from simlab.engine.turn_game import Chance, TurnGame
from simlab.errors import SimlabError
from simlab.players.ppo.values import by_kind

_SHARED_MEMBERS = (
    *("name", "player_counts", "settings", "card_lists", "policies", "max_moves"),
    "cost_columns",
    *("plays_for", "tries_skill_tiers"),
)


class TurnRules(TurnGame):
    """It begins to play only when it is first asked something, which spares a copy some work."""

    table_game: ClassVar[type[Any]]

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self._players, self._settings = players, settings
        self._gifts: list[tuple[int, str]] = []
        self._first_chance = chance
        self._featured: Collection[str] = ()
        self._begin_with(Referee(chance, []))

    def _begin_with(self, referee: Referee) -> None:
        self.referee = referee
        self._rules: greenlet | None = None
        self._question: Question | None = None
        self._winners: list[int] | None = None
        self._moves: list[Move] | None = None

    @property
    def game(self) -> Any:
        if self._rules is None:
            self._start()
        return self.referee.game

    @property
    def question(self) -> Question | None:
        """None once the game is over."""
        if self._rules is None:
            self._start()
        return self._question

    def _start(self) -> None:
        self._rules, self.referee.featured = greenlet(_play_through), self._featured
        game = seated(self.table_game, self.referee, self._players, self._settings)
        self._go_on(game, self._gifts, self.referee.chance)

    def _go_on(self, *arguments: Any) -> None:
        assert self._rules is not None
        self._question = self._moves = None
        reached = self._rules.switch(*arguments)
        if type(reached) is Question:
            self._question = reached
        else:
            self._winners = reached

    def seat_to_move(self) -> int:
        question = self.question
        return question.player.seat if question else 0

    def options(self) -> list[Move]:
        if self._moves is None:
            question = self.question
            self._moves = moves_of(question) if question else []
        return self._moves

    def view(self, seat: int) -> Any:
        game = self.game
        return view_of(game, game.players[seat])

    def play(self, option: Move) -> None:
        self._go_on(self.options().index(option))

    def winners(self) -> Sequence[int] | None:
        return None if self.question else self._winners

    def rounds(self) -> int | None:
        referee = self.game._referee
        return referee.rounds or max(referee.turns) or None

    # Copies.

    def simlab_copy(self) -> "TurnRules":
        return self.with_history([*self.game._referee.history, Intervention(_NO_FORESIGHT)])

    def with_history(self, history: list[int | Intervention]) -> "TurnRules":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._replay(history, self.referee.sealed, self.referee.blocks)
        return twin

    def _replay(
        self, history: list[int | Intervention], sealed: Sealed | None, blocks: int
    ) -> None:
        self._begin_with(Referee(self._first_chance.anew(), history))
        self.referee.first_block_seen = blocks if sealed else blocks + 1
        self._sealed_at_copy = sealed

    def redraw(self, seat: int, random: random.Random) -> None:
        key = random.getrandbits(60)
        sealed = self.referee.sealed if self._rules is not None else self._sealed_at_copy
        if sealed and any(question.player.seat != seat for question, _ in sealed.answers):
            self._choose_again(seat, key, sealed)
        elif self.question:
            self.referee.intervene(partial(redraw_cards, seat, key, ()))
        if self.question:
            self.referee.intervene(partial(redraw_values, seat, key))
            self.referee.intervene(partial(forget_the_future, key))

    def _choose_again(self, seat: int, key: int, sealed: Sealed) -> None:
        """Goes back to the start of the block, where the others choose anew and at random.

        The rules may hold their choices in any variable, so nothing less would undo them.
        """
        seen = {(pile, place) for pile, place, seen_by in sealed.draws if seen_by >> seat & 1}
        dealing = Intervention(partial(redraw_cards, seat, key, seen), sealed.number)
        own = [index for question, index in sealed.answers if question.player.seat == seat]
        others_left, luck = len(sealed.answers) - len(own), random.Random(key)
        self._replay([*self.referee.history[: sealed.start], dealing], sealed, sealed.number)
        while (question := self.question) and (block := self.referee.sealed):
            if block.number != sealed.number:
                break
            if question.player.seat == seat:
                if not own:
                    break
                self._go_on(min(own.pop(0), len(question.choices) - 1))
            elif others_left or own or seat == sealed.asked:
                others_left = max(0, others_left - 1)
                self._go_on(luck.randrange(len(question.choices)))
            else:
                break

    def simlab_fields(self) -> dict[str, Any]:
        """The table, and the variables of the rules that are waiting for an answer."""
        fields, frame = self.game.simlab_fields(), self._rules and self._rules.gr_frame
        while frame:
            if not frame.f_globals.get("__name__", "").startswith(("simlab.", "contextlib")):
                for name, value in frame.f_locals.items():
                    if name != "self":
                        fields[f"{name}, a variable of {frame.f_code.co_name},"] = value
            frame = frame.f_back
        return fields


_NO_FORESIGHT = partial(forget_the_future, 0)


def _play_through(game: Any, gifts: Sequence[tuple[int, str]], chance: Chance) -> list[int]:
    """It holds no reference to its own greenlet, which could otherwise never be freed."""
    referee = game._referee
    CURRENT.set(referee)
    referee.put = _wait_for_answer
    try:
        game.set_up()
        referee.census.check()
        referee.census.is_setting_up = False
        for seat, name in gifts:
            card = _card_called(name, game.settings)
            referee.census.take_out([card])
            game.give(game.players[seat], card)
        referee.note("begun")
        result = game.play()
        referee.census.check(may_drop=True)  # its variables have gone out of use
        referee.question = referee.sealed = None
        return winners_of(game, result)
    finally:
        referee.census.is_over = True


def _wait_for_answer(question: Question) -> int:
    parent = getcurrent().parent
    assert parent
    return int(parent.switch(question))


def _card_called(name: str, settings: Mapping[str, Any]) -> Card | str:
    return listed_cards(settings).get(name, name)


def winners_of(game: Any, result: Any) -> list[int]:
    if result is None:
        if not hasattr(game, "score"):
            raise RuleError("`play` gave no winners, and there is no `score(self, player)`")
        tie_break = getattr(game, "tie_break", lambda player: 0)
        ranks = {p.seat: (not p.is_out, game.score(p), tie_break(p)) for p in game.players}
        return [seat for seat, rank in ranks.items() if rank == max(ranks.values())]
    players = [result] if isinstance(result, Player) else result
    if not isinstance(players, list | tuple | set) or not all(type(p) is Player for p in players):
        line = type(game).play.__code__.co_firstlineno
        raise SimlabError(
            f"play(), at line {line}, must give the winning players, [] if everyone has lost, or "
            f"nothing for the highest score; not {result!r:.80}."
        )
    return [player.seat for player in players]


def _scores(rules: TurnRules) -> list[float]:
    game = rules.game
    if rules.referee.census.is_setting_up:
        return [0] * len(game.players)
    return [game.score(player) for player in game.players]


def _side(rules: TurnRules, seat: int) -> Any:
    game = rules.game
    return None if rules.referee.census.is_setting_up else game.side(game.players[seat])


def _measures(rules: TurnRules, seat: int) -> Any:
    return rules.game.measures(rules.game.players[seat])


def _give(rules: TurnRules, seat: int, card: str) -> None:
    rules._gifts = [*rules._gifts, (seat, card)]


_OPTIONAL: dict[str, tuple[str, Callable[..., Any]]] = {
    "score": ("scores", _scores),
    "side": ("side", _side),
    "measures": ("measures", _measures),
    "give": ("give", _give),
}


@by_kind
def turn_game_of(kind: type[Any]) -> type[TurnGame]:
    members = {name: getattr(kind, name) for name in _SHARED_MEMBERS if hasattr(kind, name)}
    for own, (name, method) in _OPTIONAL.items():
        if inspect.isfunction(getattr(kind, own, None)):
            members[name] = method
    members |= {"table_game": kind, "__module__": kind.__module__}
    return type(kind.__name__, (TurnRules,), members)
