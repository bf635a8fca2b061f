"""Writes one stored game as an offline page to step through."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from simlab.errors import SimlabError
from simlab.games.registry import game_of
from simlab.outputs import check_replaceable, write_outputs
from simlab.report.pages import templates
from simlab.report.replay_data import page_data
from simlab.runner.replay import Replay, replay
from simlab.store.provenance import caveats, components
from simlab.store.run import Run


def write_replay(
    run: Run,
    game: str | None,
    game_id: int,
    path: Path,
    may_run: Callable[[list[str]], bool] = lambda files: False,
) -> Replay:
    """`may_run` is asked before any code that came with the run is executed."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise SimlabError(f"A replay's name must end in .html, not '{path.name}'.")
    check_replaceable([path])
    told = replay(run, game_id, game, may_run, with_table=True)
    write_outputs({path: _html(run, told).encode()})
    return told


def _html(run: Run, told: Replay) -> str:
    game, arms = told.arm.setup.game, [told.arm]
    script = (files("simlab.report") / "templates" / "replay.js").read_text(encoding="utf-8")
    made_up = (row for row in components(run, game, arms) if row["origin"] == "stand-in")
    pages = templates()
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return pages.get_template("replay.html").render(
        heading=told.heading.removesuffix("."),
        notes=told.notes,
        players=list(_players(told)),
        stand_ins=list(dict.fromkeys(row["component"].split(".")[0] for row in made_up)),
        caveats=caveats(run, game, arms),
        data=page_data(told.steps),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _players(told: Replay) -> Iterator[tuple[str, str]]:
    """Each seat's policy, and what is known of it."""
    setup = told.arm.setup
    presets = game_of(setup).presets()
    for slot in setup.seatings[told.deal % len(setup.seatings)]:
        policy, about = setup.lineup[slot], ""
        if policy.name in presets and policy.source.origin == "built-in":
            about = presets[policy.name][1].get("about", "")
        if mistakes := policy.dials.get("mistakes"):
            about += f" It makes {mistakes * 100:.3g}% of its choices at random."
        yield policy.name, about.strip()
