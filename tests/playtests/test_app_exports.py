"""Made-up logs in the shapes that play-logging apps export."""

import pytest

from simlab.errors import SimlabError

PER_PLAYER = ",".join(
    f"player {n} {field}" for n in (1, 2, 3) for field in ("name", "startposition", "score", "win")
)
BY_PLAY = f"""\
play ID,game ID,game name,date,length,{PER_PLAYER}
7,55,Into the Woods,2026-05-02,14,Ann,2,0,0,Bo,3,0,1,Cy,1,0,0
8,55,Into the Woods,2026-05-02,0,Ann,1,0,1,Bo,2,0,0,,,0,0
9,61,Salt Road,2026-05-02,50,Ann,1,31,0,Bo,2,40,1,,,,
"""
BY_PLAYER = """\
play id,game,date,player,seat,win
7,Into the Woods,2026-05-02,Ann,1,0
7,Into the Woods,2026-05-02,Bo,2,1
8,Salt Road,2026-05-02,Ann,1,1
8,Salt Road,2026-05-02,Bo,2,0
9,Into the Woods,2026-05-02,Cy,1,1
9,Into the Woods,2026-05-02,Di,2,0
"""


def played(data, *keys):
    return [tuple(game[key] for key in ("players", "winner_seat", *keys)) for game in data["games"]]


def test_a_row_per_play(read):
    data = read(BY_PLAY)
    assert (played(data, "minutes"), data["flags"]) == ([(3, 3, 14), (2, 1, None)], [])
    assert data["notes"] == ["Other titles than Into the Woods are left out: Salt Road (1 play)."]


def test_a_row_per_play_with_the_winners_name(read):
    data = read("Date,Player 1,Player 2,Player 3,Winner\nMay,Ann,Bo,,Bo\nMay,Ann,Bo,Cy,Ann\n")
    won = [[person["won"] for person in game["people"]] for game in data["games"]]
    assert won == [[False, True], [True, False, False]]


def test_plays_of_one_day_stay_apart_and_other_titles_out(read):
    data = read(BY_PLAYER)
    assert (played(data), data["flags"]) == ([(2, 2), (2, 1)], [])
    assert "Salt Road (1 play)" in data["notes"][0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BY_PLAYER.replace("Into the Woods", "Thicket"), "Keep the plays of one title"),
        (BY_PLAYER.replace("Salt Road", "Woodlands"), "plays of both games"),
        ("date,player,win\nMay,Ann,1\nMay,Bo,0\nMay,Cy,1\nMay,Di,0\n", "may be several games"),
    ],
)
def test_plays_that_cannot_be_told_apart_are_refused(read, text, said):
    with pytest.raises(SimlabError, match=said):
        read(text)


def test_seats_from_0_are_mended_where_every_seat_is_listed(read):
    data = read("game,seat,won\n1,0,no\n1,1,yes\n2,0,yes\n2,1,no\n3,0,yes\n3,0,no\n")
    assert (played(data), data["flags"]) == ([(2, 2), (2, 1), (2, None)], [])
    assert "count from 0" in data["notes"][0]


def test_winners_seats_and_levels_from_0_are_all_left_out(read):
    data = read("players,winner_seat,rounds,level\n3,0,5,1\n3,1,6,0\n3,2,7,3\n")
    assert played(data, "winner_level", "rounds") == [(3, None, None, n) for n in (5, 6, 7)]
    assert ["seem to count from 0" in flag["what"] for flag in data["flags"]] == [True, True]


def test_a_lone_0_among_seats_from_1_costs_only_its_game(read):
    assert played(read("players,winner_seat\n3,0\n3,1\n3,3\n")) == [(3, None), (3, 1), (3, 3)]


def test_five_and_six_may_play(read):
    data = read("players,winner_seat\n5,5\n6,6\n")
    assert (played(data), data["flags"]) == ([(5, 5), (6, 6)], [])


def test_a_game_that_lacks_a_row_is_not_taken_for_a_smaller_one(read):
    data = read("game,seat,won\n1,2,no\n1,3,yes\n2,1,yes\n2,2,no\n")
    assert played(data) == [(None, 3), (2, 1)]
    assert "has a seat 3 but only 2 of its rows" in data["flags"][0]["what"]


def test_an_export_of_woodlands_gives_the_totals(read):
    text = BY_PLAY.replace("Salt Road", "Woodlands").replace("Into the Woods", "Thicket")
    (game,) = read(text, story="red")["games"]
    assert [(one["player"], one["total"]) for one in game["people"]] == [("Ann", 31), ("Bo", 40)]


def test_chapters_from_0_are_not_credited_to_the_chapter_before(read):
    data = read("story,player,chapter,points\nred,Ann,0,3\nred,Ann,1,5\n,Bo,0,2\n,Bo,1,4\n")
    assert [one["chapters"] for one in data["games"][0]["people"]] == [[None] * 4] * 2
    assert ["seem to count from 0" in flag["what"] for flag in data["flags"]] == [True]


@pytest.mark.parametrize(
    "title", ["Into the Woods Again", "Escape into the Woods", "Into the Woods: The Dice Duel"]
)
def test_games_with_similar_names_are_left_out_and_named(read, title):
    data = read(BY_PLAYER.replace("Salt Road", title))
    assert played(data) == [(2, 2), (2, 1)] and f"{title} (1 play)" in data["notes"][0]


def test_a_title_that_holds_the_other_games_name_is_neither_game(read):
    data = read(BY_PLAYER.replace("Salt Road", "Explorers of the Woodlands"))
    assert played(data) == [(2, 2), (2, 1)]


@pytest.mark.parametrize(
    "title", ["into-the-woods", "Into the Woods (new deck)", "Into The Woods - prototype v2.1"]
)
def test_versions_of_the_game_count(read, title):
    data = read(BY_PLAYER.replace("Salt Road", title))
    assert (played(data), data["notes"]) == ([(2, 2), (2, 1), (2, 1)], [])


def titled(first, second):
    return BY_PLAYER.replace("Into the Woods", first).replace("Salt Road", second)


def test_a_working_title_is_read_and_named(read):
    data = read(titled("Thicket", "Thicket"))
    assert len(data["games"]) == 3 and "'Thicket' is taken for a working title" in data["notes"][0]


@pytest.mark.parametrize("titles", [("Explorers of the Woodlands",) * 2, ("Thicket", "7 Bridges")])
def test_a_log_of_other_games_alone_is_refused(read, titles):
    with pytest.raises(SimlabError, match=f"holds {titles[0]}"):
        read(titled(*titles))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (
            "play id,incomplete,player 1 startposition,player 1 win,"
            "player 2 startposition,player 2 win\n7,0,1,0,2,1\n8,1,1,1,2,0\n9,,1,1,2,0\n",
            "play id 8",
        ),
        (
            "game,seat,win,Abandoned\n1,1,0,no\n,2,1,\n2,1,1,\n,2,0,yes\n3,1,1,\n,2,0,\n",
            "game 2",
        ),
        ("date,players,winner_seat,incomplete\nMay,2,2,\nMay,2,1,TRUE\nMay,2,1,\n", "3"),
    ],
)
def test_incomplete_plays_are_left_out_and_named(read, text, named):
    data = read(text)
    assert played(data) == [(2, 2), (2, 1)]
    assert data["notes"][0].startswith("Incomplete plays are left out:")
    assert named in data["notes"][0]


@pytest.mark.parametrize(("mark", "said"), [("1", "every play"), ("partly", "Type yes or no")])
def test_a_log_without_a_surely_complete_play_is_refused(read, mark, said):
    with pytest.raises(SimlabError, match=said):
        read(f"game,players,winner_seat,incomplete\n1,2,2,{mark}\n")
