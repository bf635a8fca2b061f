"""An experiment as a designer states it, in a file or in flags."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from simlab.inputs.toml import Model, Name, Whole, flatten, listed

MAX_GAMES = 100_000_000
DEFAULT_SEED = 1
STUDY_KINDS = ("compare", "sweep", "cards", "chapters", "restrict", "ladder", "tune")


def _flattened(value: Any) -> Any:
    return flatten(value) if isinstance(value, dict) else value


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
    """What counts as a problem. Shares are fractions: 0.02 is 2 points."""

    margin: Annotated[float, Field(gt=0, lt=1)] = 0.02
    points_margin: Annotated[float, Field(gt=0)] = 0.5
    seat_edge: Annotated[float, Field(gt=0, lt=1)] | None = None
    capped_share: Annotated[float, Field(gt=0, lt=1)] = 0.01
    rounds: tuple[float, float] | None = None
    minutes: tuple[float, float] | None = None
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
