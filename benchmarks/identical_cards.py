"""How often a card study accuses a deck of identical cards, with new deals and learners each time.

Run it as `python benchmarks/identical_cards.py --studies 40`.
"""

import argparse
import tempfile
from pathlib import Path

import simlab
from simlab.notices import silenced
from simlab.report.answers import answers, findings

PEDLAR = Path(__file__).parents[1] / "tests" / "harness" / "pedlar.py"
DECK = "name,copies,cost,points,partner,bonus\n" + "".join(f"{c},1,1,3,none,0\n" for c in "ABCD")
#: So little practice leaves each learner with habits of its own, which is the hard case.
BRIEF = 0.001


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=40)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--pairs", action="store_true")
    given = parser.parse_args()
    accusing = tested = 0
    with tempfile.TemporaryDirectory() as name, silenced():
        folder = Path(name)
        (folder / "pedlar.py").write_text(PEDLAR.read_text())
        (folder / "pedlar.csv").write_text(DECK)
        for seed in range(given.studies):
            dials = {"training": BRIEF, "training_seed": seed}
            keys = {"cards": {"pairs": given.pairs}, "games": given.games, "seed": seed}
            keys["set"] = {f"policy.learned.{dial}": value for dial, value in dials.items()}
            run = simlab.run(folder / "pedlar.py", out=folder / str(seed), jobs=1, **keys)
            found = [(row["topic"], row["subject"]) for row in findings(answers(run))]
            picked = run.plan.studies[0].outcome["2"]
            tested += len(picked["suspects"]) + len(picked.get("pairs", ()))
            accusing += bool(found)
            print(f"Study {seed + 1}: {found or 'no finding'}", flush=True)
    print(f"{accusing} of {given.studies} studies had a finding, of {tested} suspects and pairs.")


if __name__ == "__main__":
    main()
