"""Changing what a seat cannot know changes neither its choice nor the values behind it."""

import random
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from harness.engines import engine_for
from harness.into_the_woods import stepped, twin_of
from harness.learners import seated, trained

from simlab.engine.loop import Result

HARNESS = Path(__file__).parents[1] / "harness"
PIG = Path(__file__).parents[2] / "examples" / "pig.py"
#: Each player by name, and dials that make it quick.
PLAYERS = {"search": {"simulations": 30}}
#: The dials of the learned player of a plain game.
LEARNERS = {"glancing": {"look": 2}, "sampling": {"look": 2, "samples": 3}}


@cache
def weights_for(game, players):
    return trained(game, players, work=0.02)


def engine_of(player, game, players):
    if player in LEARNERS:
        dials = {f"policy.learned.{dial}": value for dial, value in LEARNERS[player].items()}
        return seated(weights_for(game, players), game, players, settings=dials)
    dials = {f"policy.{player}.{dial}": value for dial, value in PLAYERS[player].items()}
    return engine_for(str(game), players, [player], dials)


def other_dice(table, shuffler):
    table.chance._prefix += "other"
    for stream in table.chance._streams.values():
        stream.seed(shuffler.random())


def other_deck(table, shuffler):
    shuffler.shuffle(table.game.deck)


def other_hands(table, shuffler):
    game = table.game
    for seat, hand in enumerate(game.hands):
        if seat != game.seat_to_move():
            hand[:], game.deck[: len(hand)] = game.deck[: len(hand)], hand[:]


def decision_after(engine, deal, moves, change):
    session = engine._session(1)
    session.pauses_after_moves = session.mind.explains = True
    steps = engine._steps(session, engine._bots(), deal, Result.in_python())
    assert len(list(islice(steps, moves))) == moves
    change(session.state, random.Random(deal))
    next(steps)
    return session.choice, dict(session.mind.values)


@pytest.mark.parametrize("player", [*PLAYERS, *LEARNERS])
@pytest.mark.parametrize(
    ("game", "players", "change"),
    [
        (HARNESS / "card_duel.py", 3, other_deck),
        (HARNESS / "card_duel.py", 3, other_hands),
        (HARNESS / "card_duel.py", 2, other_dice),
        (HARNESS / "one_die.py", 1, other_dice),
        (PIG, 2, other_dice),
    ],
)
def test_in_a_plain_game(player, game, players, change):
    engine, seen = engine_of(player, game, players), set()
    for deal in range(6):
        moves = 1 + deal % 2
        honest = decision_after(engine, deal, moves, lambda *_: None)
        assert decision_after(engine, deal, moves, change) == honest
        seen.add(str(honest))
    assert len(seen) > 2


@pytest.mark.parametrize("player", PLAYERS)
def test_in_into_the_woods(player):
    engine, shuffler = engine_of(player, "into-the-woods", 3), np.random.default_rng(1)
    batch, steps = stepped(engine, 1, 0, games=3)
    next(steps)
    decisions = 0
    while batch.session.in_game and decisions < 60:
        twin = twin_of(batch)
        game = twin.session.state
        if not game.over:
            shuffler.shuffle(game.deck[: game.table.deck_count])
            game.key = shuffler.integers(2**62)
        next(engine.steps(twin))
        next(steps)
        count = game.option_count
        assert twin.session.choice == batch.session.choice
        assert (
            twin.session.mind.values[:count].tolist() == batch.session.mind.values[:count].tolist()
        )
        decisions += count > 1
    assert decisions == 60
