"""Checks a designer's game before anything rests on it. Each version is checked only once."""

import json
from collections.abc import Iterable

from simlab._version import __version__
from simlab.adapters.conformance import Tell, check_game, unless_usual
from simlab.adapters.registry import find_game
from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.experiment.plan import Plan, setup_digest
from simlab.runner.result_cache import cache_name, read_cached, write_cached


def check_plan(plan: Plan, tell: Tell) -> None:
    """Raises what `simlab check` would, and keeps its warnings with the run."""
    for study in plan.studies:
        if not (game := find_game(study.part.game)).runs_users_code:
            continue
        planned = plan.games[study.game]
        firsts: dict[int, Setup] = {}
        for cell in study.cells:
            firsts.setdefault(cell.context["players"], planned.arms[cell.arm].setup)
        found = checked(game, firsts.values(), tell)
        planned.warnings = list(dict.fromkeys([*planned.warnings, *found]))


def checked(game: Game, setups: Iterable[Setup], tell: Tell) -> list[str]:
    """The warnings of the game as it comes, and with the settings of each of these set-ups."""
    changed = filter(None, (unless_usual(game, setup) for setup in setups))
    found = (_checked_once(game, like, tell) for like in (None, *changed))
    return list(dict.fromkeys(warning for warnings in found for warning in warnings))


def _checked_once(game: Game, like: Setup | None, tell: Tell) -> list[str]:
    if not game.has_whole_digest:
        return check_game(game, tell=tell, like=like)
    files = {key: file.digest for key, file in game.load_components({}).items()}
    rules = [game.name, game.rules_digest, files, like and setup_digest(like)]
    name = cache_name("checks", __version__, rules)
    if (cached := read_cached(name)) is None:
        cached = json.dumps(check_game(game, tell=tell, like=like)).encode()
        write_cached(name, cached)
    return list(json.loads(cached))
