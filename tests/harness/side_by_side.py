"""Plays the compiled examples with the same game of OpenSpiel's alongside, move by move."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyspiel

from simlab.adapters.registry import find_game
from simlab.engine.person import FixedSeats, Person
from simlab.engine.settings import resolve
from simlab.players.roster import make_policy

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG_ACTIONS = {"roll": 0, "hold": 1}


def engine_of(file: str, policy: str, **dials: Any) -> Any:
    game = find_game(str(EXAMPLES / file))
    lineup = (make_policy(game, policy, game.presets()[policy][0], dials),) * 2
    settings = resolve(game.settings({}), {})
    return game.engine(FixedSeats(game.name, 2, settings, {}, lineup, game.file))


def action_of(option: Any) -> int:
    return PIG_ACTIONS.get(option, option)


def side_by_side(
    name: str, engine: Any, deal: int, guest: tuple[int, Callable[[Any], int]] | None = None
) -> Iterator[tuple[Any, Any, Any]]:
    """Our table, our game and OpenSpiel's state, at the start and after each move.

    A guest is a seat, and what chooses its action in OpenSpiel's state.
    """
    batch, state = (
        engine.batch(1, range(deal, deal + 1)),
        pyspiel.load_game(name).new_initial_state(),
    )
    session, person = batch.session, guest and Person(guest[0])
    session.pauses_after_set_up = session.pauses_after_moves = True
    game = None
    for _ in engine.steps(batch, person=person):
        if state.is_terminal():
            continue
        actions = list(map(action_of, game.options())) if game else []
        if person and person.is_asked:
            person.answer = actions.index(guest[1](state))
            continue
        before, game = game, engine.game_in(batch)
        if before:
            state.apply_action(actions[session.choice])
        if state.is_chance_node():  # a roll in Pig, where a 1 leaves no total
            state.apply_action(max(game.turn_total - before.turn_total, 1) - 1)
        yield session.state, game, state
