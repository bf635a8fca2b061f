"""How a request differs from the one that made a run, in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simlab.engine.settings import show
from simlab.errors import SimlabError
from simlab.experiment.model import Experiment
from simlab.experiment.plan import Arm, Plan, Study
from simlab.players.roster import STRONG_SOURCE

_MOST_DIFFERENCES_LISTED = 5


def study_arms(plan: Plan, study: Study) -> list[Arm]:
    return [plan.games[study.game].arms[index] for index in study.arm_indexes]


def refuse_differences(folder: Path, found: Iterable[str]) -> None:
    if differences := list(dict.fromkeys(found)):
        raise SimlabError(
            f"Cannot resume {folder}: {'; '.join(differences[:_MOST_DIFFERENCES_LISTED])}. "
            "Repeat the run's own options, or start a new run in another folder."
        )


def study_differences(stored: Plan, asked: Experiment, games: Sequence[str]) -> Iterator[str]:
    """Those that show without planning. `games` are the names of the parts' games."""
    yield from _compare({"the seed": stored.seed}, {"the seed": asked.seed})
    before = ", ".join(f"{study.kind} {study.game}" for study in stored.studies)
    now = ", ".join(f"{part.kind} {game}" for part, game in zip(asked.run, games, strict=True))
    yield from _compare({"the study": before}, {"the study": now})
    for study, part in zip(stored.studies, asked.run, strict=False):
        if part.plays_in_stages and study.kind == part.kind:
            yield from _compare({part.kind: study.part.options}, {part.kind: part.options})


def plan_differences(stored: Plan, asked: Plan) -> Iterator[str]:
    """Code is no part of this: it is judged by the rows that it plays."""
    for before, now in zip(stored.studies, asked.studies, strict=True):
        old, new = study_arms(stored, _as_planned(before)), study_arms(asked, now)
        for old_arm, new_arm in zip(old, new, strict=False):
            if found := list(_arm_differences(old_arm, new_arm)):
                yield from found
                break
        has_added_arms = len(old) > len(new) and now.part.plays_in_stages
        counts = [sorted({arm.setup.players for arm in arms}) for arms in (old, new)]
        yield from _compare({"players": counts[0]}, {"players": counts[1]})
        if len(old) != len(new) and not has_added_arms:
            yield f"it has {len(old)} arms of {now.game}, not {len(new)}"


def _as_planned(study: Study) -> Study:
    """Without the repeats that `robust` added as it went."""
    return replace(study, variations=[one for one in study.variations if not one.is_follow_up])


def _outline(arm: Arm) -> dict[str, object]:
    return {
        "players": arm.setup.players,
        "policies": ",".join(policy.name for policy in arm.setup.lineup),
        "detail": arm.detail,
        "the first deal": arm.first_deal,
    }


def _arm_differences(stored: Arm, asked: Arm) -> Iterator[str]:
    old, new = stored.setup, asked.setup
    yield from _compare(_outline(stored), _outline(asked))
    for key in sorted(old.components.keys() & new.components.keys()):
        if old.components[key].text != new.components[key].text:
            yield f"components.{key} has changed"
    yield from _compare(old.settings, new.settings)
    for before, now in zip(old.lineup, new.lineup, strict=False):
        if before.name == now.name:
            dials = before.dials
            if now.source == STRONG_SOURCE:  # the stored one has the chosen player's dials too
                dials = {key: value for key, value in dials.items() if key in now.dials}
            yield from _compare(dials, now.dials, f"policy.{now.name}.")


def _compare(
    stored: Mapping[str, Any], asked: Mapping[str, Any], prefix: str = ""
) -> Iterator[str]:
    for key in {**stored, **asked}:
        if stored.get(key) != asked.get(key):
            before, now = (show(side.get(key, "unset")) for side in (stored, asked))
            yield f"{prefix}{key} was {before} and is now {now}"
