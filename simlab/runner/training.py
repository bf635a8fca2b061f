"""Trains learners stage by stage. They are the parallel jobs, and the cache holds each stage."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
from joblib import cpu_count

from simlab.adapters.registry import game_of
from simlab.engine.game import Game, PolicyFailure
from simlab.engine.setup import Setup, Weights
from simlab.errors import SimlabError
from simlab.experiment.plan import setup_digest
from simlab.notices import notice
from simlab.players.phases import SECONDS_PER_STAGE, SELF_PLAY, Phase
from simlab.players.roster import preset_policy
from simlab.players.weights import TRAINING_ONLY, Arrays, from_bytes, to_bytes, unpack
from simlab.runner.pool import work_through
from simlab.runner.preparing import duration
from simlab.runner.progress import progress
from simlab.runner.result_cache import cache_name, read_cached, write_cached

#: By whether the game is compiled. Imported late: reading a run does not need Numba.
_TRAIN_STAGE = {
    True: "simlab.players.self_play:train_stage",
    False: "simlab.players.ppo.training:train_stage",
}
_GAMES_IN_FINGERPRINT = 16
_STAGES_DONE = "stages_done"


@dataclass(frozen=True)
class Course:
    """Some learners' training, on all the set-ups at once."""

    #: Without line-ups.
    setups: tuple[Setup, ...]
    #: None to start from nothing. Its members are shared out among the learners, in order.
    start: Weights | None
    #: In stages. A part of one is a shorter stage, except in a compiled game.
    length: float
    learners: int
    seed: int
    phase: Phase = SELF_PLAY
    #: The learners are also kept as they were after this many stages.
    snapshot: int = 0

    @property
    def stages(self) -> int:
        return math.ceil(round(self.length, 6))


class Trained(NamedTuple):
    learners: list[Arrays]
    snapshots: list[Arrays]


@dataclass(frozen=True)
class _Learner:
    course: Course
    #: Its name in the cache.
    name: str
    #: All its luck follows from this.
    key: int
    arrays: Arrays | None
    stages_done: int = 0
    snapshot: Arrays | None = None

    @property
    def stages_left(self) -> int:
        return self.course.stages - self.stages_done


class Training:
    """Any number of courses, under one announcement and one progress bar."""

    def __init__(self, game: Game, workers: int, stages: int, what: str, bars: ExitStack) -> None:
        self.game, self.workers = game, workers
        self._stages, self._what, self._bars = stages, what, bars
        self._done, self._code = 0, ""
        self._advance: Callable[[int], None] | None = None

    def run(self, courses: Sequence[Course]) -> list[Trained]:
        """The results depend neither on the workers, nor on what was cached."""
        classes = [self._enrolled(course) for course in courses]
        learners = {learner.name: learner for members in classes for learner in members}
        self._count(sum(learner.stages_done for learner in learners.values()))

        def keep(result: tuple[str, bytes]) -> None:
            name, checkpoint = result
            learner = learners[name] = _at_checkpoint(learners[name], checkpoint)
            if learner.stages_done == learner.course.snapshot:
                write_cached(f"{name}-snapshot", checkpoint)
                learners[name] = replace(learner, snapshot=learner.arrays)
            write_cached(name, checkpoint)
            self._count(1)

        while unfinished := [learner for learner in learners.values() if learner.stages_left]:
            self._announce(len(unfinished))
            work_through(unfinished, _next_stage, keep, self.workers, self.game.compiled)
        finished = [[learners[one.name] for one in members] for members in classes]
        return [
            Trained(
                [one.arrays for one in members if one.arrays is not None],
                [one.snapshot for one in members if one.snapshot is not None],
            )
            for members in finished
        ]

    def _enrolled(self, course: Course) -> list[_Learner]:
        """The course's learners, each as far on as the cache has it."""
        self._code = self._code or fingerprint(self.game, course.setups[0])
        phase, rules = course.phase, list(map(setup_digest, course.setups))
        rules.append(setup_digest(replace(course.setups[0], lineup=phase.against)))
        others = [weights and weights.digest for weights in (course.start, phase.league)]
        purpose = [phase.begins, phase.ends, phase.plan, phase.drills, phase.scouts, course.length]
        starts: Sequence[Arrays | None] = (course.start and unpack(course.start)) or [None]
        learners = []
        for number in range(course.learners):
            place = number * len(starts) // course.learners
            luck = f"{course.seed}/{number}{phase.plan}"
            name = cache_name("learner", self._code, rules, others, purpose, luck, place)
            key = int.from_bytes(hashlib.sha256(luck.encode()).digest()[:7])
            learners.append(_from_cache(_Learner(course, name, key, starts[place])))
        return learners

    def _count(self, stages: int) -> None:
        stages = min(stages, self._stages - self._done)
        self._done += stages
        if self._advance:
            self._advance(stages)

    def _announce(self, learners: int) -> None:
        if self._advance:
            return
        left = self._stages - self._done
        cached = f", with {self._done} of {self._stages} stages cached" if self._done else ""
        at_once = learners if self.workers == -1 else min(self.workers, learners, cpu_count())
        notice(
            f"Training the learned player of {self.game.title} {self._what}{cached}: about "
            f"{duration(left * SECONDS_PER_STAGE / at_once)}. The result is cached, and Ctrl-C "
            "keeps what is done."
        )
        bar = progress(self._stages, left, "Training", "stages trained", left * SECONDS_PER_STAGE)
        self._advance = self._bars.enter_context(bar)


@contextmanager
def training(game: Game, workers: int, stages: int, what: str) -> Iterator[Training]:
    """`stages` is how many all its learners will have, and `what` says what they learn."""
    try:
        with ExitStack() as bars:
            yield Training(game, workers, stages, what, bars)
    except KeyboardInterrupt:
        notice("Stopped. The training so far is kept, and the same command goes on with it.")
        raise


def fingerprint(game: Game, setup: Setup) -> str:
    """Of the code that plays. A user's game may import or read more, which shows only in play."""
    digest = hashlib.sha256(game.rules_digest.encode())
    if game.runs_users_code:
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


def _from_cache(learner: _Learner) -> _Learner:
    """One whose snapshot is lost begins again."""
    if not (checkpoint := read_cached(learner.name)):
        return learner
    cached = _at_checkpoint(learner, checkpoint)
    if not 0 < learner.course.snapshot <= cached.stages_done:
        return cached
    snapshot = read_cached(f"{learner.name}-snapshot")
    return (
        replace(cached, snapshot=_at_checkpoint(learner, snapshot).arrays) if snapshot else learner
    )


def _at_checkpoint(learner: _Learner, checkpoint: bytes) -> _Learner:
    arrays = from_bytes(checkpoint)
    stages_done = int(arrays.pop(_STAGES_DONE))
    return replace(learner, arrays=arrays, stages_done=stages_done)


def _next_stage(learner: _Learner) -> tuple[str, bytes]:
    """The learner's name, and its checkpoint one stage on."""
    course, game = learner.course, game_of(learner.course.setups[0])
    train_stage = resolve_name(_TRAIN_STAGE[game.compiled])
    # Copies, since learners may share their start, and joblib may send arrays read-only.
    before = learner.arrays and {name: np.array(array) for name, array in learner.arrays.items()}
    phase = replace(course.phase, work=course.length / course.stages)
    try:
        arrays = train_stage(
            game, before, course.setups, learner.key, learner.stages_done, course.stages, phase
        )
    except PolicyFailure as failure:
        raise _training_failed(failure) from None
    if learner.stages_left == 1:
        arrays = {name: a for name, a in arrays.items() if not name.startswith(TRAINING_ONLY)}
    return learner.name, to_bytes({**arrays, _STAGES_DONE: np.array(learner.stages_done + 1)})


def _training_failed(failure: PolicyFailure) -> SimlabError:
    return SimlabError(f"The learned player cannot be trained. {failure.explanation}")
