"""Rewrites the golden playthroughs. After a change of rules, run it and read the diff."""

from pathlib import Path

from simlab.experiment.model import Part
from simlab.experiment.setups import Setups

FOLDER = Path(__file__).parent
SEED = 1
#: Game, a policy for each seat, settings, and the deal.
PLAYTHROUGHS = {
    "into-the-woods": ("into-the-woods", ["random"] * 3, {"rules.max_rounds": 8}, 0),
    **{
        f"woodlands-{story}": ("woodlands", ["family", "novice"], {"story": story}, 0)
        for story in ("red", "robin", "arthur", "dracula")
    },
    "woodlands-planners": ("woodlands", ["family", "route_builder"], {"story": "robin"}, 0),
}


def playthrough(name):
    game, policies, settings, deal = PLAYTHROUGHS[name]
    setups = Setups(Part(game=game, policies=list(dict.fromkeys(policies)), set=settings))
    engine = setups.game.engine(setups.make({"players": len(policies)}))
    return "\n".join(engine.retell(SEED, deal).lines) + "\n"


if __name__ == "__main__":
    for name in PLAYTHROUGHS:
        (FOLDER / f"{name}.txt").write_text(playthrough(name), encoding="utf-8", newline="\n")
