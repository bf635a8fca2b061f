"""What the tests of studies share."""

from pathlib import Path

from simlab.report.answers import answers, findings
from simlab.report.studies.review import verdicts as review_verdicts
from simlab.stats.estimates import Estimate, wilson

COIN = Path(__file__).parent.parent / "studies" / "coin_game.py"
RIVALS = ["rock", "paper", "scissors"]


def verdicts(run, **targets):
    return " ".join(line for answer in answers(run, targets) for line in answer.verdicts)


def found(run):
    return {(row["topic"], row["subject"]) for row in findings(answers(run))}


def table_of(run, name):
    return answers(run)[0].results.tables[name]


def review_of(run):
    return answers(run)[0].results.data


def standings(run):
    """Of a review's checks, by heading."""
    return review_verdicts.standings(answers(run)[0])


def rate(yes, deals):
    return Estimate(yes / deals, deals, lambda alpha: wilson(yes, deals, alpha))
