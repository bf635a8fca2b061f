"""Trains a learner of a plain game for a moment, and seats it."""

from dataclasses import replace

from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.players.phases import Phase
from simlab.players.ppo.training import train_stage
from simlab.players.weights import pack


def set_up(game, players, policies=("learned",), settings=None):
    setups = Setups(Part(game=str(game), policies=list(policies), set=settings or {}))
    return setups.game, setups.make({"players": players})


def learner(game, counts, variants=({},), work=0.3, start=None, against=None, **phase):
    """`work` is a share of one stage."""
    made = [set_up(game, n, [against or "random"], one) for n in counts for one in variants]
    rules, setups = made[0][0], [setup for _, setup in made]
    rivals = setups[0].lineup if against else ()
    return train_stage(rules, start, setups, 1, 0, 1, Phase(work=work, against=rivals, **phase))


def trained(game, players, *variants, **keys):
    return pack([learner(game, [players], *variants, **keys)])


def seated(weights, game, players, rivals=(), settings=None):
    """An engine whose first policy is `learned`, with those weights."""
    rules, setup = set_up(game, players, ["learned", *rivals], settings)
    lineup = (replace(setup.lineup[0], weights=weights), *setup.lineup[1:])
    return rules.engine(replace(setup, lineup=lineup))
