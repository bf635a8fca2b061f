"""What `cards` and `restrict` may give to one seat of a designer's game, or forbid it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from simlab.engine.game import ListedCard, Restriction, StudiedCard
from simlab.engine.orders import FORBIDDEN, tags_in
from simlab.engine.setup import Policy
from simlab.engine.turn_game import Chance
from simlab.errors import SimlabError
from simlab.games.plain.protocol import Table, deal_with
from simlab.inputs.quoted_names import text_of
from simlab.inputs.tables import heading_key
from simlab.notices import notice

_ADD_TAGS = (
    "a method `def tags(self, option):` that gives the names of the cards or mechanisms that an "
    'option uses, such as `["lantern"]`'
)
_COST_HEADINGS = ("cost", "price")


def restrictions(blank: Table, tags: Sequence[str]) -> list[Restriction]:
    if not (blank.members.has_tags and tags):
        raise SimlabError(
            f"{blank.setup.game} names no mechanisms that could be forbidden. Add {_ADD_TAGS}."
        )
    return [Restriction(tag, f"never uses {tag}", {FORBIDDEN.key: text_of([tag])}) for tag in tags]


def forbidding(policy: Policy, tags: Sequence[str]) -> Policy:
    text = text_of(list(dict.fromkeys([*tags_in(policy, FORBIDDEN), *tags])))
    return replace(policy, dials={**policy.dials, FORBIDDEN.key: text})


def studied_cards(
    blank: Table, tags: Sequence[str], listed: Sequence[ListedCard]
) -> list[StudiedCard]:
    """The cards of its lists. Without a list, the tags that `give` takes, or else all its tags."""
    members, game = blank.members, blank.setup.game
    if not (members.has_tags or members.has_give):
        raise SimlabError(
            f"{game} has no card study yet. Add {_ADD_TAGS}, so that a seat can be forbidden a "
            "card; or `def give(self, seat, card):`, which hands a seat the card of that name at "
            "the start; or both."
        )
    in_play = {card.name: card for card in listed if card.copies}
    if not (names := list(in_play if listed else tags)):
        raise SimlabError(
            f'{game} names no cards to study. Add a list of them, as `card_lists = {{"deck": '
            f'"cards.csv"}}`, or {_ADD_TAGS}.'
        )
    givable = _givable(blank, names) if members.has_give else []
    if not (listed and members.has_tags):
        names = givable or names
    cards = [StudiedCard(name, name in givable, members.has_tags) for name in names]
    return [_as_listed(card, in_play[card.name]) for card in cards] if listed else cards


def _givable(blank: Table, names: Sequence[str]) -> list[str]:
    """If `give` fails for all, it is broken, and playing the game will say how."""
    refused = [name for name in names if not _can_be_given(blank, name)]
    if len(refused) == len(names):
        return list(names)
    if refused:
        notice(f"Not given to a seat, since give() fails for them: {', '.join(refused)}.")
    return [name for name in names if name not in refused]


def _can_be_given(blank: Table, name: str) -> bool:
    try:
        blank.members.give(deal_with(blank, Chance(0, 0)).game, 0, name)
    except Exception:
        return False
    return True


def _as_listed(card: StudiedCard, listed: ListedCard) -> StudiedCard:
    card = replace(card, copies=listed.copies)
    for heading, key in listed.cell_keys.items():
        cost = listed.cells[heading]
        is_number = isinstance(cost, int | float) and not isinstance(cost, bool)
        if is_number and heading_key(heading).split("_")[-1] in _COST_HEADINGS:
            return replace(card, cost=cast(float, cost), cost_key=key)
    return card
