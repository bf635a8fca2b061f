"""From the words of a command to the keys of an experiment file."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from typer import Option

from simlab.errors import SimlabError, unknown
from simlab.inputs.name_lists import rejoined, split_list
from simlab.inputs.text import fold

#: The name of a card, side, character or policy may hold an equals sign.
_KEY_WITH_A_NAME = re.compile(
    r"\s*((?:copies|side)\..+|card\..+\.[^.=]+|(?:character|policy)\..+?\.[\w -]+)(=)(.*)",
    re.IGNORECASE,
)
Only = Annotated[str | None, Option("--only", metavar="A,B", help="Study only these.")]


def typed(**keys: Any) -> dict[str, Any]:
    """What was not typed is left to the experiment file, or to the default."""
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


def split(text: str | None, option: str) -> list[str]:
    words = split_list(text) if text is not None else []
    if not all(words):
        raise SimlabError(f"{option} has an empty entry: '{text}'.")
    return words


def _split_at_equals(text: str) -> tuple[str, ...]:
    match = _KEY_WITH_A_NAME.fullmatch(text)
    return match.groups() if match else text.partition("=")


def chosen(only: Sequence[str], known: Sequence[str], what: str) -> list[str]:
    """Those that --only names, in any spelling, or else all."""
    found = []
    for name in rejoined(only, known):
        if not (alike := [other for other in known if fold(other) == fold(name)]):
            raise unknown(what, name, known)
        found += alike
    return list(dict.fromkeys(found or known))


def pairs(texts: Sequence[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = (part.strip() for part in _split_at_equals(text))
        if not equals or not key:
            raise SimlabError(
                f"'{text}' must have the form KEY=VALUE, such as rules.max_rounds=30."
            )
        if found.setdefault(key, value) != value:
            raise SimlabError(f"{key} is given twice, as {found[key]} and as {value}.")
    return found
