"""A study's set-up as the keys of an experiment file, for a search to hand over what it found."""

from pathlib import Path
from typing import Any

from simlab.experiment.plan import Study
from simlab.experiment.setups import Given, Setups, layered
from simlab.inputs.text import fold
from simlab.links.aliases import FOLDER, is_alias


def as_experiment(setups: Setups, study: Study, *changes: Given) -> dict[str, Any]:
    """Paths are made absolute, since the file will lie in the run's folder."""

    def fixed(value: Any, is_path: bool) -> Any:
        if is_path and is_alias(value):
            return f"{FOLDER}/{value}"
        return Path(value).resolve().as_posix() if is_path and value else value

    part = study.part
    data = part.model_dump(
        include={"game", "players", "policies", "policy", "targets"}, exclude_defaults=True
    )
    data["game"] = fixed(part.game, part.game.endswith(".py"))
    data["players"] = sorted({cell.context["players"] for cell in study.cells})
    data["policies"] = [fixed(name, name.endswith(".py")) for name in setups.cast]
    for definition in data.get("policy", {}).values():
        if "file" in definition:
            definition["file"] = fixed(definition["file"], True)
    data["set"] = {
        key: fixed(value, fold(key).startswith("components."))
        for key, value in layered(part.set, *changes).items()
    }
    return data
