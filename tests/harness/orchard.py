"""A quick drafting game, fair as it comes, in which each kind of problem can be planted."""

from typing import ClassVar

from simlab import Setting, TurnGame

WAIT, SHAKE = "wait", "shake"


def picker(view, option):
    """Takes the fruit that pays best today."""
    if isinstance(option, str):
        return 0.5 + view.get(option, -1)
    return option["points"] - option["cost"] + view[option["name"]]


class Orchard(TurnGame):
    name = "orchard"
    player_counts = (2, 3)
    card_lists: ClassVar = {"fruit": "orchard.csv"}
    settings = (
        Setting("rules.rounds", 4, low=1, high=12),
        Setting("rules.first_points", 0, "Seat 1 starts with these.", 0, 20),
        Setting("rules.snowball", 0, "The leader gains these after each round.", 0, 20),
        Setting("rules.frost", 0.0, "The chance that a game never ends.", 0, 1),
        Setting("rules.shaking", 3, "The most that shaking the tree can pay.", 0, 20),
        Setting("rules.fragile", 1, "Any other value breaks the game.", 0, 9),
    )
    policies: ClassVar = {"picker": picker}
    max_moves = 40
    tries_skill_tiers = False

    def __init__(self, players, settings, chance):
        self.rules, self.random, self.turn = settings, chance.stream("stall"), 0
        self.kinds = {card["name"]: card for card in settings["components.fruit"]}
        self.points = [settings["rules.first_points"]] + [0] * (players - 1)
        self.is_frozen = chance.stream("frost").random() < settings["rules.frost"]
        self.lay_out()
        assert settings["rules.fragile"] == 1

    def lay_out(self):
        names = self.random.sample(list(self.kinds), 2)
        self.today = {name: 4 * self.random.random() for name in names}
        self.today[SHAKE] = 2 * self.rules["rules.shaking"] * self.random.random() ** 2 - 1

    def seat_to_move(self):
        return self.turn % len(self.points)

    def options(self):
        return [*(self.kinds[name] for name in self.today if name != SHAKE), SHAKE, WAIT]

    def view(self, seat):
        return dict(self.today)

    def play(self, option):
        if option != WAIT:
            self.points[self.seat_to_move()] += picker(self.today, option)
        self.turn += 1
        if self.seat_to_move() == 0:
            self.points[self.points.index(max(self.points))] += self.rules["rules.snowball"]
        self.lay_out()

    def winners(self):
        if self.is_frozen or self.turn < self.rules["rules.rounds"] * len(self.points):
            return None
        return [seat for seat, points in enumerate(self.points) if points == max(self.points)]

    def scores(self):
        return list(self.points)

    def tags(self, option):
        return [] if option == WAIT else [option if option == SHAKE else option["name"]]

    def give(self, seat, card):
        self.points[seat] += self.kinds[card]["points"] / 2
