"""Presents a `TableGame` to the runner and the studies. In most ways it is a plain game."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from simlab.adapters.plain import protocol
from simlab.adapters.plain.adapter import PlainGame
from simlab.adapters.plain.endings import Ending
from simlab.adapters.plain.engine import PlainEngine
from simlab.adapters.plain.members import Members, found_by_playing
from simlab.adapters.table import checks
from simlab.adapters.table.observations import Observation, Reader
from simlab.adapters.table.picks import setting_key
from simlab.adapters.table.retelling import SeatTeller, TableTeller
from simlab.adapters.table.tags import tags_of
from simlab.engine.digest import code_digest
from simlab.engine.game import Components, Engine
from simlab.engine.settings import Setting
from simlab.engine.setup import Setup
from simlab.engine.tables import Column, Named, Optional, Rows, Table, table
from simlab.engine.turn_game import TurnGame

_DIGEST = code_digest("players", "adapters/compiled", "adapters/plain", "adapters/table")
PICKS = table(
    "something that `pick` drew for a game",
    Column("pick", "text", "The name given to `pick`."),
    Column("seat", "int", "From 1, if it is one player's."),
    Column("item", "text", "What was drawn."),
)
CHARACTER = Column("character", "text", "What `player.pick` first drew for the seat.")


class TableMembers(Members):
    has_tags = redraws_only_for_mover = True
    lines_to_read = 1200

    def tags(self, game: Any, option: Any) -> frozenset[str]:
        if hasattr(game.table_game, "tags"):
            return self.checked_tags(game, game.game.tags(option))
        actions = game.question.actions
        return tags_of(option, actions[0] != actions[-1])

    def observe(self, game: Any, seat: int) -> Any:
        return Observation(self._reader, game.game, seat)

    @cached_property
    def _reader(self) -> Reader:
        settings = self.usual_settings
        return Reader([settings[key] for key in settings if key.startswith("components.")])

    def feature(self, game: Any, tags: Collection[str]) -> None:
        game._featured = tags

    def picks(self, game: Any) -> Sequence[tuple[str, int | None, str]]:
        return list(game.referee.picks)

    @found_by_playing
    def usual_picks(self) -> Sequence[tuple[str, int | None, str]]:
        return self.picks(self.ended_game) if self.ended_game else ()

    @property
    def has_characters(self) -> bool:
        return any(seat is not None for _, seat, _ in self.usual_picks)


class TableEngine(PlainEngine):
    teller, seat_teller = TableTeller, SeatTeller  # type: ignore[assignment]

    def rows_of(self, deals: range, endings: Sequence[Ending]) -> dict[str, Rows]:
        tables, members = super().rows_of(deals, endings), self._members
        assert isinstance(members, TableMembers)
        if members.usual_picks:
            tables["picks"] = _pick_rows(deals, endings)
        if members.has_characters:
            firsts = [{seat: item for _, seat, item in end.picks[::-1]} for end in endings]
            seats = range(self.setup.players)
            tables["players"]["character"] = _named([own.get(s) for own in firsts for s in seats])
        return tables


def _pick_rows(deals: range, endings: Sequence[Ending]) -> Rows:
    rows = [(deal, *pick) for deal, end in zip(deals, endings, strict=True) for pick in end.picks]
    seats = np.array([0 if seat is None else seat + 1 for _, _, seat, _ in rows], np.int64)
    return {
        "deal": np.array([row[0] for row in rows], np.int64),
        "pick": _named([row[1] for row in rows]),
        "seat": Optional(seats, seats > 0),
        "item": _named([row[3] for row in rows]),
    }


def _named(texts: Sequence[str | None]) -> Named:
    codes = {text: code for code, text in enumerate(sorted({t for t in texts if t is not None}))}
    return Named(np.array([-1 if t is None else codes[t] for t in texts], np.int64), list(codes))


class TableGameAdapter(PlainGame):
    members: TableMembers
    members_class = TableMembers

    @property
    def rules_digest(self) -> str:
        return f"{_DIGEST[:8]}{self.code.digest[:8]}"

    @property
    def tables(self) -> Mapping[str, Table]:
        tables = dict(super().tables)
        if self.members.has_characters:
            tables["players"] = tables["players"].extended(CHARACTER)
        return tables | ({"picks": PICKS} if self.members.usual_picks else {})

    def settings(self, components: Components) -> Sequence[Setting]:
        picks = (
            Setting(
                setting_key(name),
                "",
                f"What must be among the {name}, as A,B; by seat if each has one.",
            )
            for name in dict.fromkeys(name for name, _, _ in self.members.usual_picks)
        )
        return [*super().settings(components), *picks]

    def engine(self, setup: Setup) -> Engine:
        return TableEngine(self.rules, self.code, setup, self.members)

    def check_secrets(self, blank: protocol.Table) -> list[str]:
        return checks.check_secrets(blank)

    def keeps_a_secret(self, blank: protocol.Table) -> bool:
        return bool(checks.secret_in_copies(blank))

    def unused(self, setup: Setup) -> list[str]:
        has_own_tags = hasattr(self.rules.table_game, "tags")  # type: ignore[attr-defined]
        untagged = self._untagged(setup) if has_own_tags else []
        return [*checks.unread_columns(self.blank_table(setup)), *untagged]


def is_table_game(rules: type[TurnGame]) -> bool:
    return hasattr(rules, "table_game")
