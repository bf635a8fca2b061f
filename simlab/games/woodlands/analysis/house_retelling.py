"""What the rules in the table of clauses did in one game, in words."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from simlab.games.woodlands.limits import LONGEST_CHAIN
from simlab.games.woodlands.playing.clauses import MAX_HAPPENINGS
from simlab.games.woodlands.rows import Played
from simlab.games.woodlands.vocabulary import CHOSEN_TARGETS
from simlab.steps import Choice, Told

Phase = Literal["before building", "timer", "after scoring"]
_CAUSES = {
    "drawn": "drawn by seat {}",
    "start": "at the start",
    "chapter": "before the chapter",
    "leading": "as seat {} leads",
    "trailing": "as seat {} is last",
    "timer": "as seat {} has the timer",
    "end": "at the final count",
}


def house_lines(played: Played, decisions: Iterator[Choice]) -> dict[tuple[int, Phase], list[Told]]:
    """By chapter, from 1. `decisions` are those that house rules asked for, in their order."""
    lines: dict[tuple[int, Phase], list[Told]] = defaultdict(list)
    draws = played.draws[0, : played.games[0].draw_count]
    drawn = (played.cards[draw.card].name for draw in draws if draw.depth)
    for entry in played.happenings:
        rule, clause = played.clauses[entry.clause]
        if rule.is_printed:
            continue
        phase: Phase = "after scoring" if entry.after_building else "before building"
        own = lines[entry.chapter, "timer" if clause.when.name == "timer" else phase]
        cause = _CAUSES[clause.when.name]
        if "{}" not in cause and entry.holder != entry.seat:
            cause += " for seat {}"
        opening = f"  House rule. {rule.owner}, {cause.format(entry.holder + 1)}:"
        if entry.chain_stopped:
            own.append(f"{opening} stopped, after {LONGEST_CHAIN} draws that led to each other.")
            continue
        is_aimed = clause.target is not None and clause.target.name in CHOSEN_TARGETS
        choices = is_aimed + (clause.effect.name == "return_gem")
        own.append(f"{opening} {_deed(played, entry, drawn)}.")
        own += (one._replace(line=f"  {one.line}") for one in islice(decisions, choices))
    if len(played.happenings) == MAX_HAPPENINGS:
        lines[entry.chapter, "after scoring"].append("  Later house rules are too many to tell.")
    return lines


def _deed(played: Played, entry: Any, drawn: Iterator[str]) -> str:
    effect, seat = played.clauses[entry.clause][1].effect, f"seat {entry.seat + 1}"
    if entry.change == 0:
        return f"the effect '{effect.name}' changes nothing for {seat}"
    words = effect.in_words(int(entry.change), seat)
    if effect.name == "cards":
        words += f" ({', '.join(islice(drawn, entry.change))})"
    return words


def printed_chalices(played: Played, chapter: int) -> list[int]:
    """The seats that owe it in that chapter by the printed rule."""
    return sorted(
        entry.seat
        for entry in played.happenings
        if entry.chapter == chapter
        and not entry.after_building
        and played.clauses[entry.clause][0].is_printed
        and played.chapters[0, chapter - 1, entry.seat].owed_chalice
    )
