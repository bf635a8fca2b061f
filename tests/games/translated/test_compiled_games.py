"""A `CompiledGame` gets all that a plain game gets, and plays the same games in Python."""

from pathlib import Path

import pandas as pd
import pytest
from harness.compiled_duel import WORTH

import simlab
from simlab.adapters.conformance import _as_lists
from simlab.adapters.plain import protocol as plain
from simlab.adapters.registry import find_game
from simlab.compile.games.streams import CountedChance
from simlab.compile.games.table import CHANCE_KEY
from simlab.engine.person import Finished, FixedSeats, Person, Question
from simlab.engine.settings import resolve
from simlab.engine.setup import Setup
from simlab.players.roster import make_policy

DUEL = str(Path(__file__).parents[2] / "harness" / "compiled_duel.py")


def set_up(players, *policies, kind=Setup, **settings):
    game = find_game(DUEL)
    lineup = tuple(make_policy(game, name, game.presets()[name][0], d) for name, d in policies)
    return game, kind(
        game.name, players, resolve(game.settings({}), settings), {}, lineup, game.file
    )


def test_python_plays_the_same_games_with_every_member_in_use():
    policies = ("greedy", {"forbidden": "gold", "mistakes": 0.2}), ("search", {"simulations": 6})
    game, setup = set_up(4, *policies, **{"study.opening_card": "thief", "rules.theft": "one"})
    in_python, compiled = game.engines_to_compare(setup)
    assert compiled.compiled and not in_python.compiled
    rows = _as_lists(compiled.play(3, range(2), True))
    assert rows == _as_lists(in_python.play(3, range(2), True))
    assert compiled._is_hasty, "the compiled rules never needed Python"
    assert compiled.retell(3, 1).lines == in_python.retell(3, 1).lines


def test_its_tables_are_those_of_the_plain_engine(monkeypatch):
    """Given the same chance, and a policy that meets no ties."""
    game, setup = set_up(4, ("greedy", {"thrift": 0.37, "forbidden": "thief"}))
    compiled, keys = game.engine(setup), {}
    for deal in range(30):
        batch = compiled.batch(5, range(deal, deal + 1))
        list(compiled.steps(batch))
        keys[deal] = int(batch.session.state.position.words[compiled._layout.size + CHANCE_KEY])
    ours = _as_lists(compiled.play(5, range(30), True))
    plainly = game.as_plain().engine(setup)
    monkeypatch.setattr(plain, "Chance", lambda _, deal: CountedChance(deal, [keys[deal], 0]))
    theirs = _as_lists(plainly.play(5, range(30), True))
    del ours["games"]["decisions"], theirs["games"]["decisions"]
    # Compiled games do not log their course round by round.
    del ours["tags"]["first_taken"], theirs["tags"]["first_taken"], theirs["standings"]
    assert ours == theirs
    assert max(ours["games"]["lead_changes"]) > 1 and set(ours["players"]["late"]) == {1}


def test_what_the_search_makes_of_a_position_does_not_hang_on_a_hidden_hand():
    game, setup = set_up(2, ("search", {"simulations": 3000}))
    engine, values = game.engine(setup), []
    for hand in (slice(3), slice(-3, None)):
        batch = engine.batch(0, range(1))
        batch.session.pauses_after_set_up = batch.session.pauses_after_moves = True
        next(engine.steps(batch))
        dealt, words = engine.game_in(batch), batch.session.state.position.words
        dealt.deck = sorted(dealt.deck + dealt.hands[1], key=WORTH.get)
        dealt.hands[1], dealt.deck[hand] = dealt.deck[hand], []
        packed = engine._layout.packed(dealt, dealt.chance)
        words[: len(packed)] = packed
        values.append(max(engine.values_in(batch)[: batch.session.state.option_count]))
    assert values[0] == pytest.approx(values[1], abs=0.06) and 0.1 < values[0] < 0.9


def test_a_run_stores_the_file_and_replays_and_resumes_it(command, tmp_path, monkeypatch):
    words = ("run", DUEL, "--players", 2, "--policies", "greedy,random", "--jobs", 1, "--detail")
    assert command(*words, "--games", 6, "--out", "both").returncode == 0
    monkeypatch.setenv("SIMLAB_INTERPRET", "1")
    assert command(*words, "--games", 12, "--out", "both", "--resume").returncode == 0
    monkeypatch.delenv("SIMLAB_INTERPRET")
    assert command(*words, "--games", 12, "--out", "compiled").returncode == 0
    both, compiled = (simlab.load(tmp_path / name) for name in ("both", "compiled"))
    for table in ("games", "players", "tags"):
        pd.testing.assert_frame_equal(both.table(table), compiled.table(table))
    assert "--trust" in command("replay", "both", 3).stderr
    assert "chooses Move(card=" in command("replay", "both", 3, "--trust").stdout


def test_a_person_can_take_a_seat():
    game, setup = set_up(2, ("greedy", {}), ("random", {}), kind=FixedSeats)
    person, advice = Person(1), []
    for event in game.engine(setup).host(person, 0, 0):
        if isinstance(event, Question):
            values = event.values_to(setup.lineup[0])
            advice.append(len(values) == len(event.options) and len(set(values)) > 1)
            person.answer = values.index(max(values))
    assert isinstance(event, Finished) and len(advice) >= 3 and all(advice)
    assert sum(event.tables["players"]["win_share"]) == pytest.approx(1)


@pytest.mark.slow
def test_a_learner_beats_random_play_in_it(play, learner_cache):
    dials = {"policy.learned.training": 0.05, "policy.learned.learners": 1}
    run = play(DUEL, players=2, policies=["learned", "random"], set=dials, games=400)
    assert run.table("players").groupby("policy")["win_share"].mean()["learned"] > 0.58
