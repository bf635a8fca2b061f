"""The learner's gradients, against differences of its loss as written out here."""

import numpy as np
import pytest

from simlab.adapters.plain.card import Card
from simlab.engine.records import fill
from simlab.players.ppo import network
from simlab.players.ppo.encoder import Encoder
from simlab.players.ppo.network import BIASES, HEADS
from simlab.players.ppo.tokens import TOKEN
from simlab.players.ppo.update import Loss, choose, lambda_returns, update

CLIP, ENTROPY, BARRIER, NUDGE = 0.2, 0.3, 0.1, 2e-3
VALUE_WEIGHTS = np.linspace(0.5, 2, HEADS)
HAND = [
    Card({"name": f"{c} {n}", "colour": c, "value": n}) for c in ("red", "blue") for n in (3, 8)
]
VIEW = {"hand": HAND, "rows": {"red": (2, 5), "blue": ()}, "deck": 17}
OPTIONS = [("play", card) for card in HAND] + [("draw", "red", 2), "pass"]
TOKENS = np.frombuffer(Encoder(2, {}).encode(VIEW, 0, OPTIONS), TOKEN)


def outputs(networks):
    workspaces = network.new_workspace()
    choose(networks, workspaces, TOKENS, 0, 0.0, 0)
    logits = workspaces[0]["logits"][: len(OPTIONS)]
    return logits - np.logaddexp.reduce(logits), workspaces[0]["samples"]["values"][0]


def loss_of(networks, choice, before, advantage, targets):
    log_probabilities, values = outputs(networks)
    ratio = np.exp(log_probabilities[choice]) / before
    objective = min(ratio * advantage, np.clip(ratio, 1 - CLIP, 1 + CLIP) * advantage)
    entropy = -np.exp(log_probabilities) @ log_probabilities
    errors = VALUE_WEIGHTS @ (values - targets) ** 2 / 2
    return errors - objective - ENTROPY * entropy - BARRIER * log_probabilities.mean()


@pytest.mark.parametrize(("advantage", "ratio"), [(1.5, 1.1), (-1.5, 1.4), (1.5, 1.4), (-1, 0.6)])
def test_the_gradient_is_the_slope_of_the_loss(advantage, ratio):
    chance = np.random.default_rng(3)
    networks, workspaces = network.loaded(network.untrained(1)), network.new_workspace()
    networks[0].grows = True
    choose(networks, workspaces, TOKENS, 0, 1.0, 0)
    rows = networks[0]["rows"]["of"][: networks[0].row_count]
    rows += chance.normal(0, 0.05, rows.shape)
    choice, targets = 2, chance.normal(size=HEADS)
    before = np.exp(outputs(networks)[0][choice]) / ratio
    sample, losses, optimisers = (
        workspaces[0]["samples"][0],
        Loss.zeros(),
        network.Optimiser.zeros(),
    )
    fill(sample, choice=choice, probability=before, advantage=advantage, targets=list(targets))
    # With half a minibatch there is no step, and the gradients stay.
    fill(losses[0], clip_range=CLIP, entropy_weight=ENTROPY, barrier_weight=BARRIER, minibatch=2)
    fill(losses[0], value_weights=list(VALUE_WEIGHTS))
    update(networks, workspaces, optimisers, np.zeros(1, np.int64), losses)
    gradients = 2 * optimisers[0]["gradients"]["of"][: len(rows)]

    # Each matrix, and the features' rows in as many groups.
    groups = [*np.split(np.arange(BIASES), 13), *np.array_split(np.arange(BIASES, len(rows)), 13)]
    for group in groups:
        direction = np.zeros_like(rows)
        direction[group] = gradients[group] + chance.normal(
            0, gradients[group].std(), (len(group), 64)
        )
        direction /= np.linalg.norm(direction)
        kept, ends = rows.copy(), []
        for sign in (1, -1):
            rows[:] = kept + sign * NUDGE * direction
            ends.append(loss_of(networks, choice, before, advantage, targets))
        rows[:] = kept
        slope = (ends[0] - ends[1]) / (2 * NUDGE)
        assert slope == pytest.approx((gradients * direction).sum(), rel=0.03, abs=1e-3)
        assert slope > 2e-3


def test_a_return_mixes_what_followed_with_what_was_expected():
    """Two seats take turns: rows 0 and 2 are one's decisions, and 3 and 4 are the ends."""
    values = np.repeat(np.array([0.1, 0.2, 0.4, 1.0, -1.0])[:, None], HEADS, axis=1)
    returns = np.empty_like(values)
    lambda_returns(values, np.array([2, 4, 3, -1, -1]), 0.75, returns)
    assert returns[:, 0] == pytest.approx([0.75 * 1 + 0.25 * 0.4, -1, 1, 1, -1])
