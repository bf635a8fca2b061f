"""The chooser in plain Python, on a single decision whose options are their own tags."""

import math
from collections import Counter
from types import SimpleNamespace

import pytest

from simlab.engine.bots import Bot, Mind
from simlab.engine.chooser import FAILED, make_chooser
from simlab.engine.python_runtime import PYTHON
from simlab.engine.turns import TurnRules

A, B, C, D = OPTIONS = (1, 2, 4, 8)
RULES = TurnRules(PYTHON, *[None] * (len(TurnRules._fields) - 1))._replace(
    options=lambda state: len(OPTIONS),
    option=lambda state, index: OPTIONS[index],
    tags=lambda state, option: option,
    view=lambda state, seat: f"what seat {seat} sees",
    luck=lambda state, seat: state,
)
DRAWS = 2000


def chooses(policy=None, thinker=None, explains=False, **dials):
    """How often each option is taken, and the mind after the last choice."""
    bot, mind, luck = Bot.in_python(), Mind.in_python(), SimpleNamespace()
    vars(bot).update(dials)
    bot.policy.function, bot.thinker.function = policy, thinker
    mind.seat, mind.explains = 1, explains
    PYTHON.start(luck, 5)
    choices = Counter(make_chooser(RULES).choose(luck, bot, mind) for _ in range(DRAWS))
    shares = {n if n == FAILED else OPTIONS[n]: count / DRAWS for n, count in choices.items()}
    return shares, mind


def liking(*values):
    return lambda view, option: values[OPTIONS.index(option)]


def about(shares):
    return pytest.approx(shares, abs=0.04)


def test_the_best_option_is_taken_though_all_are_bad():
    assert chooses(liking(-3, -1, -2, -math.inf))[0] == {B: 1}


@pytest.mark.parametrize("best", [7, math.inf])
def test_ties_are_broken_evenly(best):
    assert chooses(liking(1, best, 1, best))[0] == about({B: 0.5, D: 0.5})


def test_a_policy_is_shown_its_own_view_and_no_forbidden_option():
    shown = set()

    def policy(view, option):
        shown.add((view, option))
        return option

    assert chooses(policy, forbidden=B | D)[0] == {C: 1}
    assert shown == {("what seat 1 sees", A), ("what seat 1 sees", C)}


def test_a_forbidden_option_loses_even_to_the_worst():
    assert chooses(lambda *_: -math.inf, forbidden=A | B | D)[0] == {C: 1}


def test_a_seat_that_is_forbidden_everything_takes_its_best():
    assert chooses(liking(1, 2, 4, 3), forbidden=A | B | C | D)[0] == {C: 1}


def test_a_mistake_is_any_allowed_option():
    policy = liking(9, 0, 0, 0)
    assert chooses(policy, mistakes=0.4)[0] == about({A: 0.7, B: 0.1, C: 0.1, D: 0.1})
    assert chooses(policy, mistakes=0.4, forbidden=B | C)[0] == about({A: 0.8, D: 0.2})


def test_a_replay_makes_the_same_mistakes_and_shows_no_stale_values():
    policy = liking(9, 0, 0, 0)
    assert chooses(policy, mistakes=0.4, explains=True)[0] == chooses(policy, mistakes=0.4)[0]
    _, mind = chooses(policy, mistakes=1, explains=True)
    assert mind.slipped and mind.values == {0: 0, 1: 0, 2: 0, 3: 0}


def test_a_thinker_revalues_what_the_policy_valued():
    def contrary(state, mind):
        for index in range(len(OPTIONS)):
            mind.values[index] *= -1
        return 0.0

    assert chooses(liking(1, 2, 3, 4), contrary, forbidden=A)[0] == {B: 1}


def test_a_value_that_is_no_number_is_a_failure():
    assert chooses(liking(1, math.nan, 3, 4))[0] == {FAILED: 1}
    assert chooses(liking(1, 2, 3, 4), lambda *_: math.nan)[0] == {FAILED: 1}


def test_a_required_option_is_taken_if_it_is_allowed():
    policy = liking(4, 3, 2, 1)
    assert chooses(policy, required=C | D)[0] == {C: 1}
    assert chooses(policy, required=C | D, mistakes=1)[0] == about({C: 0.5, D: 0.5})
    assert chooses(policy, required=D, forbidden=D)[0] == {A: 1}


def test_an_order_for_once_ends_when_it_is_obeyed():
    bot, mind, luck = Bot.in_python(), Mind.in_python(), SimpleNamespace()
    bot.policy.function, mind.pending[0] = liking(4, 3, 2, 1), B | D
    assert [OPTIONS[make_chooser(RULES).choose(luck, bot, mind)] for _ in range(3)] == [B, D, A]
