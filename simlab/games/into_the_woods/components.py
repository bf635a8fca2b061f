"""The deck and the recipes: read from a designer's card list, and stored as clean CSV."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from simlab.engine.house_rules import HOUSE_RULE, Vocabulary, read_cell
from simlab.engine.setup import Source
from simlab.engine.stand_ins import is_unedited_list
from simlab.errors import Problems, SimlabError, suggestion
from simlab.games.into_the_woods.house_rules.vocabulary import vocabulary
from simlab.games.into_the_woods.limits import (
    MAX_CARDS,
    MAX_CHARACTERS,
    MAX_INGREDIENTS,
    MAX_NUMBER,
)
from simlab.inputs import tables
from simlab.inputs.copies import card_rows
from simlab.inputs.id_columns import without_id_column
from simlab.inputs.rules_text import notice_unplayed_rules
from simlab.inputs.sheets import Cell, Sheet, read_sheets, split_sheet
from simlab.inputs.tables import COPIES, NAME, Column, Row
from simlab.inputs.text import fold, read_text
from simlab.inputs.totals import without_totals
from simlab.notices import notice

FOLDER = Path(__file__).parent / "components"
_NUMBERS = Column(
    "numbers",
    ("number", "steps", "moves", "move", "movement", "value", "values", "spaces", "squares"),
)
DECK_COLUMNS = (
    NAME,
    Column("type", ("kind", "card_type", "category")),
    Column("ingredient", ("ingredients", "material"), required=False),
    _NUMBERS,
    COPIES,
    HOUSE_RULE,
)
RECIPE_COLUMNS = (
    Column("character", ("name", "animal")),
    Column("first_ingredient", ("ingredient_1", "ingredient1", "first", "ingredient_a")),
    Column("second_ingredient", ("ingredient_2", "ingredient2", "second", "ingredient_b")),
    HOUSE_RULE,
)
_SECOND_FORMS = "{}_2 {}2 {}_b {}_alt second_{} 2nd_{} alt_{} alternative_{} other_{}".split()
#: Passed over like other extra columns, these would change the game unseen.
_SECOND_NUMBER = Column(
    "second_number",
    (
        *(
            form.format(word)
            for form in _SECOND_FORMS
            for word in (_NUMBERS.name, *_NUMBERS.synonyms)
        ),
        "or",
        "alternative",
    ),
    False,
    _NUMBERS.name,
)
_THIRD_INGREDIENT = Column(
    "third_ingredient",
    ("ingredient_3", "ingredient3", "ingredient_c", "3rd_ingredient", "third"),
    False,
)
_TYPES = {
    spelling: kind
    for kind in ("ingredient", "number", "potion", "junk")
    for spelling in (kind, f"{kind}s", f"{kind}_card")
} | {"move": "number", "movement": "number"}
_NUMBER_SEPARATOR = re.compile(r"\s*(?:\bor\b|[/|;,&])\s*|\s+")
_LOOKS_LIKE_A_DATE = re.compile(
    r"\d+[-./]\d+[-./]\d{4}|\d{4}-\d+-\d+.*|\d+[-. ]+[^\W\d]{3,}\.?|[^\W\d]{3,}[-. ]+\d+|[34]\d{4}|"
    r"\d+/\d+/(1[3-9]|[2-9]\d)|(\d+/)*0\d/.*|.*/0\d"
)


@dataclass(frozen=True)
class Card:
    name: str
    #: `ingredient`, `number`, `potion`, or `junk`, which does nothing.
    type: str
    ingredient: str
    numbers: tuple[int, ...]
    copies: int
    house_rule: str = ""


@dataclass(frozen=True)
class Recipe:
    character: str
    needs: tuple[str, str]
    house_rule: str = ""


_Owner = TypeVar("_Owner", Card, Recipe)


def load(paths: Mapping[str, Path]) -> dict[str, Source]:
    lists = {key: path for key, path in paths.items() if key != "effects"}
    if "effects" not in paths:
        return _load_lists(lists, None)
    effects = Source(paths["effects"].name, read_text(paths["effects"]), "supplied")
    return {**_load_lists(lists, effects), "effects": effects}


def _load_lists(paths: Mapping[str, Path], effects: Source | None) -> dict[str, Source]:
    paths = _with_other_sheet(paths)
    files = {key: paths.get(key, FOLDER / f"{key}.csv") for key in ("deck", "recipes")}
    readings = {key: read_sheets(file) for key, file in files.items()}
    columns = (*DECK_COLUMNS, _SECOND_NUMBER)
    cards = without_id_column(readings["deck"], columns, _NUMBERS)
    deck_rows = card_rows(cards, columns, ("deck", "cards"), "type")
    recipe_rows = _recipe_rows(readings["recipes"])
    if len(deck_rows) > MAX_CARDS:
        raise SimlabError(f"{files['deck']} has more rows than the limit of {MAX_CARDS}.")
    if not 2 <= len(recipe_rows) <= MAX_CHARACTERS:
        raise SimlabError(f"{files['recipes']} needs 2 to {MAX_CHARACTERS} characters.")
    problems = Problems()
    deck, recipes = _cards(deck_rows, problems), _recipes(recipe_rows, problems)
    words = vocabulary(effects)
    deck, recipes = (
        _with_checked_rules(deck, deck_rows, words, problems),
        _with_checked_rules(recipes, recipe_rows, words, problems),
    )
    for rows, column, mend in (
        (deck_rows, _SECOND_NUMBER, "put a card's numbers in one cell, as '2 or 3'."),
        (
            recipe_rows,
            _THIRD_INGREDIENT,
            "a character needs just two ingredients. Remove this one.",
        ),
    ):
        for cell in (row[column.name] for row in rows if not tables.is_blank(row[column.name])):
            problems.add(cell.where, mend)
    if all(recipe.needs[0] and recipe.needs[1] for recipe in recipes):
        _match_ingredients(deck_rows, recipe_rows, "recipes" in paths, problems)
    if not 0 < (total := sum(card.copies for card in deck)) <= MAX_CARDS and not problems.found:
        problems.add(str(files["deck"]), f"has {total} cards; the limits are 1 to {MAX_CARDS}.")
    if len({need for recipe in recipes for need in recipe.needs}) > MAX_INGREDIENTS:
        problems.add(str(files["recipes"]), f"exceeds the limit of {MAX_INGREDIENTS} ingredients.")
    problems.raise_if_any()
    texts = {"deck": deck_text(deck), "recipes": recipes_text(recipes)}
    shipped = load({}) if paths else {}
    return {
        key: Source(files[key].name, text, "supplied")
        if paths and text != shipped[key].text and not is_unedited_list(readings[key], text)
        else Source(f"{key}.csv", text, "stand-in")
        for key, text in texts.items()
    }


def _recipe_rows(readings: list[list[Sheet]]) -> list[Row]:
    columns = (*RECIPE_COLUMNS, _THIRD_INGREDIENT)
    table = tables.find_table(readings, columns, ("recipes",))
    notice_unplayed_rules(table, columns)
    return without_totals(tables.rows_of(table, columns), "character", "first_ingredient")


def _with_checked_rules(
    owners: list[_Owner], rows: list[Row], words: Vocabulary, problems: Problems
) -> list[_Owner]:
    return [
        replace(owner, house_rule=read_cell(row[HOUSE_RULE.name], words, problems))
        for owner, row in zip(owners, rows, strict=True)
    ]


def _with_other_sheet(paths: Mapping[str, Path]) -> Mapping[str, Path]:
    """A workbook that holds both lists gives both, unless another file is named for one."""
    if len(paths) != 1:
        return paths
    ((key, path),) = paths.items()
    other, columns = ("recipes", RECIPE_COLUMNS) if key == "deck" else ("deck", DECK_COLUMNS)
    path = split_sheet(path)[0]
    readings = read_sheets(path)
    sheets = [table.sheet for table in tables.tables_with(readings, columns)]
    if not any(sheet.title and not sheet.hidden for sheet in sheets) or len(readings[0]) < 2:
        return paths
    notice(f"{path} holds the {other} too, so that sheet is used as well.")
    return {**paths, other: path}


def deck_text(deck: Sequence[Card]) -> str:
    rows = [
        (c.name, c.type, c.ingredient, " or ".join(map(str, c.numbers)), c.copies, c.house_rule)
        for c in sorted(deck, key=lambda card: fold(card.name))
    ]
    return _list_text(DECK_COLUMNS, rows)


def recipes_text(recipes: Sequence[Recipe]) -> str:
    ordered = sorted(recipes, key=lambda recipe: fold(recipe.character))
    return _list_text(RECIPE_COLUMNS, [(r.character, *r.needs, r.house_rule) for r in ordered])


def _list_text(columns: Sequence[Column], rows: Sequence[Sequence[object]]) -> str:
    """The last column holds house rules. A list without any is stored without it."""
    width = len(columns) if any(row[-1] for row in rows) else len(columns) - 1
    return tables.to_csv([column.name for column in columns[:width]], [r[:width] for r in rows])


@lru_cache(maxsize=64)
def stored_deck(source: Source) -> list[Card]:
    rows = tables.stored_rows(source.text, source.name, DECK_COLUMNS)
    return _cards(rows, Problems())


@lru_cache(maxsize=64)
def stored_recipes(source: Source) -> list[Recipe]:
    rows = tables.stored_rows(source.text, source.name, RECIPE_COLUMNS)
    return _recipes(rows, Problems())


def _cards(rows: list[Row], problems: Problems) -> list[Card]:
    tables.distinct_names([row["name"] for row in rows], problems)
    return [_card(row, problems) for row in rows]


def _card(row: Row, problems: Problems) -> Card:
    kind = tables.choice(row["type"], "card type", _TYPES, problems)
    ingredient, numbers = _ingredient(row["ingredient"]), row["numbers"]
    if kind and bool(ingredient) != (kind == "ingredient"):
        mend = "leave the ingredient empty" if ingredient else "name its ingredient"
        problems.add(row["ingredient"].where, f"the card's type is {kind}, so {mend}.")
    if kind and tables.is_blank(numbers) != (kind in ("potion", "junk")):
        mend = "give it a number" if tables.is_blank(numbers) else "leave the numbers empty"
        problems.add(numbers.where, f"the card's type is {kind}, so {mend}.")
    copies = tables.whole_number(row["copies"], 0, MAX_CARDS, problems)
    name, house_rule = row["name"].text, row[HOUSE_RULE.name].text
    return Card(name, kind, ingredient, _numbers(numbers, problems), copies, house_rule)


def _ingredient(cell: Cell) -> str:
    return "" if tables.is_blank(cell) else fold(cell.text).replace("_", " ")


def _numbers(cell: Cell, problems: Problems) -> tuple[int, ...]:
    if tables.is_blank(cell):
        return ()
    text = re.sub(r"^(\d+)[.,]00?$", r"\1", cell.text.casefold())
    parts = [part for part in _NUMBER_SEPARATOR.split(text) if part]
    if cell.trouble or _LOOKS_LIKE_A_DATE.fullmatch(text):
        problems.add(
            cell.where,
            f"holds {cell.trouble or 'a date'} ({cell.text}). Spreadsheets turn 2/3 into a date; "
            "write '2 or 3' instead.",
        )
    elif re.fullmatch(r"\d+[.,]\d+", text):
        problems.add(
            cell.where,
            f"'{cell.text[:60]}' could be a decimal or a choice of numbers. Write a whole number, "
            f"or '{re.sub('[.,]', ' or ', text[:60])}'.",
        )
    elif not parts or not all(re.fullmatch("[0-9]{1,2}", part) for part in parts):
        problems.add(cell.where, f"cannot read '{cell.text[:60]}'. Write '2', or '2 or 3'.")
    elif not all(1 <= int(part) <= MAX_NUMBER for part in parts):
        problems.add(cell.where, f"'{cell.text}' is outside the limits of 1 to {MAX_NUMBER}.")
    else:
        return tuple(sorted({int(part) for part in parts}))
    return ()


def _recipes(rows: list[Row], problems: Problems) -> list[Recipe]:
    tables.distinct_names([row["character"] for row in rows], problems)
    recipes = []
    for row in rows:
        first, second = _ingredient(row["first_ingredient"]), _ingredient(row["second_ingredient"])
        if not first or not second or first == second:
            where = row["second_ingredient" if first else "first_ingredient"].where
            problems.add(where, "a character needs two different ingredients.")
        recipes.append(Recipe(row["character"].text, (first, second), row[HOUSE_RULE.name].text))
    return recipes


def _match_ingredients(
    deck: list[Row], recipes: list[Row], own_recipes: bool, problems: Problems
) -> None:
    """An ingredient that only one of the two lists names is most likely misspelt."""
    on_cards = [row["ingredient"] for row in deck if _ingredient(row["ingredient"])]
    needed = [row[c.name] for row in recipes for c in RECIPE_COLUMNS[1:3] if row[c.name].text]
    card_names, needed_names = ([_ingredient(c) for c in cells] for cells in (on_cards, needed))
    for cell in on_cards:
        if _ingredient(cell) not in needed_names:
            problems.add(
                cell.where,
                f"unknown ingredient '{cell.text}': no recipe needs it. "
                f"{suggestion(cell.text, needed_names)} "
                "Your own recipes go in with the setting components.recipes.",
            )
    for cell in needed if own_recipes else []:
        if _ingredient(cell) not in card_names:
            problems.add(
                cell.where,
                f"unknown ingredient '{cell.text}': no card shows it. "
                f"{suggestion(cell.text, card_names)}",
            )
