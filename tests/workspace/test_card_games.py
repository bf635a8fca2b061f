"""The card games that a designer starts from: the one that `init --game` writes, and Saltmarsh."""

import re
import shlex
import subprocess
import sys

import pytest
from harness.manual import follow
from harness.table_games import load_game

from simlab.shipped import shipped

SALTMARSH = shipped("examples") / "saltmarsh.py"
DRAFT = shipped("examples") / "saltmarsh_draft.csv"


@pytest.mark.slow
def test_every_command_that_init_suggests_works(command, unrendered):
    lines = command("init", ".", "--game").stdout.splitlines()
    assert lines[0] == "Wrote 5 files to this folder."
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
    assert "Wrote 4 files to this folder; kept 1 " in command("init", ".", "--game").stdout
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
    cells = {"card.oyster-bed.draw": 4, "card.oyster-bed.bonus": 7, "card.dredger.fame": 2}
    game = load_game(SALTMARSH).for_test(settings={"rules.hand": 6, **cells})
    player = game.players[0]
    game.arrange(player.deck, "Alehouse", "Dredger", "Oyster Bed")
    game.play_hand(player)  # Oyster Bed draws the last four of its ten cards
    assert (player.coins, player.fame) == (7 + 3 + 2 + 3, 7 + 2 + 1)
    assert (player.cards.count("Skiff"), len(player.cards)) == (6, 9)


def test_the_test_that_init_writes_passes(command):
    command("init", ".", "--game")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "1 passed" in done.stdout


@pytest.mark.slow
def test_the_card_game_tutorial_works_as_written(command, unrendered, tmp_path):
    studies = []
    for _, *words in follow("your-card-game.md", tmp_path):
        fewer = ["--games", 30, "--jobs", 1] if words[0] in ("run", "cards") else []
        if words[0] == "cards" and "--only" not in words:
            fewer += ["--only", "Ferry,Custom House,Eel Trap,Alehouse,Chapel,Sea Wall"]
        done = command(*words, *fewer)
        assert done.returncode == 0, done.stderr
        if words[0] == "cards":
            studies.append(done.stdout)
    draft, pair, mended = studies
    assert "Ferry is too strong" in draft
    assert re.search(r"Custom House +\S+ \(.*\) +0 +7 ", draft)
    assert "Salt Pan and Smokehouse are worth more together" in pair
    assert re.search(r"Ferry +\S+ \(.*\) +\d+ +7 ", mended)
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
