"""Runs of any studies can share a report, and be told of in a designer's words."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import simlab
from simlab.history.design_changes import plan_changes
from simlab.store.run import Run

STORED = Path(__file__).parent.parent / "stored"
RELEASE = STORED / "release-17295a6"
RUNS = sorted(file.parent for file in STORED.rglob("manifest.json"))
REVIEWS = sorted(RELEASE.glob("review*/"))
INTERNALS = re.compile(r"\b(nan|NaN|None|nearness)\b|policy\.(restricted|challenger)|\(was \)")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "full"), [("all.md", False), ("all.html", True)])
def test_one_report_holds_every_stored_run(unrendered, tmp_path, name, full):
    page = simlab.write_report(*RUNS, out=tmp_path / name, full=full)
    text = re.sub('(?s)base64,.*?"|<script>.*?</script>', "", page.read_text(encoding="utf-8"))
    assert "cost from 3 to 9" in text and "chapter difficulty" in text
    assert not INTERNALS.search(text)


@pytest.mark.parametrize("review", REVIEWS, ids=lambda path: path.name)
def test_the_full_summary_of_a_review_tells_of_its_checks(command, review):
    told = command("summary", review, "--full").stdout
    assert "Could not be checked" in told and "Seats:" in told
    assert not INTERNALS.search(told) and "\nDetail\n" not in told


def test_history_shows_nothing_that_a_study_did_to_a_seat(command):
    listed = command("runs", RELEASE).stdout
    assert "my-game: review" in listed and not INTERNALS.search(listed)
    found = simlab.diff(RELEASE / "review", RELEASE / "cards")
    assert found.changes.empty and not any("players differ" in line for line in found.warnings)


@pytest.mark.parametrize("review", REVIEWS, ids=lambda path: path.name)
def test_reviews_do_not_differ_by_the_trial_that_came_first(review):
    plan = Run(review).plan
    (study,) = plan.studies
    for first in range(len(study.cells)):
        turned = replace(study, cells=study.cells[first:] + study.cells[:first])
        assert not list(plan_changes(plan, replace(plan, studies=[turned])))
