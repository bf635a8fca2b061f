"""Who plays a review: the winner of a round-robin. And whether that player can be trusted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from simlab.engine.setup import Policy, Setup
from simlab.players.roster import SEARCH_SOURCE, preset_policy
from simlab.runner.fielding import lineages_of
from simlab.stats.estimates import Estimate
from simlab.stats.finding import MOSTLY_CAPPED
from simlab.stats.headlines import MATCH_UPS, capped_share
from simlab.stats.measures import SHARE, lead_of_first_policy
from simlab.stats.report_cards import cards_in, marks_of
from simlab.studies.design import MATCH, TABLE, Design, Treatment
from simlab.studies.race import AUDITION, Budget, Entry, Race
from simlab.studies.sample import Sample

#: Why little can be judged: the players have not learned the game, or their games do not end.
WEAK, STALLING = "weak", "stalling"
#: A rival may take this many times as long for a game as the first choice.
_SLOWEST_RIVAL = 3
_MOST_SCRIPTS, _MOST_SHOWN = 5, 8
#: Of the budget, where the matches choose nobody.
_SHARE_FOR_A_PICTURE = 0.4


def hold_round_robin(race: Race, design: Design, budget: Budget) -> list[str]:
    """Seats each player count's winner, and names the candidates that won nowhere."""
    candidates = {players: _candidates(design, players) for players in design.counts}
    entries: list[Entry] = []
    for players, names in candidates.items():
        entrants = [*names, *_others(race, design)] if players == design.counts[-1] else names
        entrants = list(dict.fromkeys(entrants))[: max(len(names), _MOST_SHOWN)]
        is_alone = players == 1 or design.game.is_cooperative(design.setup(players))
        tables = combinations(entrants, 1 if is_alone else 2) if len(entrants) > 1 else ()
        matches = {Treatment(MATCH, table): 1.0 for table in tables}
        entries += design.entries(AUDITION, players, matches)
    is_contested = any(len(names) > 1 for names in candidates.values())
    race.enter(AUDITION, entries, budget.share(1 if is_contested else _SHARE_FOR_A_PICTURE))
    scope = race.play()
    for players, names in candidates.items():
        sample = Sample(scope, players, AUDITION.name)
        winner = _winner(names, leads(sample))
        arms = (arm for match in sample.treatments for arm in sample.arms(match))
        design.lineups[players] = (
            next(p for a in arms for p in a.setup.lineup if p.name == winner),
        )
    seated = {lineup[0].name for lineup in design.lineups.values()}
    everyone = (name for names in candidates.values() for name in names)
    return [name for name in dict.fromkeys(everyone) if name not in seated]


def _candidates(design: Design, players: int) -> list[str]:
    """The first choice, and the other policies that were named, or else the game's scripts."""
    game, setup = design.game, design.setup(players)
    if design.builder.setups.part.policies:
        named = design.builder.setup(design.contexts_of(players)[0]).lineup
        design.guests |= {policy.name: policy for policy in named[1:]}
        rivals = [policy.name for policy in named]
    else:
        rivals = [*game.yardsticks[-_MOST_SCRIPTS:], *_search(design, setup)] * bool(
            game.study_policy
        )
    return list(dict.fromkeys([setup.lineup[0].name, *rivals]))


def _search(design: Design, setup: Setup) -> Iterator[str]:
    game = design.game
    if game.study_policy and game.can_try_moves_fairly(setup.players):
        search = preset_policy(game, "search")
        seconds = game.seconds_per_game(replace(setup, lineup=(search,)))
        if search.source == SEARCH_SOURCE and seconds <= _SLOWEST_RIVAL * game.seconds_per_game(
            setup
        ):
            yield search.name


def _others(race: Race, design: Design) -> Iterator[str]:
    """Further ways to play: those that training tried, and the game's fixed plans."""
    setup = design.setup(design.counts[-1])
    player: Policy = setup.lineup[0]
    for tag, weights in lineages_of(race.study, player, setup, race.workers).items():
        guest = replace(player, name=f"learner with {tag}", weights=weights)
        design.guests[guest.name] = guest
        yield guest.name
    yield from design.game.fixed_plans


def leads(sample: Sample) -> dict[tuple[str, str], Estimate]:
    """How much better the first of each two does. In wins, that is its share beyond a half."""
    matches = [one for one in sample.treatments if one.how == MATCH and sample.has(one)]
    alone, found = [match for match in matches if len(match.names) == 1], {}
    for first, second in combinations(alone, 2):
        found[first.names[0], second.names[0]] = sample.change(first, second).estimate
    for match in (match for match in matches if match not in alone):
        is_for_wins = sample.payoff.unit == SHARE
        wanted = MATCH_UPS if is_for_wins else lead_of_first_policy(sample.payoff)
        for lead in sample.means(wanted, match).values():
            found[match.names[0], match.names[1]] = lead.shifted(-0.5) if is_for_wins else lead
    return found


def _winner(candidates: list[str], found: Mapping[tuple[str, str], Estimate]) -> str:
    """The best on average of those that are shown to beat the first choice, if any is."""

    def average(name: str) -> float:
        own = [
            lead.value if pair[0] == name else -lead.value
            for pair, lead in found.items()
            if name in pair
        ]
        return fmean(own)

    first = candidates[0]
    lost_to = [b for (a, b), lead in found.items() if a == first and lead.bounds()[1] < 0]
    return max((name for name in lost_to if name in candidates), key=average, default=first)


def distrust(sample: Sample) -> str:
    """`WEAK`, `STALLING`, or empty, for the screening at one player count."""
    table = replace(sample.scope, cells=sample.cells(TABLE))
    poor = {mark.grade.kind for card in cards_in(table) for mark in marks_of(card) if mark.is_poor}
    if "stalls" in poor or (table.cells and capped_share(table, table.cells) > MOSTLY_CAPPED):
        return STALLING
    return WEAK if poor else ""
