"""What a spreadsheet shows and what it stores are not always the same."""

import io
import zipfile

import openpyxl
import pytest

from simlab.errors import SimlabError
from simlab.games.into_the_woods import components
from simlab.inputs.card_sheets import read_card_sheet

ROWS = [
    ["name", "type", "ingredient", "numbers", "copies"],
    *(
        [kind.title(), "ingredient", kind, 2, 8]
        for kind in ("berry", "feather", "herb", "mushroom")
    ),
    ["Run", "number", None, 3, 8],
    ["Walk", "number", None, 1, 8],
]


def deck(path):
    return components.stored_deck(components.load({"deck": path})["deck"])


def own_list(path):
    return read_card_sheet(path, "cards")


def saved(folder, last_count, hidden=(), edits=()):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in (*ROWS[:-1], [*ROWS[-1][:-1], last_count]):
        book.active.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(packed)
    with zipfile.ZipFile(packed) as old, zipfile.ZipFile(path := folder / "a.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
            for before, after in edits:
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    return path


@pytest.mark.parametrize("read", [deck, own_list])
class TestWorkbooks:
    def test_a_zero_is_trusted_only_if_it_was_calculated(self, read, tmp_path):
        zero, calculated = (b"<v />", b"<v>0</v>"), (b'fullCalcOnLoad="1"', b"")
        with pytest.raises(SimlabError, match=r"E7: holds a formula that has not been calc.*=E6"):
            read(saved(tmp_path, "=E6", edits=[zero]))
        assert read(saved(tmp_path, "=E6-8", edits=[zero, calculated]))[-1].copies == 0
        assert read(saved(tmp_path, 0))[-1].copies == 0

    def test_a_hidden_row_counts_and_is_named(self, read, tmp_path, caplog):
        assert sum(card.copies for card in read(saved(tmp_path, 5, hidden=[7, 12]))) == 45
        assert "row 7 is hidden, but counts" in caplog.text

    @pytest.mark.parametrize("count", [8.000000000000002, 7.999999999999999])
    def test_a_sum_is_what_the_sheet_shows(self, read, count, tmp_path):
        assert read(saved(tmp_path, count))[-1].copies == 8

    def test_a_real_fraction_is_no_count(self, read, tmp_path):
        with pytest.raises(SimlabError, match="not a whole number"):
            read(saved(tmp_path, 8.001))


def numbered(folder, heading):
    rows = [
        ["Number", *ROWS[0][:3], heading, "copies"],
        *([n, *r] for n, r in enumerate(ROWS[1:], 1)),
    ]
    text = "\n".join(",".join(str(cell or "") for cell in row) for row in rows)
    (path := folder / "deck.csv").write_text(text)
    return path


@pytest.mark.parametrize("heading", ["Spaces", "Move", "numbers"])
def test_an_id_is_no_move(heading, tmp_path):
    assert [card.numbers for card in deck(numbered(tmp_path, heading))[-2:]] == [(3,), (1,)]


def test_an_id_beside_an_unknown_heading_is_asked_about(tmp_path):
    with pytest.raises(SimlabError, match=r"'Number' looks like an ID.* or 'Pace'"):
        deck(numbered(tmp_path, "Pace"))
