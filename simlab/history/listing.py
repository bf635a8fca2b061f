"""The runs under a folder, oldest first."""

import hashlib
import json
import os
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from simlab.errors import SimlabError
from simlab.experiment.plan import Plan, assignments
from simlab.history.design_changes import plan_changes
from simlab.report.answers import answers, findings
from simlab.runner.progress import tracked
from simlab.runner.result_cache import cache_name, read_cached, write_cached
from simlab.store.about import read_about
from simlab.store.ledger import LEDGER
from simlab.store.manifest import MANIFEST
from simlab.store.run import Run

#: Each column, and what it holds for a run that cannot be read.
_COLUMNS: dict[str, Any] = {
    "run": "",
    "date": None,
    "date_is_exact": False,
    "note": "",
    "game": "",
    "study": "",
    "games": 0,
    "partial": False,
    "settings": "",
    "previous": "",
    "changes": "",
    "findings": 0,
    "top_finding": "",
    "error": "",
}
_MOST_CHANGES_TOLD = 6
Row = dict[str, Any]


def list_runs(folder: Path) -> pd.DataFrame:
    if not folder.is_dir():
        what = "is not a folder" if folder.exists() else "does not exist"
        raise SimlabError(f"{folder} {what}. Name the folder that holds your runs.")
    rows = sorted(map(_labelled, _run_folders(folder)), key=lambda row: (row["date"], row["run"]))
    latest: dict[str, tuple[str, Plan]] = {}
    for row in tracked(rows, "Reading", "runs read"):
        try:
            run = Run(row["run"])
            row |= _described(run) | _since(run, latest) | _answered(run)
            latest |= dict.fromkeys(run.game_names, (row["run"], run.plan))
        except SimlabError as error:
            is_ours = os.path.isfile(Path(row["run"], LEDGER))
            row["error"] = str(error) if is_ours else f"It may be no run of simlab: {error}"
        except Exception as error:  # whatever is in one folder must not hide the others
            row["error"] = f"It cannot be read ({type(error).__name__}: {error})."
    return pd.DataFrame(rows, columns=list(_COLUMNS))


def _run_folders(folder: Path) -> Iterator[Path]:
    """Links are followed, but to each folder only once."""
    seen = set()
    for parent, folders, _ in os.walk(folder, followlinks=True):
        path, real = Path(parent), os.path.realpath(parent)
        is_run = any(os.path.isfile(path / name) for name in (MANIFEST, LEDGER))
        if is_run and real not in seen:
            yield path
        is_done = real in seen or os.path.isfile(path / LEDGER)
        folders[:] = [] if is_done else sorted(n for n in folders if not n.startswith("."))
        seen.add(real)


def _labelled(folder: Path) -> Row:
    """Without a recorded start, the date is when the manifest was last written or copied."""
    about = read_about(folder)
    witness = folder / MANIFEST if os.path.isfile(folder / MANIFEST) else folder
    date = about.started or datetime.fromtimestamp(witness.stat().st_mtime).astimezone()
    dated = {"date": date, "date_is_exact": about.started is not None}
    return _COLUMNS | {"run": str(folder), "note": about.note} | dated


def _described(run: Run) -> Row:
    parts = [study.part for study in run.plan.studies]
    asked = [assignments(part.set) for part in parts]
    asked += [f"{p.kind} {assignments(p.varied_settings)}" for p in parts if p.varied_settings]
    return {
        "game": " and ".join(game.title for game in run.plan.games.values()),
        "study": ", ".join(
            dict.fromkeys(part.kind + " robust" * bool(part.robust) for part in parts)
        ),
        "games": run.games_played,
        "partial": run.partial,
        "settings": "; ".join(dict.fromkeys(filter(None, asked))),
    }


def _since(run: Run, latest: dict[str, tuple[str, Plan]]) -> Row:
    """An edit of a game's own file or card list shows in no setting, but it does here."""
    if not (earlier := next((latest[game] for game in run.game_names if game in latest), None)):
        return {}
    previous, plan = earlier
    words = [change.words for _, change in plan_changes(plan, run.plan)]
    if (more := len(words) - _MOST_CHANGES_TOLD) > 0:
        words[_MOST_CHANGES_TOLD:] = [f"and {more} more"]
    return {"previous": previous, "changes": "; ".join(words)}


def _answered(run: Run) -> Row:
    """Cached, since analysing dozens of runs would take minutes each time."""
    ledger = run.path / LEDGER
    contents = hashlib.sha256(ledger.read_bytes()).hexdigest() if ledger.is_file() else ""
    name = cache_name("top-finding", run.manifest, contents, run.damage, _simlab_digest())
    if not (cached := read_cached(name)):
        cached = json.dumps(_top_finding(run)).encode()
        write_cached(name, cached)
    return dict(json.loads(cached))


@cache
def _simlab_digest() -> str:
    """Another simlab may judge the same games otherwise."""
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _top_finding(run: Run) -> Row:
    """A search has an answer, but no findings."""
    found = answers(run)
    ranked = [row["finding"] for row in findings(found)]
    searches = (one for one in found if not one.results.findings)
    leads = [line.short for one in searches for line in one.lines[:1]]
    return {"findings": len(ranked), "top_finding": next(filter(None, [*ranked, *leads]), "")}
