"""What several studies need to lay out their arms."""

from collections.abc import Iterable, Sequence
from typing import Any

from simlab.engine.settings import Value
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.experiment.values import values_of
from simlab.inputs.text import fold

_FEWEST_GAMES = 60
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


def share_out_time(builder: Builder, cells: Sequence[Cell], seconds: float, most: int) -> None:
    """Sets the arms' games so that they take about so long on one core, unless the user chose.

    Quick arms get `most` games, and slow ones equal parts of the time that is left.
    """
    game, part = builder.setups.game, builder.setups.part
    if part.games or part.precision:
        return
    arms = [builder.plan.games[game.name].arms[index] for index in {cell.arm for cell in cells}]
    arms.sort(key=lambda arm: (game.seconds_per_game(arm.setup), arm.index))
    for done, arm in enumerate(arms):
        cost = game.seconds_per_game(arm.setup)
        affordable = max(_FEWEST_GAMES, seconds / (len(arms) - done) / cost)
        arm.games = int(min(most, float(f"{affordable:.2g}")))
        seconds -= arm.games * cost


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
