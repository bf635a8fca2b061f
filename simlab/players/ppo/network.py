"""The policy and value network: its weights, its forward and backward passes, and Adam.

The view's features are summed into a trunk. Each entity's are summed too, and pooled into the
trunk. An option is valued from its own features, from its links to entities, and from the trunk.
Since entities and options vary, `graph.py` lays out each decision as a graph of vectors, which is
run forward to choose and backward to learn.
"""

import math
from typing import Annotated, Any

import numpy as np

from simlab.compile.bits import lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.compile.record_copies import record_copy
from simlab.compile.vectors import WIDTH, Vector, add_scaled, dot, greater_bits, keep_where_positive
from simlab.engine.records import Record, Single
from simlab.engine.turns import MAX_SEATS
from simlab.players.brain import single
from simlab.players.weights import Arrays

MAX_ROWS = 1 << 15
FEATURE_SLOTS, ENTITY_SLOTS = 4 * MAX_ROWS, 4096
#: In one decision. What does not fit is left out.
MAX_OPTIONS, MAX_ENTITIES, MAX_LINKS, MAX_NUMBERS, MAX_EMBEDDINGS = 512, 512, 4096, 1024, 1 << 15
#: In one rollout.
MAX_SAMPLES, EMBEDDING_ROOM, STEP_ROOM = 1 << 15, 1 << 23, 1 << 21

# The nodes that every graph has. Those of its entities, options and links follow.
TRUNK, NORMALISED, POOL, HIDDEN, CONTEXT, GATE, VALUES, FIXED_NODES = 0, 2, 4, 5, 7, 8, 9, 10
MAX_NODES = FIXED_NODES + MAX_ENTITIES + 2 * MAX_OPTIONS + MAX_LINKS
MAX_STEPS = 2 * MAX_NODES

#: The value heads. The first give each seat's payoff, counting from the seat that chooses. The
#: others give what is still to come of that seat's lead, of its score, and of the cost of delay.
LEAD, SCORE, DELAY, HEADS = range(MAX_SEATS, MAX_SEATS + 4)

# The first rows of the weights: square matrices, and then a bias for each fixed node.
TO_HIDDEN, TO_HEADS, FROM_LINKS, _MATRICES = 0, 6, 12, 13
BIASES = _MATRICES * WIDTH
_FIRST_FEATURE = BIASES + FIXED_NODES

#: What a step adds to its target: the source; relu(source), for the pool or in full; relu(source)
#: times a matrix; or the source less its mean, over its standard deviation.
ADD, POOLING, RELU, DENSE, LAYER_NORM = range(5)
_POOL_WEIGHT = single(0.25)
_STEP = np.dtype([("kind", "u2"), ("target", "u2"), ("source", "u2"), ("matrix", "u2")])
#: Adds a multiple of a row of weights to a node.
_EMBEDDING = np.dtype([("node", "u2"), ("row", "u2"), ("amount", "f4")])

Word = Annotated[int, np.dtype(np.uint32)]


class Network(Record):
    rows: Annotated[list[Vector], MAX_ROWS]
    #: The feature of each row, and the rows by feature as a hash table.
    features: Annotated[list[Word], MAX_ROWS]
    slot_features: Annotated[list[Word], FEATURE_SLOTS]
    slot_rows: Annotated[list[Word], FEATURE_SLOTS]
    row_count: int
    #: In training, a new feature gets a row of random weights. In play it is left out.
    grows: bool
    seed: int
    sightings: int


class Graph(Record):
    """Where one decision lies in the arrays of embeddings and steps."""

    first_embedding: int
    end_of_embeddings: int
    first_step: int
    end_of_steps: int
    nodes: int
    #: The options' nodes follow one another.
    first_option: int
    options: int


class Entity(Record):
    name: Word
    #: The last one in which it was met.
    decision: int
    node: int
    is_present: bool
    last_number: int


class Number(Record):
    """An entity's numbers form a chain, from its last back to -1."""

    token: int
    before: int


class Sample(Record):
    """One decision of a rollout."""

    graph: Graph
    choice: int
    probability: float
    advantage: float
    values: Annotated[list[Single], HEADS]
    targets: Annotated[list[Single], HEADS]


class Workspace(Record):
    """Most of it is never touched in play, and so takes no memory."""

    nodes: Annotated[list[Vector], MAX_NODES]
    gradients: Annotated[list[Vector], MAX_NODES]
    all_zeros: Vector
    all_ones: Vector
    logits: Annotated[list[float], MAX_OPTIONS]
    probabilities: Annotated[list[float], MAX_OPTIONS]
    entities: Annotated[list[Entity], ENTITY_SLOTS]
    numbers: Annotated[list[Number], MAX_NUMBERS]
    decision: int
    entity_count: int
    samples: Annotated[list[Sample], MAX_SAMPLES]
    embeddings: Annotated[list[Annotated[Any, _EMBEDDING]], EMBEDDING_ROOM]
    steps: Annotated[list[Annotated[Any, _STEP]], STEP_ROOM]


@inlined
def _add_relu(total: Vector, vector: Vector, amount: float) -> None:
    rectified = record_copy(vector)
    keep_where_positive(rectified, rectified)
    add_scaled(total, rectified, amount)


@inlined
def _centre(work: Workspace, vector: Vector) -> float:
    """Takes the mean off. Gives 1 over the standard deviation."""
    add_scaled(vector, work.all_ones, -dot(vector, work.all_ones) / single(WIDTH))
    return single(1) / math.sqrt(dot(vector, vector) / single(WIDTH) + single(0.01))


@rule
def forward(network: Network, work: Workspace, graph: Graph) -> None:
    """Fills in the nodes, and each option's logit."""
    nodes = work.nodes
    for node in range(graph.nodes):
        nodes[node] = work.all_zeros
    for place in range(graph.first_embedding, graph.end_of_embeddings):
        embedding = work.embeddings[np.uint64(place)]
        add_scaled(nodes[embedding.node], network.rows[embedding.row], embedding.amount)
    for place in range(graph.first_step, graph.end_of_steps):
        step = work.steps[np.uint64(place)]
        source, total = nodes[step.source], record_copy(nodes[step.target])
        if step.kind == ADD:
            add_scaled(total, source, single(1))
        elif step.kind == RELU or step.kind == POOLING:
            _add_relu(total, source, single(1) if step.kind == RELU else _POOL_WEIGHT)
        elif step.kind == DENSE:
            active = greater_bits(source, work.all_zeros)
            while active:
                lane = np.uint64(lowest_bit(active))
                row = np.uint64(step.matrix) * np.uint64(WIDTH) + lane
                add_scaled(total, network.rows[row], source.of[lane])
                active &= active - 1
        else:
            centred = record_copy(source)
            scale = _centre(work, centred)
            add_scaled(total, centred, scale)
        nodes[step.target] = total
    for option in range(graph.options):
        gate = record_copy(nodes[GATE])
        keep_where_positive(gate, nodes[graph.first_option + option])
        work.logits[option] = dot(gate, nodes[graph.first_option + option])


class Optimiser(Record):
    """Adam. A row that a minibatch does not use is left as it is."""

    gradients: Annotated[list[Vector], MAX_ROWS]
    means: Annotated[list[Vector], MAX_ROWS]
    squares: Annotated[list[Vector], MAX_ROWS]
    is_used: Annotated[list[Word], MAX_ROWS]
    #: The weight that its squares have gathered so far, for the bias correction.
    gathered: Annotated[list[Single], MAX_ROWS]


@rule
def backward(
    network: Network,
    work: Workspace,
    graph: Graph,
    of_values: Vector,
    optimiser: Optimiser,
) -> None:
    """After `forward`. The loss's gradients have taken the place of the logits."""
    nodes, gradients = work.nodes, work.gradients
    for node in range(graph.nodes):
        gradients[node] = work.all_zeros
    gradients[VALUES] = of_values
    for option in range(graph.options):
        node, of_logit = graph.first_option + option, single(work.logits[option])
        _add_relu(gradients[GATE], nodes[node], of_logit)
        add_scaled(gradients[node], nodes[GATE], of_logit)
        keep_where_positive(gradients[node], nodes[node])
    for place in range(graph.end_of_steps - 1, graph.first_step - 1, -1):
        step = work.steps[np.uint64(place)]
        source, into = nodes[step.source], gradients[step.source]
        gradient = record_copy(gradients[step.target])
        if step.kind == ADD:
            add_scaled(into, gradient, single(1))
        elif step.kind == RELU or step.kind == POOLING:
            keep_where_positive(gradient, source)
            add_scaled(into, gradient, single(1) if step.kind == RELU else _POOL_WEIGHT)
        elif step.kind == DENSE:
            active = greater_bits(source, work.all_zeros)
            while active:
                lane = np.uint64(lowest_bit(active))
                row = np.uint64(step.matrix) * np.uint64(WIDTH) + lane
                into.of[lane] += dot(network.rows[row], gradient)
                add_scaled(optimiser.gradients[row], gradient, source.of[lane])
                active &= active - 1
        else:
            centred = record_copy(source)
            scale = _centre(work, centred)
            along = dot(gradient, centred) * scale * scale / single(WIDTH)
            add_scaled(gradient, centred, -along)
            _centre(work, gradient)
            add_scaled(into, gradient, scale)
    for place in range(graph.first_embedding, graph.end_of_embeddings):
        embedding = work.embeddings[np.uint64(place)]
        add_scaled(optimiser.gradients[embedding.row], gradients[embedding.node], embedding.amount)
        optimiser.is_used[embedding.row] = True


_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = single(0.9), single(0.99), single(1e-5)


@rule
def adam_step(
    network: Network, optimiser: Optimiser, rate: float, matrix_rate: float, decay: float
) -> None:
    for row in range(network.row_count):
        if row >= BIASES and not optimiser.is_used[row]:
            continue
        optimiser.is_used[row] = False
        optimiser.gathered[row] += (1 - _SQUARE_DECAY) * (1 - optimiser.gathered[row])
        correction = single(1 / optimiser.gathered[row])
        size = single(rate if row >= BIASES else matrix_rate)
        kept = single(1 - size * decay)
        weights, gradients = network.rows[row].of, optimiser.gradients[row].of
        means, squares = optimiser.means[row].of, optimiser.squares[row].of
        for lane in range(WIDTH):
            # Without the tiny term, idle means would decay into slow subnormal numbers.
            gradient = gradients[lane] + single(1e-12)
            means[lane] += (single(1) - _MEAN_DECAY) * (gradient - means[lane])
            squares[lane] += (single(1) - _SQUARE_DECAY) * (gradient * gradient - squares[lane])
            step = means[lane] / (math.sqrt(squares[lane] * correction) + _EPSILON)
            weights[lane], gradients[lane] = kept * weights[lane] - size * step, 0


def untrained(seed: int) -> Arrays:
    """The gate and the values start near 0, so that all options are tried alike."""
    chance = np.random.Generator(np.random.PCG64(seed))
    reach = np.zeros(_MATRICES)
    reach[TO_HIDDEN:TO_HEADS] = math.sqrt(6 / (3 * WIDTH))
    reach[TO_HEADS:FROM_LINKS] = np.repeat([0.8, 0.03, 0.03], 2) / math.sqrt(2 * WIDTH)
    reach[FROM_LINKS] = math.sqrt(3 / WIDTH)
    rows = np.zeros((_FIRST_FEATURE, WIDTH), np.float32)
    rows[:BIASES] = chance.uniform(-1, 1, (BIASES, WIDTH)) * np.repeat(reach, WIDTH)[:, None]
    return {"rows": rows, "features": np.zeros(_FIRST_FEATURE, np.uint32)}


def loaded(arrays: Arrays) -> Any:
    """An array that holds the one `Network`. Numba takes in an array much faster than a record."""
    networks, features = Network.zeros(), arrays["features"]
    network = networks[0]
    network.row_count = len(features)
    network["rows"]["of"][: len(features)] = arrays["rows"]
    network["features"][: len(features)] = features
    slot_features, slot_rows = network["slot_features"], network["slot_rows"]
    for row in (np.flatnonzero(np.diff(features)) + 1).tolist():
        slot = int(features[row]) % FEATURE_SLOTS
        while slot_features[slot]:
            slot = (slot + 1) % FEATURE_SLOTS
        slot_features[slot], slot_rows[slot] = features[row], row
    return networks


def saved(network: Any) -> Arrays:
    count = network.row_count
    return {
        "rows": np.array(network["rows"]["of"][:count]),
        "features": np.array(network["features"][:count]),
    }


def new_workspace() -> Any:
    work = Workspace.zeros()
    work[0]["all_ones"]["of"] = 1
    return work
