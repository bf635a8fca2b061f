"""The cures that any game offers: its settings, and the cells of a card."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from simlab.engine.game import Game, ListedCard
from simlab.engine.house_rules import house_rule_key
from simlab.engine.settings import Setting, is_number, show
from simlab.engine.setup import Setup
from simlab.prose import listed
from simlab.studies.cards.findings import DEAD, OVERPOWERED
from simlab.studies.review.appeal import likeliest_change
from simlab.studies.review.checks.cards import cards_of, use_rates
from simlab.studies.review.hints import hints_of
from simlab.studies.review.probe import Dose, Lever, Probe
from simlab.studies.review.sitting import Sitting

#: Doses, in steps of a fifth of the value, or of 1.
_STEPS, _SHARE_IN_A_STEP = (1, 2, 3, 5), 0.2
_DEARER_STEPS, _STEPS_IN_THE_COSTS = (1, 2, 4, 6), 6
_LESS, _MORE = (0.75, 0.6, 0.45, 0.25, 0), (1.5, 2, 3, 4)
_NO_RULES = ("study.", "components.", "card.", "copies.")
_MOST_LEVERS = 16


def levers_for(probe: Probe, seen: Sitting, game: Game, setup: Setup, folder: Path) -> list[Lever]:
    """The most fitting come first."""
    levers = list(hints_of(game.name).levers(probe, setup, folder))
    if probe.topic == DEAD and (lever := _like_the_used_cards(game, seen, probe.subject)):
        levers.append(lever)
    if probe.topic in (OVERPOWERED, DEAD):
        cards = (card for card in game.cards(setup) if card.name == probe.subject)
        levers += [lever for card in cards for lever in _card_levers(probe, game, setup, card)]
    if not (levers and probe.is_about_a_component):
        levers += _setting_levers(probe, game, setup)
    return [lever for lever in levers if lever][:_MOST_LEVERS]


def with_house_rule(setup: Setup, kind: str, owners: list[str], rules: Iterable[str]) -> Lever:
    """A dose for each rule, on top of what those cards or characters have already."""
    keys = [house_rule_key(kind, owner) for owner in owners]
    return [
        Dose(
            {key: "; ".join(filter(None, [setup.settings[key], rule])) for key in keys},
            f"give {listed(owners)} the rule '{rule}'",
        )
        for rule in rules
    ]


def _setting_levers(probe: Probe, game: Game, setup: Setup) -> Iterator[Lever]:
    allowed = hints_of(game.name).settings
    settings = [
        setting
        for setting in game.settings(setup.components)
        if setting.key in setup.settings
        if (not setting.key.startswith(_NO_RULES) if allowed is None else setting.key in allowed)
    ]
    settings.sort(key=lambda setting: probe.topic not in setting.key)
    for setting in settings:
        now = setup.settings[setting.key]
        for values in _other_values(setting, now):
            words = f"change {setting.key} from {show(now)} to "
            yield [Dose({setting.key: value}, words + show(value)) for value in values]


def _other_values(setting: Setting, now: object) -> Iterator[Sequence[object]]:
    if isinstance(now, bool):
        yield [not now]
    elif isinstance(now, int | float):
        step = _SHARE_IN_A_STEP * abs(now) or min(1, (setting.high - setting.low) / 10)
        step = max(1, round(step)) if isinstance(now, int) else step
        for sign in (-1, 1):
            values = [now + sign * steps * step for steps in _STEPS]
            if sign * (float(setting.default) - now) > 0:
                values = [*values[:-1], float(setting.default)]
            yield _distinct(now, (min(setting.high, max(setting.low, v)) for v in values))
    else:
        yield from ([choice] for choice in setting.choices if choice != now)


def _distinct(now: float, values: Iterable[float]) -> list[float]:
    """Whole numbers stay whole. The nearest comes first."""
    if isinstance(now, int):
        tidy = {math.floor(v) if v < now else math.ceil(v) for v in values}
        return sorted(tidy - {now}, key=lambda value: abs(value - now))
    return sorted({float(f"{v:.3g}") for v in values} - {now}, key=lambda value: abs(value - now))


def _card_levers(probe: Probe, game: Game, setup: Setup, card: ListedCard) -> Iterator[Lever]:
    """A number in its row may be a drawback, and so move the wrong way. Play will tell."""
    studied = cards_of(game, setup)
    cost_key = next(one.cost_key for one in studied if one.name == card.name)
    costs = [one.cost for one in studied if one.cost is not None]
    is_dead = probe.topic == DEAD
    cells = {key: heading for heading, key in card.cell_keys.items()}
    for key in sorted(cells, key=lambda key: key != cost_key):
        now = setup.settings[key]
        if not is_number(now):
            continue
        if key == cost_key and not is_dead:
            step = max(costs) - min(costs) or _STEPS_IN_THE_COSTS
            step /= _STEPS_IN_THE_COSTS
            step = max(1, round(step)) if isinstance(now, int) else step
            values = [now + steps * step for steps in _DEARER_STEPS]
        else:
            values = [now * factor for factor in (_MORE if is_dead and key != cost_key else _LESS)]
        yield [_in_its_row(card, cells[key], value) for value in _distinct(now, values)]
    if not is_dead:
        fewer = _distinct(card.copies, (max(1, card.copies * factor) for factor in _LESS))
        words = f"cut the copies of {card.name} from {card.copies} to "
        yield [Dose({card.copies_key: copies}, f"{words}{copies}") for copies in fewer]


def _in_its_row(card: ListedCard, heading: str, value: float) -> Dose:
    words = f"change {card.name}'s {heading} from {show(card.cells[heading])} to {show(value)}"
    return Dose({card.cell_keys[heading]: value}, words)


def _like_the_used_cards(game: Game, sitting: Sitting, name: str) -> Lever:
    cards = game.cards(sitting.first_arm.setup)
    rates = {card: rate.value for card, rate in use_rates(sitting).items()}
    (cost_key,) = (c.cost_key for c in cards_of(game, sitting.first_arm.setup) if c.name == name)
    for dead in (card for card in cards if card.name == name):
        if change := likeliest_change(dead, cards, rates, cost_key):
            return [_in_its_row(dead, *change)]
    return []
