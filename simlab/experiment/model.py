"""An experiment as a designer states it, in a file or in flags."""

import math
import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from simlab.inputs.toml import Model, Name, Whole, flatten, listed

MAX_GAMES = 100_000_000
DEFAULT_SEED = 1
STUDY_KINDS = ("compare", "sweep", "cards", "chapters", "restrict", "ladder", "tune")


def _flattened(value: Any) -> Any:
    return flatten(value) if isinstance(value, dict) else value


def _fraction(value: Any) -> Any:
    if isinstance(value, str) and (match := re.fullmatch(r"([0-9]*\.?[0-9]+) ?%", value)):
        return float(Decimal(match[1]) / 100)
    return value


def _ends(value: Any) -> Any:
    ends = re.sub(r"^<=?", "0..", value).split("..") if isinstance(value, str) else value
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise ValueError(f"should be a range such as 9..13 or <13, not '{value}'")
    return ends


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= ends[0] <= ends[1] < math.inf:
        raise ValueError("should run from a smaller number to a larger one, as in 9..13")
    return ends


Share = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_fraction)]
Range = Annotated[tuple[float, float], BeforeValidator(_ends), AfterValidator(_rising)]
Settings = Annotated[dict[str, Any], BeforeValidator(_flattened)]
Texts = Annotated[list[str], BeforeValidator(listed)]
Names = Annotated[list[Name], BeforeValidator(listed)]
Games = Annotated[Whole, Field(ge=1, le=MAX_GAMES)]
Sets = Annotated[Whole, Field(ge=0, le=100)]


class PolicyDefinition(Model):
    """A named policy: a built-in one or a file, and any further keys as its dials."""

    model_config = ConfigDict(extra="allow")
    like: str | None = None
    file: str | None = None
    about: str = ""

    @model_validator(mode="after")
    def _one_base(self) -> "PolicyDefinition":
        if (self.like is None) == (self.file is None):
            raise ValueError('needs either like = "a built-in policy" or file = "policy.py"')
        return self


class Targets(Model):
    """What counts as a problem. A share of 2 points is 0.02 or "2%"."""

    margin: Share = 0.02
    points_margin: Annotated[float, Field(gt=0)] = 0.5
    seat_edge: Share | None = None
    capped_share: Share = 0.01
    rounds: Range | None = None
    minutes: Range | None = None
    seconds_per_turn: Annotated[float, Field(gt=0)] = 30
    seconds_between_chapters: Annotated[float, Field(ge=0)] = 180


class CardsOptions(Model):
    only: Texts = []
    by: Annotated[list[Literal["story", "chapter"]], BeforeValidator(listed)] = []


class ChaptersOptions(Model):
    overlay_sets: Sets = 6
    variants: bool = True


class RestrictOptions(Model):
    only: Names = []


class LadderOptions(Model):
    pass


class RobustOptions(Model):
    generated_sets: Sets = 3
    only: Names = []


class TuneOptions(Model):
    #: Setting: the values it may take.
    move: Settings
    #: Measure: a range, such as "9..13", "<0.02" or ">0.4".
    goals: Settings
    trials: Annotated[Whole, Field(ge=1, le=500)] = 30


class Part(Model):
    """One study of one game."""

    game: str
    question: str = ""
    games: Games | None = None
    precision: Annotated[float, Field(gt=0, lt=0.5)] | None = None
    max_games: Games = 1_000_000
    players: Annotated[list[Whole], BeforeValidator(listed)] = []
    policies: Texts = []
    detail: bool = False
    set: Settings = {}
    policy: dict[str, PolicyDefinition] = {}
    targets: Targets = Targets()
    compare: Settings | None = None
    sweep: Settings | None = None
    cards: CardsOptions | None = None
    chapters: ChaptersOptions | None = None
    restrict: RestrictOptions | None = None
    ladder: LadderOptions | None = None
    tune: TuneOptions | None = None
    robust: RobustOptions | None = None

    @model_validator(mode="after")
    def _consistent(self) -> "Part":
        kinds = [kind for kind in STUDY_KINDS if getattr(self, kind) is not None]
        if len(kinds) > 1:
            raise ValueError(f"{' and '.join(kinds)} are separate studies: give each a [[run]]")
        if self.robust and self.kind in ("tune", "sweep"):
            raise ValueError(f"robust cannot be combined with {self.kind}")
        if self.games and self.precision:
            raise ValueError("give games or precision, not both (max_games caps precision)")
        return self

    @property
    def kind(self) -> str:
        return next((kind for kind in STUDY_KINDS if getattr(self, kind) is not None), "run")


class Experiment(Model):
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] | None = None
    run: Annotated[list[Part], Field(min_length=1)]
