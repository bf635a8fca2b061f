"""Measures how often an overlay made to a difficulty lands near it, and how long a story takes.

Run it as `python benchmarks/overlay_difficulty.py 50..60% [STORY...]`. It uses one core.
The shares are those of `simlab chapters`, on deals that the generator never saw.
"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import simlab

STORIES = ("red", "robin", "arthur", "dracula")
TOLERANCE, DEALS = 0.03, 600
COMPONENTS_IN_USE = {"overlay_sets": 0, "variants": False, "second_opinion": False}


def measure(story: str, difficulty: str, folder: Path) -> pd.DataFrame:
    started = time.process_time()
    made = simlab.generate(
        "woodlands", set={"story": story}, difficulty=difficulty, out=folder / "made", jobs=1
    )
    print(f"{made}\n{story}: {time.process_time() - started:.0f} CPU seconds\n", flush=True)
    run = simlab.run(
        "woodlands",
        chapters=COMPONENTS_IN_USE,
        set=made.settings,
        policies="family",
        games=DEALS,
        out=folder / "run",
        jobs=1,
    )
    shares = simlab.results(run)["chapter_ranks"].set_index("chapter")["estimate"]
    assert made.measured is not None
    wanted = made.measured.set_index("chapter")[["wanted_low", "wanted_high", "other_counts"]]
    return wanted.assign(share=shares)


def main(difficulty: str, *stories: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        found = pd.concat(
            measure(story, difficulty, Path(folder, story)) for story in stories or STORIES
        )
    near = found["share"].between(found["wanted_low"] - TOLERANCE, found["wanted_high"] + TOLERANCE)
    print(found.to_string())
    print(f"{near.sum()} of {len(near)} overlays lie within {100 * TOLERANCE:g} points.")


if __name__ == "__main__":
    main(*sys.argv[1:])
