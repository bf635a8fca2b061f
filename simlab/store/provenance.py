"""What a run's results rest on: components by origin, players, and settings."""

from collections.abc import Sequence
from typing import Any

from simlab.experiment.plan import Arm
from simlab.store.run import Run
from simlab.store.weight_files import file_name, lost_message, lost_weights

_ORIGINS = {
    "stand-in": "Stand-ins, not the published components",
    "derived": "Derived from the rulebook",
    "printed": "As printed in the rulebook",
    "supplied": "Supplied by you",
}


def components(run: Run, game: str, arms: Sequence[Arm] = ()) -> list[dict[str, Any]]:
    found = {
        (key, source.origin, source.name): None
        for arm in arms or run.plan.games[game].arms
        for key, source in arm.setup.components.items()
    }
    return [{"component": key, "origin": origin, "file": name} for key, origin, name in found]


def caveats(run: Run, game: str, arms: Sequence[Arm] = ()) -> list[str]:
    """To be shown wherever the game's results are; `arms` if only some arms' are."""
    lines, used = [], components(run, game, arms)
    supplied = {row["component"] for row in used if row["origin"] == "supplied"}
    for origin, words in _ORIGINS.items():
        own = [row for row in used if row["origin"] == origin]
        if origin == "supplied":
            names = [f"{row['component']} ({row['file']})" for row in own]
        else:
            kept = {_kind(row) for row in own if row["component"] not in supplied}
            names = [
                kind + " in the other set-ups" * (kind not in kept) for kind in map(_kind, own)
            ]
        if names:
            lines.append(f"{words}: {', '.join(dict.fromkeys(names))}.")
    arms = arms or run.plan.games[game].arms
    if own_code := [
        p.name for arm in arms for p in arm.setup.lineup if p.source.origin == "supplied"
    ]:
        lines.append(f"Policies supplied by you: {', '.join(dict.fromkeys(own_code))}.")
    if any(row["origin"] == "stand-in" for row in used):
        lines.append("These results describe this simulation, not the published game.")
    lines += map(lost_message, lost_weights(arms))
    return [*lines, *run.plan.games[game].caveats]


def _kind(row: dict[str, Any]) -> str:
    return row["component"].split(".")[0]


def overview(run: Run) -> dict[str, Any]:
    return {
        "run": str(run.path),
        "format_version": run.manifest["format_version"],
        "simlab_version": run.version,
        "seed": run.plan.seed,
        "note": run.note,
        "partial": run.partial,
        "games_played": run.games_played,
        "games_planned": run.games_planned,
        "damage": run.damage,
        "lost_weights": [file_name(weights) for weights in lost_weights(run.plan.arms)],
        "missing": [
            {"game": arm.setup.game, "arm": arm.name, "games": arm.games - run.played(arm)}
            for arm in run.short_arms
        ],
        "games": {
            game: {"components": components(run, game), "caveats": caveats(run, game)}
            for game in run.game_names
        },
    }
