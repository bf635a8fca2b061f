import time
from pathlib import Path

import pytest
from runner.support import TOY

import simlab
from simlab.runner import progress


def test_a_resumed_run_counts_the_games_that_it_already_has(play, monkeypatch, caplog):
    run = play(TOY, games=1100, players=2)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    simlab.run(TOY, games=3000, players=2, jobs=1, out=run.path, resume=True)
    counts = [line.split()[:3] for line in caplog.messages if "games played" in line]
    assert counts and all(total == "3,000" for _, _, total in counts)
    assert min(int(played.replace(",", "")) for played, _, _ in counts) > 1100


def test_a_long_first_step_is_announced_and_a_short_one_is_not(monkeypatch, caplog):
    monkeypatch.setattr(progress, "_SECONDS_OF_SILENCE", 0.2)
    list(progress.tracked("ab", "Making", "quick things made"))
    with progress.progress(5, 3, "Making", "slow things made"):
        time.sleep(1)
    assert caplog.messages == ["2 of 5 slow things made."]


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("generate woodlands --set story=red", "1 of 4 overlays made"),
        ("print woodlands --set story=red --paper a4", "pages drawn"),
        ("score positions.toml", "positions scored"),
    ],
)
def test_workspace_commands_show_progress(command, monkeypatch, words, line):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    command("init", ".")
    positions = Path("positions.toml")
    positions.write_bytes(positions.read_bytes() * 2)
    done = command(*words.split())
    assert line in done.stderr and line not in done.stdout
