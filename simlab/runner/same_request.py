"""Whether a request is the one that made a run, even if its game has been edited since."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import PureWindowsPath
from typing import Any

from simlab.adapters.registry import find_game
from simlab.engine.settings import show
from simlab.engine.setup import Source
from simlab.experiment.model import Part
from simlab.experiment.plan import Plan, Study
from simlab.experiment.setups import NOTHING, Setups, layered
from simlab.inputs.text import fold

#: These change no game that is already played. The game itself is compared by its name.
_FREE_KEYS = {"game", "games", "precision", "max_games", "targets", "question"}


def repeats_request(plan: Plan, study: Study, asked: Part) -> bool:
    return _gist(study.part) == _gist(asked) and _has_same_components(plan, study, asked)


def with_stored_choices(plan: Plan, study: Study, asked: Part) -> Part:
    """Where both requests leave policies or player counts to the defaults, they are the run's."""
    update: dict[str, Any] = {}
    if not (asked.players or study.part.players):
        update["players"] = sorted({cell.context["players"] for cell in study.cells})
    if not (asked.policies or study.part.policies):
        arms = plan.games[study.game].arms
        names = (policy.name for cell in study.cells for policy in arms[cell.arm].setup.lineup)
        known = set(map(fold, [*find_game(asked.game).presets(), *asked.policy]))
        update["policies"] = [name for name in dict.fromkeys(names) if fold(name) in known]
    return asked.model_copy(update=update)


def stored_setups(plan: Plan, study: Study, functions: Mapping[str, Source]) -> Setups:
    """For the arms that a study adds as it goes, which must match those that it began with.

    A designer may have edited the game's file or its card lists since.
    """
    first = plan.games[study.game].arms[study.cells[0].arm].setup
    part = with_stored_choices(plan, study, study.part)
    return Setups(part, functions, first.components if first.game_file else NOTHING)


def _gist(part: Part) -> dict[str, Any]:
    """The request without its spelling. Files go by name here; their text is compared apart."""
    gist = part.model_dump(mode="json", exclude=_FREE_KEYS, exclude_none=True)
    gist["players"] = sorted(set(part.players))
    gist["policies"] = [fold(_file_name(name)) for name in part.policies]
    gist["set"] = {
        fold(key): _file_name(value) if _is_component(key) else show(value)
        for key, value in part.set.items()
    }
    for definition in gist["policy"].values():
        definition["file"] = _file_name(definition.get("file", ""))
        del definition["about"]
    return gist


def _file_name(path: object) -> str:
    return PureWindowsPath(str(path)).name  # it takes either slash


def _is_component(key: str) -> bool:
    return fold(key).startswith("components.")


def _has_same_components(plan: Plan, study: Study, asked: Part) -> bool:
    setups, arms = Setups(asked), plan.games[study.game].arms
    stored = {item for index in study.arm_indexes for item in arms[index].setup.components.items()}
    used, shipped = {key for key, _ in stored}, setups.components({})

    def own_files(changes: Mapping[str, Any]) -> set[tuple[str, Source]]:
        loaded = setups.components(layered(asked.set, changes))
        return {(key, file) for key, file in loaded.items() if file != shipped.get(key)}

    fixed = own_files({})
    given = fixed.union(*map(own_files, _varied_components(asked)))
    # A search need not have come to every file that it may try.
    expected = fixed if asked.plays_in_stages else given
    is_all_stored = all(item in stored for item in expected if item[0] in used)
    # A designer's game goes on with the lists that it stored, even if their files have changed.
    its_own = {(key, file.name) for key, file in shipped.items() if setups.game.file}
    supplied = (item for item in stored if item[1].origin == "supplied")
    return is_all_stored and all(
        (key, file) in given or (key, file.name) in its_own or file == shipped.get(key)
        for key, file in supplied
    )


def _varied_components(part: Part) -> Iterator[dict[str, Any]]:
    """Each choice of files among the settings that the study varies."""
    axes = {
        key: paths if isinstance(paths, list) else [paths]
        for key, paths in part.option_leaves
        if _is_component(key)
    }
    return (dict(zip(axes, paths, strict=True)) for paths in product(*axes.values()))
