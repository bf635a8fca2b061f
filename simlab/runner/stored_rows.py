"""Whether today's code still plays the games that a run holds. Only their rows can tell."""

from collections.abc import Iterable, Sequence

from simlab.adapters.registry import game_of
from simlab.errors import SimlabError
from simlab.experiment.plan import IDS_PER_ARM, Arm
from simlab.runner.jobs import GameFailure, Job, engine_for, play_job
from simlab.store.parts import differing_games, part_path
from simlab.store.run import Run

#: Shared among the arms, by their estimated cost. Each has at least one game played.
_SECONDS_OF_SAMPLING = 2
_MOST_GAMES_SAMPLED = 256


class RowsDiffer(SimlabError):
    """The message names the game and the likely cause, to follow "Cannot ...: "."""


def check_games(run: Run, arm: Arm, places: range) -> None:
    """Plays those of the places that have rows. `arm` holds the code to be judged."""
    for chunk, tables in run.sound_parts(arm).items():
        stored = range(max(places.start, chunk.start), min(places.stop, chunk.stop))
        if stored:
            _check_chunk(run, arm, chunk, stored, tables)


def check_sample(run: Run, arms: Sequence[Arm]) -> int:
    """Plays the first and last stored games of each arm, and says how many that was."""
    begun = [arm for arm in arms if run.sound_parts(arm)]
    checked = 0
    for arm in begun:
        setup, chunks = arm.setup, list(run.sound_parts(arm))
        seconds = game_of(setup).seconds_per_game(setup) * engine_for(setup).slowdown
        games = min(_MOST_GAMES_SAMPLED, int(_SECONDS_OF_SAMPLING / len(begun) / seconds))
        first = chunks[0][: max(1, games - games // 2)]
        last = range(
            max(first.stop, chunks[-1].start, chunks[-1].stop - games // 2), chunks[-1].stop
        )
        check_games(run, arm, first)
        check_games(run, arm, last)
        checked += len(first) + len(last)
    return checked


def has_users_code(arm: Arm) -> bool:
    is_supplied = any(policy.source.origin != "built-in" for policy in arm.setup.lineup)
    return is_supplied or game_of(arm.setup).runs_users_code


def _check_chunk(run: Run, arm: Arm, chunk: range, places: range, tables: Iterable[str]) -> None:
    try:
        done = play_job(Job(arm, places, run.plan.seed, game_of(arm.setup).rules_digest))
    except GameFailure as failure:
        raise _refusal(run, arm, failure.game_id, f"now breaks off. {failure}") from None
    ids = range(arm.index * IDS_PER_ARM + places.start, arm.index * IDS_PER_ARM + places.stop)
    for table in tables:
        stored = part_path(run.path, arm, table, chunk.start).read_bytes()
        for game_id in differing_games(stored, done.parts[table], ids):
            raise _refusal(run, arm, game_id, f"now has other rows in the table `{table}`.")


def _refusal(run: Run, arm: Arm, game_id: int, what: str) -> RowsDiffer:
    if not run.is_of_this_version:
        cause = run.version_note
    elif has_users_code(arm):
        cause = "The game, a policy, or something that their code reads or imports has changed."
    else:
        cause = f"The rules or a policy have changed since simlab {run.version} played it."
    return RowsDiffer(
        f"the code no longer plays the stored games. Game {game_id} of {arm.setup.game} "
        f"(arm {arm.name}) {what} {cause}"
    )
