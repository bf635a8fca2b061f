"""The settings and dials that a study assumes, and the range over which each may lie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from simlab.engine.game import Game
from simlab.engine.settings import Setting, is_number
from simlab.engine.setup import Policy, Setup
from simlab.errors import SimlabError, unknown
from simlab.experiment.plan import Study
from simlab.experiment.setups import EVERY_POLICY, Setups
from simlab.inputs.text import fold
from simlab.players.roster import dials_of
from simlab.studies.registry import load_study

_EVERYONES = f"policy.{EVERY_POLICY}."


@dataclass(frozen=True)
class Range:
    #: Under the key that --set takes, with the study's own value as its default.
    setting: Setting
    #: If a dial differs between the policies: whose values these are. The rest move in proportion.
    reference: str = ""
    is_typed: bool = False
    #: The study itself sets it, or asks about it.
    is_studied: bool = False

    @property
    def key(self) -> str:
        return self.setting.key


def dial_in(key: str) -> tuple[str, str] | None:
    """The policy's name, or `all`, and the dial. None for a setting."""
    who, _, dial = key.removeprefix("policy.").rpartition(".")
    return (who, dial) if key.startswith("policy.") else None


def ranges_of(setups: Setups, study: Study, played: Sequence[Setup]) -> list[Range]:
    """Those that the user typed, then everyone's dials, the settings, and each policy's dials."""
    subject = load_study(study.kind).subject_name
    seated = [policy for setup in played for policy in setup.lineup]
    policies: dict[str, Policy] = {}
    for policy in [policy for policy in seated if policy.name != subject] or seated:
        policies.setdefault(policy.name, policy)  # a comparison's baseline comes first
    shared = [*_dials(setups, EVERY_POLICY, list(policies.values())), *_settings(setups, played)]
    own = [found for name, policy in policies.items() for found in _dials(setups, name, [policy])]
    known = {fold(found.key): found for found in (*shared, *own)}
    typed = _typed(study, known, next(iter(policies)) if len(policies) == 1 else "")
    # Where like plays like, no finding is about one policy.
    if any(len({p.name for p in setup.lineup} - {subject}) > 1 for setup in played):
        shared += [_following(found, typed) for found in own]
    declared = (found for found in shared if found.setting.plausible and found.key not in typed)
    return [*typed.values(), *declared]


def _settings(setups: Setups, played: Sequence[Setup]) -> Iterator[Range]:
    given = {fold(key): value for key, value in setups.part.set.items()}
    varied = set(map(fold, setups.part.varied_settings))
    for setting in setups.game.settings(setups.components(setups.part.set)):
        if is_number(setting.default):
            key = fold(setting.key)
            own = setting.parse(given[key]) if key in given else setting.default
            is_set = any(setup.settings.get(setting.key, own) != own for setup in played)
            yield Range(replace(setting, default=own), is_studied=is_set or key in varied)


def _dials(setups: Setups, who: str, policies: Sequence[Policy]) -> Iterator[Range]:
    holders: dict[str, list[tuple[Policy, Setting]]] = {}
    for policy in policies:
        for dial in dials_of(policy.source, setups.game.dials):
            if is_number(dial.default):
                holders.setdefault(dial.key, []).append((policy, dial))
    varied = set(map(fold, setups.part.varied_settings))
    for name, own in holders.items():
        policy, dial = min(own, key=lambda pair: _oddness(*pair))
        differ = len({holder.dials[name] for holder, _ in own}) > 1
        keys = [_EVERYONES + name, *(f"policy.{holder.name}.{name}" for holder, _ in own)]
        yield Range(
            replace(dial.with_default(policy.dials[name]), key=f"policy.{who}.{name}"),
            policy.name if differ else "",
            is_studied=not varied.isdisjoint(map(fold, keys)),
        )


def _oddness(policy: Policy, dial: Setting) -> tuple[bool, bool, float]:
    """Values are quoted for the most usual policy. Nothing can be in proportion to a 0."""
    value = policy.dials[dial.key]
    return dial.plausible is None, value == 0, abs(value - dial.default)


def _typed(study: Study, known: dict[str, Range], only_policy: str) -> dict[str, Range]:
    typed = {}
    for key, ends in study.part.robust.ranges.items():
        bare = key.removeprefix(fold(f"policy.{only_policy}."))
        found = known.get(bare) or known.get(_EVERYONES + bare)
        if found is None:
            keys = [one.key for one in known.values()]
            raise unknown("number to vary", key, keys, "`simlab list GAME` shows the settings.")
        if found.key in typed:
            raise SimlabError(f"The range of {found.key} is given twice.")
        low, high = (found.setting.parse(end) for end in ends)
        setting = replace(found.setting, plausible=(low, high))  # type: ignore[arg-type]
        typed[found.key] = replace(found, setting=setting, is_typed=True)
    return typed


def _following(own: Range, typed: dict[str, Range]) -> Range:
    """A range that is typed for everyone holds for each policy too."""
    everyones = typed.get(_EVERYONES + own.key.rpartition(".")[2])
    if everyones is None:
        return own
    setting = everyones.setting.with_default(own.setting.default)
    return replace(own, setting=replace(setting, key=own.key))


def moved(game: Game, setup: Setup, key: str, start: float, number: float) -> Setup:
    """With that key moved from `start` to `number`, wherever that can touch the games."""
    idle = game.idle_assumptions(setup)
    if (named := dial_in(key)) is None:
        if key in idle or key not in setup.settings:
            return setup
        return game.complete(replace(setup, settings={**setup.settings, key: number}))
    who, name = named

    def turned(policy: Policy) -> Policy:
        dial = {dial.key: dial for dial in dials_of(policy.source, game.dials)}.get(name)
        if not dial or who not in (EVERY_POLICY, policy.name):
            return policy
        if f"policy.{policy.name}.{name}" in idle:
            return policy
        value = dial.in_step(policy.dials[name], start, number)
        return replace(policy, dials={**policy.dials, name: value})

    return replace(setup, lineup=tuple(map(turned, setup.lineup)))
