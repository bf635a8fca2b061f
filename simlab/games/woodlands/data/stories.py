"""Stories, their chapters, and goals as data over the counters on, link, visit and step."""

import re
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from simlab.engine.setup import Source
from simlab.games.woodlands.board import parse_field
from simlab.games.woodlands.limits import MAX_CHAPTERS, MAX_ITEMS, MAX_POINTS, MAX_PRINTED_ITEMS
from simlab.inputs.toml import (
    Model,
    Name,
    Whole,
    fold_keys,
    folded,
    listed,
    lowered,
    parse_toml,
    validate,
)

#: The last three are the kinds of step.
COUNTERS = ("on", "link", "visit", "enter", "along", "against")
LOOT = ("red_gem", "blue_gem", "green_gem", "yellow_gem", "key", "card")
#: Kinds that no overlay prints.
START, HERO, TILE_SPACE, ENCHANTED_TILE = "start", "hero", "tile_space", "enchanted_tile"
UNPRINTED = (START, HERO, TILE_SPACE, ENCHANTED_TILE)
FEATURES = ("tile_chest", "open_chest", "tile_spirit", "dwarf", "dwarf_house")
EXPERTS = ("unicorn", "troll")

Kind = Annotated[str, BeforeValidator(folded)]
Kinds = Annotated[list[Kind], BeforeValidator(listed)]
Points = Annotated[Whole, Field(ge=-MAX_POINTS, le=MAX_POINTS)]
FieldIndex = Annotated[int, BeforeValidator(parse_field)]
Mark = Annotated[Literal["printed", "derived", "stand-in", "supplied"], BeforeValidator(lowered)]
Keyed = BeforeValidator(fold_keys)


class Condition(Model):
    on: Kinds
    terrain: Annotated[Literal["path", "forest", "burns", "printed"], BeforeValidator(lowered)]


class Goal(Model):
    on: Kinds = []
    link: Kinds = []
    visit: Kinds = []
    enter: Kinds = []
    along: Kinds = []
    against: Kinds = []
    terrain: Name = "path"
    to: Kinds = []
    paired: bool = False
    needs: Kinds = []
    spends: Kind | None = None
    limit: Annotated[Whole, Field(ge=0, le=MAX_ITEMS)] | None = None
    passage: bool = False
    only_if: Condition | None = None
    unless: Condition | None = None
    points: Points | Literal["printed"] | None = None
    table: dict[Annotated[int, Field(ge=0, le=MAX_ITEMS)], Points] = {}
    wipes_out: bool = False
    gain: Kind | None = None
    steals: bool = False
    main: bool = False

    @property
    def counter(self) -> str:
        for counter in COUNTERS:
            if getattr(self, counter):
                return counter
        raise AssertionError("validation leaves no goal without a counter")

    @property
    def kinds(self) -> list[str]:
        return list(getattr(self, self.counter))

    @property
    def condition(self) -> Condition | None:
        return self.only_if or self.unless

    @property
    def mentions(self) -> list[str]:
        spent = [self.spends] if self.spends else []
        return [
            *self.kinds,
            *self.to,
            *self.needs,
            *spent,
            *(self.condition.on if self.condition else ()),
        ]

    @property
    def words(self) -> str:
        keys = self.model_dump(exclude_defaults=True)
        return ", ".join(f"{key} {_plain(value)}" for key, value in keys.items())

    @property
    def scores(self) -> bool:
        return self.points is not None or bool(self.table) or self.wipes_out

    def pays(self, count: int) -> int:
        """Apart from values printed on the items, and from a wipe-out."""
        tiers = [tier for tier in self.table if tier <= count] if self.table else []
        each = self.points if isinstance(self.points, int) else 0
        return self.table[max(tiers)] if tiers else each * count

    @model_validator(mode="after")
    def _makes_sense(self) -> "Goal":
        if sum(bool(getattr(self, counter)) for counter in COUNTERS) != 1:
            raise ValueError(f"needs exactly one of: {', '.join(COUNTERS)}")
        counter, each = self.counter, self.points if isinstance(self.points, int) else None
        terrains = {
            "on": ("path", "forest", "burns", "printed", "empty", "unused"),
            "link": ("path", "forest", "own"),
        }.get(counter, ("path",))
        walk_keys = (
            self.spends or self.limit is not None or self.passage or self.gain or self.steals
        )
        payouts = (self.points is not None) + bool(self.table) + self.wipes_out
        tiles = {"empty": TILE_SPACE, "unused": ENCHANTED_TILE}.get(self.terrain)
        best = max([each or 0, *self.table.values()])
        complaints = {
            "hero is only for `to`; the field where he begins is the kind `start`": (
                self.mentions.count(HERO) > self.to.count(HERO)
            ),
            "start is for on, link and conditions": START in self.kinds
            and counter not in ("on", "link"),
            f'terrain {self.terrain} counts tiles, so it needs on = "{tiles}" and points or a '
            "table of 0 or less": tiles
            and (self.on != [tiles] or best > 0 or self.points == "printed"),
            f"{ENCHANTED_TILE} is only for `on` with terrain unused": (
                self.mentions.count(ENCHANTED_TILE) > (tiles == ENCHANTED_TILE)
            ),
            f"terrain must be one of: {', '.join(terrains)}": self.terrain not in terrains,
            "link and to go together": (counter == "link") != bool(self.to),
            "paired is for a link to items": self.paired and (counter != "link" or HERO in self.to),
            "paired cannot pay printed points": self.paired and self.points == "printed",
            "spends, limit, passage, gain and steals are for visit": walk_keys
            and counter != "visit",
            "needs is for goals of the walk": self.needs and counter in ("on", "link"),
            "give only one of points, table and wipes_out": payouts > 1,
            "give only_if or unless, not both": self.only_if and self.unless,
            f"gain must be one of: {', '.join(LOOT)}": self.gain not in (None, *LOOT),
            f"{counter} repeats, so it needs points of 0 or less": counter in ("enter", "against")
            and (each is None or each > 0),
            "along needs points of 0 or more": counter == "along" and (each is None or each < 0),
            "a goal that steals does nothing else": self.steals and (payouts or self.gain),
            "against takes no condition": counter == "against" and self.condition,
        }
        if faults := [complaint for complaint, applies in complaints.items() if applies]:
            raise ValueError("; ".join(faults))
        return self


Goals = Annotated[dict[str, Goal], Keyed]


class Printing(Model):
    """How the generator prints one kind of item."""

    count: Annotated[Whole, Field(ge=0, le=MAX_PRINTED_ITEMS)] = 1
    points: Annotated[list[Points], Field(max_length=MAX_PRINTED_ITEMS)] = []
    fields: Annotated[Whole, Field(ge=1, le=9)] = 1
    line: Annotated[Whole, Field(ge=0, le=8)] = 0
    at: FieldIndex | None = None
    #: Lies on the first, or the last, field of an item of that kind.
    under: Kind | None = None
    ends: Kind | None = None

    @property
    def length(self) -> int:
        return self.fields + self.line

    @property
    def carrier(self) -> str | None:
        return self.under or self.ends


def _printing(value: Any) -> Any:
    return value if isinstance(value, dict) else {"count": value}


class Chapter(Model):
    goals: Goals
    printed_max: Whole | None = None
    hero_moves: Annotated[Literal["path", "own"], BeforeValidator(lowered)] = "path"
    print: Annotated[dict[str, Annotated[Printing, BeforeValidator(_printing)]], Keyed] = {}
    #: Goals that replace others under a reading, such as "rules.coach=optional".
    under: Annotated[dict[str, Goals], Keyed] = {}

    @property
    def goals_under_any_reading(self) -> list[Goal]:
        return [goal for table in (self.goals, *self.under.values()) for goal in table.values()]

    @property
    def kinds_of_goals(self) -> set[str]:
        return {kind for goal in self.goals_under_any_reading for kind in goal.mentions}


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{key}: {_plain(item)}' for key, item in value.items())})"
    return " or ".join(value) if isinstance(value, list) else str(value).lower()


def _story_name(name: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name) or name in (*EXPERTS, "all"):
        raise ValueError("must be a word of its own, in letters and digits")
    return name


class Story(Model):
    story: Annotated[Kind, AfterValidator(_story_name)]
    title: str = ""
    difficulty: Name = ""
    origin: Mark = "supplied"
    chapter: Annotated[list[Chapter], Field(min_length=1, max_length=MAX_CHAPTERS)]

    @property
    def chapters(self) -> dict[str, Chapter]:
        return {f"{self.story}-{n}": chapter for n, chapter in enumerate(self.chapter, start=1)}


class CommonGoals(Model):
    origin: Mark
    always: Goals
    enchanted: Goals
    expert: dict[str, Chapter]


@lru_cache(maxsize=64)
def read_story(source: Source) -> Story:
    return validate(Story, parse_toml(source.text, source.name), source.name)


@lru_cache(maxsize=4)
def read_common_goals(source: Source) -> CommonGoals:
    return validate(CommonGoals, parse_toml(source.text, source.name), source.name)
