"""Plays a stored game again, to retell it. No moves are stored: a game follows from its deal."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from simlab.adapters.registry import game_of
from simlab.engine.game import PolicyFailure, Retelling
from simlab.engine.setup import Setup, Source
from simlab.errors import SimlabError
from simlab.experiment.plan import IDS_PER_ARM, Arm
from simlab.prints import muted
from simlab.runner.stored_rows import RowsDiffer, check_games, check_sample
from simlab.steps import ENDING, Step
from simlab.store.older_runs import installed_file, playable
from simlab.store.run import Run
from simlab.store.weight_files import lost_weights

_MOST_ARMS_SAMPLED = 8


class _NotTrusted(SimlabError):
    pass


@dataclass(kw_only=True)
class Replay(Retelling):
    heading: str
    #: What could not be checked or shown.
    notes: list[str]
    arm: Arm
    deal: int


def replay(
    run: Run,
    game_id: int,
    game: str | None,
    may_run: Callable[[list[str]], bool],
    with_table: bool = False,
    subject: str = "",
) -> Replay:
    """`may_run` is asked before any code that came with the run is executed.

    A study's own seat, named `subject`, goes by its twin's name if it has no orders.
    """
    name = run.resolve_game(game)
    stored, place = _arm_of(run, name, game_id), game_id % IDS_PER_ARM
    try:
        with muted():
            arm, notes = _checked_arm(run, stored, place, may_run)
    except RowsDiffer as error:
        raise SimlabError(f"Cannot replay from {run.path}: {error}") from None
    except SimlabError as error:
        if run.is_of_this_version or isinstance(error, _NotTrusted):
            raise
        # It may hold a value, or code, that only its own version takes.
        raise SimlabError(f"Cannot replay from {run.path}: {error} {run.version_note}") from None
    deal, setup = arm.first_deal + place, arm.setup
    first, twin = setup.lineup[0], setup.lineup[-1]
    if first.name == subject and first.dials == twin.dials:
        setup = replace(setup, lineup=(twin, *setup.lineup[1:]))
    told = _retold(setup, run.plan.seed, deal, with_table=False)
    if with_table:
        shown = _retold(setup, run.plan.seed, deal, with_table=True)
        if shown.lines == told.lines:
            told = shown
        else:
            notes.append(
                "The table is not shown: asking for a view or the scores changes the game."
            )
    title = run.plan.games[name].title
    heading = f"{title}, game {game_id}: arm {arm.name}, deal {deal}, seed {run.plan.seed}."
    legend = "In brackets: what the policy thought each option worth."
    lines = [heading, *notes, legend, "", *told.with_prints]
    return Replay(lines, told.boards, told.steps, heading=heading, notes=notes, arm=arm, deal=deal)


def _retold(setup: Setup, seed: int, deal: int, with_table: bool) -> Retelling:
    try:
        return game_of(setup).engine(setup).retell(seed, deal, with_table)
    except PolicyFailure as failure:
        stop, before = f"The game stops here. {failure.explanation}", failure.told_before
        told = Retelling.of([*before.steps, Step(ENDING, [stop])])
        return replace(told, with_prints=[*before.with_prints, stop])


def _checked_arm(
    run: Run, stored: Arm, place: int, may_run: Callable[[list[str]], bool]
) -> tuple[Arm, list[str]]:
    """The arm with code that plays its stored rows, and what could not be checked."""
    trusted: set[Source] = set()

    def trust(setup: Setup, reason: str = "") -> None:
        if _stored_files(setup) <= trusted:
            return
        names = stored_code(setup)
        if not may_run(names):
            raise _NotTrusted(
                f"{reason}Replaying this game would run code stored in the run "
                f"({', '.join(names)}), with your rights. If you trust whoever made it, "
                "add --trust."
            )
        trusted.update(_stored_files(setup))

    trust(stored.setup)
    installed = _with_policies(stored.setup, keep_stored_text=False)
    trust(installed)
    try:
        return _check(run, stored, installed, place, trusted)
    except RowsDiffer as error:
        as_stored = _with_policies(stored.setup, keep_stored_text=True)
        if as_stored == installed:
            raise
        trust(as_stored, f"With the installed policies, {error} The run's own copies may do. ")
        try:
            return _check(run, stored, as_stored, place, trusted)
        except RowsDiffer:
            raise error from None
        except SimlabError as failure:
            raise RowsDiffer(f"{error} The run's own copies fail too. {failure}") from None


def _with_policies(setup: Setup, keep_stored_text: bool) -> Setup:
    """A policy counts as built-in only if this installation's own file plays it."""
    presets, lineup = game_of(setup).presets(), []
    # Of a plain game's own policies a run holds only the dials, so no text could be kept.
    keep_stored_text = keep_stored_text and not game_of(setup).runs_users_code
    for policy in setup.lineup:
        file = installed_file(policy, presets)
        if file is None or (keep_stored_text and file.text != policy.source.text):
            file = replace(policy.source, origin="supplied")
        lineup.append(replace(policy, source=file))
    return replace(setup, lineup=tuple(lineup))


def _check(
    run: Run, stored: Arm, setup: Setup, place: int, trusted: set[Source]
) -> tuple[Arm, list[str]]:
    arm = replace(stored, setup=playable(setup, game_of(setup)))
    notes = [run.partial_warning] if run.damage else []
    sound = next((tables for chunk, tables in run.sound_parts(arm).items() if place in chunk), ())
    check_games(run, arm, range(place, place + 1))
    if lost := [table for table in arm.tables if table not in sound]:
        sampled = check_sample(run, [arm]) or check_sample(run, _other_arms(run, arm, trusted))
        instead = "No other game of the run could be checked."
        if sampled:
            instead = f"A sample of the run's stored games ({sampled:,}) plays as stored."
        notes.append(f"Not checked: this game's rows in {', '.join(lost)} are missing. {instead}")
    return arm, notes


def _other_arms(run: Run, arm: Arm, trusted: set[Source]) -> list[Arm]:
    """A few with rows, that need no more trust than has been given."""
    found = []
    for other in run.plan.games[arm.setup.game].arms:
        is_playable = _stored_files(other.setup) <= trusted and not lost_weights([other])
        if run.sound_parts(other) and is_playable:
            setup = _with_policies(other.setup, keep_stored_text=False)
            if _stored_files(setup) <= trusted:
                found.append(replace(other, setup=playable(setup, game_of(setup))))
        if len(found) == _MOST_ARMS_SAMPLED:
            break
    return found


def _stored_files(setup: Setup) -> set[Source]:
    files = {policy.source for policy in setup.lineup if policy.source.origin != "built-in"}
    files |= {source for source in setup.components.values() if source.is_code}
    return files | {setup.game_file} if setup.game_file else files


def stored_code(setup: Setup) -> list[str]:
    """The names of the set-up's files of code that are no part of this installation."""
    return sorted({file.name for file in _stored_files(setup)})


def _arm_of(run: Run, game: str, game_id: int) -> Arm:
    arms, (index, place) = run.plan.games[game].arms, divmod(game_id, IDS_PER_ARM)
    if not (0 <= index < len(arms) and place < arms[index].games):
        ids = [
            f"{arm.index * IDS_PER_ARM} to {arm.index * IDS_PER_ARM + arm.games - 1}"
            for arm in arms
        ]
        more = ", and so on" if len(ids) > 3 else ""
        raise SimlabError(
            f"{run.path} has no game {game_id} of {game}. Its ids are {', '.join(ids[:3])}{more}."
        )
    return arms[index]
