"""Which of the designer's own rules a run plays."""

from collections import Counter
from collections.abc import Sequence

from simlab.adapters.registry import game_of
from simlab.experiment.plan import Arm

_MOST_LISTED = 12


def house_rule_caveats(arms: Sequence[Arm]) -> list[str]:
    """Made while planning, so that a stored run lists them without its game's code."""
    uses = Counter(rule for arm in arms for rule in game_of(arm.setup).house_rules(arm.setup))
    lines = []
    for title, is_everywhere in (("in every set-up", True), ("in some set-ups", False)):
        rules = [rule for rule, count in uses.items() if (count == len(arms)) == is_everywhere]
        if rules:
            where = f", {title}" if len(arms) > 1 else ""
            more = len(rules) - _MOST_LISTED
            ending = f" And {more} more: see the settings." if more > 0 else ""
            lines.append(f"Your own house rules{where}. {' '.join(rules[:_MOST_LISTED])}{ending}")
    return lines
