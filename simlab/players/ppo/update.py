"""The compiled steps of PPO: choosing an option, and updating the network from a rollout.

Each takes its records as arrays of one, which Numba takes in much faster.
"""

import math
from typing import Annotated, Any

from simlab.compile.chance import derive
from simlab.compile.jit import EntryPoint, inlined, rule
from simlab.compile.record_copies import record_copy
from simlab.engine.digest import code_digest
from simlab.engine.records import Record
from simlab.players.ppo.graph import lay_out
from simlab.players.ppo.network import (
    EMBEDDING_ROOM,
    HEADS,
    MAX_EMBEDDINGS,
    MAX_STEPS,
    STEP_ROOM,
    VALUES,
    Sample,
    Workspace,
    adam_step,
    backward,
    forward,
)

#: A graph that ends past these is overwritten by the next, and cannot be learned from.
LAST_EMBEDDING, LAST_STEP = EMBEDDING_ROOM - MAX_EMBEDDINGS, STEP_ROOM - MAX_STEPS
#: The temperature of a trained player. It nearly always takes its favourite, but mixes between
#: equals, so that it neither goes round in circles nor can be read.
IN_PLAY = 0.25
#: However much likelier an option has become, it weighs at most this much.
_LARGEST_RATIO = 3.0


class Loss(Record):
    clip_range: float
    entropy_weight: float
    barrier_weight: float
    value_weights: Annotated[list[float], HEADS]
    learning_rate: float
    matrix_rate: float
    weight_decay: float
    minibatch: int


@inlined
def _log_total(work: Workspace, count: int) -> float:
    """A logit less this is a log probability."""
    highest, total = -math.inf, 0.0
    for option in range(count):
        highest = max(highest, work.logits[option])
    for option in range(count):
        work.probabilities[option] = math.exp(work.logits[option] - highest)
        total += work.probabilities[option]
    for option in range(count):
        work.probabilities[option] /= total
    return highest + math.log(total)


def _choose(
    networks: Any, workspaces: Any, tokens: Any, number: int, temperature: float, key: int
) -> int:
    """Draws an option by the Gumbel-max trick, and keeps the decision as sample `number`.

    It leaves the logits with their noise, so the option drawn has the highest.
    """
    network, work = networks[0], workspaces[0]
    sample = work.samples[number]
    graph = sample.graph
    graph.first_embedding = graph.first_step = 0
    if number:
        before = work.samples[number - 1].graph
        graph.first_embedding = min(before.end_of_embeddings, LAST_EMBEDDING)
        graph.first_step = min(before.end_of_steps, LAST_STEP)
    lay_out(network, work, tokens, graph)
    forward(network, work, graph)
    _log_total(work, graph.options)
    choice = 0
    for option in range(graph.options):
        uniform = ((derive(key, option) >> 11) + 0.5) / 2.0**52
        work.logits[option] -= temperature * math.log(-math.log(uniform))
        if work.logits[option] > work.logits[choice]:
            choice = option
    sample.choice, sample.probability = choice, work.probabilities[choice]
    for head in range(HEADS):
        sample.values[head] = work.nodes[VALUES].of[head]
    return choice


@rule
def _policy_gradient(work: Workspace, sample: Sample, loss: Loss) -> None:
    """Replaces the logits by the gradients of the clipped objective, the entropy and the barrier.

    The log barrier keeps every option alive, where entropy lets a poor one fall out of reach.
    """
    count, entropy = sample.graph.options, 0.0
    log_total = _log_total(work, count)
    for option in range(count):
        entropy -= work.probabilities[option] * (work.logits[option] - log_total)
    ratio, advantage = work.probabilities[sample.choice] / sample.probability, sample.advantage
    is_clipped = ratio > 1 + loss.clip_range if advantage > 0 else ratio < 1 - loss.clip_range
    weight = 0.0 if is_clipped else min(ratio, _LARGEST_RATIO) * advantage
    for option in range(count):
        probability, log_probability = work.probabilities[option], work.logits[option] - log_total
        gradient = weight * (probability - (option == sample.choice))
        gradient += loss.entropy_weight * probability * (log_probability + entropy)
        gradient += loss.barrier_weight * (probability - 1 / count)
        work.logits[option] = gradient / loss.minibatch


def _update(networks: Any, workspaces: Any, optimisers: Any, order: Any, losses: Any) -> None:
    """Takes a step of Adam after each whole minibatch of the samples that `order` numbers."""
    network, work, optimiser, loss = networks[0], workspaces[0], optimisers[0], losses[0]
    for place in range(len(order)):
        sample = work.samples[order[place]]
        forward(network, work, sample.graph)
        _policy_gradient(work, sample, loss)
        of_values = record_copy(work.all_zeros)
        for head in range(HEADS):
            error = work.nodes[VALUES].of[head] - sample.targets[head]
            of_values.of[head] = loss.value_weights[head] * error / loss.minibatch
        backward(network, work, sample.graph, of_values, optimiser)
        if (place + 1) % loss.minibatch == 0:
            adam_step(network, optimiser, loss.learning_rate, loss.matrix_rate, loss.weight_decay)


def _lambda_returns(values: Any, following: Any, gae_lambda: float, returns: Any) -> None:
    """`following` numbers each seat's next decision, or the game's end. An end has -1."""
    for number in range(len(values) - 1, -1, -1):
        later = following[number]
        for head in range(HEADS):
            if later < 0:
                returns[number, head] = values[number, head]
            else:
                mixed = gae_lambda * returns[later, head] + (1 - gae_lambda) * values[later, head]
                returns[number, head] = mixed


_DIGEST = code_digest("players")
choose = EntryPoint(_choose, _DIGEST, "the learner's choices")
update = EntryPoint(_update, _DIGEST, "the learner's training")
lambda_returns = EntryPoint(_lambda_returns, _DIGEST, "the learner's returns")
