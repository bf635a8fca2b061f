"""Editable copies of what ships with simlab. Nothing that exists is ever overwritten."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, runtime_checkable

from simlab.adapters.registry import plug_ins
from simlab.errors import missing_extra
from simlab.outputs import write_new
from simlab.shipped import shipped

#: Common goals and presets are not read from a workspace, so a copy would only mislead.
_NOT_EDITABLE = ("goals.toml", "presets.toml")
_OWN_EXPERIMENT = "experiments/my-components.toml"
_OWN_EXPERIMENT_OPENING = """\
# For a folder made by `simlab init`: plays the copies there. Paths are relative to this file.
question = "How do my own components play?"
"""
_CARD_GAME = Path(__file__).parent / "card_game"
_CARD_GAME_COMMANDS = (
    "check my_game.py",
    "review my_game.py",
    "run experiment.toml",
    "compare my_game.py card.pumpkin.cost=4",
    "cards my_game.py --policies gardener",
)


@dataclass(frozen=True)
class Starter:
    """What a game adds to a new workspace, as its extra `starter`."""

    #: Copied to components/GAME.
    components: Path
    #: Copied to the top of the workspace.
    templates: Path
    #: The game's `[[run]]` in the experiment that plays the copied components.
    run: str
    #: Commands to try, on the components and on the templates.
    component_commands: Sequence[str] = ()
    template_commands: Sequence[str] = ()


def _copies(source: Path, target: Path) -> Iterator[tuple[Path, bytes]]:
    for file in sorted(source.rglob("*")):
        inside = file.relative_to(source)
        hidden = any(part.startswith((".", "__")) or part == "runs" for part in inside.parts)
        if file.is_file() and not hidden and file.name not in _NOT_EDITABLE:
            yield target / inside, file.read_bytes()


def _write_and_tell(files: Mapping[Path, bytes], folder: Path) -> str:
    kept = write_new(files)
    wrote = f"Wrote {len(files) - len(kept)} files to {folder if folder.name else 'this folder'}"
    if kept:
        wrote += f"; kept {len(kept)} that were there already"
    return f"{wrote}."


def start_card_game(folder: Path) -> list[str]:
    return [
        _write_and_tell(dict(_copies(_CARD_GAME, folder)), folder),
        "The rules are in my_game.py, and the cards in cards.csv. GUIDE.md tells how to write "
        "your own. In that folder, try:",
        *(f"  simlab {command}" for command in _CARD_GAME_COMMANDS),
        "The review says what is wrong and what cures it. It takes some minutes.",
    ]


@runtime_checkable
class HasStarter(Protocol):
    def starter(self) -> Starter: ...


def start_workspace(folder: Path) -> list[str]:
    starters = {name: game.starter() for name, game in sorted(plug_ins(HasStarter).items())}
    files: dict[Path, bytes] = {}
    for game, starter in starters.items():
        files.update(_copies(starter.components, folder / "components" / game))
        files.update(_copies(starter.templates, folder))
    for name in ("experiments", "policies", "notebooks", "examples"):
        files.update(_copies(shipped(name), folder / name))
    runs = [starter.run for starter in starters.values()]
    files[folder / _OWN_EXPERIMENT] = "\n".join([_OWN_EXPERIMENT_OPENING, *runs]).encode()
    commands = [
        *(command for starter in starters.values() for command in starter.component_commands),
        f"run {_OWN_EXPERIMENT}",
        *(command for starter in starters.values() for command in starter.template_commands),
    ]
    return [
        _write_and_tell(files, folder),
        "The components are stand-ins. Edit a copy, then point a setting at it. "
        "In that folder, try:",
        *(f"  simlab {command}" for command in commands),
    ]


def open_notebooks(folder: Path, flags: Sequence[str] = ()) -> int:
    if find_spec("jupyterlab") is None:
        raise missing_extra("JupyterLab", "notebooks")
    write_new(dict(_copies(shipped("notebooks"), folder)))
    return subprocess.call([sys.executable, "-m", "jupyterlab", str(folder), *flags])
