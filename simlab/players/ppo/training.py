"""Trains a learner by one stage of PPO, with GAE over each seat's own decisions.

The loop is the usual one: play a rollout, estimate advantages, update the network. The reward
begins with much of the score in it, and shifts toward the win. Each part of the reward has a value
head of its own, so the shift never makes a value wrong.
"""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from simlab.engine.game import Game
from simlab.engine.records import fill
from simlab.engine.setup import Setup
from simlab.players.phases import SECONDS_PER_STAGE, SELF_PLAY, Phase
from simlab.players.ppo import network
from simlab.players.ppo.environment import Environment
from simlab.players.ppo.network import DELAY, HEADS, LEAD, MAX_SAMPLES, SCORE
from simlab.players.ppo.option_tokens import verb_of
from simlab.players.ppo.orders import Orders, practice_orders
from simlab.players.ppo.plans import survey
from simlab.players.ppo.self_play import LEAGUE, LEARNER, Episode, SelfPlay, Table
from simlab.players.ppo.update import LAST_EMBEDDING, LAST_STEP, Loss, lambda_returns, update
from simlab.players.weights import TRAINING_ONLY, Arrays, as_array, from_array, unpack


@dataclass(frozen=True)
class Hyperparameters:
    """A pair runs from its first value, at the start of all training, to its second at the end."""

    #: A rollout has at least this many decisions, and as many games as make them fairly unrelated.
    rollout_decisions: int = 1024
    rollout_games: int = 12
    minibatch: int = 128
    epochs: int = 2
    learning_rate: tuple[float, float] = (5e-3, 1.5e-4)
    #: The matrices' rate, as a share of the features'.
    matrix_rate: float = 0.4
    weight_decay: float = 0.03
    gae_lambda: float = 0.85
    clip_range: float = 0.2
    entropy_weight: tuple[float, float] = (0.045, 0.01)
    barrier_weight: tuple[float, float] = (0.015, 0.003)
    value_weight: float = 6.0
    #: The reward, for a whole win and for a lead or a score of twice the usual size.
    win_reward: tuple[float, float] = (0.5, 1.0)
    lead_reward: tuple[float, float] = (3.0, 1.4)
    score_reward: tuple[float, float] = (2.0, -2.0)
    #: In place of those three, where the game is played for points.
    points_reward: float = 2.0
    #: What a capped game costs every seat, and what it costs to play all the way to the cap.
    cap_cost: float = 0.5
    delay_cost: float = 0.1
    #: The share of seats that are urged to one kind of move.
    urged_share: tuple[float, float] = (0.5, -1.5)
    league_share: float = 0.25
    drilled_share: float = 0.5
    #: The share of a phase for which its plan is compulsory.
    committed_share: float = 0.75


HYPERPARAMETERS = Hyperparameters()
#: A practice game is capped at this many times the usual length.
_PATIENCE, _FEWEST_MOVES = 3, 100
#: How far each game or rollout moves a running mean.
_SMOOTHING = 0.05
#: Where points and wins go together this well, the points are rewarded in full.
_CLEAR_CORRELATION = 1 / 3
_MOST_VERBS = 64


@dataclass
class Statistics:
    """What training has seen of the game."""

    #: The usual sizes of a final lead, and of the points that a seat gains in a game.
    lead_size: float = 0.0
    score_size: float = 0.0
    #: From 1 if the lead wins games, to -1 if the lowest score does.
    lead_matters: float = 1.0
    #: By player count.
    usual_moves: dict[str, float] = field(default_factory=dict)
    #: The keys that have differed between its set-ups. The network is shown their values.
    settings: list[str] = field(default_factory=list)
    verbs: list[str] = field(default_factory=list)
    #: How often each tag has been taken lately.
    tags: dict[str, float] = field(default_factory=dict)


def _at(progress: float, ends: tuple[float, float]) -> float:
    """Never below 0, so a pair that ends below it fades out early."""
    return max(0.0, ends[0] + progress * (ends[1] - ends[0]))


def train_stage(
    game: Game,
    learner: Arrays | None,
    setups: Sequence[Setup],
    key: int,
    stage: int,
    stages: int,
    phase: Phase = SELF_PLAY,
) -> Arrays:
    """A pure function. The set-ups' line-ups are ignored."""
    environments = [game.engine(replace(one, lineup=phase.against)).environment() for one in setups]
    chance = random.Random(f"{key}/{phase.begins}/{stage}")
    trainer = Trainer(environments, learner or network.untrained(key), phase, chance)
    budget = SECONDS_PER_STAGE * phase.work
    while trainer.games.work < budget:
        done = (stage + trainer.games.work / budget) / stages
        is_committed = done < trainer.hyper.committed_share
        progress = phase.begins + done * (phase.ends - phase.begins)
        trainer.iterate(progress, phase.plan if is_committed else "")
    arrays = trainer.saved()
    if phase.scouts and stage == stages - 1:
        most_moves = trainer.most_moves(environments[0])
        arrays["plans"] = as_array(survey(trainer.games, trainer.networks, most_moves, budget / 2))
    return arrays


def _unit(size: float) -> float:
    """The points that a value of 1 stands for. It gives the heads about the range of a win."""
    return 2 * size or 1.0


def _leads(scores: Any) -> Any:
    """Over the mean of the rivals' scores."""
    players = scores.shape[-1]
    return (scores - scores.mean(axis=-1, keepdims=True)) * players / max(1, players - 1)


def _differing_settings(environments: Sequence[Environment]) -> set[str]:
    first, *others = (dict(environment.settings) for environment in environments)
    return {key for other in others for key in first | other if other.get(key) != first.get(key)}


class Trainer:
    def __init__(
        self,
        environments: Sequence[Environment],
        start: Arrays,
        phase: Phase,
        chance: random.Random,
    ) -> None:
        self.hyper, self.phase, self.chance = HYPERPARAMETERS, phase, chance
        self.networks, self.optimisers = network.loaded(start), network.Optimiser.zeros()
        fill(self.networks[0], grows=True, seed=chance.getrandbits(62))
        self.league = list(map(network.loaded, unpack(phase.league))) if phase.league else []
        self.seen = Statistics(**from_array(start["statistics"]) if "statistics" in start else {})
        self.seen.settings = sorted({*self.seen.settings, *_differing_settings(environments)})
        self.games = SelfPlay(environments, self.seen.settings, chance)
        if f"{TRAINING_ONLY}gathered" in start:
            rows, optimiser = len(start["rows"]), self.optimisers[0]
            optimiser["squares"]["of"][:rows] = start[f"{TRAINING_ONLY}squares"]
            optimiser["gathered"][:rows] = start[f"{TRAINING_ONLY}gathered"]

    def saved(self) -> Arrays:
        rows, optimiser = self.networks[0].row_count, self.optimisers[0]
        return network.saved(self.networks[0]) | {
            "statistics": as_array(asdict(self.seen)),
            "unit": np.array(_unit(self.seen.score_size)),
            f"{TRAINING_ONLY}squares": np.array(optimiser["squares"]["of"][:rows]),
            f"{TRAINING_ONLY}gathered": np.array(optimiser["gathered"][:rows]),
        }

    def iterate(self, progress: float, plan: str) -> None:
        """One iteration of PPO."""
        rollout = self._rollout(progress, plan)
        samples = self.games.workspaces[0]["samples"][: self.games.sample_count]
        if len(samples):
            self._follow_scores(rollout)
            self._estimate_advantages(rollout, samples, progress)
            self._update(samples, progress)

    # Playing

    def most_moves(self, environment: Environment) -> int:
        usual = self.seen.usual_moves.setdefault(str(environment.players), _FEWEST_MOVES)
        return min(max(_FEWEST_MOVES, round(_PATIENCE * usual)), MAX_SAMPLES // 2)

    def _rollout(self, progress: float, plan: str) -> list[Episode]:
        games, hyper, chance = self.games, self.hyper, self.chance
        rollout: list[Episode] = []
        games.sample_count = 0
        while games.sample_count < hyper.rollout_decisions or len(rollout) < hyper.rollout_games:
            number = chance.randrange(len(games.environments))
            seated = self._seating(games.environments[number].players)
            table = Table(
                number,
                seated,
                [self._orders(progress, plan) if who == LEARNER else Orders() for who in seated],
                self.most_moves(games.environments[number]),
                chance.choice(self.league) if LEAGUE in seated else None,
                notes_tags=not rollout,
            )
            rollout.append(games.play(self.networks, table))
            self._take_note(rollout[-1], in_detail=table.notes_tags)
            # A game may be very long, or have no choices at all.
            if games.sample_count >= MAX_SAMPLES // 8 or len(rollout) >= hyper.rollout_decisions:
                break
        return rollout

    def _seating(self, players: int) -> list[int]:
        if rivals := len(self.phase.against):
            others = [place % rivals for place in range(players - 1)]
            self.chance.shuffle(others)
        elif self.league and self.chance.random() < self.hyper.league_share:
            others = [self.chance.choice((LEAGUE, LEARNER)) for _ in range(players - 1)]
        else:
            return [LEARNER] * players
        others.insert(self.chance.randrange(players), LEARNER)
        return others

    def _orders(self, progress: float, plan: str) -> Orders:
        if self.phase.against:
            return Orders()
        if self.phase.drills and self.chance.random() < self.hyper.drilled_share:
            return Orders(required=frozenset([self.chance.choice(self.phase.drills)]))
        urged_share = _at(progress, self.hyper.urged_share)
        orders = practice_orders(self.chance, self.seen.tags, self.seen.verbs, urged_share)
        return replace(orders, required=frozenset([plan]), is_once=True) if plan else orders

    def _take_note(self, episode: Episode, in_detail: bool) -> None:
        seen, players = self.seen, str(episode.environment.players)
        usual, moves = seen.usual_moves[players], len(episode.moves)
        # A capped game may have been nearly over, or endless, so it counts for little.
        seen.usual_moves[players] += _SMOOTHING * (min(moves, 2 * usual) - usual)
        if in_detail:
            verbs = {verb_of(option) for _, options, _ in episode.moves for option in options}
            seen.verbs = sorted(verbs.union(seen.verbs))[:_MOST_VERBS]
            seen.tags = {tag: (1 - _SMOOTHING) * count for tag, count in seen.tags.items()}
            for _, offered, taken in episode.tags:
                for tag in sorted(offered):
                    seen.tags[tag] = seen.tags.get(tag, 0) + (tag in taken)

    # Learning

    def _estimate_advantages(
        self, rollout: Sequence[Episode], samples: Any, progress: float
    ) -> None:
        """A head learns only what is still to come, so what has been earned is added to it."""
        earned, following, for_score = self._earned(rollout, len(samples))
        values = earned.copy()
        values[: len(samples)] += samples["values"]
        returns = np.empty_like(values)
        lambda_returns(values, following, self.hyper.gae_lambda, returns)
        samples["targets"] = (returns - earned)[: len(samples)]
        errors = (returns - values)[: len(samples)]
        for_wins = (errors * self._rewards(progress)).sum(axis=1)
        advantages = np.where(for_score, self.hyper.points_reward * errors[:, SCORE], for_wins)
        advantages += errors[:, DELAY]
        samples["advantage"] = (advantages - advantages.mean()) / (advantages.std() + 1e-8)

    def _rewards(self, progress: float) -> Any:
        """The weight of each head, where wins are sought."""
        hyper, seen, weights = self.hyper, self.seen, np.zeros(HEADS)
        weights[0] = _at(progress, hyper.win_reward)
        weights[LEAD] = seen.lead_matters * _at(progress, hyper.lead_reward)
        weights[SCORE] = seen.lead_matters * _at(progress, hyper.score_reward)
        if seen.lead_size > seen.score_size:  # a point must not count for more than in the lead
            weights[SCORE] *= seen.score_size / seen.lead_size
        return weights

    def _earned(self, rollout: Sequence[Episode], count: int) -> tuple[Any, Any, Any]:
        """A row for each sample, and then for the end of each seat's game.

        Also the row that follows each for its seat, and whether each sample is played for points.
        """
        rows = count + sum(map(bool, (own for episode in rollout for own in episode.samples)))
        earned, following = np.zeros((rows, HEADS)), np.full(rows, -1)
        for_score, end, first = np.zeros(rows, bool), count, 0
        for episode in rollout:
            environment, scores = episode.environment, self._scores(episode)
            players = environment.players
            leads = _leads(scores)
            delays = np.linspace(0, len(episode.moves) / self.most_moves(environment), len(scores))
            for seat, numbers in enumerate(episode.samples):
                if not numbers:
                    continue
                # The seat's rows here, and in the episode's scores.
                own, at = [*numbers, end], [*(number - first for number in numbers), -1]
                seats = [(seat + later) % players for later in range(players)]
                following[own[:-1]], for_score[own] = own[1:], environment.plays_for_score
                earned[own, LEAD], earned[own, SCORE] = leads[at, seat], scores[at, seat]
                earned[own, DELAY] = -self.hyper.delay_cost * delays[at]
                earned[end, DELAY] -= self.hyper.cap_cost * episode.is_capped
                if environment.plays_for_score:
                    earned[own, :players] = scores[at][:, seats]
                else:
                    earned[end, :players] = [episode.payoffs[s] - 1 / players for s in seats]
                end += 1
            first += len(scores) - 1
        earned[:, LEAD] /= _unit(self.seen.lead_size)
        earned[:, SCORE] /= _unit(self.seen.score_size)
        earned[for_score, :LEAD] /= _unit(self.seen.score_size)
        return earned, following, for_score[:count]

    def _scores(self, episode: Episode) -> Any:
        """A win by other means than points is paid as a usual lead, lest it be shunned."""
        scores, has_won = np.array(episode.scores, float), np.array(episode.payoffs) > 0
        if self.seen.lead_matters > 0 and not episode.environment.plays_for_score:
            highest = scores[-1].max()
            if has_won.any() and scores[-1, has_won].max() < highest:
                scores[-1, has_won] = highest + self.seen.lead_size
        return scores

    def _follow_scores(self, rollout: Sequence[Episode]) -> None:
        seen = self.seen
        gains = np.concatenate([np.subtract(one.scores[-1], one.scores[0]) for one in rollout])
        leads = np.concatenate([_leads(np.array(one.scores[-1], float)) for one in rollout])
        lead_size, score_size = (float(np.sqrt(np.mean(x**2))) for x in (leads, gains))
        seen.lead_size += (_SMOOTHING if seen.lead_size else 1) * (lead_size - seen.lead_size)
        seen.score_size += (_SMOOTHING if seen.score_size else 1) * (score_size - seen.score_size)
        wins = np.concatenate([one.payoffs for one in rollout])
        points = leads if lead_size else gains  # a lone player leads nobody
        if np.ptp(wins) and np.ptp(points):
            correlation = np.mean((wins - wins.mean()) * points) / (wins.std() * points.std())
            agreement = max(-1.0, min(float(correlation) / _CLEAR_CORRELATION, 1.0))
            seen.lead_matters += 4 * _SMOOTHING * (agreement - seen.lead_matters)

    def _update(self, samples: Any, progress: float) -> None:
        hyper, graphs, losses = self.hyper, samples["graph"], Loss.zeros()
        is_kept = (graphs["end_of_embeddings"] <= LAST_EMBEDDING) & (
            graphs["end_of_steps"] <= LAST_STEP
        )
        shuffler = np.random.RandomState(self.chance.getrandbits(32))  # its numbers never change
        kept = np.flatnonzero(is_kept).astype(np.int64)
        order = np.concatenate([shuffler.permutation(kept) for _ in range(hyper.epochs)])
        minibatch, rate = min(hyper.minibatch, len(order)), _at(progress, hyper.learning_rate)
        rivals_weights = [hyper.value_weight / 4] * (LEAD - 1)
        fill(
            losses[0],
            clip_range=hyper.clip_range,
            entropy_weight=_at(progress, hyper.entropy_weight),
            barrier_weight=_at(progress, hyper.barrier_weight),
            value_weights=[hyper.value_weight, *rivals_weights, *[hyper.value_weight] * 3],
            learning_rate=rate,
            matrix_rate=rate * hyper.matrix_rate,
            weight_decay=hyper.weight_decay,
            minibatch=minibatch,
        )
        whole = order[: len(order) // minibatch * minibatch]
        update(self.networks, self.games.workspaces, self.optimisers, whole, losses)
