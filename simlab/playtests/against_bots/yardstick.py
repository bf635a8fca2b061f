"""Tables with a person beside tables of bots alone: how long games last, and which seat wins."""

from collections.abc import Iterator, Sequence

import pandas as pd

from simlab.playtests.against_bots.model import GameAgainstBots
from simlab.playtests.beside_bots.bots import Bots, read_rows
from simlab.playtests.beside_bots.by_length import ROUNDS, ByLength
from simlab.playtests.beside_bots.figures import Figure, Side, recorded
from simlab.store.run import Run


class AgainstBotsYardstick(ByLength[GameAgainstBots]):
    def warnings(self, sittings: Sequence[GameAgainstBots]) -> Iterator[str]:
        if any(game.bots for game in sittings):
            yield (
                "Bots held all seats but one. 'People' stands for those mixed tables, which will "
                "be more like their bots than a table of people would."
            )
        for changes in sorted({game.changes for game in sittings} - {""}):
            yield f"Among these are games with changed settings: {changes}."

    def sides(
        self, sittings: Sequence[GameAgainstBots], players: int, run: Run, bots: Bots | None
    ) -> tuple[Side, dict[str, Side]]:
        seats = range(1, players + 1)
        rounds = pd.Series([game.rounds for game in sittings if game.finished], dtype=float)
        won = pd.DataFrame({seat: [seat in game.winners for game in sittings] for seat in seats})
        sides = {}
        for arm in bots.arms if bots else ():
            games = read_rows(run, arm, "games", ("rounds", "outcome"))
            shares = read_rows(run, arm, "players", ("seat", "win_share"))
            shares = shares.pivot(index="game", columns="seat", values="win_share")
            label = " + ".join(dict.fromkeys(policy.name for policy in arm.setup.lineup))
            sides[label] = _side(games["rounds"][games["outcome"] != "capped"], shares > 0)
        return _side(rounds, won), sides


def _side(rounds: pd.Series, won: pd.DataFrame) -> Side:
    seats = (
        (Figure("seat", f"Won or shared by seat {seat}", is_rate=True), won[seat]) for seat in won
    )
    return Side(recorded([(ROUNDS, rounds), *seats]))


YARDSTICK = AgainstBotsYardstick()
