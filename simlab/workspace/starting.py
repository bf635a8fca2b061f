"""Editable copies of what ships with simlab. Nothing that exists is ever overwritten."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from simlab.errors import SimlabError, missing_extra
from simlab.games.into_the_woods.components import FOLDER as INTO_THE_WOODS
from simlab.games.woodlands.data.loading import FOLDER as WOODLANDS
from simlab.inputs.text import reason
from simlab.shipped import shipped

#: Common goals and presets are not read from a workspace, so a copy would only mislead.
_NOT_EDITABLE = ("goals.toml", "presets.toml")


def _copies(source: Path, target: Path) -> Iterator[tuple[Path, bytes]]:
    for file in sorted(source.rglob("*")):
        inside = file.relative_to(source)
        hidden = any(part.startswith((".", "__")) or part == "runs" for part in inside.parts)
        if file.is_file() and not hidden and file.name not in _NOT_EDITABLE:
            yield target / inside, file.read_bytes()


def write_new(files: Mapping[Path, bytes]) -> list[Path]:
    """Returns those that existed, and were left alone."""
    kept = []
    for path, data in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                kept.append(path)
            else:
                with path.open("xb") as file:
                    file.write(data)
        except OSError as error:
            raise SimlabError(f"Cannot write {path}: {reason(error)}.") from None
    return kept


def start_workspace(folder: Path) -> list[str]:
    sources = {"components/into-the-woods": INTO_THE_WOODS, "components/woodlands": WOODLANDS}
    sources |= {
        name: shipped(name) for name in ("experiments", "policies", "notebooks", "examples")
    }
    files = dict(
        copy for name, source in sources.items() for copy in _copies(source, folder / name)
    )
    files |= _copies(Path(__file__).parent / "templates", folder)
    kept = write_new(files)
    return [
        f"Wrote {len(files) - len(kept)} files to {folder if folder.name else 'this folder'}"
        + f"; kept {len(kept)} that were there already" * bool(kept)
        + ".",
        "The components are stand-ins. Edit a copy, then point a setting at it. "
        "In that folder, try:",
        "  simlab check components/into-the-woods/deck.csv",
        "  simlab compare into-the-woods components.deck=components/into-the-woods/deck.csv",
        "  simlab run experiments/my-components.toml",
        "  simlab run into-the-woods --players 2 --policies policies/my_racer.py,adaptive",
        "  simlab playtests playtests/woodlands-pad.csv",
    ]


def open_notebooks(folder: Path, flags: Sequence[str] = ()) -> int:
    if find_spec("jupyterlab") is None:
        raise missing_extra("JupyterLab", "notebooks")
    write_new(dict(_copies(shipped("notebooks"), folder)))
    return subprocess.call([sys.executable, "-m", "jupyterlab", str(folder), *flags])
