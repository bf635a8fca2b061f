"""Plays whatever chunks a run still lacks, and hands each to the writer as it finishes."""

import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from typing import Any

import joblib

from simlab.errors import SimlabError
from simlab.runner.jobs import Job, play_job
from simlab.runner.preparing import prepare
from simlab.runner.progress import progress
from simlab.store.writer import RunWriter

MAX_JOBS = 256
_PASSES = 10


def worker_count(jobs: int | None) -> int:
    if jobs is None or jobs == -1:
        return int(joblib.cpu_count())
    if not 1 <= jobs <= MAX_JOBS:
        raise SimlabError(f"--jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    return jobs


def play_missing(writer: RunWriter, workers: int) -> None:
    """`workers` is -1 on a cluster, for all that it has."""
    plan = writer.plan
    threads_will_do = prepare(plan.arms)
    writer.save_plan()
    jobs = [
        Job(arm, places, plan.seed, plan.games[arm.setup.game].rules_digest)
        for arm in plan.arms
        for places in writer.missing_chunks(arm)
    ]
    # In passes over all the arms, so that a run stopped early can still compare them.
    jobs.sort(key=lambda job: job.places.start * _PASSES // job.arm.games)
    parallel = joblib.Parallel(
        n_jobs=workers if workers < 0 else max(1, min(workers, len(jobs))),
        prefer="threads" if threads_will_do else "processes",
        return_as="generator_unordered",
        batch_size=1,
    )
    total = sum(len(job.places) for job in jobs)
    with _interruptions() as check, progress(total) as advance, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # about tasks dropped by a stop
        results = parallel(joblib.delayed(play_job)(job) for job in jobs)
        try:
            for done in results:
                check()
                writer.write_chunk(
                    plan.games[done.game].arms[done.arm_index], done.places, done.parts
                )
                advance(len(done.places))
        except Exception as error:
            lost = isinstance(error, BrokenExecutor | CancelledError | ConnectionError)
            if lost or type(error).__module__.startswith("distributed"):
                raise SimlabError(f"A worker died or was lost ({type(error).__name__}).") from None
            raise
        finally:
            results.close()


@contextmanager
def _interruptions() -> Iterator[Callable[[], None]]:
    """Gives a check that raises once Ctrl-C has been pressed.

    Python swallows a KeyboardInterrupt that lands in a callback from compiled code. That chunk
    has then had a wrong value, and must not be written.
    """
    pressed = False

    def handle(_number: int, _frame: Any) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def check() -> None:
        if pressed:
            raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield check
        return
    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield check
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
