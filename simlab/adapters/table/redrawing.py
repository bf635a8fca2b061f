"""Deals afresh, in a copy of a game, all that one seat cannot know."""

import random
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from simlab.adapters.plain.contents import contents
from simlab.adapters.table.pile import Pile
from simlab.adapters.table.referee import EVERYONE, Referee
from simlab.engine.turn_game import Chance


def forget_the_future(key: int, referee: Referee) -> None:
    referee.chance = Chance(key, referee.chance.deal)


def redraw_cards(seat: int, key: int, kept: Collection[tuple[int, int]], referee: Referee) -> None:
    """Shuffles each pool's unknown cards. Those in `kept`, by pile and place, stay as they are."""
    luck, bit = random.Random(key), 1 << seat
    places: dict[int, list[tuple[list[Any], int]]] = defaultdict(list)
    piles = [pile for pile in _hidden_from(seat, referee) if pile._faces is None]
    for pile in piles:
        if pile._viewers:
            _known_cards_first(pile, bit, referee)
    holders = [(pile._pool, pile, pile._marks or []) for pile in piles]
    for number, cards, marks in [*holders, *((-1, *aside) for aside in referee.set_aside)]:
        for place, mark in enumerate(marks):
            if not mark & bit and (number, place) not in kept:
                places[referee.pool_of(mark)].append((cards, place))
    for pool in places.values():
        # Sorted first, so that how they really lay has no effect at all.
        drawn = sorted((cards[place] for cards, place in pool), key=contents)
        luck.shuffle(drawn)
        for (cards, place), card in zip(pool, drawn, strict=True):
            list.__setitem__(cards, place, card)
    for player in referee.game.players:
        player._note_change(EVERYONE)


def redraw_values(seat: int, key: int, referee: Referee) -> None:
    """Those of dice and secrets."""
    luck = random.Random(key)
    for pile in _hidden_from(seat, referee):
        for place, mark in enumerate(pile._marks or ()):
            if pile._faces and not mark >> seat & 1:
                list.__setitem__(pile, place, luck.choice(pile._faces))


def _hidden_from(seat: int, referee: Referee) -> list[Pile]:
    piles = [pile for held in referee.piles if (pile := held()) is not None]
    hidden = [pile for pile in piles if pile._marks and not pile._viewers >> seat & 1]
    for pile in hidden:
        pile._sights = None
    return hidden


def _known_cards_first(hand: Pile, bit: int, referee: Referee) -> None:
    """Where they lie in it tells what the seat has not seen."""
    marks = hand._marks or []

    def rank(place: int) -> tuple[Any, ...]:
        mark = marks[place]
        return (0, contents(hand[place])) if mark & bit else (1, referee.pool_of(mark))

    order = sorted(range(len(hand)), key=rank)
    list.__setitem__(hand, slice(None), [hand[place] for place in order])
    hand._marks = [marks[place] for place in order]
