"""House rules as the engine holds them: the rules themselves, and those that are under way."""

from enum import IntEnum
from typing import Annotated

from simlab.engine.bots import Callback
from simlab.engine.house_rules import MAX_CLAUSES
from simlab.engine.records import Record
from simlab.games.into_the_woods.act import Act
from simlab.games.into_the_woods.house_rules.vocabulary import Power
from simlab.games.into_the_woods.limits import (
    LEVELS,
    MAX_CARDS,
    MAX_CHARACTERS,
    MAX_HOUSE_RULES,
    MAX_PILE,
    MAX_PLAYERS,
)

#: Rules that effects may set off at one moment. More are taken for a chain without end.
MAX_JOINED = 20
#: At set-up every seat lines up the rules of its character, its level and its cards.
_LONGEST_LINE = MAX_PLAYERS * (2 + MAX_PILE) * MAX_CLAUSES + MAX_JOINED
NO_RULE = -1
#: The learner knows a rule by two of this many inputs.
MARKS = 48


class Moment(IntEnum):
    """Where the game waits while effects happen."""

    NONE = 0
    SETUP = 1
    TURN_START = 2
    DRINK = 3
    MOVE = 4
    TAKE = 5


class Rule(Record):
    #: A `Trigger`.
    when: int
    #: Its place in the vocabulary, where the designer's own effects come last.
    effect: int
    amount: int
    #: A `Target`.
    target: int
    is_optional: bool
    #: A `Power`, or `NO_POWER`.
    power: int
    #: A set of `MARKS`, the same for the same words in every arm.
    marks: int


class Span(Record):
    """Which of the rules belong to one card, character or level."""

    first: int
    end: int
    #: Those rules' marks together.
    marks: int


class Start(Record):
    head_start: int
    extra_cards: int
    level: int


class HouseRules(Record):
    starts: Annotated[list[Start], MAX_PLAYERS]
    own_effects: Callback
    of_level: Annotated[list[Span], LEVELS + 1]
    of_character: Annotated[list[Span], MAX_CHARACTERS]
    #: By face. That of `NO_CARD` is empty.
    of_card: Annotated[list[Span], MAX_CARDS + 1]
    rules: Annotated[list[Rule], MAX_HOUSE_RULES]


class Waiting(Record):
    rule: int
    owner: int


class Deed(Record):
    """An effect as it happens to one target."""

    rule: int
    effect: int
    owner: int
    target: int
    amount: int
    #: The card that was chosen for it, if it asks for one.
    card: int


class Powers(Record):
    of: Annotated[list[int], len(Power)]


class Effects(Record):
    """A copy to try moves on gets `line` as far as `count`. Put new state before it."""

    #: A `Moment`.
    moment: int
    #: Cards taken in this turn. Effects could make room for ever, so `MAX_PILE` end it.
    takes: int
    joined: int
    #: The first rule of the game that was stopped, or `NO_RULE`.
    stopped: int
    rolls: int
    #: What effects have granted each seat: until it has next moved, and for the whole game.
    lapsing: Annotated[list[Powers], MAX_PLAYERS]
    lasting: Annotated[list[Powers], MAX_PLAYERS]

    deed: Deed
    #: The set of seats that the deed has yet to finish with, and cards to choose for the first.
    targets: int
    picks_left: int
    #: What an effect in Python has asked for, and how much of that has been started.
    act: Act
    requests_started: int

    started: int
    count: int
    line: Annotated[list[Waiting], _LONGEST_LINE]
