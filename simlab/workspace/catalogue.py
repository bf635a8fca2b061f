"""What there is to play and to change, read off the declarations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from simlab.adapters.registry import game_names
from simlab.engine.game import Restriction
from simlab.engine.house_rules import Vocabulary
from simlab.engine.settings import Setting, show
from simlab.errors import SimlabError
from simlab.experiment.files import shipped_experiments
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.inputs.text import read_text
from simlab.inputs.toml import parse_toml
from simlab.players.roster import own_dials
from simlab.report.document import Block, Heading, Text, table
from simlab.shell import command_line

_LONG_FAMILIES = (
    "points.",
    "copies.",
    "card.",
    "character.",
    "level.",
    "seat.",
    "expert.",
    "model.",
    "study.",
)


def _described(settings: Sequence[Setting]) -> list[dict[str, Any]]:
    return [
        {
            "key": s.key,
            "default": s.default,
            "allowed": s.allowed,
            "meaning": s.meaning,
            "is_reading": bool(s.readings),
            "plausible": " to ".join(map(show, s.plausible or ())),
        }
        for s in settings
    ]


def _mechanisms(setups: Setups) -> Sequence[Restriction]:
    """Those of a designer's game show only in play."""
    game = setups.game
    if game.restrictions or not game.file:
        return game.restrictions
    try:
        return game.restrictions_in(setups.make({"players": max(game.player_counts)}))
    except SimlabError:  # it has no tags, or a fault that `check` will name
        return ()


def _words(vocabulary: Vocabulary | None) -> dict[str, list[dict[str, str]]]:
    if vocabulary is None:
        return {}
    effects = [
        {
            "name": effect.name,
            "amounts": "{} to {}".format(*effect.amounts) if effect.amounts else "",
            "targets": ", ".join(effect.targets),
            "triggers": _triggers_of(effect.triggers, [word.name for word in vocabulary.triggers]),
            "meaning": effect.in_words("N", "the target"),
        }
        for effect in vocabulary.effects
    ]
    return {
        "triggers": [asdict(word) for word in vocabulary.triggers],
        "effects": effects,
        "targets": [asdict(word) for word in vocabulary.targets],
    }


def _triggers_of(fitting: Sequence[str], known: Sequence[str]) -> str:
    others = [name for name in known if name not in fitting]
    if not fitting or not others:
        return "any"
    return f"not {', '.join(others)}" if len(others) < len(fitting) else ", ".join(fitting)


def _game(name: str, given: Mapping[str, str]) -> dict[str, Any]:
    setups = Setups(Part(game=name, set=dict(given)))
    game, policies = setups.game, []
    explained: dict[Setting, list[str]] = {}
    for policy, (source, preset) in game.presets().items():
        dials = {dial.key: dial.default for dial in own_dials(source)} | dict(preset)
        policies.append({"name": policy, "about": dials.pop("about", ""), "dials": dials})
        for dial in own_dials(source):
            if dial.meaning or dial.plausible:
                explained.setdefault(dial, []).append(policy)
    return {
        "name": game.name,
        "title": game.title,
        "players": list(game.player_counts),
        "default_policy": game.default_policy,
        "policies": policies,
        "settings": _described(
            [*game.settings(setups.components(given)), *game.component_settings]
        ),
        "dials": _described(game.dials),
        "player_dials": [
            {**_described([dial])[0], "policies": owners} for dial, owners in explained.items()
        ],
        "mechanisms": [{"name": r.name, "meaning": r.meaning} for r in _mechanisms(setups)],
        "house_rules": _words(game.vocabulary(setups.components(given))),
    }


def catalogue(game: str | None, given: Mapping[str, str]) -> dict[str, Any]:
    experiments = [
        {"file": name, "question": parse_toml(read_text(path), name).get("question", "")}
        for name, path in shipped_experiments().items()
    ]
    return {
        "games": [_game(name, given) for name in ([game] if game else game_names())],
        "experiments": experiments,
    }


def catalogue_blocks(found: Mapping[str, Any], in_full: bool) -> Iterator[Block]:
    columns = {"Key": "key", "Default": "default", "Allowed": "allowed"}
    columns |= {"Plausible": "plausible", "Meaning": "meaning"}
    for game in found["games"]:
        yield Heading(
            f"{game['name']}: {game['title']}, {', '.join(map(str, game['players']))} players"
        )
        policies = pd.DataFrame(game["policies"])
        dials = policies["dials"].map(
            lambda own: " ".join(f"{key}={value}" for key, value in own.items())
        )
        about = {"Name": "name", "Plays": "about", **({"Its dials": dials} if in_full else {})}
        yield table(
            f"Policies (--policies); the default is {game['default_policy']}", policies, about
        )
        settings = [
            s for s in game["settings"] if in_full or not s["key"].startswith(_LONG_FAMILIES)
        ]
        yield table("Settings (--set KEY=VALUE)", pd.DataFrame(settings, dtype=object), columns)
        if in_full:
            yield table(
                "Dials of every policy (--set policy.NAME.KEY=VALUE)",
                pd.DataFrame(game["dials"], dtype=object),
                columns,
            )
            if game["player_dials"]:
                own = pd.DataFrame(game["player_dials"], dtype=object)
                owners = {"Policies": own["policies"].map(", ".join)}
                yield table("Dials of single policies", own, {**columns, **owners})
            yield table(
                "Mechanisms (simlab restrict)",
                pd.DataFrame(game["mechanisms"]),
                {"Name": "name", "The seat": "meaning"},
            )
            for kind, words in game["house_rules"].items():
                title = f"House rules (WHEN: EFFECT AMOUNT TARGET): {kind}"
                if words:
                    yield table(title, pd.DataFrame(words), {key.title(): key for key in words[0]})
        else:
            more = "For card counts, points, dials and house rules too"
            yield Text(f"{more}: {command_line(['simlab', 'list', game['name']])}", "note")
    if not in_full:
        yield Heading("Ready-made experiments")
        yield table(
            "Play one with: simlab run FILE",
            pd.DataFrame(found["experiments"]),
            {"File": "file", "Question": "question"},
        )
