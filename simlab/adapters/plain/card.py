"""A card of a designer's list, as the game gets it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NoReturn
from zlib import crc32

from simlab.inputs.tables import NAME, heading_key
from simlab.inputs.text import fold


class Card(dict[str, Any]):
    """A read-only mapping that all copies of the card, and all games, share.

    Its columns are attributes too. It prints as its name and sorts by it, and can be a key or a
    member of a set.
    """

    __slots__ = ("__dict__", "_hash", "_key", "_label")
    name: str
    _hash: int
    _label: str
    #: Equal for equal cards, and quicker to hash.
    _key: str

    def __init__(self, cells: Mapping[str, Any], label: str = "") -> None:
        """`label` tells apart the cards of one name whose cells differ."""
        super().__init__(cells)
        for name, cell in _attributes(cells).items():
            object.__setattr__(self, name, cell)
        object.__setattr__(self, "_label", label or cells["name"])
        object.__setattr__(self, "_key", repr(sorted(cells.items())))
        # The hash of text, and so the order of a set, would differ from one process to the next.
        object.__setattr__(self, "_hash", crc32(cells["name"].encode()))

    def __missing__(self, heading: Any) -> Any:
        """Forgives `victory_points` for "Victory Points", and `cost` for "Cost (gold)"."""
        if isinstance(heading, str) and (meant := _column_meant(heading, tuple(self))) is not None:
            return self[meant]
        raise KeyError(f"{self} has no column {heading!r}, only: {', '.join(self)}")

    def get(self, heading: str, default: Any = None) -> Any:
        try:
            return self[heading]
        except KeyError:
            return default

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    def __lt__(self, other: "Card") -> bool:
        return self._label < other._label if isinstance(other, Card) else NotImplemented

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<{self._label}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Card, (dict(self), self._label)

    def __copy__(self) -> "Card":
        return self

    def __deepcopy__(self, memo: Any) -> "Card":
        return self

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(f"the card {self} is read-only; dict(card) gives a copy that can change")

    __setitem__ = __delitem__ = __ior__ = __setattr__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


@lru_cache(maxsize=1024)
def attribute_name(heading: str) -> str:
    """`victory_points` for "Victory Points", and `cost` for "Cost (gold)"."""
    return heading_key(heading) or fold(heading)


def _attributes(cells: Mapping[str, Any]) -> dict[str, Any]:
    """A column that is called as a dict's method is, such as `keys`, can only be looked up."""
    names = {
        name: heading for heading in cells for name in (attribute_name(heading), fold(heading))
    }
    meant = {name: _column_meant(name, tuple(cells)) for name in names if not hasattr(dict, name)}
    return {name: cells[own] for name, own in meant.items() if own and own in cells}


@lru_cache(maxsize=1024)  # a game asks at every move, and matching costs more than the move
def _column_meant(heading: str, columns: tuple[str, ...]) -> str | None:
    for spelling in (fold, heading_key):
        alike = [column for column in columns if spelling(column) == fold(heading)]
        if len(alike) == 1:
            return alike[0]
    return "name" if NAME.is_called(heading) else None
