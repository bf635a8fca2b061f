"""Printed commands can be pasted into the platform's shell."""

import shlex
from pathlib import Path

import pytest

from simlab import shell

STORED = Path(__file__).parent.parent / "stored" / "release-17295a6"


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", True)


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"runs\demo", r"runs\demo"),
        ("lost=40%..60%", "lost=40%..60%"),
        ("Pear Tree", '"Pear Tree"'),
        ("Jack's", '"Jack\'s"'),
        ("R&D", '"R&D"'),
        ("gems>2", '"gems>2"'),
        ("low,high", '"low,high"'),
        ('The "Boss"', '"The ""Boss"""'),
        ("my runs\\", '"my runs\\\\"'),
        ("", '""'),
    ],
)
def test_words_on_windows(windows, word, typed):
    assert shell.command_line(["simlab", word]) == f"simlab {typed}"


def test_words_survive_a_posix_shell(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", False)
    words = ["simlab", "Jack's $5", "R&D", 'The "Boss"', ""]
    assert shlex.split(shell.command_line(words)) == words


def test_commands_print_what_windows_takes(windows, command):
    printed = command("summary", STORED / "review", "--full").stdout
    assert '--only "Pumpkin,Pear Tree,Rose Arch"' in printed
    generated = command("generate", "into-the-woods", "--out", "R&D").stdout
    assert f'--set "components.deck={Path("R&D", "deck.csv")}"' in generated
    assert 'write --set "a=b c".' in command("list", "woodlands", "a=b c").stderr
