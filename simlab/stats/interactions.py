"""Screens all pairs of many things at once, for those whose effects do not add up."""

import math
import random
from typing import Any

import numpy as np

_NEGLIGIBLE = 1e-9


def covering_sets(things: int, size: int, meetings: int, most: int) -> list[tuple[int, ...]]:
    """Different sets of that size, in which all pairs meet about equally often."""
    needed = math.ceil(meetings * math.comb(things, 2) / math.comb(size, 2))
    needed = max(needed, 2 * things)  # with fewer, many pairs would be in the same sets
    met, chance = np.zeros((things, things)), random.Random(0)
    sets: dict[tuple[int, ...], None] = {}
    for _ in range(min(needed, most)):
        members: list[int] = []
        for _ in range(size):
            # A pair's first meeting counts most. The first member has the most still to meet.
            novelty = (0.25 ** (met[members] if members else met)).sum(axis=0)
            others = (thing for thing in range(things) if thing not in members)
            members.append(max(others, key=lambda thing: (novelty[thing], chance.random())))
        met[np.ix_(members, members)] += 1
        sets[tuple(sorted(members))] = None
    return list(sets)


def usual_interaction(held: Any, results: Any, weights: Any) -> float:
    """What any pair adds to its members' own effects. Rounded, to be alike on any processor."""
    sizes = held.sum(axis=1)
    model = np.column_stack([np.ones(len(held)), held, sizes * (sizes - 1) / 2])
    roots = np.sqrt(weights)
    return round(float(np.linalg.lstsq(model * roots[:, None], results * roots)[0][-1]), 9)


def strongest_interactions(
    held: Any, results: Any, weights: Any, count: int
) -> list[tuple[float, int, int]]:
    """Forward selection by weighted least squares, on top of every thing's own effect.

    `held` has a row per observation and a column per thing. Each pair comes with the share of
    the unexplained variation that it explains.
    """
    held = np.asarray(held, dtype=bool)
    model = np.column_stack([np.ones(len(held)), held])
    found: list[tuple[float, int, int]] = []
    for _ in range(count):
        inverse = np.linalg.pinv(model.T @ (weights[:, None] * model), hermitian=True)
        residuals = results - model @ (inverse @ (model.T @ (weights * results)))
        gains = np.zeros((held.shape[1], held.shape[1]))
        for first, rows in enumerate(held.T):
            both = held[rows] * weights[rows, None]
            shared = both.T @ model[rows]
            room = both.sum(axis=0) - ((shared @ inverse) * shared).sum(axis=1)
            is_new = room > _NEGLIGIBLE * weights.sum()
            gains[first] = np.where(is_new, both.T @ residuals[rows], 0) ** 2 / np.where(
                is_new, room, 1
            )
        # Rounded, so that a resumed study picks the same pairs on any processor.
        gains = np.round(gains / max(weights @ residuals**2, _NEGLIGIBLE), 9)
        gains[np.tril_indices_from(gains)] = -1
        for _, first, second in found:
            gains[first, second] = -1
        first, second = divmod(int(gains.argmax()), len(gains))
        found.append((float(gains[first, second]), first, second))
        model = np.column_stack([model, held[:, first] & held[:, second]])
    return found
