"""Lists that are easily misread give the right cards, or a message that names the cause."""

import openpyxl
import pytest

from simlab.errors import SimlabError
from simlab.games.into_the_woods import components
from simlab.games.woodlands.data import treasure
from simlab.inputs.card_sheets import read_card_sheet
from simlab.playtests.files import read_playtests


@pytest.fixture
def file(tmp_path):
    def written(text, name="cards.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def book(tmp_path):
    """Each sheet is given as CSV. Whole numbers are stored as numbers, and all else as text."""

    def saved(merged=(), **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, text in sheets.items():
            sheet = workbook.create_sheet(title.replace("_", " "))
            for line in text.splitlines():
                cells = line.split(";" if ";" in text else ",")
                sheet.append([int(cell) if cell.isdigit() else cell or None for cell in cells])
        for cells in merged:
            sheet.merge_cells(cells)
        workbook.save(tmp_path / "cards.xlsx")
        return tmp_path / "cards.xlsx"

    return saved


def read(path, title="market"):
    return [{**entry.cells, "copies": entry.copies} for entry in read_card_sheet(path, title)]


def column(path, heading):
    return [card[heading] for card in read(path)]


def listed(heading, *cells, delimiter=","):
    rows = (f"Card {place}{delimiter}{cell}" for place, cell in enumerate(cells))
    return "\n".join([f"name{delimiter}{heading}", *rows])


def on_sheet(path, title):
    return path.with_name(f"{path.name}#{title}")


class TestMergedCells:
    def test_each_covered_cell_has_the_value(self, book):
        rows = "Name,Copies,Wood,Iron\nAxe,2,3,1\nSaw,,,2\nAwl,1,4,"
        assert read(book(["B2:B3", "C2:C3", "C4:D4"], Market=rows)) == [
            {"name": "Axe", "wood": 3, "iron": 1, "copies": 2},
            {"name": "Saw", "wood": 3, "iron": 2, "copies": 2},
            {"name": "Awl", "wood": 4, "iron": 4, "copies": 1},
        ]

    def test_merges_for_looks_add_nothing(self, book):
        rows = "My game\nName,,Copies,Cost,Gain\nTools\nAxe,,2,3,1\n\nSaw,,1,4,2\nTotal,,3,7"
        merged = ["A1:XFD1", "A2:B2", "A3:D3", "A4:B5", "C4:C5", "D4:D5", "A6:B6", "A7:B7"]
        assert read(book(merged, Market=rows)) == [
            {"name": "Axe", "cost": 3, "gain": 1, "copies": 2},
            {"name": "Saw", "cost": 4, "gain": 2, "copies": 1},
        ]

    def test_a_merged_name_needs_a_count_in_each_row(self, book):
        rows = "Name,Copies,Text\nSmith,2,Draw\n,1,Gain"
        assert column(book(["A2:A3"], Market=rows), "copies") == [2, 1]
        with pytest.raises(SimlabError, match="A3: 'Smith' is merged over rows"):
            read(book(["A2:A3", "B2:B3"], Market=rows))

    def test_in_a_built_in_deck(self, book):
        path = book(["C2:C3"], A="name,effect,copies\nA,blank,4\nB,red_gem,")
        assert treasure.clean_text(path) == "name,effect,copies\nA,blank,4\nB,red_gem,4\n"

    def test_in_a_play_log(self, book):
        path = book(["C2:C3"], Log="players,winner_seat,rounds\n2,1,6\n3,2,")
        assert [game.rounds for game in read_playtests(path).sittings] == [6, 6]


@pytest.mark.parametrize("heading", ["@count", "Card Quantity", "Qty per deck", "CardCount"])
def test_a_count_is_read_under_its_usual_headings(file, heading):
    assert column(file(listed(heading, 4, 2)), "copies") == [4, 2]
    deck = file(f"name,effect,{heading}\nRuby,red_gem,4\n")
    assert treasure.clean_text(deck).endswith("Ruby,red_gem,4\n")


@pytest.mark.parametrize("heading", ["Number", "#", "No. of cards", "Copies 2p", "Base qty"])
def test_a_doubtful_count_is_asked_about_though_names_repeat(file, heading):
    with pytest.raises(SimlabError, match=f"Does '{heading}' say how many"):
        read(file(f"{heading},Name,Points\n6,Hunt,1\n6,Hunt,2\n9,Rest,0\n"))


def test_repeated_rows_are_a_card_each(file, caplog):
    assert column(file("Name,Number\nRed,5\nRed,5\nBlue,7\n"), "number") == [5, 5, 7]
    assert "If 'Number' says how many" in caplog.text


class TestSheets:
    EVENTS, ITEMS = "Event,Points,Copies\nFlood,2,3", "Name,Points,Copies\nRope,1,2"

    @pytest.mark.parametrize("other", ["Items", "Cards"])
    def test_of_two_lists_one_must_be_named(self, book, other):
        path = book(Event_deck=self.EVENTS, **{other: self.ITEMS})
        with pytest.raises(SimlabError, match=f"'Event deck', or '{other}'.*xlsx#Event deck"):
            read(path, "events")
        assert read(on_sheet(path, "event deck"), "events")[0]["name"] == "Flood"

    def test_an_unknown_sheet_is_refused(self, book):
        with pytest.raises(SimlabError, match="Did you mean 'Items'"):
            read(on_sheet(book(Events=self.EVENTS, Items=self.ITEMS), "Item"))

    def test_notes_are_passed_over_and_named(self, book, caplog):
        assert column(book(Notes="To do\nMore art", Items=self.ITEMS), "name") == ["Rope"]
        assert "and not: 'Notes'" in caplog.text

    def test_no_other_sheet_stands_in_for_the_one_of_the_lists_name(self, book):
        with pytest.raises(SimlabError, match="sheet 'Market' has no column"):
            read(book(Market="Axe,1,2\nSaw,2,2", Items=self.ITEMS))
        with pytest.raises(SimlabError, match="sheet 'Treasure' has no column"):
            treasure.clean_text(book(Treasure="A,blank,4", Old="name,effect,copies\nA,blank,2"))

    def test_a_built_in_deck_is_named_too(self, book):
        deck = (components.FOLDER / "deck.csv").read_text("utf-8")
        path = book(Old=deck, New=deck.replace("Potion,", "Tonic,"))
        assert "Tonic" in components.load({"deck": on_sheet(path, "New")})["deck"].text


def test_line_breaks_are_kept_in_cells_but_not_in_names(file):
    text = 'Name,"Card\ntext",Copies\r\n"Old\nSmith","Draw 1 \r\nGain 2, heal, and pass",2\r\n'
    assert read(file(text)) == [
        {"name": "Old Smith", "card text": "Draw 1\nGain 2, heal, and pass", "copies": 2}
    ]


def test_a_house_rule_may_have_an_effect_on_each_line(file):
    deck = components.load({})["deck"].text.replace("copies", "copies,house_rule")

    def stored(rule):
        path = file(f'{deck}Map,number,,1,2,"{rule}"\n')
        return components.load({"deck": path})["deck"].text

    assert stored("move: draw 1\nmove: draw 2") == stored("move: draw 1; move: draw 2")


@pytest.mark.parametrize("mark", [",", ", "])
def test_two_stray_quotes_do_not_swallow_a_row(file, mark):
    with pytest.raises(SimlabError, match="row 2: a quotation mark"):
        read(file('name,cost,copies\n"Axe,1,2\n"Saw,2,2\nAwl,3,1\n'.replace(",", mark)))


@pytest.mark.parametrize(
    ("true", "false"), [("WAHR", "FALSCH"), ("Yes", "no"), ("Y", "N"), ("TRUE", "0"), ("✓", "-")]
)
def test_truths_in_other_words(file, true, false):
    assert repr(column(file(listed("flies", true, false, "")), "flies")) == "[True, False, False]"


@pytest.mark.parametrize("cells", [("FALSE", "TRUE", "?"), ("no", "yes", "maybe"), ("FALSE", 1, 2)])
def test_a_stray_among_truths_is_refused(file, cells):
    with pytest.raises(SimlabError, match=r"cell B4: .* is neither true nor false"):
        read(file(listed("flies", *cells)))


def test_empty_tick_boxes_below_the_list_are_no_cards(file):
    assert column(file("name,flies\nOwl,TRUE\n,FALSE\n,FALSE\n"), "name") == ["Owl"]


def test_letters_and_words_that_are_no_truths_stay(file):
    for cells in (["N", "N", "S"], ["Y", "Y", "R"], ["No", "Draw", "Heal"]):
        assert column(file(listed("kind", *cells)), "kind") == cells


def test_a_word_in_two_spellings_is_pointed_out(file, caplog):
    assert column(file(listed("suit", "red", "Red")), "suit") == ["red", "Red"]
    assert "B3: to the game, 'Red' is not 'red'" in caplog.text


class TestTotals:
    LIST = "name,copies,cost\nRaid,2,1\nSiege,2,4\n"

    @pytest.mark.parametrize("last", ["Total War,4,6", "Sum of Fears,4,1", "Total War,3,5"])
    def test_a_card_is_kept_whatever_its_name(self, file, last):
        assert column(file(self.LIST + last), "name")[-1] == last.partition(",")[0]

    @pytest.mark.parametrize("last", ["Total,4,2.5", "Deck total,4,", "Total attacks,4,5", ",4,5"])
    def test_a_total_is_no_card(self, file, last):
        assert column(file(self.LIST + last), "name") == ["Raid", "Siege"]

    def test_a_row_that_could_be_either_is_refused(self, file):
        with pytest.raises(SimlabError, match="A4: 'Total War' could be a card, or the sum"):
            read(file("name,copies\nRaid,2\nSiege,2\nTotal War,4"))

    def test_a_total_without_a_count_column(self, file, caplog):
        assert column(file("name,cost,kind\nRaid,1,a\nSiege,4,b\nTotal cost,5"), "cost") == [1, 4]
        assert "'Total cost' adds up the rows above" in caplog.text


class TestNumbers:
    def test_text_in_a_workbook_is_read_as_in_a_csv(self, book, file):
        text = listed("luck", "0,5", "1,5", 2, delimiter=";")
        quoted = listed("luck", '"0,5"', '"1,5"', 2)
        for path in (book(A=text), file(text), file(quoted, "quoted.csv")):
            assert column(path, "luck") == [0.5, 1.5, 2]

    def test_thousands_or_decimal(self, book, file):
        for path in (book(A=listed("gold", 800, "1.200")), file(listed("gold", 800, "1.200"))):
            with pytest.raises(SimlabError, match=r"B3: 1\.200 could be a decimal or thousands"):
                read(path)
        assert column(file(listed("odds", 2, 1.125)), "odds") == [2, 1.125]

    def test_a_stored_number_is_never_doubtful(self, book):
        workbook = openpyxl.load_workbook(path := book(A=listed("odds", 2)))
        workbook.active["B2"] = 1.125
        workbook.save(path)
        assert column(path, "odds") == [1.125]

    def test_a_decimal_or_a_list(self, file):
        with pytest.raises(SimlabError, match="B2: '2,3' could be a decimal or a list"):
            read(file(listed("players", '"2,3"', 4)))
        assert column(file(listed("players", '"2,3"', '"2,3,4"')), "players") == ["2,3", "2,3,4"]

    @pytest.mark.parametrize("error", ["#N/A", "#NV", "#WERT!", "#¡REF!", "#ERROR!", "Err:502"])
    def test_an_error_is_refused(self, book, file, error):
        for path in (book(A=listed("kind", "herb", error)), file(listed("kind", "herb", error))):
            with pytest.raises(SimlabError, match="B3: holds a spreadsheet error"):
                read(path)

    def test_a_dash_is_0_but_not_applicable_is_not(self, file):
        assert column(file(listed("cost", 1, "-")), "cost") == [1, 0]
        with pytest.raises(SimlabError, match="B3: 'n/a' is no number"):
            read(file(listed("cost", 1, "n/a")))

    def test_an_empty_column_is_0_unless_it_is_for_text(self, file, caplog):
        assert read(file("Name,Copies,Iron,Notes\nCopse,3,,\n")) == [
            {"name": "Copse", "iron": 0, "notes": "", "copies": 3}
        ]
        assert "'iron' is empty for every card" in caplog.text


class TestTwoRowsOfHeadings:
    MILL = {"costs wood": 1, "costs grain": 2, "gives wood": 4, "gives grain": 0, "copies": 3}

    @pytest.mark.parametrize(
        ("header", "merged"),
        [
            (",,Costs,,Gives,\nName,Copies,Wood,Grain,Wood,Grain", []),
            ("Card,,Costs,,Gives,\nName,Copies,Wood,Grain,Wood,Grain", ["A1:B1"]),
            ("Name,Copies,Costs,,Gives,\n,,Wood,Grain,Wood,Grain", ["A1:A2", "B1:B2"]),
        ],
    )
    def test_a_repeated_heading_takes_its_groups_name(self, book, file, header, merged):
        text = f"{header}\nMill,3,1,2,4,0"
        for path in (file(text), book([*merged, "C1:D1", "E1:F1"], A=text)):
            assert read(path) == [{"name": "Mill", **self.MILL}]

    def test_other_headings_stay_as_they_are(self, file):
        text = "Card,,Price,Gives,\nName,Copies,Cost,Points,Income\nRadish,6,1,2,0"
        assert read(file(text)) == [
            {"name": "Radish", "cost": 1, "points": 2, "income": 0, "copies": 6}
        ]

    def test_a_first_card_of_words_is_no_header(self, file):
        assert column(file("suit,rank,\nred,K,new\nred,7,\n"), "rank") == ["K", 7]

    def test_two_full_rows_are_refused(self, file):
        with pytest.raises(SimlabError, match="A2 is in a second row of headings"):
            read(file("Card,Price\nName,Cost\nAxe,1\n"))

    def test_in_a_built_in_list(self, file):
        text = "Character,Needs,\n,First,Second\nOwl,herb,feather\nFox,berry,mushroom\n"
        assert "Owl,herb,feather" in components.load({"recipes": file(text)})["recipes"].text


def test_rows_of_one_name_each_have_their_count(file):
    text = "Name,Season,Qty\nStorm,spring,1\nSowing,spring,6\nStorm,autumn,2\n"
    assert column(file(text), "copies") == [1, 6, 2]
    with pytest.raises(SimlabError, match="A4: 'Storm' is also in cell A2"):
        read(file(text.replace("autumn", "spring")))


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.tsv", "Zap\t1\tHit, draw\nGale\t2\tMove\nMend\t3\tHeal, draw", "needs a header row"),
        ("a.csv", "Zap,1,Hit\nGale,X,Move\nMend,3,Heal\n", "needs a header row"),
        ("a.xlsx", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "Git LFS pointer"),
        ("a.csv", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "Git LFS pointer"),
        ("a.xlsx", "Not found\nTry again\n", "not a readable .xlsx workbook"),
        ("a.csv", "<!DOCTYPE html>\n<title>Sign in</title>\n", "a page or document"),
        ("a.json", '[\n {"name": "Anvil", "copies": 2}\n]', "is JSON"),
    ],
)
def test_what_is_no_list_is_told_so(file, name, text, said):
    with pytest.raises(SimlabError, match=said):
        read(file(text, name))
