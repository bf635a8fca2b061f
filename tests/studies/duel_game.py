"""A toy game whose turning values are known."""

from typing import ClassVar

from simlab import Setting, TurnGame


class Duel(TurnGame):
    """Seat 1 wins 50% + 4 points for each unit of wind above 9, and 1 for each it outbids by."""

    name = "duel"
    player_counts = (2,)
    settings = (
        Setting("model.wind", 15.0, "Helps seat 1 above 9.", 0, 21, plausible=(3, 20)),
        Setting("model.mood", 1.0, "Does nothing.", 0, 9, plausible=(0.5, 2)),
        Setting("model.gusts", 0, "Each takes a unit from the wind.", 0, 20),
    )
    policies: ClassVar = {"idle": lambda view, option: -option}
    max_moves = 2
    tries_skill_tiers = False

    def __init__(self, players, settings, chance):
        self.wind, self.bids = settings["model.wind"] - settings["model.gusts"], []
        self.throw = chance.stream("throw").random()

    def seat_to_move(self):
        return len(self.bids)

    def options(self):
        return range(0, 50, 5)

    def view(self, seat):
        return None

    def play(self, option):
        self.bids.append(option)

    def winners(self):
        if len(self.bids) < 2:
            return None
        edge = 0.04 * (self.wind - 9) + 0.01 * (self.bids[0] - self.bids[1])
        return [0 if self.throw < 0.5 + edge else 1]
