"""Tells a designer when a list has a column of rules that the game does not play."""

import re
from collections.abc import Sequence

from simlab.inputs import tables
from simlab.inputs.sheets import Cell
from simlab.inputs.tables import Column, Table
from simlab.notices import notice

_TELLING_HEADING = re.compile(
    r"(.*_)?(effe[ck]te?|effet|efecto|abilit(y|ie)|power|rule|regel|action|special|trait|skill"
    r"|keyword|bonus|trigger|fähigkeit)s?(_.*)?|(card_|game_|oracle_)?text"
)
#: Under any other heading, such as Notes, it takes a verb of the rules and its object.
_TELLING_WORDS = re.compile(
    r"\b(draws?|discards?|steals?|swaps?|skips?|moves?|gains?|loses?|takes?|stores?|may|must)\b"
    r".*\b(cards?|turns?|steps?|squares?|spaces?|levels?|points?|gems?|keys?|hand|\d+)\b",
    re.IGNORECASE,
)
_LONGEST_READ = 500


def notice_unplayed_rules(table: Table, columns: Sequence[Column]) -> None:
    """`columns` are those that are played."""
    for place, heading in enumerate(table.header):
        if any(column.is_called(heading.text) for column in columns):
            continue
        cells = [row[place] for row in table.body if not tables.is_blank(row[place])]
        if example := _rule_among(cells, heading):
            name = f"The column '{heading.text}'" if heading.text else "A column without a heading"
            notice(
                f"{name} looks like rules text, but is not played ({example.where}: "
                f"'{example.text[:60]}'). Rules are played from a column 'house_rule', in the "
                "vocabulary that `simlab list GAME` shows."
            )


def _rule_among(cells: Sequence[Cell], heading: Cell) -> Cell | None:
    if _TELLING_HEADING.fullmatch(tables.heading_key(heading.text)):
        return next(iter(cells), None)
    return next((c for c in cells if _TELLING_WORDS.search(c.text[:_LONGEST_READ])), None)
