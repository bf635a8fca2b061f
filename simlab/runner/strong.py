"""Chooses the player that `strong` stands for, by a short knock-out among the candidates."""

from dataclasses import replace
from statistics import fmean

from simlab.adapters.registry import game_of
from simlab.engine.game import Game
from simlab.engine.policy_file import is_shared
from simlab.engine.setup import Policy, Setup
from simlab.players.roster import (
    LEARNED_SOURCE,
    SEARCH_SOURCE,
    learned_policy,
    looks_further,
    make_policy,
    own_dials,
    preset_policy,
    strongest_dials,
)
from simlab.runner.matches import Match, play_matches
from simlab.runner.training import fingerprint

#: On one core, for the whole knock-out.
_SECONDS_OF_MATCH = 40


def choose_strong(rules: Setup, asked: Policy, workers: int) -> tuple[Policy, str]:
    """The winner, and an account of the match. `asked` has its weights already."""
    game = game_of(rules)
    champion, *challengers = _candidates(game, rules.players, asked)
    duels, code = [], fingerprint(game, rules)
    for challenger in challengers:
        duel = Match.within(_SECONDS_OF_MATCH / len(challengers), rules, challenger, champion)
        doing = f"Choosing strong, {challenger.name} against {champion.name}"
        (result,) = play_matches(game, code, [duel], workers, doing)
        duels.append(_account(duel, fmean(result.leads), game.plays_for_score(rules.players)))
        if result.is_clear_win:
            champion = challenger
    seconds = game.seconds_per_game(replace(rules, lineup=(champion,)))
    match = "No other player could be fielded."
    if duels:
        match = (
            f"In a match on other deals, {'; '.join(duels)}. "
            "Only a lead beyond doubt unseats the favourite."
        )
    players = "1 player" if rules.players == 1 else f"{rules.players} players"
    cost = f"roughly {float(f'{seconds:.1g}'):g} s a game"
    return champion, f"With {players}, strong is {champion.name}, at {cost}. {match}"


def in_place_of(asked: Policy, chosen: Policy, players: int) -> Policy:
    """The chosen player, under the name and with the dials that were asked for."""
    dials = {dial.key: dial.default for dial in own_dials(chosen.source)} | dict(asked.dials)
    if chosen.source == SEARCH_SOURCE or looks_further(chosen):
        dials |= strongest_dials(chosen.source, players, asked.dials["thinking"])
    weights = asked.weights if chosen.source == LEARNED_SOURCE else None
    return Policy(asked.name, chosen.source, dials, weights)


def _candidates(game: Game, players: int, asked: Policy) -> list[Policy]:
    """The favourite first. They play without the mistakes and restrictions that were asked for."""
    found = [learned_policy(game, "learned", asked.weights)]
    if game.can_try_moves_fairly(players):
        thinking = asked.dials["thinking"]
        further = strongest_dials(LEARNED_SOURCE, players, thinking)
        name = f"learned with look={further['look']} and samples={further['samples']}"
        deep = replace(make_policy(game, name, LEARNED_SOURCE, further), weights=asked.weights)
        budget = strongest_dials(SEARCH_SOURCE, players, thinking)
        found = [deep, *found, make_policy(game, "search", SEARCH_SOURCE, budget)]
    own = preset_policy(game, game.default_policy)
    if own.name != "random" and not is_shared(own.source):
        found.append(replace(own, name=f"the game's own '{own.name}'"))
    return found


def _account(duel: Match, lead: float, is_by_score: bool) -> str:
    challenger, champion = duel.table.lineup
    gap = f"{abs(lead):.3g} in mean score"
    if not is_by_score:
        gap = f"{abs(lead) * 100:.0f} points of win share"
    verb = "led" if lead > 0 else "trailed"
    return f"{challenger.name} {verb} {champion.name} by {gap} ({duel.games} deals)"
