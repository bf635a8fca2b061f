"""The cures that a card's own row offers: its costs, its other numbers and its copies."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import special

from simlab.engine.game import Game, ListedCard
from simlab.engine.settings import is_number, show
from simlab.engine.setup import Setup
from simlab.stats.regression import ridge_slopes
from simlab.studies.cards.hypotheses import DeadCard, OutlyingCard, Price
from simlab.studies.cures import Lever, distinct_values
from simlab.studies.hypothesis import Tested
from simlab.studies.search import Change

#: Rises of a cost, in steps, of which this many span the list's costs.
_RISES, _STEPS_IN_THE_COSTS = (1, 2, 3, 4, 6), 6
_LESS, _MORE = (0.75, 0.6, 0.45, 0.25, 0), (1.5, 2, 3, 4)
_NO_RULE = ("family", "staple")
_RAREST = 0.01


def card_levers(game: Game, problem: Tested, setup: Setup, costs_only: bool = False) -> list[Lever]:
    """The most fitting come first. A number may be a drawback, and so move the wrong way."""
    hypothesis, listed = problem.hypothesis, game.cards(setup)
    card = next((card for card in listed if card.name == hypothesis.subject), None)
    if card is None or not isinstance(hypothesis, OutlyingCard | DeadCard):
        return []
    fellows = [other for other in listed if other.list_name == card.list_name and other.copies]
    costs = next(one.costs for one in game.studied_cards(setup) if one.name == card.name)
    headings = [heading for heading in _numeric(card, fellows) if heading not in costs]
    is_weak = isinstance(hypothesis, DeadCard) or hypothesis.side < 0
    levers = list(_cost_levers(problem, card, fellows, costs, is_weak))
    if costs_only:
        return list(filter(None, levers))
    oddness = _oddness(card, fellows)
    for heading in sorted(headings, key=lambda own: oddness.get(own, 0) * (1 if is_weak else -1)):
        now = _number(card, heading)
        values = [now * factor for factor in (_MORE if is_weak else _LESS)]
        highest = max((_number(one, heading) for one in fellows if one is not card), default=now)
        if not is_weak and 0 < highest < now * _LESS[-2]:  # far beyond all others, as by a typo
            values = [*values[1:], highest]
        levers.append([_in_its_row(card, heading, value) for value in distinct_values(now, values)])
    if isinstance(hypothesis, DeadCard):
        rates = {name: rate.value for name, rate in problem.sample.use_rates.items()}
        change = likeliest_change(card, fellows, rates, list(costs))
        levers.insert(0, [_in_its_row(card, *change)] if change else [])
    elif not is_weak:
        fewer = distinct_values(card.copies, (max(1, card.copies * factor) for factor in _LESS))
        words = f"cut the copies of {card.name} from {card.copies} to "
        levers.append([Change({card.copies_key: copies}, f"{words}{copies}") for copies in fewer])
    return list(filter(None, levers))


def _number(card: ListedCard, heading: str) -> float:
    value = card.cells.get(heading, 0)
    return value if isinstance(value, int | float) else 0


def _numeric(card: ListedCard, fellows: Sequence[ListedCard]) -> list[str]:
    return [
        heading
        for heading in card.cell_keys
        if heading not in _NO_RULE
        if all(is_number(other.cells.get(heading, 0)) for other in fellows)
    ]


def _cost_levers(
    problem: Tested,
    card: ListedCard,
    fellows: Sequence[ListedCard],
    costs: Mapping[str, float],
    is_weak: bool,
) -> Iterator[Lever]:
    """Of its highest cost. A gift feels no price, so its cure is read off the curve."""
    if not (headings := [heading for heading in costs if heading in card.cell_keys]):
        return
    heading, hypothesis = max(headings, key=costs.__getitem__), problem.hypothesis
    now, column = costs[heading], [_number(other, heading) for other in fellows]
    if isinstance(hypothesis, OutlyingCard) and card.cell_keys[heading] in hypothesis.prices:
        slope = Price(*hypothesis.prices[card.cell_keys[heading]]).slope
        shift = hypothesis.side * problem.finding.effect.value / slope if slope > 0 else 0
        values = [max(min(0, *column), now + (round(shift) if isinstance(now, int) else shift))]
    elif is_weak:
        values = [now * factor for factor in _LESS]
    else:
        step = (max(column) - min(column) or _STEPS_IN_THE_COSTS) / _STEPS_IN_THE_COSTS
        step = max(1, round(step)) if isinstance(now, int) else step
        values = [now + rise * step for rise in _RISES]
    yield [_in_its_row(card, heading, value) for value in distinct_values(now, values)]


def _in_its_row(card: ListedCard, heading: str, value: float) -> Change:
    words = f"change {card.name}'s {heading} from {show(card.cells[heading])} to {show(value)}"
    return Change({card.cell_keys[heading]: value}, words)


def _varying(card: ListedCard, cards: Sequence[ListedCard]) -> tuple[list[str], np.ndarray]:
    """The columns of numbers in which those cards differ, and their cells."""
    headings = _numeric(card, cards)
    headings = [h for h in headings if len({_number(other, h) for other in cards}) > 1]
    cells = [[_number(other, heading) for heading in headings] for other in cards]
    return headings, np.array(cells, float)


def _oddness(card: ListedCard, fellows: Sequence[ListedCard]) -> dict[str, float]:
    """How far each of its numbers exceeds what its others suggest, in the list's usual errors."""
    headings, cells = _varying(card, fellows)
    found = {}
    for place, heading in enumerate(headings):
        others, errors = np.delete(cells, place, axis=1), cells[:, place] - cells[:, place].mean()
        if others.size:
            errors = errors - (others - others.mean(axis=0)) @ ridge_slopes(others, errors)
        found[heading] = round(float(errors[fellows.index(card)] / (errors.std() or 1)), 6)
    return found


def likeliest_change(
    dead: ListedCard,
    fellows: Sequence[ListedCard],
    rates: Mapping[str, float],
    costs: Sequence[str],
) -> tuple[str, float] | None:
    """The heading and value that should make it as much used as the middle card.

    A learner shuns a card that it knows to be dead even after a change, so trying changes would
    tell nothing. This is the smallest that stays within what other cards have in that column.
    """
    cards = [card for card in fellows if card.name in rates]
    headings, cells = _varying(dead, cards)
    if not headings or dead not in cards:
        return None
    appeal = special.logit(np.clip([rates[card.name] for card in cards], _RAREST, 1 - _RAREST))
    slopes, own, is_cost = ridge_slopes(cells, appeal), cards.index(dead), np.isin(headings, costs)
    if (slopes[is_cost] > 0).any():  # dear cards are better ones: no price attracts in itself
        slopes[is_cost], slopes[~is_cost] = 0, ridge_slopes(cells[:, ~is_cost], appeal)
    lacking, changes = np.median(appeal) - appeal[own], []
    for heading, column, slope in zip(headings, cells.T, slopes, strict=True):
        if slope and lacking > 0:
            value = np.clip(column[own] + lacking / slope, column.min(), column.max())
            value = round(value) if all(column == column.round()) else float(f"{value:.3g}")
            shortfall = max(0, 1 - (value - column[own]) * slope / lacking)
            distance = abs(value - column[own]) / np.ptp(column)
            changes += [(round(shortfall, 1), distance, heading, value)] if distance else []
    return min(changes)[2:] if changes else None
