"""A real scheduler and real workers, all on the loopback interface."""

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from site import addsitedir

import pytest
from runner.support import TOY, TOY_CHUNK, assert_same_rows, started, trapped_toy, wait_until
from training import fake_learner
from training.conftest import PICK, stages  # noqa: F401

import simlab
from simlab import SimlabError
from simlab.runner import preparing

distributed = pytest.importorskip("distributed")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WOODS = "into-the-woods"


def dask(folder, *words, env=None):
    folder.mkdir()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return started(*words, *LOOPBACK, module="dask", cwd=folder, env=env, **quiet)


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack, self._workers = folder, stack, {}
        file = folder / "scheduler.json"
        words = ("scheduler", "--port", 0, "--scheduler-file", file)
        self.scheduler = stack.enter_context(dask(folder / "scheduler", *words))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]

    def kill_workers(self):
        for worker in self._workers.values():
            worker.kill()

    def keep(self, count, env=None):
        """Starts or kills workers until there are so many."""
        alive = [worker for worker in self._workers.values() if worker.poll() is None]
        while len(alive) > count:
            alive[-1].kill()
            alive.pop().wait()
        while len(alive) < count:
            folder = self._folder / f"worker-{len(self._workers)}"
            words = ("worker", self.address, "--nthreads", 1, "--no-nanny")
            worker = dask(folder, *words, "--local-directory", folder, env=env)
            self._workers[folder] = self._stack.enter_context(worker)
            alive.append(self._workers[folder])
        with distributed.Client(self.address) as client:
            wait_until(lambda: len(client.nthreads()) == count, *alive)
        return [worker.pid for worker in alive]


@contextmanager
def running_cluster(folder):
    with ExitStack() as stack:
        yield Cluster(folder, stack)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


def test_a_users_policy_and_deck_travel_with_the_job(cluster, play, tmp_path, monkeypatch):
    cluster.keep(2)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(preparing, "_LARGEST_CHUNK", 32)
    deck = Path(simlab.__file__).parent / "games/into_the_woods/components/deck.csv"
    Path("deck.csv").write_text(deck.read_text().replace("berry,1,2", "berry,1,5"))
    Path("mine.py").write_text("def value(view, option):\n    return option.steps\n")
    keys = {"games": 150, "policies": "mine.py,human", "set": {"components.deck": "deck.csv"}}
    assert_same_rows(play(WOODS, scheduler=cluster.address, **keys), play(WOODS, **keys))


def test_a_table_game_gives_the_local_rows(cluster, play):
    cluster.keep(2)
    game, keys = Path(__file__).parents[2] / "examples" / "lost_cities.py", {"games": 20}
    assert_same_rows(play(game, scheduler=cluster.address, **keys), play(game, **keys))


def test_a_study_that_plays_on_gives_the_local_rows(cluster, play):
    cluster.keep(2)
    keys = {"set": {"story": "red"}, "compare": {"rules.chalice_penalty": 0}, "players": 2}
    keys |= {"precision": 0.001, "max_games": 700}
    remote = play("woodlands", scheduler=cluster.address, **keys)
    assert remote.games_played == 1400
    assert_same_rows(remote, play("woodlands", **keys))


def test_a_review_gives_the_local_rows(cluster, play, unrendered):
    cluster.keep(2)
    wolf = Path(__file__).parent.parent / "harness" / "ambush.py"
    keys = {"policies": "random", "review": {}, "games": 40}
    remote = play(wolf, scheduler=cluster.address, **keys)
    assert remote.plan.studies[0].outcome["cures"]
    assert_same_rows(remote, play(wolf, **keys))


def test_separate_trainings_run_on_the_workers(cluster, play, stages, learner_cache):  # noqa: F811
    cluster.keep(2)
    keys = {"players": 2, "games": 8, "policies": "learned", "compare": {"rules.highest": 9}}
    keys["set"] = {"policy.learned.training": 0.1}
    with distributed.Client(cluster.address) as client:
        client.run(addsitedir, str(Path(__file__).parent.parent))
        client.run(fake_learner.take_over)
        remote = play(PICK, scheduler=cluster.address, **keys)
        on_workers = client.run(fake_learner.stages_trained).values()
    assert not stages and min(on_workers) > 0
    shutil.rmtree(learner_cache)
    local = play(PICK, **keys)
    assert len(stages) == sum(on_workers)
    assert remote.plan.arms[0].setup.lineup[0].weights == local.plan.arms[0].setup.lineup[0].weights
    assert_same_rows(remote, local)


def test_a_failure_on_a_worker_comes_back_with_its_line(cluster, play, tmp_path):
    cluster.keep(2)
    (tmp_path / "mine.py").write_text("def value(view, option):\n    return view[9]\n")
    with pytest.raises(SimlabError, match=r"mine\.py, line 2.*IndexError.*simlab replay"):
        play(TOY, policies=[tmp_path / "mine.py"], scheduler=cluster.address)


def test_a_worker_killed_midway_changes_no_row(cluster, play, tmp_path):
    workers = cluster.keep(2)
    game, traps = trapped_toy(tmp_path)
    (traps / f"die-{5 * TOY_CHUNK}-once").touch()
    run = play(game, games=5000, players=2, scheduler=cluster.address)
    assert not list(traps.glob("die-*"))
    assert {int(file.name[4:]) for file in traps.glob("pid-*")} == set(workers)
    assert_same_rows(run, play(TOY, games=5000, players=2))


def test_a_cluster_of_one_core_still_does_the_playing(cluster, play, tmp_path):
    (worker,) = cluster.keep(1)
    game, traps = trapped_toy(tmp_path)
    play(game, games=600, scheduler=cluster.address)
    assert [file.name for file in traps.iterdir()] == [f"pid-{worker}"]


def test_a_worker_with_other_rules_code_is_refused(cluster, play, tmp_path):
    site = tmp_path / "site"
    shutil.copytree(Path(simlab.__file__).parent, site / "simlab")
    with (site / "simlab/games/into_the_woods/rules.py").open("a") as rules:
        rules.write("HOUSE_RULE = True\n")
    cluster.keep(1)
    cluster.keep(2, env={**os.environ, "PYTHONPATH": str(site)})
    with pytest.raises(SimlabError, match=r"worker tcp://127\.0\.0\.1:\d+ has other rules code"):
        play(WOODS, games=10, scheduler=cluster.address)
    cluster.keep(1)
    assert list(tmp_path.iterdir()) == [site]


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["scheduler", "every worker"])
def test_a_lost_cluster_leaves_a_run_to_resume(lost, play, tmp_path, monkeypatch):
    monkeypatch.setattr("simlab.runner.dask_backend._SECONDS_WITHOUT_WORKERS", 1)
    game, traps = trapped_toy(tmp_path)
    (traps / f"wait-{2 * TOY_CHUNK}").touch()
    keys = {"games": 2000, "players": 2, "out": tmp_path / "run"}
    with running_cluster(tmp_path) as own, ThreadPoolExecutor(1) as pool:
        own.keep(1)

        def lose():
            wait_until((traps / "waiting").exists)
            own.scheduler.kill() if lost == "scheduler" else own.kill_workers()

        pool.submit(lose)
        with pytest.raises(SimlabError, match=r"was lost.*resume=True"):
            simlab.run(game, scheduler=own.address, **keys)
    shutil.rmtree(traps)
    resumed = simlab.run(game, resume=True, jobs=1, **keys)
    assert_same_rows(resumed, play(TOY, games=2000, players=2))


def test_an_unreachable_scheduler_is_a_clear_error(command, tmp_path, monkeypatch):
    monkeypatch.setattr("simlab.runner.cluster._SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = command("run", TOY, "--scheduler", address)
    assert done.returncode == 2 and f"Cannot reach a Dask scheduler at {address}" in done.stderr
    assert not list(tmp_path.iterdir())


def test_without_dask_the_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = command("run", TOY, "--scheduler", "127.0.0.1:1")
    assert done.returncode == 2 and "simlab[cluster]" in done.stderr
