"""The cures that a review may try: the game's own, a card's row, and its settings."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from simlab.engine.game import Game
from simlab.engine.house_rules import house_rule_key
from simlab.engine.settings import Setting, show
from simlab.engine.setup import Setup
from simlab.prose import listed
from simlab.studies.cards.levers import card_levers
from simlab.studies.cures import Lever, distinct_values
from simlab.studies.hypothesis import Tested
from simlab.studies.review.hooks import hooks_of
from simlab.studies.search import Change

#: A setting moves by so many steps, each a fifth of its value, or 1.
_STEPS, _SHARE_IN_A_STEP = (1, 2, 3, 5), 0.2
_NO_RULES = ("study.", "components.", "card.", "copies.")
_MOST_LEVERS = 16


def levers_for(game: Game, folder: Path, problem: Tested, setup: Setup) -> list[Lever]:
    """The most fitting come first."""
    hypothesis = problem.hypothesis
    levers = [*hooks_of(game.name).levers(hypothesis, setup, folder)]
    levers += card_levers(game, problem, setup)
    if not (levers and hypothesis.is_about_a_component):
        levers += _setting_levers(hypothesis.topic, game, setup)
    return [lever for lever in levers if lever][:_MOST_LEVERS]


def with_house_rule(setup: Setup, kind: str, owners: list[str], rules: Iterable[str]) -> Lever:
    """A change for each rule, on top of what those cards or characters have already."""
    keys = [house_rule_key(kind, owner) for owner in owners]
    return [
        Change(
            {key: "; ".join(filter(None, [setup.settings[key], rule])) for key in keys},
            f"give {listed(owners)} the rule '{rule}'",
        )
        for rule in rules
    ]


def _setting_levers(topic: str, game: Game, setup: Setup) -> Iterator[Lever]:
    allowed = hooks_of(game.name).settings
    settings = [
        setting
        for setting in game.settings(setup.components)
        if setting.key in setup.settings
        if (not setting.key.startswith(_NO_RULES) if allowed is None else setting.key in allowed)
    ]
    settings.sort(key=lambda setting: topic not in setting.key)
    for setting in settings:
        now = setup.settings[setting.key]
        for values in _other_values(setting, now):
            words = f"change {setting.key} from {show(now)} to "
            yield [Change({setting.key: value}, words + show(value)) for value in values]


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
            yield distinct_values(now, (min(setting.high, max(setting.low, v)) for v in values))
    else:
        yield from ([choice] for choice in setting.choices if choice != now)
