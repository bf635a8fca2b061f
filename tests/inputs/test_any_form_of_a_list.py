"""One list, typed and saved in any way, gives the same cards or an error that names the cause."""

import csv
import io
import random
import re

import openpyxl
import pytest

from simlab.errors import SimlabError
from simlab.inputs.card_sheets import read_card_sheet

NAMES = ["Axe", "Café", "007", "Walk, slowly", 'The "Boss"', "Total War", "No", "Fox; red", "Card"]
TEXTS = ["", "Draw 1", "Draw 1\nGain 2", "Hit, then draw", "a; b", 'Say "hi"', "Süß | sauer"]
TRUTHS = [("TRUE", "FALSE"), ("WAHR", "FALSCH"), ("yes", "no"), ("true", "")]
HEADINGS = {"name": ["Name", "Card name", "TITLE"], "copies": ["Copies", "Qty", "@count"]}
#: Where a form has two readings.
CAUSES = re.compile(r"cell [A-Z]\d+: .* could be a decimal")
SEEDS = range(150)


def some_cards(chance):
    return [
        {
            "name": name,
            "cost": chance.randint(-2, 3),
            "odds": chance.choice([0.5, 1.5, 2.25, 3]),
            "flies": place == 0 or chance.random() < 0.5,
            "text": chance.choice(TEXTS),
            "copies": chance.randint(1, 4),
        }
        for place, name in enumerate(chance.sample(NAMES, chance.randint(2, 6)))
    ]


def typed_rows(cards, chance, as_text):
    true, false = chance.choice(TRUTHS)
    point, padding = chance.choice(".,"), chance.choice(["", " ", "\u00a0"])

    def typed(value):
        if isinstance(value, str) or not as_text:
            return value
        if isinstance(value, bool):
            return true if value else false
        return str(value).replace(".", point) + padding

    keys = chance.sample(list(cards[0]), len(cards[0]))
    header = [chance.choice(HEADINGS.get(key, [key, key.title()])) for key in keys]
    rows = [[typed(card[key]) for key in keys] for card in cards]
    if chance.random() < 0.3:
        total = {"name": "Total", "copies": sum(card["copies"] for card in cards)}
        rows.append([total.get(key, "") for key in keys])
    for extra in ([], header, ["# the rare ones"]):
        if chance.random() < 0.3:
            rows.insert(chance.randint(1, len(rows)), extra)
    above = chance.choice([[], [["My game, v2"]], [["My game"], []], [["Card", "", "Stats"]]])
    margin = [""] * chance.randint(0, 1)
    return [margin + row for row in (*above, header, *rows)]


def save_text(rows, chance, folder):
    out = io.StringIO()
    csv.writer(
        out,
        delimiter=chance.choice(",;\t|"),
        lineterminator=chance.choice(["\n", "\r\n"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    (path := folder / "cards.csv").write_bytes(out.getvalue().encode(encoding))
    return path


def save_workbook(rows, chance, folder):
    book = openpyxl.Workbook()
    book.active.append(["Ideas for later"])
    sheet = book.create_sheet(chance.choice(["Market", "Sheet2"]), chance.randint(0, 1))
    for row in rows:
        sheet.append([None if cell == "" else cell for cell in row])
    for column in sheet.columns:
        for upper, lower in zip(column[::2], column[1::2], strict=False):
            is_alike = upper.value is not None and repr(upper.value) == repr(lower.value)
            if is_alike and chance.random() < 0.7:
                sheet.merge_cells(f"{upper.coordinate}:{lower.coordinate}")
    book.save(path := folder / "cards.xlsx")
    return path


@pytest.mark.parametrize(
    ("save", "as_text"), [(save_text, True), (save_workbook, True), (save_workbook, False)]
)
def test_every_form_gives_the_same_cards(save, as_text, tmp_path):
    refused = 0
    for seed in SEEDS:
        chance = random.Random(seed)
        cards = some_cards(chance)
        path = save(typed_rows(cards, chance, as_text), chance, tmp_path)
        try:
            entries = read_card_sheet(path, "market")
        except SimlabError as error:
            assert CAUSES.search(str(error)), f"seed {seed}: {error}"
            refused += 1
            continue
        found = [{**entry.cells, "copies": entry.copies} for entry in entries]
        assert list(map(with_types, found)) == list(map(with_types, cards)), f"seed {seed}"
    assert refused < len(SEEDS) / 10


def with_types(card):
    return {heading: repr(value) for heading, value in card.items()}


@pytest.mark.parametrize("save", [save_text, save_workbook])
def test_a_spoilt_cell_is_always_named(save, tmp_path):
    for seed in SEEDS[:50]:
        chance = random.Random(seed)
        cards = some_cards(chance)
        heading, spoilt = chance.choice(
            [("cost", "#N/A"), ("text", "#REF!"), ("cost", "1,200"), ("copies", 1001)]
        )
        chance.choice(cards)[heading] = spoilt
        path = save(typed_rows(cards, chance, as_text=True), chance, tmp_path)
        with pytest.raises(SimlabError, match=rf"cell [A-Z]\d+: .*{re.escape(str(spoilt))}"):
            read_card_sheet(path, "market")
