"""Finds the learners for some set-ups: shipped, another run's, cached, or trained now."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simlab.engine.game import Game
from simlab.engine.setup import Setup, Weights
from simlab.errors import SimlabError
from simlab.experiment.plan import setup_digest
from simlab.players.weights import pack, unpack, weights_of
from simlab.prose import counted
from simlab.runner import curriculum
from simlab.runner.curriculum import Base, Effort
from simlab.runner.training import training
from simlab.runner.training_groups import unchanged_rules
from simlab.store.manifest import read_manifest
from simlab.store.weight_files import lost_message

Rules = tuple[Setup, ...]
_UNTRAINED = "With training=0 the learned player is not trained for these rules."


class Found(NamedTuple):
    weights: Weights
    base: Base
    #: Whether its rules are others than the base has learned.
    is_changed: bool


@dataclass
class LearnerSource:
    game: Game
    effort: Effort
    #: How many player counts the study has. A compiled game shares its budget among them.
    counts: int
    #: The run whose learners these start from, if any.
    from_run: str | None
    workers: int
    caveats: list[str] = field(default_factory=list)

    def learners_for(self, wanted: Sequence[Rules]) -> list[Found]:
        """For each entry, players who have practised those set-ups together.

        They do not depend on the other entries.
        """
        game, effort = self.game, self.effort
        unchanged = [self._unchanged(rules) for rules in wanted]
        starts = {_key(rules): (rules, self._ready_made(rules)) for rules in unchanged}
        to_learn = [rules for rules, base in starts.values() if not base and effort.training]
        is_changed = [
            bool(self.from_run) or _key(rules) != _key(usual)
            for rules, usual in zip(wanted, unchanged, strict=True)
        ]
        # Unchanged rules of a plain game get the same last phases as changed ones, for fairness.
        to_adapt = [place for place in range(len(wanted)) if is_changed[place] or not game.compiled]
        stages = len(to_learn) * curriculum.stages_from_nothing(game, effort, self.counts)
        stages += sum(curriculum.stages_to_adapt(game, effort, wanted[at]) for at in to_adapt)
        bases = {key: base or Base(pack([])) for key, (_, base) in starts.items()}
        adapted: dict[int, Weights] = {}
        what = self._what([*to_learn, *(wanted[place] for place in to_adapt)], bool(to_learn))
        with training(game, self.workers, stages, what) as courses:
            for rules in to_learn:
                bases[_key(rules)] = curriculum.from_nothing(courses, rules, effort, self.counts)
            own = [bases[_key(rules)] for rules in unchanged]
            if effort.training:
                changes = [(own[place].weights, wanted[place]) for place in to_adapt]
                results = curriculum.adapted(courses, changes, effort)
                adapted = dict(zip(to_adapt, results, strict=True))
        found = []
        for place, base in enumerate(own):
            weights = adapted.get(place) or self._as_it_is(base.weights, is_changed[place])
            found.append(Found(weights, base, is_changed[place]))
        return found

    def _unchanged(self, rules: Rules) -> Rules:
        first_of_each = {setup.players: setup for setup in reversed(rules)}
        return tuple(unchanged_rules(self.game, first_of_each[n]) for n in sorted(first_of_each))

    def _ready_made(self, rules: Rules) -> Base | None:
        if self.from_run:
            return Base(_weights_of_run(Path(self.from_run), self.game, rules[0].players))
        shipped = self.game.shipped_weights(rules[0].players)
        return Base(weights_of(shipped.read_bytes())) if shipped else None

    def _what(self, wanted: Sequence[Rules], is_from_nothing: bool) -> str:
        setups = {setup_digest(setup): setup for rules in wanted for setup in rules}.values()
        counts = ", ".join(map(str, sorted({setup.players for setup in setups})))
        start = (
            "from nothing" if is_from_nothing else f"on from {self.from_run or 'the shipped one'}"
        )
        return f"{start}, for {counted(len(setups), 'set-up')} (players: {counts})"

    def _as_it_is(self, weights: Weights, is_changed: bool) -> Weights:
        """There may be fewer than were asked for: one learner twice would pass for two."""
        effort = self.effort
        if not weights.learners:
            self.caveats.append(
                f"{_UNTRAINED} It knows nothing of the game, so its results say little about "
                "good play."
            )
        elif is_changed:
            known = (
                f"in {self.from_run}" if self.from_run else "under the default rules and components"
            )
            self.caveats.append(
                f"{_UNTRAINED} It plays as it learned to {known}, which may favour those."
            )
        elif self.game.shipped_weights(self.game.player_counts[0]) and (
            effort.seed or effort.learners > weights.learners
        ):
            self.caveats.append(
                f"The default rules are played by the {weights.learners} shipped learners, "
                "so training_seed, or asking for more learners, changes nothing there."
            )
        if effort.learners < weights.learners:
            return pack(unpack(weights)[: effort.learners])
        return weights


def _key(rules: Rules) -> tuple[str, ...]:
    return tuple(map(setup_digest, rules))


def _weights_of_run(folder: Path, game: Game, players: int) -> Weights:
    """Those of its first arm that has any. Nothing from the run is executed."""
    plan, manifest = read_manifest(folder)
    if game.name not in plan.games:
        raise SimlabError(
            f"--from: {folder} is a run of {', '.join(plan.games)}, not of {game.name}."
        )
    setups = [arm.setup for arm in plan.games[game.name].arms]
    fitting = [setup for setup in setups if not game.compiled or setup.players == players]
    found = (policy.weights for setup in fitting for policy in setup.lineup if policy.weights)
    if not (weights := next(found, None)) or not weights.learners:
        where = f" with {counted(players, 'player')}" if game.compiled else ""
        raise SimlabError(f"--from: no trained player played in {folder}{where}.")
    if not weights.data:
        raise SimlabError(f"--from: {lost_message(weights)}")
    if ("rows" in unpack(weights)[0]) == game.compiled:
        raise SimlabError(
            f"--from: the players of {folder}, from simlab {manifest.get('simlab_version')}, are "
            "of another kind than this game has now. Leave out --from, to train from nothing."
        )
    return weights
