"""A further built-in game reaches every command by its hooks, with one line in the registry."""

import json
from pathlib import Path
from runpy import run_path

import pytest

from simlab.adapters import registry
from simlab.adapters.plain.adapter import adapt
from simlab.engine.game import Retelling
from simlab.engine.setup import Source
from simlab.inputs.tables import COPIES, NAME, Column
from simlab.playtests.model import Sitting
from simlab.playtests.reader import Evidence, Layout, Reader
from simlab.workspace.game_files import CardList, GameFiles
from simlab.workspace.scorer import Scorer
from simlab.workspace.starter_files import Starter


class Files(GameFiles):
    card_lists = (CardList("components.purse", (NAME, Column("metal"), COPIES), ("metal",)),)

    def check_card_lists(self, path, held, given):
        return [f"{path} holds {held[0].setting}."]

    def check_toml(self, path, keys, given):
        return Retelling([f"{path} holds tosses."]) if "toss" in keys else None


class Tally(Sitting):
    def details(self):
        return {}

    def in_words(self):
        return "tossed"


class TallyReader(Reader):
    forms, telltales = "A tally has the column tossers.", ("toss",)

    def __init__(self, setups, given):
        pass

    def layout_of(self, sheet):
        def read(tests, problems):
            return [Tally(row[1].text, row[0].where, int(row[0].text)) for row in sheet.rows[1:]]

        return Layout(Evidence.WHOLE_HEADER, read) if sheet.rows[0][0].text == "tossers" else None

    def audit(self, tests):
        tests.notes.append("Audited.")


FILES = Files()
SCORER = Scorer("toss", lambda path, given: [{"heads": 3}], lambda scores: ["3 heads"])
COIN_GAME = Path(__file__).parents[1] / "studies" / "coin_game.py"
GAME = adapt(run_path(COIN_GAME)["Coin"], "coins", Source("coins.py", "", "built-in"))
GAME.files, GAME.scorer, GAME.playtest_reader = lambda: FILES, lambda: SCORER, lambda: TallyReader


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "coins", __name__)
    yield
    registry._installed.cache_clear()


@pytest.mark.parametrize(
    ("words", "text", "said"),
    [
        ("check a.csv", "name,metal,copies\nPenny,tin,2", "a.csv holds components.purse."),
        ("check a.csv", "name,metal", "a.csv holds components.purse."),
        ("check a.toml", "toss = 1", "a.toml holds tosses."),
        ("score a.toml", "toss = 1", "3 heads"),
        (
            "check a.csv",
            "tossers,day\n2,Monday",
            "of coins.\n  Monday: 2 players, tossed\nAudited.",
        ),
    ],
)
def test_its_files_go_to_it(words, text, said, command, tmp_path):
    (tmp_path / words.split()[1]).write_text(text)
    assert said in command(*words.split()).stdout


def test_init_writes_its_files_and_its_run(command, tmp_path, monkeypatch):
    for name in ("components/purse.csv", "templates/tosses.toml"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("mine")
    run = '[[run]]\ngame = "coins"\n'
    starter = Starter(tmp_path / "components", tmp_path / "templates", run, ["check tosses.toml"])
    monkeypatch.setattr(GAME, "starter", lambda: starter, raising=False)
    assert "  simlab check tosses.toml" in command("init", "new").stdout
    for name in ("components/coins/purse.csv", "tosses.toml"):
        assert (tmp_path / "new" / name).read_text() == "mine"
    assert run in (tmp_path / "new/experiments/my-components.toml").read_text()


def test_records_that_cannot_be_set_beside_bots_are_still_read(command, tmp_path, coin):
    (tmp_path / "a.csv").write_text("tossers,day\n2,Monday")
    read = json.loads(command("playtests", "a.csv", "--json").stdout)
    assert read["games"] == [{"game": "Monday", "players": 2}]
    done = command("playtests", "a.csv", "--against", coin(games=2).path)
    assert done.returncode == 2 and "Leave out --against" in done.stderr
