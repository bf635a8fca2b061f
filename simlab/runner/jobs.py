"""A chunk of work: the same picklable job for a thread, a process or a cluster."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from simlab.adapters.registry import game_of
from simlab.engine.game import Engine, PolicyFailure
from simlab.engine.setup import Setup
from simlab.engine.tables import Named
from simlab.errors import SimlabError
from simlab.experiment.plan import IDS_PER_ARM, Arm, setup_digest
from simlab.store.parts import encode, with_columns

_ENGINES_KEPT = 8
_engines: dict[object, Engine] = {}
_engines_lock = threading.Lock()


@dataclass(frozen=True)
class Job:
    arm: Arm
    places: range
    seed: int
    #: Of the installation that gives the job out.
    rules_digest: str
    #: For tables that were begun before a game's file gained a measure: the only columns to store.
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Finished:
    game: str
    arm_index: int
    places: range
    #: Each table as parquet. Workers do the encoding, so the one writer never falls behind.
    parts: dict[str, bytes]


class GameFailure(SimlabError):
    """A policy or a plain-Python game broke, in a game that can be replayed."""

    def __init__(self, message: str, game: str, game_id: int) -> None:
        super().__init__(message, game, game_id)
        self.game, self.game_id = game, game_id

    def __str__(self) -> str:
        return str(self.args[0])


def engine_for(setup: Setup) -> Engine:
    game = game_of(setup)
    # A plain game's own policies differ only in their sources' names.
    key = (game.rules_digest, setup_digest(setup), *(policy.source for policy in setup.lineup))
    with _engines_lock:
        if key not in _engines:
            if len(_engines) == _ENGINES_KEPT:
                del _engines[next(iter(_engines))]
            _engines[key] = game.engine(setup)
        return _engines[key]


def play_job(job: Job) -> Finished:
    arm, game = job.arm, game_of(job.arm.setup)
    if game.rules_digest != job.rules_digest:
        raise SimlabError(
            f"A worker has other rules code for {game.name}. Install the same simlab everywhere."
        )
    deals = range(arm.first_deal + job.places.start, arm.first_deal + job.places.stop)
    id_offset = arm.index * IDS_PER_ARM - arm.first_deal
    try:
        tables = engine_for(arm.setup).play(job.seed, deals, arm.detail)
    except PolicyFailure as failure:
        raise GameFailure(failure.explanation, game.name, failure.deal + id_offset) from None
    tables["games"]["arm"] = Named(np.zeros(len(deals), np.int32), [arm.name])
    tables["games"]["players"] = np.full(len(deals), arm.setup.players)
    parts = {}
    for name in arm.tables:
        table = game.tables[name]
        if name in job.columns:
            table = with_columns(table, job.columns[name])
        parts[name] = encode(table, {**tables[name], "game_id": tables[name]["deal"] + id_offset})
    return Finished(game.name, arm.index, job.places, parts)
