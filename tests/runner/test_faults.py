"""No fault costs finished work, and a resumed run is row for row an unbroken one."""

import errno
import os
import random
import signal
import time
from pathlib import Path

import psutil
import pytest
from runner.support import (
    CHUNKS,
    GAMES,
    KEYS,
    LAST,
    TOY_CHUNK,
    assert_same_rows,
    chunks_done,
    offered_command,
    resume,
    started,
    trapped_toy,
    wait_until,
)

import simlab
from simlab import SimlabError

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
FLAGS = ("--games", KEYS["games"], "--players", 2)
IN_SMALL_CHUNKS = """
from simlab.cli import main
from simlab.runner import preparing

preparing._LARGEST_CHUNK = 1024
main()
"""


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_prints_a_command_that_finishes_the_run(jobs, unbroken, command, tmp_path, caplog):
    game, traps = trapped_toy(tmp_path)
    (traps / f"wait-{LAST}").touch()
    out = tmp_path / "première partie"
    with started("run", game, *FLAGS, "--jobs", jobs, "--out", out, cwd=tmp_path) as process:
        wait_until(lambda: chunks_done(out) == CHUNKS - 1, process)
        os.killpg(process.pid, signal.SIGINT)
        _, message = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in message
    partial = simlab.load(out)
    assert partial.partial and len(partial.table("games")) == LAST
    assert "partial" in caplog.text and "partial" in command("summary", out).stdout
    (traps / f"wait-{LAST}").unlink()
    assert command(*offered_command(message)).returncode == 0
    assert_same_rows(out, unbroken)


@posix
def test_ctrl_c_stops_a_compiled_policy_that_never_returns(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "def value(view, option):\n    x = 0.5\n    while x < 2 * view.players:\n"
        "        x = 3.9 * x * (1 - x)\n    return x\n"
    )
    flags = ("--policies", "stuck.py", "--jobs", 1, "--out", "run")
    with started("run", GAMES[0], *flags, cwd=tmp_path) as process:
        wait_until((tmp_path / "run" / "manifest.json").exists, process)
        watched = psutil.Process(process.pid)
        spent = watched.cpu_times().user
        wait_until(lambda: watched.cpu_times().user > spent + 0.3, process)
        process.send_signal(signal.SIGINT)
        assert "--resume" in process.communicate(timeout=60)[1]


@pytest.mark.slow
@posix
def test_kills_at_random_moments_cost_no_row(play, tmp_path):
    (tmp_path / "in_small_chunks.py").write_text(IN_SMALL_CHUNKS)
    luck, out, keys = random.Random(5), tmp_path / "killed", {"games": 10_000, "players": [3, 4]}
    flags = ("--games", 10_000, "--players", "3,4", "--policies", "human", "--jobs", 2)
    words = ("run", GAMES[0], *flags, "--out", out, "--resume")
    for _ in range(3):
        goal = chunks_done(out) + luck.randint(0, 2)
        with started(*words, module="in_small_chunks", cwd=tmp_path) as process:
            wait_until(lambda goal=goal: out.exists() and chunks_done(out) >= goal, process)
            time.sleep(luck.uniform(0, 0.03))
            process.kill()
    resumed = simlab.run(GAMES[0], out=out, resume=True, policies="human", **keys)
    assert_same_rows(resumed, play(GAMES[0], policies="human", jobs=2, **keys))


@posix
def test_a_second_writer_is_refused_and_a_kill_leaves_no_lock_or_worker(unbroken, tmp_path):
    game, traps = trapped_toy(tmp_path)
    (traps / f"wait-{4 * TOY_CHUNK}").touch()
    out = tmp_path / "run"
    with started("run", game, *FLAGS, "--jobs", 2, "--out", out, cwd=tmp_path) as process:
        wait_until(lambda: chunks_done(out) == CHUNKS - 1, process)
        with pytest.raises(SimlabError, match="Another simlab process is writing"):
            resume(out, game)
        process.kill()
        process.communicate(timeout=60)  # returns once no worker holds the pipes
    (traps / f"wait-{4 * TOY_CHUNK}").unlink()
    assert_same_rows(resume(out, game), unbroken)


@posix
def test_a_dead_worker_stops_the_run_with_a_way_on(unbroken, simlab_cli, command, tmp_path):
    game, traps = trapped_toy(tmp_path)
    (traps / f"die-{6 * TOY_CHUNK}-once").touch()
    done = simlab_cli("run", game, *FLAGS, "--jobs", 2, "--out", "run")
    assert done.returncode == 2 and "worker died" in done.stderr and "Traceback" not in done.stderr
    assert chunks_done(tmp_path / "run")
    assert command(*offered_command(done.stderr)).returncode == 0
    assert_same_rows(tmp_path / "run", unbroken)


@pytest.mark.parametrize("writes", [0, 1, 2, 3, 4, 5, 6, 7, 20])
def test_a_disk_that_fills_at_any_write(writes, unbroken, tmp_path, monkeypatch):
    out, real_open, left = tmp_path / "run", Path.open, iter(range(writes))

    def filling(path, mode="r", *args, **keys):
        if mode in ("wb", "a+b") and next(left, None) is None:
            with real_open(path, mode) as file:
                file.write(b'{"game": "toy", "ar')
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real_open(path, mode, *args, **keys)

    with monkeypatch.context() as patch, pytest.raises(SimlabError, match=r"(?i)space|full"):
        patch.setattr(Path, "open", filling)
        resume(out)
    assert_same_rows(resume(out), unbroken)
