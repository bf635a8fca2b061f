"""Reads off a card list which numbers make a card used, and so what a dead card lacks.

A learner shuns a card that it knows to be dead even after a change, so trying changes with it
would tell nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special

from simlab.engine.game import ListedCard
from simlab.engine.settings import is_number

_SHRINKAGE = 0.3
_RAREST = 0.01


def likeliest_change(
    dead: ListedCard, cards: Sequence[ListedCard], rates: Mapping[str, float], cost_key: str
) -> tuple[str, float] | None:
    """The heading and value that should make it as much used as the middle card.

    It stays within what other cards have in that column, and is the smallest such change.
    """
    cards = [card for card in cards if card.list_name == dead.list_name and card.name in rates]
    headings = [
        heading
        for heading in dead.cell_keys
        if all(is_number(card.cells.get(heading)) for card in cards)
        if len({card.cells[heading] for card in cards}) > 1
    ]
    if not headings or dead not in cards:
        return None
    cells = np.array([[card.cells[heading] for heading in headings] for card in cards], float)
    appeal = special.logit(np.clip([rates[card.name] for card in cards], _RAREST, 1 - _RAREST))
    slopes, own = _slopes(cells, appeal), cards.index(dead)
    is_cost = np.array([dead.cell_keys[heading] == cost_key for heading in headings])
    if (slopes[is_cost] > 0).any():  # dear cards are better ones: no price attracts in itself
        slopes[is_cost], slopes[~is_cost] = 0, _slopes(cells[:, ~is_cost], appeal)
    lacking, changes = np.median(appeal) - appeal[own], []
    for heading, column, slope in zip(headings, cells.T, slopes, strict=True):
        if slope:
            value = np.clip(column[own] + lacking / slope, column.min(), column.max())
            value = round(value) if all(column == column.round()) else float(f"{value:.3g}")
            shortfall = max(0, 1 - (value - column[own]) * slope / lacking)
            distance = abs(value - column[own]) / np.ptp(column)
            changes += [(round(shortfall, 1), distance, heading, value)] if distance else []
    return min(changes)[2:] if changes else None


def _slopes(cells: Any, appeal: Any) -> Any:
    """By ridge regression, since a short list may have nearly as many columns as cards."""
    spreads = cells.std(axis=0)
    scaled = (cells - cells.mean(axis=0)) / spreads
    ridge = scaled.T @ scaled + _SHRINKAGE * np.eye(len(spreads))
    return np.linalg.solve(ridge, scaled.T @ (appeal - appeal.mean())) / spreads
