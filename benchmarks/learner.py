"""Measures the learner of plain games against its targets, trained as any run trains it.

python benchmarks/learner.py [SECTION]... [--seed N] [--training X] [--cache FOLDER]

Each game takes about three minutes on two cores. Without --cache nothing is reused, so the
core-minutes are those of a first run: compiling, training, the report card and the games.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from table_twins import EXAMPLES, GAMES, laid_out

import simlab
from simlab.adapters.plain.game_settings import for_one_game
from simlab.adapters.plain.protocol import RULES
from simlab.adapters.registry import game_of
from simlab.engine.bots import Mind
from simlab.engine.setup import learner_of
from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER

SCRATCH = tempfile.TemporaryDirectory()
DEALS = 20_270
#: The players, and each script with the share of the wins that is wanted against it.
PUBLISHED = {
    "dominion": (2, {"witch_money": 0.65, "chapel_witch": 0.6}),
    "splendor": (2, {"regular": 0.6}),
    "lost_cities": (2, {"regular": 0.5}),
    "stone_age": (2, {"regular": 0.5}),
    "hearts": (4, {"regular": 0.5}),
    "qwixx": (2, {"regular": 0.5}),
}
Options = argparse.Namespace


def run(
    game: Path, players: int, policies: str, games: int, options: Options, *words: str
) -> tuple[simlab.Run, float]:
    """Also the core-minutes of the whole command."""
    out = Path(tempfile.mkdtemp(dir=SCRATCH.name), "run")
    command = [sys.executable, "-m", "simlab", "run", game, "--players", players, "--out", out]
    command += ["--policies", policies, "--games", games, "--seed", DEALS, "--jobs", options.jobs]
    if (name := policies.partition(",")[0]) in ("learned", "strong"):
        command += ["--set", f"policy.{name}.training_seed={options.seed}"]
        command += ["--set", f"policy.{name}.training={options.training}"]
    before = _core_seconds()
    done = subprocess.run([*map(str, command), *words], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return simlab.load(out), (_core_seconds() - before) / 60


def _core_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def mean(values: Any, form: str = ".1%") -> str:
    return f"{values.mean():{form}} ± {1.96 * values.sem():{form}}"


def wins(played: simlab.Run, policy: str = "learned") -> str:
    seats = played.table("players")
    return mean(seats[seats["policy"] == policy].groupby("game_id")["win_share"].sum())


def published(name: str, options: Options, as_table: bool = False) -> Iterator[str]:
    players, targets = PUBLISHED[name]
    game = laid_out(name, Path(SCRATCH.name, name)) if as_table else GAMES / f"{name}.py"
    for place, (script, target) in enumerate(targets.items()):
        played, minutes = run(game, players, f"learned,{script}", 1000, options)
        cost = "" if place else f", in {minutes:.1f} core-minutes"
        yield f"learned wins {wins(played)} against {script} (target {target:.0%}){cost}"
    (card,) = next(iter(played.plan.games.values())).report_cards
    grades = (f"{grade.rival} {grade.hits / grade.deals:.0%}" for grade in card.grades[:-1])
    yield f"report card: {', '.join(grades)}; plans: {card.plans}"
    if "own_chapel" in (seats := played.table("players")):
        buys = seats[seats["policy"] == "learned"]["own_chapel"] > 0
        yield f"it ends with Chapel in {mean(buys)} of its games"
    yield speed(played.plan.arms[0].setup)


def speed(setup: Any, deals: int = 150) -> str:
    """Against a loop that calls only the game's own methods, with the same moves."""
    alone = replace(setup, lineup=setup.lineup[:1])
    engine: Any = game_of(alone).engine(alone)
    session, bots = engine._session(0), engine._bots()
    for deal in range(deals, 2 * deals):  # until the encoder has met the game's values
        engine._play_one(session, bots, deal)
    started = time.process_time()
    trails = [engine._play_one(session, bots, deal)[1] for deal in range(deals)]
    learned, table = time.process_time() - started, session.state
    started = time.process_time()
    for deal, trail in enumerate(trails):
        game = table.rules(setup.players, for_one_game(table.settings), Chance(0, deal))
        for _, _, choice, _ in trail:
            game.winners()
            seat, offered = game.seat_to_move(), game.options()
            game.view(seat)
            game.play(offered[choice])
    bare, moves = time.process_time() - started, sum(map(len, trails))
    return f"{moves / learned:,.0f} moves/s, {bare / learned:.0%} of a bare loop (target 40%)"


def changed_card(options: Options) -> Iterator[str]:
    """Woodcutter, which no good player buys, is edited to give 4 coins."""
    folder = Path(shutil.copytree(GAMES, Path(SCRATCH.name, "edited")))
    cards = (folder / "dominion.csv").read_text()
    row = "Woodcutter,action,10,3,"
    (folder / "dominion.csv").write_text(cards.replace(f"{row}2", f"{row}4"))
    before, _ = run(GAMES / "dominion.py", 2, "learned", 10, options)
    edited, start = folder / "dominion.py", ("--from", str(before.path))
    without_training = Options(**{**vars(options), "training": 0})
    stale, _ = run(edited, 2, "learned", 10, without_training, *start)
    adapted, minutes = run(edited, 2, "learned", 400, options, *start)
    fresh, _ = run(edited, 2, "learned", 400, options)
    for name, played in (("--from", adapted), ("from nothing", fresh)):
        yield f"{name}: {mean(played.table('players')['own_woodcutter'], '.2f')} Woodcutters"
    yield f"--from took {minutes:.1f} core-minutes"
    for name, played in (("untrained", stale), ("--from", adapted)):
        setup = fresh.plan.arms[0].setup
        lineup = (played.plan.arms[0].setup.lineup[0], *setup.lineup)
        table = replace(setup, lineup=lineup)
        seats = game_of(table).engine(table).play(DEALS, range(800), False)["players"]
        own = [seats["win_share"][2 * d + table.seatings[d % 2].index(0)] for d in range(800)]
        yield f"{name} wins {sum(own) / len(own):.1%} of 800 against the one from nothing"


def lost_lines(engine: Any, deal: int, seat: int) -> int:
    """Tries every move of the rival, against the player's own."""
    table, think, mind = engine.table(), engine._bots()[0].thinker.function, Mind.in_python()
    mind.deal, mind.players, mind.seat = deal, 2, seat

    def after(moves: tuple[int, ...]) -> int:
        RULES.set_up(table, DEALS, deal, mind.forbidden)
        for move in moves:
            RULES.to_move(table)
            RULES.play(table, move)
        mover = RULES.to_move(table)
        if mover == OVER:
            return int(seat not in table.winners)
        offered: Sequence[Any] = list(table.options)
        if mover == seat and len(offered) > 1:
            think(table, mind)
            values = [mind.values[index] for index in range(len(offered))]
            offered = [o for o, value in zip(offered, values, strict=True) if value == max(values)]
        return sum(after((*moves, option)) for option in offered)

    return after(())


def tic_tac_toe(options: Options) -> Iterator[str]:
    for player in ("learned", "strong"):
        setup = run(EXAMPLES / "tic_tac_toe.py", 2, player, 8, options)[0].plan.arms[0].setup
        engine, learners = game_of(setup).engine(setup), setup.lineup[0].dials["learners"]
        deals = (next(d for d in count() if learner_of(d, learners) == n) for n in range(learners))
        lost = [tuple(lost_lines(engine, deal, seat) for seat in (0, 1)) for deal in deals]
        yield f"lines that each learner of {player} loses, moving first and second: {lost}"


def pig(options: Options) -> Iterator[str]:
    played, _ = run(EXAMPLES / "pig.py", 2, "learned,hold_at_20", 10_000, options)
    yield f"learned wins {wins(played)} against hold_at_20"


def cant_stop(options: Options) -> Iterator[str]:
    for policy in ("rule_of_28", "learned"):
        played, _ = run(EXAMPLES / "cant_stop.py", 1, policy, 4000, options)
        yield f"{policy} takes {mean(played.table('games')['rounds'], '.2f')} turns"


SECTIONS: dict[str, Callable[[Options], Iterator[str]]] = {
    **{name: partial(published, name) for name in PUBLISHED},
    **{f"table_{n}": partial(published, n, as_table=True) for n in ("dominion", "lost_cities")},
    **{section.__name__: section for section in (changed_card, tic_tac_toe, pig, cant_stop)},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    parser.add_argument("--seed", type=int, default=202)
    parser.add_argument("--training", type=float, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--cache", default=str(Path(SCRATCH.name, "cache")))
    arguments = parser.parse_args()
    os.environ["SIMLAB_CACHE"] = arguments.cache
    for section in arguments.sections:
        for line in SECTIONS[section](arguments):
            print(f"{section}: {line}", flush=True)
