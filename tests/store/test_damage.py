"""A damaged run opens what is whole, says what is missing, and can be repaired."""

import json
import shutil

import pandas as pd
import pytest
from runner.support import (
    KEYS,
    LAST,
    TOY,
    TOY_CHUNK,
    assert_same_rows,
    resume,
)

import simlab
from simlab import SimlabError
from simlab.adapters.registry import find_game


@pytest.mark.parametrize("fault", ["missing", "truncated", "corrupt"])
def test_a_damaged_part_is_named_and_rebuilt(fault, stored, unbroken, command, caplog):
    part = sorted(stored.glob("toy/players/*"))[3]
    data = part.read_bytes()
    part.unlink()
    if fault != "missing":
        part.write_bytes(data[:200] if fault == "truncated" else data[::-1])
    run, said = simlab.load(stored), f"{part.name} is {fault}"
    assert said in caplog.text and run.partial
    assert len(run.table("games")) == len(run.table("players")) / 2 == KEYS["games"] - TOY_CHUNK
    assert said in " ".join(command("summary", stored.name).stdout.split())
    summary = json.loads(command("summary", stored, "--json").stdout)
    assert summary["damage"] == [f"{part} is {fault}"]
    assert summary["missing"] == [{"game": "toy", "arm": "2p", "games": TOY_CHUNK}]
    told = command("replay", stored, 3 * TOY_CHUNK, "--trust").stdout
    assert said in told and "rows in players are missing" in told and "The win goes to" in told
    assert_same_rows(resume(stored), unbroken)


def test_the_report_of_a_damaged_run_says_so(stored, unrendered, tmp_path):
    min(stored.glob("toy/games/*")).unlink()
    page = simlab.write_report(stored, out=tmp_path / "report.html").read_text("utf-8")
    assert "arm0000-000000000.parquet is missing" in page


def test_a_comparison_uses_only_the_deals_that_both_sides_have(play):
    keys = {"players": 2, "compare": {"rules.sides": 3}}
    damaged, short = (play(TOY, games=games, **keys).path for games in (700, TOY_CHUNK))
    max(damaged.glob("toy/players/arm0001*")).unlink()
    found, expected = (next(iter(simlab.results(run).values())) for run in (damaged, short))
    pd.testing.assert_frame_equal(found, expected)


def test_a_search_whose_confirming_games_are_lost_claims_nothing(play, command):
    run = play(TOY, games=5, tune={"move": {"rules.sides": [4]}, "goals": {"rounds": "2..4"}})
    baseline = next(arm for arm in run.plan.arms if "baseline" in arm.name)
    next(run.path.glob(f"toy/games/arm{baseline.index:04d}*")).unlink()
    study = json.loads(command("summary", run.path, "--json").stdout)["studies"][0]
    assert (study["verdicts"], study["tables"]) == (["The search has not finished."], {})


def test_a_lost_table_is_rebuilt_only_by_code_that_plays_the_others(stored, unbroken, monkeypatch):
    shutil.rmtree(stored / "toy" / "games")
    assert simlab.load(stored).games_played == 0
    with monkeypatch.context() as patch, pytest.raises(SimlabError, match=r"Game \d of toy"):
        patch.setattr(find_game(str(TOY)).rules, "winners", lambda game: [0, 1])
        resume(stored)
    assert_same_rows(resume(stored), unbroken)


def test_without_its_ledger_a_run_opens_unverified(stored, unbroken):
    (stored / "chunks.jsonl").unlink()
    max(stored.glob("toy/players/*")).write_bytes(b"PAR1")
    run = simlab.load(stored)
    assert run.games_played == LAST and "chunks.jsonl is lost" in run.partial_warning
    assert not resume(stored).partial
    assert_same_rows(stored, unbroken)


def test_a_game_without_rows_is_replayed_after_a_sample_of_other_arms(play, command):
    run = play(TOY, games=4).path
    for part in run.glob("toy/*/arm0001*"):
        part.unlink()
    told = command("replay", run, 10**9, "--trust").stdout
    assert "rows in games, players are missing. A sample of the run's stored games (4)" in told


def test_a_chunk_counts_only_when_all_its_tables_are_there(stored):
    ledger = stored / "chunks.jsonl"
    ledger.write_bytes(ledger.read_bytes()[:-30])
    max(stored.glob("toy/players/*")).unlink()
    run = simlab.load(stored)
    assert run.partial and len(run.table("games")) == len(run.table("players")) / 2 == LAST


def test_a_run_stopped_before_its_first_chunk_can_be_read(stored, command):
    shutil.rmtree(stored / "toy")
    (stored / "chunks.jsonl").unlink()
    for words in (("summary",), ("summary", "--json"), ("report",)):
        done = command(*words, stored)
        assert done.returncode == 0 and "partial" in done.stdout + done.stderr


def test_a_newer_format_is_refused(stored, command):
    (stored / "manifest.json").write_text('{"format_version": 2, "simlab_version": "9.0"}')
    for words in (("summary", stored), ("run", TOY, "--out", stored, "--resume")):
        done = command(*words)
        assert done.returncode == 2 and "newer simlab" in done.stderr
