"""Lays out a table game of the examples with the cards and scripts of its hand-written twin."""

import shutil
from pathlib import Path

GAMES, EXAMPLES = Path(__file__).parent / "games", Path(__file__).parent.parent / "examples"


def laid_out(name: str, folder: Path) -> Path:
    """Gives the game's file."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(EXAMPLES / f"{name}.py", folder / "example.py")
    shutil.copy(GAMES / f"{name}.py", folder / "twin.py")
    # The twin's list leaves out the Estates with which the players start.
    cards = (GAMES / f"{name}.csv").read_text().replace("Estate,victory,12", "Estate,victory,24")
    (folder / f"{name}.csv").write_text(cards)
    return Path(shutil.copy(GAMES / "table" / f"{name}.py", folder / "game.py"))
