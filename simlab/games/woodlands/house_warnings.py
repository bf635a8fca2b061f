"""Where a result under house rules may be about the players, or a rule can do nothing."""

from collections.abc import Iterator, Sequence

from simlab.engine.house_rules import Clause
from simlab.engine.setup import Setup
from simlab.games.woodlands import deck
from simlab.games.woodlands.house_rules import TIMER_REWARD, played_rules
from simlab.games.woodlands.vocabulary import CHOSEN_TARGETS, EFFECT_NAMED

_PLACES = ("leading", "trailing")


def house_warnings(setup: Setup) -> Iterator[str]:
    rules = [rule for rule in played_rules(setup) if not rule.is_printed]
    clauses = [clause for rule in rules for clause in rule.clauses]
    yield from _of_the_timer(setup, [c for c in clauses if c.when.name == "timer"])
    yield from _of_places(setup, [c for c in clauses if c.when.name in _PLACES])
    if any(rule.card for rule in rules):
        yield (
            "Players value every treasure card alike (the dial card_worth), so your cards do not "
            "change how keenly they go for chests."
        )
    if any(clause.target and clause.target.name in CHOSEN_TARGETS for clause in clauses):
        yield from _unread(setup, "helps", "cannot tell help from harm when aiming a house rule")
    effects = {clause.effect.name for clause in clauses}
    if "seconds" in effects:
        for policy in setup.lineup:
            if policy.dials["layouts_without_clock"]:
                yield f"'{policy.name}' has no clock: seconds change only who grabs the timer."
    if effects & {"keys", "cards"} and not any(card.copies for card in deck.played_deck(setup)):
        yield "There are no treasure cards, so keys and cards from house rules are worth nothing."


def _of_the_timer(setup: Setup, clauses: Sequence[Clause]) -> Iterator[str]:
    if clauses or setup.settings[TIMER_REWARD.key] != TIMER_REWARD.default:
        yield "How much sooner players grab the timer for a richer reward is an assumption."
        yield from _unread(setup, "for_timer", "cannot see what the timer brings")
    if unseen := _unseen(clauses):
        yield f"In deciding whether to grab the timer, players cannot see: {unseen}."


def _of_places(setup: Setup, clauses: Sequence[Clause]) -> Iterator[str]:
    if not clauses:
        return
    if not any(policy.dials.get("chalice_dread") for policy in setup.lineup):
        yield (
            "No built-in player here stays behind on purpose, to earn or dodge a catch-up rule. "
            "Set the policy 'trailer' against them to see whether that pays."
        )
    elif unseen := _unseen([clause for clause in clauses if clause.effect.name != "chalice"]):
        yield f"In deciding whether to stay behind, players cannot see: {unseen}."


def _unseen(clauses: Sequence[Clause]) -> str:
    """The view shows only what a seat would gain for itself."""
    return "; ".join(
        str(clause)
        for clause in clauses
        if not EFFECT_NAMED[clause.effect.name].gain
        or (clause.target and clause.target.name != "self")
    )


def _unread(setup: Setup, field: str, consequence: str) -> Iterator[str]:
    for policy in setup.lineup:
        if policy.source.origin != "built-in" and field not in policy.source.text:
            yield f"'{policy.name}' never reads `{field}`, so it {consequence}."
