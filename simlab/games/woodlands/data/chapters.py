"""A chapter as a set-up plays it: its goals under the settings in force, and its items."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from simlab.engine.settings import Setting, show
from simlab.engine.setup import Source
from simlab.errors import SimlabError, unknown
from simlab.games.woodlands.board import SPACES, space_fields
from simlab.games.woodlands.data.loading import chapter_names, stories
from simlab.games.woodlands.data.overlays import Item, check_items, read_overlay
from simlab.games.woodlands.data.own_words import common_goal_name, free_word, with_kinds
from simlab.games.woodlands.data.stories import (
    EXPERTS,
    FEATURES,
    HERO,
    START,
    TILE_SPACE,
    UNPRINTED,
    Chapter,
    Goal,
    read_common_goals,
)
from simlab.games.woodlands.limits import MAX_GOALS, MAX_POINTS, MAX_WALK_CHOICES
from simlab.games.woodlands.readings import READINGS
from simlab.inputs.text import fold

Components = Mapping[str, Source]
Settings = Mapping[str, Any]
NO_EXPERT, AS_ALL = "none", "as_all"


@dataclass(frozen=True)
class Puzzle:
    name: str
    expert: str
    #: All goals, by name, and which part each comes from: story, expert, always or enchanted.
    goals: Mapping[str, Goal]
    parts: Mapping[str, str]
    hero_keeps_medium: bool
    villains_seek_final_position: bool
    #: What each of `FEATURES` is called here, where the chapter may have taken its word.
    features: Mapping[str, str]
    #: Kinds in the chapter's `print` table that no goal uses.
    scenery: Sequence[str]
    #: Everyone builds on the backs of the tiles.
    on_backs: bool = False
    #: Kinds of `enter` goals that a reading has made visits: they charge on the first entry only.
    entered_once: Sequence[str] = ()
    hero: int = 0
    printed: Sequence[Item] = ()

    @cached_property
    def items(self) -> list[Item]:
        """By index on the sheet: the start, the features, the print, and tile spaces if used."""
        features = [Item(kind, ()) for kind in self.features.values()]
        printed = [item for item in self.printed if item.kind not in self.features.values()]
        for goal in self.goals.values():
            if goal.steals:  # the thief and his red spaces strike once between them
                gang = [item for item in printed if item.kind in goal.kinds]
                fields = tuple(field for item in gang for field in item.fields)
                printed = [item for item in printed if item not in gang]
                printed += [Item(goal.kinds[0], fields)] if gang else []
        printed.sort(key=self._precedence)
        walked = any(TILE_SPACE in g.mentions and g.terrain != "empty" for g in self.goals.values())
        spaces = [Item(TILE_SPACE, space_fields(space)) for space in range(SPACES * walked)]
        return [Item(START, (self.hero,)), *features, *printed, *spaces]

    @cached_property
    def rivals(self) -> dict[str, Goal]:
        """Goals that spend the same printed supply as another. Keys carry over, so are not one."""
        spent = Counter(goal.spends for goal in self.goals.values())
        shared = {kind for kind, goals in spent.items() if goals > 1} - {None, "key"}
        return {name: goal for name, goal in self.goals.items() if goal.spends in shared}

    def _precedence(self, item: Item) -> int:
        """A supply goes to the earlier item: on a shared field, and in a player's estimate."""
        own = (goal for goal in self.rivals.values() if item.kind in goal.kinds)
        return -sum(goal.pays(1) + (item.points or 0) for goal in own)

    def _payouts(self, goal: Goal) -> list[int]:
        """The most that a goal pays for each count that the items allow, from 0."""
        own = [item for item in self.items if item.kind in goal.kinds]
        targets = [item for item in self.items if item.kind in goal.to]
        if len(targets) == 1 and HERO not in goal.to:  # nothing is linked to itself
            own = [item for item in own if item is not targets[0]]
        most = len(own) if goal.limit is None else min(len(own), goal.limit)
        if goal.paired or (goal.spends and goal.spends != "key"):
            most = min(most, sum(item.kind in (*goal.to, goal.spends) for item in self.items))
        printed = sorted((max(0, item.points or 0) for item in own), reverse=True)
        printed = printed if goal.points == "printed" else []
        return [goal.pays(n) + sum(printed[:n]) for n in range(most + 1)] if own else [0]

    def _best_split(self, supply: str | None) -> dict[str, int]:
        """What each of a supply's rivals pays when it is spent for the most points."""
        stock = sum(item.kind == supply for item in self.items)
        # For each amount that may be spent, the best split among the rivals so far.
        best: list[dict[str, int]] = [{}] * (stock + 1)
        for name, goal in self.rivals.items():
            if goal.spends == supply:
                payouts = self._payouts(goal)
                splits = [
                    [best[amount - n] | {name: pay} for n, pay in enumerate(payouts[: amount + 1])]
                    for amount in range(stock + 1)
                ]
                best = [max(own, key=lambda split: sum(split.values())) for own in splits]
        return best[stock]

    def possible(self, name: str) -> int:
        """A goal's part of the maximum: the most it can pay, unless a rival pays better."""
        goal = self.goals[name]
        if name in self.rivals:
            return self._best_split(goal.spends)[name]
        return max(self._payouts(goal))

    def maximum(self, part: str = "story") -> int:
        return sum(self.possible(name) for name in self.goals if self.parts[name] == part)

    def with_print(self, hero: int, printed: Sequence[Item], where: str) -> "Puzzle":
        check_items(printed, self.goals, self.scenery, where)
        return replace(self, hero=hero, printed=printed)


def find_chapter(components: Components, name: str) -> Chapter:
    if name in EXPERTS:
        return read_common_goals(components["goals"]).expert[name]
    for story in stories(components).values():
        if name in story.chapters:
            return story.chapters[name]
    raise unknown("chapter", name, chapter_names(components))


def bare_puzzle(components: Components, settings: Settings, name: str, expert: str) -> Puzzle:
    """The goals, with nothing printed yet. Settings that are left out keep their defaults."""
    common, chapter = read_common_goals(components["goals"]), find_chapter(components, name)
    if expert not in (NO_EXPERT, *EXPERTS):
        raise unknown("expert overlay", expert, EXPERTS)
    own, settings = _under_readings(name, chapter, settings)
    if expert != NO_EXPERT:
        _check_apart(name, own, chapter.print, expert, common.expert[expert].goals)
    chalice = {0: -settings.get("rules.chalice_penalty", 3), 1: 0}
    always = {
        **common.always,
        "chalice": common.always["chalice"].model_copy(update={"table": chalice}),
    }
    taken = chapter.kinds_of_goals | set(chapter.print)
    features = {kind: free_word(kind, taken, "enchanted") for kind in FEATURES}
    enchanted = {key: with_kinds(goal, features) for key, goal in common.enchanted.items()}
    groups = [
        ("story", f"{name}.", own),
        ("always", "", always),
        ("enchanted", "", enchanted),
    ]
    groups += [("expert", f"{expert}.", common.expert[expert].goals)] if expert != NO_EXPERT else []
    goals, parts, entered_once = {}, {}, []
    for part, prefix, group in groups:
        for key, goal in group.items():
            goal_name = key if prefix else common_goal_name(key, own, part)
            if goal_name in goals:
                raise SimlabError(f"{name}: the goal name '{goal_name}' is taken. Choose another.")
            goals[goal_name] = _adjusted(goal, f"points.{prefix}{key}", settings)
            parts[goal_name] = part
            entered_once += goal.enter if goals[goal_name].visit else []
    _check_goals(name, goals, parts)
    used = {*UNPRINTED, *(kind for goal in goals.values() for kind in goal.mentions)}
    final_position = settings.get("rules.bats") == "final_position"
    return Puzzle(
        name,
        expert,
        goals,
        parts,
        hero_keeps_medium=chapter.hero_moves == "own",
        villains_seek_final_position=final_position,
        features=features,
        scenery=[kind for kind in chapter.print if kind not in used],
        on_backs=settings.get("rules.tile_backs", False),
        entered_once=entered_once,
    )


def _under_readings(
    name: str, chapter: Chapter, settings: Settings
) -> tuple[dict[str, Goal], Settings]:
    """The goals in force, and the settings less those for points that a reading has replaced."""
    in_force = {fold(f"{r.key}={show(settings.get(r.key, r.default))}") for r in READINGS}
    goals = dict(chapter.goals)
    for reading, replacements in chapter.under.items():
        goals |= replacements if reading in in_force else {}
    if goals == chapter.goals:
        return goals, settings
    kept, still_apply = dict(settings), list(point_settings(f"{name}.", goals))
    for setting in point_settings(f"{name}.", chapter.goals):
        if setting not in still_apply and kept.pop(setting.key, setting.default) != setting.default:
            raise SimlabError(
                f"{setting.key} would change nothing: under the readings in force, that goal has "
                "other points. Change them in the story's [chapter.under] table."
            )
    return goals, kept


def _adjusted(goal: Goal, key: str, settings: Settings) -> Goal:
    changes: dict[str, Any] = {"points": settings.get(key, goal.points)}
    changes["table"] = {
        tier: settings.get(f"{key}.{tier}", pay) for tier, pay in goal.table.items()
    }
    if goal.enter and settings.get("rules.repeat_contact") == "once":
        changes |= {"enter": [], "visit": goal.enter}
    return goal.model_copy(update=changes)


def _check_apart(
    chapter: str,
    own: Mapping[str, Goal],
    printed: Iterable[str],
    expert: str,
    added: Mapping[str, Goal],
) -> None:
    """Both overlays' items go on one sheet, where a shared kind would serve the goals of both."""
    kinds = [{kind for goal in goals.values() for kind in goal.mentions} for goals in (own, added)]
    clashes = [f"the goal name '{name}'" for name in own if name in added]
    clashes += [f"the kind '{kind}'" for kind in sorted({*kinds[0], *printed} & kinds[1] - {HERO})]
    if clashes:
        raise SimlabError(
            f"{chapter} cannot take the {expert} overlay: both use {' and '.join(clashes)}. "
            "Choose another word in the story."
        )


def _check_goals(chapter: str, goals: Mapping[str, Goal], parts: Mapping[str, str]) -> None:
    if len(goals) > MAX_GOALS:
        raise SimlabError(f"{chapter} has {len(goals)} goals in all; the limit is {MAX_GOALS}.")
    walked: dict[tuple[str, bool], str] = {}
    for name, goal in goals.items():
        for kind in goal.kinds if goal.counter not in ("on", "link") else ():
            if (other := walked.setdefault((kind, goal.counter == "against"), name)) != name:
                if parts[name] == "always":
                    raise SimlabError(
                        f"{chapter}, '{other}': the kind '{kind}' is taken, since every chapter "
                        "has a rule for walking on it. Choose another word."
                    )
                raise SimlabError(
                    f"{chapter}: '{other}' and '{name}' both count walking on {kind}."
                )
    for name, goal in goals.items():
        for kind in [*goal.needs, *filter(None, [goal.spends])]:
            source = goals.get(walked.get((kind, False), ""))
            if source is None or not source.visit or source.needs or source.spends:
                raise SimlabError(
                    f"{chapter}: '{name}' needs or spends {kind}, so another goal must visit "
                    f"{kind} and itself need and spend nothing."
                )
        driven = [goals.get(walked.get((kind, False), "")) for kind in goal.against]
        if any(other is None or not other.along for other in driven):
            raise SimlabError(f"{chapter}: '{name}' needs an `along` goal for the same streets.")


def expert_of(settings: Settings, chapter: str) -> str:
    own = settings.get(f"expert.{chapter}", NO_EXPERT if chapter in EXPERTS else AS_ALL)
    return str(own if own != AS_ALL else settings.get("expert.all", NO_EXPERT))


def printed_puzzle(components: Components, settings: Settings, name: str) -> Puzzle:
    """The chapter under its overlay, and under its expert overlay if it has one."""
    expert = expert_of(settings, name)
    if f"overlays.{name}" not in components:
        raise SimlabError(
            f"{name} has no overlay. Give one with components.overlays, or make a stand-in with "
            "`simlab generate woodlands`."
        )
    source = components[f"overlays.{name}"]
    overlay = read_overlay(source)
    printed = overlay.printed
    bare = bare_puzzle(components, settings, name, expert)
    if strays := [item.kind for item in printed if item.kind in bare.features.values()]:
        raise SimlabError(f"{source.name}: {strays[0]} belongs on an enchanted tile.")
    printed += read_overlay(components[f"overlays.{expert}"]).printed if expert != NO_EXPERT else []
    puzzle = bare.with_print(overlay.hero, printed, source.name)
    check_walk_choices(puzzle, source.name)
    return puzzle


def check_walk_choices(puzzle: Puzzle, where: str) -> None:
    if (choices := _walk_choices(puzzle)) > MAX_WALK_CHOICES:
        raise SimlabError(
            f"{where} has {choices} hazards, webs, streets, keys and chests between which a "
            f"walk must choose; the limit for exact scoring is {MAX_WALK_CHOICES}."
        )


def _walk_choices(puzzle: Puzzle) -> int:
    def is_choice(goal: Goal, item: Item) -> bool:
        costs = goal.pays(1) + (item.points or 0) < goal.pays(0) or goal.limit is not None
        ordered = goal.along or goal.passage or goal.steals or "key" in (goal.spends, goal.gain)
        return item.kind in goal.kinds and bool(costs or ordered)

    walk_goals = [goal for goal in puzzle.goals.values() if goal.counter not in ("on", "link")]
    return sum(any(is_choice(goal, item) for goal in walk_goals) for item in puzzle.printed)


def point_settings(prefix: str, goals: Mapping[str, Goal]) -> Iterator[Setting]:
    for name, goal in goals.items():
        key = f"points.{prefix}{name}"
        if isinstance(goal.points, int):
            low = 0 if goal.along else -MAX_POINTS
            high = 0 if goal.enter or goal.against else MAX_POINTS
            yield Setting(key, goal.points, "Points each.", low, high)
        for tier, points in goal.table.items() if name != "chalice" else ():
            yield Setting(
                f"{key}.{tier}", points, f"Points for {tier} or more.", -MAX_POINTS, MAX_POINTS
            )
