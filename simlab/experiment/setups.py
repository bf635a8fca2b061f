"""Resolves names, paths and settings into checked set-ups."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from types import MappingProxyType
from typing import Any

from simlab.adapters.registry import find_game, usual_player_counts
from simlab.engine.game import Components
from simlab.engine.policy_file import read_policy
from simlab.engine.settings import Setting, find_setting, resolve
from simlab.engine.setup import Policy, Setup, Source
from simlab.errors import SimlabError, unknown
from simlab.experiment.model import Part
from simlab.inputs.name_lists import rejoined
from simlab.inputs.text import fold
from simlab.links.aliases import aliased
from simlab.players.roster import dials_of

MAX_POLICIES = 12
EVERY_POLICY = "all"
Given = Mapping[str, Any]
NOTHING: Given = MappingProxyType({})


def layered(*layers: Given) -> dict[str, Any]:
    """Later layers win, in any spelling, and their `policy.all` over an earlier policy's name."""
    found: dict[str, tuple[str, Any]] = {}  # errors must quote the spelling that was typed
    for layer in layers:
        for key in map(fold, layer):
            if key.startswith(f"policy.{EVERY_POLICY}."):
                dial = f".{key.rpartition('.')[2]}"
                found = {
                    k: v
                    for k, v in found.items()
                    if not (k.startswith("policy.") and k.endswith(dial))
                }
        found |= {fold(key): (key, value) for key, value in layer.items()}
    return dict(found.values())


class Setups:
    """Makes the set-ups of one part of an experiment."""

    def __init__(
        self,
        part: Part,
        functions: Mapping[str, Source] | None = None,
        stored: Components = NOTHING,
    ) -> None:
        """`functions` are policies that were handed over as Python functions.

        `stored` are a run's components, to be used in place of the game's own files.
        """
        self._stored = stored
        self.part = part
        self.game = find_game(part.game)
        self._presets = {
            **self.game.presets(),
            **{n: (s, {}) for n, s in (functions or {}).items()},
        }
        self._loaded: dict[tuple[tuple[str, str], ...], dict[str, Source]] = {}
        for count in part.players:
            if count not in self.game.possible_player_counts:
                allowed = ", ".join(map(str, self.game.possible_player_counts))
                raise SimlabError(f"{self.game.title} is for {allowed} players, not {count}.")
        named = rejoined(part.policies, [*part.policy, *self._presets])
        if named != part.policies:
            self.part = part.model_copy(update={"policies": named})
        if len(named) > MAX_POLICIES:
            raise SimlabError(f"At most {MAX_POLICIES} policies can play in one study.")
        #: The policies that take part. A study that chooses its own sets this.
        self.cast: Sequence[str] = named or [self.game.default_policy]

    def contexts(
        self, player_counts: Sequence[int], varied: Given = NOTHING
    ) -> list[dict[str, Any]]:
        """Each player count with each variant, such as a story, that is not set or `varied`."""
        given = {fold(key): value for key, value in self.part.set.items()}
        counts = self.part.players or usual_player_counts(self.game) or player_counts
        axes: dict[str, Sequence[Any]] = {"players": sorted(set(counts))}
        for key, values in self.game.variants(self.components(self.part.set)).items():
            if key not in map(fold, varied):
                axes[key] = [self.setting(key).parse(given[key])] if key in given else values
        return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]

    def make(
        self,
        context: Given,
        changes: Given = NOTHING,
        policies: Sequence[str] | None = None,
        generated: Components = NOTHING,
    ) -> Setup:
        variant = {key: value for key, value in context.items() if key != "players"}
        given = layered(self.part.set, variant, changes)
        components = {**self.components(given), **generated}
        plain = {
            k: v for k, v in given.items() if not fold(k).startswith(("policy.", "components."))
        }
        settings = self.game.settings(components)
        for key in plain:
            find_setting(key, [*settings, *self.game.component_settings])
        lineup = self._lineup(policies or self.cast, given)
        values = resolve(settings, plain)
        setup = Setup(
            self.game.name, context["players"], values, components, lineup, self.game.file
        )
        return self.game.complete(setup)

    def components(self, given: Given) -> dict[str, Source]:
        paths = {
            find_setting(key, self.game.component_settings).key.split(".", 1)[1]: str(value)
            for key, value in given.items()
            if fold(key).startswith("components.")
        }
        cache_key = tuple(sorted((key, path) for key, path in paths.items() if path))
        if cache_key not in self._loaded:
            named = {key: Path(aliased(path)) for key, path in cache_key}
            stored = {key: file for key, file in self._stored.items() if key not in named}
            self._loaded[cache_key] = {**self.game.load_components(named), **stored}
        return self._loaded[cache_key]

    def card_names(self) -> list[str]:
        """As settings spell them."""
        keys = (setting.key for setting in self.game.settings(self.components(self.part.set)))
        return [key.removeprefix("copies.") for key in keys if key.startswith("copies.")]

    def setting(self, key: str) -> Setting:
        """The declaration behind any key that `--set` takes."""
        if fold(key).startswith("policy."):
            name, dial = self._split_dial_key(key)
            policy = self._base(self.cast[0] if name == EVERY_POLICY else name)
            found = find_setting(dial, self._dials(policy[1]), f"dial of the policy '{policy[0]}'")
            default = found.parse(policy[2].get(found.key, found.default))
            label = name if name == EVERY_POLICY else policy[0]
            return Setting(
                f"policy.{label}.{found.key}", default, found.meaning, found.low, found.high
            )
        settings = self.game.settings(self.components(self.part.set))
        return find_setting(key, [*settings, *self.game.component_settings])

    def _lineup(self, names: Sequence[str], given: Given) -> tuple[Policy, ...]:
        policies = [self._policy(name, given) for name in names]
        for policy in policies:
            if any(other.name == policy.name and other != policy for other in policies):
                raise SimlabError(f"Two different policies are called '{policy.name}'. Rename one.")
        return tuple(policies)

    def _policy(self, name: str, given: Given) -> Policy:
        label, source, dials = self._base(name)
        turned = [
            (*self._split_dial_key(k), v) for k, v in given.items() if fold(k).startswith("policy.")
        ]
        for wanted in (EVERY_POLICY, name):
            dials = {**dials, **{dial: value for who, dial, value in turned if who == wanted}}
        what = f"dial of the policy '{label}'"
        return Policy(label, source, resolve(self._dials(source), dials, what))

    def _dials(self, source: Source) -> list[Setting]:
        return dials_of(source, self.game.dials)

    def _split_dial_key(self, key: str) -> tuple[str, str]:
        name, _, dial = key.split(".", 1)[1].rpartition(".")
        playing = {fold(self._base(member)[0]): member for member in self.cast}
        if fold(name) == EVERY_POLICY:
            return EVERY_POLICY, dial
        if fold(name) not in playing:
            raise SimlabError(
                f"'{key}' must read policy.NAME.DIAL, where NAME is {EVERY_POLICY} or a policy "
                f"that plays: {', '.join(self._base(member)[0] for member in self.cast)}."
            )
        return playing[fold(name)], dial

    def _base(self, name: str, depth: int = 0) -> tuple[str, Source, dict[str, Any]]:
        """A policy's name as results show it, its file, and the dials that its definition sets."""
        if name.endswith(".py"):
            return Path(name).stem, read_policy(Path(name), self.game.name), {}
        for label, definition in self.part.policy.items():
            if fold(label) == fold(name) and depth <= len(self.part.policy):
                dials: dict[str, Any] = {}
                if definition.file:
                    source = read_policy(Path(definition.file), self.game.name)
                else:
                    _, source, dials = self._base(str(definition.like), depth + 1)
                return label, source, {**dials, **(definition.model_extra or {})}
        for label, (source, preset) in self._presets.items():
            if fold(label) == fold(name):
                return label, source, {k: v for k, v in preset.items() if k != "about"}
        known = [*self._presets, *(self.part.policy if depth == 0 else ())]
        raise unknown("policy", name, known, "A policy file is named by its path, ending in .py.")
