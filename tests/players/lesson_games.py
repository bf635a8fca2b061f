"""Tiny games whose best play is known."""

from typing import ClassVar

from simlab import Setting, TurnGame

COLOURS = ("red", "green", "blue")


class Guess(TurnGame):
    """The first seat wins by naming a card that only it sees, among others in a set."""

    name = "guess"

    def __init__(self, players, settings, chance):
        self.card, self.guess = chance.stream("card").choice(COLOURS), None

    def seat_to_move(self):
        return 0

    def options(self):
        return COLOURS

    def view(self, seat):
        return {"not": set(COLOURS) - {self.card}} if seat == 0 else None

    def play(self, option):
        self.guess = option

    def winners(self):
        return None if self.guess is None else [int(self.guess != self.card)]


class Blind(Guess):
    """The card is not in the view."""

    def view(self, seat):
        return None


class Featured(Blind):
    def features(self, seat):
        return [float(self.card == colour) for colour in COLOURS]


class Landscape(Guess):
    def features(self, tile):
        raise AssertionError("this is a rule of the game")


class Crowded(Guess):
    """More options, and more inputs, than a compiled game may have."""

    def options(self):
        return [*COLOURS, *range(1100)]

    def view(self, seat):
        return [[1.5] * 500] * 3


class BySetting(Blind):
    settings = (Setting("rules.card", 0, "The card to name.", 0, 2),)

    def __init__(self, players, settings, chance):
        self.card, self.guess = COLOURS[settings["rules.card"]], None


class BySeat(Blind):
    """Either seat may have to guess, and each has its own colour."""

    def __init__(self, players, settings, chance):
        self.seat = chance.stream("seat").randrange(2)
        self.card, self.guess = COLOURS[self.seat], None

    def seat_to_move(self):
        return self.seat

    def winners(self):
        if self.guess is None:
            return None
        return [self.seat if self.guess == self.card else 1 - self.seat]


class Hands(TurnGame):
    """The first seat hides a coin in a hand, and wins unless the second picks that hand."""

    name = "hands"
    policies: ClassVar = {"lefty": lambda view, option: float(option == "left")}

    def __init__(self, players, settings, chance):
        self.picks = []

    def seat_to_move(self):
        return len(self.picks)

    def options(self):
        return ("left", "right")

    def view(self, seat):
        return None

    def play(self, option):
        self.picks.append(option)

    def winners(self):
        return [int(self.picks[0] == self.picks[1])] if len(self.picks) == 2 else None


class Maze(TurnGame):
    """A lone player who may wait for ever, at no cost."""

    name = "maze"
    player_counts = (1,)
    max_moves = 60

    def __init__(self, players, settings, chance):
        self.place = 0

    def seat_to_move(self):
        return 0

    def options(self):
        return ("wait", "on", "back")

    def view(self, seat):
        return self.place

    def play(self, option):
        self.place = max(0, self.place + {"wait": 0, "on": 1, "back": -1}[option])

    def winners(self):
        return [0] if self.place == 5 else None


class Fortune(TurnGame):
    """Five picks between a sure 1,000 points and an even chance of 3,000."""

    name = "fortune"
    player_counts = (1,)
    plays_for = "score"

    def __init__(self, players, settings, chance):
        self.coin, self.points, self.picks_left = chance.stream("coin"), 1_000_000, 5

    def seat_to_move(self):
        return 0

    def options(self):
        return ("sure", "risky")

    def view(self, seat):
        return self.picks_left

    def play(self, option):
        self.points += 1000 if option == "sure" else self.coin.choice((0, 3000))
        self.picks_left -= 1

    def scores(self):
        return [self.points]

    def winners(self):
        return None if self.picks_left else [0]


class Signal(TurnGame):
    """Both win if the second seat names the card that only the first saw, and hinted at."""

    name = "signal"

    def __init__(self, players, settings, chance):
        self.card, self.said = chance.stream("card").choice(("sun", "moon")), []

    def seat_to_move(self):
        return len(self.said)

    def options(self):
        return ("sun", "moon") if self.said else ("wink", "nod")

    def view(self, seat):
        return self.card if seat == 0 else tuple(self.said)

    def play(self, option):
        self.said.append(option)

    def winners(self):
        if len(self.said) < 2:
            return None
        return [0, 1] if self.said[1] == self.card else []


class Partners(TurnGame):
    """Each seat takes a point, or gives its partner two. Teams are dealt, and dice are added."""

    name = "partners"
    player_counts = (4,)
    open_information = True

    def __init__(self, players, settings, chance):
        self.dice, self.points, self.turn = chance.stream("dice"), [0] * 4, 0
        self.teams = chance.stream("teams").sample(["red", "red", "blue", "blue"], 4)

    def seat_to_move(self):
        return self.turn

    def options(self):
        return ["take", *(("give", seat) for seat in range(4) if seat != self.turn)]

    def view(self, seat):
        return {"is_friend": [team == self.teams[seat] for team in self.teams]}

    def play(self, option):
        seat, points = (self.turn, 1) if option == "take" else (option[1], 2)
        self.points[seat] += points + self.dice.random()
        self.turn += 1

    def side(self, seat):
        return self.teams[seat]

    def scores(self):
        return self.points

    def winners(self):
        if self.turn < 4:
            return None
        red = sum(p for p, team in zip(self.points, self.teams, strict=True) if team == "red")
        best = "red" if 2 * red > sum(self.points) else "blue"
        return [seat for seat in range(4) if self.teams[seat] == best]
