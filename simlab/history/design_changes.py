"""What differs between two studies' rules, cards, files and players. Nothing is executed."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from simlab.engine.settings import show
from simlab.engine.setup import Policy, Setup, Source
from simlab.experiment.plan import Cell, Plan
from simlab.history.matching import Played, matched_studies, shared_cells
from simlab.inputs.text import fold
from simlab.prose import counted
from simlab.report.studies.compare import cell_in_words
from simlab.studies.changed_cells import changed_cells, is_reordered

RULES, CARDS, FILES, PLAYERS = "rules", "cards", "files", "players"
_HEADING_LINES = 2


class Difference(NamedTuple):
    #: RULES, CARDS and FILES are the design. PLAYERS is who tested it.
    part: str
    #: A setting, a card and its column, or a file.
    what: str
    before: Any
    after: Any
    words: str
    #: Of a file: the lines that went and came.
    lines: str = ""


def plan_changes(before: Plan, after: Plan) -> Iterator[tuple[str, Difference]]:
    """Each with its game, once. Studies of one kind compare best, so others count only alone."""
    found = {}
    pairs = [
        (before.studies[old], after.studies[new]) for old, new in matched_studies(before, after)
    ]
    with_like_studies = {new.game for old, new in pairs if old.kind == new.kind}
    for old, new in pairs:
        if old.kind == new.kind or new.game not in with_like_studies:
            for change in study_changes(Played(before, old), Played(after, new)):
                found[new.game, change.words] = change
    return ((game, change) for (game, _), change in found.items())


def study_changes(before: Played, after: Played) -> Iterator[Difference]:
    shared = list(shared_cells(before, after))
    for cells in shared or [(before.first_cell, after.first_cell)]:
        old, new = before.arm(cells[0]).setup, after.arm(cells[1]).setup
        components = list(_component_changes(old, new, are_alike=bool(shared)))
        for change in _value_changes(RULES, old.settings, new.settings):
            is_design = _is_the_designers(change.what, before, after, cells)
            if is_design and not any(_mirrors(change, other) for other in components):
                yield change
        yield from components
        if old.game_file and new.game_file:
            yield from _file_changes(FILES, old.game_file, new.game_file)
        policies = before.policies(cells[0]), after.policies(cells[1])
        yield from _player_changes(*policies, before.study.kind == after.study.kind)


def _is_the_designers(key: str, before: Played, after: Played, cells: Iterable[Cell]) -> bool:
    """A study turns settings of its own, which say nothing of the design."""
    if any(key in cell.role for cell in cells):
        return False
    asked = map(_letters, [*before.study.part.set, *after.study.part.set])
    return before.study.kind == after.study.kind or _letters(key) in asked


def _letters(key: str) -> str:
    """`copies.Red gem` and `copies.red-gem` are one setting."""
    return re.sub(r"[\W_]", "", fold(key))


def _mirrors(setting: Difference, cell: Difference) -> bool:
    """A card's cells are settings too, so an edit of the list shows in both."""
    card, _, column = cell.what.rpartition(", ")
    spellings = map(_letters, (f"{column}.{card}", f"card.{card}.{column}"))
    is_same_change = (show(setting.before), show(setting.after)) == (
        show(cell.before),
        show(cell.after),
    )
    return cell.part == CARDS and is_same_change and _letters(setting.what) in spellings


def _value_changes(
    part: str, old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = ""
) -> Iterator[Difference]:
    """A key that one side lacks came with a card or a file, whose change is told itself."""
    for key, value in new.items():
        if key in old and old[key] != value:
            was, now = (show(side) or "nothing" for side in (old[key], value))
            words = f"{prefix}{key} from {was} to {now}"
            yield Difference(part, prefix + key, old[key], value, words)


def _component_changes(before: Setup, after: Setup, are_alike: bool) -> Iterator[Difference]:
    """Another story has other files, so what came or went counts only where set-ups are alike."""
    for key in {**before.components, **after.components}:
        old, new = before.components.get(key), after.components.get(key)
        if old and new and old.text != new.text:
            yield from _card_changes(key, old, new) or _file_changes(FILES, old, new)
        elif old and not new and are_alike:
            yield Difference(FILES, key, old.name, None, f"{old.name} is no longer used")
        elif new and not old and are_alike:
            yield Difference(FILES, key, None, new.name, f"{new.name} is now used")


def _card_changes(key: str, old: Source, new: Source) -> list[Difference]:
    """Empty unless the files are card lists."""
    if (rows := changed_cells(old, new)) is None:
        return []
    found = [
        Difference(
            CARDS,
            f"{row['card']}, {row['column']}",
            row["before"],
            row["after"],
            cell_in_words(row),
        )
        for row in rows
    ]
    if is_reordered(old, new) or not rows:
        words = f"the rows or columns of {new.name} are in another order"
        found.append(Difference(CARDS, key, old.name, new.name, words))
    return found


def _file_changes(part: str, old: Source, new: Source) -> Iterator[Difference]:
    compared = difflib.unified_diff(old.text.splitlines(), new.text.splitlines(), n=0, lineterm="")
    lines = [line for line in list(compared)[_HEADING_LINES:] if not line.startswith("@@")]
    if lines:
        size = max(sum(line.startswith(sign) for line in lines) for sign in "+-")
        other = "" if old.name == new.name else f" from {old.name}"
        words = f"{new.name} differs{other} in {counted(size, 'line')}"
        yield Difference(part, new.name, old.name, new.name, words, "\n".join(lines))


def _player_changes(
    old: Mapping[str, Policy], new: Mapping[str, Policy], is_same_study: bool
) -> Iterator[Difference]:
    if old.keys() != new.keys() and is_same_study:
        was, now = ", ".join(old), ", ".join(new)
        yield Difference(PLAYERS, "policies", was, now, f"the players from {was} to {now}")
    for name in (name for name in new if name in old):
        yield from _value_changes(PLAYERS, old[name].dials, new[name].dials, f"policy.{name}.")
        if "supplied" in (old[name].source.origin, new[name].source.origin):
            yield from _file_changes(PLAYERS, old[name].source, new[name].source)
