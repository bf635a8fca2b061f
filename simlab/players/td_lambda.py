"""What a learner notes as it practises, and how the network is then fitted to it: TD(lambda)."""

import math
from typing import Annotated, Any

from simlab.compile.jit import EntryPoint, inlined, rule
from simlab.compile.record_copies import record_copy
from simlab.compile.vectors import add_scaled
from simlab.engine.digest import code_digest
from simlab.engine.records import Record
from simlab.engine.turns import MAX_SEATS
from simlab.players.brain import (
    BIAS,
    MAX_ENTRIES,
    MAX_INPUTS,
    MAX_SAMPLES,
    NARROW,
    WIDE,
    Activity,
    Inputs,
    Narrow,
    Network,
    Sample,
    Samples,
    Value,
    Wide,
    single,
)
from simlab.players.network import evaluate, show

#: RMSProp's memory of squared gradients, and the gradient that it takes for nothing.
_KEPT, _TINY = single(0.99), single(1e-4)


class Fitter(Record):
    #: Sums over the samples since the last step, and running means of their squares.
    gradient: Network
    squares: Network
    #: The later layers turned round, for passing errors back.
    from_second: Annotated[list[Wide], NARROW]
    from_last: Annotated[list[Narrow], MAX_SEATS]
    rate: float
    samples_per_step: int
    was_shown: Annotated[list[int], MAX_INPUTS]
    no_activity: Activity
    activity: Activity
    inputs: Inputs


@rule
def note(
    samples: Samples, inputs: Inputs, deal: int, seat: int, expected: Value, strayed: bool
) -> Sample:
    if samples.count == MAX_SAMPLES - 1 or samples.entry_count + inputs.count > MAX_ENTRIES:
        samples.is_full = True
    sample = samples.of[samples.count]
    if samples.is_full:
        return sample  # a spare one, which does not count
    sample.deal, sample.seat, sample.expected, sample.strayed = deal, seat, expected, strayed
    sample.first_entry, sample.entries = samples.entry_count, inputs.count
    for place in range(inputs.count):
        samples.indexes[samples.entry_count + place] = inputs.indexes[place]
        samples.amounts[samples.entry_count + place] = inputs.amounts[place]
    samples.entry_count += inputs.count
    samples.count += 1
    return sample


def _set_targets(samples: Any, ahead: Any, payoffs: Any, td_lambda: float) -> None:
    """Works back from each game's payoffs, a row per deal from 0, mixing in what was expected.

    `ahead` is room for one `Value`.
    """
    players, deal, later = payoffs.shape[1], -1, ahead[0]
    for number in range(len(samples) - 1, -1, -1):
        sample = samples[number]
        if sample.deal != deal:
            deal = sample.deal
            for seat in range(players):
                later.of[seat] = payoffs[deal, seat]
        trusted = 0.0 if sample.strayed else td_lambda
        for seat in range(players):
            mixed = trusted * later.of[seat] + (1 - trusted) * sample.expected.of[seat]
            sample.target.of[seat] = mixed if sample.is_before_choice else later.of[seat]
            later.of[seat] = mixed


def _fit(network: Network, fitter: Fitter, samples: Samples, order: Any, players: int) -> None:
    """Moves the network towards the targets of the samples that `order` numbers."""
    for first in range(0, len(order), fitter.samples_per_step):
        _turn_round(network, fitter)
        for place in range(first, min(first + fitter.samples_per_step, len(order))):
            sample, inputs = samples.of[order[place]], fitter.inputs
            inputs.count = 0
            for entry in range(sample.first_entry, sample.first_entry + sample.entries):
                show(inputs, samples.indexes[entry], samples.amounts[entry])
            evaluate(network, inputs, players, fitter.activity)
            _add_gradient(fitter, sample, players)
        _step(network, fitter)


@rule
def _turn_round(network: Network, fitter: Fitter) -> None:
    for unit in range(NARROW):
        for before in range(WIDE):
            fitter.from_second[unit].of[before] = network.second[before].of[unit]
        for seat in range(MAX_SEATS):
            fitter.from_last[seat].of[unit] = network.last[unit].of[seat]


@rule
def _add_gradient(fitter: Fitter, sample: Sample, players: int) -> None:
    activity, gradient, inputs = fitter.activity, fitter.gradient, fitter.inputs
    error = record_copy(fitter.no_activity.value)
    second_error = record_copy(fitter.no_activity.second)
    first_error = record_copy(fitter.no_activity.first)
    for place in range(players):
        wanted = sample.target.of[(sample.seat + place) % players]
        error.of[place] = wanted - activity.value.of[place]
        add_scaled(second_error, fitter.from_last[place], error.of[place])
    _silence_idle(second_error.of, activity.second.of)
    for unit in range(NARROW):
        add_scaled(gradient.last[unit], error, activity.second.of[unit])
        add_scaled(first_error, fitter.from_second[unit], second_error.of[unit])
    _silence_idle(first_error.of, activity.first.of)
    for unit in range(WIDE):
        add_scaled(gradient.second[unit], second_error, activity.first.of[unit])
    for place in range(inputs.count):
        add_scaled(gradient.first[inputs.indexes[place]], first_error, inputs.amounts[place])
        fitter.was_shown[inputs.indexes[place]] = True
    add_scaled(gradient.last[NARROW], error, 1)
    add_scaled(gradient.second[WIDE], second_error, 1)
    add_scaled(gradient.first[BIAS], first_error, 1)
    fitter.was_shown[BIAS] = True


@inlined
def _silence_idle(errors: list[float], outputs: list[float]) -> None:
    for unit in range(len(errors)):
        errors[unit] = errors[unit] if outputs[unit] > 0 else single(0)


@rule
def _step(network: Network, fitter: Fitter) -> None:
    gradient, squares, rate = fitter.gradient, fitter.squares, single(fitter.rate)
    for index in range(MAX_INPUTS):
        if fitter.was_shown[index]:
            fitter.was_shown[index] = False
            _nudge(network.first[index], gradient.first[index], squares.first[index], rate)
    for unit in range(WIDE + 1):
        _nudge(network.second[unit], gradient.second[unit], squares.second[unit], rate)
    for unit in range(NARROW + 1):
        _nudge(network.last[unit], gradient.last[unit], squares.last[unit], rate)


@inlined
def _nudge(row: Any, gradient: Any, squares: Any, rate: float) -> None:
    for unit in range(len(row.of)):
        push = gradient.of[unit]
        square = _KEPT * squares.of[unit] + (single(1) - _KEPT) * (push * push + _TINY * _TINY)
        row.of[unit] += rate * push / (math.sqrt(square) + _TINY)
        squares.of[unit], gradient.of[unit] = square, 0


DIGEST = code_digest("players")
set_targets = EntryPoint(_set_targets, DIGEST, "the learner's targets")
fit = EntryPoint(_fit, DIGEST, "the learner's training")
