"""Repeats of a study under other readings, with other stand-ins and with other players."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simlab.engine.settings import show
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder, TooLarge
from simlab.experiment.plan import Study, Variation
from simlab.inputs.text import fold
from simlab.notices import notice
from simlab.stats.profile import profile_of
from simlab.studies.race import REPEATING, Budget, share_time
from simlab.studies.registry import load_study
from simlab.studies.robust.choosing import is_chosen, refuse_unknown
from simlab.studies.robust.ranges import ranges_of

#: An assumption's key, its value in words, and the fields of `Builder` that it sets.
Change = tuple[str, str, dict[str, Any]]
#: On one core, for the repeat with each tier of players.
_SECONDS_PER_TIER = 120
POLICIES = "policies"


def build_variations(builder: Builder, study: Study) -> list[Variation]:
    """The first is the unchanged repeat."""
    options, kind = study.part.robust, load_study(study.kind)
    arms = builder.plan.games[study.game].arms
    setups = [arms[cell.arm].setup for cell in study.cells]
    known = [*_readings(builder, setups), *_policies(builder, study)]
    stand_ins = _stand_in_kinds(builder, setups)
    keys = [*(key for key, _, _ in known), *(f"components.{name}" for name in stand_ins)]
    ranges = ranges_of(builder.setups, study, setups)
    refuse_unknown(options.only, [*keys, *(found.key for found in ranges)])
    stand_ins = [name for name in stand_ins if is_chosen(f"components.{name}", options.only)]
    changes = [
        ("", "", {}),
        *(change for change in known if is_chosen(change[0], options.only)),
        *_generated(builder, stand_ins, setups, options.generated_sets),
    ]
    # Arms that an assumption cannot touch are shared with the unchanged repeat.
    played: dict[tuple[str, int, bool], int] = {}
    fresh = replace(builder, first_deal=REPEATING.first_deal, played=played)
    variations = []
    for key, value, fields in changes:
        varied = replace(fresh, label={key: value} if key else {"deals": "fresh"}, **fields)
        arms_before = len(arms)
        try:
            cells = kind.arms(varied)
            if kind.check_repeat:
                kind.check_repeat(study, key, setups, [arms[cell.arm].setup for cell in cells])
            if key == POLICIES and value in profile_of(study.game).tiers:
                most = max(arms[cell.arm].games for cell in study.cells)
                share_time(varied, cells, Budget(_SECONDS_PER_TIER, most))
            variations.append(Variation(key, value, cells))
        except TooLarge:
            raise
        except SimlabError as error:
            del arms[arms_before:]
            for identity in [known for known, index in played.items() if index >= arms_before]:
                del played[identity]
            variations.append(Variation(key, value, [], skipped=str(error)))
    return variations


def _readings(builder: Builder, setups: list[Setup]) -> Iterator[Change]:
    under_study = set(map(fold, builder.setups.part.varied_settings))
    in_force = {key: value for setup in setups for key, value in setup.settings.items()}
    for setting in builder.setups.game.settings(builder.setups.components(builder.setups.part.set)):
        if setting.readings and setting.key in in_force and fold(setting.key) not in under_study:
            for value in (setting.default, *setting.readings):
                if value != in_force[setting.key]:
                    yield setting.key, show(value), {"changes": {setting.key: value}}


def _policies(builder: Builder, study: Study) -> Iterator[Change]:
    """Other players, or the same ones less careful where the policies are the question."""
    game, cast = builder.setups.game, builder.setups.cast
    if len(set(cast)) == 1 and not load_study(study.kind).chooses_policies:
        for name in dict.fromkeys((game.default_policy, *game.other_policies)):
            if fold(name) != fold(cast[0]):
                yield POLICIES, name, {"policies": [name]}
    else:
        for dial in game.dials:
            for value in dial.readings:
                key = f"policy.all.{dial.key}"
                yield key, show(value), {"changes": {key: value}}


def _stand_in_kinds(builder: Builder, setups: list[Setup]) -> list[str]:
    """What the designer supplied is no assumption, and is left alone."""
    supplied = {
        key.split(".")[0]
        for setup in setups
        for key, source in setup.components.items()
        if source.origin == "supplied"
    }
    supplied |= {"deck"} if "recipes" in supplied else set()
    return [kind for kind in builder.setups.game.generated if kind not in supplied]


def _generated(
    builder: Builder, kinds: list[str], setups: list[Setup], sets: int
) -> Iterator[Change]:
    components = {key: source for setup in setups for key, source in setup.components.items()}
    if kinds and sets:
        notice(f"Generating {sets} other sets of: {', '.join(kinds)}.")
    for kind in kinds:
        for number in range(1, sets + 1):
            generated = builder.setups.game.generate(kind, number, components)
            yield f"components.{kind}", f"generated set {number}", {"generated": generated}
