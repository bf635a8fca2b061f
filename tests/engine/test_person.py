"""An engine seats a person, who plays by the same rules and luck as a bot."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from harness.engines import engine_for

from simlab.adapters.registry import game_of
from simlab.engine.person import Finished, FixedSeats, Person, Question

PIG = str(Path(__file__).parents[2] / "examples" / "pig.py")


def hosted(setup, seat, deal, choose):
    person, events = Person(seat), []
    for event in game_of(setup).engine(setup).host(person, 1, deal):
        events.append(event)
        if isinstance(event, Question):
            person.answer = choose(event)
    return events


def test_a_person_who_follows_a_policy_plays_its_game():
    engine = engine_for(PIG, 2, ["hold_at_20"])
    policy = engine.setup.lineup[0]
    setup = FixedSeats(**vars(replace(engine.setup, lineup=(policy, policy))))
    *_, end = hosted(setup, 1, 3, lambda asked: int(np.argmax(asked.values_to(policy))))
    rows = engine.play(1, range(3, 4), False)
    assert end.tables["games"]["rounds"] == rows["games"]["rounds"]
    assert list(end.tables["players"]["win_share"]) == list(rows["players"]["win_share"])


@pytest.mark.parametrize(("game", "name"), [("into-the-woods", "adaptive"), (PIG, "hold_at_20")])
def test_the_answer_is_played_and_a_hint_changes_nothing(game, name):
    engine = engine_for(game, 2, [name])
    policy, answers = engine.setup.lineup[0], []
    setup = FixedSeats(**vars(replace(engine.setup, lineup=(policy, policy))))

    def with_a_hint(asked):
        values = asked.values_to(policy)
        assert len(values) == len(asked.options) > 1
        answers.append(int(np.argmax(values)))
        return answers[-1]

    def told(events):
        return [line for event in events for line in getattr(event, "lines", ())]

    events = hosted(setup, 1, 0, with_a_hint)
    assert isinstance(events[-1], Finished)
    first = next(event for event in events if isinstance(event, Question))
    own = next(line for line in told(events) if "Seat 2 chooses" in line and "(1.00)" in line)
    assert first.options[answers[0]] in own.partition(" over: ")[0].partition(" among: ")[0]
    assert told(hosted(setup, 1, 0, lambda asked: answers.pop(0))) == told(events)
