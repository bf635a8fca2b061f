"""Each seat picks a number once, and the highest wins. The dial `aim` says what `steady` picks."""

from typing import ClassVar

from simlab import Setting, TurnGame


def steady(view, option, aim=1):
    return -abs(option - aim)


class Pick(TurnGame):
    name = "pick"
    player_counts = (1, 2, 3)
    settings = (
        Setting("rules.highest", 5, low=2, high=40),
        Setting("rules.reading", 0, low=0, high=1, readings=(1,)),
    )
    policies: ClassVar = {"steady": steady}

    def __init__(self, players, settings, chance):
        self.players, self.highest, self.picks = players, settings["rules.highest"], []

    def seat_to_move(self):
        return len(self.picks)

    def options(self):
        return range(self.highest + 1)

    def view(self, seat):
        return self.highest

    def tags(self, option):
        return ["high"] if option == self.highest else []

    def play(self, option):
        self.picks.append(option)

    def scores(self):
        return self.picks + [0] * (self.players - len(self.picks))

    def winners(self):
        if len(self.picks) < self.players:
            return None
        return [seat for seat, pick in enumerate(self.picks) if pick == max(self.picks)]
