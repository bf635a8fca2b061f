"""Studies that change one seat count its table's or its team's whole win."""

import pytest

import simlab

#: Each seat rows or rests, once, and the game has no chance.
BOAT = """
from simlab import TurnGame

class Boat(TurnGame):
    name = "boat"
    player_counts = (1, 4)
    plays_for = "win"
    policies = {
        "idler": lambda view, option: float(option == "rest"),
        "rower": lambda view, option: float(option == "row"),
    }

    def __init__(self, players, settings, chance):
        self.players, self.turn, self.strokes = players, 0, [0] * players

    def seat_to_move(self):
        return self.turn

    def options(self):
        return ["row", "rest"]

    def view(self, seat):
        return seat

    def tags(self, option):
        return ["oar"] if option == "row" else []

    def give(self, seat, card):
        self.strokes[seat] += 1

    def play(self, option):
        self.strokes[self.turn] += option == "row"
        self.turn += 1

    def scores(self):
        return [-3 * strokes for strokes in self.strokes]

    def winners(self):
        return self.arrivals() if self.turn == self.players else None
"""
ONE_ROWER_SAVES_ALL = """
    def arrivals(self):
        return list(range(self.players)) if any(self.strokes) else []
"""
ALL_MUST_ROW = ONE_ROWER_SAVES_ALL.replace("any", "all")
TWO_CREWS = """
    player_counts = (4,)
    def side(self, seat):
        return ("red", "blue")[seat % 2]

    def arrivals(self):
        speeds = [sum(self.strokes[crew::2]) for crew in (0, 1)]
        return [seat for seat in range(4) if speeds[seat % 2] == max(speeds)]
"""


@pytest.fixture
def boat(play, tmp_path):
    def play_with(ending, **keys):
        path = tmp_path / "boat.py"
        path.write_text(BOAT + ending)
        return play(path, games=16, **keys)

    return play_with


@pytest.mark.parametrize(
    ("ending", "players", "expected"),
    [(ONE_ROWER_SAVES_ALL, 4, (0, 1)), (ONE_ROWER_SAVES_ALL, 1, (0, 1)), (TWO_CREWS, 4, (0.5, 1))],
    ids=["co-operative", "solo", "teams"],
)
def test_a_challenger_gains_the_whole_win(ending, players, expected, boat):
    run = boat(ending, players=players, policies="idler", exploit={"only": "rower"})
    (row,) = simlab.results(run)["challengers"].to_dict("records")
    assert (row["baseline"], row["changed"]) == expected


@pytest.mark.parametrize(
    ("ending", "players", "expected"),
    [(ALL_MUST_ROW, 4, (1, 0)), (ALL_MUST_ROW, 1, (1, 0)), (TWO_CREWS, 4, (0.5, 0))],
    ids=["co-operative", "solo", "teams"],
)
def test_a_ban_costs_the_whole_win(ending, players, expected, boat):
    run = boat(ending, players=players, policies="rower", restrict={})
    (row,) = simlab.results(run)["restrictions"].to_dict("records")
    assert (row["baseline"], row["changed"]) == expected


@pytest.mark.parametrize(
    ("ending", "gain"),
    [(ONE_ROWER_SAVES_ALL, 1), (TWO_CREWS, 0.5)],
    ids=["co-operative", "teams"],
)
def test_a_gift_that_turns_a_defeat_or_a_draw_into_a_win_is_worth_that(ending, gain, boat):
    effects = simlab.card_effects(boat(ending, players=4, policies="idler", cards={}))
    assert effects[effects["how"] == "given"]["estimate"].tolist() == [gain]
