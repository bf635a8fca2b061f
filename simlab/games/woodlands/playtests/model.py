"""One game's score sheet."""

from dataclasses import dataclass, field
from typing import Any

from simlab.inputs.sheets import Cell
from simlab.playtests.model import Sitting, shown

#: A pad has a column for each.
MAX_PLAYERS = 4
#: The lines of a score sheet that are not chapters.
SUBTOTAL, GEMS, TOTAL = "subtotal", "gems", "total"
#: What a sheet may say of a chapter besides its points.
DETAILS = GAPS, CHALICE, SECONDS = "gaps", "chalice", "seconds"


@dataclass(frozen=True)
class Score:
    points: int
    where: str


@dataclass
class Person:
    name: str
    #: By chapter number; a subtotal by the chapter that it follows.
    chapters: dict[int, Score] = field(default_factory=dict)
    subtotals: dict[int, Score] = field(default_factory=dict)
    gems: Score | None = None
    total: Score | None = None
    #: By kind and chapter number: as written, and as read. A chalice that was reached is 1.
    detail_cells: dict[tuple[str, int], Cell] = field(default_factory=dict)
    details: dict[tuple[str, int], float] = field(default_factory=dict)


@dataclass
class ScoreSheet(Sitting):
    people: list[Person] = field(default_factory=list)
    story: str | None = None
    #: The story's chapters, or else those that the sheet has a line for.
    lines: set[int] = field(default_factory=set)
    maxima: dict[int, int] = field(default_factory=dict)

    @property
    def variant(self) -> str | None:
        return self.story

    def details(self) -> dict[str, Any]:
        people = [
            {
                "player": person.name,
                "chapters": [_points(person.chapters.get(n)) for n in sorted(self.lines)],
                "gems": _points(person.gems),
                "total": _points(person.total),
                **{
                    kind: [person.details.get((kind, n)) for n in sorted(self.lines)]
                    for kind, _ in person.details
                },
            }
            for person in self.people
        ]
        return {"story": self.story, "people": people}

    def in_words(self) -> str:
        scores = "; ".join(
            f"{own['player']} {' '.join(map(shown, own['chapters']))}, "
            f"gems {shown(own['gems'])}, total {shown(own['total'])}"
            for own in self.details()["people"]
        )
        return f"story {shown(self.story)}. {scores}"


def _points(score: Score | None) -> int | None:
    return score.points if score else None
