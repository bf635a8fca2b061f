"""Plays the learner's practice games, and counts the work that they take."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from simlab.engine.turns import OVER
from simlab.players.ppo import network
from simlab.players.ppo.encoder import encoder_for
from simlab.players.ppo.environment import Environment
from simlab.players.ppo.orders import Orders
from simlab.players.ppo.tokens import TOKEN, setting_tokens
from simlab.players.ppo.update import IN_PLAY, choose

#: In seconds on a usual core: a line of the game's code, and a decision and each of its
#: embeddings, from encoding to the last update. Only their ratios shape what is learned.
_LINE, _DECISION, _EMBEDDING = 2.4e-8, 9e-6, 8.2e-8
_GAME, _RIVALS_DECISION, _IMAGINED_MOVE = 8e-5, 3e-5, 3e-5
_MOVES_COUNTED = 400
#: Who takes a seat: the learner, a member of the league, or a policy's place in the line-up.
LEARNER, LEAGUE = -1, -2


class Table(NamedTuple):
    """How one practice game is to be played."""

    #: The number of its environment.
    environment: int
    #: By seat.
    seated: Sequence[int]
    orders: Sequence[Orders]
    most_moves: int
    #: The network of the league's member.
    league: Any = None
    temperature: float = 1.0
    notes_tags: bool = False


@dataclass
class Episode:
    """One practice game, as it went."""

    environment: Environment
    #: By seat, the numbers of the learner's samples.
    samples: list[list[int]]
    #: The scores at each of the learner's decisions, and then at the end.
    scores: list[Sequence[float]] = field(default_factory=list)
    payoffs: Sequence[float] = ()
    #: Each move's seat, its options, and the one taken.
    moves: list[tuple[int, Sequence[Any], Any]] = field(default_factory=list)
    #: If asked for, at each decision: the seat, the tags that it could avoid, and those taken.
    tags: list[tuple[int, frozenset[str], frozenset[str]]] = field(default_factory=list)
    is_capped: bool = False


class SelfPlay:
    def __init__(
        self,
        environments: Sequence[Environment],
        shown_settings: Sequence[str],
        chance: random.Random,
    ) -> None:
        self.environments, self.chance = environments, chance
        self.workspaces, self._leagues_workspaces = network.new_workspace(), network.new_workspace()
        self.sample_count = 0
        #: In seconds. It is counted and never timed, so that training can be repeated.
        self.work = 0.0
        self._encoders = [encoder_for(one.players, one.cards) for one in environments]
        self._settings = [setting_tokens(one.settings, shown_settings) for one in environments]
        self._work_per_move: dict[int, float] = {}

    def play(self, networks: Any, table: Table) -> Episode:
        """Each of the learner's decisions becomes the next sample in the workspace."""
        environment, chance = self.environments[table.environment], self.chance
        episode = Episode(environment, [[] for _ in table.seated])
        seed, deal = chance.getrandbits(62), chance.getrandbits(30)
        first_sample, imagined = self.sample_count, environment.imagined_moves()
        required = {tag for orders in table.orders for tag in orders.required}
        with environment.dealt(seed, deal, required):
            while (seat := environment.to_move()) != OVER and len(episode.moves) < table.most_moves:
                offered = environment.options
                taken = (
                    offered[0]
                    if len(offered) == 1
                    else self._decide(networks, table, episode, seat)
                )
                episode.moves.append((seat, offered, taken))
                if table.notes_tags and environment.has_tags and len(offered) > 1:
                    episode.tags.append((seat, *_tags_of(environment, offered, taken)))
                environment.play(taken)
            episode.is_capped = seat != OVER or len(episode.moves) >= environment.max_moves
            episode.scores.append(environment.final_scores())
            episode.payoffs = environment.payoffs() if seat == OVER else [0.0] * environment.players
            if table.environment not in self._work_per_move:
                lines = _lines(environment, seed, deal, episode)
                self._work_per_move[table.environment] = _LINE * lines
        imagined = environment.imagined_moves() - imagined
        graphs = self.workspaces[0]["samples"]["graph"][first_sample : self.sample_count]
        embeddings = int((graphs["end_of_embeddings"] - graphs["first_embedding"]).sum())
        self.work += _GAME + self._work_per_move[table.environment] * (
            len(episode.moves) + imagined
        )
        self.work += _EMBEDDING * embeddings + _DECISION * len(graphs) + _IMAGINED_MOVE * imagined
        return episode

    def _decide(self, networks: Any, table: Table, episode: Episode, seat: int) -> Any:
        environment, chance, orders = episode.environment, self.chance, table.orders[seat]
        options, who = environment.options, table.seated[seat]
        if who != LEARNER:
            self.work += _RIVALS_DECISION
        if who >= 0:
            return options[environment.rival_choice(who, seat)]
        if orders.tokens:
            options = orders.allowed(options, environment.tags, chance)
        if len(options) == 1:
            return options[0]
        if len(options) > network.MAX_OPTIONS:
            options = chance.sample(options, network.MAX_OPTIONS)
        encoded = self._encoders[table.environment].encode(environment.observe(seat), seat, options)
        told = self._settings[table.environment] + orders.tokens
        tokens, key = np.frombuffer(told + encoded, TOKEN), chance.getrandbits(62)
        if who == LEAGUE:
            return options[choose(table.league, self._leagues_workspaces, tokens, 0, IN_PLAY, key)]
        number, self.sample_count = self.sample_count, self.sample_count + 1
        episode.samples[seat].append(number)
        episode.scores.append(environment.scores())
        return options[choose(networks, self.workspaces, tokens, number, table.temperature, key)]


def _tags_of(
    environment: Environment, offered: Sequence[Any], taken: Any
) -> tuple[frozenset[str], frozenset[str]]:
    of_options = list(map(environment.tags, offered))
    avoidable = frozenset.union(*of_options) - frozenset.intersection(*of_options)
    return avoidable, environment.tags(taken) & avoidable


def _lines(environment: Environment, seed: int, deal: int, episode: Episode) -> float:
    counted = episode.moves[:_MOVES_COUNTED]
    moves = [
        next(index for index, option in enumerate(offered) if option is taken)
        for _, offered, taken in counted
    ]
    decisions = sum(len(offered) > 1 for _, offered, _ in counted)
    return environment.lines_per_move(seed, deal, moves, decisions)
