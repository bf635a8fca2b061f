"""Whether a game shows a learner more than it has room for, which would pass for poor play."""

import random

from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER
from simlab.games.plain.protocol import RULES, Table, deal_with
from simlab.players.brain import MAX_SHOWN
from simlab.players.view_reader import ViewReader
from simlab.players.vocabulary import ENTRY, Vocabulary

#: The rest is kept for the option.
MAX_INPUTS_OF_A_VIEW = MAX_SHOWN * 3 // 4
#: A number in a list makes up to six inputs.
FEATURES_THAT_FIT = 120
_MOVES_TRIED, _MOVES_BETWEEN_LOOKS = 100, 10


def is_crowded(blank: Table) -> bool:
    """Judged by the beginning of one random game."""
    table, picks, members = deal_with(blank, Chance(0, 0)), random.Random(0), blank.members
    reader = ViewReader(Vocabulary({}, grows=True))
    for move in range(_MOVES_TRIED):
        if (seat := RULES.to_move(table)) == OVER:
            break
        if move % _MOVES_BETWEEN_LOOKS == 0:
            game = table.game
            sight = members.features(game, seat) if members.has_features else game.view(seat)
            (inputs,) = reader.decision(sight, seat, 1, ())
            if len(inputs) > MAX_INPUTS_OF_A_VIEW * ENTRY.size:
                return True
        RULES.play(table, picks.choice(table.options))
    return False
