"""Warns of a designer's game that plays otherwise in another process, as a set can make it."""

from dataclasses import replace

from simlab.experiment.plan import Plan
from simlab.games.registry import game_of
from simlab.notices import notice
from simlab.players.roster import preset_policy
from simlab.runner.result_cache import cache_name, read_cached, write_cached


def warn_of_set_order(plan: Plan) -> None:
    """Other processes take a second to start, so each version of a game's code is tried once."""
    for planned in plan.games.values():
        setup = planned.arms[0].setup
        if setup.game_file is None:
            continue
        # Imported late, since simlab's own games have no need of it.
        from simlab.games.other_process import doubt_of_other_processes, may_use_sets

        files = [setup.game_file, *setup.components.values()]
        code = [file for file in files if file is setup.game_file or file.name.endswith(".py")]
        if not any(may_use_sets(file.text) for file in code):
            continue
        game, name = game_of(setup), cache_name("set-order", [file.digest for file in code])
        if (doubt := read_cached(name)) is None:
            policy = preset_policy(game, "random")
            doubt = doubt_of_other_processes(replace(setup, lineup=(policy,))).encode()
            write_cached(name, doubt)
        if doubt and (caveat := doubt.decode()) not in planned.caveats:
            notice(f"Warning: {caveat}")
            planned.caveats.append(caveat)
