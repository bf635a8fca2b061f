"""Tags: the names of the cards and mechanisms that an option uses."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from simlab.engine.orders import ordered_tags
from simlab.engine.setup import Policy
from simlab.engine.tables import SEAT, Column, Named, Rows, table

TAGS = table(
    "a tag that a seat was offered in a game",
    SEAT,
    Column("tag", "text", "A name that `tags(option)` gave."),
    Column("offered", "int", "Decisions in which some options had the tag and some lacked it."),
    Column("taken", "int", "Those of them in which the seat took an option that had it."),
    only_in_detail=True,
)


class TagBits:
    """A bit for each tag that some order to a line-up names. Other tags need none."""

    def __init__(self, lineup: Iterable[Policy]) -> None:
        self._bits = {name: 1 << place for place, name in enumerate(ordered_tags(lineup))}

    def of(self, names: Iterable[str]) -> int:
        return sum(self._bits.get(name, 0) for name in set(names))

    def names(self, bits: int) -> list[str]:
        return [name for name, bit in self._bits.items() if bit & bits]


class Usage:
    """How often each seat of one game was offered each tag, and took it."""

    def __init__(self) -> None:
        self.offered: Counter[tuple[int, str]] = Counter()
        self.taken: Counter[tuple[int, str]] = Counter()

    def note(self, seat: int, of_options: Sequence[frozenset[str]], chosen: frozenset[str]) -> None:
        avoidable = frozenset().union(*of_options) - frozenset.intersection(*of_options)
        self.offered.update((seat, tag) for tag in avoidable)
        self.taken.update((seat, tag) for tag in avoidable & chosen)


def usage_rows(deals: range, usages: Sequence[Usage]) -> Rows:
    names = sorted({tag for usage in usages for _, tag in usage.offered})
    codes = {name: code for code, name in enumerate(names)}
    rows = [
        (deal, seat + 1, codes[tag], offered, usage.taken[seat, tag])
        for deal, usage in zip(deals, usages, strict=True)
        for (seat, tag), offered in sorted(usage.offered.items())
    ]
    deal, seat, tag, offered, taken = np.array(rows, np.int64).reshape(-1, 5).T
    return {
        "deal": deal,
        "seat": seat,
        "tag": Named(tag, names),
        "offered": offered,
        "taken": taken,
    }
