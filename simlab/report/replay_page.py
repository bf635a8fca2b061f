"""Writes one stored game as an offline page to step through."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simlab.adapters.registry import game_of
from simlab.engine.orders import FORBIDDEN, REQUIRED_ONCE, tags_in
from simlab.engine.settings import is_number, show
from simlab.engine.setup import Policy, Setup
from simlab.errors import SimlabError
from simlab.inputs.quoted_names import names_in
from simlab.outputs import check_replaceable, write_outputs
from simlab.prose import listed
from simlab.report.pages import script, templates
from simlab.report.replay_data import page_data
from simlab.runner.replay import Replay, replay
from simlab.steps import Choice, Step
from simlab.store.provenance import caveats, components
from simlab.store.run import Run
from simlab.studies.design import RESTRICTED


class Guide(NamedTuple):
    """Why a game is shown."""

    title: str
    text: str
    #: The name of the page beside it that links to it.
    back: str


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


def write_watched_games(run: Run, game: str, pages: Mapping[Path, int], shown_for: Guide) -> None:
    """One game, or one deal played in two ways. Its code is what this user has just run."""
    games = [
        replay(run, one, game, lambda files: True, with_table=True, subject=RESTRICTED)
        for one in pages.values()
    ]
    parting = _parting(*(told.steps for told in games)) if len(games) == 2 else None
    for place, (path, told) in enumerate(zip(pages, games, strict=True)):
        guide: dict[str, Any] = {
            **shown_for._asdict(),
            "about": _treatment(told),
            "parting": parting,
        }
        if len(games) == 2:
            guide["other"] = list(pages)[1 - place].name
            guide["about_other"] = _treatment(games[1 - place])
        write_outputs({path: _html(run, told, guide).encode()})


def _parting(first: Sequence[Step], second: Sequence[Step]) -> int | None:
    """The number of the first step in which the games differ, as the page counts them."""

    def deeds(steps: Sequence[Step]) -> Iterator[list[str]]:
        for step in (step for step in steps if step.narration):
            choices = [told.deed for told in step.narration if isinstance(told, Choice)]
            yield choices or [step.turn]

    pairs = enumerate(zip(deeds(first), deeds(second), strict=False), start=1)
    return next((number for number, (one, other) in pairs if one != other), None)


def _seated(told: Replay) -> list[Policy]:
    setup = told.arm.setup
    return [setup.lineup[slot] for slot in setup.seatings[told.deal % len(setup.seatings)]]


def _treatment(told: Replay) -> str:
    """What the study did in this game, to follow "In this game"."""
    setup = told.arm.setup
    for seat, policy in enumerate(_seated(told), start=1):
        if orders := _orders(policy):
            return f"seat {seat} {orders}"
        if policy.name not in (RESTRICTED, setup.lineup[-1].name):
            return f"seat {seat} is played by {policy.name}"
    gifts = (setup.settings.get(key, "") for key in ("study.opening_card", "study.gift"))
    if cards := names_in(next(filter(None, gifts), "")):
        return f"one seat is given {listed(cards)}"
    return "every seat plays freely"


def _orders(policy: Policy) -> str:
    banned, required = tags_in(policy, FORBIDDEN), tags_in(policy, REQUIRED_ONCE)
    orders = [f"may not use {listed(banned)}"] * bool(banned)
    return " and ".join(orders + [f"must take {listed(required)}"] * bool(required))


def _html(run: Run, told: Replay, guide: Mapping[str, Any] | None = None) -> str:
    game, arms = told.arm.setup.game, [told.arm]
    made_up = (row for row in components(run, game, arms) if row["origin"] == "stand-in")
    pages = templates()
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    data = page_data(told.steps) | {"cards": _numbers(told.arm.setup)}
    return pages.get_template("replay.html").render(
        heading=f"{run.plan.games[game].title}: {guide['title']}"
        if guide
        else told.heading.removesuffix("."),
        source=told.heading,
        guide=guide,
        notes=told.notes,
        players=list(_players(told)),
        stand_ins=list(dict.fromkeys(row["component"].split(".")[0] for row in made_up)),
        caveats=caveats(run, game, arms),
        data=data | {"parting": guide and guide["parting"]},
        **script("replay.js"),
    )


def _numbers(setup: Setup) -> list[tuple[str, str]]:
    """Each card of a designer's lists, with those of its numbers that are not 0."""
    return [
        (
            card.name,
            ", ".join(
                f"{key} {show(cell)}"
                for key, cell in card.cells.items()
                if is_number(cell) and cell
            ),
        )
        for card in game_of(setup).cards(setup)
    ]


def _players(told: Replay) -> Iterator[tuple[str, str]]:
    """Each seat's policy, and what is known of it. A study's own seat goes by its twin's name."""
    setup = told.arm.setup
    presets = game_of(setup).presets()
    for policy in _seated(told):
        name, about = setup.lineup[-1].name if policy.name == RESTRICTED else policy.name, ""
        if name in presets and policy.source.origin == "built-in":
            about = presets[name][1].get("about", "")
        if mistakes := policy.dials.get("mistakes"):
            about += f" It makes {mistakes * 100:.3g}% of its choices at random."
        if orders := _orders(policy):
            about += f" It {orders}."
        yield name, about.strip()
