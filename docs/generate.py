"""Rewrites docs/reference.md from the declarations in the code. Run it with `make docs`."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from importlib import import_module
from pathlib import Path
from typing import Any

from simlab.adapters.registry import BUILT_IN, find_game
from simlab.engine.records import Record
from simlab.engine.settings import show
from simlab.workspace.catalogue import catalogue

PAGE = Path(__file__).parent / "reference.md"


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _settings(found: list[dict[str, Any]]) -> str:
    rows = (
        (
            f"`{row['key']}`",
            show(row["default"]),
            row["allowed"] + f"; plausibly {row['plausible']}" * bool(row["plausible"]),
            "A reading. " * (row["is_reading"] and "." in row["key"]) + row["meaning"],
        )
        for row in found
    )
    return _table(("Key", "Default", "Allowed", "Meaning"), rows)


def _view(name: str) -> Iterator[str]:
    module = import_module(BUILT_IN[name].removesuffix("plugin") + "view")
    yield f"### The view\n\nImport these from `{module.__name__}`."
    own = [v for v in vars(module).values() if getattr(v, "__module__", "") == module.__name__]
    records = [v for v in own if inspect.isclass(v) and issubclass(v, Record)]
    fields = (
        (f"`{record.__name__}.{field}`", kind, " ".join(comment.replace("#:", "").split()))
        for record in reversed(records)
        for comment, field, kind in re.findall(
            r"((?: +#:.*\n)*) +(\w+): (?:Annotated\[)?(list\[\w+\]|\w+)", inspect.getsource(record)
        )
    )
    yield _table(("Field", "Type", "Meaning"), fields)
    enums = [v for v in own if inspect.isclass(v) and issubclass(v, IntEnum)]
    yield _table(
        ("Enum", "Members"), ((f"`{e.__name__}`", ", ".join(m.name for m in e)) for e in enums)
    )
    functions = (
        (f"`{f.__name__}({', '.join(inspect.signature(f).parameters)})`", f.__doc__ or "")
        for f in own
        if inspect.isfunction(f)
    )
    yield _table(("Function", "Meaning"), functions)


def _game(found: dict[str, Any]) -> Iterator[str]:
    yield f"## {found['title']}\n\n### Settings"
    yield _settings(found["settings"])
    if found["house_rules"]:
        yield "### House rules\n\nAn effect's first target is the usual one."
    for kind, words in found["house_rules"].items():
        if words:
            header = (kind.title().removesuffix("s"), *map(str.title, list(words[0])[1:]))
            cells = (word.values() for word in words)
            yield _table(header, ((f"`{name}`", *rest) for name, *rest in cells))
    yield "### Policies"
    rows = (
        (f"`{p['name']}`", p["about"], ", ".join(f"{k} {show(v)}" for k, v in p["dials"].items()))
        for p in found["policies"]
    )
    yield _table(("Name", "Plays", "Its dials"), rows)
    yield "### Dials of every policy\n\nSet them as `policy.NAME.KEY`, or `policy.all.KEY`."
    yield _settings(found["dials"])
    if found["player_dials"]:
        yield "### Dials of single policies"
        yield _settings(
            [
                {**dial, "meaning": f"{dial['meaning']} Of {', '.join(dial['policies'])}.".strip()}
                for dial in found["player_dials"]
            ]
        )
    for name, table in find_game(found["name"]).tables.items():
        yield f"### Table `{name}`\n\nA row is {table.row}."
        columns = ((f"`{c.name}`", c.kind.removeprefix("free_"), c.meaning) for c in table.columns)
        yield _table(("Column", "Type", "Meaning"), columns)
    yield from _view(found["name"])


def page() -> str:
    parts = ["# Reference", "Generated from the code by `make docs`. Do not edit."]
    for name in BUILT_IN:
        parts += _game(catalogue(name, {})["games"][0])
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
