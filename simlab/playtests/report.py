"""People's games, and the bots beside them."""

from collections.abc import Iterator, Sequence

from simlab.playtests.beside_bots.comparison import yardstick_of
from simlab.playtests.beside_bots.yardstick import Comparison, Yardstick
from simlab.playtests.description import flag_lines, game_lines, games_counted, headline
from simlab.playtests.model import Playtests
from simlab.report.document import Block, Heading, Text, crossed, table, with_interval


def playtest_blocks(
    tests: Playtests, comparisons: Sequence[Comparison], limits: Sequence[str]
) -> Iterator[Block]:
    yield Text(headline(tests), "verdict")
    yield from map(Text, game_lines(tests))
    yield from (Text(line, "warning" if tests.flags else "plain") for line in flag_lines(tests))
    people = "Simulated people" if tests.simulated else "People"
    for found in comparisons:
        games = games_counted(found.games)
        yield Heading(f"{people} beside bots: {found.players} players, {games}")
        yield from (Text(line, "warning") for line in found.warnings)
        yield from (Text(line, "verdict") for line in found.verdicts)
        yield from _tables(found, yardstick_of(tests))
    if limits:
        yield Heading("What this rests on")
        yield from (Text(line, "note") for line in limits)


def _tables(found: Comparison, yardstick: Yardstick) -> Iterator[Block]:
    if (frame := found.tables.get("resemblance")) is not None:
        yield table(
            f"People less each bot, in {yardstick.likeness_unit} (95% interval)",
            frame,
            {
                "Bot": "bot",
                "Gap": with_interval(frame, signed=True),
                "People's games": "games",
                "Bot's games": "bot_games",
                "Ruled out": frame["ruled_out"].map({True: "yes", False: "no"}),
            },
        )
    if (frame := found.tables.get("figures")) is not None:
        texts = with_interval(frame) + frame["games"].map(" n={:,}".format)
        who = frame["who"].where(frame["is_bot"], "People")
        block = crossed("Each figure (95% interval), over n games", frame, ["label"], who, texts)
        standings = frame.loc[~frame["is_bot"], "standing"].fillna("")
        if standings.any():
            block.cells["People stand"] = standings.to_list()
        yield block
    yield from yardstick.own_blocks(found)
