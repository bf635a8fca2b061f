"""Experiment files, and flags laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simlab.errors import SimlabError, unknown
from simlab.experiment.model import STUDY_KINDS, Experiment, Part
from simlab.inputs.name_lists import split_list
from simlab.inputs.text import fold, read_text
from simlab.inputs.toml import flatten, fold_keys, parse_toml, validate
from simlab.links.aliases import aliased, aliases_in, is_alias
from simlab.shipped import shipped
from simlab.studies.registry import load_study

#: Giving one of a pair takes the other away.
_ALTERNATIVES = ({"games", "precision"}, {"like", "file"})


def is_experiment(target: str) -> bool:
    return target.casefold().endswith(".toml")


def shipped_experiments() -> dict[str, Path]:
    return {path.name: path for path in sorted(shipped("experiments").glob("*.toml"))}


def make_experiment(target: str, flags: Mapping[str, Any]) -> Experiment:
    """`target` is a game or an experiment file. `flags` are keys of the file, and win over it."""
    flags = _anchored(dict(flags), Path())
    seed = flags.pop("seed", None)
    if is_experiment(target):
        path = _locate(Path(target))
        file_seed, tables = _read(path)
        seed = file_seed if seed is None else seed
        for table in tables:  # the file's own mistakes are reported as the file's
            validate(Part, table, str(path))
    else:
        tables = [_anchored({"game": target}, Path())]
    parts = [validate(Part, _overlaid(table, flags), "Options") for table in tables]
    return validate(Experiment, {"seed": seed, "run": parts}, target)


def _locate(path: Path) -> Path:
    """A shipped experiment can be named from anywhere."""
    if path.exists() or path.parent not in (Path(), Path("experiments")):
        return path
    ready_made = shipped_experiments()
    if path.name not in ready_made:
        nearby = [file.name for file in path.parent.glob("*.toml")]
        raise unknown("experiment file", str(path), [*nearby, *ready_made])
    return ready_made[path.name]


def _read(path: Path) -> tuple[Any, list[dict[str, Any]]]:
    try:
        common = fold_keys(parse_toml(read_text(path), str(path)))
        seed, runs = common.pop("seed", None), common.pop("run", [{}])
        runs = [runs] if isinstance(runs, dict) else runs
        if not isinstance(runs, list) or not all(isinstance(run, dict) for run in runs):
            raise ValueError("each part of an experiment is a table headed [[run]]")
        shared, *parts = (_anchored(fold_keys(table), path.parent) for table in (common, *runs))
        return seed, [_overlaid(shared, part) for part in parts]
    except ValueError as error:
        raise SimlabError(f"{path}: {error}.") from None


def _overlaid(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """Key by key, at every depth and in any letter case."""
    merged, spellings = dict(base), {fold(key): key for key in base}
    for key, value in top.items():
        key = spellings.pop(fold(key), key)
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlaid(base[key], value) if both_tables else value
    for pair in _ALTERNATIVES:
        if len(given := pair & set(map(fold, top))) == 1:
            merged = {key: value for key, value in merged.items() if fold(key) not in pair - given}
    return merged


def _anchored(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Paths are relative to the file that names them."""

    def anchor(value: Any) -> Any:
        if isinstance(value, list):
            return [anchor(item) for item in value]
        if not isinstance(value, str) or not value:
            return value
        if is_alias(value := aliased(value)):
            return value
        path = Path(value) if (folder / value).exists() else Path(value.replace("\\", "/"))
        return str(folder / (path.expanduser() if value.startswith("~/") else path))

    def code(value: Any) -> Any:
        if isinstance(value, list):
            return [code(item) for item in value]
        return anchor(value) if isinstance(value, str) and value.endswith(".py") else value

    def several(value: Any) -> Any:
        return split_list(aliases_in(value), folder) if isinstance(value, str) else value

    def settings(given: Any, are_lists: bool) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            name: anchor(several(value) if are_lists else value)
            if fold(name).startswith("components.")
            else value
            for name, value in flatten(given).items()
        }

    table = {k: code(v) if k in ("game", "policies") else v for k, v in table.items()}
    if "from_run" in table:
        table["from_run"] = anchor(table["from_run"])
    if "set" in table:
        table["set"] = settings(table["set"], are_lists=False)
    for study in table.keys() & set(STUDY_KINDS):
        if anchor_paths := load_study(study).anchor_paths:
            table[study] = anchor_paths(table[study], settings)
    if isinstance(table.get("policy"), dict):
        table["policy"] = {
            name: {k: anchor(v) if fold(k) == "file" else v for k, v in keys.items()}
            if isinstance(keys, dict)
            else keys
            for name, keys in table["policy"].items()
        }
    return table
