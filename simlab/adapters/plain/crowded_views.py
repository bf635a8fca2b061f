"""Whether a game shows a learner more than it has room for, which would pass for poor play."""

from simlab.adapters.plain.game_settings import listed_cards
from simlab.adapters.plain.protocol import Table, random_game
from simlab.players.ppo.encoder import Encoder
from simlab.players.ppo.tokens import MAX_TOKENS_OF_A_VIEW, TOKEN

#: A number in a list makes up to eleven inputs.
FEATURES_THAT_FIT = 1000
_MOVES_TRIED, _MOVES_BETWEEN_LOOKS = 100, 10


def is_crowded(blank: Table) -> bool:
    """Judged by the beginning of one random game."""
    encoder = Encoder(len(blank.seats), listed_cards(blank.settings))
    for table in random_game(blank, 0, _MOVES_TRIED):
        if table.moves % _MOVES_BETWEEN_LOOKS == 0:
            tokens = encoder.encode(blank.members.observe(table.game, table.seat), table.seat, ())
            if len(tokens) > MAX_TOKENS_OF_A_VIEW * TOKEN.itemsize:
                return True
    return False
