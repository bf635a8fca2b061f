"""A compiled turn game's rules, and the loop and thinkers that are compiled around them."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any

from simlab.compile.callbacks import consult
from simlab.compile.chance import below, derive, fraction, next_key, start
from simlab.compile.jit import EntryPoint, c_function, inlined, rule
from simlab.compile.policies import Interface
from simlab.engine.bots import Mind
from simlab.engine.loop import Session, make_loop
from simlab.engine.records import Record
from simlab.engine.turns import Runtime, TurnRules
from simlab.players.thinker import Thinker

COMPILED = Runtime(rule, inlined, derive, start, below, fraction, next_key, consult)


@dataclass(frozen=True)
class CompiledRules:
    title: str
    functions: TurnRules
    #: The records that those functions take.
    state: type[Record]
    log: type[Record]
    measured: type[Record]
    interface: Interface

    @cached_property
    def session(self) -> type[Session]:
        return Session.with_fields(state=self.state, log=self.log)

    @cached_property
    def play_deals(self) -> EntryPoint:
        return EntryPoint(make_loop(self.functions), self.interface.digest, self.title)


@cache
def memory_of(rules: CompiledRules, thinker: Thinker) -> type[Record]:
    games: Any = list[rules.state]  # type: ignore[name-defined]
    return thinker.memory.with_fields(imagined=Annotated[games, thinker.imagined_games])


@cache
def compiled_thinker(rules: CompiledRules, thinker: Thinker) -> Any:
    """Each is compiled apart from the loop, so that a run waits only for those that it seats."""
    records = (rules.state, Mind, memory_of(rules, thinker))
    return c_function(
        thinker.make(rules.functions),
        [record.dtype for record in records],
        f"{thinker.name}-{rules.interface.digest}",
        f"the player '{thinker.name}' for {rules.title}",
    )
