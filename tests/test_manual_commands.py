"""Every command in the manual gets past the real parser. `make manual` also runs them."""

import shlex

import pytest
import typer
from harness.manual import SCRIPT

from simlab.cli import app

PAGES, commands_of, shrunk = SCRIPT["PAGES"], SCRIPT["commands_of"], SCRIPT["shrunk"]
COMMANDS = [
    pytest.param(words, id=f"{name}: {shlex.join(words)}")
    for name, page in PAGES.items()
    for words in commands_of(page)
]


@pytest.fixture(scope="module")
def stray_words():
    """Raises at an unknown command or flag, or a value of the wrong kind. Runs nothing."""
    group = typer.main.get_command(app)

    def parse(words):
        parent = group.make_context("simlab", words[1:])
        name, command, rest = group.resolve_command(parent, words[1:])
        return command.make_context(name, rest, parent=parent).args

    return parse


@pytest.mark.parametrize("words", COMMANDS)
def test_a_command_parses_as_written_and_as_shrunk(words, stray_words):
    assert stray_words(words) == []
    assert stray_words(shrunk(words)) == []


def test_a_renamed_flag_or_command_would_be_caught(stray_words):
    with pytest.raises(Exception, match="No such option"):
        stray_words(["simlab", "review", "woodlands", "--efort", "3"])
    with pytest.raises(Exception, match="No such command"):
        stray_words(["simlab", "revue", "woodlands"])
    assert stray_words(["simlab", "run", "woodlands", "story=red"]) == ["story=red"]


def test_commands_are_read_as_a_shell_reads_them(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "```sh\nmake demo\nONLY=a,b\nsimlab robust woodlands \\\n  --only $ONLY  # it's slow\n```\n"
        "```text\nsimlab prints this\n```\n"
        '```sh named\nsimlab runs "my runs"\n```\n'
    )
    assert list(commands_of(page)) == [
        ["simlab", "robust", "woodlands", "--only", "a,b"],
        ["simlab", "runs", "my runs"],
    ]


def test_a_failure_names_the_page_and_the_command(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```sh\nsimlab --version\nsimlab revue woodlands\n```\n")
    [failure] = SCRIPT["try_page"](page)
    assert failure.startswith("page.md: `simlab revue woodlands` exited with 2")
