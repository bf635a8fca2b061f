"""The assumptions that cannot touch a set-up's games, so that `robust` need not vary them."""

from simlab.engine.setup import Setup
from simlab.games.woodlands import deck
from simlab.games.woodlands.house_rules import played_rules
from simlab.games.woodlands.settings import HANDICAPS, SKILL_DIALS

_OF_THE_CLOCK = ("layouts_per_second", "seconds_per_tile", "think_seconds", "content", "patience")


def idle_assumptions(setup: Setup) -> set[str]:
    """Settings by their keys, and dials as `policy.NAME.DIAL`."""
    effects = {card.effect for card in deck.played_deck(setup) if card.copies}
    house_rules = [rule for rule in played_rules(setup) if not rule.is_printed]
    effects |= {clause.effect.name for rule in house_rules for clause in rule.clauses}
    may_gain_cards = bool(effects)
    if gift := deck.gift(setup):
        effects.add(gift.effect)
    effects |= {clause.effect.name for rule in played_rules(setup) for clause in rule.clauses}
    uses_backs = any(policy.dials["tile_backs"] for policy in setup.lineup)
    if uses_backs or setup.settings["rules.tile_backs"] or "tile_backs" in effects:
        effects.add("on_backs")
    idle = {f"model.{name}.{dial}" for name in HANDICAPS.keys() - effects for dial in SKILL_DIALS}
    for policy in setup.lineup:
        dials = [*(_OF_THE_CLOCK if policy.dials["layouts_without_clock"] else ())]
        dials += [] if policy.dials["misreading"] else ["second_look"]
        dials += [] if may_gain_cards else ["card_worth"]
        idle |= {f"policy.{policy.name}.{dial}" for dial in dials}
    return idle
