"""Card lists given as links, against a server on loopback."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from games.plain.test_own_card_lists import GAME, worths

import simlab
from simlab.games.into_the_woods import components
from simlab.inputs import sheets
from simlab.links import download
from simlab.links.aliases import aliased, link_of

SECRET = "s3cret"
FEW = ("--games", 4, "--jobs", 1)


def market(points):
    return f"name,points,copies\nRope,{points},5\n"


@pytest.fixture
def site(monkeypatch):
    """`pages` are by path: CSV, or a function that answers."""
    pages, asked = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(path := self.path.partition("?")[0])
            page = pages[path]
            with suppress(ConnectionError):
                page(self) if callable(page) else self.answer(page)

        def answer(self, text="", status=200, **headers):
            self.send_response(status)
            usual = {"Content_Type": "text/csv", "Content_Length": len(text.encode())}
            for name, value in (usual | headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    def publish(name, page):
        pages[f"/{name}"] = page
        return f"http://127.0.0.1:{server.server_port}/{name}?key={SECRET}&columns=A,B"

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(publish=publish, asked=asked)
        server.shutdown()


@pytest.fixture
def game(tmp_path):
    (tmp_path / "market.csv").write_text(market(1))
    (tmp_path / "stall.py").write_text(GAME)
    return tmp_path / "stall.py"


def assert_keeps_the_secret(run):
    files = [file for file in Path(run).rglob("*") if file.is_file()]
    assert files and not [file for file in files if SECRET.encode() in file.read_bytes()]


@pytest.mark.parametrize("place", ["game", "command", "experiment"])
def test_a_link_is_fetched_once_and_never_by_the_stored_run(command, site, game, place):
    link, words = site.publish("a", market(2)), [game]
    if place == "game":
        game.write_text(GAME.replace("market.csv", link))
    elif place == "command":
        words += ["--set", f"components.market={link}"]
    else:
        words = [game.with_name("trial.toml")]
        words[0].write_text(f'game = "stall.py"\nset.components.market = "{link}"\n')
    assert command("run", *words, *FEW, "--out", "run").returncode == 0
    site.publish("a", market(3))
    for again in (
        ("run", *words, "--games", 8, "--jobs", 1, "--out", "run", "--resume"),
        ("summary", "run"),
        ("report", "run", "--out", "run/report.html"),
        ("replay", "run", 7, "--trust"),
    ):
        done = command(*again)
        assert done.returncode == 0, done.stderr
        assert "has changed" not in done.stderr
    assert (site.asked, worths(Path("run"))) == (["/a"], [10])
    assert_keeps_the_secret("run")


def test_each_call_sees_the_sheet_as_it_is_and_workers_fetch_nothing(play, site, game):
    game.write_text(GAME.replace("market.csv", site.publish("a", market(2))))
    assert worths(play(game, games=4).path) == [10]
    site.publish("a", market(3))
    assert worths(play(game, games=1100, jobs=2).path) == [15]
    assert site.asked == ["/a", "/a"]


def test_links_can_be_compared_and_swept(command, play, site, game):
    first, second = site.publish("a", market(2)), site.publish("b", market(3))
    command("compare", game, f"components.market={first}", *FEW, "--out", "compared")
    command("sweep", game, f"components.market={first},{second},market.csv", *FEW, "--out", "swept")
    run = play(game, games=4, sweep={"components.market": [first, second]})
    for folder, points in (("compared", {5, 10}), ("swept", {5, 10, 15}), (run.path, {10, 15})):
        assert set(worths(Path(folder))) == points
        assert_keeps_the_secret(folder)


def test_a_tuned_experiment_plays_the_runs_copy(play, site, game):
    tune = {"move": {"copies.rope": [4, 5]}, "goals": {"rounds": "1..9"}}
    run = play(game, games=4, tune=tune, set={"components.market": site.publish("a", market(2))})
    assert worths(play(run.path / "tuned.toml", games=4).path)[0] in (8, 10)
    assert site.asked == ["/a"]
    assert_keeps_the_secret(run.path)


def test_another_link_cannot_resume_a_run(play, site, game):
    run = play(game, games=4, set={"components.market": site.publish("a", market(2))})
    other = {"components.market": site.publish("b", market(2))}
    with pytest.raises(simlab.SimlabError, match="holds no copy of the link"):
        simlab.run(game, out=run.path, resume=True, jobs=1, set=other)
    assert site.asked == ["/a"]


def test_a_built_in_deck_behind_a_redirect(command, site):
    target = site.publish("deck", components.load({})["deck"].text.replace("Potion,", "Tonic,"))
    link = site.publish("short", lambda page: page.answer(status=307, Location=target))
    assert "x Tonic" in command("check", link).stdout
    assert site.asked == ["/short", "/deck"]


def test_only_a_card_list_can_be_a_link(command, site):
    setting = f"components.effects={site.publish('effects.py', 'print(1)')}"
    assert "only a card list" in command("list", "into-the-woods", "--set", setting).stderr
    assert not site.asked


def trickle(page):
    for byte in b"HTTP/1.0 200 OK\r\nServer: slow":
        page.wfile.write(bytes([byte]))
        time.sleep(0.1)


def to_ftp(page):
    page.answer(status=302, Location=f"ftp://127.0.0.1:{page.server.server_port}/{SECRET}")


@pytest.mark.parametrize(
    ("page", "said"),
    [
        (lambda page: page.answer("Sign in", Content_Type="text/html"), "a web page, not CSV"),
        ("<html>Sign in</html>", "a page or document"),
        (lambda page: page.answer(status=401), "error 401. The sheet may not be public"),
        (lambda page: page.answer(market(1), Content_Length=500), "cut short"),
        (lambda page: page.answer(status=302, Location=page.path), "in a circle"),
        (lambda page: None, "the connection failed"),
        (to_ftp, "not http or https"),
        (trickle, "longer than the limit"),
        ("x" * 1001, "larger than the limit"),
    ],
    ids=range(9),
)
def test_a_failure_names_its_cause_and_not_the_link(command, site, monkeypatch, page, said):
    monkeypatch.setattr(download, "MAX_SECONDS", 1)
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 1000)
    done = command("check", site.publish("a", page))
    assert done.returncode == 2
    assert said in done.stderr and SECRET not in done.stderr


@pytest.mark.parametrize(
    ("given", "fetched"),
    [
        ("d/1a-B/edit#gid=7", "d/1a-B/export?format=csv&gid=7"),
        ("u/1/d/1a-B/edit?gid=3#gid=7", "d/1a-B/export?format=csv&gid=7"),
        ("d/1a-B/edit?usp=sharing", "d/1a-B/export?format=csv"),
        ("d/e/2PA/pubhtml?gid=7&single=true", "d/e/2PA/pub?output=csv&gid=7"),
        ("d/e/2PA/pub?gid=7&output=csv", "d/e/2PA/pub?gid=7&output=csv"),
    ],
)
def test_the_address_of_a_google_sheet_becomes_its_export(given, fetched):
    site = "https://docs.google.com/spreadsheets/"
    assert link_of(aliased(site + given)) == site + fetched
