"""Warns of house rules that set each other off without end."""

from collections import Counter
from collections.abc import Iterator

from simlab.engine.house_rules import STOPPED_CHAIN
from simlab.prose import counted
from simlab.shell import command_line
from simlab.stats.batches import batches
from simlab.stats.scope import Scope

_MOST_LISTED = 12


def stopped_chains(scope: Scope) -> Iterator[str]:
    stopped: Counter[str] = Counter()
    examples: dict[str, int] = {}
    for arm in {cell.arm: scope.arm(cell) for cell in scope.cells}.values():
        if not any(key.endswith("house_rule") and text for key, text in arm.setup.settings.items()):
            continue
        for batch in batches(scope.run, arm):
            games = batch["games"]
            if STOPPED_CHAIN.name in games.names:
                rows = games.frame("game_id", STOPPED_CHAIN.name).dropna()
                for game_id, rule in rows.itertuples(index=False):
                    stopped[rule] += 1
                    examples.setdefault(rule, game_id)
    for rule, count in stopped.most_common(_MOST_LISTED):
        replay = ["simlab", "replay", str(scope.run.path), str(examples[rule])]
        replay += ["--game", scope.study.game] * (len(scope.run.game_names) > 1)
        yield (
            f"House rules set each other off without end in {counted(count, 'game')}, and were "
            f"stopped at {rule}. The results depend on that cut, so mend the rule. "
            f"To watch one: {command_line(replay)}"
        )
