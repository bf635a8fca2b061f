"""Whether a game shows a learner more than it has room for, which would pass for poor play."""

import random

from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER
from simlab.games.plain.game_settings import listed_cards
from simlab.games.plain.protocol import RULES, Table, deal_with
from simlab.players.ppo.encoder import Encoder
from simlab.players.ppo.tokens import MAX_TOKENS_OF_A_VIEW, TOKEN

#: A number in a list makes up to eleven inputs.
FEATURES_THAT_FIT = 1000
_MOVES_TRIED, _MOVES_BETWEEN_LOOKS = 100, 10


def is_crowded(blank: Table) -> bool:
    """Judged by the beginning of one random game."""
    table, picks, members = deal_with(blank, Chance(0, 0)), random.Random(0), blank.members
    encoder = Encoder(len(blank.seats), listed_cards(blank.settings))
    for move in range(_MOVES_TRIED):
        if (seat := RULES.to_move(table)) == OVER:
            break
        if move % _MOVES_BETWEEN_LOOKS == 0:
            tokens = encoder.encode(members.observe(table.game, seat), seat, ())
            if len(tokens) > MAX_TOKENS_OF_A_VIEW * TOKEN.itemsize:
                return True
        RULES.play(table, picks.choice(table.options))
    return False
