"""The functions behind `import simlab`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from simlab.engine.setup import Source
from simlab.errors import SimlabError, unknown
from simlab.experiment.files import make_experiment
from simlab.experiment.functions import source_of
from simlab.history.diffing import Diff, diff_runs
from simlab.history.listing import list_runs
from simlab.inputs.name_lists import split_list
from simlab.inputs.toml import flatten, listed
from simlab.links.copies import fetching_once
from simlab.notices import notice
from simlab.pipeline.execution import Execution, execute
from simlab.playtests.description import flag_lines
from simlab.report import answers as analysis
from simlab.report.document import Chart
from simlab.report.full_form import report_blocks, study_blocks
from simlab.report.short_form import short_report
from simlab.store.run import Run, load
from simlab.workspace.generated_files import Difficulty, Generated, generate_files

if TYPE_CHECKING:
    from simlab.playtests.fit.fitting import Fit

Location = str | os.PathLike[str]
PolicyLike = Location | Callable[..., float]
Targets = Mapping[str, Any] | None


@fetching_once()
def run(
    target: Location,
    *,
    policies: Sequence[PolicyLike] | PolicyLike = (),
    out: Location | None = None,
    jobs: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    note: str | None = None,
    **keys: Any,
) -> Run:
    """Plays a game or an experiment file, and returns the stored run.

    Further keywords are the keys of an experiment file: `games=2000`, `players=[2, 4]`,
    `set={"rules.max_rounds": 30}`, `seed=7`, or a study such as `cards={}`.
    A policy is a name, the path of a file, or a function.
    """
    if not isinstance(target, str | os.PathLike):
        raise SimlabError("Name a game, or the path of its .py file or of an experiment file.")
    if not isinstance(note, str | None):
        raise SimlabError(f"A note is text, not {note!r}.")
    names, functions = _named(policies)
    experiment = make_experiment(
        os.fspath(target), {**_plain(keys), **({"policies": names} if names else {})}
    )
    how = Execution(Path(out) if out else None, jobs, resume, scheduler, (), functions, note)
    return execute(experiment, how)


def _named(policies: Sequence[PolicyLike] | PolicyLike) -> tuple[list[str], dict[str, Source]]:
    """The policies' names or paths, and the text of those that are functions."""
    if isinstance(policies, str):
        policies = split_list(policies)
    elif callable(policies) or isinstance(policies, os.PathLike):
        policies = [policies]
    sources = [source_of(policy) for policy in policies if callable(policy)]
    functions = {source.name.removesuffix(".py"): source for source in sources}
    if len(functions) < len({policy for policy in policies if callable(policy)}):
        raise SimlabError("Two different policy functions have the same name. Rename one.")
    names = [policy.__name__ if callable(policy) else os.fspath(policy) for policy in policies]
    return names, functions


@fetching_once()
def generate(
    game: str,
    *,
    only: Sequence[str] | str = (),
    seed: int = 1,
    out: Location | None = None,
    set: Mapping[str, Any] | None = None,
    difficulty: Any = None,
    players: int | None = None,
    policies: Sequence[PolicyLike] | PolicyLike = (),
    jobs: int | None = None,
    printable: bool = False,
) -> Generated:
    """Writes stand-in components, as `simlab generate` does, and returns what it made.

    `difficulty` is text as on the command line, a share such as `0.55`, a range such as
    `(0.5, 0.6)`, or a curve such as `[0.8, 0.7, 0.5]`, whose steps may be ranges too.
    """
    counts = [] if players is None else listed(_plain(players))
    wanted = Difficulty(difficulty, counts, *_named(policies), jobs)
    kinds = only.split(",") if isinstance(only, str) else list(only)
    folder, given = Path(out) if out else None, _plain(set or {})
    return generate_files(game, kinds, seed, folder, given, wanted, printable)


@fetching_once()
def write_printout(
    game: str, *, out: Location, paper: str = "", set: Mapping[str, Any] | None = None
) -> list[Path]:
    """Writes overlays and tiles as PDFs, as `simlab print` does, and returns their paths."""
    from simlab.workspace.printouts import write_printouts

    return write_printouts(game, Path(out), [paper] if paper else [], _plain(set or {}))


def _plain(value: Any) -> Any:
    """A notebook's NumPy numbers, ranges and paths, as an experiment file would hold them."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise SimlabError(
        f"{value!r} is no value for an experiment. Give a number, text, list or dict."
    )


def _opened(stored: Run | Location) -> Run:
    return stored if isinstance(stored, Run) else load(stored)


def _answers(
    stored: Run | Location, targets: Targets, kinds: Sequence[str] = ()
) -> list[analysis.Answer]:
    opened = _opened(stored)
    studies = [study for study in opened.plan.studies if not kinds or study.kind in kinds]
    return [analysis.answer(opened, study, _plain(targets or {})) for study in studies]


def _tables(answers: Sequence[analysis.Answer]) -> dict[str, pd.DataFrame]:
    found: dict[str, list[pd.DataFrame]] = {}
    for answer in answers:
        studies = answer.scope.run.plan.studies
        about = {
            "game": answer.scope.study.game,
            "study": [s is answer.scope.study for s in studies].index(True),
        }
        for name, frame in answer.results.tables.items():
            found.setdefault(name, []).append(frame.assign(**about)[[*about, *frame]])
    return {name: pd.concat(frames, ignore_index=True) for name, frames in found.items()}


def results(run: Run | Location, targets: Targets = None) -> dict[str, pd.DataFrame]:
    """Every table that the run's studies give, by name. Reports show the same tables."""
    return _tables(_answers(run, targets))


def _table(
    stored: Run | Location, targets: Targets, name: str, kind: str, advice: str
) -> pd.DataFrame:
    tables = _tables(_answers(stored, targets, [kind]))
    if name not in tables:
        raise SimlabError(f"This run has no {name.replace('_', ' ')}. {advice}")
    return tables[name]


def win_rates(run: Run | Location, targets: Targets = None) -> pd.DataFrame:
    """Win share by seat, character and policy, per player count, with par and a verdict."""
    return _table(run, targets, "win_rates", "run", "They come from a plain run.")


def health(run: Run | Location, targets: Targets = None) -> pd.DataFrame:
    """Length, capped games, ties, margins, lead changes, and how often each rule fires."""
    return _table(run, targets, "health", "run", "It comes from a plain run.")


def card_effects(run: Run | Location, targets: Targets = None) -> pd.DataFrame:
    """What changes when each card is given or replaced, on the same deals."""
    return _table(run, targets, "card_effects", "cards", "Make one with run(GAME, cards={}).")


def chapter_difficulty(run: Run | Location, targets: Targets = None) -> pd.DataFrame:
    """Each chapter's share of the maximum, perfect, zero and main-goal rate and time, by skill."""
    return _table(
        run, targets, "chapters", "chapters", 'Make one with run("woodlands", chapters={}).'
    )


def findings(*runs: Run | Location, targets: Targets = None) -> pd.DataFrame:
    """The runs' findings, ranked, in words. `matters` marks those shown to exceed the margin."""
    found = analysis.findings([a for stored in runs for a in _answers(stored, targets)])
    return pd.DataFrame(found, columns=analysis.FINDING_COLUMNS)


def runs(folder: Location = "runs") -> pd.DataFrame:
    """The runs in a folder and below it, oldest first, with note, changes and top finding."""
    return list_runs(Path(folder))


def diff(before: Run | Location, after: Run | Location, targets: Targets = None) -> Diff:
    """What changed in the rules and cards, and which findings appeared, went or moved."""
    return diff_runs(_opened(before), _opened(after), _plain(targets or {}))


@fetching_once()
def fit_playtests(
    file: Location,
    *,
    out: Location | None = None,
    story: str | None = None,
    set: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
) -> "Fit":
    """Fits the skill dials to score sheets, and writes them to a new policy file.

    `set` gives the components and rules that people played by. Read the result's `warnings`.
    """
    from simlab.playtests.fit.fitting import fit, read_for_fit

    tests, setups = read_for_fit(Path(file), story, flatten(_plain(set or {})))
    found = fit(tests, setups, Path(out) if out else None, games, seed, jobs)
    flags = flag_lines(tests) if tests.flags else []
    for line in (*flags, *found.warnings, *([] if found.reproduces else found.verdicts)):
        notice(line)
    return found


def plot(run: Run | Location, title: str = "", targets: Targets = None) -> Any:
    """The report's first chart whose title holds those words, as a matplotlib figure."""
    from simlab.report.charts import house_style

    blocks = (block for answer in _answers(run, targets) for block in study_blocks(answer))
    charts = [block for block in blocks if isinstance(block, Chart)]
    for chart in charts:
        if title.casefold() in chart.title.casefold():
            with house_style():
                return chart.draw()
    raise unknown("chart", title, [chart.title for chart in charts])


def write_report(
    *runs: Run | Location, out: Location, targets: Targets = None, full: bool = False
) -> Path:
    """Writes one offline HTML file or, for a name ending in .md, Markdown with PNGs.

    Without `full`, HTML folds the detail away and Markdown leaves it out.
    """
    from simlab.report.pages import check_target, write_page

    check_target(Path(out))
    opened = [_opened(stored) for stored in runs]
    if not opened:
        raise SimlabError("A report needs at least one run.")
    answers = [answer for stored in opened for answer in _answers(stored, targets)]
    blocks = report_blocks(opened, answers) if full else short_report(opened, answers)
    return write_page(list(blocks), Path(out))


def write_replay(
    run: Run | Location,
    game_id: int,
    *,
    out: Location,
    game: str | None = None,
    trust: bool = False,
) -> Path:
    """Writes one stored game as an offline HTML page to step through.

    `trust` allows it to execute policy or game code that is stored in the run.
    """
    from simlab.report import replay_page

    replay_page.write_replay(_opened(run), game, int(game_id), Path(out), lambda files: trust)
    return Path(out)
