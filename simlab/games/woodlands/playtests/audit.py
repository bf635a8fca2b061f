"""Flags the sums that do not add up and the scores that cannot be, and sets those aside."""

from collections.abc import Mapping
from typing import Any

from simlab.engine.setup import Source
from simlab.games.woodlands.data.chapters import NO_EXPERT, bare_puzzle, printed_puzzle
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.data.stories import EXPERTS, read_common_goals
from simlab.games.woodlands.playtests.model import Person, Score, ScoreSheet
from simlab.playtests.model import Playtests

Components = Mapping[str, Source]
Settings = Mapping[str, Any]
#: For a chapter: its maximum, and the most that expert overlays and enchanted tiles allow.
Limits = dict[int, tuple[int, int]]
#: Eight of each colour and five white gems, with room for gem cards.
_MOST_GEMS = 50


def check_chapter_numbers(tests: Playtests[ScoreSheet], sitting: ScoreSheet) -> None:
    """Dropping only a chapter 0 would credit every other score to the chapter before."""
    zeros = [person.chapters[0] for person in sitting.people if 0 in person.chapters]
    last = max(sitting.lines) if sitting.story else None
    if zeros and not any(last in person.chapters for person in sitting.people):
        what = f"The chapters of {sitting.label} seem to count from 0, so none is used."
        tests.flag(zeros[0].where, f"{what} Add 1 to each.")
        for person in sitting.people:
            person.chapters, person.subtotals, person.detail_cells = {}, {}, {}


def check_sums(tests: Playtests[ScoreSheet]) -> None:
    """Chapters are kept, since a sum is the likelier slip; the sum itself is not used."""
    for sitting in tests.sittings:
        for person in sitting.people:
            _check_subtotals(tests, person)
            if person.total:
                _check_total(tests, sitting, person, person.total)


def _check_subtotals(tests: Playtests[ScoreSheet], person: Person) -> None:
    def chapters_to(last: int) -> int | None:
        scores = [person.chapters.get(number) for number in range(1, last + 1)]
        return sum(score.points for score in scores if score) if scores and all(scores) else None

    slips = {0}
    for after, written in person.subtotals.items():
        if (expected := chapters_to(after)) is None:
            continue
        slip = written.points - expected
        if slip:
            carried = ", which carries an earlier slip on" if slip in slips else ""
            tests.flag(
                written.where,
                f"{person.name}'s subtotal is {written.points}, but chapters 1 to {after} add up "
                f"to {expected}{carried}.",
            )
        slips.add(slip)


def _check_total(
    tests: Playtests[ScoreSheet], sitting: ScoreSheet, person: Person, total: Score
) -> None:
    # A pad has five lines whatever the story, so without a story only the lines in use count.
    used = {number for other in sitting.people for number in other.chapters}
    needed = sitting.lines if sitting.story else set(range(1, max(used, default=1) + 1))
    is_complete = person.gems is not None and needed <= set(person.chapters)
    known = sum(score.points for score in (*person.chapters.values(), person.gems) if score)
    if total.points == known if is_complete else total.points > known:
        return
    person.total = None
    if total.points == known:
        tests.notes.append(
            f"{total.where}: {person.name}'s total counts missing scores as 0, so it is left out."
        )
    else:
        tests.flag(
            total.where,
            f"{person.name}'s total is {total.points}, but the chapters and gems "
            f"{'add' if is_complete else 'already add'} up to {known}. The total is left out.",
        )


def chapter_limits(components: Components, settings: Settings, story: str) -> Limits:
    experts = read_common_goals(components["goals"]).expert
    limits = {}
    for number, (name, chapter) in enumerate(stories(components)[story].chapters.items(), start=1):
        most = chapter.printed_max
        if f"overlays.{name}" in components:
            puzzle = printed_puzzle(components, settings, name)
            most = puzzle.maximum() + puzzle.maximum("expert")
        if most is not None:
            enchanted = bare_puzzle(components, settings, name, NO_EXPERT).maximum("enchanted")
            expert = max(experts[sheet].printed_max or 0 for sheet in EXPERTS)
            reach = max(most, chapter.printed_max or 0) + expert + enchanted
            limits[number] = most, reach
    return limits


def check_scores(
    tests: Playtests[ScoreSheet],
    sitting: ScoreSheet,
    limits: Limits,
    chapters: int | None,
    gem_worth: int,
) -> None:
    """`chapters` is how many the story has, if it is known."""
    for person in sitting.people:
        is_sound = True
        for number, score in list(person.chapters.items()):
            most, reach = limits.get(number, (score.points, score.points))
            said = f"{person.name} has {score.points} in {sitting.story or 'chapter'}"
            said += f"-{number}" if sitting.story else f" {number}"
            if number < 1 or number > (chapters or number):
                fault = "a chapter that the story does not have"
            elif score.points < 0:
                fault = "which is impossible: a chapter scores 0 at the least"
            elif score.points > reach:
                fault = f"which is impossible: the maximum is {most}"
            else:
                if score.points > most:
                    tests.flag(
                        score.where,
                        f"{said}, above its maximum of {most}. That is impossible without an "
                        f"expert overlay or an enchanted tile. It counts as {most} in shares.",
                    )
                continue
            tests.flag(score.where, f"{said}, {fault}. It is left out.")
            del person.chapters[number]
            is_sound = False
        if person.gems and not 0 <= person.gems.points <= _MOST_GEMS * gem_worth:
            what = f"{person.name} has {person.gems.points} for gems, which is impossible"
            tests.flag(person.gems.where, f"{what}. It is left out.")
            person.gems, is_sound = None, False
        most = sum(reach for _, reach in limits.values()) + _MOST_GEMS * gem_worth
        if person.total and is_sound and len(limits) == chapters and person.total.points > most:
            what = f"{person.name}'s total of {person.total.points} is impossible"
            tests.flag(person.total.where, f"{what}. It is left out.")
            is_sound = False
        if not is_sound:
            person.total = None
