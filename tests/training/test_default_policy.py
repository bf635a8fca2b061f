"""Into the Woods is played by `learned`, unless a request names another policy."""

import pytest

from simlab import SimlabError
from simlab.experiment.files import make_experiment
from simlab.pipeline.planning import make_plan

GOALS = {"rounds": "5..9"}


def playing(**keys):
    plan = make_plan(make_experiment("into-the-woods", keys))
    return {policy.name for arm in plan.arms for policy in arm.setup.lineup}


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"set": {"policy.all.mistakes": 0.1}},
        {"compare": {"policy.all.max_level": 2}},
        {"sweep": {"policy.learned.look": "0,1"}},
    ],
)
def test_the_default_is_learned(keys):
    assert playing(**keys) == {"learned"}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"set": {"policy.adaptive.mistakes": 0.1}}, "a policy that plays: learned"),
        ({"set": {"Policy.All.Theft": 1}, "cards": {"only": "potion"}}, "the policy 'learned'"),
        ({"sweep": {"policy": {"adaptive": {"level": "1..2"}}}}, "a policy that plays: learned"),
        ({"tune": {"move": {"policy.all.theft": "0..2"}, "goals": GOALS}}, "the policy 'learned'"),
    ],
)
def test_a_dial_of_the_planner_is_refused_unless_it_plays(keys, said):
    with pytest.raises(SimlabError, match=said):
        playing(**keys)
    assert playing(policies="adaptive", **keys) == {"adaptive"}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"set": {"policy.all.doubt": 0.5}}, "do nothing for 'learned'"),
        ({"compare": {"policy.all.rollouts": 2}}, "do nothing for 'learned'"),
        ({"policy": {"adaptive": {"like": "thief"}}}, "'adaptive' is defined, but is not in"),
    ],
)
def test_what_only_the_planner_would_heed_draws_a_caveat(keys, said):
    def caveats(**more):
        plan = make_plan(make_experiment("into-the-woods", keys | more))
        return " ".join(plan.games["into-the-woods"].caveats)

    assert said in caveats() and said not in caveats(policies="adaptive")
