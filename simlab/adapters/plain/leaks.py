"""Looks for secrets that survive a redraw, and so would reach the players that try moves.

It plays one deal twice with a single draw or a rival's choice changed. If a seat sees no difference
between these twins, then nothing may tell their redrawn copies apart either.
"""

import random
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np

from simlab.adapters.plain.contents import ATOMS, contents, fields_of
from simlab.adapters.plain.protocol import RULES, Table, deal_with, redrawn
from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER

#: A sound redraw passes for a leak by luck less than once in 100 million comparisons.
_REDRAWS = 14
_DEALS, _DEALS_PLAYED = 6, 2
_CHANGES_PER_DEAL = 6
_SEATS_PER_CHANGE = 2
_MOVES_FOLLOWED, _FUTURES = 150, 4
_DEEPEST = 6
_SEQUENCES = (list, tuple, deque, np.ndarray)


class _NudgedChance(Chance):
    """Gives one of its draws another result, and leaves all the others as they are."""

    def __init__(self, deal: int, nudged: int = 0) -> None:
        super().__init__(0, deal)
        self.nudged, self.draws = nudged, 0

    def stream(self, name: str) -> random.Random:
        if name not in self._streams:
            stream = self._streams[name] = _NudgedStream(self._prefix + name)
            stream.chance = self
        return self._streams[name]

    def anew(self) -> Chance:
        return _NudgedChance(self.deal, self.nudged)

    def nudges_next(self) -> bool:
        self.draws += 1
        return self.draws == self.nudged


class _NudgedStream(random.Random):
    chance: _NudgedChance

    def _randbelow(self, count: int) -> int:
        """All of `Random`'s whole numbers, choices and shuffles come from here."""
        drawn = int(super().random() * count)
        return (drawn + 1) % count if self.chance.nudges_next() else drawn

    def random(self) -> float:
        drawn = super().random()
        return (drawn + 0.5) % 1 if self.chance.nudges_next() else drawn

    def getrandbits(self, count: int, /) -> int:
        drawn = super().getrandbits(count)
        return drawn ^ 1 if self.chance.nudges_next() and count else drawn


def secret_of_the_set_up(blank: Table) -> tuple[str, int] | None:
    """What is dealt at the start and kept by a redraw, and a seat that cannot see it."""
    for deal in range(_DEALS):
        RULES.to_move(deal_with(blank, chance := _NudgedChance(deal)))
        for draw in _spread(range(1, chance.draws + 1), deal):
            if secret := _secret_of_a_draw(blank, deal, draw):
                return secret
    return None


def secret_of_play(blank: Table) -> tuple[str, int] | None:
    """The same for a rival's early choice, and for luck at any time, such as a reshuffle's."""
    for deal, move in product(range(_DEALS_PLAYED), range(_CHANGES_PER_DEAL)):
        if secret := _secret_of_a_choice(blank, deal, move):
            return secret
    for deal in range(_DEALS):
        for draw in _spread(_draws_in_play(blank, deal), deal):
            if secret := _secret_of_a_draw(blank, deal, draw):
                return secret
    return None


def _secret_of_a_choice(blank: Table, deal: int, changed: int) -> tuple[str, int] | None:
    table, twin = (deal_with(blank, _NudgedChance(deal)) for _ in range(2))
    picks, unaware = random.Random(deal), set(table.seats)
    for move in range(changed + 2 * len(table.seats)):
        seat = RULES.to_move(table)
        if seat == OVER or RULES.to_move(twin) != seat:
            return None
        if move > changed:
            unaware = {other for other in unaware if _seen(table, other) == _seen(twin, other)}
            if seat in unaware:
                return _kept_from(table, twin, [seat])
        elif move == changed:
            unaware.discard(seat)
        pick = picks.getrandbits(30)
        play_pick(table, pick)
        play_pick(twin, pick + (move == changed))
    return None


def _draws_in_play(blank: Table, deal: int) -> range:
    table, picks = deal_with(blank, chance := _NudgedChance(deal)), random.Random(deal)
    RULES.to_move(table)
    first = chance.draws + 1
    while table.moves < _MOVES_FOLLOWED and RULES.to_move(table) != OVER:
        play_pick(table, picks.getrandbits(30))
    return range(first, chance.draws + 1)


def _secret_of_a_draw(blank: Table, deal: int, draw: int) -> tuple[str, int] | None:
    table, picks = deal_with(blank, _NudgedChance(deal)), random.Random(deal)
    twin = deal_with(blank, chance := _NudgedChance(deal, draw))
    while (seat := RULES.to_move(table)) != OVER and RULES.to_move(twin) == seat:
        if chance.draws >= draw:
            others = random.Random(draw).sample(table.seats, len(table.seats))
            if table.members.redraws_only_for_mover:
                others = [seat]
            return _kept_from(table, twin, others[:_SEATS_PER_CHANGE])
        pick = picks.getrandbits(30)
        play_pick(table, pick)
        play_pick(twin, pick)
    return None


def _kept_from(table: Table, twin: Table, seats: Iterable[int]) -> tuple[str, int] | None:
    for seat in seats:
        if _seen(table, seat) == _seen(twin, seat) and (name := _kept(table, twin, seat)):
            return name, seat
    return None


def play_pick(table: Table, pick: int) -> None:
    RULES.play(table, table.options[pick % table.option_count])


def _spread(numbers: range, deal: int) -> list[int]:
    return random.Random(deal).sample(numbers, min(len(numbers), _CHANGES_PER_DEAL))


def _seen(table: Table, seat: int) -> tuple[int, int]:
    return table.game.seat_to_move(), RULES.situation(table, seat)


def _kept(table: Table, twin: Table, seat: int) -> str | None:
    """A part of the game that tells every redraw of one twin from every redraw of the other."""
    if contents(table.game) == contents(twin.game):
        return None
    kept: dict[str, tuple[str, str]] | None = None
    for key in range(_REDRAWS):
        ours, theirs = (redrawn(t, seat, key).game for t in (table, twin))
        found = _differences(ours, theirs, "self", kept)
        kept = {name: pair for name, pair in found if kept is None or kept.get(name) == pair}
        if not kept:
            return None
    # What is merely left over, such as a note of the deal, does no harm.
    futures = ((_future(table, seat, key), _future(twin, seat, key)) for key in range(_FUTURES))
    if kept and any(ours != theirs for ours, theirs in futures):
        return min(kept, key=lambda name: (-name.count("."), name.count("["))).removesuffix(" ")
    return None


def _differences(
    ours: Any, theirs: Any, name: str, wanted: Collection[str] | None, depth: int = 0
) -> Iterator[tuple[str, tuple[str, str]]]:
    """The parts that differ, with their contents. A list counts in its order, and in any order."""
    if depth > _DEEPEST or not (wanted is None or any(one.startswith(name) for one in wanted)):
        return
    if depth:
        if (pair := (contents(ours), contents(theirs)))[0] == pair[1]:
            return
        yield name, pair
    own, other = _parts(ours, name), _parts(theirs, name)
    if isinstance(ours, _SEQUENCES):
        first, second = (str(sorted(map(contents, parts.values()))) for parts in (own, other))
        if first != second:
            yield f"{name} ", (first, second)
    for part in own:
        if part in other:
            yield from _differences(own[part], other[part], part, wanted, depth + 1)


def _parts(value: Any, name: str) -> Mapping[str, Any]:
    if type(value) in ATOMS or isinstance(value, type | random.Random | Chance) or callable(value):
        return {}
    if isinstance(value, _SEQUENCES):
        items = np.atleast_1d(value) if isinstance(value, np.ndarray) else value
        return {f"{name}[{place}]": item for place, item in enumerate(items)}
    if isinstance(value, Mapping):
        return {f"{name}[{contents(key)}]": item for key, item in value.items()}
    return {f"{name}.{field}": item for field, item in fields_of(value).items()}


def _future(table: Table, seat: int, key: int) -> list[Any]:
    """What the seat would see of a redrawn game that is played on at random."""
    copy, picks = redrawn(table, seat, key), random.Random(key)
    seen: list[int] = []
    while len(seen) < _MOVES_FOLLOWED and RULES.to_move(copy) != OVER:
        play_pick(copy, picks.getrandbits(30))
        seen.append(RULES.situation(copy, seat))
    if RULES.to_move(copy) == OVER:
        return [*seen, RULES.payoff(copy, seat)]
    return seen
