"""What the tests of stored runs have in common."""

import json
from contextlib import contextmanager
from pathlib import Path

RELEASE = Path(__file__).parents[1] / "stored" / "release-0.1.0"
WOODS = "into-the-woods"


@contextmanager
def edit_manifest(folder):
    path = folder / "manifest.json"
    manifest = json.loads(path.read_text("utf-8"))
    yield manifest
    path.write_text(json.dumps(manifest), "utf-8")


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("[!.]*.*")}


def row_counts(run):
    return {
        f"{game}/{table}": len(rows) for game in run.game_names for table, rows in run[game].items()
    }


def headline_figures(summary):
    """From `summary --json`: each finding with its range, and every table's estimates."""
    figures = {}
    for number, found in enumerate(summary["findings"], 1):
        name = f"finding {number}: {found['topic']}, {found['subject']}"
        figures[name] = [found["estimate"], found["low"], found["high"]]
    for number, study in enumerate(summary["studies"], 1):
        for table, rows in study["tables"].items():
            if rows and "estimate" in rows[0]:
                figures[f"study {number}: {table}"] = [row["estimate"] for row in rows]
    return figures
