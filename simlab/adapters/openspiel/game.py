"""Works out what one of OpenSpiel's games offers, and presents it to the runner and the studies."""

import random
from functools import cache
from pathlib import Path
from typing import Any

from simlab.adapters.openspiel import rules
from simlab.adapters.openspiel.loading import library, load, quietly, tidied
from simlab.adapters.openspiel.rules import OpenSpielRules
from simlab.adapters.plain.adapter import MAX_PLAYERS, PlainGame
from simlab.engine.digest import code_digest
from simlab.engine.settings import Setting
from simlab.engine.setup import Setup, Source
from simlab.engine.turn_game import Chance
from simlab.errors import SimlabError
from simlab.inputs.text import read_text
from simlab.players.roster import SEARCH_SOURCE

#: The component that holds the game's name and parameters, as they were asked for.
SPEC = "openspiel"
_DIGEST = code_digest("players", "adapters/compiled", "adapters/plain", "adapters/openspiel")
_PLAYERS_PARAMETERS = ("players", "num_players")
_TRIAL_GAMES, _TRIAL_MOVES = 3, 60


class OpenSpielGame(PlainGame):
    def __init__(self, spec: str) -> None:
        self._game = load(spec)
        self._rules, self._no_redraw = _rules_of(spec)
        name = f"openspiel-{spec.partition('(')[0].lower().replace('_', '-')}"
        path = Path(rules.__file__)
        code = Source(path.name, read_text(path), "built-in")
        super().__init__(self._rules, name, code, False, {SPEC: Source(spec, spec, "supplied")})
        self.title = f"OpenSpiel's {self._game.get_type().short_name}"
        #: Played unless others are asked for.
        self.usual_players = self._game.num_players()
        self.caveats = (*PlainGame.caveats, _who_wins(self._rules, self._game))

    @property
    def rules_digest(self) -> str:
        return f"{_DIGEST[:8]}{library().__version__}"

    def complete(self, setup: Setup) -> Setup:
        game = self._rules.game_for(setup.players, setup.settings)
        if game.num_players() != setup.players or _nature(game) != _nature(self._game):
            raise SimlabError(
                f"These settings make {self.title} another kind of game. Give them with its name "
                f'instead, as in "openspiel:{game}".'
            )
        searching = [policy.name for policy in setup.lineup if policy.source == SEARCH_SOURCE]
        if searching and not self.can_redraw:
            raise SimlabError(
                f"'{searching[0]}' tries moves on a copy of the game in which all that is hidden "
                f"is redrawn, and {self.title} cannot be redrawn: {self._no_redraw}. `learned` "
                "and `strong` play from the view alone."
            )
        return super().complete(setup)


@cache
def open_spiel_game(spec: str) -> OpenSpielGame:
    return OpenSpielGame(tidied(spec))


def _rules_of(spec: str) -> tuple[type[OpenSpielRules], str]:
    """Also why it cannot be redrawn, if so."""
    game = load(spec)
    kind, is_open = game.get_type(), _is_open(game)
    if game.num_players() > MAX_PLAYERS:
        raise SimlabError(f"{spec} has {game.num_players()} players; the limit is {MAX_PLAYERS}.")
    counting = next((k for k in _PLAYERS_PARAMETERS if k in kind.parameter_specification), "")
    counts = range(max(kind.min_num_players, 1), min(kind.max_num_players, MAX_PLAYERS) + 1)
    members: dict[str, Any] = {
        "spec": spec,
        "players_parameter": counting,
        "player_counts": sorted({game.num_players(), *(counts if counting else ())}),
        "max_moves": game.max_game_length() + 1,
        "settings": [
            Setting(rules.PREFIX + key, value, f"OpenSpiel's parameter {key}.")
            for key, value in game.get_parameters().items()
            if key != counting and isinstance(value, int | float | str)
        ],
        "text_method": _sight(kind, "string", is_open),
        "tensor_method": _sight(kind, "tensor", is_open),
        "open_information": is_open,
        "can_all_lose": _is_one_side(game) and not _is_for_points(game),
    }
    if members["tensor_method"]:
        members["features"] = rules.features
    if _is_one_side(game) and game.num_players() > 1:
        members["side"] = rules.side
    if _is_for_points(game):
        members |= {"plays_for": "score", "scores": rules.scores}
        # Returns that are 0 until the end show no lead.
        members["scores_only_at_end"] = kind.reward_model != library().GameType.RewardModel.REWARDS
    fault = "" if is_open else _fault_in_redraws(type("Trial", (OpenSpielRules,), members))
    if not (is_open or fault):
        members["redraw"] = rules.redraw
    return type("Rules", (OpenSpielRules,), members), fault


def _sight(kind: Any, form: str, is_open: bool) -> str:
    """An information state holds all that a seat has seen, for which an open game has no use."""
    methods = [f"information_state_{form}", f"observation_{form}"]
    if is_open:
        methods.reverse()
    return next((method for method in methods if getattr(kind, f"provides_{method}")), "")


def _is_open(game: Any) -> bool:
    return game.get_type().information == library().GameType.Information.PERFECT_INFORMATION


def _is_one_side(game: Any) -> bool:
    is_shared = game.get_type().utility == library().GameType.Utility.IDENTICAL
    return is_shared or game.num_players() == 1


def _is_for_points(game: Any) -> bool:
    """Returns of at most 1 either way say only who has won."""
    return game.min_utility() < -1 or game.max_utility() > 1


def _nature(game: Any) -> tuple[bool, ...]:
    return _is_open(game), _is_for_points(game), _is_one_side(game) and not _is_for_points(game)


def _who_wins(found: type[OpenSpielRules], game: Any) -> str:
    if found.can_all_lose:
        return "A game counts as won if OpenSpiel's return is above 0."
    if _is_one_side(game):
        return "Every finished game counts as won: go by the score, which is OpenSpiel's return."
    return "The seats with the highest of OpenSpiel's returns share the win."


def _fault_in_redraws(trial: type[OpenSpielRules]) -> str:
    """Tries OpenSpiel's resampling, which some games lack and others have only in part."""
    defaults = {setting.key: setting.default for setting in trial.settings}
    for deal in range(_TRIAL_GAMES):
        game = trial(load(trial.spec).num_players(), defaults, Chance(0, deal))
        picks = random.Random(deal)
        for move in range(_TRIAL_MOVES):
            if game.winners() is not None:
                break
            try:
                with quietly():
                    fault = _fault_in_redraw(game, move)
            except RuntimeError as error:
                lacks_it = "not implemented" in str(error)
                return (
                    f"OpenSpiel's resample_from_infostate {'lacks' if lacks_it else 'fails in'} it"
                )
            if fault:
                return f"OpenSpiel's resample_from_infostate {fault}"
            game.play(picks.choice(game.options()))
    return ""


def _fault_in_redraw(game: OpenSpielRules, key: int) -> str:
    real, seat = game.position.state, game.seat_to_move()
    known = game.view(seat), game.options()
    first, again = (real.resample_from_infostate(seat, random.Random(key).random) for _ in range(2))
    game.position.state = first
    is_known_kept = first.current_player() == seat and (game.view(seat), game.options()) == known
    game.position.state = real
    if not is_known_kept:
        return "changes what the player knows"
    return "" if str(first) == str(again) else "draws chance of its own"
