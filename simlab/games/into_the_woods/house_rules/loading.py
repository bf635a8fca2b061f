"""Writes a set-up's house rules into the table that the engine reads."""

from typing import Any, NamedTuple

from simlab.compile.chance import identity
from simlab.engine.house_rules import Clause
from simlab.engine.records import fill
from simlab.engine.setup import Setup
from simlab.games.into_the_woods.house_rules.records import MARKS
from simlab.games.into_the_woods.house_rules.settings import Owner, owners, start_of
from simlab.games.into_the_woods.house_rules.vocabulary import Target, Trigger, power_of, vocabulary


class OwnedRule(NamedTuple):
    owner: Owner
    clause: Clause


def numbered_rules(setup: Setup) -> list[OwnedRule]:
    """In the order in which the engine numbers them."""
    return [OwnedRule(owner, clause) for owner in owners(setup) for clause in owner.clauses]


def load_house_rules(state: Any, setup: Setup, rules: list[OwnedRule]) -> None:
    house = state.box.house
    starts = [start_of(setup, seat + 1) for seat in range(setup.players)]
    for slot, start in zip(house.starts, starts, strict=False):
        fill(slot, **start)
    may_discard = any(start["extra_cards"] or start["level"] > 1 for start in starts)
    state.has_house_rules = bool(rules) or may_discard
    effects = vocabulary(setup.components.get("effects")).effects
    for number, (owner, clause) in enumerate(rules):
        marks = _marks(clause)
        fill(
            house.rules[number],
            when=Trigger[clause.when.name.upper()],
            effect=effects.index(clause.effect),
            amount=clause.amount,
            target=Target[clause.target.name.upper()] if clause.target else Target.ME,
            is_optional=clause.is_optional,
            power=power_of(clause.effect),
            marks=marks,
        )
        # Faces count from 1.
        span = house[f"of_{owner.kind}"][owner.place + (owner.kind == "card")]
        first = span["first"] if span["end"] else number
        fill(span, first=first, end=number + 1, marks=span["marks"] | marks)


def _marks(clause: Clause) -> int:
    """Two, so that two rules are hardly ever mistaken for each other."""
    rest, first = divmod(identity(str(clause)), MARKS)
    return 1 << first | 1 << rest % MARKS
