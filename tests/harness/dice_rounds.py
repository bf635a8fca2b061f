"""Eight rounds of a die each, with no choices. A head start, a snowball and a stall can be set."""

from simlab import Setting, TurnGame

ROUNDS = 8


class DiceRounds(TurnGame):
    name = "dice-rounds"
    player_counts = (2, 6)
    settings = (
        Setting("study.lead", 0, "Seat 1's head start.", 0, 50),
        Setting("study.snow", 0, "The leader's bonus after each round.", 0, 50),
        Setting("study.stuck", 0.0, "The chance that a game never ends.", 0, 1),
        Setting("study.hidden", False, "Whether the scores are 0 until the end."),
    )
    max_moves = 60

    def __init__(self, players, settings, chance):
        self.rules, self.die, self.turn = settings, chance.stream("die"), 0
        self.points = [settings["study.lead"]] + [0] * (players - 1)
        self.is_stuck = chance.stream("stuck").random() < settings["study.stuck"]

    def seat_to_move(self):
        return self.turn % len(self.points)

    def options(self):
        return ["roll"]

    def view(self, seat):
        return self.turn

    def play(self, option):
        self.points[self.seat_to_move()] += 6 * self.die.random()
        self.turn += 1
        if self.seat_to_move() == 0:
            self.points[self.points.index(max(self.points))] += self.rules["study.snow"]

    def scores(self):
        is_hidden = self.rules["study.hidden"] and self.winners() is None
        return [0] * len(self.points) if is_hidden else list(self.points)

    def winners(self):
        if self.is_stuck or self.turn < ROUNDS * len(self.points):
            return None
        return [self.points.index(max(self.points))]
