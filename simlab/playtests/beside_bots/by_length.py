"""A yardstick that says which bot people resemble by how many rounds their games last."""

from simlab.playtests.beside_bots import gaps
from simlab.playtests.beside_bots.figures import Figure, Side
from simlab.playtests.beside_bots.yardstick import Likeness, Yardstick
from simlab.playtests.model import S

ROUNDS = Figure("rounds", "Rounds of finished games", "rounds")


class ByLength(Yardstick[S, Side]):
    likeness_by = "game length"
    likeness_unit = "rounds"

    def likeness(self, people: Side, bot: Side) -> Likeness | None:
        if ROUNDS not in people.figures or ROUNDS not in bot.figures:
            return None
        rounds = bot.figures[ROUNDS]
        gap = gaps.gap_between(people.figures[ROUNDS], rounds, ROUNDS.unit, is_rate=False)
        return Likeness(gap, ROUNDS.unit, gaps.spread_of(rounds), len(rounds))
