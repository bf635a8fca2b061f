"""A game of one's own is refused quickly where it has too many options or features."""

import pytest

from simlab import SimlabError
from simlab.adapters.plain.crowded_views import FEATURES_THAT_FIT
from simlab.experiment.files import make_experiment
from simlab.pipeline.planning import make_plan

GAME = """
import itertools
from simlab import TurnGame

class Wide(TurnGame):
    name = "wide"
    player_counts = (2,)

    def __init__(self, players, settings, chance): self.moves = 0
    def seat_to_move(self): return self.moves % 2
    def options(self): return {options}
    def view(self, seat): return self.moves
    def play(self, option): self.moves += 1
    def winners(self): return [0] if self.moves > 1 else None
    def {method}(self, seat): return [place % 9 + 0.5 for place in range({numbers})]
"""


def written(folder, options="[1, 2]", method="view", numbers=1):
    (path := folder / "wide.py").write_text(GAME.format(**locals()))
    return str(path)


def caveats(path, policy="learned"):
    plan = make_plan(make_experiment(path, {"policies": [policy]}))
    return " ".join(plan.games["wide"].caveats)


@pytest.mark.parametrize("options", ["itertools.count()", "range(10**30)", "[0] * 100_001"])
def test_too_many_options_are_refused(options, play, tmp_path):
    with pytest.raises(SimlabError, match="the limit of 100,000 for one move"):
        play(written(tmp_path, options), policies=["random"], games=1)


def test_too_many_features_are_refused_only_for_a_learner(tmp_path):
    path = written(tmp_path, method="features", numbers=1500)
    assert "inputs" not in caveats(path, "random")
    with pytest.raises(SimlabError, match="the limit of 12,000 inputs"):
        caveats(path)


def test_the_features_that_are_said_to_fit_do(tmp_path):
    assert "inputs" not in caveats(written(tmp_path, method="features", numbers=FEATURES_THAT_FIT))


def test_a_view_that_is_too_large_is_owned_up_to(tmp_path):
    assert "learners do not see its end" in caveats(written(tmp_path, numbers=1500))
