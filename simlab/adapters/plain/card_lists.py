"""A plain game's `card_lists`: how they are stored, their settings, and the cards that it gets."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path, PurePath
from typing import Any

from simlab.adapters.plain.card import Card
from simlab.engine.game import Components, ListedCard
from simlab.engine.settings import Setting, Value, copies_key
from simlab.engine.setup import Source
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError
from simlab.inputs.card_sheets import (
    MAX_COPIES,
    Entry,
    read_card_sheet,
    stored_entries,
    stored_text,
)
from simlab.inputs.card_values import as_number
from simlab.inputs.sheets import sheet_bytes
from simlab.inputs.tables import heading_key
from simlab.inputs.text import fold
from simlab.links.aliases import aliased, is_alias, is_link
from simlab.notices import notice_once

_FILE = re.compile(
    r".*\.(csv|tsv|txt|xls[xmb]?|ods|numbers|json|html?|gsheet)(#.+)?", re.IGNORECASE
)


@dataclass(frozen=True)
class _CellSetting(Setting):
    is_numeric: bool = False

    def parse(self, given: Any) -> Value:
        """As the spreadsheet would be read, so a column of whole numbers takes 2.5 too."""
        if isinstance(self.default, bool):
            return super().parse(given)
        text = str(given).strip()
        if (number := as_number(text)) is not None:
            return number
        if self.is_numeric:
            raise SimlabError(f"{self.key} must be a number, not '{text}'.")
        return text


@dataclass(frozen=True)
class _Kind:
    """The rows of one list that share a name."""

    list_name: str
    rows: Sequence[Entry]
    copies: Setting
    #: By column, for those in which its rows agree.
    cells: Mapping[str, Setting]


def declared_files(rules: type[TurnGame]) -> dict[str, str]:
    """Each list's file. A game that means something else by `card_lists` has none."""
    declared = inspect.getattr_static(rules, "card_lists", None)
    if not isinstance(declared, Mapping):
        return {}
    files = {
        name: aliased(str(file))
        for name, file in declared.items()
        if isinstance(file, str | PurePath)
    }
    if not any(map(_FILE.fullmatch, files.values())):
        return {}
    for name in declared:
        if name not in files or not isinstance(name, str) or not re.fullmatch(r"[\w -]+", name):
            raise SimlabError(
                f'`card_lists` must read like {{"market": "cards.csv"}}, with a word and a file '
                f"for each list, not {name!r}: {declared[name]!r}."
            )
    return files


def file_settings(rules: type[TurnGame]) -> tuple[Setting, ...]:
    return tuple(
        Setting(f"components.{name}", "", f"A card list to play in place of {Path(file).name}.")
        for name, file in declared_files(rules).items()
    )


def lists_beside(rules: type[TurnGame], folder: Path) -> dict[str, Source]:
    files = declared_files(rules).items()
    return read_lists(
        {name: Path(file) if is_alias(file) else folder / file for name, file in files}
    )


def declared_links(rules: type[TurnGame]) -> list[str]:
    files = [rules.card_lists[name] for name in declared_files(rules)]  # type: ignore[attr-defined]
    return [file for file in map(str, files) if is_link(file)]


def without_links(code: Source, rules: type[TurnGame]) -> Source:
    """The game as runs store it, with an alias in place of each link."""
    text = code.text
    for link in sorted(declared_links(rules), key=len, reverse=True):
        if link not in code.text:
            notice_once(
                f"A link of `card_lists` is not written in one piece in {code.name}, so runs show "
                "it wherever the game's code does."
            )
        text = text.replace(link, aliased(link))
    return replace(code, text=text)


def read_lists(paths: Mapping[str, Path]) -> dict[str, Source]:
    return {name: _read_list(name, path, sheet_bytes(path)) for name, path in paths.items()}


@lru_cache(maxsize=64)  # a command asks for its game many times, and should give its notices once
def _read_list(name: str, path: Path, content: bytes) -> Source:
    return Source(path.name, stored_text(read_card_sheet(path, name)), "supplied")


class CardLists:
    """Some lists as their files have them. `values` are the settings that change them."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self._entries: dict[str, list[Entry]] = {}
        grouped: dict[tuple[str, str], list[Entry]] = {}
        for list_name, source in sources.items():
            if (entries := stored_entries(source.text)) is None:
                raise SimlabError(f"The stored card list {source.name} is damaged.")
            self._entries[list_name] = entries
            for entry in entries:
                grouped.setdefault((list_name, str(entry.cells["name"])), []).append(entry)
        lists_with = Counter(fold(name) for _, name in grouped)
        self._kinds = {
            (list_name, name): self._kind(list_name, name, rows, lists_with[fold(name)] > 1)
            for (list_name, name), rows in grouped.items()
        }
        self.settings = [kind.copies for kind in self._kinds.values()]
        self.settings += [cell for kind in self._kinds.values() for cell in kind.cells.values()]

    def _kind(self, list_name: str, name: str, rows: list[Entry], is_shared: bool) -> _Kind:
        key = copies_key(f"{list_name}.{name}" if is_shared else name)
        total = sum(row.copies for row in rows)
        meaning = f"Copies of the card {name} in {list_name}."
        cells = {
            column: _CellSetting(
                f"card.{key.removeprefix('copies.')}.{_as_typed(column, rows[0].cells)}",
                value,
                f"'{column}' of the card {name} in {list_name}.",
                is_numeric=not any(
                    isinstance(entry.cells[column], str) for entry in self._entries[list_name]
                ),
            )
            for column, value in rows[0].cells.items()
            if column != "name" and all(row.cells[column] == value for row in rows)
        }
        return _Kind(list_name, rows, Setting(key, total, meaning, 0, MAX_COPIES), cells)

    def listed(self, values: Mapping[str, Any]) -> list[ListedCard]:
        return [
            ListedCard(
                name=name,
                list_name=list_name,
                copies=values.get(kind.copies.key, kind.copies.default),
                cells={"name": name, **_cells(kind, values)},
                copies_key=kind.copies.key,
                cell_keys={column: cell.key for column, cell in kind.cells.items()},
            )
            for (list_name, name), kind in self._kinds.items()
        ]

    def cards(self, values: Mapping[str, Any]) -> dict[str, list[Card]]:
        """By `components.LIST`: one for each copy, in the order of the file."""
        return {f"components.{name}": list(self._cards(name, values)) for name in self._entries}

    def _cards(self, list_name: str, values: Mapping[str, Any]) -> Iterator[Card]:
        """Fewer copies are taken from a card's last rows, and more are added after them."""
        to_come: dict[str, Iterator[Card]] = {}
        for entry in self._entries[list_name]:
            name = str(entry.cells["name"])
            kind = self._kinds[list_name, name]
            if name not in to_come:
                wanted = values.get(kind.copies.key, kind.copies.default)
                to_come[name] = islice(cycle(_card_of_each_copy(kind, values)), wanted)
            yield from islice(to_come[name], None if entry is kind.rows[-1] else entry.copies)


def _as_typed(column: str, columns: Iterable[str]) -> str:
    """`cost` for "Cost (gold)", as the game may say too, unless another column goes by that."""
    short = heading_key(column)
    is_taken = any(heading_key(other) == short for other in columns if other != column)
    return short if short and not is_taken else fold(column)


def _cells(kind: _Kind, values: Mapping[str, Any]) -> dict[str, Any]:
    return {column: values.get(cell.key, cell.default) for column, cell in kind.cells.items()}


def _card_of_each_copy(kind: _Kind, values: Mapping[str, Any]) -> Iterator[Card]:
    made: dict[tuple[Any, ...], Card] = {}
    has_copies = any(row.copies for row in kind.rows)
    for row in kind.rows:
        cells = {**row.cells, **_cells(kind, values)}
        label = f"{cells['name']} #{len(made) + 1}" if made else ""
        card = made.setdefault(tuple(cells.values()), Card(cells, label))
        yield from [card] * (row.copies if has_copies else 1)


def lists_of(rules: type[TurnGame], components: Components) -> CardLists:
    names = [name for name in declared_files(rules) if name in components]
    return _lists(tuple((name, components[name]) for name in names))


@lru_cache(maxsize=32)
def _lists(sources: tuple[tuple[str, Source], ...]) -> CardLists:
    return CardLists(dict(sources))
