"""Which assumptions --only names."""

from collections.abc import Sequence

from simlab.errors import unknown
from simlab.inputs.name_lists import rejoined
from simlab.inputs.text import fold


def _names_of(key: str) -> list[str]:
    """Its own, and those of its groups: `model`, `policy.all`, `dials`, a dial's bare name."""
    words = key.split(".")
    names = [".".join(words[:length]) for length in range(len(words), 0, -1)]
    return [*names[:-1], "dials", words[-1]] if words[0] == "policy" else names


def is_chosen(key: str, only: Sequence[str]) -> bool:
    named = set(map(fold, rejoined(only, _names_of(key))))
    return not only or not named.isdisjoint(map(fold, _names_of(key)))


def refuse_unknown(only: Sequence[str], keys: Sequence[str]) -> None:
    for name in rejoined(only, [name for key in keys for name in _names_of(key)]):
        if not any(is_chosen(key, [name]) for key in keys):
            known = dict.fromkeys([*keys, *(name for key in keys for name in _names_of(key))])
            raise unknown("assumption", name, known)
