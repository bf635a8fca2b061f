"""Searches a cure for each problem in turn, with the earlier ones in place, and proves them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simlab.engine.game import PolicyFailure
from simlab.errors import SimlabError
from simlab.notices import notice
from simlab.studies.common.stages import Stages
from simlab.studies.review.budget import DOSING, PROBING, PROVING, Stage
from simlab.studies.review.cases import sitting_for
from simlab.studies.review.checks.skill import AT_RANDOM, plays_at_random
from simlab.studies.review.host import AS_IT_IS, Booking, Host
from simlab.studies.review.levers import levers_for
from simlab.studies.review.players import adapted, rival_policy
from simlab.studies.review.probe import Dose, Lever, Probe, Reading
from simlab.studies.review.sitting import TABLE, TWIN

MENDED = "mended"
_FINALISTS = 2
#: In margins. Any problem smaller than this is gone, so the milder dose is the better.
_GONE = 0.5
#: In margins: what each stronger dose, and each less fitting lever, must gain to be preferred.
_PRICE_OF_A_DOSE, _PRICE_OF_A_LEVER = 0.1, 0.05
#: A cure is worth proving if it seems to leave no more than this share of the problem.
_MOST_LEFT = 0.75
_GAMES_OF_REHEARSAL = 10
_SIDE_EFFECTS = {TABLE: 2, TWIN: 0.5, AT_RANDOM: 0.5}


@dataclass
class Cure:
    """As the run stores it."""

    #: Its place among the review's probes.
    probe: int
    #: Each dose that was played: its stage, the name of its sitting, and its words.
    tried: list[tuple[str, str, str]] = field(default_factory=list)
    change: dict[str, Any] = field(default_factory=dict)
    words: str = ""
    #: False if nothing seemed to help. An earlier cure may do so, and then it has no change.
    is_hopeful: bool = False


@dataclass
class _Search:
    stages: Stages
    host: Host
    probe: Probe
    cure: Cure
    #: The cures so far at its player count.
    earlier: dict[str, Any]
    share: float

    def find(self, before: Reading) -> None:
        probe, host = self.probe, self.host
        setup = host.setup(host.contexts_of(probe.players, probe.variant)[0], self.earlier)
        offered = levers_for(probe, host.builder.setups.game, setup, self.stages.writer.folder)
        levers = [own for lever in offered if (own := list(filter(self._is_playable, lever)))]
        if len(levers) > _FINALISTS:
            levers = self._likeliest(levers, before)
        priced = [
            (_PRICE_OF_A_LEVER * place + _PRICE_OF_A_DOSE * (1 + strength), dose)
            for place, lever in enumerate(levers)
            for strength, dose in enumerate(lever)
        ]
        priced += [(0, AS_IT_IS)] if self.earlier else []
        if not priced:
            return
        readings = self._play(DOSING, [dose for _, dose in priced])
        (_, dose), after = min(
            zip(priced, readings, strict=True), key=lambda pair: pair[0][0] + _trouble(pair[1])
        )
        seems_to_help = after.worst.value <= max(_MOST_LEFT * before.worst.value, 0)
        seems_to_help &= not after.overdone
        if after.worst.value >= after.margin and probe.needs_adapting and levers:
            dose, seems_to_help = levers[0][-1], True
        if seems_to_help:
            self.cure.change, self.cure.words = dict(dose.change), dose.words
            self.cure.is_hopeful = True

    def _likeliest(self, levers: Sequence[Lever], before: Reading) -> list[Lever]:
        """Going too far shows that a lever works, so it costs a lever little here."""
        readings = self._play(PROBING, [lever[-1] for lever in levers])
        left = [
            max(0, one.effect.value) / before.margin + _GONE * bool(one.overdone)
            for one in readings
        ]
        ranked = sorted(range(len(levers)), key=lambda at: left[at] + _PRICE_OF_A_LEVER * at)
        return [levers[at] for at in sorted(ranked[:_FINALISTS])]

    def _play(self, stage: Stage, doses: Sequence[Dose]) -> list[Reading]:
        probe = self.probe
        names = [f"{self.cure.probe}: {dose.words or 'no further change'}" for dose in doses]
        rules = [Dose({**self.earlier, **d.change}, n) for d, n in zip(doses, names, strict=True)]
        bookings = [Booking(probe.players, probe.trials(), own, probe.variant) for own in rules]
        self.host.book(stage, bookings, self.share)
        scope = self.stages.play(self.stages.study.cells)
        self.cure.tried += [(stage.name, n, d.words) for d, n in zip(doses, names, strict=True)]
        return [probe.read_under_a_cure(sitting_for(scope, probe, stage, name)) for name in names]

    def _is_playable(self, dose: Dose) -> bool:
        """A designer's code need not survive every value that its settings allow."""
        host, game = self.host, self.host.builder.setups.game
        try:
            for context in host.contexts_of(self.probe.players):
                setup = host.setup(context, {**self.earlier, **dose.change})
            at_random = replace(setup, lineup=(rival_policy(host.builder, setup, AT_RANDOM.name),))
            game.engine(at_random).play(0, range(_GAMES_OF_REHEARSAL), False)
        except (SimlabError, PolicyFailure):
            return False
        return True


def _trouble(reading: Reading) -> float:
    """In margins."""
    return max(_GONE, reading.worst.value / reading.margin) + (100 if reading.overdone else 0)


def search_cures(
    stages: Stages, host: Host, problems: dict[int, tuple[Probe, Reading]]
) -> list[Cure]:
    cures: list[Cure] = []
    mended: dict[int, dict[str, Any]] = {}
    for place, (probe, before) in problems.items():
        notice(f"Looking for a cure: {before.problem}.")
        earlier = mended.setdefault(probe.players, {})
        cures.append(cure := Cure(place))
        _Search(stages, host, probe, cure, dict(earlier), 1 / len(problems)).find(before)
        earlier |= cure.change
    mended = {players: change for players, change in mended.items() if change}
    hopeful = [problems[cure.probe][0] for cure in cures if cure.is_hopeful]
    if mended:
        notice("Trying the cures on fresh deals.")
        _prove(stages, host, mended, hopeful)
    return cures


def _prove(
    stages: Stages, host: Host, mended: dict[int, dict[str, Any]], probes: Sequence[Probe]
) -> None:
    """The same players play the game as it is, so that side effects can be seen."""
    bookings = []
    for players, change in mended.items():
        context, rules = host.contexts_of(players)[0], Dose(change, MENDED)
        before = host.setup(context, {})
        host.players[players] = adapted(stages, before, host.setup(context, change))
        watched = {TABLE: _SIDE_EFFECTS[TABLE]} if plays_at_random(before) else _SIDE_EFFECTS
        bookings += [Booking(players, watched), Booking(players, watched, rules)]
        own = (probe for probe in probes if probe.players == players)
        bookings += [Booking(players, probe.trials(), rules, probe.variant) for probe in own]
    host.book(PROVING, bookings)
    stages.play(stages.study.cells)
