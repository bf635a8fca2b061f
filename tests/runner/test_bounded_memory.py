"""What a command holds in memory does not grow with its work."""

import gc
import weakref
from dataclasses import replace

import pytest
from harness.engines import engine_for
from runner.support import TOY

from simlab.adapters.registry import game_of
from simlab.engine.records import CACHE_LINE, Record
from simlab.players import self_play
from simlab.players.brain import Network
from simlab.players.learned import LEARNED
from simlab.players.phases import Phase
from simlab.players.ppo import training
from simlab.runner import preparing

WOODS = "into-the-woods"


def test_longer_games_in_detail_make_smaller_chunks(play, monkeypatch):
    monkeypatch.setattr(preparing, "_MOST_ROWS_IN_A_CHUNK", 20_000)
    runs = [
        play(WOODS, games=64, players=4, policies=policy, detail=True)
        for policy in ("adaptive", "random")
    ]
    short, long = (run.plan.arms[0].chunk for run in runs)
    assert long < short < play(WOODS, games=1, players=4, policies="random").plan.arms[0].chunk
    for run in runs:
        (arm,) = run.plan.arms
        rows_per_game = sum(len(run.table(name)) for name in arm.tables) / arm.games
        assert 20_000 / 4 < arm.chunk * rows_per_game < 20_000 * 2


@pytest.mark.parametrize("game", [WOODS, str(TOY)], ids=["compiled", "plain"])
def test_a_stage_of_training_leaves_no_records_to_the_garbage_collector(game, monkeypatch):
    setup = engine_for(game, 2, ["random"]).setup
    made, zeros = [], Record.zeros.__func__

    def watched(kind, count=1):
        records = zeros(kind, count)
        if records.nbytes > Network.dtype.itemsize:
            made.append(weakref.ref(records))
        return records

    def train():
        if game == WOODS:
            method = replace(self_play.BY_POSITION, rounds=1, samples_per_round=50)
            self_play.train_stage(game_of(setup), None, [setup], 1, 0, 1, method=method)
        else:
            training.train_stage(game_of(setup), None, [setup], 1, 0, 1, Phase(work=0.001))

    train()  # Numba holds on to the frames of a call that compiles
    monkeypatch.setattr(Record, "zeros", classmethod(watched))
    gc.disable()
    try:
        train()
        assert made and not any(records() is not None for records in made)
    finally:
        gc.enable()


def test_a_learners_networks_begin_on_cache_lines():
    networks = engine_for(WOODS, 2, ["random"]).new_memory(LEARNED).brain.networks
    assert networks.ctypes.data % CACHE_LINE == networks.itemsize % CACHE_LINE == 0
