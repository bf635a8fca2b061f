"""Reports: honest on thin runs, safe with any name, and sound in a real browser."""

import base64
import csv
import io
import os
import re
import shutil

import pytest
from harness.pages import LAYOUT_FAULTS
from playwright.sync_api import sync_playwright

import simlab
from simlab.games.into_the_woods.components import FOLDER

NAMES = ["<script>alert(1)</script>", "$x_1$", "[red]", "=1+1", "\uc232\uc18d\uc758 \uacf0"]


def visible_text(path):
    return re.sub(r"(?s)<script>.*?</script>|<[^>]*>", " ", path.read_text(encoding="utf-8"))


@pytest.fixture
def oddly_named(play, tmp_path):
    text = (FOLDER / "deck.csv").read_text()
    for old, new in zip(["Berry 1", "Berry 2", "Berry 3", "Herb 1", "Herb 2"], NAMES, strict=True):
        text = text.replace(old, new)
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    return play(
        "into-the-woods",
        cards={"only": NAMES},
        policies="adaptive",
        set={"components.deck": str(tmp_path / "deck.csv")},
        games=40,
    )


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("into-the-woods", {"games": 1}),
        (
            "into-the-woods",
            {"games": 30, "set": {"rules.max_rounds": 1}, "policies": "human,thief"},
        ),
        (
            "into-the-woods",
            {"games": 4, "set": {"rules.max_rounds": 1}, "policies": "human,thief", "ladder": {}},
        ),
        (
            "into-the-woods",
            {"games": 1, "policies": "adaptive", "compare": {"rules.board_length": 5}},
        ),
        ("woodlands", {"games": 1, "players": 2, "set": {"story": "red"}}),
        ("woodlands", {"games": 1, "set": {"story": "red"}, "cards": {"only": "Immunity"}}),
        ("woodlands", {"games": 1, "set": {"story": "red"}, "chapters": {"overlay_sets": 0}}),
    ],
)
def test_a_thin_run_gives_an_honest_report(play, tmp_path, game, keys):
    run = play(game, **keys)
    text = visible_text(simlab.write_report(run, out=tmp_path / "report.html"))
    assert not re.search(r"\b(nan|NaN|inf|None)\b", text)
    assert "Stand-ins, not the published components" in text
    assert keys["games"] > 1 or "Nothing is shown to matter" in text


def test_names_stay_text_in_the_terminal_markdown_and_csv(oddly_named, command, tmp_path):
    printed = command("summary", oddly_named.path).stdout
    assert all(name in printed for name in NAMES)
    markdown = simlab.write_report(oddly_named, out=tmp_path / "r.md").read_text(encoding="utf-8")
    prose = re.sub("```.*?```", "", markdown, flags=re.S)  # fenced code is shown as it is
    assert "<script>" not in prose and r"\$x_1\$" in markdown and r"\[red\]" in markdown
    assert all((tmp_path / link).exists() for link in re.findall(r"\]\((r-files/.*?)\)", markdown))
    page = simlab.write_report(oddly_named, out=tmp_path / "r.html").read_text(encoding="utf-8")
    data = base64.b64decode(re.search('base64,(.*?)"', page)[1]).decode("utf-8-sig")
    cards = {row["card"] for row in csv.DictReader(io.StringIO(data))}
    assert cards == {"'=1+1", *NAMES} - {"=1+1"}


def test_a_report_replaces_only_a_report(coin, tmp_path):
    run, mine = coin(games=5), tmp_path / "notes.md"
    mine.write_text("mine")
    with pytest.raises(simlab.SimlabError, match="simlab did not write it"):
        simlab.write_report(run, out=mine)
    assert mine.read_text() == "mine"
    first = simlab.write_report(run, out=tmp_path / "r.html").read_bytes()
    assert simlab.write_report(run, out=tmp_path / "r.html").read_bytes() == first


@pytest.mark.skipif(
    not shutil.which("chromium") and not os.environ.get("CI"), reason="needs Chromium"
)
def test_every_kind_of_chart_in_a_real_browser(oddly_named, play, coin, tmp_path):
    runs = [
        oddly_named,
        play(
            "into-the-woods",
            games=300,
            players=2,
            policies="human,runner",
            robust={"generated_sets": 1},
        ),
        play(
            "into-the-woods",
            games=50,
            policies="adaptive",
            sweep={"rules.board_length": "5..7", "rules.traits": "all"},
        ),
        play("into-the-woods", games=50, policies="adaptive", compare={"rules.board_length": 5}),
        play("into-the-woods", games=50, policies="adaptive", restrict={}),
        play("into-the-woods", games=50, ladder={}, policies="random,human,runner,thief"),
        play("woodlands", games=20),
        play("woodlands", games=10, chapters={"overlay_sets": 0}),
        coin(games=20, tune={"move": {"rules.length": "4..6"}, "goals": {"rounds": ">5.5"}}),
    ]
    path = simlab.write_report(*runs, out=tmp_path / "report.html", full=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, events = browser.new_page(viewport={"width": 1100, "height": 900}), []
        page.on("request", lambda request: events.append(request.url))
        page.on("dialog", lambda dialog: events.append(dialog.message))
        page.goto(path.as_uri())
        assert page.evaluate(LAYOUT_FAULTS) == []
        assert events == [path.as_uri()] and page.locator("script").count() == 1
        assert 1 <= page.locator(".findings li").count() <= 5
        assert page.locator("figure").count() == page.locator("figure a[download]").count() > 15
        drawn = "".join(page.locator("svg text").all_text_contents())  # a long name is wrapped
        assert all(name in drawn for name in NAMES)
        assert set(NAMES) <= set(page.locator("td").all_text_contents())
        assert page.pdf().startswith(b"%PDF")
        browser.close()
