"""Hands jobs to threads, processes or a cluster, and hears Ctrl-C meanwhile."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from typing import TypeVar

import joblib

from simlab.errors import SimlabError
from simlab.prints import Printed
from simlab.runner.interrupts import interruptions
from simlab.runner.workers import settle_in

J = TypeVar("J")
R = TypeVar("R")


def work_through(
    jobs: Sequence[J],
    work: Callable[[J], R],
    receive: Callable[[R], None],
    workers: int,
    threads: bool,
) -> None:
    """`receive` gets each result in this thread, in any order. `workers` is -1 on a cluster."""
    parallel = _pool(min(workers, len(jobs)), threads)
    with interruptions() as check, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # about tasks dropped by a stop
        results = parallel(joblib.delayed(_in_worker)(work, job, os.getpid()) for job in jobs)
        try:
            for result, has_printed in results:
                check()
                if has_printed and isinstance(sys.stdout, Printed):
                    sys.stdout.write("\n")  # for the notice
                receive(result)
        except Exception as error:
            lost = isinstance(error, BrokenExecutor | CancelledError | ConnectionError)
            if lost or type(error).__module__.startswith("distributed"):
                raise SimlabError(f"A worker died or was lost ({type(error).__name__}).") from None
            raise
        finally:
            results.close()


def _pool(workers: int, threads: bool) -> joblib.Parallel:
    # joblib would play a lone worker's jobs in the main thread, which cannot hear Ctrl-C while
    # it is in compiled code. So they go to a pool as well, one at a time.
    one_at_a_time = threads and workers == 1
    return joblib.Parallel(
        n_jobs=2 if one_at_a_time else workers,
        pre_dispatch=1 if one_at_a_time else "2 * n_jobs",
        prefer="threads" if threads else "processes",
        return_as="generator_unordered",
        batch_size=1,
    )


def _in_worker(work: Callable[[J], R], job: J, parent: int) -> tuple[R, bool]:
    settle_in(parent)
    result = work(job)
    return result, isinstance(sys.stdout, Printed) and bool(sys.stdout.text)
