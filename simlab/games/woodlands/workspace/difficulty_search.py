"""Searches for one chapter's overlay on which the players score a wanted share of the maximum.

It starts from the nearest of a few drafts by the usual recipe. Then it moves an item or two,
finds a witness so that the maximum stays within reach, and keeps the change if play shows the
overlay to be nearer. Every measurement is on new deals, so that no luck is carried along.

If no positions will do, and the counts of hazards are stand-ins, it tries other counts.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.games.woodlands.board import FIELDS, distance
from simlab.games.woodlands.data.chapters import Settings, find_chapter
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.drafts import MOST_HITS, MOST_HITS_OF_ANY_PUZZLE, Draft
from simlab.games.woodlands.generator import no_overlay
from simlab.games.woodlands.workspace.difficulty_targets import Target
from simlab.games.woodlands.workspace.share_table import Table

_FIRST_DRAFTS, _MOST_ATTEMPTS = 3, 200
#: It gives up after so many steps in which the best has not come `_PROGRESS` nearer.
_PATIENCE, _PROGRESS = 600, 0.01
#: Within the aim, it takes so many steps to stop random layouts from solving the overlay.
_PATIENCE_WITHIN_AIM = 150
_LAYOUTS_TO_MEND = 8000
#: Boards for a first look, for a candidate that passes it, and for one that may be the best.
_GLANCE, _LOOK, _LAST_LOOK = 48, 200, 1200
#: A change that seems worse by less than this is kept too, so that one lucky look holds no sway.
_LENIENCE = 0.005
#: How often an item is moved, by its role. The start counts as two goals.
_MOVES = {"goal": 3, "hazard": 2, "loot": 1, "scenery": 0}
#: It aims this far inside a range, and no closer than the other at a single share.
_INSET, _FINEST_AIM = 0.03, 0.01
#: In shares of the maximum: what it is worth that ten times fewer random layouts solve it.
_WORTH_OF_RARITY = 0.005
#: Further than this from the range, a share is sought with other counts, by these factors.
SLACK = 0.015
_MORE_HAZARDS, _FEWER_HAZARDS = (1.5, 2, 3), (0.5, 0.25)
_NEAR = {at: [other for other in FIELDS if 0 < distance(at, other) <= 2] for at in FIELDS}


@dataclass(frozen=True)
class Found:
    items: list[Item]
    faces: list[int]
    #: With the chapter played alone.
    share: float
    #: Of a sample of random layouts, how many score the maximum.
    hits: int
    #: Where they are not those of the `print` table.
    counts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    #: As `chapters` would play the story.
    setup: Setup
    #: As the user gave them. The witness must hold under these, with the chalice and the loot.
    settings: Settings
    chapter: str
    target: Target
    seed: int
    most_deals: int
    #: To go on from an earlier result, and what the whole story added to its share.
    start: Found | None = None
    offset: float = 0

    def draft(self, chance: random.Random, counts: Mapping[str, int]) -> Draft:
        return Draft(self.setup.components, self.chapter, chance, self.settings, counts)


def search(task: Task) -> tuple[str, Found]:
    if task.start:
        return task.chapter, _Search(task, task.start.counts).run()
    first = _Search(task, {})
    best, deals_left = first.run(), task.most_deals - first.deals_played
    for counts in first.other_counts(harder=best.share > task.target.high):
        if task.target.distance(best.share) <= SLACK or deals_left <= 0:
            break
        try:
            other = _Search(replace(task, most_deals=deals_left), counts)
            found = other.run()
        except SimlabError:  # too many hazards to solve or to score
            break
        deals_left -= other.deals_played
        if task.target.distance(found.share) < task.target.distance(best.share) - _PROGRESS:
            best = found
    return task.chapter, best


def _aim(target: Target) -> Target:
    middle = (target.low + target.high) / 2
    reach = max(_FINEST_AIM, (target.high - target.low) / 2 - _INSET)
    low, high = middle - reach, middle + reach
    return Target(low if target.low > 0 else 0, high if target.high < 1 else 1)


class _Search:
    """Among the positions of one set of items."""

    def __init__(self, task: Task, counts: Mapping[str, int]) -> None:
        self._task, self._counts, self._aim = task, counts, _aim(task.target)
        stage = f"{task.start is None} {sorted(counts.items())}"
        self._chance = random.Random(f"difficulty {task.chapter} {task.seed} {stage}")
        self._draft = task.draft(self._chance, counts)
        components = {**task.setup.components, f"overlays.{task.chapter}": self._draft.written("")}
        setup = replace(task.setup, components=components)
        self._table = Table(setup, [task.chapter], self._chance.getrandbits(60))
        self._weights = [2 * _MOVES["goal"], *(_MOVES[role] for role in self._draft.roles[1:])]

    @property
    def deals_played(self) -> int:
        return self._table.deals_played

    def other_counts(self, harder: bool) -> Iterator[dict[str, int]]:
        """Of hazards that come in numbers and carry nothing. A designer's own counts stay."""
        draft, plans = (
            self._draft,
            find_chapter(self._task.setup.components, self._task.chapter).print,
        )
        roles = zip(draft.items, draft.roles, strict=True)
        hazards = Counter(
            item.kind for item, role in roles if role == "hazard" and item.points is None
        )
        carriers = {plan.carrier for plan in plans.values()}
        last = free = {kind: n for kind, n in hazards.items() if n > 1 and kind not in carriers}
        for factor in _MORE_HAZARDS if harder else _FEWER_HAZARDS:
            counts = {kind: math.ceil(factor * n) for kind, n in free.items()}
            if counts != last and not draft.is_of_own_story:
                yield (last := counts)

    def run(self) -> Found:
        best = now = milestone = self._task.start or self._nearest_draft()
        idle_steps = 0
        while self._cost(best) and self.deals_played < self._task.most_deals:
            if self._cost(best) < self._cost(milestone) - _PROGRESS:
                milestone, idle_steps = best, 0
            if idle_steps >= (_PATIENCE if self._miss(best.share) else _PATIENCE_WITHIN_AIM):
                break
            idle_steps += 1
            if self._finds_a_step_from(now):
                draft = self._draft
                now = replace(now, items=draft.items, faces=draft.faces, share=self._play(_LOOK))
                if self._miss(now.share) < self._cost(best):
                    now = self._judged() or best
                    best = min(best, now, key=self._cost)
        return best

    def _miss(self, share: float) -> float:
        return self._aim.distance(share + self._task.offset)

    def _cost(self, found: Found) -> float:
        too_common = math.log10(max(1, found.hits / MOST_HITS))
        return self._miss(found.share) + _WORTH_OF_RARITY * too_common

    def _play(self, boards: int) -> float:
        self._table.engine.move_items(self._draft.hero, self._draft.printed)
        return float(self._table.shares(boards).mean())

    def _judged(self) -> Found | None:
        """The draft as it stands, measured with care, if it is a fair puzzle."""
        draft = self._draft
        if (
            not draft.can_be_scored()
            or (hits := len(draft.random_hits())) > MOST_HITS_OF_ANY_PUZZLE
        ):
            return None
        return Found(draft.items, draft.faces, self._play(_LAST_LOOK), hits, self._counts)

    def _nearest_draft(self) -> Found:
        drafts: list[Found] = []
        for _ in range(_MOST_ATTEMPTS):
            self._draft.scatter()
            if self._draft.solve() and self._draft.polish() and (found := self._judged()):
                drafts.append(found)
                if len(drafts) == _FIRST_DRAFTS or not self._cost(found):
                    break
        if not drafts:
            raise no_overlay(self._task.chapter)
        return min(drafts, key=self._cost)

    def _finds_a_step_from(self, now: Found) -> bool:
        """If so, the draft is left as a solved neighbour that seems no further off."""
        draft, chance, bar = self._draft, self._chance, self._miss(now.share) + _LENIENCE
        draft.go_back_to(now.items, now.faces)
        count = chance.choice((1, 1, 2))
        for index in chance.choices(range(len(now.items)), self._weights, k=count):
            # Items that crowd one tile are what makes an overlay hard.
            own, other = draft.items[index].fields[0], chance.choice(draft.items).fields[0]
            draft.move(index, chance.choice((FIELDS, _NEAR[own], _NEAR[other])))
        return (
            draft.items != now.items
            and self._miss(self._play(_GLANCE)) < bar
            and draft.mend(_LAYOUTS_TO_MEND)
            and self._miss(self._play(_LOOK)) < bar
        )
