"""A stored run, opened for reading."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from simlab._version import __version__
from simlab.errors import SimlabError, unknown
from simlab.experiment.plan import Arm
from simlab.notices import notice
from simlab.store.about import read_about
from simlab.store.ledger import key_of, survey
from simlab.store.manifest import read_manifest
from simlab.store.parts import part_path
from simlab.store.weight_files import lost_message, lost_weights

if TYPE_CHECKING:
    import pandas as pd

_MOST_LISTED = 5


class Run:
    """`run.table("players")`, or `run["woodlands"]["players"]`, is a DataFrame."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        plan, manifest = read_manifest(self.path)
        #: manifest.json as plain data.
        self.manifest: dict[str, Any] = manifest
        self.plan = plan
        #: Of the simlab that made it.
        self.version = str(manifest.get("simlab_version"))
        #: What was given as --note.
        self.note: str = read_about(self.path).note
        contents = survey(self.path, plan)
        #: What is missing, truncated or changed. The games concerned are left out of every table.
        self.damage: list[str] = contents.damage
        self._chunks, self._sound = contents.chunks, contents.sound
        self.games_planned = sum(arm.games for arm in plan.arms)
        self.games_played = sum(self.played(arm) for arm in plan.arms)
        self._drop_unsupported_outcomes()

    def _drop_unsupported_outcomes(self) -> None:
        """A width reached, or a winner confirmed, does not hold for what is left of its games."""
        short = set(map(key_of, self.short_arms))
        for study in self.plan.studies:
            final = (cell for cell in study.cells if "trial" not in cell.role)
            if any((study.game, cell.arm) in short for cell in final):
                study.outcome = {}

    @property
    def is_of_this_version(self) -> bool:
        return self.version == __version__

    @property
    def version_note(self) -> str:
        return f"The run was made by simlab {self.version}, and this is {__version__}."

    @property
    def partial(self) -> bool:
        """Whether the run is damaged, or was stopped before it had played all that it meant to."""
        open_parts = (study.part for study in self.plan.studies if not study.outcome)
        unfinished = any(part.precision or part.plays_in_stages for part in open_parts)
        return unfinished or bool(self.damage) or self.games_played < self.games_planned

    @property
    def partial_warning(self) -> str:
        state = f"{self.games_played:,} of {self.games_planned:,} games are there"
        where = "" if self.is_of_this_version else f", in simlab {self.version},"
        advice = f"Repeat its command with --resume{where}"
        if self.damage:
            short = [
                f"{arm.setup.game} {arm.name} ({self.played(arm):,} of {arm.games:,})"
                for arm in self.short_arms
            ]
            lacking = f" Results lack games of: {_some(short)}." if short else ""
            return (
                f"This run is damaged: {_some(self.damage)}. It counts as partial: {state}."
                f"{lacking} {advice} to rebuild what is lost."
            )
        if self.games_played == self.games_planned:
            state = f"it stopped after {self.games_played:,} games, and might have played more"
        return f"This run is partial: {state}. {advice} to finish it."

    @property
    def short_arms(self) -> list[Arm]:
        return [arm for arm in self.plan.arms if self.played(arm) < arm.games]

    @property
    def game_names(self) -> list[str]:
        return list(self.plan.games)

    def table(self, name: str, game: str | None = None) -> pd.DataFrame:
        """A whole table, in memory. `game` is needed if the run holds several."""
        import pandas as pd

        game = self.resolve_game(game)
        if name not in self.table_names(game):
            advice = "Some tables are written only with --detail."
            raise unknown(f"table of {game}", name, self.table_names(game), advice)
        arms = [arm for arm in self.plan.games[game].arms if name in arm.tables]
        parts = [
            pq.ParquetFile(self._part(a, name, c)).read() for a in arms for c in self.chunks(a)
        ]
        return pa.concat_tables(parts).to_pandas() if parts else pd.DataFrame()

    def __getitem__(self, game: str) -> Mapping[str, pd.DataFrame]:
        return _Tables(self, self.resolve_game(game))

    def __repr__(self) -> str:
        state = ", partial" if self.partial else ""
        return (
            f"<Run {self.path}: {self.games_played:,} games of {', '.join(self.game_names)}{state}>"
        )

    def resolve_game(self, game: str | None) -> str:
        if game is None and len(self.game_names) > 1:
            names = " and ".join(self.game_names)
            raise SimlabError(f"This run holds {names}: say which game, with --game or game=.")
        if game is not None and game not in self.game_names:
            raise unknown("game in this run", game, self.game_names)
        return game or self.game_names[0]

    def table_names(self, game: str) -> list[str]:
        return list(dict.fromkeys(t for arm in self.plan.games[game].arms for t in arm.tables))

    def chunks(self, arm: Arm) -> list[range]:
        return list(self._chunks[key_of(arm)].values())

    def sound_parts(self, arm: Arm) -> Mapping[range, Sequence[str]]:
        """Each chunk's undamaged tables, even where the chunk does not count for lack of others."""
        return self._sound[key_of(arm)]

    def played(self, arm: Arm) -> int:
        return sum(len(places) for places in self.chunks(arm))

    def open_parts(self, arm: Arm, table: str, chunks: Sequence[range]) -> list[pq.ParquetFile]:
        """Text comes as dictionaries, which are quick to group by."""
        parts = [self._part(arm, table, places) for places in chunks]
        text = [field.name for field in pq.read_schema(parts[0]) if field.type == pa.string()]
        return [pq.ParquetFile(part, read_dictionary=text) for part in parts]

    def _part(self, arm: Arm, table: str, places: range) -> pa.Buffer:
        return pa.py_buffer(part_path(self.path, arm, table, places.start).read_bytes())


def _some(items: Sequence[str]) -> str:
    more = len(items) - _MOST_LISTED
    return "; ".join(items[:_MOST_LISTED]) + (f", and {more} more" if more > 0 else "")


class _Tables(Mapping[str, "pd.DataFrame"]):
    def __init__(self, run: Run, game: str) -> None:
        self._run, self._game = run, game

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._run.table(name, self._game)

    def __contains__(self, name: object) -> bool:
        return name in self._run.table_names(self._game)

    def __iter__(self) -> Iterator[str]:
        return iter(self._run.table_names(self._game))

    def __len__(self) -> int:
        return len(self._run.table_names(self._game))


def load(path: str | os.PathLike[str]) -> Run:
    """Opens a stored run. No code from it is executed."""
    run = Run(path)
    if run.partial:
        notice(run.partial_warning)
    for weights in lost_weights(run.plan.arms):
        notice(lost_message(weights))
    return run
