"""Loads one of OpenSpiel's games, and refuses those that simlab cannot play."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import Any

from simlab.errors import SimlabError, missing_extra, unknown
from simlab.inputs.text import fold

_STDERR = 2


def library() -> Any:
    try:
        return import_module("pyspiel")
    except ImportError:
        raise missing_extra("OpenSpiel", "openspiel") from None


def tidied(spec: str) -> str:
    """`NAME` or `NAME(KEY=VALUE,...)`, in one spelling."""
    match = re.fullmatch(r"\s*([\w-]*)\s*(\(.*\))?\s*", spec)
    if not match or spec.count("(") != spec.count(")"):
        raise SimlabError(f"Write OpenSpiel's games as openspiel:pig(winscore=20), not '{spec}'.")
    names = {fold(name): name for name in library().registered_names()}
    if fold(match[1]) not in names:
        raise unknown("OpenSpiel game", match[1], names.values())
    listed = re.sub(r"\s*([(),=])\s*", r"\1", match[2] or "")
    listed = re.sub(r"(?<==)(true|false)(?=[,)])", lambda truth: truth[0].title(), listed)
    with _explained(spec):
        parameters = library().game_parameters_from_string(names[fold(match[1])] + listed)
        return library().game_parameters_to_string(parameters).removesuffix("()")


def with_parameters(spec: str, changes: Mapping[str, Any]) -> str:
    parameters = library().game_parameters_from_string(spec)
    return library().game_parameters_to_string({**parameters, **changes})


@lru_cache(maxsize=64)
def load(spec: str) -> Any:
    with _explained(spec):
        game = library().load_game(spec)
    kind, types = game.get_type(), library().GameType
    cannot = f"simlab cannot play OpenSpiel's {kind.short_name}"
    if kind.dynamics == types.Dynamics.MEAN_FIELD:
        raise SimlabError(f"{cannot}: it is a mean-field game, and is not turn-based.")
    if kind.dynamics != types.Dynamics.SEQUENTIAL:
        raise SimlabError(
            f"{cannot}: its moves are simultaneous, so it is not turn-based. OpenSpiel can have "
            "the players choose in turn and in secret: "
            f'"openspiel:turn_based_simultaneous_game(game={with_parameters(spec, {})})".'
        )
    if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
        raise SimlabError(f"{cannot}: it draws its own chance, so its games cannot be replayed.")
    with _explained(spec):
        game.new_initial_state()
    return game


@contextmanager
def _explained(spec: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except (RuntimeError, ValueError, IndexError, MemoryError) as error:
        said = " ".join(str(error).split()).rstrip(".")
        raise SimlabError(f"OpenSpiel cannot load {spec}: {said[:400]}.") from None


@contextmanager
def quietly() -> Iterator[None]:
    """OpenSpiel prints each error before it raises it, from below Python's `sys.stderr`."""
    saved = os.dup(_STDERR)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)
