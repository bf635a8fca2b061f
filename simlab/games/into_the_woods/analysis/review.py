"""What a review may try as a cure in Into the Woods."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from simlab.engine.setup import Setup
from simlab.games.into_the_woods.components import stored_recipes
from simlab.prose import counted, listed
from simlab.studies.cards.hypotheses import DEAD, OVERPOWERED
from simlab.studies.cures import Lever
from simlab.studies.hypothesis import Hypothesis
from simlab.studies.review.hooks import ReviewHooks
from simlab.studies.review.levers import with_house_rule
from simlab.studies.search import Change

_FOR_CARDS = {OVERPOWERED: ("played: back {} me",), DEAD: ("played: draw {}", "always: storage {}")}


def _levers(problem: Hypothesis, setup: Setup, folder: Path) -> Iterator[Lever]:
    if problem.topic == "seat":
        yield from _for_seats(problem, setup)
    elif problem.topic == "character":
        yield _for_characters(problem, setup)
    for rule in _FOR_CARDS.get(problem.topic, ()):
        yield with_house_rule(setup, "card", [problem.subject], [rule.format(n) for n in (1, 2, 3)])


def _behind(problem: Hypothesis, everyone: Sequence[str]) -> list[str]:
    is_ahead = getattr(problem, "direction", 1) > 0
    return [name for name in everyone if (name != problem.subject) == is_ahead]


def _for_seats(problem: Hypothesis, setup: Setup) -> Iterator[Lever]:
    """Finishing the round is not tried: learners that have not trained for it shun the village."""
    behind = _behind(problem, [str(seat) for seat in range(1, setup.players + 1)])
    # Seats that move later lag further, so they are helped first, and the last the most.
    alike = [dict.fromkeys(behind[-count:], 1) for count in range(1, len(behind) + 1)]
    graded = [{**amounts, behind[-1]: 2} for amounts in alike[1:]]
    steps = sorted([*alike, *graded, dict.fromkeys(behind, 2)], key=lambda own: sum(own.values()))
    for name, noun in (("head_start", "step"), ("extra_cards", "card")):
        yield [_start(setup, amounts, name, noun) for amounts in steps]


def _start(setup: Setup, amounts: Mapping[str, int], name: str, noun: str) -> Change:
    keys = {f"seat.{seat}.{name}": amount for seat, amount in amounts.items()}
    parts = []
    for amount in sorted(set(amounts.values())):
        seats = [seat for seat in amounts if amounts[seat] == amount]
        who = f"seat{'s' * (len(seats) > 1)} {listed(seats)}"
        parts.append(f"{who} with {counted(amount, f'more {noun}')}")
    change = {key: setup.settings[key] + amount for key, amount in keys.items()}
    return Change(change, f"start {', and '.join(parts)}")


def _for_characters(problem: Hypothesis, setup: Setup) -> Lever:
    names = [recipe.character for recipe in stored_recipes(setup.components["recipes"])]
    rules = [f"setup: forward {steps}" for steps in (1, 2, 4, 6)]
    return with_house_rule(setup, "character", _behind(problem, names), rules)


HOOKS = ReviewHooks(
    settings=(
        *("rules.board_length", "rules.ingredients_needed", "rules.level_one_target"),
        *("rules.cards_per_square", "rules.hand_limit_1", "rules.exact_stop"),
    ),
    levers=_levers,
)
