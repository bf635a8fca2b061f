"""Keeps what took long to work out, such as a trained learner, beside the compiled code."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from simlab.engine.cache_root import cache_root
from simlab.outputs import write_atomically

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_name(kind: str, *depends_on: Any) -> str:
    digest = hashlib.sha256(json.dumps(depends_on, sort_keys=True).encode())
    return f"{kind}-{digest.hexdigest()[:24]}"


def read_cached(name: str) -> bytes | None:
    """None if it is missing or damaged."""
    try:
        stored = _path(name).read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return data if checksum == hashlib.sha256(data).digest() else None


def write_cached(name: str, data: bytes) -> None:
    """Atomic, so runs may share the cache. A full disk costs the cache, and not the run."""
    with suppress(OSError):
        write_atomically(_path(name), hashlib.sha256(data).digest() + data)


def _path(name: str) -> Path:
    return cache_root() / "players" / name
