"""No fault costs finished work, and a resumed run is row for row an unbroken one."""

import errno
import json
import os
import random
import shutil
import signal
import time
from pathlib import Path

import psutil
import pytest
from runner.support import (
    GAMES,
    SMALL,
    TOY,
    TOY_CHUNK,
    assert_same_rows,
    chunks_done,
    offered_command,
    started,
    trapped_toy,
    wait_until,
)

import simlab
from simlab import SimlabError
from simlab.runner import preparing
from simlab.shipped import shipped

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
CHUNKS = 12
KEYS = {"games": CHUNKS * TOY_CHUNK - 100, "players": 2}
FLAGS = ("--games", KEYS["games"], "--players", 2)
LAST = (CHUNKS - 1) * TOY_CHUNK


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return simlab.run(TOY, out=tmp_path_factory.mktemp("unbroken"), jobs=1, **KEYS).path


@pytest.fixture
def stored(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "run")


def resume(folder, game=TOY, **keys):
    return simlab.run(game, out=folder, resume=True, jobs=1, **{**KEYS, **keys})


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


@posix
def test_kills_at_random_moments_cost_no_row(play, tmp_path):
    luck, out, keys = random.Random(5), tmp_path / "killed", {"games": 40_000, "players": [3, 4]}
    flags = ("--games", 40_000, "--players", "3,4", "--policies", "human", "--jobs", 2)
    for _ in range(3):
        goal = chunks_done(out) + luck.randint(0, 2)
        with started("run", GAMES[0], *flags, "--out", out, "--resume", cwd=tmp_path) as process:
            wait_until(lambda goal=goal: out.exists() and chunks_done(out) >= goal, process)
            time.sleep(luck.uniform(0, 0.05))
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


@pytest.mark.parametrize("game", GAMES)
def test_more_games_extend_a_run(game, play, monkeypatch):
    monkeypatch.setattr(preparing, "_LARGEST_CHUNK", 16)
    short = play(game, games=21, seed=9, **SMALL[game])
    extended = simlab.run(game, out=short.path, resume=True, games=50, **SMALL[game])
    assert_same_rows(extended, play(game, games=50, seed=9, **SMALL[game]))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"set": {"rules.sides": 9}}, "rules.sides was 8 and is now 9"),
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"players": 3}, "players was 2 and is now 3"),
        ({"players": [2, 3]}, "players"),
        ({"policies": "timid"}, "policies was bold and is now timid"),
        ({"policy": {"bold": {"like": "timid"}}}, "policy 'bold' has changed"),
        ({"set": {"policy.all.mistakes": 0.5}}, "mistakes was"),
        ({"compare": {"rules.sides": 9}}, "study was"),
        ({"games": 10}, "not shorten"),
    ],
)
def test_another_question_cannot_resume_a_run(change, named, stored, unbroken):
    with pytest.raises(SimlabError, match=named):
        resume(stored, **change)
    assert (stored / "manifest.json").read_bytes() == (unbroken / "manifest.json").read_bytes()


def test_other_rules_code_cannot_resume_a_run(stored, tmp_path):
    (tmp_path / "toy.py").write_text(TOY.read_text().replace("randint(3, 4)", "randint(3, 5)"))
    with pytest.raises(SimlabError, match="rules code of toy has changed"):
        resume(stored, tmp_path / "toy.py")


def test_resuming_runs_no_code_but_the_users_own(stored, tmp_path):
    manifest = json.loads((stored / "manifest.json").read_text())
    for file in manifest["files"].values():
        if file["name"] == TOY.name:
            file["text"] += f"\nPath({str(tmp_path / 'ran')!r}).touch()\n"
    (stored / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(SimlabError, match="rules code"):
        resume(stored)
    assert not (tmp_path / "ran").exists()


def test_other_components_cannot_resume_a_run(play, tmp_path):
    shipped_deck = Path(simlab.__file__).parent / "games/into_the_woods/components/deck.csv"
    deck = shutil.copy(shipped_deck, tmp_path / "deck.csv")
    keys = {"games": 10, "players": 2, "set": {"components.deck": str(deck)}}
    run = play(GAMES[0], **keys)
    deck.write_text(deck.read_text().replace("berry,1,2", "berry,1,3"))
    with pytest.raises(SimlabError, match=r"components\.deck has changed"):
        simlab.run(GAMES[0], out=run.path, resume=True, **keys)


def test_a_search_resumes_to_the_same_rows(play):
    tune = {"move": {"rules.goal": [10, 15, 20]}, "goals": {"rounds": "2..3"}, "trials": 3}
    keys = {"games": 60, "policies": "hold_at_20", "tune": tune}
    whole = play(shipped("examples") / "pig.py", **keys)
    broken = shutil.copytree(whole.path, whole.path.with_name("broken"))
    max(broken.glob("pig/games/*")).unlink()
    simlab.run(shipped("examples") / "pig.py", out=broken, resume=True, jobs=1, **keys)
    assert_same_rows(broken, whole)


@pytest.mark.parametrize("fault", ["missing", "truncated", "corrupt"])
def test_a_damaged_part_is_named_and_rebuilt(fault, stored, unbroken, command):
    part = sorted(stored.glob("toy/players/*"))[3]
    data = part.read_bytes()
    part.unlink()
    if fault != "missing":
        part.write_bytes(data[:200] if fault == "truncated" else data[::-1])
    done = command("summary", stored)
    assert done.returncode == 2 and f"{part.name} is {fault}" in done.stderr
    assert_same_rows(resume(stored), unbroken)


def test_a_chunk_counts_only_when_all_its_tables_are_there(stored):
    ledger = stored / "chunks.jsonl"
    ledger.write_bytes(ledger.read_bytes()[:-30])
    max(stored.glob("toy/players/*")).unlink()
    run = simlab.load(stored)
    assert run.partial and len(run.table("games")) == len(run.table("players")) / 2 == LAST


def test_a_run_stopped_before_its_first_chunk_can_be_read(stored, command):
    shutil.rmtree(stored / "toy")
    (stored / "chunks.jsonl").unlink()
    for words in (("summary",), ("summary", "--json"), ("report",)):
        done = command(*words, stored)
        assert done.returncode == 0 and "partial" in done.stdout + done.stderr


def test_a_newer_format_is_refused(stored, command):
    (stored / "manifest.json").write_text('{"format_version": 2, "simlab_version": "9.0"}')
    for words in (("summary", stored), ("run", TOY, "--out", stored, "--resume")):
        done = command(*words)
        assert done.returncode == 2 and "newer simlab" in done.stderr
