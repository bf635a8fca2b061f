"""What `cards` and `restrict` may give to one seat of a designer's game, or forbid it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import cast

from simlab.adapters.plain.protocol import Table, deal_with, random_game
from simlab.engine.game import ListedCard, Restriction, StudiedCard
from simlab.engine.orders import FORBIDDEN, tags_in
from simlab.engine.settings import is_number, show
from simlab.engine.setup import Policy
from simlab.engine.turn_game import Chance
from simlab.errors import SimlabError
from simlab.inputs.quoted_names import text_of
from simlab.inputs.tables import heading_key
from simlab.inputs.text import fold
from simlab.notices import notice_once
from simlab.prose import listed as in_words

_ADD_TAGS = (
    "a method `def tags(self, option):` that gives the names of the cards or mechanisms that an "
    'option uses, such as `["lantern"]`'
)
_COST_WORDS = {"cost", "costs", "price"}
_MOST_GAMES, _MOST_MOVES = 200, 20_000
#: A number is stray if it is over this many times the highest of at least so many others.
_FAR_BEYOND, _FEWEST_OTHERS = 4, 5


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
    blank: Table, tags: Collection[str], listed: Sequence[ListedCard]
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
    if not (names := list(in_play) if listed else sorted(tags)):
        raise SimlabError(
            f'{game} names no cards to study. Add a list of them, as `card_lists = {{"deck": '
            f'"cards.csv"}}`, or {_ADD_TAGS}.'
        )
    givable = _givable(blank, names) if members.has_give else []
    if not (listed and members.has_tags):
        names = givable or names
    if not listed:
        return [StudiedCard(name, name in givable, members.has_tags) for name in names]
    # A ban on the cards of a list that no tag names would ban nothing.
    tagged = {card.list_name for card in listed if card.name in tags}
    has_lists = len({card.list_name for card in listed}) > 1
    return [
        StudiedCard(
            card.name,
            can_be_given=card.name in givable,
            can_be_forbidden=card.list_name in tagged,
            copies=card.copies,
            family=show(card.cells.get("family") or (card.list_name if has_lists else "")),
            is_staple=_is_staple(card),
            costs=_costs(blank, card),
        )
        for card in map(in_play.__getitem__, names)
    ]


def _is_staple(card: ListedCard) -> bool:
    """A column of ticks holds text."""
    return fold(show(card.cells.get("staple", ""))) not in ("", "0", "false", "no", "-")


def _costs(blank: Table, card: ListedCard) -> dict[str, float]:
    declared = getattr(blank.rules, "cost_columns", None)
    named = set(map(heading_key, declared)) if isinstance(declared, list | tuple) else set()

    def is_cost(heading: str) -> bool:
        words = heading_key(heading).split("_")
        return heading_key(heading) in named or not _COST_WORDS.isdisjoint([words[0], words[-1]])

    numbers = {heading: cell for heading, cell in card.cells.items() if is_number(cell)}
    return {heading: cast(float, cell) for heading, cell in numbers.items() if is_cost(heading)}


def untagged(tags: Collection[str], listed: Sequence[ListedCard]) -> Iterator[str]:
    """Warnings of cards that the tags miss. Random play never reaches some, so those get none."""
    names = [card.name for card in listed if card.copies]
    missed, spare = [name for name in names if name not in tags], sorted({*tags} - {*names})
    if missed and missed == names:
        yield (
            f"No tag names a card, such as {names[0]}, so no card can be forbidden. The tags seen "
            f"are: {in_words(spare[:5]) if spare else 'none'}."
        )
        return
    for name in missed:
        starts = [tag for tag in spare if fold(name).startswith(fold(tag))]
        is_shared = starts and sum(fold(n).startswith(fold(starts[0])) for n in names) > 1
        if alike := get_close_matches(name, spare, 1, 0.85) or ([] if is_shared else starts):
            yield f"No tag names the card {name}, so a ban on it bans nothing. Is '{alike[0]}' it?"


def stray_numbers(listed: Sequence[ListedCard]) -> Iterator[str]:
    """Warnings of likely typos. No ban would show one on a card that harms whoever gets it."""
    columns: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    for card in listed:
        for heading, cell in card.cells.items():
            if card.copies and is_number(cell) and cell:
                columns[card.list_name, heading].append((cast(float, cell), card.name))
    for (_, heading), column in columns.items():
        (number, name), *others = sorted(column, key=lambda pair: -abs(pair[0]))
        if len(others) >= _FEWEST_OTHERS and abs(number) > _FAR_BEYOND * abs(others[0][0]):
            yield (
                f"The card {name} has {show(number)} in the column '{heading}', and the nearest "
                f"card has {show(others[0][0])}. Is that a typing mistake?"
            )


def _givable(blank: Table, names: Sequence[str]) -> list[str]:
    """If `give` fails for all, it is broken, and playing the game will say how."""
    refused = [name for name in names if not _can_be_given(blank, name)]
    if len(refused) == len(names):
        return list(names)
    if refused:
        notice_once(f"Not given to a seat, since give() fails for them: {', '.join(refused)}.")
    return [name for name in names if name not in refused]


def _can_be_given(blank: Table, name: str) -> bool:
    try:
        blank.members.give(deal_with(blank, Chance(0, 0)).game, 0, name)
    except Exception:
        return False
    return True
