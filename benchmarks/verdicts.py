"""How often reviews and card studies fault a fair game, and how often they find a planted flaw.

python benchmarks/verdicts.py [SECTION]... [--seeds N] [--effort X]

The games are toys, and the effort is small: few games leave many questions open, and make any
fluke large enough to count.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import simlab
from simlab.notices import silenced

#: Drawing them would take most of the time.
WITHOUT_PAGES = patch("simlab.pipeline.execution._write_files")
HARNESS = Path(__file__).parents[1] / "tests" / "harness"
IDENTICAL = {f"card.{name}.{cell}": 3 for name in "abcdefgh" for cell in ("cost", "points")}
IDENTICAL |= {f"card.{name}.cost": 1 for name in "abcdefgh"}
#: Settings of Orchard, and the finding that each should give.
FLAWS: dict[str, tuple[dict[str, Any], tuple[str, str]]] = {
    "a card worth 1.2 more": ({"card.pear.points": 4.2}, ("overpowered card", "Pear")),
    "a card that costs too much": ({"card.plum.cost": 8}, ("dead card", "Plum")),
    "a point for the first seat": ({"rules.first_points": 1}, ("seat", "1")),
    "a bonus for the leader": ({"rules.snowball": 3}, ("runaway leader", "")),
    "3% of games stall": ({"rules.frost": 0.03}, ("capped", "")),
}


def found_in(game: str, seed: int, **keys: Any) -> tuple[set[tuple[str, str]], int]:
    """The findings, and the games played."""
    with tempfile.TemporaryDirectory() as folder, silenced(), WITHOUT_PAGES:
        run = simlab.run(HARNESS / game, out=Path(folder, "run"), jobs=1, seed=seed, **keys)
        rows = simlab.findings(run)
        return set(zip(rows["topic"], rows["subject"], strict=True)), run.games_played


def review(seed: int, effort: float, settings: dict[str, Any]) -> tuple[set[tuple[str, str]], int]:
    keys = {"review": {"effort": effort}, "players": 2, "policies": "picker"}
    return found_in("orchard.py", seed, set=settings, **keys)


def tally(what: str, hits: list[bool], games: list[int]) -> str:
    return f"{what}: {sum(hits)} of {len(hits)}, at {sum(games) // len(games):,} games each"


def fair(seeds: int, effort: float) -> Iterator[str]:
    found, games = zip(*(review(seed, effort, {}) for seed in range(seeds)), strict=True)
    yield tally("reviews with a finding", list(map(bool, found)), list(games))
    keys = {"cards": {}, "players": 2, "policies": "shrewd", "games": 40, "set": IDENTICAL}
    studies = (found_in("pedlar.py", seed, **keys) for seed in range(seeds))
    found, games = zip(*studies, strict=True)
    yield tally("studies of identical cards with a finding", list(map(bool, found)), list(games))


def fair_learners(seeds: int, effort: float) -> Iterator[str]:
    """Each review trains its own, so the luck of training is drawn again."""
    keys = {"review": {"effort": effort}, "players": 2, "policies": "learned"}
    dials = ({"policy.learned.training_seed": seed} for seed in range(seeds // 2))
    reviews = (found_in("orchard.py", seed, set=own, **keys) for seed, own in enumerate(dials))
    found, games = zip(*reviews, strict=True)
    yield tally("reviews by learners with a finding", list(map(bool, found)), list(games))


def long_list(seeds: int, effort: float) -> Iterator[str]:
    """A fair game of as many cards as Splendor has."""
    with tempfile.TemporaryDirectory() as folder:
        cards = Path(folder, "cards.csv")
        rows = (f"Card {number},{number % 6},{number % 6 + 1}" for number in range(90))
        cards.write_text("\n".join(["name,cost,points", *rows]))
        reviews = (review(seed, effort, {"components.fruit": cards}) for seed in range(seeds // 2))
        found, games = zip(*reviews, strict=True)
    yield tally("reviews of 90 fair cards with a finding", list(map(bool, found)), list(games))


def planted(seeds: int, effort: float) -> Iterator[str]:
    for flaw, (settings, wanted) in FLAWS.items():
        reviews = (review(seed, effort, settings) for seed in range(seeds // len(FLAWS)))
        found, games = zip(*reviews, strict=True)
        yield tally(flaw, [wanted in one for one in found], list(games))


SECTIONS = {section.__name__: section for section in (fair, fair_learners, long_list, planted)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--effort", type=float, default=0.02)
    given = parser.parse_args()
    for section in given.sections:
        for line in SECTIONS[section](given.seeds, given.effort):
            print(f"{section}: {line}", flush=True)
