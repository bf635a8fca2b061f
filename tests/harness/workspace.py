"""A designer's folder, and ways to edit and check its files."""

import shlex

import pytest

from simlab.workspace.check import check_file
from simlab.workspace.starter_files import start_workspace

DECK = "components/into-the-woods/deck.csv"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    start_workspace(folder := tmp_path_factory.mktemp("workspace"))
    return folder


def checked(path, **components):
    given = {f"components.{key}": str(file) for key, file in components.items()}
    return "\n".join(check_file(path, given).lines)


def written(path, text):
    path.write_text(text, "utf-8")
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def printed_settings(generated):
    words = shlex.split(generated.lines[-1].replace("\\", "/"))
    assert set(words[3::2]) == {"--set"}
    return dict(word.split("=", 1) for word in words[4::2])
