"""What the runner and the studies ask of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simlab.engine.settings import Setting, Value
from simlab.engine.setup import USUAL_LEARNERS, Policy, Setup, Source
from simlab.errors import SimlabError
from simlab.steps import Step

if TYPE_CHECKING:
    from simlab.engine.house_rules import Vocabulary
    from simlab.engine.person import Hosted, Person
    from simlab.engine.tables import Rows, Table

Components = Mapping[str, Source]
_MOST_PRINTED_LINES = 20


class PolicyFailure(Exception):
    """A policy raised, or returned something that is not a number."""

    def __init__(self, deal: int, explanation: str) -> None:
        super().__init__(deal, explanation)
        self.deal = deal
        self.explanation = explanation
        #: In a replay: the game as far as it got.
        self.told_before = Retelling()


@dataclass
class Retelling:
    """One game in words, with whatever the game can draw."""

    lines: list[str] = field(default_factory=list)
    boards: list[Any] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    #: The lines, each step's after what the designer's code printed during it.
    with_prints: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, steps: Iterable[Step]) -> Retelling:
        told, printed = cls(), StringIO()
        try:
            with redirect_stdout(printed):
                for step in steps:
                    told.steps.append(step)
                    told.lines += step.lines
                    told.with_prints += [*_taken_from(printed), *step.lines]
        except PolicyFailure as failure:
            told.with_prints += _taken_from(printed)
            failure.told_before = told
            raise
        return told


def _taken_from(printed: StringIO) -> list[str]:
    """Only the last lines, since a player that tries moves prints for each of them."""
    lines = printed.getvalue().splitlines()[-_MOST_PRINTED_LINES:]
    printed.seek(0)
    printed.truncate()
    return [f"Printed: {line}" for line in lines]


class Engine(ABC):
    """One set-up, ready to play. Several threads may call it at once."""

    #: Whether playing leaves Python's global lock free, so that threads are enough.
    compiled = False
    #: How many times slower than `Game.seconds_per_game` it is, roughly.
    slowdown = 1

    @abstractmethod
    def play(self, seed: int, deals: range, detail: bool) -> dict[str, Rows]:
        """The rows of each table, a pure function of the set-up, the seed and the deals."""

    @abstractmethod
    def retell(self, seed: int, deal: int, with_table: bool = False) -> Retelling:
        """Only `with_table` must its steps show the table."""

    def host(self, person: Person, seed: int, deal: int) -> Iterator[Hosted]:
        """One game as that seat may know it. The person must answer each `Question`."""
        raise NotImplementedError

    def environment(self) -> Any:
        """The `Environment` in which the learner of a plain game practises, among the line-up."""
        raise NotImplementedError

    def new_memory(self, thinker: Any) -> Any:
        """A blank memory for that `Thinker`, in a compiled turn game."""
        raise NotImplementedError

    def practise(self, seed: int, deals: range, memory: Any) -> Any:
        """Each seat's payoff in each deal. All seats of the learner in training use that memory."""
        raise NotImplementedError


@dataclass(frozen=True)
class Restriction:
    """A mechanism that one seat can be forbidden, through dials that every policy has."""

    name: str
    meaning: str
    #: Upper limits: a dial that is lower already stays so.
    dials: Mapping[str, Value]


@dataclass(frozen=True)
class Tactic:
    """A choice that is open to a player of any skill, as a dial and the values worth trying."""

    name: str
    dial: str
    values: tuple[float, ...]
    #: What a seat does, to follow "a seat that". The value is formatted into it.
    words: str


@dataclass(frozen=True)
class ListedCard:
    """A kind of card in a designer's list, as one set-up has it."""

    name: str
    list_name: str
    copies: int
    #: By lower-case heading, with `name`. Where its rows differ in a column, that is left out.
    cells: Mapping[str, Value]
    #: The settings that change its copies, and each of its cells.
    copies_key: str
    cell_keys: Mapping[str, str]


@dataclass(frozen=True)
class StudiedCard:
    """A card, and what the card study can do with it."""

    name: str
    can_be_given: bool
    can_be_forbidden: bool
    copies: int = 1
    #: Whether all its copies can be turned into junk.
    can_be_replaced: bool = False
    #: It is compared with the other cards of its family.
    family: str = ""
    #: Such as a game's basic money: it is shown, and never blamed.
    is_staple: bool = False
    #: By the heading of each cost column.
    costs: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Idle:
    """A setting whose value, or a part of it, can have no effect in a set-up."""

    key: str
    #: A value that gives the same games.
    plays_as: Value
    #: A sentence that names what stands in its way.
    why: str


class Game(ABC):
    name: str
    title: str
    player_counts: tuple[int, ...]
    #: Counts that the rulebook lacks. They are played only when asked for.
    house_player_counts: tuple[int, ...] = ()
    default_policy = "random"
    default_games = 1000
    #: What results rest on besides the rules and components. Printed with every result.
    caveats: tuple[str, ...] = ()
    #: `components.*` settings, each the path of a file that replaces a shipped one.
    component_settings: tuple[Setting, ...] = ()
    #: Dials that every policy of this game has, because the engine applies them.
    dials: tuple[Setting, ...] = ()
    restrictions: tuple[Restriction, ...] = ()
    #: What `exploit` searches, in this order, instead of trying simlab's own players.
    tactics: tuple[Tactic, ...] = ()
    #: Policies that `ladder` plays, and among them some in order of rising skill.
    ladder: tuple[str, ...] = ()
    skill_ladder: tuple[str, ...] = ()
    #: The scripts that a learned player's report card sets it against, weakest first.
    yardsticks: tuple[str, ...] = ()
    #: Policies that follow one plan whatever happens. One that does best is a dominant strategy.
    fixed_plans: tuple[str, ...] = ()
    #: Competent policies other than the default, for `robust`.
    other_policies: tuple[str, ...] = ()
    #: A policy of the default's skill that finds its moves in another way, for cross-checks.
    second_opinion = ""
    #: Whether a player can try moves on a copy in which all that it cannot know is drawn afresh.
    can_redraw = False
    #: Why a person cannot take a seat in it. Empty if its engine can `host` one.
    why_no_person = "its engine seats only bots"
    #: Whether its own code leaves Python's global lock free, so that threads can train for it.
    compiled = False
    #: Settings that are no reason to train a learned player anew. It trains at their defaults.
    ignored_by_learners: tuple[str, ...] = ()
    #: The default of the dial `learners`. More of them narrow the intervals, and each trains less.
    learners = USUAL_LEARNERS
    #: Kinds of component that `generate` can make up.
    generated: tuple[str, ...] = ()
    #: Set for a game that was loaded from a file.
    file: Source | None = None
    #: False where its code may change and leave `rules_digest` as it is, as in another package.
    has_whole_digest = True
    #: Whether its rules are a user's, and so are checked before a run and sampled in the cache.
    runs_users_code = False
    #: Who plays a study for which no policy is named, if not the default.
    study_policy = ""
    #: How many tags the orders of one set-up may name.
    most_ordered_tags = 63

    @property
    def possible_player_counts(self) -> tuple[int, ...]:
        return (*self.player_counts, *self.house_player_counts)

    @property
    @abstractmethod
    def tables(self) -> Mapping[str, Table]: ...

    @property
    @abstractmethod
    def rules_digest(self) -> str:
        """Changes whenever the code that plays the game does."""

    @abstractmethod
    def settings(self, components: Components) -> Sequence[Setting]: ...

    @abstractmethod
    def presets(self) -> Mapping[str, tuple[Source, Mapping[str, Any]]]:
        """The policies that come with the game: each name's file, and the dials it changes."""

    @abstractmethod
    def engine(self, setup: Setup) -> Engine: ...

    def tables_logged(self, setup: Setup, detail: bool) -> list[str]:
        return [name for name, table in self.tables.items() if detail or not table.only_in_detail]

    def load_components(self, paths: Mapping[str, Path]) -> dict[str, Source]:
        """The shipped components, but for those whose setting names another file."""
        return {}

    def variants(self, components: Components) -> Mapping[str, Sequence[Value]]:
        """Settings that a run plays at every value, an arm each, unless one value is set."""
        return {}

    def complete(self, setup: Setup) -> Setup:
        """Refuses a set-up that cannot be played, and drops what has no part in it."""
        return setup

    def warnings(self, setup: Setup) -> list[str]:
        return []

    def can_try_moves_fairly(self, players: int) -> bool:
        """False if a copy keeps what a seat cannot see. simlab then picks no player that would."""
        return self.can_redraw

    def distinct_games(self, setup: Setup) -> int:
        """If it has no chance and its players never vary, how many games there are. Otherwise 0."""
        return 0

    def idle_settings(self, setup: Setup) -> list[Idle]:
        """Among those that have been changed."""
        return []

    def idle_assumptions(self, setup: Setup) -> set[str]:
        """The numbers that cannot touch these games: settings, and dials as `policy.NAME.DIAL`."""
        return set()

    def as_played(self, setup: Setup) -> Setup:
        """Without what is idle, so that no learner can take that for another game."""
        same = {idle.key: idle.plays_as for idle in self.idle_settings(setup)}
        return replace(setup, settings={k: same.get(k, v) for k, v in setup.settings.items()})

    def vocabulary(self, components: Components) -> Vocabulary | None:
        """The words in which a designer writes house rules for it."""
        return None

    def house_rules(self, setup: Setup) -> list[str]:
        """A sentence for each rule of the designer's own that is in force."""
        return []

    def seconds_per_game(self, setup: Setup) -> float:
        """A rough cost on one core. It sets chunk sizes, so it must not be a measurement."""
        return 1e-3

    def shipped_weights(self, players: int) -> Path | None:
        """The file of the learners that were trained for the default rules and components."""
        return None

    def plays_for_score(self, players: int) -> bool:
        """Whether a strong player seeks the column `players.score`, and not wins."""
        return False

    def is_cooperative(self, setup: Setup) -> bool:
        """Whether all seats win or lose together, so that none can do better than another."""
        return False

    def is_zero_sum(self, setup: Setup) -> bool:
        """Whether what one seat loses is gained by all the others alike."""
        return setup.players > 1 and not self.plays_for_score(setup.players)

    def cards(self, setup: Setup) -> list[ListedCard]:
        """Those of a designer's `card_lists`, in their order, even if they have no copies."""
        return []

    def studied_cards(self, setup: Setup) -> list[StudiedCard]:
        """Refuses if there are none."""
        raise SimlabError(f"{self.title} has no card study.")

    def giving(self, cards: Sequence[str]) -> Mapping[str, Value]:
        """The settings by which the subject seat is given those cards; for none, the control's."""
        raise NotImplementedError

    def replacing(self, card: str) -> Mapping[str, Value]:
        """The settings that turn all its copies into junk."""
        raise NotImplementedError

    def restrictions_in(self, setup: Setup) -> Sequence[Restriction]:
        """Refuses if nothing could be forbidden."""
        if not self.restrictions:
            raise SimlabError(f"{self.title} names no mechanisms that could be forbidden.")
        return self.restrictions

    def forbidding(self, policy: Policy, names: Sequence[str]) -> Policy:
        """The policy under those restrictions, besides any that it has already."""
        dials = dict(policy.dials)
        for restriction in self.restrictions:
            if restriction.name in names:
                dials |= {key: min(limit, dials[key]) for key, limit in restriction.dials.items()}
        return replace(policy, dials=dials)

    def generate(self, kind: str, seed: int, components: Components) -> dict[str, Source]:
        """Plausible stand-ins of one kind, under the keys of the components they replace."""
        raise SimlabError(f"{self.title} has no generator of components.")
