"""Values an option from the view alone, without trying it. Plain games are learned this way."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simlab.engine.bots import Mind
from simlab.engine.compiling import EntryPoint, rule
from simlab.engine.setup import learner_of
from simlab.engine.turns import State, TurnRules
from simlab.players.brain import MAX_SHOWN, Brain, Inputs
from simlab.players.glance import LINE, TRIAL, Glance, Judge, Memory
from simlab.players.lessons import DIGEST, note
from simlab.players.network import evaluate, show
from simlab.players.reading import Choice
from simlab.players.vocabulary import ENTRY

#: Ends the inputs of the view, and those of each option.
_END = ENTRY.pack(-1, 0)
#: However much the view shows, an option has room for this many inputs.
_KEPT_FOR_OPTION = MAX_SHOWN // 4


def make_judge(rules: TurnRules) -> Judge:
    options, option, score = rules.options, rules.option, rules.score

    def scores_known(state: State, key: int, mind: Mind, memory: Memory) -> list[float]:
        """Secret points raise all options alike, but would tell against the lines followed."""
        is_real = state is not memory.imagined[LINE]
        if memory.look and is_real and not memory.reading.open_information:
            rules.copy(memory.imagined[TRIAL], state)
            state = memory.imagined[TRIAL]
            rules.redraw(state, mind.seat, key)
        return [score(state, seat) for seat in range(mind.players)]

    def glance(state: State, seat: int, key: int, mind: Mind, memory: Memory, seen: Glance) -> None:
        reading, players, count = memory.reading, mind.players, options(state)
        learner = learner_of(mind.deal, len(reading.languages))
        language = reading.languages[learner]
        offered = [option(state, index) for index in range(count)]
        inputs = language.reader.decision(reading.sight(state, seat), seat, players, offered)
        inputs[0] = language.shown_settings + inputs[0]
        outputs = np.empty((count, players))
        _value_options(reading.brains, learner, _entries(inputs), seat, outputs)
        # Of points, the network tells only those that are still to come.
        so_far, unit = [0.0] * players, language.unit
        if reading.plays_for_score:
            so_far = scores_known(state, key, mind, memory)
        outlooks, thinker = outputs.tolist(), mind.seat
        for index, outlook in enumerate(outlooks):
            if seen.values[index] == 0:  # allowed
                seen.values[index] = so_far[seat] + unit * outlook[seat]
                seen.to_thinker[index] = so_far[thinker] + unit * outlook[thinker]
        reading.last_glance = inputs, outlooks, so_far
        if memory.practises:
            memory.exploration = reading.opening.exploration(len(reading.choices))

    def note_choice(state: State, choice: int, strayed: bool, mind: Mind, memory: Memory) -> None:
        reading = memory.reading
        inputs, outlooks, so_far = reading.last_glance
        best = outlooks[memory.here.best]
        reading.choices.append(
            Choice(inputs[0], inputs[1 + choice], len(outlooks), mind.seat, so_far, best, strayed)
        )

    return Judge(glance, note_choice)


def add_lessons(brains: Any, choices: Sequence[Choice]) -> None:
    """A lesson of each choice, as yet without a target, for as many as there is room for."""
    inputs = [piece for choice in choices for piece in (choice.view, choice.option)]
    _note_lessons(brains, _entries(inputs), len(choices))


def _entries(inputs: list[bytes]) -> Any:
    return np.frombuffer(_END.join(inputs) + _END, np.float32)


@rule
def _show_until_end(inputs: Inputs, entries: Any, place: int, room: int) -> int:
    """Gives the place after that end."""
    while entries[place] >= 0:
        if inputs.count < room:
            show(inputs, int(entries[place]), entries[place + 1])
        place += 2
    return place + 2


@rule
def _show_view(inputs: Inputs, entries: Any, place: int) -> int:
    inputs.count = 0
    return _show_until_end(inputs, entries, place, MAX_SHOWN - _KEPT_FOR_OPTION)


def value_options(brains: Any, learner: int, entries: Any, seat: int, outlooks: Any) -> None:
    """Fills a row of `outlooks` per option, with a column per seat."""
    brain: Brain = brains[0]
    place = _show_view(brain.inputs, entries, 0)
    of_view, (count, players) = brain.inputs.count, outlooks.shape
    for index in range(count):
        brain.inputs.count = of_view
        place = _show_until_end(brain.inputs, entries, place, MAX_SHOWN)
        evaluate(brain.networks[learner], brain.inputs, players, brain.activity)
        for later in range(players):
            outlooks[index, (seat + later) % players] = brain.activity.outlook.of[later]


def note_lessons(brains: Any, entries: Any, count: int) -> None:
    brain: Brain = brains[0]
    place = 0
    for _ in range(count):
        place = _show_view(brain.inputs, entries, place)
        place = _show_until_end(brain.inputs, entries, place, MAX_SHOWN)
        note(brain.lessons, brain.inputs, 0, 0, brain.outlooks[0], False)


_value_options = EntryPoint(value_options, DIGEST, "the learner's judgement")
_note_lessons = EntryPoint(note_lessons, DIGEST, "the learner's notes")
