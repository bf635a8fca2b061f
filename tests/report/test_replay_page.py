"""The replay page, in a real browser."""

import math
import re
from pathlib import Path

import pytest

import simlab
from simlab.games.into_the_woods.components import FOLDER
from simlab.report.replay_data import weighing_of
from simlab.runner.replay import replay
from simlab.steps import Choice

MARKUP = "</script><img src=x onerror=alert(1)><!--"
GAME = """
from simlab import TurnGame

def prefers(view, option):
    return float("inf") if option == "two" else -1.5

class Count(TurnGame):
    name = "count"
    policies = {"prefers": prefers}

    def __init__(self, players, settings, chance):
        self.points, self.moves, self.looks = [0, 0], 0, 0

    def seat_to_move(self):
        return self.moves % 2

    def options(self):
        return [MARKUP, "two"]

    def view(self, seat):
        self.looks += 1
        return {MARKUP: self.points[seat]}

    def play(self, option):
        self.points[self.moves % 2] += 2 + self.moves
        self.moves += 1
        return NARRATION

    def scores(self):
        return self.points

    def winners(self):
        return [1] if self.moves == 4 else None
"""


@pytest.fixture
def watch(browser, tmp_path):
    """Opens a run's first game. The page must fetch nothing, and raise no error or dialog."""
    page, events, path = browser.new_page(), [], tmp_path / "game.html"
    page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
    for kind in ("dialog", "pageerror", "console"):
        page.on(kind, lambda event: events.append(event))

    def opened(run):
        page.goto(simlab.write_replay(run, 0, out=path, trust=True).as_uri())
        return page

    yield opened
    page.close()
    assert events == []


@pytest.fixture
def counting(play, tmp_path):
    def run(narration="MARKUP"):
        path = tmp_path / "count.py"
        path.write_text(f"MARKUP = {MARKUP!r}\n{GAME.replace('NARRATION', narration)}")
        return play(path, games=1, policies="prefers")

    return run


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def at_every_step(page, selector):
    return page.evaluate(
        """selector => [...Array(+document.querySelector('#slider').max)].map(() => {
          const found = [...document.querySelectorAll(selector)];
          document.querySelector('#next').click();
          return found.map(element => element.dataset.walk ?? element.textContent);
        })""",
        selector,
    )


def test_any_game_has_narration_values_and_scores_and_its_words_stay_text(counting, watch):
    page = watch(counting())
    page.keyboard.press("ArrowRight")
    assert texts(page, ".deed") == [f"Seat 1 chooses two. {MARKUP}"]
    assert texts(page, ".bars .option") == ["two", MARKUP]
    assert texts(page, ".bars .value") == ["inf", "-1.500"]
    assert texts(page, ".row .label").count(MARKUP) == 2 and page.locator("img").count() == 0
    page.keyboard.press("End")
    assert texts(page, "#told p") == [
        "The win goes to seat 2 after 2 rounds. That is for the highest score: 8 against 6."
    ]
    assert texts(page, ".row div") == ["6", "8"]


def test_a_game_that_changes_when_it_is_looked_at_is_told_without_the_table(
    counting, watch, monkeypatch
):
    monkeypatch.setattr(
        "simlab.pipeline.execution.check_plan", lambda *_: None
    )  # as runs once were
    page = watch(counting(narration='f"Looks: {self.looks}."'))
    assert "The table is not shown" in texts(page, "header > .warning")[0]
    assert at_every_step(page, ".deed")[2] == ["Seat 2 chooses two. Looks: 2."]


def test_into_the_woods_by_buttons_and_keys(play, watch, tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text((FOLDER / "deck.csv").read_text().replace("Berry 1", "<img src=x>"))
    settings = {"components.deck": str(deck)}
    run = play("into-the-woods", games=1, players=3, policies="adaptive", set=settings)
    page, lines = watch(run), replay(run, 0, None, bool).lines

    dealt = re.search(r"Seat 2 .* is dealt (.*)\.", "\n".join(lines))[1]
    hand = texts(page, '.panel[data-seat="1"] .token')
    assert sorted(card.removeprefix("★ ") for card in hand) == sorted(dealt.split(", "))
    assert page.locator(".squares .panel").first.locator(".token").count() == 3
    assert "Stand-ins, not the published components: recipes" in page.inner_text("header")

    for key in ("Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    assert page.inner_text("#turn") == "Round 1, seat 2"
    page.click("#back")
    assert page.inner_text("#turn") == "Round 1, seat 1"
    page.click("#last")
    assert texts(page, "#told p") == lines[-1:]
    winner = run.table("players").query("win_share == 1").iloc[0]
    assert f"{winner.seat} {winner.character}" in texts(page, ".squares .panel")[0]

    page.keyboard.press("Home")
    chosen = [option for step in at_every_step(page, ".chosen .option") for option in step]
    assert chosen == re.findall(r"chooses to (.*?) \(-?\d", "\n".join(lines))
    page.click("#first")
    assert any("<img src=x>" in step for step in at_every_step(page, ".token"))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_woodlands_draws_every_walk_and_ends_on_the_stored_scores(play, watch):
    run = play("woodlands", games=1, players=2, set={"story": "red"})
    page, lines = watch(run), replay(run, 0, None, bool).lines
    drawn = [step[0] for step in at_every_step(page, "[data-walk]") if len(step) == 1]
    assert len(drawn) == 8 and drawn == re.findall("Walk: (.*)", "\n".join(lines))
    assert texts(page, "tbody tr:last-child td") == list(map(str, run.table("players")["score"]))


def test_only_a_replay_is_overwritten(counting, command):
    words = ("replay", counting().path, 0, "--out")
    Path("mine.html").write_text("mine")
    for name, cause in [("mine.html", "simlab did not write it"), ("game.png", "end in .html")]:
        done = command(*words, name, "--trust")
        assert done.returncode == 2 and cause in done.stderr
    assert Path("mine.html").read_text() == "mine"
    assert "--trust" in command(*words, "game.html").stderr and not Path("game.html").exists()
    for _ in range(2):
        assert command(*words, "game.html", "--trust").stdout == "game.html\n"


def test_a_slip_among_many_options_is_shown_and_so_is_a_forbidden_one():
    values = [float(number) for number in range(50)]
    many = weighing_of(Choice("", "", list(map(str, values)), values, 3, slipped=True))
    assert [bar.option for bar in many.bars if bar.is_chosen] == ["3.0"]
    assert many.bars[0].length == 100 and "not shown: 20" in many.remark
    few = weighing_of(Choice("", "", ["a", "b"], [math.nan, 0.25], 1, slipped=False))
    assert [(bar.value, bar.length) for bar in few.bars] == [("0.250", 25), ("forbidden", 0)]
