"""The table of Into the Woods as panels: the squares, the seats and the piles."""

from collections.abc import Iterator, Sequence
from typing import Any

from simlab.games.into_the_woods.analysis.names import Names, facing, is_homeward, place
from simlab.games.into_the_woods.house_rules.powers import hand_limit
from simlab.games.into_the_woods.house_rules.vocabulary import Power
from simlab.games.into_the_woods.limits import NUMERALS
from simlab.games.into_the_woods.view import NO_CARD, VILLAGE, is_needed, missing
from simlab.steps import Area, Panel, Row, Token

_BOARD_KEY = "A piece's arrow points out to the altar (→), or home to the village (←)."
_SEATS_KEY = "A star marks an ingredient that the seat needs to bring home to the village."


def table_areas(game: Any, names: Names, players: Sequence[str]) -> list[Area]:
    """`players` names the one in each seat. Nothing here tells of the deck's order."""
    table = game.table
    squares = [_square(game, names, square) for square in range(table.rules.board_length + 1)]
    seats = [_seat(game, names, index, player) for index, player in enumerate(players)]
    return [
        Area("Board", squares, is_track=True, key=_BOARD_KEY),
        Area("Seats", seats, key=_SEATS_KEY),
        Area("Piles", _piles(table, names)),
    ]


def _held(pile: Any) -> list[int]:
    return pile.cards[: pile.count].tolist()


def _square(game: Any, names: Names, square: int) -> Panel:
    table, pieces = game.table, []
    for index, seat in enumerate(table.seats[: table.players]):
        if seat.square == square:
            arrow = "←" if is_homeward(table.rules, seat) else "→"
            character = names.recipes[game.characters[index]].character
            pieces.append(Token(f"{index + 1} {character} {arrow}", index))
    cards = [Token(names.card(card)) for card in _held(table.squares[square])]
    title = "Village" if square == VILLAGE else f"Square {square}"
    if square == table.rules.board_length:
        title += ", altar"
    return Panel(title, [Row("", tokens=cards), Row("", tokens=pieces)])


def _seat(game: Any, names: Names, index: int, player: str) -> Panel:
    recipe = names.recipes[game.characters[index]]
    title = f"Seat {index + 1}, {recipe.character} ({player})"
    return Panel(title, list(_seat_rows(game, names, index)), seat=index)


def _seat_rows(game: Any, names: Names, index: int) -> Iterator[Row]:
    rules, seat = game.table.rules, game.table.seats[index]
    needs = names.recipes[game.characters[index]].needs
    where = f"{place(seat.square)}, facing {facing(rules, seat)}"
    if game.home >> index & 1:
        where = "home"
    short = missing(rules, seat, NO_CARD)
    yield Row("Level", NUMERALS[seat.level])
    yield Row("Is at", where)
    each, total = rules.each_needed[seat.level], rules.total_needed[seat.level]
    wanted = " and ".join(f"{each} {need}" for need in needs)
    if total > 2 * each:
        wanted = f"{total} of {' and '.join(needs)}, with at least {each} of each"
    yield Row("Needs", f"{wanted} ({f'{short} short' if short else 'has them'})")
    hand = [
        Token(names.card(card), is_marked=bool(is_needed(seat, card))) for card in _held(seat.hand)
    ]
    yield Row(f"Hand {len(hand)}/{hand_limit(game, index)}", tokens=hand)
    if seat.stored_count:
        last = Token(names.card(seat.last_stored), None, bool(is_needed(seat, seat.last_stored)))
        others = [Token(f"and {seat.stored_count - 1} more")] if seat.stored_count > 1 else []
        yield Row("Stored", tokens=[last, *others])
    if game.has_house_rules:
        yield from _granted("Until its next move", game.effects.lapsing[index])
        yield from _granted("For the game", game.effects.lasting[index])


def _granted(label: str, powers: Any) -> Iterator[Row]:
    words = [
        f"{power.name.lower().replace('_', ' ')} {powers.of[power]:+}"
        for power in Power
        if powers.of[power]
    ]
    if words:
        yield Row(label, ", ".join(words))


def _piles(table: Any, names: Names) -> list[Panel]:
    cards = [names.card(card) for card in _held(table.discards)]
    discards = [
        Token(name if cards.count(name) == 1 else f"{name} (x{cards.count(name)})")
        for name in dict.fromkeys(cards)
    ]
    rows = [Row("Deck", f"{table.deck_count} cards"), Row("Discards", tokens=discards)]
    return [Panel("", rows)]
