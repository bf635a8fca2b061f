"""Trains learners stage by stage. They are the parallel jobs, and the cache holds each stage."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np
from joblib import cpu_count

from simlab.engine.game import Game, PolicyFailure
from simlab.engine.setup import Policy, Setup, Weights
from simlab.errors import SimlabError
from simlab.experiment.plan import setup_digest
from simlab.games.registry import BUILT_IN, game_of
from simlab.notices import notice
from simlab.players.roster import preset_policy
from simlab.players.weights import TRAINING_ONLY, Arrays, from_bytes, pack, to_bytes, unpack
from simlab.prose import counted
from simlab.runner.pool import work_through
from simlab.runner.preparing import duration
from simlab.runner.progress import progress
from simlab.runner.result_cache import cache_name, read_cached, write_cached

#: Imported late: Numba is slow to load, and reading a run does not need it.
_TRAIN_STAGE = "simlab.players.self_play:train_stage"
_SECONDS_PER_STAGE = 3
_GAMES_IN_FINGERPRINT = 16
_STAGES_DONE = "stages_done"


@dataclass(frozen=True)
class Course:
    """Some learners' training, on all the set-ups at once."""

    #: Of one player count, and without line-ups.
    setups: tuple[Setup, ...]
    #: None to start from nothing.
    start: Weights | None
    stages: int
    learners: int
    seed: int
    #: The rivals among whom it takes one seat. Without any, it plays itself.
    against: tuple[Policy, ...] = ()

    @property
    def unchanged_start(self) -> Weights | None:
        """The start, if that is also the result. It would take long to pack it anew."""
        is_whole = self.start and self.start.learners == self.learners
        return self.start if is_whole and not self.stages else None


@dataclass(frozen=True)
class _Learner:
    course: Course
    #: Its name in the cache.
    name: str
    #: All its luck follows from this.
    key: int
    arrays: Arrays | None
    stages_done: int = 0

    @property
    def stages_left(self) -> int:
        return self.course.stages - self.stages_done


def train(game: Game, courses: Sequence[Course], workers: int) -> list[Weights]:
    """The weights of each course. They do not depend on `workers`, nor on what was cached."""
    classes = [[] if course.unchanged_start else _enrolled(game, course) for course in courses]
    learners = {learner.name: learner for members in classes for learner in members}
    if any(learner.stages_left for learner in learners.values()):
        _announce(game, [one for one in learners.values() if one.stages_left], workers)
        try:
            _finish(learners, workers, game.compiled)
        except KeyboardInterrupt:
            notice("Stopped. The training so far is kept, and the same command goes on with it.")
            raise
    return [
        course.unchanged_start or pack([learners[one.name].arrays or {} for one in members])
        for course, members in zip(courses, classes, strict=True)
    ]


def fingerprint(game: Game, setup: Setup) -> str:
    """Of the code that plays. A user's game may import or read more, which shows only in play."""
    digest = hashlib.sha256(game.rules_digest.encode())
    if game.name not in BUILT_IN:
        at_random = replace(setup, lineup=(preset_policy(game, "random"),))
        try:
            tables = game.engine(at_random).play(0, range(_GAMES_IN_FINGERPRINT), False)
        except PolicyFailure as failure:
            raise _training_failed(failure) from None
        for rows in tables.values():
            for column in rows.values():
                if isinstance(column, np.ndarray):
                    digest.update(column.tobytes())
    return digest.hexdigest()


def _enrolled(game: Game, course: Course) -> list[_Learner]:
    """The course's learners, each as far on as the cache has it."""
    code, rules = fingerprint(game, course.setups[0]), list(map(setup_digest, course.setups))
    if course.against:
        rules.append(setup_digest(replace(course.setups[0], lineup=course.against)))
    starts: Sequence[Arrays | None] = unpack(course.start) if course.start else [None]
    start = course.start.digest if course.start else None
    learners = []
    for number in range(course.learners):
        name = cache_name("learner", code, rules, start, course.stages, course.seed, number)
        key = int.from_bytes(hashlib.sha256(f"{course.seed}/{number}".encode()).digest()[:7])
        learner = _Learner(course, name, key, starts[number % len(starts)])
        if checkpoint := read_cached(name):
            learner = _at_checkpoint(learner, checkpoint)
        learners.append(learner)
    return learners


def _at_checkpoint(learner: _Learner, checkpoint: bytes) -> _Learner:
    arrays = from_bytes(checkpoint)
    stages_done = int(arrays.pop(_STAGES_DONE))
    return replace(learner, arrays=arrays, stages_done=stages_done)


def _announce(game: Game, learners: Sequence[_Learner], workers: int) -> None:
    courses = [learner.course for learner in learners]
    counts = ", ".join(map(str, sorted({course.setups[0].players for course in courses})))
    setups = len({setup_digest(setup) for course in courses for setup in course.setups})
    at_once = len(learners) if workers == -1 else min(workers, len(learners), cpu_count())
    seconds = sum(learner.stages_left for learner in learners) * _SECONDS_PER_STAGE / at_once
    start = "on from the shipped weights" if courses[0].start else "from nothing"
    if courses[0].against:
        start = "against the line-up"
    notice(
        f"Training {counted(len(learners), 'learner')} of {game.title} {start}, for "
        f"{counted(setups, 'set-up')} (players: {counts}): about {duration(seconds)}. "
        "The result is cached, and Ctrl-C keeps what is done."
    )


def _finish(learners: dict[str, _Learner], workers: int, threads: bool) -> None:
    total = sum(learner.course.stages for learner in learners.values())
    left = sum(learner.stages_left for learner in learners.values())
    with progress(total, left, "Training", "stages trained") as advance:

        def keep(result: tuple[str, bytes]) -> None:
            name, checkpoint = result
            write_cached(name, checkpoint)
            learners[name] = _at_checkpoint(learners[name], checkpoint)
            advance(1)

        while unfinished := _unfinished(learners):
            work_through(unfinished, _next_stage, keep, workers, threads)


def _unfinished(learners: Mapping[str, _Learner]) -> list[_Learner]:
    return [learner for learner in learners.values() if learner.stages_left]


def _next_stage(learner: _Learner) -> tuple[str, bytes]:
    """The learner's name, and its checkpoint one stage on."""
    train_stage = resolve_name(_TRAIN_STAGE)
    course, game = learner.course, game_of(learner.course.setups[0])
    # Copies, since learners may share their start, and joblib may send arrays read-only.
    before = learner.arrays and {name: np.array(array) for name, array in learner.arrays.items()}
    try:
        arrays = train_stage(
            game,
            before,
            course.setups,
            learner.key,
            learner.stages_done,
            course.stages,
            course.against,
        )
    except PolicyFailure as failure:
        raise _training_failed(failure) from None
    if learner.stages_left == 1:
        arrays = {name: a for name, a in arrays.items() if not name.startswith(TRAINING_ONLY)}
    return learner.name, to_bytes({**arrays, _STAGES_DONE: np.array(learner.stages_done + 1)})


def _training_failed(failure: PolicyFailure) -> SimlabError:
    return SimlabError(f"The learned player cannot be trained. {failure.explanation}")
