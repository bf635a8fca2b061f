"""Turns an option into tokens: its own features, and its links to the entities that it names."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import permutations
from typing import Any

from simlab.players.ppo.tokens import (
    LINK,
    LINK_FEATURE,
    LINK_NUMBER,
    OPTION,
    OPTION_FEATURE,
    TABLE,
    mark_tokens,
    number_tokens,
    token,
)
from simlab.players.ppo.values import (
    FEW_NUMBERS,
    Cards,
    Columns,
    Form,
    columns_of,
    form_of,
    is_number,
    is_ordinary_number,
    label_of,
    plain,
    public_fields,
)

_MOST_PARTS, _MOST_PAIRED = 8, 4
#: An option with a card comes up too seldom to be learned by heart.
_WHOLE_WITH_A_CARD = 0.3


def verb_of(option: Any) -> str:
    """The kind of move: an option's first word, or else the name of its class."""
    first = _as_words(option)
    if isinstance(first, tuple | list) and first:
        first = first[0]
    return str.__str__(first) if isinstance(first, str) else type(option).__name__


def option_tokens(option: Any, cards: Cards) -> bytes:
    verb = verb_of(option)
    if isinstance(option, str) and option in cards:
        verb, parts = "card", [("", option)]
    else:
        parts = _parts(_as_words(option), "", 0)
    pieces, atoms = [token(OPTION, "", f"option {verb}")], []
    for place, part in parts:
        role = f"option {verb} {place}"
        if card := columns_of(part, cards):
            pieces.append(_joined_card_tokens(role, card))
        else:
            atoms.append((role, part))
    if len(parts) > 1:
        weight = 1 if len(atoms) == len(parts) else _WHOLE_WITH_A_CARD
        pieces.append(token(OPTION_FEATURE, "", f"option is {label_of(option)}", weight))
    return b"".join([*pieces, *_atom_tokens(atoms, verb)])


def _atom_tokens(atoms: list[tuple[str, Any]], verb: str) -> Iterator[bytes]:
    """A word's link carries the option's numbers, so "red 7" is compared with the red row."""
    numbers = [(role, plain(atom)) for role, atom in atoms if is_number(atom)]
    compared = [pair for pair in numbers[:FEW_NUMBERS] if is_ordinary_number(pair[1])]
    for role, number in numbers:
        yield number_tokens(OPTION_FEATURE, "", role, number)
    if compared:
        yield token(LINK, TABLE, f"option {verb} table")
        yield from (token(LINK_NUMBER, "", role, number) for role, number in compared)
    for role, atom in atoms:
        yield token(LINK, label_of(atom), f"{role} link")
        if not is_number(atom):
            for other, number in compared:
                yield number_tokens(LINK_FEATURE, "", f"{role} with {other}", number)
                yield token(LINK_NUMBER, "", f"{role} with {other}", number)
            yield token(OPTION_FEATURE, "", f"{role}={label_of(atom)}")
    keys = [(role, label_of(atom)) for role, atom in atoms if label_of(atom) != verb]
    for (first_role, first), (second_role, second) in permutations(keys[:_MOST_PAIRED], 2):
        yield token(LINK, f"({first},{second})", f"{first_role} and {second_role}")


@lru_cache(maxsize=1 << 13)  # an option that is a whole pile seldom comes again, but its cards do
def _joined_card_tokens(role: str, card: Columns) -> bytes:
    return b"".join(_card_tokens(role, card))


def _card_tokens(role: str, card: Columns) -> Iterator[bytes]:
    compared = [
        token(LINK_NUMBER, "", f"{role}.{heading}", number, heading)
        for heading, number in card.compared
    ]
    yield token(OPTION_FEATURE, "", f"{role}={card.name}")
    yield token(LINK, card.name, f"{role} link")
    if compared:
        yield token(LINK, TABLE, f"{role} table")
        yield from compared
    for column, word in card.words:
        yield token(OPTION_FEATURE, "", f"{role}.{column}={word}")
        yield token(LINK, word, f"{role}.{column} link")
        yield from compared
        for heading, number in card.compared:
            yield number_tokens(LINK_FEATURE, "", f"{role}.{column}.{heading}", number)
    for heading, number in card.numbers:
        if number:  # a cost of 3 in the column `red` is compared with the red gems held
            yield number_tokens(OPTION_FEATURE, "", f"{role}.{heading}", number)
            yield token(LINK, heading, f"{role} column link")
            yield mark_tokens(LINK_FEATURE, "", f"{role} column", number)
            yield token(LINK_NUMBER, "", f"{role} column", number, "amount")


def _as_words(option: Any) -> Any:
    """An option such as "take 3" is read as ("take", 3)."""
    if not isinstance(option, str) or len(words := option.split()) < 2:
        return option
    return tuple(int(word) if re.fullmatch("[0-9]{1,9}", word) else word for word in words)


def _parts(option: Any, place: str, depth: int) -> list[tuple[str, Any]]:
    """The atoms and cards in an option, each with its place there."""
    form, card = form_of(type(option)), columns_of(option, {})
    if form in (Form.ATOM, Form.UNREAD) or depth == 2 or (card and (depth or card.is_named)):
        return [(place, option)]
    items: Iterable[tuple[Any, Any]]
    if form == Form.SET:
        items = (("any", member) for member in sorted(option, key=label_of))
    elif form in (Form.MAPPING, Form.NAMED_TUPLE, Form.OBJECT):
        fields = option if form == Form.MAPPING else public_fields(option)
        items = sorted(fields.items(), key=lambda item: label_of(item[0]))
    else:
        items = enumerate(option.reshape(-1).tolist() if form == Form.ARRAY else option)
    inner = (_parts(item, f"{place}.{label_of(key)}", depth + 1) for key, item in items)
    return [part for parts in inner for part in parts][:_MOST_PARTS]
