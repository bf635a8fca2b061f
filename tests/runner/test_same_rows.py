"""A game follows from its arm, the seed and its deal, and from nothing else."""

import os

import pandas as pd
import pytest
from runner.support import GAMES, SMALL, TOY, assert_same_rows, tables, trapped_toy

from simlab.runner import preparing

COLUMNS = {
    "into-the-woods/games": "game_id arm deal players outcome rounds decisions",
    "into-the-woods/players": "game_id seat policy win_share character",
    "into-the-woods/turns": "game_id turn seat level start end steps blocked hand_size",
    "into-the-woods/cards": "game_id seat card",
    "woodlands/games": "game_id arm deal players outcome rounds",
    "woodlands/players": "game_id seat policy win_share score gem_points",
    "woodlands/chapters": "game_id seat chapter points max_points seconds grabbed_timer "
    "owed_chalice",
    "woodlands/goals": "game_id seat chapter goal points",
    "woodlands/cards": "game_id seat card",
}


@pytest.mark.parametrize("game", GAMES)
def test_workers_and_chunk_size_change_no_row(game, play, monkeypatch):
    whole = play(game, games=70, **SMALL[game])
    for chunk, jobs in ((1, 3), (16, 2), (16, 1)):
        monkeypatch.setattr(preparing, "_LARGEST_CHUNK", chunk)
        split = play(game, games=70, jobs=jobs, **SMALL[game])
        assert split.plan.arms[0].chunk == chunk
        assert_same_rows(whole, split)


def test_the_hash_seed_changes_no_row(simlab_cli, play, tmp_path):
    parts = "".join(f'[[run]]\ngame = "{game}"\n' for game in GAMES)
    (tmp_path / "both.toml").write_text(f"games = 20\nplayers = 3\ndetail = true\n{parts}")
    other_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    env = {**os.environ, "PYTHONHASHSEED": other_seed}
    assert simlab_cli("run", "both.toml", "--out", "other", env=env).returncode == 0
    assert_same_rows(tmp_path / "other", play(tmp_path / "both.toml"))


@pytest.mark.parametrize("game", GAMES)
def test_a_longer_run_begins_with_the_shorter(game, play):
    keys = {**SMALL[game], "players": [2, 4]}
    short, long = (tables(play(game, games=games, **keys)) for games in (30, 75))
    for name, rows in short.items():
        kept = long[name][long[name]["game_id"].isin(short[f"{game}/games"]["game_id"])]
        # pandas makes a column of whole numbers float once one of them is missing.
        kept = kept.reset_index(drop=True).astype(rows.dtypes)
        pd.testing.assert_frame_equal(rows, kept)


@pytest.mark.parametrize(("game", "table"), [(GAMES[0], "cards"), (GAMES[1], "chapters")])
def test_neighbouring_seeds_share_no_deal(game, table, play):
    def courses(seed):
        rows = play(game, games=150, seed=seed, **SMALL[game]).table(table)
        return {part.to_csv(index=False) for _, part in rows.groupby(rows.pop("game_id"))}

    one, other = courses(7), courses(8)
    assert len(one) == len(other) == 150
    assert not one & other


@pytest.mark.parametrize("game", GAMES)
def test_pandas_reads_every_table(game, play, monkeypatch):
    monkeypatch.setattr(preparing, "_LARGEST_CHUNK", 1)
    run = play(game, games=25, **{**SMALL[game], "players": [2, 4]})
    found = tables(run)
    assert found.keys() == {name for name in COLUMNS if name.startswith(game)}
    for name, rows in found.items():
        assert set(COLUMNS[name].split()) <= set(rows)
        pd.testing.assert_frame_equal(rows, run.table(name.split("/")[1]))
    assert found[f"{game}/games"]["game_id"].is_unique
    shares = found[f"{game}/players"].groupby("game_id")["win_share"].sum()
    assert shares.to_numpy() == pytest.approx(1)


def test_pandas_reads_a_table_whose_first_part_is_empty(play, monkeypatch):
    monkeypatch.setattr(preparing, "_LARGEST_CHUNK", 1)
    run = play("woodlands", games=60, policies="random", **SMALL["woodlands"])
    folder = run.path / "woodlands" / "cards"
    parts = {part: len(pd.read_parquet(part)) for part in sorted(folder.iterdir())}
    min(parts, key=parts.get).rename(folder / "a.parquet")
    assert min(parts.values()) == 0
    assert len(pd.read_parquet(folder)) == sum(parts.values()) > 0


@pytest.mark.parametrize(
    ("game", "policies", "players"),
    [
        (GAMES[0], "human,runner,thief", 4),
        (GAMES[0], "human,runner,thief", 2),
        (GAMES[1], "random,novice", 3),
        (TOY, "timid,bold", 3),
    ],
)
def test_policies_get_every_seat_alike(game, policies, players, play):
    keys = {**SMALL.get(game, {}), "players": players}
    keys.pop("policies", None)
    seats = play(game, games=72, policies=policies, **keys).table("players")
    counts = pd.crosstab(seats["policy"], seats["seat"])
    assert counts.shape == (len(policies.split(",")), players)
    assert (counts == 72 // len(counts)).all(axis=None)


def test_a_plain_game_is_played_in_other_processes(play, tmp_path):
    game, traps = trapped_toy(tmp_path)
    spread = play(game, games=1500, players=2, jobs=2)
    assert list(traps.glob("pid-*")) and not (traps / f"pid-{os.getpid()}").exists()
    assert_same_rows(spread, play(game, games=1500, players=2))


def test_one_name_for_two_policies_of_a_plain_game(play):
    def named(like):
        return play(TOY, games=50, players=2, policies="mine", policy={"mine": {"like": like}})

    assert not named("bold").table("players").equals(named("timid").table("players"))
