"""The treasure deck: read from a designer's card list, and stored as clean CSV."""

from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path

from simlab.engine.house_rules import HOUSE_RULE, read_cell
from simlab.engine.setup import Source
from simlab.errors import Problems, SimlabError
from simlab.games.woodlands.limits import MAX_TREASURE_CARDS
from simlab.games.woodlands.vocabulary import ON_CARDS
from simlab.inputs import tables
from simlab.inputs.copies import card_rows
from simlab.inputs.sheets import read_sheets
from simlab.inputs.tables import COPIES, NAME, Column, Row
from simlab.inputs.text import fold

COLUMNS = (NAME, Column("effect", ("effects", "ability", "action", "power")), COPIES, HOUSE_RULE)
EFFECTS = (
    *("blank", "red_gem", "blue_gem", "green_gem", "yellow_gem", "return_gem", "upside_down"),
    *("quarter_turn", "weaker_hand", "tile_backs", "immunity"),
    *("dense_forest", "treasure_forest", "haunted_forest", "dwarven_forest"),
)


@dataclass(frozen=True)
class Card:
    name: str
    effect: str
    copies: int
    house_rule: str = ""


def clean_text(path: Path) -> str:
    rows = card_rows(read_sheets(path), COLUMNS, ("treasure", "deck", "cards"), "effect")
    if len(rows) > MAX_TREASURE_CARDS:
        raise SimlabError(f"{path} has more rows than the limit of {MAX_TREASURE_CARDS}.")
    problems = Problems()
    cards = _cards(rows, problems)
    total = sum(card.copies for card in cards)
    if not 0 < total <= MAX_TREASURE_CARDS and not problems.found:
        problems.add(str(path), f"has {total} cards; the limits are 1 to {MAX_TREASURE_CARDS}.")
    problems.raise_if_any()
    return deck_text(cards)


def deck_text(cards: list[Card]) -> str:
    ordered = sorted(cards, key=lambda card: fold(card.name))
    # Without house rules the text stays as stored runs have it.
    width = len(COLUMNS) if any(card.house_rule for card in cards) else COLUMNS.index(HOUSE_RULE)
    header = [column.name for column in COLUMNS[:width]]
    return tables.to_csv(header, (astuple(card)[:width] for card in ordered))


@lru_cache(maxsize=16)
def stored_cards(source: Source) -> list[Card]:
    return _cards(tables.stored_rows(source.text, source.name, COLUMNS), Problems())


def _cards(rows: list[Row], problems: Problems) -> list[Card]:
    tables.distinct_names([row["name"] for row in rows], problems)
    return [
        Card(
            row["name"].text,
            _effect(row, problems),
            tables.whole_number(row["copies"], 0, MAX_TREASURE_CARDS, problems),
            read_cell(row[HOUSE_RULE.name], ON_CARDS, problems),
        )
        for row in rows
    ]


def _effect(row: Row, problems: Problems) -> str:
    cell = row["effect"]
    if tables.is_blank(cell) and not tables.is_blank(row[HOUSE_RULE.name]):
        return "blank"
    if ":" in cell.text:
        advice = f"looks like a house rule. Move it to a column '{HOUSE_RULE.name}'."
        problems.add(cell.where, f"'{cell.text[:60]}' {advice}")
        return ""
    return tables.choice(cell, "effect", {effect: effect for effect in EFFECTS}, problems)
