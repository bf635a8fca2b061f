"""A review's page in a real browser, for a long list of cards with long names."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness.pages import LAYOUT_FAULTS, SMALLEST_LABEL

import simlab
from simlab.report.studies.review.pictures import gist

ORCHARD = Path(__file__).parents[1] / "harness" / "orchard.py"
NAME = "The Most Honourable <b>Warden</b> of the Northern Orchards number {}"
PHONE, DESK = {"width": 375, "height": 740}, {"width": 1200, "height": 800}
QUICK = {"players": 2, "policies": "picker", "jobs": 1, "review": {}}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    rows = (f"{NAME.format(number)},{number % 5},{number % 5 + 1}" for number in range(300))
    (folder / "orchard.csv").write_text("\n".join(["name,cost,points", *rows]))
    game, edge = shutil.copy(ORCHARD, folder), {"rules.first_points": 6}
    return simlab.run(game, out=folder / "run", games=20, set=edge, **QUICK).path / "report.html"


@pytest.fixture
def page(browser, report):
    page, events = browser.new_page(), []
    page.on("request", lambda request: request.url.startswith("file:") or events.append(request))
    page.on("pageerror", events.append)
    page.goto(report.as_uri())
    yield page
    page.close()
    assert events == []


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["phone", "desk"])
def test_it_fits_the_screen_and_opens_with_the_answer(page, screen):
    page.set_viewport_size(screen)
    assert page.evaluate(LAYOUT_FAULTS) == [] and page.evaluate(SMALLEST_LABEL) >= 9
    for words in ("1 problem found", "Seat 1 wins too often", "rules.first_points"):
        assert page.get_by_text(words).first.bounding_box()["y"] < screen["height"]
    assert page.locator("figure").first.bounding_box()["y"] < screen["height"]


def test_all_cards_are_in_one_table_that_sorts(page):
    table = page.locator(".sortable")
    assert table.locator("tbody tr").count() == 300 and table.locator("b").count() == 0
    headings = table.locator("th").all_text_contents()
    table.get_by_role("button", name="Cost").click()
    costs = table.locator(f"td:nth-child({headings.index('Cost') + 1})").all_text_contents()
    assert costs == sorted(costs, reverse=True) and set(costs) == set("01234")


def test_cards_that_the_games_cannot_tell_apart_are_not_ranked(report, command):
    assert "too few to rank the cards" in command("summary", report.parent).stdout
    assert "the order may be chance" in report.read_text("utf-8")


def test_wide_ranges_at_the_ends_do_not_hide_the_ranking():
    ranges = {"Axe": (0, 16), "Bow": (3, 7), "Cap": (1, 5), "Dud": (-2, 2), "Eel": (-9, 7)}
    cards = [
        {"card": card, "estimate": (low + high) / 2, "low": low, "high": high}
        | {"staple": False, "how": "forbidden"}
        for card, (low, high) in ranges.items()
    ]
    (line,) = gist(SimpleNamespace(rows=lambda table: cards))
    assert line.endswith("Axe, Bow, Cap.")


def test_it_is_dark_in_the_dark_and_light_in_print(page):
    def paper(**media):
        page.emulate_media(**media)
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")

    assert int(paper(color_scheme="dark")) < 60
    assert int(paper(color_scheme="dark", media="print")) > 240


def test_a_game_to_watch_says_why_and_links_back(page, report):
    page.get_by_role("link", name="Watch a game").first.click()
    assert "Seat 1 wins too often" in page.locator("h1").text_content()
    page.locator("a[href='report.html']").click()
    assert page.url == report.as_uri()


def test_open_shows_the_page(command, monkeypatch, tmp_path, unrendered):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    words = ["--players", 2, "--policies", "picker", "--games", 8, "--jobs", 1]
    assert command("review", ORCHARD, *words, "--out", "run", "--open").returncode == 0
    assert opened == [(tmp_path / "run" / "report.html").as_uri()]
