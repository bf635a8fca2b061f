"""Tells the kinds of Woodlands file apart, and which of them belong together."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simlab.engine.game import Components, Game, Retelling
from simlab.engine.setup import Source
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.games.woodlands.data import treasure
from simlab.games.woodlands.data.chapters import find_chapter
from simlab.games.woodlands.data.loading import chapter_names
from simlab.games.woodlands.data.print_tables import print_remarks
from simlab.games.woodlands.house_rules import card_in_words
from simlab.inputs.text import fold
from simlab.runner.progress import tracked
from simlab.workspace.game_files import CardList, GameFiles, Given, only_file, peek_toml

#: Each kind of TOML file, by the keys that give it away. The first that fits is taken.
_TOML_KINDS = {
    "positions": {"position"},
    "tiles": {"tile", "tiles", "enchanted"},
    "story": {"story"},
    "overlay": {"hero", "items", "chapter"},
}


class WoodlandsFiles(GameFiles):
    card_lists = (CardList("components.treasure", treasure.COLUMNS, treasure.EFFECTS),)
    toml_forms = (
        "an overlay `hero`, a story `story`, a tile set [tile.A], and positions have [[position]]"
    )

    def check_card_lists(self, path: Path, held: Sequence[CardList], given: Given) -> list[str]:
        components = Setups(Part(game="woodlands")).components({"components.treasure": str(path)})
        cards = treasure.stored_cards(components["treasure"])
        total = sum(card.copies for card in cards)
        return [
            f"{path} is a valid Woodlands treasure deck of {total} cards.",
            *(f"  {card.copies:3} x {card.name} ({card.effect})" for card in cards),
            *(f"  House rule. {card_in_words(card)}" for card in cards if card.house_rule),
        ]

    def check_toml(self, path: Path, keys: set[str], given: Given) -> Retelling | None:
        for kind, telltales in _TOML_KINDS.items():
            if keys & telltales:
                # Imported late: it loads Numba, which no other check needs.
                from simlab.games.woodlands.workspace.board_checks import CHECKS

                return CHECKS[kind](path, given)
        return None

    def related_files(self, files: Sequence[Path]) -> dict[Path, dict[str, str]]:
        """An overlay goes with its story, and with the tiles in its folder or the one above."""
        stories: dict[str, list[Path]] = {}
        story_of_overlay: dict[Path, str] = {}
        tile_sets = []
        for file in (file for file in files if file.suffix.lower() == ".toml"):
            keys = peek_toml(file)
            if "story" in keys:
                stories.setdefault(fold(str(keys["story"])), []).append(file)
            elif "hero" in keys:
                story_of_overlay[file] = fold(str(keys.get("chapter"))).rpartition("_")[0]
            elif "tile" in keys:
                tile_sets.append(file)
        related = {}
        for overlay, story in story_of_overlay.items():
            near = (overlay.parent, overlay.parent.parent)
            related[overlay] = {
                **only_file("components.stories", stories.get(story, [])),
                **only_file(
                    "components.tiles", [file for file in tile_sets if file.parent in near]
                ),
            }
        return related

    def generate(
        self, game: Game, kind: str, seed: int, components: Components
    ) -> dict[str, Source]:
        if kind != "overlays":
            return super().generate(game, kind, seed, components)
        from simlab.games.woodlands.spare_overlays import spare_overlays  # it loads Numba

        overlays: dict[str, Source] = {}
        for chapter in tracked(chapter_names(components), "Generating", "overlays made"):
            overlays |= spare_overlays(components, [chapter], seed)
        return overlays

    def remarks_on_generating(self, kind: str, components: Components) -> list[str]:
        chapters = chapter_names(components) if kind == "overlays" else ()
        printed = (name for name in chapters if find_chapter(components, name).print)
        return [f"{name}: {line}" for name in printed for line in print_remarks(components, name)]

    def components_in_play(
        self, components: Components, contexts: Sequence[Mapping[str, Any]]
    ) -> Components:
        played = {f"stories.{context['story']}" for context in contexts}
        return {
            key: source
            for key, source in components.items()
            if key in played or not key.startswith("stories.")
        }


FILES = WoodlandsFiles()
