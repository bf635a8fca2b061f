"""A plain game as the learner practises it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

from simlab.adapters.plain.game_settings import listed_cards, settings_and_files
from simlab.adapters.plain.protocol import RULES, Table, deal_with
from simlab.adapters.plain.running import lines_run, running
from simlab.engine.bots import Mind
from simlab.engine.chooser import make_chooser
from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER


class PlainEnvironment:
    """See `Environment`."""

    def __init__(
        self,
        table: Table,
        rivals: Sequence[Any],
        blaming: Callable[[int], AbstractContextManager[None]],
    ) -> None:
        self.table, self.rivals, self._blaming = table, rivals, blaming
        members = table.members
        self.players, self.max_moves = len(table.seats), table.rules.max_moves
        self.plays_for_score, self.has_tags = table.plays_for_score, members.has_tags
        self.cards, self.settings = listed_cards(table.settings), settings_and_files(table.setup)
        self.to_move, self.play = partial(RULES.to_move, table), partial(RULES.play, table)
        self._follows_scores = members.follows_scores or (members.has_scores and self.players == 1)
        self._has_own_scores = table.plays_for_score or not (
            members.has_sides or table.is_cooperative
        )

    @contextmanager
    def dealt(self, seed: int, deal: int, featured: Collection[str] = ()) -> Iterator[None]:
        self._mind, self._scores = Mind.in_python(), [0.0] * self.players
        self._mind.deal, self._mind.players = deal, self.players
        with running(self.table.rules), self._blaming(deal):
            RULES.set_up(self.table, seed, deal, self._mind.forbidden)
            self.table.members.feature(self.table.game, featured)
            yield

    @property
    def options(self) -> Sequence[Any]:
        return self.table.options

    def observe(self, seat: int) -> Any:
        return self.table.members.observe(self.table.game, seat)

    def tags(self, option: Any) -> frozenset[str]:
        return self.table.members.tags(self.table.game, option)

    def scores(self) -> Sequence[float]:
        return self.final_scores() if self._follows_scores else self._scores

    def final_scores(self) -> Sequence[float]:
        """Where the game cannot tell them, the last that it told stand."""
        table = self.table
        if scores := table.scores_if_any():
            own = self._has_own_scores
            self._scores = scores if own else [RULES.score(table, seat) for seat in table.seats]
        return self._scores

    def payoffs(self) -> Sequence[float]:
        return [RULES.payoff(self.table, seat) for seat in self.table.seats]

    def rival_choice(self, rival: int, seat: int) -> int:
        bot, mind = self.rivals[rival], self._mind
        if seat not in mind.forbidden:
            mind.forbidden[seat], mind.pending[seat] = bot.forbidden, bot.required_once
        mind.seat = seat
        return make_chooser(RULES).choose(self.table, bot, mind)

    def imagined_moves(self) -> int:
        return sum(table.moves_ever for bot in self.rivals for table in bot.imagined)

    def lines_per_move(self, seed: int, deal: int, moves: Sequence[int], decisions: int) -> float:
        with running(self.table.rules):
            lines = lines_run(
                lambda: self._replay(deal_with(self.table, Chance(seed, deal)), moves)
            )
        return (lines + decisions * self.table.members.lines_to_read) / max(1, len(moves))

    def _replay(self, table: Table, moves: Sequence[int]) -> None:
        for index in moves:
            seat = RULES.to_move(table)
            if seat == OVER or index >= len(table.options):
                return  # its chance is not all from the deal, as the run will say
            if len(table.options) > 1:
                table.members.observe(table.game, seat)
                if self._follows_scores:
                    table.members.scores(table.game)
            RULES.play(table, table.options[index])
