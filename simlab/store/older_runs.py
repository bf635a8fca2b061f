"""Fits a stored set-up to this installation. Nothing here executes code from a run."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from simlab.adapters.registry import dials_of_file_games, game_of
from simlab.engine.game import Game
from simlab.engine.policy_file import is_shared
from simlab.engine.settings import Setting
from simlab.engine.setup import Policy, Setup, Source
from simlab.errors import SimlabError
from simlab.experiment.plan import Arm, Plan
from simlab.players.roster import dials_of, is_ready
from simlab.store.weight_files import lost_message


def fill_in_plan(plan: Plan) -> None:
    """Gives every arm the settings and dials that have been added since it was stored."""
    for planned in plan.games.values():
        added: dict[object, dict[str, Any]] = {}
        presets = None
        for arm in planned.arms:
            setup = arm.setup
            if setup.game_file:  # loading it would run it
                arm.setup = _with_dials(setup, dials_of_file_games(), {})
                continue
            # A run still opens where its game is not installed, or cannot read its components.
            with suppress(SimlabError):
                game = game_of(setup)
                presets = presets or game.presets()
                alike = (*setup.components.values(), *setup.settings)
                if alike not in added:
                    added[alike] = _added_settings(setup, game)
                setup = replace(setup, settings={**setup.settings, **added[alike]})
                arm.setup = _with_dials(setup, game.dials, presets)


def had_balanced_seatings(manifest: Mapping[str, Any], arm: Arm) -> bool:
    """The first runs of many seats went through all seatings in their lexical order instead."""
    stored = manifest["games"][arm.setup.game]["arms"][arm.index]
    return bool(stored.get("seatings") == "balanced")


def playable(setup: Setup, game: Game) -> Setup:
    """Compiled code trusts its sizes, so stored values are checked as if they had been typed."""
    if setup.players not in game.possible_player_counts:
        raise SimlabError(f"The manifest is damaged: {game.name} has no game for {setup.players}.")
    settings = {**setup.settings, **_added_settings(setup, game)}
    lineup = []
    for policy in setup.lineup:
        if not is_ready(policy):
            raise SimlabError(
                f"The manifest is damaged: it does not say how '{policy.name}' plays."
            )
        if policy.weights and not policy.weights.data:
            raise SimlabError(lost_message(policy.weights))
        dials = dials_of(policy.source, game.dials)
        values = {**_lacking(policy.dials, dials), **policy.dials}
        lineup.append(replace(policy, dials=_checked(values, dials)))
    settings = _checked(settings, game.settings(setup.components))
    return game.complete(replace(setup, settings=settings, lineup=tuple(lineup)))


def installed_file(policy: Policy, presets: Mapping[str, tuple[Source, Any]]) -> Source | None:
    """The file that plays a stored built-in policy today, whatever the stored text says."""
    stored = policy.source
    if stored.origin != "built-in":
        return None
    if is_shared(stored):
        return stored
    files = {source.name: source for source, _ in presets.values()}
    # A user's unchanged copy of a built-in file counts as built-in, under its own name.
    if stored.name.endswith(".py") and any(stored.text == file.text for file in files.values()):
        return stored
    if stored.name in files:
        return files[stored.name]
    return presets[policy.name][0] if policy.name in presets else None


def _added_settings(setup: Setup, game: Game) -> dict[str, Any]:
    """Leaves out what the game drops as idle, such as readings about another story."""
    lacking = _lacking(setup.settings, game.settings(setup.components))
    if not lacking:
        return {}
    # A game's further checks of supplied components may compile it, which loading must not.
    components = {key: replace(file, origin="stand-in") for key, file in setup.components.items()}
    whole = replace(setup, settings={**setup.settings, **lacking}, components=components)
    in_play = game.complete(whole).settings
    return {key: value for key, value in lacking.items() if key in in_play}


def _with_dials(
    setup: Setup, shared: Iterable[Setting], presets: Mapping[str, tuple[Source, Any]]
) -> Setup:
    lineup = []
    for policy in setup.lineup:
        file = installed_file(policy, presets)
        dials = dials_of(file, shared) if file else shared
        lineup.append(replace(policy, dials={**policy.dials, **_lacking(policy.dials, dials)}))
    return replace(setup, lineup=tuple(lineup))


def _lacking(stored: Mapping[str, Any], declared: Iterable[Setting]) -> dict[str, Any]:
    return {setting.key: setting.default for setting in declared if setting.key not in stored}


def _checked(values: Mapping[str, Any], declared: Iterable[Setting]) -> dict[str, Any]:
    """A value that is still its default was never typed, and need not be one that could be."""
    known = {setting.key: setting for setting in declared}
    return {
        key: known[key].parse(value) if key in known and value != known[key].default else value
        for key, value in values.items()
    }
