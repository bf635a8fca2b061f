"""A game in progress, the rows it fills in, and how its policies are asked."""

import math
from enum import IntEnum
from typing import Annotated, Any

from simlab.adapters.compiled.leads import Leads, LeadSummary
from simlab.compile.callbacks import consult
from simlab.compile.chance import below, fraction
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Callback, Stream
from simlab.engine.records import Record
from simlab.games.woodlands.board import MAX_PLAYERS
from simlab.games.woodlands.limits import MAX_CHAPTERS, MAX_GOALS, MAX_OUTCOMES, MAX_TREASURE_CARDS
from simlab.games.woodlands.playing.clauses import House
from simlab.games.woodlands.playing.routes import Project
from simlab.games.woodlands.playing.thinking import Mind
from simlab.games.woodlands.scoring.laying import Board, Layout
from simlab.games.woodlands.scoring.outcomes import Scorer
from simlab.games.woodlands.view import WHITE, Option, View

#: A card is drawn at most once a chapter, and once more by a house rule at the end.
MAX_DRAWS = MAX_TREASURE_CARDS * (MAX_CHAPTERS + 1) + 1


class Status(IntEnum):
    FINE = 0
    POLICY_FAILED = 1
    SEARCH_TOO_LARGE = 2


class Chance(IntEnum):
    """Each source of chance has its own stream, per seat and chapter where it can."""

    SHUFFLE = 0
    PACE = 1
    SIGHT = 2
    IDEAS = 3
    CHOICE = 4
    TIE = 5
    GIFT = 6


class Skill(Record):
    layouts_per_second: float
    misreading: float
    seconds_per_tile: float


class Bot(Record):
    callback: Callback
    skill: Skill
    #: A `LayoutSearch`.
    layout_search: int
    think_seconds: float
    second_look: float
    layouts_without_clock: int
    mistakes: float
    tile_backs: bool
    may_grab_timer: bool
    may_take_gems: bool
    may_open_chests: bool


class Settings(Record):
    """Those that policies have no need to see."""

    longest_chapter: float
    chalice_counts_gems: bool
    chalice_ties_owe: bool
    tile_backs: bool
    #: Factors on a player's dials.
    upside_down: Skill
    quarter_turn: Skill
    weaker_hand: Skill
    on_backs: Skill
    #: A card study's card, or `NONE`; after which chapter, or 0 for any but the last.
    gift: int
    gift_chapter: int
    chapter_identities: Annotated[list[int], MAX_CHAPTERS]
    chests_ahead: Annotated[list[int], MAX_CHAPTERS]


class Treasure(Record):
    """The deck. A card is its index here."""

    count: int
    effects: Annotated[list[int], MAX_TREASURE_CARDS + 1]
    identities: Annotated[list[int], MAX_TREASURE_CARDS + 1]
    #: Copies of a card are of one kind.
    kinds: Annotated[list[int], MAX_TREASURE_CARDS + 1]
    #: Its holder keeps it, for a house rule that acts later.
    kept: Annotated[list[int], MAX_TREASURE_CARDS + 1]
    #: The top card is the last.
    pile: Annotated[list[int], MAX_TREASURE_CARDS]
    pile_count: int
    spent: Annotated[list[int], MAX_TREASURE_CARDS]
    spent_count: int
    sort_keys: Annotated[list[int], 2 * MAX_TREASURE_CARDS]
    shuffles: int


class Draw(Record):
    card: int
    seat: int
    chapter: int
    target: int
    is_gift: bool
    #: It never had an effect.
    dead: bool
    #: The chapter for which it was played on a seat, or 0.
    acts_in: int
    #: How many house rules in a row, each drawing the next one's card, led to it.
    depth: int


class Player(Record):
    bot: Bot
    #: In the line-up.
    slot: int
    house_points: int
    #: Bit n is set if a card with `Effect` n acts on this player in this chapter.
    afflictions: int
    skill: Skill
    #: 1 for the tiles' backs.
    side: int
    #: The real board under the real overlay.
    board: Board
    mind: Mind
    project: Project
    misread: int
    #: What he thinks the board scored when it last lay finished.
    believed_points: int
    sight: Stream
    choices: Stream
    #: When the current activity ends, and what it is: the space being filled, or `NONE`.
    busy_until: float
    filling: int
    #: Time spent laying tiles is no part of it.
    seconds_without_progress: float
    last_touched_board: float
    tie_break: int
    done: bool


class ChapterRow(Record):
    points: int
    believed_points: int
    seconds: float
    chapter_seconds: float
    grabbed_timer: bool
    owed_chalice: bool
    extra_seconds: int
    afflictions: int
    side: int
    gaps: int
    misread_items: int
    layout: Layout
    #: Gems by colour and keys before the walk, and the loot that it brought.
    held: Annotated[list[int], WHITE + 2]
    loot: Annotated[list[int], WHITE + 2]
    removed: int
    absent: int
    goals_in_play: int
    by_goal: Annotated[list[int], MAX_GOALS]


class SeatRow(Record):
    slot: int
    win_share: float
    score: int
    gem_points: int
    white_gems: int
    keys_left: int
    house_points: int


class GameRow(Record):
    winners: int
    subject: int
    gift_chapter: int
    margin: int
    tie_broken: bool
    supply_exceeded: bool
    #: The clause whose chain of cards was stopped, or `NONE`.
    stopped: int
    draw_count: int
    race: LeadSummary
    seats: Annotated[list[SeatRow], MAX_PLAYERS]


class Choice(Record):
    """An option that was valued, kept for a replay."""

    chapter: int
    seat: int
    seconds: float
    option: Option
    value: float
    #: It opens a decision; it was the one taken.
    opens: bool
    chosen: bool


class Game(Record):
    table: View
    settings: Settings
    treasure: Treasure
    house: House
    players: Annotated[list[Player], MAX_PLAYERS]
    key: int
    #: A `Status`. After a failure the game runs out harmlessly, and is not used.
    status: int
    failed_chapter: int
    draw_count: int
    draws: Annotated[list[Draw], MAX_DRAWS]
    #: Draws before this one have been played.
    first_pending: int
    #: Draws before this one have had their house rules read; have been through a chapter's end.
    first_unread: int
    first_unsettled: int
    option_count: int
    options: Annotated[list[Option], MAX_OUTCOMES]
    values: Annotated[list[float], MAX_OUTCOMES]
    choices_logged: int
    race: Leads
    last_places: Annotated[list[int], MAX_CHAPTERS]
    scorer: Scorer


@inlined
def fail(game: Game, status: int) -> None:
    if game.status == Status.FINE:
        game.status, game.failed_chapter = status, game.table.chapter


@rule
def offer(game: Game, action: int) -> Option:
    option = game.options[game.option_count]
    game.option_count += 1
    option.action = action
    option.points = option.keys = option.cards = option.effect = option.target = option.colour = 0
    option.is_house_rule = option.helps = False
    for colour in range(WHITE + 1):
        option.gems[colour] = 0
    return option


@rule
def value_options(game: Game, seat: int) -> int:
    """Values the options on offer, and takes them off offer. Returns how many there were."""
    count, game.option_count, game.table.me = game.option_count, 0, seat
    for index in range(count):
        value = 0.0
        if game.status == Status.FINE:
            value = consult(game.players[seat].bot.callback, game.table, game.options[index])
        if math.isnan(value):
            fail(game, Status.POLICY_FAILED.value)
        game.values[index] = 0.0 if math.isnan(value) else max(-1e12, min(1e12, value))
    return count


@rule
def choose(game: Game, seat: int, log: Any) -> int:
    """The index of the best option on offer, ties being broken at random."""
    count, player = value_options(game, seat), game.players[seat]
    best, ties = 0, 0
    careless = player.bot.mistakes > 0 and fraction(player.choices) < player.bot.mistakes
    for index in range(count):
        if not careless and game.values[index] > game.values[best]:
            best, ties = index, 1
        elif careless or game.values[index] == game.values[best]:
            ties += 1
            best = index if ties == 1 or below(player.choices, ties) == 0 else best
    for index in range(count if game.choices_logged + count <= len(log) else 0):
        entry = log[game.choices_logged]
        game.choices_logged += 1
        entry.chapter, entry.seat, entry.seconds = game.table.chapter, seat, game.table.seconds
        entry.option = game.options[index]
        entry.value, entry.opens, entry.chosen = game.values[index], index == 0, index == best
    return best
