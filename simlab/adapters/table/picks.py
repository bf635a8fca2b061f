"""The parts of a set-up that vary by chance, such as a kingdom or a faction."""

from collections.abc import Iterable
from typing import Any

from simlab.adapters.table.cards import RuleError, name_of
from simlab.adapters.table.referee import Referee
from simlab.errors import suggestion
from simlab.inputs.name_lists import rejoined
from simlab.inputs.quoted_names import names_in
from simlab.inputs.text import fold


def setting_key(name: str) -> str:
    return f"pick.{fold(name)}"


def pick(
    referee: Referee, name: str, options: Iterable[Any], count: int, seat: int | None
) -> list[Any]:
    """In the order of the options. What the setting names is taken first, and is never luck."""
    by_name = {name_of(option): option for option in options}
    if not by_name:
        raise RuleError(f"there is no '{name}' to pick from")
    earlier = {item for picked, _, item in referee.picks if picked == name}
    wanted = _wanted(referee.game.settings.get(setting_key(name), ""), name, list(by_name))
    # All are shuffled, so that asking for one changes as little else as can be.
    featured = [item for item in by_name if item in referee.featured and seat is None]
    drawn = referee.stream(f"pick {name}").sample(list(by_name), len(by_name))
    left = [
        item
        for item in dict.fromkeys([*wanted, *featured, *drawn])
        if seat is None or item not in earlier
    ]
    if len(left) < count:
        raise RuleError(f"'{name}' needs {count} different options, and has only {len(left)}")
    if seat is None and len(wanted) > count:
        raise RuleError(f"{setting_key(name)} names {len(wanted)}, but only {count} are picked")
    items = [item for item in by_name if item in left[:count]]
    referee.picks += ((name, seat, item) for item in items)
    referee.note("picked", name, seat, items)
    return [by_name[item] for item in items]


def _wanted(text: str, name: str, known: list[str]) -> list[str]:
    if not text:
        return []
    asked = names_in(text) if text.startswith("[") else rejoined(text.split(","), known)
    spellings = {fold(item): item for item in known}
    for item in asked:
        if fold(item) not in spellings:
            raise RuleError(f"{setting_key(name)}: there is no '{item}'. {suggestion(item, known)}")
    return [spellings[fold(item)] for item in asked]
