"""A game's own additions to the general analyses."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from simlab.adapters.registry import plug_in
from simlab.engine.setup import Setup
from simlab.experiment.model import Targets
from simlab.stats.batches import Batch, Rows
from simlab.stats.measures import Measure, Samples, where

HOLDER_WINS = Measure(
    "win_share",
    "Holder's win share",
    "players",
    lambda rows: where(rows["subject"], rows["win_share"]),
)


def _takes_and_offers(batch: Batch) -> Samples:
    taken, offered = (
        Measure(column, "", "tags", by=("tag",)).samples(batch) for column in ("taken", "offered")
    )
    for (tag, takes, _), (_, offers, _) in zip(taken, offered, strict=True):
        yield tag, takes, offers


TAKE_RATE = Measure("take_rate", "Taken when offered", sampler=_takes_and_offers)
_SCORE_BY_ROUND = Measure("score", "Score", "standings", by=("round",), unit="points")


@dataclass(frozen=True)
class Profile:
    #: Whether its sides, its losses, its scores and its own measures are to be found in its rows.
    is_inferred: bool = False
    #: Measures of health, which comparisons and sweeps follow too.
    health: tuple[Measure, ...] = ()
    #: Rules by how often they fire: one that never does is named.
    rules: tuple[Measure, ...] = ()
    #: Correlations, not effects.
    associations: tuple[Measure, ...] = ()
    associations_title: str = "What goes with what"
    #: Further measures that a search may aim at.
    goals: tuple[Measure, ...] = ()
    goals_title: str = "Further measures"
    #: What a change, given as its set-up and the baseline's, bears on directly.
    aimed_at: Callable[[Setup, Setup], Iterable[Measure]] = lambda *_: ()
    #: Each game's minutes at a real table, and the assumption in words.
    minutes: Callable[[Rows, Targets], Any] | None = None
    minutes_assume: Callable[[Targets], str] = lambda _: ""
    box_minutes: tuple[float, float] | None = None
    has_fixed_rounds: bool = False
    #: What "margin" and "leading" mean here.
    standing: str = ""
    #: By the kind of card trial. The first of each decides the verdict.
    card_effects: Mapping[str, tuple[Measure, ...]] = field(default_factory=dict)
    #: By card, how often it is of use. Then the same in words, for a card and a share.
    card_use: Measure = TAKE_RATE
    card_use_words: str = "when they can, players take {card} {share}"
    #: How well a seat stands, by round, from a table that is logged in detail.
    progress: Measure = _SCORE_BY_ROUND
    #: By card, in normal play.
    card_usage: tuple[Measure, ...] = ()
    #: By card and seat, above 0 where chance dealt it. `cards --pairs` screens by this.
    dealt_cards: Measure | None = None
    #: What `cards --by` may name: the columns that each adds to the set-up's own, by their values.
    card_breakdowns: Mapping[str, Mapping[str, Callable[[Rows], Any]]] = field(default_factory=dict)
    #: What giving a card means, to follow "Giving a seat X".
    gift: str = ""
    #: Policies in order of rising skill.
    skills: tuple[str, ...] = ()
    #: How a seat plays, from tables with a `seat`. Of those that share a name, one is quoted.
    habits: tuple[Measure, ...] = ()
    #: Players of two levels of skill, whose findings `robust` sets side by side.
    tiers: tuple[str, ...] = ("casual", "strong")
    #: The files of built-in policies that are known to be weak, and the policy to try instead.
    weak_sources: tuple[str, ...] = ()
    stronger: str = "strong"


@runtime_checkable
class HasProfile(Protocol):
    def profile(self) -> Profile: ...


#: A game without `scores()` has no such column, so the measure is left out.
_INFERRED = Profile(is_inferred=True, health=(Measure("score", "Score", "players", unit="points"),))


def profile_of(game: str) -> Profile:
    return hooks.profile() if (hooks := plug_in(game, HasProfile)) else _INFERRED
