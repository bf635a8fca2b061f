"""Plays the matches of a learned player's report card."""

from collections.abc import Sequence
from dataclasses import replace

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.experiment.plan import Grade, ReportCard
from simlab.players.roster import learned_policy, preset_policy
from simlab.runner.learners import Found
from simlab.runner.matches import Match, play_matches
from simlab.runner.training import fingerprint

#: On one core, for all the cards of one set of weights at the usual training.
_SECONDS = 10
_MOST_SCRIPTS = 6
#: Random play is soon told apart.
_SHARE_FOR_RANDOM = 0.3


def report_cards(
    game: Game, setups: Sequence[Setup], learners: Found, training: float, workers: int
) -> list[ReportCard]:
    """One for each set-up."""
    weights, base, is_changed = learners
    learned = learned_policy(game, "learned", weights)
    rivals = {"random": [preset_policy(game, "random")]}
    rivals["script"] = [preset_policy(game, name) for name in game.yardsticks[-_MOST_SCRIPTS:]]
    rivals["handicapped" if is_changed or base.found_plan_late else "halfway"] = (
        [base.halfway] if base.halfway else []
    )
    rivals["itself"] = [replace(learned, name="itself")]
    entries = [(kind, rival) for kind, policies in rivals.items() for rival in policies]
    seconds = _SECONDS * min(1, training) / len(setups) / len(entries)
    matches = [
        Match.within(
            seconds * (_SHARE_FOR_RANDOM if kind == "random" else 1), setup, learned, rival
        )
        for setup in setups
        for kind, rival in entries
    ]
    code = fingerprint(game, setups[0])
    results = iter(play_matches(game, code, matches, workers, "Grading the learned player"))
    cards = []
    for setup in setups:
        *played, (_, _, alone) = ((kind, rival.name, next(results)) for kind, rival in entries)
        grades = [Grade(kind, name, one.wins, len(one.leads)) for kind, name, one in played]
        stalls = Grade("stalls", "itself", sum(alone.capped), len(alone.capped))
        cards.append(ReportCard(weights.digest, setup.players, [*grades, stalls], base.plans))
    return cards
