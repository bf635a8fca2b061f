"""Three rolls each, of a safe die or a wild one. A test can steer it through files in TRAPS."""

import os
import signal
import time
from pathlib import Path
from typing import ClassVar

from simlab import Setting, TurnGame

TRAPS = Path("no traps")


def spring_traps(deal):
    if deal:  # the checks play the first deals wherever the run is started
        (TRAPS / f"pid-{os.getpid()}").touch()
    for trap in sorted(TRAPS.glob(f"die-{deal}-*")):
        trap.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    while (TRAPS / f"wait-{deal}").exists():
        (TRAPS / "waiting").touch()
        time.sleep(0.02)


def bold(view, option):
    return float(option == "wild")


def timid(view, option):
    return float(option == "safe")


class Toy(TurnGame):
    name = "toy"
    tries_skill_tiers = False
    player_counts = (2, 3)
    settings = (Setting("rules.sides", 8, "Sides of the wild die.", low=2, high=20),)
    policies: ClassVar = {"timid": timid, "bold": bold}

    def __init__(self, players, settings, chance):
        if chance.deal % 512 == 0 and TRAPS.is_dir():
            spring_traps(chance.deal)
        self.sides, self.dice = settings["rules.sides"], chance.stream("dice")
        self.scores, self.moves = [0] * players, 0

    def seat_to_move(self):
        return self.moves % len(self.scores)

    def options(self):
        return ("safe", "wild")

    def view(self, seat):
        return self.scores

    def play(self, option):
        roll = self.dice.randint(1, self.sides) if option == "wild" else self.dice.randint(3, 4)
        self.scores[self.seat_to_move()] += roll
        self.moves += 1
        return f"Rolls {roll}."

    def winners(self):
        if self.moves < 3 * len(self.scores):
            return None
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]
