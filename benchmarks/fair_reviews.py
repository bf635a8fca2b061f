"""How often a review finds fault with a fair game.

Run it as `python benchmarks/fair_reviews.py`.
"""

import argparse
import tempfile
from pathlib import Path

import simlab
from simlab.notices import silenced
from simlab.report.answers import answers, findings

ORCHARD = Path(__file__).parents[1] / "tests" / "harness" / "orchard.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=100)
    # Few games leave many questions open, and make any fluke large enough to count.
    parser.add_argument("--games", type=int, default=50)
    given = parser.parse_args()
    faulted = looked_again = 0
    with tempfile.TemporaryDirectory() as folder, silenced():
        for seed in range(given.reviews):
            keys = {"review": {}, "policies": "picker", "games": given.games, "seed": seed}
            run = simlab.run(ORCHARD, out=Path(folder) / str(seed), jobs=1, **keys)
            (answer,) = answers(run)
            found = [(row["topic"], row["subject"]) for row in findings([answer])]
            looked_again += len(answer.results.findings)
            faulted += bool(found)
            print(f"Review {seed + 1}: {found or 'no finding'}", flush=True)
    print(f"{faulted} of {given.reviews} reviews had a finding, of {looked_again} second looks.")


if __name__ == "__main__":
    main()
