"""The compiled examples, move by move against OpenSpiel's games."""

import pytest

pytest.importorskip("pyspiel")

from harness.side_by_side import action_of, engine_of, side_by_side


def connect_four_board(game):
    rows = (["xo"[c[row]] if row < len(c) else "." for c in game.columns] for row in range(6))
    return "".join(reversed(["".join(row) + "\n" for row in rows]))


def pig_scores(game):
    return f"Scores: {game.banked[0]} {game.banked[1]}, Turn total: {game.turn_total}\n"


@pytest.mark.parametrize(
    ("name", "picture", "games", "endings"),
    [
        ("connect_four", connect_four_board, 60, {0b01, 0b10, 0b11}),
        ("pig", pig_scores, 12, {0b01, 0b10}),
    ],
)
@pytest.mark.slow
def test_every_move_agrees(name, picture, games, endings):
    engine, seen = engine_of(f"compiled/{name}.py", "random"), set()
    shares = engine.play(1, range(2000), False)["players"]["win_share"][::2]
    draws = [deal for deal, share in enumerate(shares) if share == 0.5]
    for deal in [*range(games), *draws]:
        for table, game, state in side_by_side(name, engine, deal):
            assert str(state).startswith(picture(game))
            assert table.is_over == state.is_terminal()
            if not table.is_over:
                assert table.seat == state.current_player()
                assert table.option_count == len(state.legal_actions())
                assert list(map(action_of, game.options())) == state.legal_actions()
        winners = [seat for seat, result in enumerate(state.returns()) if result >= 0]
        assert state.is_terminal() and table.winners == sum(1 << seat for seat in winners)
        seen.add(int(table.winners))
    assert seen == endings
