"""What a review may try as a cure in Into the Woods, and how it tells a dead card."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from simlab.engine.setup import Setup
from simlab.games.into_the_woods.components import stored_recipes
from simlab.prose import counted, listed
from simlab.stats.measures import Measure, where
from simlab.studies.cards.findings import DEAD, OVERPOWERED
from simlab.studies.review.hints import Hints
from simlab.studies.review.levers import with_house_rule
from simlab.studies.review.probe import Dose, Lever, Probe

_USES = ("moved_with", "drank", "stored")
_USED = Measure(
    "used",
    "Played or stored, and not thrown away",
    "cards",
    lambda rows: where(rows["event"].isin([*_USES, "discarded"]), rows["event"].isin(_USES)),
    ("card",),
)
_FOR_CARDS = {OVERPOWERED: ("played: back {} me",), DEAD: ("played: draw {}", "always: storage {}")}


def _levers(probe: Probe, setup: Setup, folder: Path) -> Iterator[Lever]:
    if probe.topic == "seat":
        yield from _for_seats(probe, setup)
    elif probe.topic == "character":
        yield _for_characters(probe, setup)
    for rule in _FOR_CARDS.get(probe.topic, ()):
        yield with_house_rule(setup, "card", [probe.subject], [rule.format(n) for n in (1, 2, 3)])


def _behind(probe: Probe, everyone: Sequence[str]) -> list[str]:
    is_ahead = getattr(probe, "direction", 1) > 0
    return [name for name in everyone if (name != probe.subject) == is_ahead]


def _for_seats(probe: Probe, setup: Setup) -> Iterator[Lever]:
    """Finishing the round is not tried: learners that have not trained for it shun the village."""
    behind = _behind(probe, [str(seat) for seat in range(1, setup.players + 1)])
    # Seats that move later lag further, so they are helped first, and the last the most.
    alike = [dict.fromkeys(behind[-count:], 1) for count in range(1, len(behind) + 1)]
    graded = [{**amounts, behind[-1]: 2} for amounts in alike[1:]]
    doses = sorted([*alike, *graded, dict.fromkeys(behind, 2)], key=lambda own: sum(own.values()))
    for name, noun in (("head_start", "step"), ("extra_cards", "card")):
        yield [_start(setup, amounts, name, noun) for amounts in doses]


def _start(setup: Setup, amounts: Mapping[str, int], name: str, noun: str) -> Dose:
    keys = {f"seat.{seat}.{name}": amount for seat, amount in amounts.items()}
    parts = []
    for amount in sorted(set(amounts.values())):
        seats = [seat for seat in amounts if amounts[seat] == amount]
        who = f"seat{'s' * (len(seats) > 1)} {listed(seats)}"
        parts.append(f"{who} with {counted(amount, f'more {noun}')}")
    change = {key: setup.settings[key] + amount for key, amount in keys.items()}
    return Dose(change, f"start {', and '.join(parts)}")


def _for_characters(probe: Probe, setup: Setup) -> Lever:
    names = [recipe.character for recipe in stored_recipes(setup.components["recipes"])]
    rules = [f"setup: forward {steps}" for steps in (1, 2, 4, 6)]
    return with_house_rule(setup, "character", _behind(probe, names), rules)


HINTS = Hints(
    use=_USED,
    use_in_words="{card} is played or stored, and not thrown away, {share} of the time",
    settings=(
        *("rules.board_length", "rules.ingredients_needed", "rules.level_one_target"),
        *("rules.cards_per_square", "rules.hand_limit_1", "rules.exact_stop"),
    ),
    levers=_levers,
)
