"""The short summary and report: the answer first, in everyday words, with every warning."""

import html
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from harness.studies import COIN, RIVALS

import simlab
from simlab.report.answers import answers
from simlab.report.document import Chart, EndOfOpening, Findings, Fold, Heading, Table, grounds
from simlab.report.full_form import study_blocks
from simlab.report.short_form import short_report, short_summary

RELEASED = Path(__file__).parent.parent / "stored" / "release-0.1.0"
JARGON = re.compile(
    r"\b(intervals?|confidence|significan\w+|p-values?|paired|pairwise|arms?|corrections?|"
    r"corrected|variance|deviations?|bonferroni|null|hypothes\w+|sample size|regression|"
    r"correlat\w+|estimators?|residuals?|robustness|statistic\w*|the margin|log-odds)\b",
    re.IGNORECASE,
)


def opening(blocks):
    """What is read before the first table of a summary, or on the first page of a report."""
    words = []
    for block in blocks:
        if isinstance(block, EndOfOpening) or (isinstance(block, Table) and not block.detail):
            break
        if isinstance(block, Findings):
            words += [f"{row['finding']} {grounds(row)}" for row in block.rows]
        words.append(getattr(block, "text", ""))
    return "\n".join(words)


def jargon_in(run):
    found = answers(run)
    forms = [short_report([run], found), short_summary(run, found)]
    forms += [short_summary(run, [one]) for one in found]
    return JARGON.findall("\n".join(map(opening, forms)))


@pytest.mark.parametrize("name", ["into-the-woods", "woodlands", "own-game", "precision", "tune"])
def test_no_statisticians_term_opens_a_stored_run(name):
    assert jargon_in(simlab.load(RELEASED / name)) == []


@pytest.mark.parametrize(
    "keys",
    [
        {"games": 300, "robust": {}},
        {"games": 300, "compare": {"rules.edge_is": "gone"}},
        {"games": 300, "sweep": {"rules.length": "4..6"}},
        {"precision": 0.001, "max_games": 300},
    ],
)
def test_no_statisticians_term_opens_a_run_with_findings(coin, keys):
    run = coin({"edge": 0.2}, **keys)
    assert not simlab.findings(run).empty and jargon_in(run) == []


def test_the_word_list_would_catch_the_full_form(coin):
    (answer,) = answers(coin(games=20))
    assert JARGON.findall(opening(study_blocks(answer))) == ["arm"]


def test_a_summary_leads_with_the_answer_and_gathers_the_undecided(command):
    words = ["--players=2,3", "--games=300", "--set=rules.edge=0.2", "--policies=rock,paper"]
    short = command("run", COIN, *words, "--jobs=1", "--out=run").stdout
    assert short == command("summary", "run").stdout
    assert short.strip().splitlines()[2].startswith("Seat matters. With ")
    (undecided,) = [line for line in short.splitlines() if "can't tell" in line.lower()]
    assert "policy (paper)" in undecided and "games (--games) would tell" in undecided
    assert "Win share by seat" in short and "Capped games" in short and "Match-ups" not in short
    full = command("run", COIN, *words, "--out=run", "--resume", "--full").stdout
    assert full == command("summary", "run", "--full").stdout
    assert "Match-ups" in full and full.lower().count("can't tell") > 4


def test_an_effect_of_uncertain_size_is_a_finding_that_says_so(coin, command):
    run = coin({"edge": 0.1}, games=1000)
    size = simlab.win_rates(run)["estimate"][0] - 0.5
    target = ("--target", f"margin={size - 0.01:.3f}")
    said = command("summary", run.path, *target).stdout
    assert "Seat matters" not in said and "real, but its size is uncertain" in said
    stored = json.loads(command("summary", run.path, *target, "--json").stdout)
    (finding,), row = stored["findings"], stored["studies"][0]["tables"]["win_rates"][0]
    assert not finding["matters"] and "size is uncertain" in finding["finding"]
    assert (row["verdict"], row["is_real"], row["stands_out"]) == ("can't tell yet", True, True)
    assert simlab.findings(run)["matters"].tolist() == [True]


def test_every_warning_stays_and_is_given_once(command, tmp_path):
    (tmp_path / "e.toml").write_text(
        f'game = "{COIN.as_posix()}"\nplayers = 2\ngames = 200\npolicies = ["random"]\n'
        'set = { "rules.ending" = "never" }\n'
        '[[run]]\n[[run]]\ncompare = { "rules.length" = 6 }\n'
    )
    command("run", "e.toml", "--jobs=1", "--out=run")
    next((tmp_path / "run" / "coin" / "games").glob("arm0001*")).unlink()
    run = simlab.load(tmp_path / "run")
    for said in (command("summary", "run").stdout, opening(short_report([run], answers(run)))):
        assert said.count("a weak player: what it cannot use") == 1
        assert said.count("bots, not people") == said.count("This run is damaged") == 1
        assert "reach the round cap" in said


@pytest.mark.parametrize("name", ["into-the-woods", "woodlands"])
def test_each_study_keeps_a_table_and_the_rest_is_folded_not_lost(name):
    def titles(blocks):
        return [block.title for block in blocks if isinstance(block, Table | Chart)]

    run = simlab.load(RELEASED / name)
    for answer in answers(run):
        short = list(short_summary(run, [answer]))
        folded = [inner for block in short if isinstance(block, Fold) for inner in block.blocks]
        assert any(isinstance(block, Table) and not block.detail for block in short)
        assert sorted(titles([*short, *folded])) == sorted(titles(study_blocks(answer)))
    assert "Stand-ins, not the published" in opening(short_report([run], answers(run)))


def test_each_part_of_a_report_has_its_question_as_its_heading_and_then_an_answer():
    runs = [simlab.load(RELEASED / name) for name in ("into-the-woods", "woodlands")]
    for run in runs:
        for study in run.plan.studies:
            study.part = study.part.model_copy(update={"question": "Is it fair?"})
    found = [answer for run in runs for answer in answers(run)]
    blocks = short_report(runs, found)
    blocks = [one for one in blocks if not getattr(one, "text", "").startswith("Played with")]
    firsts = [
        following
        for block, following in pairwise(blocks)
        if isinstance(block, Heading) and block.text.endswith(": Is it fair?")
    ]
    assert [block.style for block in firsts] == ["verdict"] * len(found)


def test_html_folds_the_detail_and_markdown_leaves_it_to_full(coin, command, tmp_path):
    run = coin(games=30, policies=RIVALS[:2])
    for name, flags in {"s.html": [], "s.md": [], "f.md": ["--full"]}.items():
        assert command("report", run.path, "--out", name, *flags).returncode == 0
    page = html.unescape((tmp_path / "s.html").read_text("utf-8"))
    shown = re.sub('<details class="fold">.*?</details>\n(?=<h2|</body)', "", page, flags=re.S)
    assert "Match-ups" in page and "Match-ups" not in shown and "Win share by seat" in shown
    assert shown.lower().count("can't tell") == 1
    assert "Match-ups" not in (tmp_path / "s.md").read_text("utf-8")
    assert "Match-ups" in (tmp_path / "f.md").read_text("utf-8")
