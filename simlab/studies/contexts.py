"""The player counts and settings that a study plays."""

from collections.abc import Iterable
from typing import Any

from simlab.engine.settings import Value
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.values import values_of
from simlab.inputs.text import fold

_NOT_SETTINGS = {
    "players": "Player counts have different pars, so they are never compared deal by deal. "
    "--players 2,3,4 plays them side by side.",
    **dict.fromkeys(
        ("policies", "policy"),
        "`simlab ladder GAME --policies A,B` sets policies against each other, and "
        "policy.NAME.DIAL changes how one plays.",
    ),
}


def study_contexts(builder: Builder, varied: Any = ()) -> list[dict[str, Any]]:
    """A study plays a full table unless told otherwise."""
    return builder.setups.contexts([max(builder.setups.game.player_counts)], varied)


def refuse_non_settings(keys: Iterable[str]) -> None:
    for key in map(fold, keys):
        if key in _NOT_SETTINGS:
            raise SimlabError(f"'{key}' is no setting. {_NOT_SETTINGS[key]}")


def axes_of(builder: Builder, given: dict[str, Any] | None) -> dict[str, list[Value]]:
    if not given:
        raise SimlabError("Name at least one setting and its values, as in KEY=1,2,3 or KEY=2..6.")
    refuse_non_settings(given)
    settings = {key: builder.setups.setting(key) for key in given}
    cards = builder.setups.card_names()
    return {settings[key].key: values_of(settings[key], given[key], cards) for key in given}
