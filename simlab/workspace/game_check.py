"""Checks a designer's game, and shows how its card lists were read."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from simlab.adapters.registry import usual_player_counts, with_whole_snapshot
from simlab.engine.policy_file import is_shared
from simlab.engine.settings import show
from simlab.errors import SimlabError
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.inputs.card_sheets import Entry, read_card_sheet, stored_entries
from simlab.inputs.text import read_text
from simlab.notices import slow_steps
from simlab.prints import muted
from simlab.workspace.game_files import Given

_MOST_LINES_PRINTED = 20
_LONGEST_CELL = 40
_MOST_CARDS_SHOWN = 300


def check_own_game(name: str, given: Given) -> list[str]:
    with muted() as printed, slow_steps(f"Reading {name}.") as tell:
        lines = with_whole_snapshot(lambda: _checked_game(name, given, tell))
    if shown := printed.text.splitlines()[:_MOST_LINES_PRINTED]:
        lines += ["It prints, which a run does not show. That begins:", *map("  {}".format, shown)]
    return lines


def _checked_game(name: str, given: Given, tell: Callable[[str], None]) -> list[str]:
    # Imported late, since other checks have no need of what it loads.
    from simlab.pipeline.checks import checked

    setups = Setups(Part(game=name, policies=["random"], set=dict(given)))
    game = setups.game
    setup = setups.make({"players": min(usual_player_counts(game) or game.player_counts)})
    warnings = [f"Warning: {warning}" for warning in checked(game, [setup], tell)]
    own = [policy for policy, (source, _) in game.presets().items() if not is_shared(source)]
    lines = [f"{name} is a valid game, '{game.name}', with the policies {', '.join(own)}."]
    lists = {setting.key for setting in game.component_settings}
    for key, source in setup.components.items():
        if f"components.{key}" in lists:
            lines += _described(
                f"components.{key} ({source.name})", stored_entries(source.text) or ()
            )
        elif setup.game_file:
            lines.append(f"It reads {source.name}, which each run stores.")
    return lines + warnings


def own_list_titles(path: Path) -> list[tuple[str, str]] | None:
    """The lists that games beside it, or one folder up, take from this file, with any `#sheet`.

    None if no game beside it has any lists. It goes by their text, since checking a spreadsheet
    runs no code.
    """
    folder = path.absolute().parent
    beside, above = _declared_lists(folder), _declared_lists(folder.parent)
    titles = _titles_of(path.name, beside) + _titles_of(f"{folder.name}/{path.name}", above)
    return titles if titles or beside else None


def _declared_lists(folder: Path) -> str:
    found = []
    for game in sorted(folder.glob("*.py")):
        with suppress(SimlabError):
            found += re.findall(r"\bcard_lists\b[^={]*=\s*\{[^}]*\}", read_text(game))
    return "".join(found)


def _titles_of(file: str, declared: str) -> list[tuple[str, str]]:
    entry = rf"""([\w -]+)["']\s*:\s*(["'])(?:\./)?{re.escape(file)}(#.+?)?\2"""
    return [(title, sheet) for title, _, sheet in re.findall(entry, declared)]


def check_own_list(path: Path, titles: Sequence[tuple[str, str]]) -> list[str]:
    return [
        line
        for title, sheet in dict.fromkeys(titles or [("cards", "")])
        for line in _described(f"{path}{sheet}", read_card_sheet(Path(f"{path}{sheet}"), title))
    ]


def _described(label: str, entries: Sequence[Entry]) -> Iterator[str]:
    kinds = len({entry.cells["name"] for entry in entries})
    columns = [f"{heading} ({_holds(heading, entries)})" for heading in entries[0].cells]
    yield (
        f"{label} is valid: {sum(entry.copies for entry in entries):,} cards of {kinds:,} kinds. "
        f"Columns: {', '.join(columns)}."
    )
    for entry in entries[:_MOST_CARDS_SHOWN]:
        cells = [
            f"{heading} {_shown(value)}"
            for heading, value in entry.cells.items()
            if heading != "name" and value != ""
        ]
        details = f" ({', '.join(cells)})" if cells else ""
        yield f"  {entry.copies:3} x {entry.cells['name']}{details}"
    if len(entries) > _MOST_CARDS_SHOWN:
        yield f"  and {len(entries) - _MOST_CARDS_SHOWN:,} more rows"


def _holds(heading: str, entries: Sequence[Entry]) -> str:
    words = {str: "text", bool: "true or false", int: "numbers", float: "numbers"}
    return " and ".join(sorted({words[type(entry.cells[heading])] for entry in entries}))


def _shown(value: object) -> str:
    if not isinstance(value, str):
        return show(value)
    value = value.replace("\n", "\\n")
    return f"'{value[:_LONGEST_CELL]}...'" if len(value) > _LONGEST_CELL else f"'{value}'"
