"""Learned weights in a run's folder: a file for each set of learners, named by its digest."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from simlab.engine.setup import Weights
from simlab.experiment.plan import Arm
from simlab.players.weights import weights_of

_FILE_NAME = re.compile(r"weights-[0-9a-f]{16}\.npz")


def file_name(weights: Weights) -> str:
    return f"weights-{weights.digest}.npz"


def is_weights_file(name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(name))


def weights_in(arms: Iterable[Arm]) -> list[Weights]:
    found = (policy.weights for arm in arms for policy in arm.setup.lineup)
    return [weights for weights in dict.fromkeys(found) if weights]


def lost_weights(arms: Iterable[Arm]) -> list[Weights]:
    return [weights for weights in weights_in(arms) if not weights.data]


def manifest_entry(weights: Weights) -> dict[str, Any]:
    return {
        "file": file_name(weights),
        "digest": weights.digest,
        "learners": weights.learners,
        "lineages": weights.lineages,
    }


def read_weights(folder: Path, digest: str, learners: int, lineages: int) -> Weights:
    """Those that are lost or damaged come without data, so that the run can still be read."""
    lost = Weights(digest, learners, b"", lineages)
    if not is_weights_file(file_name(lost)):
        raise ValueError(f"{digest!r} cannot name weights")
    try:
        found = weights_of((folder / file_name(lost)).read_bytes())
    except Exception:  # zipfile, zlib and NumPy each have their own errors for a damaged file
        return lost
    return replace(found, lineages=lineages) if found == lost else lost


def lost_message(weights: Weights) -> str:
    return (
        f"The run's file {file_name(weights)} is missing or damaged. It held what the learned "
        "player had learned: the results stand, but its games cannot be replayed or added to "
        "until the file is put back."
    )
