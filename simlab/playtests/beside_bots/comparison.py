"""People beside bots, one player count at a time. The game is the unit."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from simlab.adapters.registry import plug_in, plug_ins
from simlab.errors import SimlabError
from simlab.experiment.plan import Arm
from simlab.playtests.against_bots.yardstick import YARDSTICK as AGAINST_BOTS
from simlab.playtests.beside_bots import gaps
from simlab.playtests.beside_bots.bots import Bots, candidates, choose
from simlab.playtests.beside_bots.figures import Side
from simlab.playtests.beside_bots.yardstick import (
    Comparison,
    HasYardstick,
    Likeness,
    Row,
    Yardstick,
    columns_of,
)
from simlab.playtests.description import games_counted
from simlab.playtests.model import Playtests, Sitting
from simlab.report.wording import amount, number
from simlab.shell import command_line
from simlab.stats.estimates import FEWEST_DEALS
from simlab.stats.measures import SHARE
from simlab.stats.scope import frames
from simlab.store.provenance import caveats
from simlab.store.run import Run

PEOPLE = "people"
Sides = Mapping[str, Side]


def unchanged_arms(run: Run) -> list[Arm]:
    return [
        arm
        for game, hooks in plug_ins(HasYardstick).items()
        for bots in candidates(run, game, hooks.yardstick().own_studies)
        for arm in bots.arms
    ]


def yardstick_of(tests: Playtests) -> Yardstick:
    if tests.against_bots:
        return AGAINST_BOTS
    if game := plug_in(tests.game, HasYardstick):
        return game.yardstick()
    raise SimlabError(
        f"Games of {tests.game} can be checked, but not compared. Leave out --against."
    )


def compare(tests: Playtests, run: Run) -> list[Comparison]:
    yardstick = yardstick_of(tests)
    if tests.game not in run.game_names:
        raise SimlabError(
            f"{tests.file} holds games of {tests.game}, and {run.path} has none. "
            f"Make a run with: {_run_command(tests.game, yardstick)}"
        )
    found = candidates(run, tests.game, yardstick.own_studies)
    if not found:
        kinds = ", ".join(f"`{kind}`" for kind in ("simlab run", *yardstick.own_studies, "ladder"))
        raise SimlabError(
            f"{run.path} has no games under unchanged rules. Compare with a run made by "
            f"{kinds} or `compare`."
        )
    by_players: dict[int, list[Sitting]] = {}
    for sitting in yardstick.comparable(tests):
        if sitting.players:
            by_players.setdefault(sitting.players, []).append(sitting)
    return [
        _compare(run, tests, found, by_players[players], players) for players in sorted(by_players)
    ]


def limits_of(tests: Playtests, run: Run) -> list[str]:
    """What every comparison rests on."""
    lines = [run.partial_warning] if run.partial else []
    lines += caveats(run, tests.game)
    arms = run.plan.games[tests.game].arms
    if any(s.origin == "stand-in" for arm in arms for s in arm.setup.components.values()):
        lines.append(
            "If people played with other components than these stand-ins, a gap may come from "
            "the components and say nothing about skill."
        )
    return [
        *lines,
        "Games count as independent. If the same people played most of them, the results "
        "describe those people, and the intervals are too narrow for anybody else.",
    ]


def _compare(
    run: Run, tests: Playtests, found: Sequence[Bots], sittings: Sequence[Sitting], players: int
) -> Comparison:
    yardstick, result = yardstick_of(tests), Comparison(players, len(sittings))
    result.warnings += yardstick.warnings(sittings)
    bots = choose(found, players, {sitting.variant for sitting in sittings}, yardstick.variant_of)
    result.warnings += bots.description(run) if bots else []
    played = {yardstick.variant_of(arm.setup) for arm in bots.arms} if bots else set()
    if unmatched := [sitting for sitting in sittings if sitting.variant not in played]:
        lacking = f"at {players} players"
        if variants := sorted({sitting.variant for sitting in unmatched if sitting.variant}):
            lacking += f" in {', '.join(variants)}"
        result.warnings.append(
            f"Not compared: {games_counted(len(unmatched))}. The run has no bots {lacking}, and no "
            "others are put in their place. Make them with: "
            f"{_run_command(tests.game, yardstick, '--players', str(players))}"
        )
    people, sides = yardstick.sides(sittings, players, run, bots)
    rows = {"figures": list(_beside(people, sides))}
    if sides:
        likeness = {
            name: own for name, side in sides.items() if (own := yardstick.likeness(people, side))
        }
        rows["resemblance"] = _resemblance(likeness, yardstick.likeness_by, result)
        result.verdicts.append(_outside_verdict(rows["figures"]))
        rows |= yardstick.own_tables(people, sides, result)
    widest = gaps.mean_of(np.arange(len(sittings)) % 2, SHARE)
    result.verdicts.append(
        f"How little {games_counted(len(sittings))} can say: a rate seen as "
        f"{number(widest.value, SHARE)} could truly be anything from "
        f"{' to '.join(number(b, SHARE) for b in widest.bounds())}."
    )
    result.tables = frames(rows)
    return result


def _run_command(game: str, yardstick: Yardstick, *flags: str) -> str:
    """A log does not say where a designer's own game is."""
    words = ["simlab", "run", game if plug_in(game, HasYardstick) else "GAME", *flags]
    if yardstick.suggested_policies:
        words += ["--policies", ",".join(yardstick.suggested_policies)]
    return command_line(words)


def _beside(people: Side, sides: Sides) -> Iterator[Row]:
    tests = sum(any(f in side.figures for side in sides.values()) for f in people.figures)
    for figure, games in people.figures.items():
        theirs = {name: s.figures[figure] for name, s in sides.items() if figure in s.figures}
        found = {
            name: gaps.gap_between(games, values, figure.unit, figure.is_rate)
            for name, values in theirs.items()
        }
        standing = gaps.standing(found, tests) if found and figure.is_tested else None
        named = {"measure": figure.measure, "label": figure.label}
        for name, values in ((PEOPLE, games), *theirs.items()):
            is_people = values is games
            yield {
                **named,
                "who": name,
                "is_bot": not is_people,
                **columns_of(gaps.mean_of(values, figure.unit), figure.unit),
                "standing": standing if is_people else None,
            }


def _outside_verdict(rows: Sequence[Row]) -> str:
    judged = [row for row in rows if row["standing"] not in (None, gaps.TOO_FEW)]
    outside = [
        f"{row['label']} ({row['standing']})"
        for row in judged
        if row["standing"] in (gaps.ABOVE, gaps.BELOW)
    ]
    if outside:
        return f"Outside the bots' range: {'; '.join(outside)}."
    if not judged:
        return f"Outside the bots' range: can't tell; no figure has {FEWEST_DEALS} games behind it."
    return (
        f"None of {len(judged)} figures is shown to lie outside the bots' range. That does not "
        "show that they lie inside it."
    )


def _resemblance(found: Mapping[str, Likeness], judged_by: str, result: Comparison) -> list[Row]:
    if not found:
        return []
    ordered = sorted(found, key=lambda name: abs(found[name].gap.value))
    bounds = {name: found[name].gap.bounds(len(found)) for name in ordered}
    possible = [name for name, (low, high) in bounds.items() if low <= 0 <= high]
    result.nearest, result.not_ruled_out = ordered[0], possible
    best = found[ordered[0]]
    lead = f"the nearest bot is {ordered[0]}" if len(found) > 1 else f"the only bot is {ordered[0]}"
    verdict = (
        f"By {judged_by}, {lead}: people differ from it by "
        f"{amount(best.gap, best.unit, True)} over {games_counted(best.gap.deals)}. "
    )
    if not possible:
        verdict += "People resemble no bot in this run: each is ruled out."
    elif len(possible) < len(found):
        verdict += f"Not ruled out: {', '.join(possible)}. The others are."
    elif len(found) == 1:
        verdict += "It is not ruled out, which does not show that people play like it."
    else:
        verdict += "These games rule out no bot, so they do not say which people resemble."
    if len(possible) > 1 and (apart := abs(best.gap.value - found[ordered[1]].gap.value)) > 1e-6:
        needed = gaps.games_to_tell(apart, best.spread)
        if needed > best.gap.deals:
            verdict += f" Telling it from {ordered[1]} takes {games_counted(needed)} or more."
    if len(found) == 1:
        verdict += " For a choice of bots, compare with a run of several policies."
    result.verdicts.append(verdict)
    return [
        {
            "bot": name,
            **columns_of(found[name].gap, found[name].unit),
            "bot_games": found[name].bot_games,
            "ruled_out": name not in possible,
        }
        for name in ordered
    ]
