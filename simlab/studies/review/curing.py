"""Searches a cure for each problem in turn, with the earlier ones in place, and proves them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

from simlab.engine.game import PolicyFailure
from simlab.errors import SimlabError
from simlab.notices import notice
from simlab.runner.fielding import trained_for
from simlab.studies.common.stages import Stages
from simlab.studies.review.budget import CHOOSING, DOSING, PROBING, PROVING, Stage
from simlab.studies.review.cases import Case, sitting_for
from simlab.studies.review.checks.skill import AT_RANDOM, plays_at_random
from simlab.studies.review.host import AS_IT_IS, Booking, Host
from simlab.studies.review.levers import levers_for
from simlab.studies.review.players import rival_policy
from simlab.studies.review.probe import Dose, Lever, Probe, Reading
from simlab.studies.review.sitting import TABLE, TWIN

MENDED = "mended"
_LEVERS_KEPT, _DOSES_KEPT = 2, 3
#: A lever may remove an effect if the interval with this chance of missing reaches 0.
_DOUBT = 0.3
#: In margins. Any problem smaller than this is gone, so the milder dose is the better.
_GONE = 0.5
#: In margins: what each stronger dose, and each less fitting lever, must gain to be preferred.
_PRICE_OF_A_DOSE, _PRICE_OF_A_LEVER = 0.1, 0.05
#: A cure is worth proving if it seems to leave no more than this share of the problem.
_MOST_LEFT = 0.75
_GAMES_OF_REHEARSAL = 10
_SIDE_EFFECTS = {TABLE: 2, TWIN: 0.5, AT_RANDOM: 0.5}
Priced = tuple[float, Dose]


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
    case: Case
    cure: Cure
    #: The cures so far at its player count.
    earlier: dict[str, Any]
    share: float

    @property
    def probe(self) -> Probe:
        return self.case.probe

    def find(self) -> Dose | None:
        probe, host, folder = self.probe, self.host, self.stages.writer.folder
        setup = host.setup(host.contexts_of(probe.players, probe.variant)[0], self.earlier)
        offered = levers_for(probe, self.case.sitting, host.builder.setups.game, setup, folder)
        levers = [own for lever in offered if (own := list(filter(self._is_playable, lever)))]
        if levers and probe.needs_new_learners and setup.lineup[0].weights:
            return levers[0][-1]
        prices = [
            (_PRICE_OF_A_LEVER * place + _PRICE_OF_A_DOSE * (1 + strength), dose)
            for place, lever in enumerate(self._likeliest(levers))
            for strength, dose in enumerate(lever)
        ]
        prices += [(0, AS_IT_IS)] if self.earlier else []
        if not prices:
            return None
        if len(prices) > _DOSES_KEPT:
            prices = [priced for priced, _ in self._ranked(DOSING, prices)[:_DOSES_KEPT]]
        (_, dose), after = self._ranked(CHOOSING, prices)[0]
        seems_to_help = after.worst.value <= max(_MOST_LEFT * self.case.reading.worst.value, 0)
        return dose if seems_to_help and not after.overdone else None

    def _likeliest(self, levers: list[Lever]) -> list[Lever]:
        """Of all that may remove the effect, the most fitting. Going too far costs little here."""
        if len(levers) <= _LEVERS_KEPT:
            return levers
        left = [
            max(0, reading.effect.interval(_DOUBT)[0]) / reading.margin
            + _GONE * bool(reading.overdone)
            for reading in self._play(PROBING, [lever[-1] for lever in levers])
        ]
        ranked = sorted(range(len(levers)), key=lambda at: left[at] + _PRICE_OF_A_LEVER * at)
        return [levers[at] for at in sorted(ranked[:_LEVERS_KEPT])]

    def _ranked(self, stage: Stage, prices: list[Priced]) -> list[tuple[Priced, Reading]]:
        readings = self._play(stage, [dose for _, dose in prices])
        # One allowance for all, since the width of a single dose's interval is itself part luck.
        doubt = median(one.worst.interval(_DOUBT)[1] - one.worst.value for one in readings)
        pairs = zip(prices, readings, strict=True)
        return sorted(pairs, key=lambda pair: pair[0][0] + _trouble(pair[1], doubt))

    def _play(self, stage: Stage, doses: Sequence[Dose]) -> list[Reading]:
        probe, bookings, names = self.probe, [], []
        for dose in doses:
            names.append(name := f"{self.cure.probe}: {dose.words or 'no further change'}")
            rules = Dose({**self.earlier, **dose.change}, name)
            bookings.append(Booking(probe.players, probe.searching_trials(), rules, probe.variant))
            self.cure.tried.append((stage.name, name, dose.words))
        self.host.book(stage, bookings, self.share)
        scope = self.stages.play(self.stages.study.cells)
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


def _trouble(reading: Reading, doubt: float) -> float:
    """In margins, and judged warily: of many doses, a mild one often looks enough by luck."""
    left = (reading.worst.value + doubt) / reading.margin
    return max(_GONE, left) + (100 if reading.overdone else 0)


def _appetite(case: Case, host: Host) -> float:
    """Its claim on the search's time."""
    probe = case.probe
    is_searched = not (probe.needs_new_learners and host.players[probe.players].weights)
    return sum(probe.searching_trials().values()) if is_searched else 0


def search_cures(stages: Stages, host: Host, problems: dict[int, Case]) -> list[Cure]:
    cures: list[Cure] = []
    mended: dict[int, dict[str, Any]] = {}
    in_all = sum(_appetite(case, host) for case in problems.values()) or 1
    for place, case in problems.items():
        notice(f"Looking for a cure: {case.reading.problem}.")
        earlier, share = mended.setdefault(case.probe.players, {}), _appetite(case, host) / in_all
        cures.append(cure := Cure(place))
        if dose := _Search(stages, host, case, cure, dict(earlier), share).find():
            cure.change, cure.words, cure.is_hopeful = dict(dose.change), dose.words, True
            earlier |= dose.change
    mended = {players: change for players, change in mended.items() if change}
    hopeful = [problems[cure.probe].probe for cure in cures if cure.is_hopeful]
    if mended:
        notice("Trying the cures on fresh deals.")
        _prove(stages, host, mended, hopeful)
    return cures


def _prove(
    stages: Stages, host: Host, mended: dict[int, dict[str, Any]], probes: Sequence[Probe]
) -> None:
    """The game as it is is played on the same deals, so that side effects can be seen."""
    bookings = []
    for players, change in mended.items():
        context, rules = host.contexts_of(players)[0], Dose(change, MENDED)
        before = host.setup(context, {})
        new = trained_for(
            stages.study, before.lineup[0], host.setup(context, change), stages.workers
        )
        watched = {TABLE: _SIDE_EFFECTS[TABLE]} if plays_at_random(before) else _SIDE_EFFECTS
        bookings += [
            Booking(players, watched),
            Booking(players, watched, rules, player=new),
        ]
        own = (probe for probe in probes if probe.players == players)
        bookings += [Booking(players, probe.trials(), rules, probe.variant, new) for probe in own]
    host.book(PROVING, bookings)
    stages.play(stages.study.cells)
