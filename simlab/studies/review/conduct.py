"""Plays a review: an audition, the screening, a second look on fresh deals, and the cures."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.notices import notice
from simlab.stats.scope import Scope
from simlab.studies.common.stages import Stages
from simlab.studies.common.subject import cast_capable_player
from simlab.studies.review.budget import AUDITION, CONFIRMING, SCREENING
from simlab.studies.review.cases import Case, problems_among, sitting_for
from simlab.studies.review.checks import CHECKS
from simlab.studies.review.curing import search_cures
from simlab.studies.review.hints import hints_of
from simlab.studies.review.host import Booking, Host
from simlab.studies.review.players import first_choice, rivals_for_the_job, winner_of
from simlab.studies.review.probe import Check, Probe, Remark
from simlab.studies.review.sitting import SEATED, TWIN, Sitting
from simlab.studies.review.watching import write_games_to_watch

_PROBLEMS_CURED = 4
#: A question that is merely open gets this share of the games, as does a problem of many margins.
_SMALLER_SHARE, _GLARING = 0.5, 3


def first_arms(builder: Builder) -> list[Cell]:
    cast_capable_player(builder)
    contexts = builder.setups.contexts(builder.setups.game.player_counts)
    players = {context["players"]: first_choice(builder, context) for context in contexts}
    host = Host(builder, contexts, [], players)
    auditions = _auditions(host)
    host.book(AUDITION if auditions else SCREENING, auditions or _screenings(host))
    return host.cells


def _auditions(host: Host) -> list[Booking]:
    found = []
    for players in host.counts:
        setup = host.setup(host.contexts_of(players)[0], {})
        if rivals := rivals_for_the_job(host.builder, setup):
            found.append(Booking(players, dict.fromkeys([TWIN, *rivals], 1)))
    return found


def _checks(host: Host) -> Iterator[tuple[Check, int]]:
    for check in (*CHECKS, *hints_of(host.builder.setups.game.name).checks):
        for players in host.counts if check.at_every_count else host.counts[-1:]:
            yield check, players


def _screenings(host: Host) -> list[Booking]:
    game = host.builder.setups.game
    return [
        Booking(players, check.trials(game, host.setup(host.contexts_of(players)[0], {})))
        for check, players in _checks(host)
    ]


def play_on(stages: Stages) -> None:
    host = _host(stages)
    beaten = _hold_auditions(stages, host)
    host.book(SCREENING, _screenings(host))
    scope, game = stages.play(stages.study.cells), stages.builder.setups.game
    found = [
        one
        for check, players in _checks(host)
        for one in check.suspect(game, Sitting(scope, players, SCREENING))
    ]
    cases = _look_again(stages, host, scope, [one for one in found if isinstance(one, Probe)])
    problems = [cases.index(counts[0]) for counts in problems_among(cases)]
    most = math.ceil(_PROBLEMS_CURED * max(1, stages.study.part.options.effort))
    to_cure = sorted(problems[:most])
    players = {str(count): policy.name for count, policy in host.players.items()}
    cures = search_cures(stages, host, {at: cases[at] for at in to_cure})
    stages.finish(
        {
            "players": players,
            "beaten": beaten,
            "remarks": [list(one) for one in found if isinstance(one, Remark)],
            "probes": [case.as_data() for case in cases],
            "cures": [asdict(cure) for cure in cures],
            "watch": write_games_to_watch(stages, {at: cases[at] for at in problems}),
        }
    )


def _host(stages: Stages) -> Host:
    """With the players as the first arms have them: trained, or chosen."""
    builder, cells = stages.builder, stages.study.cells
    # A later builder casts every policy that has played, but the challengers are not for the job.
    setups, part = builder.setups, stages.study.part
    setups.part, setups.cast = part, part.policies or [setups.game.default_policy]
    cast_capable_player(builder)
    arms = builder.plan.games[stages.study.game].arms
    contexts = list({tuple(cell.context.items()): cell.context for cell in cells}.values())
    contexts.sort(key=lambda context: context["players"])
    first = {}
    for cell in reversed(cells):
        if cell.role["how"] != SEATED:
            first[cell.context["players"]] = arms[cell.arm].setup.lineup[-1]
    return Host(builder, contexts, cells, first)


def _hold_auditions(stages: Stages, host: Host) -> list[str]:
    """Seats the winners, and names all who lost."""
    scope = stages.play(stages.study.cells)
    entered: dict[str, None] = {}
    for players, trials, *_ in _auditions(host):
        rivals = [trial for trial in trials if trial != TWIN]
        entered |= dict.fromkeys([host.players[players].name, *(rival.name for rival in rivals)])
        if winner := winner_of(Sitting(scope, players, AUDITION), rivals):
            host.players[players] = winner
    return [name for name in entered if all(name != p.name for p in host.players.values())]


def _look_again(stages: Stages, host: Host, scope: Scope, probes: list[Probe]) -> list[Case]:
    """Only fresh deals can make a finding, and each is tested on the side that was suspected.

    The likely problems share a chance of 2.5% that any is falsely confirmed, and so do the open
    questions. So the whole review has 5%.
    """
    is_likely: dict[int, bool] = {}
    shares: dict[int, float] = {}
    for place, probe in enumerate(probes):
        reading = probe.read(sitting_for(scope, probe, SCREENING))
        if reading.worst.bounds()[1] >= reading.margin:
            is_likely[place] = reading.effect.value >= reading.margin
            is_glaring = reading.effect.bounds()[0] > _GLARING * reading.margin
            shares[place] = 1 if is_likely[place] and not is_glaring else _SMALLER_SHARE
    bookings = []
    for place, share in shares.items():
        probe = probes[place]
        trials = {trial: share * weight for trial, weight in probe.confirming_trials().items()}
        bookings.append(Booking(probe.players, trials, variant=probe.variant))
    if bookings:
        notice(f"Looking again, on fresh deals, at what is still open ({len(bookings)}).")
    host.book(CONFIRMING, bookings)
    scope, groups = stages.play(stages.study.cells), list(is_likely.values())
    return [
        Case(scope, probe, groups.count(is_likely[place]) if place in is_likely else 0)
        for place, probe in enumerate(probes)
    ]
