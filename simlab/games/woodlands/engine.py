"""Loads a set-up into the compiled game, and plays it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simlab.compile.chance import identity
from simlab.compile.jit import EntryPoint
from simlab.compile.policies import Interface, Lineup
from simlab.engine.game import Engine, PolicyFailure, Retelling
from simlab.engine.records import fill
from simlab.engine.setup import Setup
from simlab.engine.tables import Rows
from simlab.games.woodlands import deck
from simlab.games.woodlands.analysis.retelling import retell
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.digest import RULES_DIGEST
from simlab.games.woodlands.house_rules import leader_owes_chalice, played_rules
from simlab.games.woodlands.house_table import load_house
from simlab.games.woodlands.playing.rules import Batch, Kit, play_deals
from simlab.games.woodlands.playing.state import Bot, ChapterRow, Choice, Draw, GameRow, Status
from simlab.games.woodlands.playing.thinking import LayoutSearch
from simlab.games.woodlands.rows import Played, table_rows
from simlab.games.woodlands.scoring.bench import too_large
from simlab.games.woodlands.scoring.loading import load_sheet, load_tile_sets, place_items
from simlab.games.woodlands.scoring.sheet import CARD, NONE
from simlab.games.woodlands.settings import HANDICAPS, SKILL_DIALS
from simlab.games.woodlands.view import Effect, Option, View
from simlab.inputs.text import fold

_INTERFACE = Interface(View, Option, RULES_DIGEST)
_PLAY_DEALS = EntryPoint(play_deals, RULES_DIGEST, "Woodlands")
_CHOICES_IN_A_REPLAY = 20_000


class WoodlandsEngine(Engine):
    def __init__(self, setup: Setup, chapters: Iterable[str] = ()) -> None:
        """Given `chapters`, it plays only those, as if they were the whole story."""
        self.setup = setup
        chapters = chapters or stories(setup.components)[setup.settings["story"]].chapters
        self._puzzles = [
            printed_puzzle(setup.components, setup.settings, name) for name in chapters
        ]
        self._sheets = np.concatenate([load_sheet(puzzle) for puzzle in self._puzzles])
        self._deck = [(card, n) for card in deck.played_deck(setup) for n in range(card.copies)]
        self._gift = deck.gift(setup)
        self._cards = [card for card, _ in self._deck] + ([self._gift] if self._gift else [])
        self._rules = played_rules(setup)
        self._clauses = [(rule, clause) for rule in self._rules for clause in rule.clauses]
        self._lineup = Lineup(setup.lineup, _INTERFACE)
        self.compiled = self._lineup.compiled
        self.slowdown = 1 if self.compiled else 30

    def move_items(self, hero: int, printed: Sequence[Item]) -> None:
        """Gives the first chapter's own items other fields, far quicker than a new engine would."""
        puzzle = self._puzzles[0]
        of_expert = puzzle.printed[len(printed) :]
        moved = [*sorted(printed, key=lambda item: item.kind), *of_expert]
        self._puzzles[0] = replace(puzzle, hero=hero, printed=moved)
        place_items(self._sheets, self._puzzles[0])

    def play(self, seed: int, deals: range, detail: bool) -> dict[str, Rows]:
        return table_rows(self.run(seed, deals))

    def retell(self, seed: int, deal: int, with_table: bool = False) -> Retelling:
        return retell(self.run(seed, range(deal, deal + 1), _CHOICES_IN_A_REPLAY), with_table)

    def run(
        self, seed: int, deals: range, choices_kept: int = 0, lineup: Lineup | None = None
    ) -> Played:
        lineup, players = lineup or self._lineup, self.setup.players
        batches = self._batch(seed, deals.start)
        seatings = np.array(self.setup.seatings, dtype=np.int64)
        kit = Kit(
            self._sheets,
            load_tile_sets(self.setup.components["tiles"]),
            self._bots(lineup),
            seatings,
        )
        most_draws = 1 + players * sum(
            int(cards).bit_count() for cards in self._sheets["loot"][:, CARD]
        )
        if any(clause.effect.name == "cards" for _, clause in self._clauses):
            most_draws = 1 + len(self._deck) * (len(self._puzzles) + 1)
        games, log = GameRow.zeros(len(deals)), Choice.zeros(choices_kept)
        chapters = np.zeros((len(deals), len(self._puzzles), players), ChapterRow.dtype)
        draws = np.zeros((len(deals), most_draws), Draw.dtype)
        status = _PLAY_DEALS(batches, kit, games, chapters, draws, log)
        game, deal = batches[0].game, deals.start + int(batches[0].played)
        if status == Status.SEARCH_TOO_LARGE:
            raise PolicyFailure(deal, str(too_large(self._puzzles[game.failed_chapter - 1].name)))
        if status == Status.POLICY_FAILED:
            if lineup is self._lineup:  # once more in Python, which can say what went wrong
                self.run(seed, range(deal, deal + 1), lineup=lineup.in_python())
            raise lineup.failure(deal)
        choices = log[: game.choices_logged].copy()
        happenings = game.house.happenings[: game.house.happening_count].copy()
        filled = (games, chapters, draws, choices, happenings)
        return Played(self.setup, self._puzzles, self._cards, self._clauses, deals, *filled)

    def _bots(self, lineup: Lineup) -> Any:
        bots = Bot.zeros(len(self.setup.lineup))
        for slot, policy in enumerate(self.setup.lineup):
            lineup.connect(slot, bots[slot].callback)
            fill(bots[slot].skill, **{dial: policy.dials[dial] for dial in SKILL_DIALS})
            own = set(Bot.dtype.names or ()) - {"callback", "skill", "layout_search"}
            fill(bots[slot], layout_search=LayoutSearch[policy.dials["layout_search"].upper()])
            fill(bots[slot], **{dial: policy.dials[dial] for dial in own})
        return bots

    def _batch(self, seed: int, first_deal: int) -> Any:
        batches = Batch.zeros()
        fill(batches[0], seed=seed, first_deal=first_deal)
        game = batches[0].game
        given = {key.removeprefix("rules."): value for key, value in self.setup.settings.items()}
        fill(game.table, players=self.setup.players, chapters=len(self._puzzles))
        fill(
            game.table.rules,
            **{
                k: given[k] for k in ("timer_seconds", "chalice_penalty", "gem_points", "set_bonus")
            },
            many_whites_per_set=given["white_gems"] == "any_number",
        )
        if not leader_owes_chalice(self._rules):
            game.table.rules.chalice_penalty = 0
        load_house(game, self._clauses, self._cards)
        chests = [sum(item.kind == "chest" for item in puzzle.printed) for puzzle in self._puzzles]
        fill(
            game.settings,
            longest_chapter=given["model.longest_chapter"],
            chalice_counts_gems=given["chalice_lead"] == "points_and_gems",
            chalice_ties_owe=given["chalice_ties"] == "all",
            tile_backs=given["tile_backs"],
            gift=len(self._deck) if self._gift else NONE,
            gift_chapter=given["study.gift_chapter"],
            chapter_identities=[identity(puzzle.name) for puzzle in self._puzzles],
            chests_ahead=[sum(chests[n + 1 :]) for n in range(len(chests))],
        )
        for name in HANDICAPS:
            fill(game.settings[name], **{d: given.get(f"model.{name}.{d}", 1) for d in SKILL_DIALS})
        effects = [card.effect for card, _ in self._deck] + [
            self._gift.effect if self._gift else "blank"
        ]
        fill(
            game.treasure,
            count=len(self._deck),
            effects=[Effect[effect.upper()] for effect in effects],
            identities=[identity(f"{fold(card.name)}#{n}") for card, n in self._deck],
        )
        return batches
