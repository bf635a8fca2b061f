"""Whether each finding survives other readings, stand-ins, players and assumed numbers."""

import math
from typing import Annotated, Any

from pydantic import BeforeValidator
from typer import Argument, Option

from simlab.errors import SimlabError, unknown
from simlab.experiment.model import Names, Sets
from simlab.experiment.values import bounds_of
from simlab.inputs.toml import Model, flatten, fold_keys
from simlab.studies.flags import Only, pairs, split, typed
from simlab.studies.kind import Request
from simlab.studies.registry import PLAIN, ROBUST, STUDIES

#: What --study may name. A comparison is asked for by its KEY=VALUE.
_BY_NAME = [name for name, entry in STUDIES.items() if entry.can_be_retested and name != "compare"]


def _ends(key: str, given: Any) -> tuple[float, float]:
    try:
        low, high = given if isinstance(given, list | tuple) else bounds_of(key, given)
        if -math.inf < low <= high < math.inf:
            return low, high
    except (SimlabError, TypeError, ValueError):
        pass
    raise ValueError(f"{key} should run from one number up to another, as in 5..30, not '{given}'")


def _ranges(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    return {key: _ends(key, ends) for key, ends in fold_keys(flatten(given)).items()}


class RobustOptions(Model):
    generated_sets: Sets = 3
    only: Names = []
    #: By a setting's or a dial's key. Each replaces the declared range, or adds one.
    ranges: Annotated[dict[str, tuple[float, float]], BeforeValidator(_ranges)] = {}


def command(
    target: str,
    change: Annotated[
        list[str] | None,
        Argument(metavar="KEY=VALUE", help="Re-test the findings of this comparison."),
    ] = None,
    study: Annotated[
        str,
        Option(metavar="KIND", help=f"Whose findings to re-test: {', '.join(_BY_NAME)}."),
    ] = PLAIN,
    only: Only = None,
    generated_sets: Annotated[
        int | None, Option(metavar="N", help="Generated decks, tile sets and overlays. Default: 3.")
    ] = None,
    ranges: Annotated[
        list[str] | None,
        Option(
            "--range",
            metavar="KEY=LOW..HIGH",
            help="Vary a setting or a dial over this range, not its declared one. Repeatable.",
        ),
    ] = None,
) -> dict[str, Any]:
    """Example: simlab robust into-the-woods --players 2 --policies human,runner

    --only policies is the quick way to ask whether casual and strong players differ.
    --only dials asks at which value of the players' dials a finding turns.
    """
    if study not in _BY_NAME:
        raise unknown("study", study, _BY_NAME)
    tested: dict[str, Any] = {} if study == PLAIN else {study: {}}
    keys = typed(only=split(only, "--only"), generated_sets=generated_sets, ranges=pairs(ranges))
    return {ROBUST: keys, **tested, **typed(compare=pairs(change))}


STUDY = Request(command=command, options=RobustOptions)
