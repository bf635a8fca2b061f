"""What the words on a Woodlands score sheet mean: which story, and which line of the sheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from simlab.errors import Problems, suggestion
from simlab.games.woodlands.data.stories import Story
from simlab.games.woodlands.playtests.model import DETAILS, GEMS, SUBTOTAL, TOTAL
from simlab.inputs.sheets import Cell
from simlab.inputs.tables import heading_key
from simlab.inputs.text import fold

Stories = Mapping[str, Story]
CHAPTER = "chapter"
_SUMS = {
    SUBTOTAL: r"(sub_?total|running_total|zwischensumme)s?(_?(after_)?(chapter_|ch_?)?\d\d?)?",
    GEMS: r"gems?(_points?|_score)?",
    TOTAL: r"(grand_|final_)?(total|sum|summe|gesamt)(_score|_points)?|final(_score)?",
}
_NUMBERED = re.compile(r"(?:(.*?)_?)??(?:(?:chapter|chap|ch|c|kapitel|round)_?)?([0-9]{1,2})")
_DETAIL = re.compile(rf"({'|'.join(DETAILS)})_?(?:in_)?(.+)|(.+?)_({'|'.join(DETAILS)})")


@dataclass(frozen=True)
class Line:
    #: `chapter`, `subtotal`, `gems`, `total`, or one of a chapter's details.
    kind: str
    number: int = 0
    story: str | None = None


def line_of(cell: Cell, stories: Stories, bare_numbers: bool) -> Line | None:
    """From `Chapter 3`, `robin-3`, `Robin Hood 3`, `Subtotal`, `Gaps 3` and the like."""
    if cell.trouble:
        return None
    titled = re.match(r"(chapter \d+)( ?:| [-\u2013] \D)", cell.text.casefold())
    key = heading_key(re.sub(r"(?<=\d)[.,]0$", "", titled[1] if titled else cell.text))
    if re.search(r"\d[.,:]\d|^-", cell.text):
        key = key if key.isdigit() and cell.text[-2:] in (".0", ",0") else ""
    for kind, pattern in _SUMS.items():
        if re.fullmatch(pattern, key):
            after = re.search(r"\d+$", key)
            # "Subtotal 2" may be the second subtotal; only "after chapter 2" names a chapter.
            return Line(kind, int(after[0]) if after and re.search("after|_ch", key) else 0)
    detail = _DETAIL.fullmatch(key)
    if detail and (line := _chapter(detail[2] or detail[3], stories)):
        return replace(line, kind=detail[1] or detail[4])
    return None if key.isdigit() and not bare_numbers else _chapter(key, stories)


def _chapter(key: str, stories: Stories) -> Line | None:
    if not (match := _NUMBERED.fullmatch(key)):
        return None
    story = _story_called(match[1], stories) if match[1] else None
    return Line(CHAPTER, int(match[2]), story) if story or not match[1] else None


def _story_called(name: str, stories: Stories) -> str | None:
    for key, story in stories.items():
        if name in (key, fold(story.title), fold(story.title).removeprefix("little_")):
            return key
    return None


def story_in(cell: Cell, stories: Stories, problems: Problems) -> str | None:
    """Of a cell that is meant to name one."""
    story = _story_called(fold(cell.text), stories)
    if cell.text and not story:
        problems.add(
            cell.where,
            f"unknown story '{cell.text[:60]}'. {suggestion(cell.text, stories)} "
            "A story of your own is known once --against names a run that played it.",
        )
    return story


def stories_mentioned(text: str, stories: Stories, players: set[str]) -> set[str]:
    """In a title: a story's full name, or its short one set apart, as in `Game 2: robin`.

    Robin and Arthur are people's names too, so those of the `players` name no story.
    """
    pieces = re.split(r"[,:;()/|\u2013\u2014]| - |\bstory\b|\d+", text.casefold())
    words = {fold(piece).strip("_") for piece in pieces} - set(map(fold, players))
    named = {_story_called(word, stories) for word in words}
    titled = {key for key, s in stories.items() if s.title and fold(s.title) in fold(text)}
    return {story for story in named | titled if story}
