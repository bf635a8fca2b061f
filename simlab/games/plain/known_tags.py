"""Lists the tags that a game can show."""

from simlab.games.plain.game_settings import card_names
from simlab.games.plain.protocol import Table, random_game

_MOST_GAMES, _MOST_MOVES = 200, 20_000


def known_tags(blank: Table) -> list[str]:
    """The names in its card lists, and then the others that some seeded random games offer."""
    cards = card_names(blank.settings)
    return cards + sorted(tags_seen(blank).difference(cards))


def tags_seen(blank: Table) -> set[str]:
    seen: set[str] = set()
    if not blank.members.has_tags:
        return seen
    moves = 0
    for deal in range(_MOST_GAMES):
        for table in random_game(blank, deal, _MOST_MOVES - moves):
            for option in table.options:
                seen |= table.members.tags(table.game, option)
            moves += 1
    return seen
