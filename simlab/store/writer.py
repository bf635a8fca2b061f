"""Writes a run. Only the process that holds the folder's lock does, and every file is atomic."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from simlab.errors import SimlabError
from simlab.experiment.plan import Arm, Plan
from simlab.inputs.text import reason
from simlab.links.aliases import FOLDER
from simlab.notices import notice
from simlab.outputs import TEMPORARY_SUFFIX, keeping_edits, write_atomically, write_outputs
from simlab.store.about import ABOUT, About
from simlab.store.ledger import LEDGER, Contents, key_of, ledger_line, survey
from simlab.store.manifest import MANIFEST, manifest_text, read_manifest
from simlab.store.parts import part_path
from simlab.store.weight_files import file_name, is_weights_file, weights_in

_LOCK = ".lock"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SimlabError(f"Cannot write to {path}: {reason(error)}.") from None


def fresh_folder(label: str) -> Path:
    """Claims a new folder under runs/."""
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{label}"
    with _writing(Path("runs")):
        Path("runs").mkdir(exist_ok=True)
        for number in count(1):
            folder = Path("runs", stem if number == 1 else f"{stem}-{number}")
            try:
                folder.mkdir()
                return folder
            except FileExistsError:
                continue
    raise AssertionError("unreachable")


def check_destination(folder: Path, resume: bool) -> None:
    """Refuses early, before time goes into compiling, what writing would refuse later."""
    with _writing(folder):
        if (folder / MANIFEST).exists():
            if not resume:
                raise SimlabError(
                    f"{folder} already holds a run, which is never overwritten. "
                    "Name another folder with --out, or continue this one with --resume."
                )
        elif folder.is_dir() and not all(map(_precedes_manifest, folder.iterdir())):
            raise SimlabError(f"{folder} is not empty. Name a new or empty folder with --out.")
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not existing.is_dir():
            raise SimlabError(f"Cannot write to {folder}: {existing} is a file, not a folder.")
        if not os.access(existing, os.W_OK):
            raise SimlabError(f"Cannot write to {folder}: permission denied.")


def _precedes_manifest(file: Path) -> bool:
    return file.name == _LOCK or file.suffix == TEMPORARY_SUFFIX or is_weights_file(file.name)


class RunWriter:
    def __init__(self, folder: Path, plan: Plan, earlier: dict[str, Any] | None = None) -> None:
        """`earlier` is the manifest of the run that `plan` continues."""
        self.folder = folder
        self.plan = plan
        self._earlier_files = earlier["files"] if earlier else {}
        self._saved_weights = set(weights_in(plan.arms) if earlier else ())
        contents = survey(folder, plan)
        self._chunks = {} if contents.is_unverified else contents.chunks
        self._columns = _stored_columns(folder, plan, contents)
        if contents.damage:
            notice(f"Rebuilding damaged parts: {'; '.join(contents.damage[:3])}.")

    def columns(self, arm: Arm) -> dict[str, list[str]]:
        """A table keeps the columns that it was begun with, so that it stays one table."""
        return self._columns[arm.setup.game]

    def save_plan(self) -> None:
        for weights in weights_in(self.plan.arms):  # before a manifest names them
            if weights not in self._saved_weights:
                self._replace(self.folder / file_name(weights), weights.data, durable=True)
                self._saved_weights.add(weights)
        text = manifest_text(self.plan, self._earlier_files)
        self._replace(self.folder / MANIFEST, text.encode(), durable=True)

    def write_about(self, about: About) -> None:
        self._replace(self.folder / ABOUT, about.as_json().encode())

    def write_file(self, name: str, text: str) -> None:
        """One for the user, who may have edited it before resuming the run."""
        with keeping_edits():
            write_outputs({self.folder / name: text.encode()})

    def write_linked_sheets(self, by_alias: Mapping[str, bytes]) -> None:
        for alias, data in by_alias.items():
            self._replace(self.folder / FOLDER / alias, data)

    def missing_chunks(self, arm: Arm) -> list[range]:
        done = self._chunks.get(key_of(arm), {})
        return [places for places in arm.chunks() if done.get(places.start) != places]

    def write_chunk(self, arm: Arm, places: range, parts: dict[str, bytes]) -> None:
        done = self._chunks.setdefault(key_of(arm), {})
        if places.start in done:  # a short last chunk gives way to a longer one
            self._record(ledger_line(arm, places, {}))
        for table, data in parts.items():
            self._replace(part_path(self.folder, arm, table, places.start), data)
        self._record(ledger_line(arm, places, parts))
        done[places.start] = places

    def _record(self, line: bytes) -> None:
        with _writing(self.folder), (self.folder / LEDGER).open("a+b") as ledger:
            if ledger.tell():
                ledger.seek(-1, os.SEEK_END)
                line = line if ledger.read(1) == b"\n" else b"\n" + line  # after a torn line
            ledger.write(line)

    def _replace(self, path: Path, data: bytes, durable: bool = False) -> None:
        with _writing(self.folder):
            write_atomically(path, data, durable)


def _stored_columns(
    folder: Path, plan: Plan, contents: Contents
) -> dict[str, dict[str, list[str]]]:
    columns: dict[str, dict[str, list[str]]] = {game: {} for game in plan.games}
    for arm in plan.arms:
        known = columns[arm.setup.game]
        for places, tables in contents.sound[key_of(arm)].items():
            for table in set(tables) - known.keys():
                known[table] = pq.read_schema(part_path(folder, arm, table, places.start)).names
    return columns


@contextmanager
def open_run(
    folder: Path, plan: Plan, resume: bool, earlier: dict[str, Any] | None = None
) -> Iterator[RunWriter]:
    """`earlier` is the manifest that `plan` was made from, if the folder holds a run."""
    check_destination(folder, resume)
    lock = FileLock(folder / _LOCK, timeout=0)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise SimlabError(f"Another simlab process is writing to {folder}.") from None
    try:
        check_destination(folder, resume)
        if (folder / MANIFEST).exists():
            if json.dumps(read_manifest(folder)[1]) != json.dumps(earlier):
                raise SimlabError(
                    f"Another simlab process has just written to {folder}. Try again."
                )
        elif resume:
            notice(f"{folder} holds no run yet, so this one starts from the beginning.")
        writer = RunWriter(folder, plan, earlier)
        writer.save_plan()
        yield writer
    finally:
        lock.release()
