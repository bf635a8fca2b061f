"""Checks a policy or a game by playing a few games with it."""

import re
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from simlab.adapters.registry import NoGame, find_game, plug_ins
from simlab.engine.game import Engine, PolicyFailure
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.inputs.text import fold, read_text
from simlab.notices import notice, silenced
from simlab.workspace.game_check import check_own_game
from simlab.workspace.game_files import Given, HasFiles

_TRIAL_GAMES = 20
_CLASS, _FUNCTION = re.compile(r"^class ", re.MULTILINE), re.compile(r"^def ", re.MULTILINE)


def check_code(path: Path, given: Given) -> list[str]:
    text = read_text(path)
    if _may_be_a_game(text):
        try:
            return check_own_game(str(path), given)
        except NoGame:
            if not _FUNCTION.search(text):
                raise
    games = list(plug_ins(HasFiles))
    named = [name for name in games if fold(name) in text or name in path.resolve().parts]
    lines, failures = [], []
    for name in named or games:
        notice(f"Trying it as a policy of {name}.")
        try:
            with nullcontext() if named else silenced():  # it is bound to misfit the other games
                lines += _policy_trial(path, name, given)
        except PolicyFailure as failure:
            failures.append(f"In {name}: {failure.explanation}")
    if not lines:
        raise SimlabError(" ".join(failures))
    return lines


def _may_be_a_game(text: str) -> bool:
    """A game may get its class from another file, and so name no base class of simlab's."""
    return bool(_CLASS.search(text)) or not _FUNCTION.search(text)


def _policy_trial(path: Path, game: str, given: Given) -> list[str]:
    # The code of the game's `random`, without the dials that its preset turns.
    indifferent = {"random": find_game(game).presets()["random"][0]}

    def play(policy: str, settings: Given) -> tuple[Setup, Engine, list[Any]]:
        setups = Setups(Part(game=game, policies=[policy], set=dict(settings)), indifferent)
        engine = setups.game.engine(setup := setups.make(setups.contexts([2])[0]))
        seats = engine.play(0, range(_TRIAL_GAMES), False)["players"]
        return setup, engine, [own.tolist() for own in seats.values() if hasattr(own, "tolist")]

    setup, engine, results = play(str(path), given)
    how = "compiled" if engine.compiled else "interpreted"
    dials = ", ".join(f"{key}={value}" for key, value in setup.lineup[0].dials.items())
    lines = [
        f"{path} is a valid policy for {game}: it played {_TRIAL_GAMES} games, {how}.",
        f"Its dials: {dials}",
    ]
    rules = {key: value for key, value in given.items() if not fold(key).startswith("policy.")}
    if results == play("random", rules)[2]:
        lines.append(
            "Warning: it played just as a policy that values all options alike, so it chooses at "
            'random. Actions are not text: write Action.MOVE, not "move".'
        )
    return lines
