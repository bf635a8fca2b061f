"""Results on stdout, as text or as JSON."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simlab.notices import notice

if TYPE_CHECKING:
    from simlab.store.run import Run


def print_json(data: Any) -> None:
    print(json.dumps(_plain(data), indent=1, allow_nan=False))


def open_page(path: Path) -> None:
    import webbrowser

    if not webbrowser.open(path.resolve().as_uri()):
        notice(f"No browser was found to open {path}.")


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        value = value.to_dict("records")
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_summary(
    run: "Run", as_json: bool, targets: dict[str, Any] | None = None, full: bool = False
) -> None:
    from simlab.report.answers import answers, findings
    from simlab.report.full_form import summary_blocks
    from simlab.report.short_form import short_summary
    from simlab.report.terminal import show
    from simlab.store.provenance import overview

    found = answers(run, targets)
    if not as_json:
        show(summary_blocks(run, found) if full else short_summary(run, found))
        return
    studies = [
        {
            "game": one.scope.study.game,
            "kind": one.scope.study.kind,
            "question": one.scope.study.part.question,
            "verdicts": one.verdicts,
            "outcome": one.scope.study.outcome,
            "tables": one.results.tables,
        }
        for one in found
    ]
    print_json({**overview(run), "findings": findings(found), "studies": studies})
