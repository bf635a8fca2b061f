"""Seats a person among bots, and gets those ready."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import Any

from simlab.adapters.registry import find_game, usual_player_counts
from simlab.engine.game import Game, PolicyFailure
from simlab.engine.person import FixedSeats, Hosted, Person
from simlab.engine.setup import Policy, Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.files import is_experiment, make_experiment
from simlab.experiment.plan import Plan, Study
from simlab.experiment.setups import Setups
from simlab.inputs.text import fold
from simlab.pipeline.house_rules import house_rule_caveats
from simlab.runner.fielding import field_players
from simlab.runner.interrupts import ending_at_once
from simlab.runner.playing import worker_count
from simlab.runner.preparing import prepare

YOU = "you"
_SEEDS, _DEAL = 1_000_000, 0


@dataclass(frozen=True)
class Request:
    game: str
    #: From 1.
    seat: int
    players: int | None
    policies: Sequence[str]
    hints_from: str | None
    settings: Mapping[str, Any]
    seed: int | None
    jobs: int | None

    @property
    def rules(self) -> dict[str, Any]:
        """The settings that are no bot's dials."""
        return {k: v for k, v in self.settings.items() if not fold(k).startswith("policy.")}


def playable_game(name: str) -> Game:
    if is_experiment(name):
        raise SimlabError("play takes a game, not an experiment. Change its rules with --set.")
    game = find_game(name)
    if game.why_no_person:
        raise SimlabError(
            f"{game.title} cannot be played in the terminal: {game.why_no_person}. To watch bots "
            "play it, make a run, and then: simlab replay RUN ID --out game.html"
        )
    return game


class Match:
    def __init__(self, game: Game, request: Request) -> None:
        self.game, self.request = game, request
        self.players = _player_count(game, request)
        self.person = Person(request.seat - 1)
        self.seed = secrets.randbelow(_SEEDS) if request.seed is None else request.seed
        # A mistyped adviser is found now, and not in the middle of the game.
        self._setups([self._adviser_name], request.rules).make({"players": self.players})
        names = request.policies or [self._usual_rival()]
        setup, self.caveats = self._fielded(names, request.settings)
        rivals = cycle(setup.lineup)
        lineup = [next(rivals) for _ in range(self.players - 1)]
        lineup.insert(self.person.seat, replace(setup.lineup[0], name=YOU))
        self.setup = FixedSeats(**{**vars(setup), "lineup": tuple(lineup)})

    @property
    def bots(self) -> dict[int, str]:
        """Their policies' names, by seat from 1."""
        seats = enumerate(self.setup.lineup, start=1)
        return {seat: policy.name for seat, policy in seats if seat != self.request.seat}

    @cached_property
    def adviser(self) -> Policy:
        """Made at the first hint, since it may have to train. It never slips."""
        setup, _ = self._fielded([self._adviser_name], self.request.rules)
        return replace(setup.lineup[0], dials={**setup.lineup[0].dials, "mistakes": 0.0})

    def events(self) -> Iterator[Hosted]:
        try:
            yield from self.game.engine(self.setup).host(self.person, self.seed, _DEAL)
        except PolicyFailure as failure:
            raise SimlabError(f"The game stops here. {failure.explanation}") from None

    def _usual_rival(self) -> str:
        """A game without policies of its own would otherwise be played at random."""
        name = self.game.default_policy
        can_search = self.players > 1 and self.game.can_try_moves_fairly(self.players)
        return "search" if name == "random" and can_search else name

    @property
    def _adviser_name(self) -> str:
        name = self.game.default_policy
        if name == "random":
            name = "search" if self.game.can_try_moves_fairly(self.players) else "learned"
        return self.request.hints_from or name

    def _setups(self, policies: Sequence[str], settings: Mapping[str, Any]) -> Setups:
        keys = {"players": [self.players], "policies": list(policies), "set": dict(settings)}
        experiment = make_experiment(self.request.game, {**keys, "seed": self.seed})
        return Setups(experiment.run[0])

    def _fielded(
        self, policies: Sequence[str], settings: Mapping[str, Any]
    ) -> tuple[Setup, list[str]]:
        """Trained and compiled as for a run. Also what to know of that set-up."""
        plan, setups = Plan(self.seed), self._setups(policies, settings)
        builder, context = Builder(plan, setups), {"players": self.players}
        cell = builder.cell(context, {}, builder.setup(context))
        plan.studies.append(Study(self.game.name, setups.part, [cell]))
        field_players(plan, worker_count(self.request.jobs))
        with ending_at_once():
            prepare(plan.arms)
        setup, added = plan.arms[0].setup, plan.games[self.game.name].caveats
        caveats = [caveat for caveat in added if caveat not in self.game.caveats]
        return setup, [*house_rule_caveats(plan.arms), *self.game.warnings(setup), *caveats]


def _player_count(game: Game, request: Request) -> int:
    """Unless given, the fewest that have the seat, room for the bots, and if possible a rival."""
    counts = [*usual_player_counts(game), *sorted(game.possible_player_counts)]
    fewest = max(request.seat, len(request.policies) + 1, 2)
    players = request.players
    if players is None:
        players = next((count for count in counts if count >= fewest), max(counts))
    if players not in counts:
        allowed = ", ".join(map(str, game.possible_player_counts))
        raise SimlabError(f"{game.title} is for {allowed} players, not {players}.")
    if not 1 <= request.seat <= players:
        raise SimlabError(f"--seat must be from 1 to {players}, not {request.seat}.")
    if len(request.policies) >= players:
        raise SimlabError(
            f"--policies names {len(request.policies)}, but {players - 1} of the {players} seats "
            "are left for bots."
        )
    return players
