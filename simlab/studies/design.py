"""What a study does to one seat, who plays, and the arms that this takes."""

import hashlib
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from simlab.engine.game import Game
from simlab.engine.orders import BAN_SHIFT, RANDOM_BANS, REQUIRED_ONCE
from simlab.engine.setup import MAX_LEARNERS, Policy, Setup
from simlab.experiment.builder import Builder
from simlab.experiment.plan import assignments, setting_of
from simlab.experiment.setups import EVERY_POLICY, NOTHING
from simlab.inputs.quoted_names import text_of
from simlab.inputs.text import fold
from simlab.players.roster import LEARNED_SOURCE, STRONG_SOURCE, preset_policy
from simlab.studies.race import Entry, Race, Stage

#: The name under which a seat with orders plays.
RESTRICTED = "restricted"
ORDINARY, FORBIDDEN, REQUIRED = "ordinary", "forbidden", "required"
GIVEN, REPLACED = "given", "replaced"
#: Of two seats, the other one has the ban.
RIVAL_FORBIDDEN = "forbidden to the rival"
#: Another policy takes the seat; or some policies have the table to themselves.
SEATED, MATCH = "seated", "match"
#: Every seat has random bans among the names; and the same deals with the bans moved.
BANS, MOVED_BANS = "random bans", "moved bans"
#: An interval over four learners is nearly twice as wide as one over eight, once it is corrected
#: for several suspects. And in a compiled game a card stands out long before play is polished.
_QUICK_LEARNERS = {"learners": MAX_LEARNERS, "training": 0.2}
_LONGEST_NAME = 80


class Treatment(NamedTuple):
    how: str
    #: Cards, mechanisms or policies. A control has none.
    names: tuple[str, ...] = ()

    @property
    def control(self) -> "Treatment":
        return NO_GIFT if self.how in (GIVEN, REPLACED) else NO_BAN


TABLE, NO_BAN, NO_GIFT = Treatment(ORDINARY), Treatment(FORBIDDEN), Treatment(GIVEN)
AT_RANDOM = Treatment(SEATED, ("random",))
#: Each with its weight in sharing out the games.
Treatments = Mapping[Treatment, float]


def role_of(stage: str, rules: str, treatment: Treatment) -> dict[str, Any]:
    what = "" if treatment.how in (BANS, MOVED_BANS) else text_of(treatment.names)
    role = {"stage": stage, "rules": rules, "how": treatment.how, "what": what}
    return {key: value for key, value in role.items() if value}


def variant_of(context: Mapping[str, Any]) -> str:
    """Such as `story robin`. Most games have none."""
    return setting_of({key: value for key, value in context.items() if key != "players"})


def name_of(change: Mapping[str, Any]) -> str:
    """What the arms that play with those settings are called."""
    name = assignments(dict(sorted(change.items())))
    return name if len(name) <= _LONGEST_NAME else hashlib.sha256(name.encode()).hexdigest()[:8]


def cast_study_player(builder: Builder) -> None:
    """Unless a policy was named, or a dial of the game's usual one turned."""
    game, part = builder.setups.game, builder.setups.part
    usual = fold(f"policy.{game.default_policy}.")
    is_named = part.policies or any(fold(key).startswith(usual) for key in part.set)
    if game.study_policy and not is_named:
        builder.setups.cast = [game.study_policy]


def study_lineup(
    builder: Builder, context: Mapping[str, Any], policies: Sequence[str] | None, effort: float = 1
) -> tuple[Policy, ...]:
    """Learners train as the effort allows, unless the user has turned that dial."""
    game, part = builder.setups.game, builder.setups.part
    lineup = builder.setup(context, policies=policies).lineup
    are_learned = all(policy.source in (LEARNED_SOURCE, STRONG_SOURCE) for policy in lineup)
    if not are_learned or part.policy or "strong" in map(fold, part.policies):
        return lineup
    dials = {"training": float(effort)}
    if game.compiled:
        dials = _QUICK_LEARNERS | {"training": min(1, _QUICK_LEARNERS["training"] * effort)}
    turned = {key.rpartition(".")[2] for key in map(fold, part.set) if key.startswith("policy.")}
    changes = {f"policy.{EVERY_POLICY}.{dial}": dials[dial] for dial in dials if dial not in turned}
    return builder.setup(context, changes, policies).lineup


def with_subject(setup: Setup) -> Setup:
    """The first policy, among twins that go by another name. A lone player keeps its own."""
    twin = setup.lineup[0]
    subject = replace(twin, name=RESTRICTED) if setup.players > 1 else twin
    return replace(setup, lineup=(subject, *[twin] * (setup.players - 1)))


def with_subject_forbidden(game: Game, setup: Setup, names: Sequence[str]) -> Setup:
    return replace(setup, lineup=(game.forbidding(setup.lineup[0], names), *setup.lineup[1:]))


def with_settings(setup: Setup, settings: Mapping[str, Any]) -> Setup:
    """The others are shared, since a long card list has thousands."""
    return replace(setup, settings=ChainMap(dict(settings), setup.settings))  # type: ignore[arg-type]


@dataclass
class Design:
    """Makes the arms for any treatment, under any change to the rules."""

    builder: Builder
    #: Player counts and variants.
    contexts: list[dict[str, Any]]
    #: Who fills the seats, by player count.
    lineups: dict[int, tuple[Policy, ...]]
    #: Policies that treatments may name, besides the game's own.
    guests: dict[str, Policy] = field(default_factory=dict)
    _made: dict[object, Setup] = field(default_factory=dict)

    @classmethod
    def of(cls, race: Race) -> "Design":
        """With the players as the study's first arms have them: trained, or chosen."""
        builder, study = race.builder, race.study
        # A later builder casts every policy that has played, rivals too.
        setups = builder.setups
        setups.part, setups.cast = study.part, study.part.policies or [setups.game.default_policy]
        cast_study_player(builder)
        arms, lineups = builder.plan.games[study.game].arms, {}
        for cell in reversed(study.cells):
            if cell.role["how"] in (ORDINARY, GIVEN, FORBIDDEN) and "what" not in cell.role:
                lineup = arms[cell.arm].setup.lineup
                is_banned = cell.role["how"] == FORBIDDEN
                lineups[cell.context["players"]] = lineup[-1:] if is_banned else lineup
        contexts = {tuple(cell.context.items()): cell.context for cell in study.cells}
        return cls(builder, sorted(contexts.values(), key=lambda c: c["players"]), lineups)

    @property
    def game(self) -> Game:
        return self.builder.setups.game

    @property
    def counts(self) -> list[int]:
        return sorted(self.lineups)

    def contexts_of(self, players: int, variant: str = "") -> list[dict[str, Any]]:
        own = (context for context in self.contexts if context["players"] == players)
        return [context for context in own if variant in ("", variant_of(context))]

    def setup(self, players: int, change: Mapping[str, Any] = NOTHING, variant: str = "") -> Setup:
        """In the first variant, unless one is named."""
        return self._setup(self.contexts_of(players, variant)[0], change)

    def _setup(self, context: Mapping[str, Any], change: Mapping[str, Any]) -> Setup:
        if (key := (*context.items(), *change.items())) not in self._made:
            self._made[key] = self.builder.setup(context, change)
        return replace(self._made[key], lineup=self.lineups[context["players"]])

    def entries(
        self,
        stage: Stage,
        players: int,
        treatments: Treatments,
        variant: str = "",
        change: Mapping[str, Any] = NOTHING,
        player: Policy | None = None,
        rules: str = "",
    ) -> Iterator[Entry]:
        """`player` takes the usual one's place. The arms are named `rules`, or after the change."""
        contexts = self.contexts_of(players, variant)
        for context in contexts:
            table = self._setup(context, change)
            table = replace(table, lineup=(player,)) if player else table
            for treatment, weight in treatments.items():
                role = role_of(stage.name, rules or name_of(change), treatment)
                setup = self._treated(table, treatment)
                # The controls also log how each card is used.
                detail = treatment in (NO_BAN, NO_GIFT) or treatment.how in (REQUIRED, MATCH)
                factor = round(weight) if treatment.how in (BANS, MOVED_BANS) else 1
                yield Entry(context, role, setup, weight / len(contexts), detail, factor)

    def _treated(self, setup: Setup, treatment: Treatment) -> Setup:
        game, (how, names) = self.game, treatment
        if how == GIVEN:
            return with_settings(setup, game.giving(names))
        if how == REPLACED:
            return with_settings(setup, game.replacing(*names))
        if how in (BANS, MOVED_BANS):
            shift = 1 if game.is_zero_sum(setup) else setup.players
            bans = {RANDOM_BANS.key: text_of(names), BAN_SHIFT.key: shift * (how == MOVED_BANS)}
            return with_settings(setup, bans)
        if how == SEATED:
            rival = self.policy(setup, *names)
            return replace(setup, lineup=(rival, *setup.lineup * (setup.players - 1)))
        if how == MATCH:
            return replace(setup, lineup=tuple(self.policy(setup, name) for name in names))
        if how == ORDINARY:
            return setup
        free = with_subject(setup)
        if how == FORBIDDEN:
            return with_subject_forbidden(game, free, names) if names else free
        subject, *others = free.lineup
        if how == RIVAL_FORBIDDEN:
            return replace(free, lineup=(subject, game.forbidding(others[0], names)))
        subject = replace(subject, dials={**subject.dials, REQUIRED_ONCE.key: text_of(names)})
        return replace(free, lineup=(subject, *others))

    def policy(self, setup: Setup, name: str) -> Policy:
        """A fixed plan that is only a preset of the table's player keeps that player's skill."""
        game, player = self.game, setup.lineup[0]
        if known := {**self.guests, player.name: player}.get(name):
            return known
        rival = preset_policy(game, name)
        if name in game.fixed_plans and rival.source == player.source:
            own = {key: rival.dials[key] for key in game.presets()[name][1] if key in rival.dials}
            return replace(rival, dials={**player.dials, **own})
        return rival
