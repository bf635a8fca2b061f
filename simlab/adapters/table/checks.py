"""What `check` looks for in a table game, besides all that it does in any other."""

import random
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from unittest.mock import patch

from simlab.adapters.plain.answers import GAME_ERRORS
from simlab.adapters.plain.card import Card, attribute_name
from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.leaks import secret_of_play, secret_of_the_set_up
from simlab.adapters.plain.protocol import Table, deal_with, random_game
from simlab.adapters.table.redrawing import redraw_cards, redraw_values
from simlab.adapters.table.referee import Intervention
from simlab.adapters.table.turn_rules import TurnRules
from simlab.engine.turn_game import Chance
from simlab.errors import SimlabError

_DEALS, _MOST_MOVES = 4, 200
#: The first few decisions of a game are all tried, and then one in this many.
_TRIED_ONE_IN = 9
_MOVES_IMAGINED = 20
_MOST_GAMES_FOR_COLUMNS, _MOST_MOVES_FOR_COLUMNS = 100, 20_000
#: Columns that are for simlab or for people, and not for the rules.
_NOT_FOR_RULES = re.compile(
    r"name|staple|family|id|.*(text|note|comment|description|flavou?r|art|image|icon|file).*"
)


def check_secrets(blank: Table) -> list[str]:
    """Raises if a view or a choice shows a secret, and warns if only a copy keeps one."""
    for deal in range(_DEALS):
        for table in random_game(blank, deal, _MOST_MOVES):
            if table.moves < _TRIED_ONE_IN or table.moves % _TRIED_ONE_IN == deal:
                assert isinstance(table.game, TurnRules)
                _check_decision(table.game, deal, table.moves)
    return list(filter(None, [secret_in_copies(blank)]))


def _check_decision(rules: TurnRules, deal: int, moves: int) -> None:
    question = rules.question
    assert question
    seat, place = question.player.seat, f"in deal {deal}, after {moves} choices"
    real_view, real_options = _offer(rules, seat)
    for twin, cause in _twins(rules, seat, random.Random(moves)):
        view = options = None
        with suppress(*GAME_ERRORS):  # the rules hold a hidden card, as `secret_in_copies` finds
            view, options = _offer(twin, seat)
        if rules.referee.sealed and view not in (None, real_view):
            raise SimlabError(f"{place}, what seat {seat + 1} sees depends on {cause}")
        if view == real_view and options != real_options:
            raise SimlabError(
                f"{place}, the options of '{question.prompt}' for seat {seat + 1} depend on {cause}"
            )


def _offer(rules: TurnRules, seat: int) -> tuple[str | None, list[str]]:
    if rules.question is None or rules.seat_to_move() != seat:
        return None, []
    return contents(rules.view(seat)), sorted(map(contents, rules.options()))


def _twins(rules: TurnRules, seat: int, luck: random.Random) -> Iterator[tuple[TurnRules, str]]:
    """Games that the seat should not be able to tell from this one, and how they differ."""
    history, key = rules.referee.history, luck.getrandbits(60)
    if rules.referee.sealed:
        twin = rules.simlab_copy()
        with suppress(*GAME_ERRORS):
            twin.redraw(seat, luck)
            yield (
                twin,
                "a choice that another player makes at once with it. Within `at_once`, only "
                "collect the choices, and carry them out after it.",
            )
    elif history:
        hidden = [partial(redraw_cards, seat, key, ()), partial(redraw_values, seat, key)]
        yield (
            rules.with_history([*history[:-1], *map(Intervention, hidden), history[-1]]),
            "something that it cannot see. If it may, call `player.look_at(pile)` first.",
        )


def secret_in_copies(blank: Table) -> str:
    """Empty if a copy keeps nothing that its seat cannot know."""
    advice = (
        "A player that tries moves, such as `search`, would know it, so simlab will not choose "
        "one. Keep secrets in piles, `Dice` or a `Secret` with `among`. Move hidden cards only "
        "with `deal` and `move`, and read them only after the choice."
    )
    try:
        _play_on_copies(blank)
        secret = secret_of_the_set_up(blank) or secret_of_play(blank)
    except GAME_ERRORS as error:
        return f"A variable seems to hold a hidden card during a choice ({error}). {advice}"
    if not secret:
        return ""
    name, seat = secret
    variable = re.match(r"self\.(\w+)(, a variable of \w+,)", name)
    holder = f"`{variable[1]}`{variable[2]}" if variable else f"`{name}`"
    return f"{holder} holds something that `players[{seat}]` cannot see. {advice}"


def _play_on_copies(blank: Table) -> None:
    for deal in range(_DEALS):
        for table in random_game(blank, deal, _MOST_MOVES):
            if table.moves % _TRIED_ONE_IN == deal:
                twin, luck = table.game.simlab_copy(), random.Random(table.moves)  # type: ignore[attr-defined]
                twin.redraw(table.seat, luck)
                for _ in range(_MOVES_IMAGINED):
                    if twin.winners() is None:
                        twin.play(luck.choice(twin.options()))


def unread_columns(blank: Table) -> list[str]:
    """A cell that the rules never read can be changed to no effect, which misleads any study."""
    lists = {key: cards for key, cards in blank.settings.items() if key.startswith("components.")}
    unread = {
        (key, column)
        for key, cards in lists.items()
        for column in (cards[0] if cards else ())
        if not _NOT_FOR_RULES.fullmatch(column) and any(card[column] for card in cards)
    }
    games = moves = 0
    while unread and games < _MOST_GAMES_FOR_COLUMNS and moves < _MOST_MOVES_FOR_COLUMNS:
        read, length = _columns_read(blank, games)
        unread = {(key, column) for key, column in unread if attribute_name(column) not in read}
        games, moves = games + 1, moves + length
    return [
        f"The rules never read the column '{column}' of {key}, in {games} random games. Changing "
        "it would change nothing."
        for key, column in sorted(unread)
    ]


def _columns_read(blank: Table, deal: int) -> tuple[set[str], int]:
    """Only the rules run meanwhile: no view is made, and no policy asked."""
    read: set[str] = set()

    def noting(method: Any) -> Any:
        def noted(card: Card, name: Any) -> Any:
            read.add(attribute_name(str(name)))
            return method(card, name)

        return noted

    rules: Any = deal_with(blank, Chance(0, deal)).game
    luck, moves = random.Random(deal), 0
    with (
        patch.object(Card, "__getattribute__", noting(dict.__getattribute__), create=True),
        patch.object(Card, "__getitem__", noting(dict.__getitem__), create=True),
    ):
        while rules.winners() is None and moves < rules.max_moves:
            rules.play(luck.choice(rules.options()))
            moves += 1
        if blank.members.has_scores:
            rules.scores()
    return read, moves
