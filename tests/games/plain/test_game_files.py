"""A game reads files beside it, and its runs store them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from simlab.runner import playing
from simlab.studies import race as stages

GAME = """
from pathlib import Path
from simlab import TurnGame
{at_load}

class Fixed(TurnGame):
    name = "fixed"

    def __init__(self, players, settings, chance):
        self.winner, self.is_over = int({in_play}), False

    def seat_to_move(self):
        return 0

    def options(self):
        return ["go"]

    def view(self, seat):
        return seat

    def play(self, option):
        self.is_over = True

    def winners(self):
        return [self.winner] if self.is_over else None
"""
WAYS = {
    "open at load": ("seat.txt", "SEAT = open('seat.txt').read()", "SEAT"),
    "a built path": ("data/seat.txt", "SEAT = Path('data', 'se' + 'at.txt').read_text()", "SEAT"),
    "a folder above": ("../seat.txt", "SEAT = open('../seat.txt').read()", "SEAT"),
    "open in play": ("seat.txt", "", "open('seat.txt').read()"),
    "a name with a gap": ("seat-2.txt", "", "open(f'seat-{players}.txt').read()"),
    "__file__": ("seat.txt", "HERE = Path(__file__).parent", "(HERE / 'seat.txt').read_text()"),
    "an import": ("seating.py", "import seating", "seating.SEAT"),
    "read by a module": ("data/seat.txt", "import reader", "reader.read()"),
    "an import in play": ("seating.py", "", "__import__('seating').SEAT"),
    "a path in play": ("seat.txt", "", "Path('seat.txt').read_text()"),
    "if it exists": ("seat.txt", "SEAT = Path('seat.txt')", "SEAT.exists() and SEAT.read_text()"),
    "a module above": (
        "../seating.py",
        "import sys; sys.path.append(str(Path(__file__).parent.parent)); import seating",
        "seating.SEAT",
    ),
    "bytes": ("seat.bin", "SEAT = open('seat.bin', 'rb').read()[1:]", "SEAT"),
}


def design(way, seat):
    name, at_load, in_play = WAYS[way]
    game = Path("design/game/fixed.py")
    game.parent.mkdir(parents=True, exist_ok=True)
    game.write_text(GAME.format(at_load=at_load, in_play=in_play))
    game.with_name("reader.py").write_text("def read(): return open('data/seat.txt').read()")
    file = game.parent / name
    file.parent.mkdir(exist_ok=True)
    opening = {".py": b"SEAT = ", ".bin": b"\xff"}.get(file.suffix, b"")
    file.write_bytes(opening + str(seat).encode())
    return game


def stored_names(run):
    files = json.loads(Path(run, "manifest.json").read_text())["files"].values()
    return {file["name"] for file in files if file["origin"] == "supplied"}


def winning_seats(run):
    players = pd.read_parquet(f"{run}/fixed/players")
    return set(players[players["win_share"] == 1]["seat"])


@pytest.mark.parametrize("way", WAYS)
def test_each_run_plays_and_stores_the_file_as_it_was(command, way):
    for seat, run in enumerate("ab"):
        command("run", design(way, seat), "--games", 4, "--jobs", 1, "--out", run)
        assert winning_seats(run) == {seat + 1}
    assert WAYS[way][0] in stored_names("a")
    shutil.rmtree("design")
    assert "The win goes to seat 1" in command("replay", "a", 0, "--trust").stdout


def test_another_process_needs_only_the_run(command, simlab_cli):
    command("run", design("an import", 1), "--games", 4, "--jobs", 1, "--out", "run")
    shutil.rmtree("design")
    assert "The win goes to seat 2" in simlab_cli("replay", "run", 0, "--trust").stdout


@pytest.mark.parametrize("way", ["open at load", "open in play"])
def test_a_file_may_be_named_from_the_working_folder(command, way):
    game = design(way, 1)
    game.with_name("seat.txt").rename("seat.txt")
    command("run", game, "--games", 4, "--jobs", 1, "--out", "run")
    Path("seat.txt").unlink()
    assert "The win goes to seat 2" in command("replay", "run", 0, "--trust").stdout


def test_resuming_runs_the_present_files_and_refuses_if_games_change(command):
    options = ("--jobs", 1, "--out", "run")
    command("run", design("an import", 0), "--games", 4, *options)
    assert (
        command("run", design("an import", 0), "--games", 6, "--resume", *options).returncode == 0
    )
    done = command("run", design("an import", 1), "--games", 8, "--resume", *options)
    assert done.returncode == 2
    assert "seating.py has changed" in done.stderr


def test_files_that_it_does_not_open_stay_out_of_the_run(command):
    game = design("a name with a gap", 0)
    game.write_text(game.read_text() + "NOTES = 'contract.txt'\n")
    for folder in (game.parent, Path()):
        for name in ("contract.txt", "seat-terms.txt"):
            (folder / name).write_text("private")
    assert command("run", game, "--games", 4, "--jobs", 1, "--out", "run").returncode == 0
    assert stored_names("run") == {"fixed.py", "seat-2.txt"}
    assert "private" not in Path("run/manifest.json").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_that_only_rare_games_open_is_stored_and_kept(command, jobs):
    game = design("open in play", 1)
    game.write_text(
        GAME.format(at_load="", in_play="chance.deal == 700 and open('seat.txt').read()")
    )
    words = ("run", game, "--jobs", jobs, "--out", "run", "--games")
    assert command(*words, 800).returncode == 0
    assert command(*words, 1200, "--resume").returncode == 0
    players = pd.read_parquet("run/fixed/players").query("win_share == 1")
    assert len(players) == 1200 and players.query("seat == 2").game_id.tolist() == [700]
    shutil.rmtree("design")
    assert "The win goes to seat 2" in command("replay", "run", 700, "--trust").stdout


@pytest.mark.parametrize(
    ("in_play", "complaint"),
    [
        ("open('nowhere.txt').read()", "No such file or directory: 'nowhere.txt'"),
        ("open(r'{folder}/seat.txt').read()", "by its full path"),
        ("Path('seat.txt').exists()", "asks whether a file exists"),
    ],
)
def test_a_game_that_its_copies_would_change_is_refused(command, in_play, complaint):
    game = design("open in play", 1)
    game.write_text(GAME.format(at_load="", in_play=in_play.format(folder=game.parent.resolve())))
    done = command("run", game, "--games", 4, "--jobs", 1, "--out", "run")
    assert done.returncode == 2 and complaint in done.stderr


@pytest.mark.slow
def test_saving_files_during_a_review_changes_nothing(command, unrendered, monkeypatch):
    command("init", "mine", "--game")
    game, cards = Path("mine/my_game.py"), Path("mine/cards.csv")
    cards.write_text(cards.read_text() + "Beehive,4,1,14,2,0\n")
    words = ("review", game, "--policies", "gardener", "--players", 2, "--games", 8, "--jobs", 1)
    assert command(*words, "--out", "calm").returncode == 0

    def play_and_save(*arguments):
        playing.play_missing(*arguments)
        game.write_text("def half_typed(")
        cards.unlink(missing_ok=True)

    monkeypatch.setattr(stages, "play_missing", play_and_save)
    assert command(*words, "--out", "edited").returncode == 0
    assert not cards.exists()
    calm, edited = (pd.read_parquet(f"{run}/my-game/players") for run in ("calm", "edited"))
    assert calm.equals(edited)
