"""Plays whatever chunks a run still lacks, and hands each to the writer as it finishes."""

import joblib

from simlab.adapters.registry import game_of
from simlab.errors import SimlabError
from simlab.runner.fielding import field_players
from simlab.runner.jobs import Finished, Job, play_job
from simlab.runner.pool import work_through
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
    field_players(plan, workers)
    threads_will_do = prepare(plan.arms)
    writer.save_plan()
    jobs = [
        Job(arm, places, plan.seed, game_of(arm.setup).rules_digest, writer.columns(arm))
        for arm in plan.arms
        for places in writer.missing_chunks(arm)
    ]
    # In passes over all the arms, so that a run stopped early can still compare them.
    jobs.sort(key=lambda job: job.places.start * _PASSES // job.arm.games)
    if not jobs:
        return
    total, to_play = sum(arm.games for arm in plan.arms), sum(len(job.places) for job in jobs)
    setups = {id(job.arm): job.arm.setup for job in jobs}
    cost = {key: game_of(setup).seconds_per_game(setup) for key, setup in setups.items()}
    seconds = sum(len(job.places) * cost[id(job.arm)] for job in jobs)
    with progress(total, to_play, seconds=seconds) as advance:

        def write(done: Finished) -> None:
            writer.write_chunk(plan.games[done.game].arms[done.arm_index], done.places, done.parts)
            advance(len(done.places))

        work_through(jobs, play_job, write, workers, threads_will_do)
