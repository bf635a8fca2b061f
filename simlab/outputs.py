"""Writes files for the user. Each is written whole or not at all, and none of theirs is lost.

Each folder that gets a report, picture or the like also gets a list of the checksums of what was
written there. Only a file that is on the list, and so has not been edited, is ever replaced.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from simlab.errors import SimlabError
from simlab.inputs.text import reason
from simlab.notices import notice

CHECKSUMS = ".simlab-checksums"
TEMPORARY_SUFFIX = ".simlab-part"


class UsersFileError(SimlabError):
    """Writing would destroy a file that simlab did not write, or that was edited since."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} exists, and simlab did not write it or it was edited since. "
            "Choose another name, or delete it."
        )
        self.path = path


def write_outputs(files: Mapping[Path, bytes]) -> None:
    """Replaces simlab's own untouched files. If any other is in the way, nothing is written."""
    check_replaceable(files)
    for path, data in files.items():
        with _writing(path):
            write_atomically(path, data)
            if not _is_listed(path, data):
                with path.with_name(CHECKSUMS).open("ab") as checksums:
                    checksums.write(_checksum_line(path, data) + b"\n")


def write_new(files: Mapping[Path, bytes]) -> list[Path]:
    """For files that are meant to be edited. Returns those that existed, and were left alone."""
    kept = []
    for path, data in files.items():
        if os.path.lexists(path):
            kept.append(path)
        else:
            with _writing(path):
                write_atomically(path, data)
    return kept


def check_replaceable(paths: Iterable[Path]) -> None:
    for path in filter(os.path.lexists, paths):
        with _writing(path):
            if not (path.is_file() and _is_listed(path, path.read_bytes())):
                raise UsersFileError(path)


@contextmanager
def keeping_edits() -> Iterator[None]:
    """For what a run writes by itself, where a refusal would stop it from ever finishing."""
    try:
        yield
    except UsersFileError as error:
        notice(f"{error.path} was edited, so it is kept as it is, and may be out of date.")


def write_atomically(path: Path, data: bytes, durable: bool = False) -> None:
    """Replaces whatever is there. With `durable`, the file also survives a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path = path.resolve()  # so that a link stays a link
    # The leading dot makes parquet readers skip it.
    temporary = path.with_name(f".{path.name}{TEMPORARY_SUFFIX}")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _is_listed(path: Path, data: bytes) -> bool:
    checksums = path.with_name(CHECKSUMS)
    lines = checksums.read_bytes().splitlines() if checksums.exists() else []
    return _checksum_line(path, data) in lines


def _checksum_line(path: Path, data: bytes) -> bytes:
    return os.fsencode(f"{hashlib.sha256(data).hexdigest()}  {path.name}")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SimlabError(f"Cannot write {path}: {reason(error)}.") from None
