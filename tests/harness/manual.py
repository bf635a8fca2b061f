"""Follows a page of the manual as a reader would."""

import runpy
import shlex
from pathlib import Path

from harness.workspace import edit

DOCS = Path(__file__).parents[2] / "docs"
SCRIPT = runpy.run_path(str(DOCS / "try_commands.py"))


def blocks(page):
    return SCRIPT["code_blocks"](DOCS / page)


def follow(page, folder):
    """Writes and edits files as the page says, and yields each command's words in its turn."""
    for kind, name, text in blocks(page):
        lines = text.splitlines()
        if kind == "python":
            (folder / name).write_text(text)
        elif kind == "diff":
            old, new = ("\n".join(row[1:] for row in lines if row[0] != sign) for sign in "+-")
            edit(folder / name, old, new)
        elif kind == "sh":
            yield from map(shlex.split, lines)
