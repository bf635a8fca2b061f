"""What the shell offers after Tab."""

from collections.abc import Iterable
from typing import Any

from typer import Context

from simlab.errors import SimlabError


def games(incomplete: str) -> list[str]:
    from simlab.adapters.registry import game_names

    return _beginning(incomplete, game_names())


def policies(ctx: Context, incomplete: str) -> list[str]:
    before, comma, _ = incomplete.rpartition(",")
    names = (policy["name"] for game in _described(ctx) for policy in game["policies"])
    return _beginning(incomplete, (before + comma + name for name in names))


def settings(ctx: Context, incomplete: str) -> list[str]:
    keys = (setting["key"] for game in _described(ctx) for setting in game["settings"])
    return _beginning(incomplete, keys)


def _described(ctx: Context) -> list[dict[str, Any]]:
    """The game already typed, if it is named: Tab must not run the code in a file."""
    from simlab.adapters.registry import game_names
    from simlab.workspace.catalogue import catalogue

    typed = [word for word in (*ctx.params.values(), *ctx.args) if word in game_names()]
    try:
        return catalogue(typed[0], {})["games"] if typed else []
    except SimlabError:
        return []


def _beginning(incomplete: str, words: Iterable[str]) -> list[str]:
    return [word for word in words if word.startswith(incomplete)]
