"""manifest.json: the plan of a run, with a copy of every file that it used."""

import json
import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from simlab._version import __version__
from simlab.engine.setup import Policy, Setup, Source
from simlab.errors import SimlabError
from simlab.experiment.model import Part
from simlab.experiment.plan import Arm, Cell, GamePlan, Grade, Plan, ReportCard, Study, Variation
from simlab.inputs.text import reason
from simlab.store.migrations import migrate
from simlab.store.older_runs import fill_in_plan
from simlab.store.weight_files import manifest_entry, read_weights

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_MOST_SETTINGS_REPEATED = 500


def manifest_text(plan: Plan, earlier_files: Mapping[str, dict[str, str]]) -> str:
    """A resumed run keeps `earlier_files`, as a record of the code that played its first games."""
    files = dict(earlier_files)

    def filed(source: Source) -> str:
        key = f"{source.name}@{source.digest}-{source.origin}"
        files.setdefault(key, {"name": source.name, "origin": source.origin, "text": source.text})
        return key

    def policy_data(policy: Policy) -> dict[str, Any]:
        data = {"name": policy.name, "file": filed(policy.source), "dials": dict(policy.dials)}
        return {**data, "weights": manifest_entry(policy.weights)} if policy.weights else data

    def arm_data(arm: Arm, first: Arm) -> dict[str, Any]:
        setup = arm.setup
        return {
            **{name: value for name, value in vars(arm).items() if name != "setup"},
            "players": setup.players,
            **_settings_data(arm, first),
            "components": {key: filed(source) for key, source in setup.components.items()},
            "lineup": [policy_data(policy) for policy in setup.lineup],
            "game_file": filed(setup.game_file) if setup.game_file else None,
            "seatings": "balanced" if setup.has_balanced_seatings else "listed",
        }

    data = {
        "format_version": FORMAT_VERSION,
        "simlab_version": __version__,
        "seed": plan.seed,
        "command": plan.command,
        "games": {
            name: {
                **vars(game),
                "arms": [arm_data(arm, game.arms[0]) for arm in game.arms],
                "report_cards": list(map(_card_data, game.report_cards)),
            }
            for name, game in plan.games.items()
        },
        "studies": [_study_data(study) for study in plan.studies],
        "files": files,
    }
    return json.dumps(data, indent=1)


def _settings_data(arm: Arm, first: Arm) -> dict[str, Any]:
    """Each cell of a card list is a setting, so for a long list only the differences are kept."""
    own, usual = dict(arm.setup.settings), dict(first.setup.settings)
    if arm is first or len(own) <= _MOST_SETTINGS_REPEATED or own.keys() != usual.keys():
        return {"settings": own}
    differences = {key: value for key, value in own.items() if value != usual[key]}
    return {"settings": differences, "other_settings_as_first_arm": True}


def _card_data(card: ReportCard) -> dict[str, Any]:
    return {**vars(card), "grades": [grade._asdict() for grade in card.grades]}


def _study_data(study: Study) -> dict[str, Any]:
    return {
        "game": study.game,
        "kind": study.kind,
        "asked": study.part.model_dump(mode="json", exclude_none=True),
        "cells": [asdict(cell) for cell in study.cells],
        "variations": [asdict(variation) for variation in study.variations],
        "outcome": study.outcome,
        "so_far": study.so_far,
    }


def read_manifest(folder: Path) -> tuple[Plan, dict[str, Any]]:
    """The plan, and the manifest as plain data. Nothing in it is executed."""
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if data["format_version"] > FORMAT_VERSION:
            raise SimlabError(
                f"{folder} has run format {data['format_version']}, written by a newer simlab "
                f"({data.get('simlab_version')}). This one reads up to format {FORMAT_VERSION}: "
                "upgrade simlab to open it."
            )
        return _plan(data, folder), data
    except (FileNotFoundError, NotADirectoryError):
        what = f"has no {MANIFEST}, so it is not a run" if folder.exists() else "does not exist"
        raise SimlabError(f"{folder} {what}.") from None
    except OSError as error:
        raise SimlabError(f"Cannot read {path}: {reason(error)}.") from None
    except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
        detail = str(error).splitlines()[0]
        raise SimlabError(f"{path} is damaged ({type(error).__name__}: {detail}).") from None


def _plan(data: dict[str, Any], folder: Path) -> Plan:
    files = {key: Source(**file) for key, file in data["files"].items()}
    weights_named = cache(partial(read_weights, folder))

    def policy(stored: dict[str, Any]) -> Policy:
        entry = stored.get("weights")
        weights = None
        if entry:
            counts = int(entry["learners"]), int(entry.get("lineages", 0))
            weights = weights_named(entry["digest"], *counts)
        return Policy(stored["name"], files[stored["file"]], stored["dials"], weights)

    plan = Plan(int(data["seed"]), command=data["command"])
    for name, game in data["games"].items():
        arms = [_arm(_folder_name(name), arm, files, policy) for arm in game["arms"]]
        for arm, stored in zip(arms, game["arms"], strict=True):
            if stored.get("other_settings_as_first_arm"):
                settings = ChainMap(stored["settings"], game["arms"][0]["settings"])
                arm.setup = replace(arm.setup, settings=settings)
        plan.games[name] = GamePlan(game["title"], game["rules_digest"], game["caveats"], arms)
        plan.games[name].plays_for_score = game.get("plays_for_score") is True
        plan.games[name].plays_for_score_alone = game.get("plays_for_score_alone") is True
        plan.games[name].warnings = list(map(str, game.get("warnings", [])))
        plan.games[name].report_cards = [
            ReportCard(**{**card, "grades": [Grade(**grade) for grade in card["grades"]]})
            for card in game.get("report_cards", [])
        ]
    for found in data["studies"]:
        variations = [
            Variation(**{**variation, "cells": [Cell(**cell) for cell in variation["cells"]]})
            for variation in found["variations"]
        ]
        cells = [Cell(**cell) for cell in found["cells"]]
        study = Study(found["game"], Part(**found["asked"]), cells, variations, found["outcome"])
        if study.arm_indexes[-1] >= len(plan.games[study.game].arms):
            raise ValueError("a study names an arm that is not there")
        study.so_far = found.get("so_far", {})
        if data.get("simlab_version") == "0.1.0":
            migrate(study)
        plan.studies.append(study)
    fill_in_plan(plan)
    return plan


def _arm(
    game: str, data: dict[str, Any], files: dict[str, Source], policy: Callable[[Any], Policy]
) -> Arm:
    setup = Setup(
        game,
        data["players"],
        data["settings"],
        {key: files[file] for key, file in data["components"].items()},
        tuple(map(policy, data["lineup"])),
        files[data["game_file"]] if data["game_file"] else None,
    )
    numbers = {key: int(data[key]) for key in ("index", "games", "first_deal", "chunk")}
    numbers["distinct_games"] = int(data.get("distinct_games", 0))
    if numbers["chunk"] < 1:
        raise ValueError("a chunk must hold a game")
    tables = [_folder_name(table) for table in data["tables"]]
    return Arm(name=data["name"], setup=setup, tables=tables, detail=data["detail"], **numbers)


def _folder_name(name: str) -> str:
    """Keeps a doctored manifest from pointing outside its run."""
    if not re.fullmatch("[a-z][a-z0-9_-]*", name):
        raise ValueError(f"{name!r} cannot name a folder")
    return name
