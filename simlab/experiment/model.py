"""An experiment as a designer states it, in a file or in flags."""

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    create_model,
    model_validator,
)

from simlab.inputs.text import fold
from simlab.inputs.toml import Model, Name, Whole, flatten, fold_keys, listed
from simlab.studies.registry import PLAIN, ROBUST, STUDIES, load_study

MAX_GAMES = 100_000_000
DEFAULT_SEED = 1
#: The studies that have a key, of which a part may hold one.
STUDY_KINDS = tuple(name for name in STUDIES if name not in (PLAIN, ROBUST))


def _flattened(value: Any) -> Any:
    return flatten(value) if isinstance(value, dict) else value


def leaves(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value)
        else:
            yield key, value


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


def _share_ends(value: Any) -> Any:
    """One share, or a range. In `40..60%` the sign counts for both ends."""
    is_range = isinstance(value, list | tuple) or (
        isinstance(value, str) and re.search(r"\.\.|<", value)
    )
    ends = _ends(value) if is_range else [value, value]
    if isinstance(ends[0], str) and str(ends[1]).endswith("%") and not ends[0].endswith("%"):
        ends = [f"{ends[0]}%", ends[1]]
    return [_fraction(end) for end in ends]


def _rising_shares(ends: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= ends[0] <= ends[1] <= 1:
        raise ValueError("should be a share such as 40% or 0.4, or a range such as 35%..45%")
    return ends


ShareRange = Annotated[
    tuple[float, float], BeforeValidator(_share_ends), AfterValidator(_rising_shares)
]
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
    #: By a side's name: how often it should win.
    side: dict[str, ShareRange] = {}
    #: How often everyone should lose.
    lost: ShareRange | None = None

    @model_validator(mode="before")
    @classmethod
    def _sides_gathered(cls, data: Any) -> Any:
        """`side.wolves`, as a flag gives it, joins the table `side` and wins over it."""
        if not isinstance(data, dict):
            return data
        dotted = [key for key in data if fold(key).startswith("side.")]
        rest = fold_keys({key: value for key, value in data.items() if key not in dotted})
        if not isinstance(sides := rest.get("side", {}), dict):
            raise ValueError("a side's target needs its name, as in side.wolves=40%")
        named = {key.partition(".")[2]: data[key] for key in dotted}
        return {**rest, "side": fold_keys(sides) | fold_keys(named)}


class _SharedKeys(Model):
    """The keys that every study takes."""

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
    #: The folder of a run whose learners these start from.
    from_run: str | None = None


@cache
def _options_type(study: str) -> TypeAdapter[Any]:
    return TypeAdapter(load_study(study).options | None)


def _study_key(study: str) -> Any:
    """A field that imports the study, to check its options, only if the key is given."""
    check = AfterValidator(lambda given: _options_type(study).validate_python(given))
    return Annotated[Any, check], None


if TYPE_CHECKING:

    class _AllKeys(_SharedKeys):
        robust: Any = None

else:
    _AllKeys = create_model(
        "_AllKeys",
        __base__=_SharedKeys,
        **{study: _study_key(study) for study in (*STUDY_KINDS, ROBUST)},
    )


class Part(_AllKeys):
    """One study of one game."""

    @model_validator(mode="after")
    def _consistent(self) -> "Part":
        kinds = [kind for kind in STUDY_KINDS if getattr(self, kind) is not None]
        if len(kinds) > 1:
            raise ValueError(f"{' and '.join(kinds)} are separate studies: give each a [[run]]")
        if self.robust and not STUDIES[self.kind].can_be_retested:
            raise ValueError(f"robust cannot be combined with {self.kind}")
        if self.games and self.precision:
            raise ValueError("give games or precision, not both (max_games caps precision)")
        return self

    @property
    def kind(self) -> str:
        return next((kind for kind in STUDY_KINDS if getattr(self, kind) is not None), PLAIN)

    @property
    def options(self) -> Any:
        """What stands under its study's key."""
        return getattr(self, self.kind, None)

    @property
    def varied_settings(self) -> dict[str, Any]:
        """The KEY=VALUE arguments of its study's command."""
        return self.options if load_study(self.kind).options_are_settings else {}

    @property
    def option_leaves(self) -> list[tuple[str, Any]]:
        """The innermost keys of its study's options, with their values. Some are settings."""
        return list(leaves(self.model_dump(include={self.kind})))

    def shares_learners(self, role: Mapping[str, Any]) -> bool:
        return load_study(self.kind).shares_learners(role)

    @property
    def plays_in_stages(self) -> bool:
        """Whether its study adds arms as it goes, and is unfinished until it has an outcome."""
        return load_study(self.kind).play_on is not None

    @property
    def can_be_extended(self) -> bool:
        return load_study(self.kind).can_be_extended


class Experiment(Model):
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] | None = None
    run: Annotated[list[Part], Field(min_length=1)]
