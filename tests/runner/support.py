"""What the tests of the runner have in common."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

import simlab

TOY = Path(__file__).with_name("toy_game.py")
TOY_CHUNK = 512
CHUNKS = 8
KEYS = {"games": CHUNKS * TOY_CHUNK - 100, "players": 2}
LAST = (CHUNKS - 1) * TOY_CHUNK
GAMES = ("into-the-woods", "woodlands")
#: One arm of each.
SMALL = {
    "into-the-woods": {"players": 3, "detail": True, "policies": "adaptive"},
    "woodlands": {"players": 2, "set": {"story": "red"}},
}


def trapped_toy(folder):
    """A copy of the toy game, and the folder of files that steer it."""
    traps, game = folder / "traps", folder / "toy.py"
    traps.mkdir()
    game.write_text(TOY.read_text().replace('"no traps"', repr(str(traps))), encoding="utf-8")
    return game, traps


def resume(folder, game=TOY, **keys):
    return simlab.run(game, out=folder, resume=True, jobs=1, **{**KEYS, **keys})


def tables(run):
    """Every table, read as an outsider would."""
    folder = Path(getattr(run, "path", run))
    return {f"{path.parent.name}/{path.name}": pd.read_parquet(path) for path in folder.glob("*/*")}


def assert_same_rows(one, other):
    one, other = tables(one), tables(other)
    assert one and one.keys() == other.keys()
    for name in one:
        pd.testing.assert_frame_equal(one[name], other[name], check_exact=True, obj=name)


def wait_until(condition, *processes):
    deadline = time.monotonic() + 180
    while not condition():
        assert all(process.poll() is None for process in processes), "a process ended too soon"
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def chunks_done(folder):
    ledger = folder / "chunks.jsonl"
    return ledger.read_bytes().count(b"\n") if ledger.exists() else 0


@contextlib.contextmanager
def started(*words, cwd, module="simlab", **options):
    """A real process in a group of its own, as a shell would start it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(
        [sys.executable, "-m", module, *map(str, words)],
        cwd=cwd,
        encoding="utf-8",
        start_new_session=True,
        **{**pipes, **options},
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def offered_command(message):
    """The words after `simlab` of the command that ends a message."""
    return shlex.split(message.strip().rpartition(": simlab ")[2])
