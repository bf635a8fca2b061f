"""A designer's `card_lists`, from the spreadsheet to the stored run."""

import copy
import json
import pickle
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from runner.support import assert_same_rows
from store.support import edit_manifest

import simlab
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups

GAME = """
from simlab import TurnGame

class Stall(TurnGame):
    name = "stall"
    card_lists = {"market": "market.csv"}
    policies = {"greedy": lambda view, card: card["points"]}

    def __init__(self, players, settings, chance):
        self.deck = settings["components.market"]
        self.worth = sum(card["points"] for card in self.deck)
        chance.stream("deck").shuffle(self.deck)
        self.row, self.taken = [self.deck.pop() for _ in range(3)], []

    def seat_to_move(self):
        return len(self.taken)

    def options(self):
        return sorted(set(self.row))

    def view(self, seat):
        return list(self.row)

    def play(self, card):
        self.row.remove(card)
        self.taken.append(card)

    def tags(self, card):
        return card

    def redraw(self, seat, random):
        random.shuffle(self.deck)

    def scores(self):
        return [self.worth, len(self.deck) + 3]

    def winners(self):
        if len(self.taken) == 2:
            return [int(self.taken[1]["points"] > self.taken[0]["points"])]
"""
ODD_NAMES = ["007", "TRUE", "=1+1", "Walk, slowly", "Dr. X=1", "등불"]
MARKET = "Name,Cost,Points,Qty\nLantern,3,10,4\n" + "".join(f'"{n}",1,1,1\n' for n in ODD_NAMES)


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "design"
    folder.mkdir()
    (folder / "market.csv").write_text(MARKET, encoding="utf-8")
    (folder / "stall.py").write_text(GAME)
    return folder / "stall.py"


def set_up(game, **given):
    setups = Setups(Part(game=str(game), set=given))
    return setups.game, setups.make({"players": 2})


def dealt(game, **given):
    found, setup = set_up(game, **given)
    return found.blank_table(setup).settings["components.market"]


def worths(folder):
    """The points in the whole list, by arm."""
    players = pd.read_parquet(folder / "stall" / "players")
    return (
        players[players["seat"] == 1].groupby(players["game_id"] // 10**9)["score"].mean().tolist()
    )


def test_the_game_gets_a_read_only_mapping_for_each_copy(game):
    cards = dealt(game)
    assert [card["name"] for card in cards] == ["Lantern"] * 4 + ODD_NAMES
    lantern = cards[0]
    assert lantern == {"name": "Lantern", "cost": 3, "points": 10}
    assert str(lantern) == "Lantern"
    assert copy.deepcopy(cards)[0] is lantern
    assert {pickle.loads(pickle.dumps(lantern))} == {lantern}
    with pytest.raises(TypeError, match="read-only"):
        lantern["cost"] = 0
    with pytest.raises(KeyError, match="no column 'price', only: name, cost, points"):
        lantern["price"]


def test_general_code_can_ask_for_the_cards(game):
    found, setup = set_up(game, **{"card.LANTERN.cost": "2.5", "copies.lantern": "0"})
    lantern = found.cards(setup)[0]
    assert (lantern.name, lantern.copies, lantern.cells["cost"]) == ("Lantern", 0, 2.5)
    assert found.tags(setup) == ODD_NAMES
    assert lantern.copies_key == "copies.lantern"
    assert lantern.cell_keys["cost"] == "card.lantern.cost"


def test_a_cell_is_set_by_the_short_heading_that_the_game_may_use(game):
    rows = "Name,Cost (gold),Points,Gain (gold),Gain (wood)\nOld Lantern,3,1,1,2\n"
    game.with_name("market.csv").write_text(rows)
    changes = {"card.Old Lantern.cost": 5, "card.old-lantern.gain (wood)": 7}
    (card,) = dealt(game, **changes)
    assert (card["cost"], card["gain (gold)"], card["gain (wood)"]) == (5, 1, 7)


def test_a_list_asked_for_by_its_bare_name_is_told_its_key(game, play):
    game.write_text(GAME.replace('settings["components.market"]', 'settings["market"]'))
    with pytest.raises(simlab.SimlabError, match=r"line 10.*Did you mean 'components\.market'"):
        play(game, games=2)


def test_rows_of_one_name_keep_their_own_cells(game):
    rows = "name,suit,points\nGuard,red,1\nKing,red,5\nGuard,blue,1\n"
    game.with_name("market.csv").write_text(rows)
    suits = [
        [card["suit"] for card in dealt(game, **{"copies.guard": copies}) if str(card) == "Guard"]
        for copies in (1, 2, 3)
    ]
    assert suits == [["red"], ["red", "blue"], ["red", "blue", "red"]]
    assert [card["points"] for card in dealt(game, **{"card.guard.points": 2})] == [2, 5, 2]


def test_a_card_in_two_lists_is_named_with_its_list(game):
    game.write_text(GAME.replace('"market.csv"', '"market.xlsx", "starter": "market.xlsx"'))
    book = openpyxl.Workbook()
    for title, copies in (("Starter", 7), ("Market", 4)):
        sheet = book.create_sheet(title)
        sheet.append(["Card", "Points", "Copies"])
        sheet.append(["Copper", 1, copies])
    book.save(game.with_name("market.xlsx"))
    found, setup = set_up(game, **{"copies.market.copper": 5})
    assert [(card.list_name, card.copies) for card in found.cards(setup)] == [
        ("market", 5),
        ("starter", 7),
    ]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_can_be_typed_in_a_setting(command, game, name):
    changes = [f"copies.{name}=3", f"card.{name}.points=5"]
    done = command("compare", game, *changes, "--games", 4, "--jobs", 1, "--out", "run")
    assert f"card.{name}.points=5 (was 1)" in done.stdout
    assert worths(Path("run")) == [46, 60]


def test_an_experiment_file_sweeps_copies_of_another_list(play, game):
    game.with_name("small.csv").write_text("name,points\n" + "Rope,2\n" * 3 + "Axe,1\n")
    experiment = game.with_name("ropes.toml")
    experiment.write_text(
        'game = "stall.py"\ngames = 4\nset.components.market = "small.csv"\n'
        'sweep."copies.rope" = "2..4"\n'
    )
    assert worths(play(experiment).path) == [5, 7, 9]


def test_comparing_two_lists_tells_what_differs(command, game, unrendered):
    other = game.with_name("v2.csv")
    text = MARKET.replace("Lantern,3,10,4", "Lantern,4,10,2").replace('"007"', "Rope")
    other.write_text(text, encoding="utf-8")
    flags = ("--games", 4, "--jobs", 1, "--out", "run")
    command("compare", game, f"components.market={other}", *flags)
    said = "Lantern, copies from 4 to 2; Lantern, cost from 3 to 4; 007 is removed; Rope is added"
    assert said in " ".join(command("summary", "run").stdout.split())
    tables = json.loads(command("summary", "run", "--json").stdout)["studies"][0]["tables"]
    assert [list(row.values()) for row in tables["changed_cells"]] == [
        ["market", "Lantern", "changed", "copies", 4, 2],
        ["market", "Lantern", "changed", "cost", 3, 4],
        ["market", "007", "removed", "copies", 1, None],
        ["market", "Rope", "added", "copies", None, 1],
    ]
    command("report", "run", "--out", "report.html")
    assert "What differs between the card lists" in Path("report.html").read_text("utf-8")


def test_replay_and_resume_use_the_stored_list(command, game):
    command("run", game, "--games", 4, "--jobs", 1, "--out", "run")
    game.with_name("market.csv").write_text("name,points,copies\nRope,1,9\n")
    done = command("run", game, "--games", 8, "--jobs", 1, "--out", "run", "--resume")
    assert "market.csv has changed. The run goes on with the list that it stored." in done.stderr
    assert simlab.load("run").games_played == 8
    assert worths(Path("run")) == [46]
    game.with_name("market.csv").unlink()
    assert "Lantern" in command("replay", "run", 7, "--trust").stdout


def test_a_resumed_search_adds_arms_with_the_stored_list(game, play):
    tune = {"move": {"copies.lantern": [1, 2]}, "goals": {"rounds": "1..9"}}
    whole = play(game, games=4, tune=tune)
    begun = shutil.copytree(whole.path, whole.path.with_name("begun"))
    with edit_manifest(begun) as manifest:
        study = manifest["studies"][0]
        study["cells"], study["outcome"] = study["cells"][:1], {}
        del manifest["games"]["stall"]["arms"][1:]
    for part in begun.glob("stall/*/arm000[1-9]*"):
        part.unlink()
    game.with_name("market.csv").write_text("name,points,copies\nRope,1,9\n")
    assert_same_rows(simlab.run(game, out=begun, resume=True, jobs=1, games=4, tune=tune), whole)


def test_search_plays_with_cards_as_options(play, game):
    run = play(game, games=4, policies=["search"], set={"policy.search.simulations": 8})
    assert worths(run.path) == [46]


def test_check_shows_how_the_list_was_read(command, game):
    for file in (game, game.with_name("market.csv")):
        said = command("check", file).stdout
        assert "10 cards of 7 kinds. Columns: name (text), cost (numbers), points (numb" in said
        assert "1 x 007 (cost 1, points 1)" in said


def test_a_mistake_names_its_cell(command, game):
    game.with_name("market.csv").write_text(MARKET.replace("10,4", "10,four"), encoding="utf-8")
    for verb in ("check", "run", "list"):
        done = command(verb, game)
        assert done.returncode == 2
        assert "market.csv, cell D2: 'four' is not a whole number" in done.stderr


def test_a_game_may_mean_something_else_by_card_lists(play, game):
    text = GAME.replace('{"market": "market.csv"}', '{"suits": ["red", "blue"]}')
    cards = '[Card({"name": "Rope", "points": 1})] * 5'
    text = text.replace('settings["components.market"]', cards)
    game.write_text(f"from simlab.adapters.plain.card import Card\n{text}")
    assert worths(play(game, games=4).path) == [5]


def test_worker_processes_play_the_same_cards(play, game):
    here, there = (play(game, games=1100, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(here.table("players"), there.table("players"))


def test_rows_of_one_name_keep_their_own_counts(game):
    rows = "name,points,qty\nStorm,1,1\nSun,5,1\nStorm,2,3\n"
    game.with_name("market.csv").write_text(rows)
    assert [card["points"] for card in dealt(game)] == [1, 5, 2, 2, 2]
    assert [card["points"] for card in dealt(game, **{"copies.storm": 5})] == [1, 5, 2, 2, 2, 1]


def test_a_sheet_is_named_after_its_file(command, game):
    game.write_text(GAME.replace("market.csv", "all.xlsx#First try"))
    book = openpyxl.Workbook()
    for title, points in (("First try", 1), ("Second", 2)):
        sheet = book.create_sheet(title)
        sheet.append(["Card", "Points", "Copies"])
        sheet.append(["Copper", points, 5])
    book.save(path := game.with_name("all.xlsx"))
    assert "5 x Copper (points 1)" in command("check", path).stdout
    command(
        "compare",
        game,
        f"components.market={path}#Second",
        "--games",
        4,
        "--jobs",
        1,
        "--out",
        "run",
    )
    assert worths(Path("run")) == [5, 10]


def test_a_list_in_json_is_told_to_be_no_spreadsheet(command, game):
    game.write_text(GAME.replace("market.csv", "market.json"))
    game.with_name("market.json").write_text('[{"name": "Anvil"}]')
    assert "market.json is JSON, not a spreadsheet" in command("check", game).stderr
