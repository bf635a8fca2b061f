"""What was measured on overlays made to a difficulty: for their files, a table and the user."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from simlab.engine.settings import show
from simlab.experiment.plan import assignments
from simlab.experiment.setups import Setups
from simlab.games.woodlands.data.chapters import find_chapter
from simlab.games.woodlands.drafts import MOST_HITS, SAMPLE
from simlab.games.woodlands.workspace.difficulty_search import Found, Task
from simlab.games.woodlands.workspace.difficulty_targets import Target
from simlab.inputs.text import fold
from simlab.report.wording import amount, number
from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE
from simlab.stats.scope import estimate_columns

#: Further than this from what was wanted, a chapter has missed it.
_TOLERANCE = 0.03
_ASSUMED = "This rests on the players' assumed dials and way of searching, not on real play."


@dataclass(frozen=True)
class Outcome:
    task: Task
    found: Found
    share: Estimate

    @property
    def is_reached(self) -> bool:
        return self.task.target.distance(self.share.value) <= _TOLERANCE

    @property
    def verdict(self) -> str:
        if not (distance := self.task.target.distance(self.share.value)):
            return "within the range"
        off = f"{100 * distance:.1f} points off"
        return off if self.is_reached else f"not reached: this is the nearest found, {off}"

    @property
    def other_counts(self) -> str:
        plans = find_chapter(self.task.setup.components, self.task.chapter).print
        counts = self.found.counts.items()
        return ", ".join(f"{n} of {kind} in place of {plans[kind].count}" for kind, n in counts)

    def row(self) -> dict[str, Any]:
        return {
            "chapter": self.task.chapter,
            "wanted_low": self.task.target.low,
            "wanted_high": self.task.target.high,
            **estimate_columns(self.share, SHARE),
            "reached": self.is_reached,
            "other_counts": self.other_counts,
            "random_hits": self.found.hits,
            "random_layouts": SAMPLE,
        }

    def record(self, setups: Setups) -> Iterator[str]:
        """For the top of its file. Users' words are escaped, so that they stay in a comment."""
        setup, share = self.task.setup, amount(self.share, SHARE)
        tiles = setup.components["tiles"]
        yield f"Wanted: {self.task.target} of the maximum ({self.verdict})."
        yield f"Measured: {share}, with its 95% interval, on {self.share.deals} fresh deals."
        yield (
            f"Played as by `simlab chapters`, with {setup.players} players, on the {tiles.origin} "
            f"tiles of checksum {tiles.digest[:8]}."
        )
        yield _ASSUMED
        for policy in setup.lineup:
            dials = {key: value for key, value in policy.dials.items() if value != ""}
            yield f"Dials of {policy.name!r}: {assignments(dials)!r}."
        for key, value in setups.part.set.items():
            if not fold(key).startswith(("components.", "policy.", "story")):
                yield f"Setting: {f'{key}={show(value)}'!r}."
        if self.other_counts:
            yield f"Positions alone would not do, so it has {self.other_counts}."
        yield f"{self.found.hits} of {SAMPLE:,} random layouts score the maximum."


def in_words(outcomes: Sequence[Outcome], steps: Sequence[Target]) -> Iterator[str]:
    setup, deals = outcomes[0].task.setup, outcomes[0].share.deals
    names = " and ".join(dict.fromkeys(policy.name for policy in setup.lineup))
    yield (
        f"Share of the maximum that {setup.players} {names} players score, on {deals} fresh "
        "deals, with 95% intervals:"
    )
    name_width = max(len(own.task.chapter) for own in outcomes)
    wanted_width = max(len(str(own.task.target)) for own in outcomes)
    for own in outcomes:
        wanted = f"{own.task.chapter:{name_width}}  wanted {own.task.target!s:{wanted_width}}"
        yield f"  {wanted}  got {amount(own.share, SHARE)}  {own.verdict}"
    for own in outcomes:
        if own.other_counts:
            yield f"{own.task.chapter} needed other counts of hazards: {own.other_counts}."
    if missed := [own for own in outcomes if not own.is_reached]:
        nearest = (f"{own.task.chapter} ({number(own.share.value, SHARE)})" for own in missed)
        yield (
            f"The difficulty could not be reached for {', '.join(nearest)}, so the nearest overlay "
            "found is written. Another --seed may get a little nearer; beyond that, the chapter "
            "needs other goals, other counts in its `print` table, or other tiles."
        )
    if common := [own.task.chapter for own in outcomes if own.found.hits > MOST_HITS]:
        yield f"Over 1 random layout in 1,000 may score the maximum in {', '.join(common)}."
    if steps[-1].low > steps[0].high:
        yield "The shares that you asked for rise, so the story grows easier."
    yield f"{_ASSUMED} It holds for these tiles only."
