"""Games that people played. What was not written down is None, or absent, and never 0."""

from dataclasses import dataclass, field

WOODLANDS, INTO_THE_WOODS = "woodlands", "into-the-woods"
MAX_PLAYERS = 4
MAX_GAMES = 2_000
#: The lines of a score sheet that are not chapters.
SUBTOTAL, GEMS, TOTAL = "subtotal", "gems", "total"


@dataclass(frozen=True)
class Flag:
    """Something that can be read, but cannot be right as it stands."""

    where: str
    what: str


@dataclass(frozen=True)
class Score:
    points: int
    where: str


@dataclass
class Person:
    name: str
    #: Woodlands. By chapter number; a subtotal by the chapter that it follows.
    chapters: dict[int, Score] = field(default_factory=dict)
    subtotals: dict[int, Score] = field(default_factory=dict)
    gems: Score | None = None
    total: Score | None = None
    #: Into the Woods.
    character: str | None = None
    level: int | None = None
    won: bool | None = None


@dataclass
class Sitting:
    """One game."""

    label: str
    where: str
    players: int | None = None
    people: list[Person] = field(default_factory=list)
    #: Woodlands. `lines` are the story's chapters, or else those that the sheet has a line for.
    story: str | None = None
    lines: set[int] = field(default_factory=set)
    maxima: dict[int, int] = field(default_factory=dict)
    #: Into the Woods.
    finished: bool = True
    rounds: int | None = None
    minutes: float | None = None
    winner_seat: int | None = None
    winner_character: str | None = None
    winner_level: int | None = None


@dataclass
class Playtests:
    file: str
    game: str
    sittings: list[Sitting] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    #: How the file was understood, where that is not plain.
    notes: list[str] = field(default_factory=list)
    #: The file says that no people played these games.
    simulated: bool = False

    def flag(self, where: str, what: str) -> None:
        self.flags.append(Flag(where, what))
