"""Finds the tags that deserve a lineage of their own.

Self-play drops a card whose first steps lose, and then never learns to use it. That is likeliest
where the card opens choices of its own, since a player who has not practised them chooses badly.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any

from simlab.players.ppo.option_tokens import verb_of
from simlab.players.ppo.orders import Orders
from simlab.players.ppo.self_play import LEARNER, Episode, SelfPlay, Table
from simlab.players.ppo.update import IN_PLAY

#: A tag is ignored if it is on offer to this share of the seats, and so few of those take it.
_OFFERED, _TAKEN = 0.25, 0.4
#: A kind of decision is opened by a tag if it comes this many times as often as usual.
_OPENED = 3
#: A tag that cuts games to less than this, as giving up does, would leave nothing to practise.
_SHORTEST = 0.5
#: The share of the survey that watches free play.
_FREE = 0.3
_TIE_BREAK = 1e-3


def survey(games: SelfPlay, networks: Any, most_moves: int, work: float) -> dict[str, float]:
    """For each ignored tag, the bits of choice that it opens to a seat that is made to take it.

    Among those that open none, the ones that cost that seat least come first.
    """
    players = games.environments[0].players
    if not games.environments[0].has_tags:
        return {}

    def played(tag: str, work: float) -> list[Episode]:
        """Free play is its best. Under an order it must stumble on the choices, so it explores."""
        episodes: list[Episode] = []
        until, temperature = games.work + work, 1.0 if tag else IN_PLAY
        while games.work < until:
            orders = [Orders() for _ in range(players)]
            if tag:
                orders[len(episodes) % players] = Orders(required=frozenset([tag]))
            games.sample_count = 0
            table = Table(0, [LEARNER] * players, orders, most_moves, None, temperature, not tag)
            episodes.append(games.play(networks, table))
        return episodes

    free = played("", _FREE * work)
    ignored, usual, found = _ignored(free, players), _choices(free), {}
    ordered = {tag: played(tag, (1 - _FREE) * work / len(ignored)) for tag in ignored}
    choices = {tag: _choices(episodes) for tag, episodes in ordered.items()}
    for tag, episodes in ordered.items():
        if _length(episodes) >= _SHORTEST * _length(free):
            others = [usual, *(choices[other] for other in ignored if other != tag)]
            opened = (
                bits
                for kind, bits in choices[tag].items()
                if bits > _OPENED * median(other[kind] for other in others)
            )
            found[tag] = math.fsum(opened) + _TIE_BREAK * _success(episodes)
    return found


def _ignored(episodes: Sequence[Episode], players: int) -> list[str]:
    offered: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    for episode in episodes:
        for seat in range(players):
            own = [(could, did) for chooser, could, did in episode.tags if chooser == seat]
            offered.update({tag for could, _ in own for tag in could})
            taken.update({tag for _, did in own for tag in did})
    often = (tag for tag in sorted(offered) if offered[tag] >= _OFFERED * players * len(episodes))
    return [tag for tag in often if taken[tag] <= _TAKEN * offered[tag]]


def _success(episodes: Sequence[Episode]) -> float:
    """How often the seat with the order did no worse than the others."""
    return fmean(
        episode.payoffs[number % len(episode.payoffs)] >= fmean(episode.payoffs)
        for number, episode in enumerate(episodes)
    )


def _choices(episodes: Sequence[Episode]) -> dict[frozenset[str], float]:
    """Bits of choice per game, by the kinds of move on offer."""
    bits: dict[frozenset[str], float] = defaultdict(float)
    for episode in episodes:
        for _, options, _ in episode.moves:
            bits[frozenset(map(verb_of, options))] += math.log2(len(options)) / len(episodes)
    return bits


def _length(episodes: Sequence[Episode]) -> float:
    return sum(len(episode.moves) for episode in episodes) / len(episodes)
