"""Learners as plain arrays, and as the bytes that are shipped, cached and stored with a run."""

import hashlib
import io
import json
import zipfile
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from simlab.engine.setup import Weights

#: One learner, by the arrays' names.
Arrays = dict[str, Any]
#: Arrays whose names begin so serve only to go on training.
TRAINING_ONLY = "training_"


def as_array(data: Any) -> Any:
    """Plain data as the bytes of its JSON."""
    return np.frombuffer(json.dumps(data).encode(), np.uint8)


def from_array(array: Any) -> Any:
    return json.loads(array.tobytes())


def to_bytes(arrays: Arrays, compression: int = zipfile.ZIP_STORED) -> bytes:
    """An .npz file. Unlike `numpy.savez`, this stamps no time, so equal arrays give equal bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in sorted(arrays.items()):
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), compression)
    return file.getvalue()


def from_bytes(data: bytes) -> Arrays:
    with np.load(io.BytesIO(data), allow_pickle=False) as file:
        return dict(file)


@lru_cache(maxsize=4)
def _arrays_in(data: bytes) -> Arrays:
    """A run reads each file to plan, to play and to sum up, and unzipping it is slow."""
    return from_bytes(data)


def pack(learners: Sequence[Arrays]) -> Weights:
    """Half precision plays as well, and halves what every run has to store."""
    arrays = {
        f"{number}/{name}": array.astype(np.float16) if array.dtype == np.float32 else array
        for number, learner in enumerate(learners)
        for name, array in learner.items()
        if not name.startswith(TRAINING_ONLY)
    }
    return weights_of(to_bytes(arrays, zipfile.ZIP_DEFLATED))


def weights_of(data: bytes) -> Weights:
    """The digest is of the arrays, since versions of zlib may compress them differently."""
    arrays, digest = _arrays_in(data), hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.shape}".encode() + array.tobytes())
    learners = {name.partition("/")[0] for name in arrays}
    return Weights(digest.hexdigest()[:16], len(learners), data)


@lru_cache(maxsize=8)
def unpack(weights: Weights) -> list[Arrays]:
    """The arrays are shared between callers, so copy one before changing it."""
    learners: list[Arrays] = [{} for _ in range(weights.learners)]
    for key, array in _arrays_in(weights.data).items():
        number, _, name = key.partition("/")
        is_half = array.dtype == np.float16
        learners[int(number)][name] = array.astype(np.float32) if is_half else array
    return learners
