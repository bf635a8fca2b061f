"""Plays a plain-Python game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from simlab.adapters.plain.answers import GAME_ERRORS, failure_in
from simlab.adapters.plain.copying import Copier
from simlab.adapters.plain.endings import Ending, ending_of, ending_rows, standing_rows
from simlab.adapters.plain.environment import PlainEnvironment
from simlab.adapters.plain.game_settings import listed_cards, settings_and_files
from simlab.adapters.plain.members import Members
from simlab.adapters.plain.protocol import RULES, Table, Trail, ViewWritten
from simlab.adapters.plain.retelling import SeatTeller, Teller, option_values
from simlab.adapters.plain.running import running
from simlab.adapters.plain.tags import TagBits, Usage, ban_rows, usage_rows
from simlab.engine.bots import Bot
from simlab.engine.chooser import make_chooser
from simlab.engine.game import Engine, PolicyFailure, Retelling
from simlab.engine.loop import Result, Session, Status, make_loop
from simlab.engine.orders import ORDERS, random_bans, randomly_banned, tags_in
from simlab.engine.person import Finished, Hosted, Person
from simlab.engine.policy_file import BadValue, checked, explain, interpreted, is_shared
from simlab.engine.seatings import Seating
from simlab.engine.setup import Policy, Setup, Source
from simlab.engine.tables import Rows
from simlab.engine.turn_game import Chance, TurnGame
from simlab.errors import SimlabError
from simlab.players.learned import LEARNED
from simlab.players.roster import thinker_of
from simlab.players.thinker import Think, Thinker
from simlab.steps import SET_UP, Step

#: Of each chunk, one game in this many is played twice, to catch chance from elsewhere.
_REPEATED_ONE_IN = 32
_play_deals = make_loop(RULES)


class PlainEngine(Engine):
    teller, seat_teller = Teller, SeatTeller

    def __init__(self, rules: type[TurnGame], code: Source, setup: Setup, members: Members) -> None:
        self._rules, self._code, self.setup, self._members = rules, code, setup, members
        self._values = [self._value_function(policy) for policy in setup.lineup]
        self._has_random_bans = bool(randomly_banned(setup))

    @cached_property
    def _seatings(self) -> Sequence[Seating]:
        return self.setup.seatings

    def _value_function(self, policy: Policy) -> Callable[[Any, Any], float] | None:
        if _thinker(policy):
            return None
        if policy.source.origin != "built-in":
            return partial(_value_of_copies, interpreted(policy), self._members)
        if policy.source.name not in self._rules.policies:
            return lambda view, option: 0.0
        return checked(self._rules.policies[policy.source.name], policy, self._code)

    def play(self, seed: int, deals: range, detail: bool) -> dict[str, Rows]:
        with running(self._rules):
            return self._rows(seed, deals, detail)

    def _rows(self, seed: int, deals: range, detail: bool) -> dict[str, Rows]:
        session, bots, endings, usages = self._session(seed), self._bots(), [], []
        table, logs_tags = session.state, detail and self._members.has_tags
        for row, deal in enumerate(deals):
            table.usage = Usage() if logs_tags else None
            table.guards_views = is_repeated = row % _REPEATED_ONE_IN == 0
            ending, trail = self._play_to_the_end(session, bots, deal)
            endings.append(ending)
            usages.append(table.usage)
            if is_repeated:
                table.usage, table.guards_views = None, False
                again = self._play_to_the_end(session, bots, deal)
                self._check_repeats(deal, (ending, trail), again)
        tables = self.rows_of(deals, endings)
        if logs_tags:
            tables["tags"] = usage_rows(deals, usages)
        if self._has_random_bans:
            tables["bans"] = ban_rows(deals, random_bans(self.setup, seed, deals))
        if detail and self._members.follows_scores:
            tables["standings"] = standing_rows(deals, endings)
        return tables

    def rehearsal(self) -> Callable[[int], Trail]:
        """Plays one deal a call, and keeps no rows. Call it within `running`."""
        session, bots = self._session(0), self._bots()
        return lambda deal: self._play_to_the_end(session, bots, deal)[1]

    def rows_of(self, deals: range, endings: Sequence[Ending]) -> dict[str, Rows]:
        return ending_rows(self.setup, self._members, deals, endings)

    def _play_to_the_end(self, session: Any, bots: list[Any], deal: int) -> tuple[Ending, Trail]:
        if self._members.follows_scores and self.setup.players > 1:
            from simlab.adapters.plain.leads import ScoreHistory  # late, as it loads Numba

            session.state.history = ScoreHistory()
        result, trail = self._play_one(session, bots, deal)
        with self._blaming_the_game(deal):
            return ending_of(session.state, result), trail

    def retell(self, seed: int, deal: int, with_table: bool = False) -> Retelling:
        with running(self._rules):
            return Retelling.of(self._told(seed, deal, with_table))

    def _told(self, seed: int, deal: int, with_table: bool) -> Iterator[Step]:
        session, result = self._watched(seed), Result.in_python()
        teller = self.teller(session, self._players(deal), with_table)
        pauses = self._steps(session, self._bots(), deal, result)
        try:
            next(pauses)
        except PolicyFailure:
            yield Step(SET_UP, teller.seating())
            raise
        with self._blaming_the_game(deal):
            yield teller.opening(result.subject)
        for _ in pauses:
            with self._blaming_the_game(deal):
                yield teller.last_move()
        with self._blaming_the_game(deal):
            yield teller.ending(result.rounds)

    def host(self, person: Person, seed: int, deal: int) -> Iterator[Hosted]:
        events = self._hosted(person, seed, deal)
        while True:
            with running(self._rules):  # and not while the person thinks
                event = next(events, None)
            if event is None:
                return
            yield event

    def _hosted(self, person: Person, seed: int, deal: int) -> Iterator[Hosted]:
        session, result, bots = self._watched(seed), Result.in_python(), self._bots()
        bots[person.seat] = Bot.in_python()
        bots[person.seat].thinker.function = lambda table, mind: person.think(mind)
        teller = self.seat_teller(session, self._players(deal), person.seat)

        def values_to(policy: Policy) -> list[float]:
            advice = replace(self.setup, lineup=(policy,))
            adviser = type(self)(self._rules, self._code, advice, self._members)
            with running(self._rules), self._blaming_the_game(deal):
                make_chooser(RULES).choose(session.state, adviser._bots()[0], session.mind)
            return option_values(session)

        pauses = self._steps(session, bots, deal, result)
        next(pauses)
        with self._blaming_the_game(deal):
            yield teller.opening(result.subject)
        for _ in pauses:
            with self._blaming_the_game(deal):
                yield teller.question(values_to) if person.is_asked else teller.last_move()
        with self._blaming_the_game(deal):
            ending = ending_of(session.state, result)
            yield teller.ending(result.rounds)
        yield Finished(self.rows_of(range(deal, deal + 1), [ending]))

    def _watched(self, seed: int) -> Any:
        session = self._session(seed)
        session.pauses_after_set_up = session.pauses_after_moves = session.mind.explains = True
        return session

    def _players(self, deal: int) -> list[str]:
        return [self.setup.lineup[slot].name for slot in self._seating(deal)]

    def _seating(self, deal: int) -> Seating:
        return self._seatings[deal % len(self._seatings)]

    def _seatings_for(self, deal: int) -> Sequence[Seating]:
        """The loop moves the subject on after each cycle of seatings. Balanced ones have none."""
        return [self._seating(deal)] if self.setup.has_balanced_seatings else self._seatings

    def _session(self, seed: int) -> Any:
        session = Session.in_python()
        session.seed, session.state = seed, self.table()
        session.gift = len(session.state.gifts)  # the table knows which
        return session

    def table(self) -> Table:
        return Table(self._rules, self.setup, self._members)

    def environment(self) -> PlainEnvironment:
        return PlainEnvironment(self.table(), self._bots(), self._blaming_the_game)

    def _bots(self) -> list[Any]:
        bots, bits = [], TagBits(self.setup)
        for policy, value in zip(self.setup.lineup, self._values, strict=True):
            bot = Bot.in_python()
            bot.imagined = []
            bot.policy.function, bot.mistakes = value, policy.dials["mistakes"]
            bot.forbidden, bot.required, bot.required_once = (
                bits.of(tags_in(policy, order)) for order in ORDERS
            )
            if thinker := _thinker(policy):
                memory = thinker.memory.in_python()
                memory.imagined = [self.table() for _ in range(thinker.imagined_games)]
                if thinker is LEARNED:
                    self._seat_learned(policy, bot, memory, bits)
                else:
                    thinker.prepare(memory, policy, bot)
                bot.imagined = memory.imagined
                bot.thinker.function = self._thinking(thinker, policy, memory)
            bots.append(bot)
        return bots

    def _seat_learned(self, policy: Policy, bot: Any, memory: Any, bits: TagBits) -> None:
        # Imported late, as they load Numba.
        from simlab.players.ppo.encoder import encoder_for
        from simlab.players.ppo.network import MAX_OPTIONS
        from simlab.players.ppo.player import Player

        members, required = self._members, bot.required

        def orders(mind: Any, seat: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
            to_take = required | mind.pending[seat] if seat == mind.seat else 0
            return bits.names(mind.forbidden[seat]), bits.names(to_take)

        def observe(table: Table, seat: int) -> Any:
            return members.observe(table.game, seat)

        encoder = encoder_for(self.setup.players, listed_cards(memory.imagined[0].settings))
        settings = settings_and_files(self.setup)
        player = memory.player = Player(policy.weights, settings, encoder, observe, orders)
        LEARNED.prepare(memory, policy, bot)
        memory.hides = bool(members.redraw) or not members.open_information
        # The policy has learned its own turn. Where something is hidden, even one move on a true
        # copy may give it away.
        if not (members.can_redraw if memory.samples > 1 else memory.look > 1 and not memory.hides):
            memory.look = 0

        def pick(table: Table, mind: Any) -> int:
            if table.option_count > MAX_OPTIONS:
                return -1
            key = RULES.runtime.next_key(RULES.luck(table, mind.seat))
            return player.pick(table, mind, table.options, key)

        bot.picker.function = None if memory.look else pick

    def _thinking(
        self, thinker: Thinker, policy: Policy, memory: Any
    ) -> Callable[[Any, Any], float]:
        think, code = _think_of(thinker), self._code  # with `self`, the memory would be in a cycle

        def thinking(table: Table, mind: Any) -> float:
            try:
                return think(table, mind, memory)
            except (BadValue, SimlabError):
                raise
            except GAME_ERRORS as error:
                raise SimlabError(
                    f"while '{policy.name}' was trying moves, the game failed in "
                    f"{explain(error, code)}"
                ) from error

        return thinking

    def _play_one(self, session: Any, bots: list[Any], deal: int) -> tuple[Any, Trail]:
        result = Result.in_python()
        list(self._steps(session, bots, deal, result))
        return result, session.log

    def _steps(self, session: Any, bots: list[Any], deal: int, result: Any) -> Iterator[None]:
        """Plays one deal, giving way at each pause."""
        session.first_deal = session.deal = deal
        session.log, seatings = [], self._seatings_for(deal)
        if self._has_random_bans:
            (by_seat,) = random_bans(self.setup, session.seed, range(deal, deal + 1))
            result.banned = list(map(session.state.tag_bits.of, by_seat))
        while True:
            try:
                status = _play_deals(session, bots, seatings, [result], [None])
            except ViewWritten:
                raise self._view_written(deal, session.state.seat) from None
            except GAME_ERRORS as error:
                raise self._failure(deal, error) from None
            if status == Status.DONE:
                return
            yield

    @contextmanager
    def _blaming_the_game(self, deal: int) -> Iterator[None]:
        try:
            yield
        except GAME_ERRORS as error:
            raise self._failure(deal, error) from None

    def _view_written(self, deal: int, seat: int) -> PolicyFailure:
        policy = self.setup.lineup[self._seating(deal)[seat]]
        return PolicyFailure(
            deal,
            f"Policy '{policy.name}' writes to its view or to an option, and so changes the game "
            f"in {self._code.name}. Let it work on a copy, or let `view` give one.",
        )

    def _failure(self, deal: int, error: BaseException) -> PolicyFailure:
        if isinstance(error, BadValue):
            return PolicyFailure(deal, str(error))
        if isinstance(error, SimlabError):
            return PolicyFailure(deal, f"{self._code.name}: {error}")
        explanation = failure_in(self._code, error)
        if isinstance(error, SystemExit):
            advice = "A game must not exit: it ends when `winners()` gives a list."
            explanation = f"{explanation.rstrip(': .')}. {advice}"
        return PolicyFailure(deal, explanation)

    def _check_repeats(self, deal: int, first: tuple[Any, Trail], again: tuple[Any, Trail]) -> None:
        if first == again:
            return
        words = ((a[-1], b[-1]) for a, b in zip(first[1], again[1], strict=False))
        told = next((f" One retelling has {a!r} for {b!r}." for a, b in words if a != b), "")
        raise PolicyFailure(
            deal,
            f"{self._code.name} gave two different games for one deal.{told} Take all chance "
            "from `chance.stream(name)`, and keep nothing from one game to the next.",
        )


def _value_of_copies(value: Callable[[Any, Any], float], members: Members, *seen: Any) -> float:
    """So that a user's policy cannot change the game by writing to its view."""
    return value(*Copier(Chance(0, 0), members.constants).copy_whole(seen))


def _thinker(policy: Policy) -> Thinker | None:
    """Only simlab's own players think, whatever dials a game's policies have."""
    return thinker_of(policy) if is_shared(policy.source) else None


@cache
def _think_of(thinker: Thinker) -> Think:
    return thinker.make(RULES)
