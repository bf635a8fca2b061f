"""Plays a compiled turn game: seats the bots, and drives the loop."""

import ctypes
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from simlab.adapters.compiled.rules import CompiledRules, compiled_thinker, memory_of
from simlab.compile.policies import Lineup
from simlab.compile.user_files import C_FUNCTION
from simlab.engine.bots import Bot
from simlab.engine.game import Engine
from simlab.engine.loop import NO_GIFT, Result, Status
from simlab.engine.orders import REQUIRED, REQUIRED_ONCE, tags_in
from simlab.engine.person import Person
from simlab.engine.records import fill
from simlab.engine.setup import Policy, Setup
from simlab.players.roster import is_practising, thinker_of
from simlab.players.thinker import Thinker

INTERPRETED_SLOWDOWN = 200


class Batch(NamedTuple):
    """Some deals in play."""

    session: Any
    results: Any
    measured: Any


class Seated(NamedTuple):
    bots: Any
    #: Each thinker's memory by its place in the line-up. The bots point into these.
    memories: dict[int, Any]


class CompiledEngine(Engine):
    """A game's own engine adds how a set-up is loaded, and how its tables are made."""

    gift = NO_GIFT

    def __init__(self, rules: CompiledRules, setup: Setup, lineup: Any = None) -> None:
        """A game whose policies are not files of their own brings something like a `Lineup`."""
        self.setup, self._rules = setup, rules
        self._lineup = lineup or Lineup(setup.lineup, rules.interface)
        self._loaded = rules.state.zeros()
        self.load(self._loaded[0])
        self.compiled = self._lineup.compiled
        self.slowdown = 1 if self.compiled else INTERPRETED_SLOWDOWN

    @abstractmethod
    def load(self, state: Any) -> None:
        """Writes the settings and components into a blank state."""

    @abstractmethod
    def forbidden_tags(self, policy: Policy) -> int: ...

    @abstractmethod
    def tag_bits(self, names: Sequence[str]) -> int: ...

    def batch(self, seed: int, deals: range) -> Batch:
        session = self._rules.session.zeros()[0]
        fill(session, seed=seed, first_deal=deals.start, deal=deals.start, gift=self.gift)
        session.has_seating_per_deal = self.setup.has_balanced_seatings
        _bytes_of(session.base["state"])[:] = _bytes_of(self._loaded)
        return Batch(session, Result.zeros(len(deals)), self._rules.measured.zeros(len(deals)))

    def new_memory(self, thinker: Thinker) -> Any:
        return memory_of(self._rules, thinker).zeros()[0]

    def practise(self, seed: int, deals: range, memory: Any) -> Any:
        batch = self.batch(seed, deals)
        list(self.steps(batch, practice=memory))
        shares = batch.results["shares"][:, : self.setup.players].copy()
        # Were a capped game lost by all, early play would learn only that every move is hopeless.
        shares[~shares.any(axis=1)] = 1 / self.setup.players
        return shares

    def values_in(self, batch: Batch) -> list[float]:
        """What this engine's first policy thinks of the options at which a batch stands."""
        twin = self.batch(batch.session.seed, range(batch.session.deal, batch.session.deal + 1))
        _bytes_of(twin.session.base)[:] = _bytes_of(batch.session.base)
        next(self.steps(twin))
        return twin.session.mind.values.tolist()

    def steps(
        self,
        batch: Batch,
        lineup: Lineup | None = None,
        practice: Any = None,
        person: Person | None = None,
    ) -> Iterator[None]:
        """Plays the batch, giving way at each pause, when a person is asked, and at the end."""
        lineup = lineup or self._lineup
        session, results, measured = batch
        seated, seatings = self._seated(lineup, practice), self._seatings(batch)
        if person:
            asking = C_FUNCTION(lambda *_: person.think(session.mind))
            _bytes_of(seated.bots)[person.seat] = 0
            address = ctypes.cast(asking, ctypes.c_void_p).value
            fill(seated.bots[person.seat].thinker, function=address)
        while True:
            status = self._rules.play_deals(session, seated.bots, seatings, results, measured)
            if status == Status.POLICY_FAILED and not (person and person.is_asked):
                deal = int(session.deal)
                if lineup is self._lineup and not person:
                    # Once more in Python, which can say what went wrong.
                    again = self.batch(session.seed, range(deal, deal + 1))
                    list(self.steps(again, lineup.in_python(), practice))
                raise lineup.failure(deal)
            yield
            if status == Status.DONE:
                return

    def _seatings(self, batch: Batch) -> Any:
        seatings, first = self.setup.seatings, int(batch.session.first_deal)
        if self.setup.has_balanced_seatings:  # there is no end to them
            seatings = [seatings[deal] for deal in range(first, first + len(batch.results))]
        return np.array(seatings, dtype=np.int64)

    def _seated(self, lineup: Lineup, practice: Any) -> Seated:
        seated = Seated(Bot.zeros(len(self.setup.lineup)), {})
        for slot, (bot, policy) in enumerate(zip(seated.bots, self.setup.lineup, strict=True)):
            lineup.connect(slot, bot.policy)
            fill(bot, mistakes=policy.dials["mistakes"], forbidden=self.forbidden_tags(policy))
            bot.required = self.tag_bits(tags_in(policy, REQUIRED))
            bot.required_once = self.tag_bits(tags_in(policy, REQUIRED_ONCE))
            if thinker := thinker_of(policy):
                if is_practising(policy) and practice is not None:
                    memory = practice
                else:
                    memory = self.new_memory(thinker)
                    thinker.prepare(memory, policy, bot)
                _bytes_of(memory.imagined)[:] = _bytes_of(self._loaded)
                seated.memories[slot] = memory
                function = compiled_thinker(self._rules, thinker)
                fill(bot.thinker, function=function.address, dials=memory.base.ctypes.data)
        return seated


def _bytes_of(records: Any) -> Any:
    """A row per record. NumPy would copy records field by field, which takes a millisecond."""
    return np.asarray(records).view(np.uint8).reshape(len(records), -1)
