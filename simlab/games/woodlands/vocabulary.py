"""The words of Woodlands' house rules. Each effect names its function in `playing/effects.py`."""

from dataclasses import dataclass
from enum import IntEnum

from simlab.engine import house_rules
from simlab.engine.house_rules import Clause, Vocabulary, Word
from simlab.errors import SimlabError
from simlab.games.woodlands.limits import MAX_CHAPTERS, MAX_PIECES, MAX_POINTS, MAX_SECONDS


class When(IntEnum):
    DRAWN = 0
    START = 1
    CHAPTER = 2
    LEADING = 3
    TRAILING = 4
    TIMER = 5
    END = 6


class Target(IntEnum):
    SELF = 0
    LEADER = 1
    TRAILER = 2
    RIVAL = 3
    ANYONE = 4
    RIVALS = 5
    EVERYONE = 6


_MOMENTS = {
    When.DRAWN: "on drawing the card",
    When.START: "at the start of the game",
    When.CHAPTER: "before each chapter",
    When.LEADING: "on leading before a chapter",
    When.TRAILING: "on being last before a chapter",
    When.TIMER: "on grabbing the timer",
    When.END: "at the final count",
}
_WHO = {
    Target.SELF: "the player",
    Target.LEADER: "whoever leads",
    Target.TRAILER: "whoever is last",
    Target.RIVAL: "a rival of the player's choice",
    Target.ANYONE: "anyone of the player's choice",
    Target.RIVALS: "each rival",
    Target.EVERYONE: "everyone",
}
_TARGETS = tuple(target.name.lower() for target in Target)
CHOSEN_TARGETS = ("rival", "anyone")
_BEFORE_THE_END = tuple(when.name.lower() for when in When if when != When.END)


@dataclass(frozen=True, kw_only=True)
class Effect(house_rules.Effect):
    function: str
    targets: tuple[str, ...] = _TARGETS
    #: Whether a positive amount is good for its target. Players aim by this.
    helps: bool = True
    #: The field of the view's `Gain` that shows it to players, if any does.
    gain: str = ""
    #: The meaning of a negative amount.
    loss: str = ""

    def in_words(self, amount: int | str, target: str) -> str:
        if isinstance(amount, int) and amount < 0:
            return house_rules.Effect(self.name, self.loss).in_words(-amount, target)
        return super().in_words(amount, target)


def _holding(name: str, noun: str, function: str, gain: str, most: int = MAX_PIECES) -> Effect:
    gains, loses = (f"{{target}} {verb} {{amount}} {noun}{{s}}" for verb in ("gains", "loses"))
    return Effect(name, gains, (-most, most), function=function, gain=gain, loss=loses)


def _lasting(name: str, deed: str, helps: bool = False) -> Effect:
    meaning = f"{{target}} {deed} for {{amount}} chapter{{s}}"
    amounts = (0, MAX_CHAPTERS)
    return Effect(name, meaning, amounts, triggers=_BEFORE_THE_END, function="afflict", helps=helps)


EFFECTS = (
    _holding("points", "point", "add_points", "points", MAX_POINTS),
    _holding("keys", "key", "add_keys", "keys"),
    Effect(
        "seconds",
        "{target} starts building {amount} second{s} early",
        (-MAX_SECONDS, MAX_SECONDS),
        triggers=_BEFORE_THE_END,
        function="add_seconds",
        gain="seconds",
        loss="{target} starts building {amount} second{s} late",
    ),
    Effect(
        "cards",
        "{target} draws {amount} treasure card{s}",
        (0, MAX_PIECES),
        function="draw_cards",
        gain="cards",
    ),
    Effect(
        "gem",
        "{target} gains {amount} gem{s} of the colour most lacking",
        (0, MAX_PIECES),
        function="add_scarcest_gems",
        gain="gems",
    ),
    _holding("red_gem", "red gem", "add_gems", "gems"),
    _holding("blue_gem", "blue gem", "add_gems", "gems"),
    _holding("green_gem", "green gem", "add_gems", "gems"),
    _holding("yellow_gem", "yellow gem", "add_gems", "gems"),
    _holding("white_gem", "white gem", "add_gems", "gems"),
    Effect(
        "return_gem",
        "{target} returns {amount} gem{s} of a named colour, green or yellow",
        (0, MAX_PIECES),
        targets=("rivals", "rival", "leader", "trailer"),
        function="return_gems",
        helps=False,
    ),
    Effect(
        "chalice",
        "{target} owes the chalice",
        triggers=_BEFORE_THE_END,
        function="afflict",
        helps=False,
    ),
    _lasting("upside_down", "builds upside down"),
    _lasting("quarter_turn", "builds on a board given a quarter turn"),
    _lasting("weaker_hand", "builds with the weaker hand"),
    _lasting("tile_backs", "turns the tiles over"),
    _lasting("immunity", "may ignore one hazard", helps=True),
    _lasting("dense_forest", "must lay the dense forest"),
    _lasting("treasure_forest", "must lay the treasure forest", helps=True),
    _lasting("haunted_forest", "must lay the haunted forest"),
    _lasting("dwarven_forest", "must lay the dwarven forest", helps=True),
)
EFFECT_NAMED = {effect.name: effect for effect in EFFECTS}


@dataclass(frozen=True, kw_only=True)
class _Narrowed(Vocabulary):
    """For a place in which one trigger could never fire."""

    idle: str
    reason: str

    def refuse_misfit(self, clause: Clause) -> None:
        if clause.when.name == self.idle:
            raise SimlabError(f"'{self.idle}' would never happen: {self.reason}.")


_WORDS = (
    tuple(Word(when.name.lower(), meaning) for when, meaning in _MOMENTS.items()),
    EFFECTS,
    tuple(Word(target.name.lower(), meaning) for target, meaning in _WHO.items()),
)
VOCABULARY = Vocabulary(*_WORDS)
ON_CARDS = _Narrowed(*_WORDS, idle="start", reason="nobody starts with a card. Use 'drawn'")
OFF_CARDS = _Narrowed(*_WORDS, idle="drawn", reason="it is for a rule on a treasure card")
