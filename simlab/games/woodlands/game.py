"""Woodlands as the runner and the studies see it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simlab.engine.game import Components, Engine, Game, Idle, StudiedCard
from simlab.engine.house_rules import Vocabulary
from simlab.engine.policy_file import shipped_presets
from simlab.engine.settings import Setting, Value
from simlab.engine.setup import Setup, Source
from simlab.engine.tables import Table
from simlab.errors import SimlabError
from simlab.games.woodlands import deck, settings
from simlab.games.woodlands.analysis.idle_assumptions import idle_assumptions
from simlab.games.woodlands.data import loading
from simlab.games.woodlands.data.chapters import NO_EXPERT, printed_puzzle
from simlab.games.woodlands.data.stories import EXPERTS, Story
from simlab.games.woodlands.data.treasure import stored_cards
from simlab.games.woodlands.digest import RULES_DIGEST
from simlab.games.woodlands.house_rules import (
    HANDICAP_DIALS,
    check_house_rules,
    house_settings,
    rules_in_words,
)
from simlab.games.woodlands.house_warnings import house_warnings
from simlab.games.woodlands.limits import MAX_TREASURE_CARDS
from simlab.games.woodlands.readings import READINGS
from simlab.games.woodlands.tables import TABLES
from simlab.games.woodlands.tile_generator import generate_tiles
from simlab.games.woodlands.treasure_generator import generate_treasure
from simlab.games.woodlands.vocabulary import VOCABULARY


class Woodlands(Game):
    name = "woodlands"
    title = "Woodlands"
    player_counts = (2, 3, 4)
    default_policy = "family"
    default_games = 1000
    caveats = (
        "Players are a model of human speed and error. Its dials, and what the handicap cards do "
        "to them, are assumptions that have not been fitted to real play.",
    )
    component_settings = settings.COMPONENTS
    dials = (*settings.DIALS, *HANDICAP_DIALS)
    restrictions = settings.RESTRICTIONS
    tactics = settings.TACTICS
    skill_ladder = ("random", "novice", "family", "expert")
    fixed_plans = ("rusher", "perfectionist", "gem_hunter", "chest_hunter", "trailer")
    ladder = (*skill_ladder, *fixed_plans)
    other_policies = ("novice", "expert", "route_builder")
    second_opinion = "route_builder"
    why_no_person = "it has no turns, since all players lay their tiles at once against a timer"
    generated = ("treasure", "tiles", "overlays")

    @property
    def tables(self) -> Mapping[str, Table]:
        return TABLES

    @property
    def rules_digest(self) -> str:
        return RULES_DIGEST

    def settings(self, components: Components) -> Sequence[Setting]:
        story, *others = settings.from_components(components)
        fixed = (*READINGS, *settings.NUMBERS, *settings.MODEL)
        own = house_settings(stored_cards(components["treasure"]))
        return [story, *fixed, *own, *others, *settings.STUDY]

    def presets(self) -> Mapping[str, tuple[Source, Mapping[str, Any]]]:
        return shipped_presets(self.name)

    def engine(self, setup: Setup) -> Engine:
        # Imported late: Numba is slow to load, and reading a run does not need it.
        from simlab.games.woodlands.engine import WoodlandsEngine

        return WoodlandsEngine(setup)

    def load_components(self, paths: Mapping[str, Path]) -> dict[str, Source]:
        return loading.load(paths)

    def variants(self, components: Components) -> Mapping[str, Sequence[Value]]:
        return {"story": list(loading.stories(components))}

    def complete(self, setup: Setup) -> Setup:
        story = loading.stories(setup.components)[setup.settings["story"]]
        puzzles = [
            printed_puzzle(setup.components, setup.settings, name) for name in story.chapters
        ]
        if (cards := sum(card.copies for card in deck.played_deck(setup))) > MAX_TREASURE_CARDS:
            raise SimlabError(
                f"The deck would have {cards} cards; the limit is {MAX_TREASURE_CARDS}."
            )
        if deck.gift(setup) and setup.settings["study.gift_chapter"] > len(puzzles):
            raise SimlabError(
                f"study.gift_chapter: {story.story} has only {len(puzzles)} chapters."
            )
        check_house_rules(setup)
        sheets = {*story.chapters, *(puzzle.expert for puzzle in puzzles)} - {NO_EXPERT}
        used = {"goals", "tiles", "treasure", f"stories.{story.story}"}
        used |= {f"overlays.{name}" for name in sheets}
        others = {*loading.chapter_names(setup.components), *EXPERTS} - sheets
        idle = _idle_readings(story) | {
            key
            for key in setup.settings
            if key.startswith(("points.", "expert.")) and key.split(".")[1] in others
        }
        setup = replace(
            setup,
            components={key: source for key, source in setup.components.items() if key in used},
            settings={key: value for key, value in setup.settings.items() if key not in idle},
        )
        if any(source.origin == "supplied" for source in setup.components.values()):
            from simlab.games.woodlands.checking import refuse_explosions

            refuse_explosions(setup, puzzles)
        return setup

    def warnings(self, setup: Setup) -> list[str]:
        return list(house_warnings(setup))

    def idle_settings(self, setup: Setup) -> list[Idle]:
        return list(deck.idle_settings(setup))

    def idle_assumptions(self, setup: Setup) -> set[str]:
        return idle_assumptions(setup)

    def vocabulary(self, components: Components) -> Vocabulary:
        return VOCABULARY

    def house_rules(self, setup: Setup) -> list[str]:
        return rules_in_words(setup)

    def seconds_per_game(self, setup: Setup) -> float:
        def layouts(dials: Mapping[str, Any]) -> float:
            return dials["layouts_without_clock"] / 4 or 100 * dials["layouts_per_second"]

        per_seat = sum(layouts(policy.dials) for policy in setup.lineup) / len(setup.lineup)
        return setup.players * 5 * (1e-5 + 1.8e-7 * per_seat)

    def studied_cards(self, setup: Setup) -> list[StudiedCard]:
        cards = [card for card in deck.played_deck(setup) if card.copies]
        if not cards:
            raise SimlabError(
                "There are no treasure cards to study: rules.treasure_cards is false, or every "
                "card has 0 copies."
            )
        return [StudiedCard(card.name, True, False, card.copies) for card in cards]

    def giving(self, cards: Sequence[str]) -> Mapping[str, Value]:
        if len(cards) > 1:
            raise SimlabError(f"{self.title} has no card study that tries two cards together.")
        return {"study.gift": cards[0] if cards else settings.BLANK}

    def generate(self, kind: str, seed: int, components: Components) -> dict[str, Source]:
        if kind == "tiles":
            return {"tiles": generate_tiles(seed, components["tiles"])}
        if kind == "treasure":
            return {"treasure": generate_treasure(seed, components["treasure"])}
        from simlab.games.woodlands.spare_overlays import spare_overlays

        return dict(spare_overlays(components, loading.chapter_names(components), seed))


def _idle_readings(story: Story) -> set[str]:
    """Readings about goals that this story does not have."""
    goals = [goal for chapter in story.chapter for goal in chapter.goals_under_any_reading]
    idle = {"rules.coach", "rules.sunbeam"}
    idle |= set() if any(goal.enter for goal in goals) else {"rules.repeat_contact"}
    idle |= set() if any(goal.passage for goal in goals) else {"rules.bats"}
    return idle - {reading.split("=")[0] for c in story.chapter for reading in c.under}
