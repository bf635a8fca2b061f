"""The record through which a game's rules are asked, and in which they answer."""

from enum import IntEnum
from typing import Annotated

from simlab.engine.bots import MAX_OPTIONS, Callback, Stream
from simlab.engine.records import Record
from simlab.engine.turns import MAX_SEATS

#: All that a game holds is kept as words of 64 bits.
MAX_FIELD_WORDS, MAX_OPTION_WORDS = 8192, 4
MAX_STREAMS, MAX_TOKENS, MAX_MEASURES, MAX_GIFTS = 64, 4096, 64, 8
#: Of one decision, and of those that a line-up is forbidden.
MAX_TAGS, MAX_FORBIDDEN = 256, 63

#: The chance follows the fields: a key, a count of streams, and then the streams.
CHANCE_KEY, STREAM_COUNT, FIRST_STREAM = 0, 1, 2
STREAM_NAME, STREAM_KEY, STREAM_DRAWN, STREAM_WORDS = 0, 1, 2, 3
CHANCE_WORDS = FIRST_STREAM + MAX_STREAMS * STREAM_WORDS
#: The stream that `redraw` is given.
REDRAWING = -1


class Request(IntEnum):
    """The first four may change the game, and the first three also ask how it stands."""

    SET_UP = 0
    GIVE = 1
    PLAY = 2
    REDRAW = 3
    VIEW = 4
    FEATURES = 5
    SCORES = 6
    TAGS = 7
    SIDE = 8
    MEASURES = 9


class Token(IntEnum):
    """An answer is spelt as a row of these. A list or tuple stands between `OPEN` and `CLOSE`."""

    NOTHING = 0
    OPEN = 1
    CLOSE = 2
    WHOLE = 3
    #: Its word holds the bits of a float that is no whole number.
    FRACTION = 4
    TEXT = 5


class Option(Record):
    words: Annotated[list[int], MAX_OPTION_WORDS]


class Position(Record):
    words: Annotated[list[int], MAX_FIELD_WORDS + CHANCE_WORDS]


class Options(Record):
    of: Annotated[list[Option], MAX_OPTIONS]


class Answer(Record):
    count: int
    tokens: Annotated[list[int], MAX_TOKENS]
    words: Annotated[list[int], MAX_TOKENS]


class Facts(Record):
    """What is the same in all games of a set-up."""

    #: The compiled rules, if any, and Python's, which are asked wherever those fail.
    compiled: Callback
    python: Callback
    players: int
    field_words: int
    max_moves: int
    hides: bool
    is_cooperative: bool
    plays_for_score: bool
    has_scores: bool
    has_sides: bool
    has_features: bool
    #: The points that a payoff of 1 stands for, in a game that is played for them.
    unit: float
    gift_count: int
    gifts: Annotated[list[int], MAX_GIFTS]
    forbidden_count: int
    forbidden: Annotated[list[int], MAX_FORBIDDEN]
    measure_count: int
    measure_names: Annotated[list[int], MAX_MEASURES]
    #: A number for each setting that is not at its default, for the learner.
    variant_count: int
    variants: Annotated[list[int], MAX_MEASURES]


class Offer(Record):
    tag: int
    #: How many options have it, and the last of them.
    count: int
    last_option: int
    is_taken: bool


class Table(Record):
    #: A hasty table keeps no `before`. If its compiled rules fail, the deals are played again.
    is_hasty: bool
    deal: int
    moves: int
    turns: int
    turns_by_seat: Annotated[list[int], MAX_SEATS]
    most_turns: int
    #: The seat to move, or the last one that was.
    seat: int
    is_over: bool
    is_lost: bool
    #: A bit per seat.
    winners: int
    #: What `seat_to_move()`, `options()` and `rounds()` last gave.
    mover: int
    option_count: int
    own_rounds: int
    #: A copy takes the fields above, and what is in use of these two.
    position: Position
    options: Options

    request: int
    #: The seat that the request is about.
    subject: int
    #: The option or card that it is about.
    argument: Option
    gift: Option
    answer: Answer
    #: The position as it was before the request.
    before: Position

    facts: Facts
    luck: Annotated[list[Stream], MAX_SEATS]
    scores: Annotated[list[float], MAX_SEATS]
    sides: Annotated[list[int], MAX_SEATS]
    #: Whether to note the tags of each decision, and of the last one its seat, options and tags.
    notes_offers: bool
    offered_to: int
    offered_among: int
    offer_count: int
    offers: Annotated[list[Offer], MAX_TAGS]
