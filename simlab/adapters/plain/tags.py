"""Tags: the names of the cards and mechanisms that an option uses."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from simlab.engine.orders import ordered_tags
from simlab.engine.setup import Setup
from simlab.engine.tables import SEAT, Column, Named, Optional, Rows, table

TAGS = table(
    "a tag that a seat was offered in a game",
    SEAT,
    Column("tag", "text", "A name that `tags(option)` gave."),
    Column("offered", "int", "Decisions in which some options had the tag and some lacked it."),
    Column("taken", "int", "Those of them in which the seat took an option that had it."),
    Column("first_taken", "int", "The round of the first of those. Empty in a compiled game."),
    only_in_detail=True,
)
BANS = table(
    "a tag that a seat was forbidden by `study.random_bans`",
    SEAT,
    Column("tag", "text", "A name that `tags(option)` gave."),
)


class TagBits:
    """A bit for each tag that some order of a set-up names. Other tags need none."""

    def __init__(self, setup: Setup) -> None:
        self._bits = {name: 1 << place for place, name in enumerate(ordered_tags(setup))}
        self._names: dict[int, tuple[str, ...]] = {}

    def of(self, names: Iterable[str]) -> int:
        bits = 0
        for name in names:
            bits |= self._bits.get(name, 0)
        return bits

    def names(self, bits: int) -> tuple[str, ...]:
        if bits not in self._names:
            self._names[bits] = tuple(name for name, bit in self._bits.items() if bit & bits)
        return self._names[bits]


class Usage:
    """How often each seat of one game was offered each tag, and took it."""

    def __init__(self) -> None:
        self.offered: Counter[tuple[int, str]] = Counter()
        self.taken: Counter[tuple[int, str]] = Counter()
        self.first_taken: dict[tuple[int, str], int] = {}

    def note(
        self,
        seat: int,
        of_options: Sequence[frozenset[str]],
        chosen: frozenset[str],
        round_now: Callable[[], int],
    ) -> None:
        for tag in frozenset().union(*of_options) - frozenset.intersection(*of_options):
            self.offered[seat, tag] += 1
            if tag in chosen:
                self.taken[seat, tag] += 1
                if (seat, tag) not in self.first_taken:
                    self.first_taken[seat, tag] = round_now()


def usage_rows(deals: range, usages: Sequence[Usage]) -> Rows:
    names = sorted({tag for usage in usages for _, tag in usage.offered})
    codes = {name: code for code, name in enumerate(names)}
    rows = [
        (
            deal,
            seat + 1,
            codes[tag],
            offered,
            usage.taken[seat, tag],
            usage.first_taken.get((seat, tag), 0),
        )
        for deal, usage in zip(deals, usages, strict=True)
        for (seat, tag), offered in sorted(usage.offered.items())
    ]
    deal, seat, tag, offered, taken, first = np.array(rows, np.int64).reshape(-1, 6).T
    return {
        "deal": deal,
        "seat": seat,
        "tag": Named(tag, names),
        "offered": offered,
        "taken": taken,
        "first_taken": Optional(first, first > 0),
    }


def ban_rows(deals: range, bans: Sequence[Sequence[Sequence[str]]]) -> Rows:
    """`bans` are by deal and seat."""
    names = sorted({tag for seats in bans for tags in seats for tag in tags})
    codes = {name: code for code, name in enumerate(names)}
    rows = [
        (deal, seat, codes[tag])
        for deal, seats in zip(deals, bans, strict=False)
        for seat, tags in enumerate(seats, start=1)
        for tag in tags
    ]
    deal, seat, tag = np.array(rows, np.int64).reshape(-1, 3).T
    return {"deal": deal, "seat": seat, "tag": Named(tag, names)}
