"""The chapter study, against the stored rows."""

import pytest

import simlab


def test_the_chapter_study_agrees_with_the_stored_rows(play):
    study = {"overlay_sets": 2, "tile_sets": 0, "second_opinion": False}
    run = play("woodlands", chapters=study, set={"story": "arthur"}, games=40)
    tables, games = simlab.results(run), run.table("games")
    rows = run.table("chapters").merge(games[["game_id", "arm"]])
    family = rows[rows["arm"] == "4p story=arthur skill=family"]
    shares = (family["points"] / family["max_points"]).groupby(family["chapter"]).mean()
    ranks = tables["chapter_ranks"].set_index("chapter")
    assert ranks["estimate"].tolist() == pytest.approx(shares.tolist())
    assert ranks["rank"].tolist() == shares.rank().tolist()
    assert (ranks["rank_low"] <= ranks["rank"]).all() and (
        ranks["rank"] <= ranks["rank_high"]
    ).all()
    assert set(tables["variant_costs"]["variant"]) == {"tile backs", "unicorn", "troll"}
    assert (tables["overlay_sets"]["hardest"] < tables["overlay_sets"]["easiest"]).all()


def test_a_rare_loss_is_averaged_over_all_boards_and_batches(play, monkeypatch):
    monkeypatch.setattr("simlab.stats.batches._FEWEST_DEALS_PER_BATCH", 1)
    monkeypatch.setattr("simlab.runner.preparing._LARGEST_CHUNK", 1)
    study = {"overlay_sets": 0, "variants": False, "second_opinion": False}
    run = play("woodlands", chapters=study, set={"story": "robin"}, policies="family", games=48)
    goals = run.table("goals")
    totals = (goals["possible"] - goals["points"]).groupby([goals["chapter"], goals["goal"]]).sum()
    lost = simlab.results(run)["points_lost"].set_index(["chapter", "goal"])["estimate"]
    assert "missing_tiles" in set(goals["goal"])
    assert lost.to_dict() == pytest.approx((totals / (48 * 4)).to_dict())


def test_a_chapter_worth_nothing_is_not_the_hardest(play):
    free = {"story": "red", "points.red-1.signpost": 0, "points.red-1.strawberries": 0}
    chapters = {"overlay_sets": 0, "variants": False, "second_opinion": False}
    run = play("woodlands", chapters=chapters, set=free, policies="family", games=10)
    assert list(simlab.results(run)["chapter_ranks"]["chapter"]) == ["red-2", "red-3", "red-4"]
    assert simlab.write_report(run, out=run.path / "report.html").exists()
