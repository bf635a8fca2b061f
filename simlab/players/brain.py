"""The records that a learner thinks with, and how its network is made, loaded and saved."""

import math
from typing import Annotated, Any

import numpy as np

from simlab.engine.bots import MAX_OPTIONS
from simlab.engine.records import Record, Single
from simlab.engine.setup import MAX_LEARNERS
from simlab.engine.turns import MAX_SEATS
from simlab.players.weights import Arrays

MAX_SAMPLES, MAX_ENTRIES = 1 << 16, 1 << 22
#: The inputs that a game may have, and how many of them may be other than 0 at once.
MAX_INPUTS, MAX_SHOWN = 8192, 1024
RECALLED = 512
WIDE, NARROW = 64, 32
#: The input that is always 1.
BIAS = 0

#: Makes a number single-precision, as all in a network are.
single: Any = np.float32
#: Unsigned, which spares Numba asking whether an index counts from the end.
Short = Annotated[int, np.dtype(np.uint16)]
Count = Annotated[int, np.dtype(np.uint32)]


class Inputs(Record):
    count: Count
    indexes: Annotated[list[Short], MAX_SHOWN]
    amounts: Annotated[list[Single], MAX_SHOWN]


class Wide(Record):
    of: Annotated[list[Single], WIDE]


class Narrow(Record):
    of: Annotated[list[Single], NARROW]


class Value(Record):
    """What each seat can expect."""

    of: Annotated[list[Single], MAX_SEATS]


class Network(Record):
    """A row for each unit of the layer before. In the later layers the last row is the bias.

    Its rows are read fastest if they begin on cache lines, so it comes first in any record.
    """

    first: Annotated[list[Wide], MAX_INPUTS]
    second: Annotated[list[Narrow], WIDE + 1]
    last: Annotated[list[Value], NARROW + 1]
    #: Whether it estimates scores, which have no bounds, and not shares of the win.
    is_unbounded: bool
    rest_of_cache_line: Annotated[list[int], 3]


class Activity(Record):
    """What the units gave for the last inputs. Seats count from the one that is to choose."""

    first: Wide
    second: Narrow
    value: Value


LAYERS = ("first", "second", "last")


class Sample(Record):
    """Inputs that a seat judged by, and what they should have given. Seats count from 0."""

    deal: int
    #: The seat that the inputs and the network's values count from.
    seat: int
    first_entry: int
    entries: int
    #: What it expected of its best option.
    expected: Value
    #: It took an option that it thought worse, so what followed says nothing of the best.
    strayed: bool
    #: The inputs are of a position before the choice. Otherwise they show what was chosen.
    is_before_choice: bool
    target: Value


class Samples(Record):
    count: int
    entry_count: int
    #: The last game did not fit.
    is_full: bool
    of: Annotated[list[Sample], MAX_SAMPLES]
    indexes: Annotated[list[Short], MAX_ENTRIES]
    amounts: Annotated[list[Single], MAX_ENTRIES]


class Recalled(Record):
    key: int
    value: Value


class Brain(Record):
    networks: Annotated[list[Network], MAX_LEARNERS]
    learners: int
    inputs: Inputs
    activity: Activity
    #: By option, at the last glance at the real position.
    values: Annotated[list[Value], MAX_OPTIONS]
    spare_value: Value
    #: The positions valued lately. A turn's decisions look at much the same ones.
    recalled: Annotated[list[Recalled], RECALLED]
    samples: Samples


def untrained(key: int, is_unbounded: bool) -> Arrays:
    """Inputs start without weight, so that one never met in training has no effect in play."""
    chance = np.random.Generator(np.random.PCG64(key))

    def uniform(rows: int, columns: int, reach: float) -> Any:
        return ((2 * chance.random((rows, columns)) - 1) * reach).astype(np.float32)

    return {
        "first": np.abs(uniform(1, WIDE, 0.1)),
        "second": uniform(WIDE + 1, NARROW, math.sqrt(6 / WIDE)),
        "last": uniform(NARROW + 1, MAX_SEATS, math.sqrt(1 / NARROW)),
        "is_unbounded": np.array(is_unbounded),
    }


def load(network: Any, arrays: Arrays, prefix: str = "") -> None:
    """Into a blank network."""
    for layer in LAYERS:
        rows = arrays[prefix + layer]
        network[layer]["of"][: len(rows)] = rows
    network["is_unbounded"] = arrays["is_unbounded"]


def saved(network: Any, prefix: str = "") -> Arrays:
    arrays = {layer: np.array(network[layer]["of"]) for layer in LAYERS}
    used = np.flatnonzero(arrays["first"].any(axis=1))
    arrays["first"] = arrays["first"][: used.max(initial=0) + 1]
    return {prefix + layer: rows for layer, rows in arrays.items()}
