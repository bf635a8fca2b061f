"""Writes generated stand-ins as files that a setting can point at."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import pandas as pd

from simlab.adapters.registry import find_game
from simlab.engine.game import Components
from simlab.engine.settings import show
from simlab.engine.setup import Source
from simlab.errors import SimlabError, unknown
from simlab.experiment.files import make_experiment
from simlab.experiment.setups import Setups
from simlab.notices import notice
from simlab.outputs import write_new
from simlab.runner.playing import worker_count
from simlab.shell import command_line
from simlab.workspace.game_files import GameFiles, HasFiles, Measured


@dataclass(frozen=True)
class Difficulty:
    """How hard the components shall be, and for whom."""

    wanted: Any = None
    players: Sequence[Any] = ()
    policies: Sequence[str] = ()
    #: Policies that were handed over as Python functions.
    functions: Mapping[str, Source] = field(default_factory=dict)
    jobs: int | None = None


@dataclass(frozen=True)
class Generated:
    folder: Path
    files: list[Path]
    #: What plays the files: `simlab.run(game, set=settings)`.
    settings: dict[str, Any]
    #: With a difficulty, a row for each overlay: what was wanted, and what was measured.
    measured: pd.DataFrame | None
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines)


def generate_files(
    name: str,
    kinds: Sequence[str],
    seed: int,
    out: Path | None,
    given: Mapping[str, Any],
    difficulty: Difficulty = Difficulty(),
    printable: bool = False,
) -> Generated:
    setups = _setups(name, given, difficulty)
    game, kinds = setups.game, _kinds(setups, kinds, difficulty)
    folder = out or Path("components", "generated", f"{game.name}-{seed}")
    if printable:
        from simlab.workspace import printouts  # imported late, as matplotlib is slow to load

        printouts.check_printable(setups)
    if difficulty.wanted is not None and not out:
        folder = _unused(folder.with_name(f"{folder.name}-difficulty"))
    generated, measured = _generate(setups, kinds, seed, difficulty)
    paths = _write(generated, folder)
    settings = {
        key.split(".")[0]: path.parent if "." in key else path for key, path in paths.items()
    }
    # What was generated fits only the settings and components that it was made for.
    needed = {**given, **{f"components.{key}": str(path) for key, path in settings.items()}}
    files, lines = list(paths.values()), list(measured.lines if measured else ())
    if printable:
        sheets = printouts.printout_paths(setups, folder)
        files += printouts.write_sheets(setups, generated, sheets)
        lines.append(f"To print: {' or '.join(map(str, sheets.values()))}")
    noun = "files" if len(paths) > 1 else "file"
    lines += [
        f"Wrote {len(paths)} stand-in {noun} to {folder}. To play:",
        f"  {_play_command(game.name, needed, difficulty)}",
    ]
    return Generated(folder, files, needed, measured.table if measured else None, lines)


def _setups(name: str, given: Mapping[str, Any], difficulty: Difficulty) -> Setups:
    who = {"players": list(difficulty.players), "policies": list(difficulty.policies)}
    who = {key: value for key, value in who.items() if value}
    if who and difficulty.wanted is None:
        raise SimlabError(f"--{next(iter(who))} says whom a --difficulty is for, so it needs one.")
    find_game(name)
    [part] = make_experiment(name, {"set": dict(given), **who}).run
    setups = Setups(part, difficulty.functions)
    setups.components(part.set)
    for key, value in part.set.items():
        setups.setting(key).parse(value)
    return setups


def _kinds(setups: Setups, asked: Sequence[str], difficulty: Difficulty) -> list[str]:
    """In the game's order, since later ones are made for earlier ones."""
    game = setups.game
    if not game.generated:
        raise SimlabError(f"{game.title} has no generator of components.")
    for kind in asked:
        if kind not in game.generated:
            raise unknown("kind of component", kind, game.generated)
    kinds = [kind for kind in game.generated if kind in (asked or game.generated[-1:])]
    if difficulty.wanted is not None:
        if not isinstance(game, HasDifficulty):
            raise SimlabError(f"The components of {game.title} cannot be made to a difficulty.")
        if game.generated[-1] not in kinds:
            raise SimlabError(
                f"A difficulty is for {game.generated[-1]}, so --only must name them."
            )
    return kinds


#: Takes the set-ups, the components so far, the difficulty, a seed and the workers.
ToDifficulty = Callable[[Setups, Mapping[str, Source], Any, int, int], Measured]


@runtime_checkable
class HasDifficulty(Protocol):
    def to_difficulty(self) -> ToDifficulty: ...


def _generate(
    setups: Setups, kinds: Sequence[str], seed: int, difficulty: Difficulty
) -> tuple[dict[str, Source], Measured | None]:
    game, workers = setups.game, worker_count(difficulty.jobs)
    own_files = game.files() if isinstance(game, HasFiles) else GameFiles()
    components = own_files.components_in_play(
        setups.components(setups.part.set), setups.contexts([0])
    )
    generated: dict[str, Source] = {}
    measured = None
    for kind in kinds:
        so_far = {**components, **generated}
        if difficulty.wanted is not None and kind == kinds[-1] and isinstance(game, HasDifficulty):
            measured = game.to_difficulty()(setups, so_far, difficulty.wanted, seed, workers)
            generated |= measured.components
        else:
            generated |= own_files.generate(game, kind, seed, so_far)
        for remark in own_files.remarks_on_generating(kind, components):
            notice(remark)
    return generated, measured


def _unused(folder: Path) -> Path:
    """So that a second difficulty does not end in a clash with the first, minutes later."""
    numbered = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([folder], numbered) if not path.exists())


def _write(generated: Components, folder: Path) -> dict[str, Path]:
    paths = {
        key: folder.joinpath(*key.split(".")[:-1], source.name) for key, source in generated.items()
    }
    files = {paths[key]: source.text.encode() for key, source in generated.items()}
    if clashes := [
        path for path, data in files.items() if path.exists() and path.read_bytes() != data
    ]:
        raise SimlabError(
            f"{clashes[0]} exists, and is never overwritten. Name another folder with --out."
        )
    write_new(files)
    return paths


def _play_command(game: str, settings: Mapping[str, Any], difficulty: Difficulty) -> str:
    words = [word for key, value in settings.items() for word in ("--set", f"{key}={show(value)}")]
    for flag, values in (("--players", difficulty.players), ("--policies", difficulty.policies)):
        words += [flag, ",".join(map(str, values))] if values else []
    return command_line(["simlab", "run", game, *words])
