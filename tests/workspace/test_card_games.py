"""The card games that a designer starts from: the one that `init --game` writes, and Saltmarsh."""

import re
import runpy
import shlex

import pytest
from harness.manual import follow

from simlab import Chance
from simlab.shipped import shipped

SALTMARSH = shipped("examples") / "saltmarsh.py"
DRAFT = shipped("examples") / "saltmarsh_draft.csv"


def test_every_command_that_init_suggests_works(command, unrendered):
    lines = command("init", ".", "--game").stdout.splitlines()
    assert lines[0] == "Wrote 3 files to this folder."
    printed = {}
    for _, name, *words in (shlex.split(line) for line in lines if line.startswith("  simlab")):
        words += [] if name == "check" else ["--games", 20, "--jobs", 1]
        done = command(name, *words, *(["--policies", "gardener"] if name == "review" else []))
        assert done.returncode == 0, done.stderr
        assert "Warning" not in done.stdout + done.stderr
        printed[name] = done.stdout
    assert "Is my game fair to every seat?" in printed["run"]
    assert "is a valid game" in printed["check"]
    assert "card.pumpkin.cost=4 (was 3)" in printed["compare"]


def test_init_keeps_a_designers_own_game(command, tmp_path):
    (tmp_path / "my_game.py").write_text("mine")
    assert "Wrote 2 files to this folder; kept 1 " in command("init", ".", "--game").stdout
    assert (tmp_path / "my_game.py").read_text() == "mine"
    assert {"cards.csv", "experiment.toml"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("flags", [(), ("--set", f"components.market={DRAFT}")])
def test_saltmarsh_passes_the_check(flags, command):
    done = command("check", SALTMARSH, *flags)
    assert "is a valid game" in done.stdout and "Warning" not in done.stdout + done.stderr


def test_the_trader_beats_random_play(play):
    seats = play(SALTMARSH, policies=["trader", "random"], games=100).table("players")
    assert seats.groupby("policy")["win_share"].mean()["trader"] > 0.85


def test_a_saltmarsh_hand_plays_as_its_columns_say():
    blank = dict.fromkeys(("cost", "coins", "fame", "draw", "scrap", "renown", "bonus"), 0)
    market = [
        blank | {"name": "Net", "coins": 3, "draw": 4, "renown": 5, "partner": "Bell", "bonus": 7},
        blank | {"name": "Bell", "fame": 2, "draw": 1, "scrap": 1, "partner": "Mast", "bonus": 99},
    ]
    rules = {"rules.seasons": 2, "rules.hand": 8, "rules.row": 5, "components.market": market}
    rules |= {"seat.1.coins": 0, "seat.2.coins": 0}
    game = runpy.run_path(str(SALTMARSH))["Saltmarsh"](2, rules, Chance(0, 0))
    game.give(1, "Net")
    game.give(1, "Bell")
    game.play(game.options()[-1])  # seat 0 saves, and seat 1 gets to play all nine of its cards
    view = game.view(1)
    assert game.scores() == [0, 5 + 7 + 2]
    assert (view.coins, view.skiffs, view.deck_size) == (7 + 3, 6, 8)


def test_the_card_game_tutorial_works_as_written(command, unrendered, tmp_path):
    studies = []
    for _, *words in follow("your-card-game.md", tmp_path):
        fewer = ["--games", 20, "--jobs", 1] if words[0] in ("run", "cards") else []
        if words[0] == "cards" and "--only" not in words:
            fewer += ["--only", "Ferry,Custom House,Eel Trap,Alehouse,Chapel,Sea Wall"]
        done = command(*words, *fewer)
        assert done.returncode == 0, done.stderr
        if words[0] == "cards":
            studies.append(done.stdout)
    draft, pair, mended = studies
    assert "Ferry looks overpowered" in draft
    assert re.search(r"Custom House +7 +0\.0%", draft)
    assert "Salt Pan + Smokehouse" in pair
    assert re.search(r"Ferry +7 ", mended)
    assert (tmp_path / "reports" / "draft.html").exists()


def test_a_list_is_checked_for_the_game_that_names_it_or_the_message_says_how(command, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "market.csv").write_text(DRAFT.read_text())
    alone = command("check", "lists/market.csv")
    assert alone.returncode == 2 and "simlab check GAME.py --set components." in alone.stderr
    (tmp_path / "mine.py").write_text('card_lists = {"market": "lists/market.csv"}')
    assert "75 cards of 25 kinds" in command("check", "lists/market.csv").stdout


def test_a_games_tags_are_listed_as_its_mechanisms(command):
    assert re.search("Ferry +never uses Ferry", command("list", SALTMARSH).stdout)
    assert command("list", SALTMARSH.with_name("pig.py")).returncode == 0
