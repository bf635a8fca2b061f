"""Keeps what the links gave for one command, and for the run that it makes or resumes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from simlab.errors import SimlabError
from simlab.links.aliases import FOLDER, link_of


@dataclass
class _Downloads:
    by_alias: dict[str, bytes] = field(default_factory=dict)
    #: The run that is being resumed, whose copies are read in place of any link.
    run: Path | None = None


_current: ContextVar[_Downloads | None] = ContextVar("downloads", default=None)


@contextmanager
def fetching_once() -> Iterator[None]:
    """Spans a command or a call of the API, which then sees one version of each sheet."""
    token = _current.set(_current.get() or _Downloads())
    try:
        yield
    finally:
        _current.reset(token)


def use_copies_of(run: Path) -> None:
    """For the rest of the command, nothing is fetched."""
    if downloads := _current.get():
        downloads.run = run


def downloaded() -> Mapping[str, bytes]:
    """What this command's links gave, by alias."""
    return (_current.get() or _Downloads()).by_alias


def stored_copy(alias: str) -> Path | None:
    """None unless a run is being resumed."""
    run = (_current.get() or _Downloads()).run
    if run and not (run / FOLDER / alias).is_file():
        raise SimlabError(f"Cannot resume {run}: it holds no copy of the link {alias}.")
    return run / FOLDER / alias if run else None


def content_of(alias: str, most_bytes: int) -> bytes:
    # Imported late, since every command loads this module and few need HTTP.
    from simlab.links.download import download

    downloads = (_current.get() or _Downloads()).by_alias
    if alias not in downloads:
        downloads[alias] = download(link_of(alias), alias, most_bytes)
    return downloads[alias]
