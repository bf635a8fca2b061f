"""What a review adds for Woodlands: the chapters' curve, and cures among its house rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.games.woodlands.analysis.measures import CHAPTER_SHARE, chapters_of
from simlab.games.woodlands.spare_overlays import spare_overlays
from simlab.outputs import write_new
from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE, Measure, where
from simlab.stats.wording import amount, number
from simlab.studies.cards.findings import DEAD, OVERPOWERED
from simlab.studies.review.checks.course import RUNAWAY
from simlab.studies.review.hints import Hints
from simlab.studies.review.levers import with_house_rule
from simlab.studies.review.probe import Check, Dose, Lever, Picture, Probe, Reading, Trials
from simlab.studies.review.sitting import TABLE, Sitting

#: A chapter breaks the curve if the next one gives this much more of its maximum.
_STEEPEST_RELIEF = 0.15
_SPARE_OVERLAYS = 6
_OF_USE = Measure(
    "of_use",
    "Has an effect when drawn",
    "cards",
    lambda rows: where(rows["event"] == "drew", ~rows["dead"]),
    ("card",),
)
_HOUSE_RULES = {OVERPOWERED: "drawn: points -{}", DEAD: "drawn: points {}"}
_CATCH_UP = ("trailing: seconds 30", "trailing: gem 1", "trailing: points 3")


def _shares(sitting: Sitting) -> dict[str, Estimate]:
    """In the story's order."""
    shares = sitting.means(CHAPTER_SHARE)
    chapters = chapters_of(sitting.arms(TABLE)[0].setup)
    return {name: shares[name] for name in chapters if name in shares}


@dataclass(frozen=True, kw_only=True)
class Spike(Probe):
    heading: ClassVar[str] = "Chapters' curve"
    speaks_for_all: ClassVar[bool] = True
    is_about_a_component: ClassVar[bool] = True

    def trials(self) -> Trials:
        return {TABLE: 0.2}

    def read(self, sitting: Sitting) -> Reading:
        shares, chapter = _shares(sitting), self.subject
        reliefs = {(a, b): shares[b].minus(shares[a]) for a, b in pairwise(shares)}
        (following,) = (b for a, b in reliefs if a == chapter)
        overlay = sitting.arms(TABLE)[0].setup.components[f"overlays.{chapter}"]
        whose = "its stand-in overlay" if overlay.origin == "stand-in" else "its overlay"
        return Reading(
            effect=reliefs[chapter, following],
            largest=max(
                (r for pair, r in reliefs.items() if chapter in pair), key=lambda r: r.value
            ),
            margin=_STEEPEST_RELIEF,
            allowed=_STEEPEST_RELIEF,
            unit=SHARE,
            problem=f"{chapter}, on {whose}, is far harder than the chapter after it",
            evidence=(
                f"players score {amount(shares[chapter], SHARE)} of its points, and "
                f"{number(shares[following].value, SHARE)} of {following}'s"
            ),
            all_clear="no chapter is far harder than the one after it",
        )

    def picture(self, sitting: Sitting) -> Picture:
        shares = _shares(sitting)
        (following,) = (b for a, b in pairwise(shares) if a == self.subject)
        return Picture(CHAPTER_SHARE.label, SHARE, shares, shares[following].value, following)

    def example(self, sitting: Sitting) -> int:
        return sitting.telling_game(TABLE, CHAPTER_SHARE, self.subject, -1)


def _spikes(game: Game, sitting: Sitting) -> Iterator[Probe]:
    """Those that might break the curve, or else each story's likeliest."""
    for story in sitting.each_variant():
        shares = _shares(story)
        reliefs = {a: shares[b].minus(shares[a]).bounds()[1] for a, b in pairwise(shares)}
        ranked = sorted(reliefs, key=reliefs.__getitem__, reverse=True)
        for chapter in [c for c in ranked if reliefs[c] >= _STEEPEST_RELIEF] or ranked[:1]:
            yield Spike(
                topic="chapter", subject=chapter, players=story.players, variant=story.variant
            )


def _levers(probe: Probe, setup: Setup, folder: Path) -> Iterator[Lever]:
    if isinstance(probe, Spike):
        yield list(_other_overlays(probe.subject, setup, folder / "overlays"))
    elif probe.topic in _HOUSE_RULES:
        rules = [_HOUSE_RULES[probe.topic].format(points) for points in (1, 2, 3, 5)]
        yield with_house_rule(setup, "card", [probe.subject], rules)
    elif probe.topic == RUNAWAY:
        for rule in _CATCH_UP:
            yield [Dose({"rules.catch_up": rule}, f"replace the chalice by '{rule}'")]


def _other_overlays(chapter: str, setup: Setup, folder: Path) -> Iterator[Dose]:
    """One setting names all the overlays that replace ours, so each folder has them all."""
    for seed in range(1, _SPARE_OVERLAYS + 1):
        try:
            spare = spare_overlays(setup.components, [chapter], seed)
        except SimlabError:
            return
        own = folder / f"{chapter}-{seed}"
        for key, source in {**setup.components, **spare}.items():
            if key.startswith("overlays."):
                write_new({own / f"{key.partition('.')[2]}.toml": source.text.encode()})
        words = f"give {chapter} another overlay (generated one {seed})"
        yield Dose({"components.overlays": str(own)}, words)


HINTS = Hints(
    checks=(Check(lambda game, setup: {TABLE: 1}, _spikes),),
    probes=(Spike,),
    use=_OF_USE,
    use_in_words="{card} has an effect in {share} of its draws",
    settings=(
        *("rules.timer_seconds", "rules.chalice_penalty", "rules.gem_points", "rules.set_bonus"),
    ),
    levers=_levers,
    plays_to_the_limit=False,
)
