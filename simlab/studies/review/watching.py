"""Writes a game to watch for each problem into the run's folder, while its code is at hand."""

from collections.abc import Mapping
from typing import Any

from simlab.outputs import keeping_edits
from simlab.studies.common.stages import Stages
from simlab.studies.review.cases import Case


def write_games_to_watch(stages: Stages, cases: Mapping[int, Case]) -> list[dict[str, Any]]:
    from simlab.report.replay_page import write_replay  # it imports matplotlib

    found = []
    for rank, (place, case) in enumerate(cases.items(), start=1):
        game_id, file = case.probe.example(case.sitting), f"problem-{rank}.html"
        path = stages.writer.folder / file
        with keeping_edits():
            # The stored code is what this user has just run.
            write_replay(case.scope.run, stages.study.game, game_id, path, _trust)
        found.append({"probe": place, "game_id": game_id, "file": file})
    return found


def _trust(files: list[str]) -> bool:
    return True
