"""Chooses the arms of a run that people's games may be set beside, and reads them.

They come from one study, at one player count, and are never the arms that a study changed.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from simlab.adapters.registry import plug_in
from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.experiment.plan import Arm, Cell, Study, assignments
from simlab.inputs.text import fold
from simlab.stats.batches import batches
from simlab.store.run import Run

#: More games of bots add nothing beside the few that people play.
_MOST_GAMES_READ = 20_000
#: By kind of study, a test for the cells that it leaves unchanged.
OwnStudies = Mapping[str, Callable[[Cell], bool]]


@dataclass(frozen=True)
class Bots:
    study: Study
    arms: Sequence[Arm]

    @property
    def changed(self) -> dict[str, object]:
        """The settings that are not at their defaults, and the dials that were turned."""
        if not (game := plug_in(self.study.game, Game)):  # only its code knows the defaults
            return dict(self.study.part.set)
        found: dict[str, object] = {}
        for setup in (arm.setup for arm in self.arms):
            defaults = {s.key: s.default for s in game.settings(setup.components)}
            found |= {k: v for k, v in setup.settings.items() if v != defaults.get(k, v)}
        return found | {
            k: v for k, v in self.study.part.set.items() if fold(k).startswith("policy.")
        }

    def description(self, run: Run) -> list[str]:
        others = len(run.plan.games[self.study.game].arms) - len(self.arms)
        lines = [f"The bots are those of `simlab {self.study.kind}` at the same player count."]
        if others:
            lines[0] += f" Arms of the run that are not used here: {others}."
        if changed := self.changed:
            lines.append(f"The bots played with changed settings: {assignments(changed)}.")
        return lines


def _is_unchanged(study: Study, cell: Cell, own_studies: OwnStudies) -> bool:
    if study.kind in own_studies:
        return own_studies[study.kind](cell)
    return study.kind in ("run", "ladder") or cell.role in ({"side": "baseline"}, {"trial": 0})


def candidates(run: Run, game: str, own_studies: OwnStudies) -> list[Bots]:
    """For each study and player count, the played arms that the study did not change."""
    found = []
    for study in (study for study in run.plan.studies if study.game == game):
        arms = run.plan.games[game].arms
        plain = {
            c.arm: arms[c.arm] for c in study.cells if _is_unchanged(study, c, own_studies)
        }.values()
        for players in sorted({arm.setup.players for arm in plain}):
            if own := [a for a in plain if a.setup.players == players and run.played(a)]:
                found.append(Bots(study, own))
    return found


def choose(
    found: Sequence[Bots],
    players: int,
    variants: Collection[str | None],
    variant_of: Callable[[Setup], str | None],
) -> Bots | None:
    """The study that has most of the variants, then most policies, then fewest changes."""
    fitting = []
    for bots in found:
        arms = [
            arm
            for arm in bots.arms
            if arm.setup.players == players and variant_of(arm.setup) in variants
        ]
        fitting += [Bots(bots.study, arms)] if arms else []

    def merit(bots: Bots) -> tuple[int, int, int]:
        setups = [arm.setup for arm in bots.arms]
        policies = {policy.name for setup in setups for policy in setup.lineup}
        return len(set(map(variant_of, setups))), len(policies), -len(bots.changed)

    return max(fitting, key=merit, default=None)


def read_rows(
    run: Run, arm: Arm, table: str, own: Sequence[str], of_seat: Sequence[str] = ()
) -> pd.DataFrame:
    frames, games = [], 0
    for batch in batches(run, arm):
        rows = batch[table]
        frame = rows.frame("game_id", *own).assign(**{name: rows.of_seat(name) for name in of_seat})
        frames.append(frame.astype(dict.fromkeys(frame.select_dtypes("category"), object)))
        if (games := games + int(batch.played.sum())) >= _MOST_GAMES_READ:
            break
    return pd.concat(frames, ignore_index=True).rename(columns={"game_id": "game"})
