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
from simlab.report.studies.topics import Topic, Words, figure, ranged
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding
from simlab.stats.measures import SHARE
from simlab.stats.scope import Scope
from simlab.studies.cards.hypotheses import DEAD, OVERPOWERED
from simlab.studies.cures import Lever
from simlab.studies.design import TABLE, Treatments
from simlab.studies.hypothesis import Hypothesis, Picture
from simlab.studies.review.check import Check
from simlab.studies.review.checks.runaway import RUNAWAY
from simlab.studies.review.hooks import ReviewHooks
from simlab.studies.review.levers import with_house_rule
from simlab.studies.sample import Example, Sample
from simlab.studies.search import Change

_CHAPTER = "chapter"
#: A chapter breaks the curve if the next one gives this much more of its maximum.
_STEEPEST_RELIEF = 0.15
_SPARE_OVERLAYS = 6
_HOUSE_RULES = {OVERPOWERED: "drawn: points -{}", DEAD: "drawn: points {}"}
_CATCH_UP = ("trailing: seconds 30", "trailing: gem 1", "trailing: points 3")


def _shares(sample: Sample) -> dict[str, Estimate]:
    """In the story's order."""
    shares = sample.means(CHAPTER_SHARE)
    chapters = chapters_of(sample.arms(TABLE)[0].setup)
    return {name: shares[name] for name in chapters if name in shares}


@dataclass(frozen=True, kw_only=True)
class Spike(Hypothesis):
    kind: ClassVar[str] = "spike"
    is_about_a_component: ClassVar[bool] = True

    def treatments(self) -> Treatments:
        return {TABLE: 0.2}

    def measure(self, sample: Sample) -> Finding:
        shares, chapter = _shares(sample), self.subject
        reliefs = {(a, b): shares[b].minus(shares[a]) for a, b in pairwise(shares)}
        (following,) = (b for a, b in reliefs if a == chapter)
        overlay = sample.arms(TABLE)[0].setup.components[f"overlays.{chapter}"]
        return self.finding(
            sample,
            effect=reliefs[chapter, following],
            largest=max(
                (r for pair, r in reliefs.items() if chapter in pair), key=lambda r: r.value
            ),
            margin=_STEEPEST_RELIEF,
            allowed=_STEEPEST_RELIEF,
            unit=SHARE,
            figure=shares[chapter],
            reference=shares[following].value,
            facts={"following": following, "is_stand_in": overlay.origin == "stand-in"},
        )

    def picture(self, sample: Sample) -> Picture:
        shares = _shares(sample)
        (following,) = (b for a, b in pairwise(shares) if a == self.subject)
        return Picture(shares, shares[following].value, SHARE)

    def example(self, sample: Sample) -> Example:
        return sample.extreme_game(TABLE, CHAPTER_SHARE, self.subject, -1)


def _spike_in_words(scope: Scope, finding: Finding) -> Words:
    following = finding.facts["following"]
    whose = "its stand-in overlay" if finding.facts["is_stand_in"] else "its overlay"
    return Words(
        f"{finding.subject}, on {whose}, is far harder than the chapter after it",
        f"players score {ranged(finding.figure, SHARE, 'points')} in {finding.subject}. "
        f"In {following} that is {figure(finding.reference, SHARE)}",
        "no chapter is far harder than the one after it",
        CHAPTER_SHARE.label,
        following,
    )


def _spikes(game: Game, sample: Sample) -> Iterator[Hypothesis]:
    """Those that might break the curve, or else each story's likeliest."""
    for story in sample.each_variant():
        shares = _shares(story)
        reliefs = {a: shares[b].minus(shares[a]).bounds()[1] for a, b in pairwise(shares)}
        ranked = sorted(reliefs, key=reliefs.__getitem__, reverse=True)
        for chapter in [c for c in ranked if reliefs[c] >= _STEEPEST_RELIEF] or ranked[:1]:
            yield Spike(
                topic=_CHAPTER, subject=chapter, players=story.players, variant=story.variant
            )


def _levers(hypothesis: Hypothesis, setup: Setup, folder: Path) -> Iterator[Lever]:
    if isinstance(hypothesis, Spike):
        yield list(_other_overlays(hypothesis.subject, setup, folder / "overlays"))
    elif hypothesis.topic in _HOUSE_RULES:
        rules = [_HOUSE_RULES[hypothesis.topic].format(points) for points in (1, 2, 3, 5)]
        yield with_house_rule(setup, "card", [hypothesis.subject], rules)
    elif hypothesis.topic == RUNAWAY:
        for rule in _CATCH_UP:
            yield [Change({"rules.catch_up": rule}, f"replace the chalice by '{rule}'")]


def _other_overlays(chapter: str, setup: Setup, folder: Path) -> Iterator[Change]:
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
        yield Change({"components.overlays": str(own)}, words)


TOPICS = {_CHAPTER: Topic("Chapters' curve", _spike_in_words)}
HOOKS = ReviewHooks(
    checks=(Check(lambda game, setup: {TABLE: 1}, _spikes, (Spike,)),),
    settings=(
        *("rules.timer_seconds", "rules.chalice_penalty", "rules.gem_points", "rules.set_bonus"),
    ),
    levers=_levers,
    plays_to_the_limit=False,
)
