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


class ByCount(Blind):
    """The colour to name depends on the number of players."""

    player_counts = (2, 3)

    def __init__(self, players, settings, chance):
        self.card, self.guess = COLOURS[players - 2], None


class Golf(TurnGame):
    """Each seat takes strokes five times, and the lowest score wins."""

    name = "golf"

    def __init__(self, players, settings, chance):
        self.wind, self.strokes, self.turn = chance.stream("wind"), [0, 0], 0

    def seat_to_move(self):
        return self.turn % 2

    def options(self):
        return (1, 2, 3)

    def view(self, seat):
        return self.turn

    def play(self, option):
        self.strokes[self.turn % 2] += option + 3 * self.wind.random()
        self.turn += 1

    def scores(self):
        return self.strokes

    def winners(self):
        return [self.strokes.index(min(self.strokes))] if self.turn == 10 else None


class FoggyGolf(Golf):
    """In the middle of some games it cannot tell the scores."""

    def scores(self):
        return [float("nan"), None] if self.turn == 5 and self.strokes[0] > 12 else self.strokes


class Coup(TurnGame):
    """The first seat farms for a close race on points, or stakes its points on a coup.

    The coup wins three times in four, and always with far fewer points.
    """

    name = "coup"

    def __init__(self, players, settings, chance):
        self.luck, self.points, self.won = chance.stream("luck"), [0, 0], None
        self.is_ripe = self.luck.random() < 0.3

    def seat_to_move(self):
        return 0

    def options(self):
        return ("farm", "coup") if self.is_ripe else ("farm", "farm too")

    def view(self, seat):
        return self.is_ripe

    def play(self, option):
        if option == "coup":
            self.points, self.won = [0, 6], [int(self.luck.random() > 0.75)]
        else:
            self.points = [self.luck.uniform(0, 10), self.luck.uniform(0, 10)]
            self.won = [self.points.index(max(self.points))]

    def scores(self):
        return self.points

    def winners(self):
        return self.won


class Safe(TurnGame):
    """A coin is a sure point. The safe holds three, behind a lock of four dials."""

    name = "safe"
    CODE = (2, 0, 3, 1)

    def __init__(self, players, settings, chance):
        self.points, self.seat, self.dialled = [0, 0], 0, None

    def seat_to_move(self):
        return self.seat

    def options(self):
        if self.dialled is None:
            return [("take", thing) for thing in ("coin", "pebble", "safe")]
        return [("dial", number) for number in range(4)]

    def view(self, seat):
        return -1 if self.dialled is None else len(self.dialled)

    def tags(self, option):
        return [option[1]] if option[0] == "take" else []

    def play(self, option):
        if option == ("take", "safe"):
            self.dialled = []
            return
        if option[0] == "dial":
            self.dialled.append(option[1])
            if len(self.dialled) < len(self.CODE):
                return
        self.points[self.seat] += (option[1] == "coin") + 3 * (self.dialled == list(self.CODE))
        self.seat, self.dialled = self.seat + 1, None

    def winners(self):
        if self.seat < 2:
            return None
        return [seat for seat in (0, 1) if self.points[seat] == max(self.points)]


class Shop(TurnGame):
    """A lone player buys twice. Bread and jam are best, and else cheese and wine."""

    name = "shop"
    player_counts = (1,)
    MEALS: ClassVar = {("bread", "jam"): 10, ("cheese", "wine"): 8}

    def __init__(self, players, settings, chance):
        self.bought = ()

    def seat_to_move(self):
        return 0

    def options(self):
        return ("jam", "wine") if self.bought else ("bread", "cheese")

    def view(self, seat):
        return self.bought

    def tags(self, option):
        return [option]

    def play(self, option):
        self.bought += (option,)

    def scores(self):
        return [self.MEALS.get(self.bought, 0)]

    def winners(self):
        return [0] if len(self.bought) == 2 else None
