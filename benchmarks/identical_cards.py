"""How often a card study accuses a deck of identical cards, with new deals and learners each time.

Run it as `python benchmarks/identical_cards.py --studies 40`.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import simlab
from simlab.notices import silenced
from simlab.pipeline.answers import answers, findings
from simlab.players import self_play

PEDLAR = Path(__file__).parents[1] / "tests" / "harness" / "pedlar.py"
DECK = "name,copies,cost,points,partner,bonus\n" + "".join(f"{c},1,1,3,none,0\n" for c in "ABCD")
#: So little practice leaves each learner with whims of its own, which is the hard case.
BRIEF = replace(self_play.BY_VIEW, rounds=2, lessons_per_round=150)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=40)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--pairs", action="store_true")
    given = parser.parse_args()
    self_play.BY_VIEW = BRIEF
    accusing = tested = 0
    with tempfile.TemporaryDirectory() as name, silenced():
        folder = Path(name)
        # The cache cannot tell these learners from fully trained ones, unless the game differs.
        (folder / "pedlar.py").write_text(f"{PEDLAR.read_text()}\n# {BRIEF}\n")
        (folder / "pedlar.csv").write_text(DECK)
        for seed in range(given.studies):
            dials = {"training": 0.025, "training_seed": seed, "look": 0}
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
