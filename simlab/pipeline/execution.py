"""From an experiment to a finished run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from simlab.adapters.registry import MissingFile, with_whole_snapshot
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder, games_for
from simlab.experiment.model import DEFAULT_SEED, Experiment
from simlab.experiment.plan import IDS_PER_ARM, Arm, Plan, Study
from simlab.links.copies import downloaded, use_copies_of
from simlab.notices import notice, slow_steps
from simlab.pipeline.checks import check_plan
from simlab.pipeline.planning import make_plan
from simlab.pipeline.precision import refine
from simlab.prints import muted
from simlab.prose import counted
from simlab.report.answers import answers
from simlab.report.short_form import write_run_report
from simlab.report.studies import load_report
from simlab.runner.cluster import cluster
from simlab.runner.fielding import field_players
from simlab.runner.interrupts import ending_at_once
from simlab.runner.jobs import GameFailure
from simlab.runner.playing import play_missing, worker_count
from simlab.runner.preparing import announce, duration, estimate_interpreted, prepare
from simlab.runner.progress import one_bar
from simlab.runner.replay import stored_code
from simlab.runner.resuming import resume
from simlab.runner.same_request import stored_setups
from simlab.shell import command_line
from simlab.store.about import About, read_about
from simlab.store.manifest import MANIFEST, read_manifest
from simlab.store.run import Run
from simlab.store.writer import RunWriter, check_destination, fresh_folder, open_run
from simlab.studies.race import Race
from simlab.studies.registry import load_study
from simlab.studies.robust.closing_in import close_in

#: Grading the players, analysis and idle workers come on top of a budget.
_LEEWAY = 1.45


@dataclass(frozen=True)
class Execution:
    """How and where to play. None of this changes a row."""

    out: Path | None = None
    jobs: int | None = None
    resume: bool = False
    scheduler: str | None = None
    #: The command's words, without --out and --resume.
    command: Sequence[str] = ()
    #: Policies handed over as Python functions.
    functions: Mapping[str, Source] = field(default_factory=dict)
    #: The designer's words on this run. Without them, a resumed run keeps its own.
    note: str | None = None


def execute(experiment: Experiment, how: Execution) -> Run:
    def attempt() -> Run:
        nonlocal how
        begun: list[Path] = []
        try:
            return _execute(experiment, how, begun.append)
        finally:
            if begun:  # a second attempt goes on from there
                how = replace(how, out=begun[0], resume=True)

    with muted(gives_notice=True):
        run = with_whole_snapshot(attempt)
    if _has_files(run.plan):
        _write_files(run)
    return run


def _has_files(plan: Plan) -> bool:
    return any(load_report(study.kind).write_files for study in plan.studies)


def _write_files(run: Run) -> None:
    with slow_steps("Writing the report."), muted():
        for answer in answers(run):
            if answer.report.write_files and answer.results.tables:
                answer.report.write_files(answer)
        path = write_run_report(run, answers(run))  # afresh, to link to those files
    notice(f"The report: {path}")


def _execute(experiment: Experiment, how: Execution, begin: Callable[[Path], None]) -> Run:
    workers = worker_count(how.jobs)
    if how.resume and how.out is None:
        raise SimlabError("--resume needs --out, the folder of the run to continue.")
    resumed = how.out if how.out and how.resume and (how.out / MANIFEST).exists() else None
    if resumed:
        use_copies_of(resumed)
    if resumed and experiment.seed is None:
        experiment = experiment.model_copy(update={"seed": read_manifest(resumed)[0].seed})
        if how.command and experiment.seed != DEFAULT_SEED:
            how = replace(how, command=[*how.command, "--seed", str(experiment.seed)])
    if how.out:
        check_destination(how.out, how.resume)
    with slow_steps("Reading the game, and planning the run.") as tell:
        earlier = resume(resumed, experiment, how.functions, make_plan) if resumed else None
        plan = earlier.run.plan if earlier else make_plan(experiment, how.functions)
        if not earlier or any(part.games or part.precision for part in experiment.run):
            plan.command = list(how.command)
        check_plan(plan, tell)
        for study in plan.studies:
            if check := load_study(study.kind).check:
                check(_builder(plan, study, how), study)
    with cluster(how.scheduler, plan), _announced(plan, how, workers):
        field_players(plan, -1 if how.scheduler else workers)
        with ending_at_once() if how.command else nullcontext():
            prepare(plan.arms)
            estimate_interpreted(plan.arms, plan.seed, workers)
            if earlier:
                earlier.check_rows()
        workers = -1 if how.scheduler else workers
        for study in plan.studies if not resumed else ():
            if rehearse := load_study(study.kind).rehearse:
                rehearse(plan, study, workers)
        folder = how.out or fresh_folder("-".join(plan.games))
        manifest = earlier.run.manifest if earlier else None
        with open_run(folder, plan, how.resume, manifest) as writer:
            writer.write_linked_sheets(downloaded())
            _record_about(writer, how, is_new=not earlier)
            begin(folder)
            try:
                _play(writer, how, workers)
            except KeyboardInterrupt:
                notice(f"Stopped. {_how_to_go_on(how, folder)}")
                if any(study.so_far for study in plan.studies):
                    _write_files(Run(folder))
                    notice(
                        f"What it has so far: {command_line(['simlab', 'summary', str(folder)])}"
                    )
                raise
            except MissingFile:
                raise
            except GameFailure as failure:
                replay = _replay_command(folder, writer.plan, failure)
                raise SimlabError(
                    f"{failure} Finished chunks are kept. To see that game: {replay}"
                ) from None
            except SimlabError as error:
                raise SimlabError(f"{error} {_how_to_go_on(how, folder)}") from None
    return Run(folder)


def _announced(plan: Plan, how: Execution, workers: int) -> AbstractContextManager[None]:
    """A study that keeps to a budget states it all at the start, and has one bar."""
    study, *others = plan.studies
    budget, part = load_study(study.kind).budget, study.part
    if others or not budget or part.games or part.precision:
        announce(list(_expected_arms(plan, how)), workers)
        return nullcontext()
    seconds = budget(_builder(plan, study, how), study)
    longest = duration(_LEEWAY * seconds / workers)
    notice(
        f"This takes about {longest} on {counted(workers, 'core')}: less if all is well, and "
        "twice that on a slow machine. Ctrl-C stops it, and shows what it has."
    )
    return one_bar(seconds)


def _record_about(writer: RunWriter, how: Execution, is_new: bool) -> None:
    about = About.now() if is_new else read_about(writer.folder)
    if how.note is not None:
        about = replace(about, note=how.note.strip())
    if is_new or how.note is not None:
        writer.write_about(about)


def _builder(plan: Plan, study: Study, how: Execution) -> Builder:
    return Builder(plan, stored_setups(plan, study, how.functions))


def _expected_arms(plan: Plan, how: Execution) -> Iterator[Arm]:
    """A search, and --precision, play far more than the plan holds at first."""
    for study in plan.studies:
        part, arms = study.part, [plan.games[study.game].arms[n] for n in study.arm_indexes]
        if expected_arms := load_study(study.kind).expected_arms:
            yield from expected_arms(_builder(plan, study, how), arms)
        elif part.precision:
            games = games_for(part.precision, part.max_games)
            yield from (replace(arm, games=games) for arm in arms)
        else:
            yield from arms


def _play(writer: RunWriter, how: Execution, workers: int) -> None:
    play_missing(writer, workers)
    for study in writer.plan.studies:
        play_on = load_study(study.kind).play_on
        if play_on and study.part.plays_in_stages:
            play_on(Race(writer, study, _builder(writer.plan, study, how), workers))
        elif study.part.precision:
            refine(writer, study, workers)
        if study.variations:
            close_in(Race(writer, study, _builder(writer.plan, study, how), workers))


def _how_to_go_on(how: Execution, folder: Path) -> str:
    if not how.command:
        return (
            f"Finished chunks are kept. To go on, call again with out={str(folder)!r}, resume=True."
        )
    command = command_line([*how.command, "--out", str(folder), "--resume"])
    return f"Finished chunks are kept. To go on: {command}"


def _replay_command(folder: Path, plan: Plan, failure: GameFailure) -> str:
    """It carries --trust, since the stored code is what this user has just run."""
    setup = plan.games[failure.game].arms[failure.game_id // IDS_PER_ARM].setup
    words = ["simlab", "replay", str(folder), str(failure.game_id), "--game", failure.game]
    return command_line([*words, "--trust"] if stored_code(setup) else words)
