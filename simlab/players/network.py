"""A small neural network: sparse inputs, two hidden layers, and a value for each seat.

It only ever adds scaled rows, in a fixed order, and takes square roots. Those round alike on every
processor, so a learned player plays the same games everywhere. BLAS would not.
"""

import math
from typing import Any

from simlab.compile.jit import inlined, rule
from simlab.compile.record_copies import record_copy
from simlab.compile.vectors import add_scaled
from simlab.players.brain import BIAS, NARROW, WIDE, Activity, Inputs, Network, single


@inlined
def show(inputs: Any, index: int, amount: float = 1.0) -> None:
    """Adds to `Inputs`, or to a record with the same fields."""
    place = inputs.count
    inputs.indexes[place], inputs.amounts[place] = index, amount
    inputs.count = place + 1


@rule
def evaluate(network: Network, inputs: Inputs, seats: int, activity: Activity) -> None:
    first = record_copy(network.first[BIAS])
    for place in range(inputs.count):
        add_scaled(first, network.first[inputs.indexes[place]], inputs.amounts[place])
    for unit in range(WIDE):
        activity.first.of[unit] = max(first.of[unit], single(0))
    second = record_copy(network.second[WIDE])
    for unit in range(WIDE):
        add_scaled(second, network.second[unit], activity.first.of[unit])
    for unit in range(NARROW):
        activity.second.of[unit] = max(second.of[unit], single(0))
    last = record_copy(network.last[NARROW])
    for unit in range(NARROW):
        add_scaled(last, network.last[unit], activity.second.of[unit])
    activity.value = last
    if not network.is_unbounded:
        for seat in range(seats):
            activity.value.of[seat] = _as_share(activity.value.of[seat])


@inlined
def _as_share(value: float) -> float:
    half = single(0.5)
    return half + half * value / math.sqrt(single(1) + value * value)
