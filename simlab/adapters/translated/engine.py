"""Plays a `CompiledGame`. A plain table follows any game that is watched, to put it into words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from simlab.adapters.compiled.engine import Batch, CompiledEngine, Seated
from simlab.adapters.plain import protocol as plain
from simlab.adapters.plain.answers import GAME_ERRORS, failure_in
from simlab.adapters.plain.retelling import SeatTeller, Teller
from simlab.adapters.plain.tags import ban_rows
from simlab.adapters.translated.interpreter import TooHasty
from simlab.adapters.translated.layouts import layout_of
from simlab.adapters.translated.lineup import OwnLineup
from simlab.adapters.translated.protocol import RULES
from simlab.adapters.translated.rows import ending_rows, usage_rows
from simlab.compile.chance import identity
from simlab.compile.games.kinds import is_chance
from simlab.compile.games.streams import CountedChance
from simlab.compile.games.table import (
    CHANCE_KEY,
    CHANCE_WORDS,
    MAX_FORBIDDEN,
    MAX_GIFTS,
    MAX_MEASURES,
)
from simlab.compile.games.words import word_of
from simlab.engine.game import PolicyFailure, Retelling
from simlab.engine.orders import FORBIDDEN, ordered_tags, random_bans, tags_in
from simlab.engine.person import Finished, Hosted, Person
from simlab.engine.policy_file import is_shared
from simlab.engine.records import fill
from simlab.engine.setup import Policy, Source
from simlab.engine.tables import Rows
from simlab.engine.turns import OVER
from simlab.errors import SimlabError
from simlab.steps import Step

_LONGEST_GAME = 2**62


class TranslatedEngine(CompiledEngine):
    def __init__(self, blank: plain.Table, code: Source, unit: float, interprets: bool) -> None:
        """`unit` is the size of a usual score."""
        self._blank, self._code, self._unit, self._interprets = blank, code, unit, interprets
        self._members, self._layout = blank.members, layout_of(blank.rules)
        self._own = OwnLineup(self._layout, blank, code, interprets)
        self._ordered = ordered_tags(blank.setup)
        self._is_hasty = not interprets
        self.gift = len(blank.gifts)  # the table knows which
        super().__init__(RULES, blank.setup, self._own)

    def load(self, state: Any) -> None:
        blank, members, facts = self._blank, self._members, state.facts
        self._own.connect_rules(facts)
        changed = [
            f"{setting.key}={blank.settings[setting.key]}"
            for setting in blank.rules.settings
            if blank.settings[setting.key] != setting.default
        ]
        fill(
            facts,
            players=len(blank.seats),
            field_words=self._layout.size,
            max_moves=min(blank.rules.max_moves, _LONGEST_GAME),
            hides=members.redraw is not None,
            is_cooperative=blank.is_cooperative,
            plays_for_score=blank.plays_for_score,
            has_scores=members.has_scores,
            has_sides=members.has_sides,
            has_features=members.has_features,
            unit=self._unit,
            gift_count=len(blank.gifts),
            gifts=_words(blank.gifts, MAX_GIFTS, "cards given to a seat"),
            forbidden_count=len(self._ordered),
            forbidden=_words(self._ordered, MAX_FORBIDDEN, "tags in orders"),
            measure_count=len(members.measure_names),
            measure_names=_words(members.measure_names, MAX_MEASURES, "measures"),
            variant_count=len(changed[:MAX_MEASURES]),
            variants=list(map(identity, changed[:MAX_MEASURES])),
        )

    def forbidden_tags(self, policy: Policy) -> int:
        return self.tag_bits(tags_in(policy, FORBIDDEN))

    def tag_bits(self, names: Sequence[str]) -> int:
        return sum(1 << self._ordered.index(name) for name in set(names))

    def batch(self, seed: int, deals: range) -> Batch:
        batch = super().batch(seed, deals)
        for row, by_seat in enumerate(random_bans(self.setup, seed, deals)):
            batch.results["banned"][row, : len(by_seat)] = list(map(self.tag_bits, by_seat))
        return batch

    def _seated(self, lineup: Any, practice: Any) -> Seated:
        seated = super()._seated(lineup, practice)
        for bot in seated.bots:
            if not (bot.policy.function or bot.thinker.function):
                bot.mistakes = 1  # the chooser's short cut for `random`
        return seated

    def steps(self, *arguments: Any, **options: Any) -> Iterator[None]:
        for _ in super().steps(*arguments, **options):
            self._own.raise_if_failed()
            yield

    def practise(self, seed: int, deals: range, memory: Any) -> Any:
        batch = self.batch(seed, deals)
        list(self.steps(batch, practice=memory))
        payoffs = batch.measured["payoffs"][:, : self.setup.players].copy()
        if not self._blank.plays_for_score:
            is_capped = ~payoffs.any(axis=1) & ~batch.measured["is_lost"]
            payoffs[is_capped] = 0 if self._has_no_rivals else 1 / self.setup.players
        return payoffs

    @property
    def _has_no_rivals(self) -> bool:
        return self.setup.players == 1 or self._blank.is_cooperative

    def play(self, seed: int, deals: range, detail: bool) -> dict[str, Rows]:
        if self._is_hasty:
            try:
                return self._rows(seed, deals, detail, is_hasty=True)
            except TooHasty:
                self._is_hasty = False
        return self._rows(seed, deals, detail, is_hasty=False)

    def _rows(self, seed: int, deals: range, detail: bool, is_hasty: bool) -> dict[str, Rows]:
        batch, measures = self._stored_batch(seed, deals)
        batch.session.state.is_hasty = is_hasty
        log, uses = batch.session.log, []
        batch.session.state.notes_offers = notes_offers = detail and self._members.has_tags
        for _ in self.steps(batch):
            uses.append(log.uses[: log.use_count].copy())
            log.use_count = 0
        tables = ending_rows(self.setup, self._members, deals, batch, measures)
        if bans := random_bans(self.setup, seed, deals):
            tables["bans"] = ban_rows(deals, bans)
        return tables | {"tags": usage_rows(uses)} if notes_offers else tables

    def _stored_batch(self, seed: int, deals: range) -> tuple[Batch, Any]:
        """With the array that its measures go to."""
        batch, members, players = self.batch(seed, deals), self._members, self.setup.players
        measures = np.zeros((len(deals) * players, len(members.measure_names)))
        batch.session.log.measures_at = measures.ctypes.data if measures.size else 0
        batch.session.log.follows_race = members.follows_scores and players > 1
        return batch, measures

    def game_in(self, batch: Batch) -> Any:
        """An instance of the game's class, as the batch has it now."""
        words, layout = batch.session.state.position.words, self._layout
        chance = CountedChance(
            int(batch.session.deal), words[layout.size :][:CHANCE_WORDS].tolist()
        )
        return layout.unpacked(words[: layout.size].tolist(), chance)

    def position_after(self, moves: int, deal: int) -> dict[str, Any]:
        """The fields of a game that is stopped then, but for its chance."""
        batch = self.batch(0, range(deal, deal + 1))
        state = batch.session.state
        state.facts.max_moves = min(moves, state.facts.max_moves)
        list(self.steps(batch))
        game, names = (
            self.game_in(batch),
            (f.name for f in self._layout.fields if not is_chance(f.kind)),
        )
        fields = {f"`self.{name}`": repr(getattr(game, name)) for name in names}
        return fields | {"the number of moves": int(state.moves)}

    def retell(self, seed: int, deal: int, with_table: bool = False) -> Retelling:
        def teller(shadow: Any, players: list[str]) -> Teller:
            return Teller(shadow, players, with_table)

        told = self._watched(seed, deal, teller, None)
        return Retelling.of(step for step in told if isinstance(step, Step))

    def host(self, person: Person, seed: int, deal: int) -> Iterator[Hosted]:
        return self._watched(seed, deal, partial(SeatTeller, seat=person.seat), person)

    def _watched(self, seed: int, deal: int, make_teller: Any, person: Any) -> Iterator[Hosted]:
        deals, blank = range(deal, deal + 1), self._blank
        batch, measures = self._stored_batch(seed, deals)
        session, result = batch.session, batch.results[0]
        session.pauses_after_set_up = session.pauses_after_moves = session.mind.explains = True
        pauses = self.steps(batch, person=person)
        next(pauses)
        players = [self.setup.lineup[slot] for slot in result.slots[: self.setup.players]]

        def values_to(policy: Policy) -> list[float]:
            advice = plain.Table(blank.rules, replace(self.setup, lineup=(policy,)), self._members)
            adviser = TranslatedEngine(advice, self._code, self._unit, self._interprets)
            return adviser._in_points(adviser.values_in(batch), policy)[: len(table.options)]

        try:
            table = self._shadow(session, result.subject)
            shadow = SimpleNamespace(state=table)
            teller = make_teller(shadow, [policy.name for policy in players])
            yield teller.opening(result.subject)
            for _ in pauses:
                if (seat := plain.RULES.to_move(table)) == OVER:
                    break
                if person and person.is_asked:
                    yield teller.question(values_to)
                    continue
                values = self._in_points(session.mind.values.tolist(), players[seat])
                shadow.mind = SimpleNamespace(values=values, slipped=bool(session.mind.slipped))
                shadow.choice = int(session.choice)
                plain.RULES.play(table, table.options[shadow.choice])
                yield teller.last_move()
            yield teller.ending(int(result.rounds))
        except (PolicyFailure, SimlabError):
            raise
        except GAME_ERRORS as error:  # such as in the words for a move, which only Python works out
            raise PolicyFailure(deal, failure_in(self._code, error)) from None
        yield Finished(ending_rows(self.setup, self._members, deals, batch, measures))

    def _shadow(self, session: Any, subject: int) -> plain.Table:
        key = int(session.state.position.words[self._layout.size + CHANCE_KEY])
        table = plain.deal_with(self._blank, CountedChance(int(session.deal), [key, 0]))
        plain.RULES.give(table, int(subject), self.gift)
        return table

    def _in_points(self, values: list[float], policy: Policy) -> list[float]:
        unit = self._unit if is_shared(policy.source) else 1
        return [value * unit for value in values]


def _words(texts: Any, most: int, what: str) -> list[int]:
    if len(texts) > most:
        raise SimlabError(f"A compiled game can have {most} {what} at most, not {len(texts)}.")
    return list(map(word_of, texts))
