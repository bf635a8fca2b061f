"""A test of one rule. With pytest installed, run it as: pytest"""

from my_game import MyGame


def test_a_magpie_steals_from_the_next_player():
    game = MyGame.for_test(players=3)
    first, second, third = game.players
    game.arrange(first.hand, "Magpie", "Pear Tree")
    first.water = 3
    with game.answering("plant Magpie"):
        game.take_turn(first)
    assert first.garden.names == ["Magpie"]
    assert (first.points, second.points, third.points) == (3, -2, 0)
