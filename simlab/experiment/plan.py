"""A plan: the arms to play, and the studies that will read them."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from simlab.engine.settings import show
from simlab.engine.setup import Policy, Setup
from simlab.experiment.model import Part
from simlab.prose import counted

#: A game's id is its arm's index times this, plus its place in the arm.
IDS_PER_ARM = 10**9
#: Deals from here on are kept for confirming what other deals suggested.
FRESH_DEALS = 10**12
#: Deals from here on are kept for matches between simlab's own players.
MATCH_DEALS = 10**15
END, SEARCHING, CONFIRMING = "end", "searching", "confirming"


@dataclass
class Arm:
    index: int
    name: str
    setup: Setup
    games: int
    tables: list[str]
    first_deal: int = 0
    detail: bool = False
    #: Games per chunk. The runner chooses it once; it changes no row.
    chunk: int = 0
    #: Without chance, later deals may only repeat this many games. They then count for nothing.
    distinct_games: int = 0

    def chunks(self) -> Iterator[range]:
        """Places in the arm. The boundaries do not depend on the number of games."""
        for start in range(0, self.games, self.chunk):
            yield range(start, min(start + self.chunk, self.games))


@dataclass
class Cell:
    """An arm's place in a study."""

    arm: int
    #: What results are never pooled over unless a study says so: player count, story.
    context: dict[str, Any]
    #: What the study changed.
    role: dict[str, Any] = field(default_factory=dict)


@dataclass
class Variation:
    """The study once more on fresh deals, with one assumption changed (none, if `key` is empty)."""

    key: str
    value: str
    cells: list[Cell]
    #: Why it could not be played.
    skipped: str = ""
    #: For a point of a plausible range: `END`, `SEARCHING` or `CONFIRMING`.
    step: str = ""
    #: The point, and the value that the study itself has.
    number: float = 0
    start: float = 0
    #: The policy whose values those are, if they differ between the policies.
    reference: str = ""

    @property
    def is_follow_up(self) -> bool:
        """Whether it was added because of what other repeats showed."""
        return self.step in (SEARCHING, CONFIRMING)


@dataclass
class Study:
    game: str
    part: Part
    cells: list[Cell] = field(default_factory=list)
    variations: list[Variation] = field(default_factory=list)
    #: What a study decided while it ran.
    outcome: dict[str, Any] = field(default_factory=dict)
    #: As much of that as is known, until it has finished.
    so_far: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.part.kind

    @property
    def arm_indexes(self) -> list[int]:
        cells = [*self.cells, *(cell for found in self.variations for cell in found.cells)]
        return sorted({cell.arm for cell in cells})


class Grade(NamedTuple):
    """One line of a report card."""

    #: `random`, `script`, `halfway` or `stalls`. A half-trained self that has yet to meet these
    #: rules, or to master its plan, is `handicapped`.
    kind: str
    rival: str
    #: The deals in which the learned player did better, a tie counting half; or those capped.
    hits: float
    deals: int


@dataclass
class ReportCard:
    """How well some learners play one set-up."""

    #: The digest of the weights.
    weights: str
    players: int
    grades: list[Grade]
    #: Each tag that a lineage was made to use, and its share of the wins against the others.
    plans: dict[str, float]


@dataclass
class GamePlan:
    """One game's arms, and all that a reader needs to know of the game without loading it."""

    title: str
    rules_digest: str
    caveats: list[str]
    arms: list[Arm] = field(default_factory=list)
    plays_for_score: bool = False
    plays_for_score_alone: bool = False
    report_cards: list[ReportCard] = field(default_factory=list)
    #: What the checks of a designer's game found doubtful.
    warnings: list[str] = field(default_factory=list)


@dataclass
class Plan:
    seed: int
    games: dict[str, GamePlan] = field(default_factory=dict)
    studies: list[Study] = field(default_factory=list)
    #: The words of the command that makes this run.
    command: list[str] = field(default_factory=list)

    @property
    def arms(self) -> list[Arm]:
        return [arm for game in self.games.values() for arm in game.arms]


def setup_as_data(setup: Setup) -> dict[str, Any]:
    """The set-up with every file reduced to its digest."""
    return {
        "players": setup.players,
        "settings": dict(setup.settings),
        "components": {key: source.digest for key, source in setup.components.items()},
        "lineup": [_policy_as_data(policy) for policy in setup.lineup],
        "game_file": setup.game_file.digest if setup.game_file else None,
    }


def _policy_as_data(policy: Policy) -> dict[str, Any]:
    data = {"name": policy.name, "file": policy.source.digest, "dials": dict(policy.dials)}
    return {**data, "weights": policy.weights.digest} if policy.weights else data


def setup_digest(setup: Setup) -> str:
    data = json.dumps([setup.game, setup_as_data(setup)], sort_keys=True)
    return hashlib.sha256(data.encode()).hexdigest()[:16]


def setting_of(context: Mapping[str, Any]) -> str:
    """Such as `4 players, story red`."""
    return ", ".join(
        counted(v, "player") if k == "players" else f"{k} {show(v)}" for k, v in context.items()
    )


def assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={show(value)}" for key, value in values.items())
