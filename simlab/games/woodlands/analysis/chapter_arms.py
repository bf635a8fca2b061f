"""What the chapter study plays: each skill, the variants, other components, and another search."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simlab.adapters.registry import game_of
from simlab.engine.game import Components
from simlab.engine.settings import Value
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.model import Sets
from simlab.experiment.plan import IDS_PER_ARM, Cell
from simlab.experiment.setups import EVERY_POLICY, NOTHING, Given
from simlab.games.woodlands.analysis.measures import chapters_of
from simlab.games.woodlands.data.chapters import find_chapter
from simlab.inputs.text import fold
from simlab.inputs.toml import Model
from simlab.notices import notice
from simlab.runner.progress import progress
from simlab.studies.contexts import study_contexts

_CHAPTER_SKILLS = ("novice", "family", "expert")
#: A chapter's own difficulty, without what other chapters bring into it.
_CHAPTER_ALONE = {"rules.chalice_penalty": 0, "rules.treasure_cards": False}
CHAPTER_VARIANTS: dict[str, dict[str, Value]] = {
    "tile backs": {"rules.tile_backs": True},
    "unicorn": {"expert.all": "unicorn"},
    "troll": {"expert.all": "troll"},
}
#: The keys of a cell's role, besides `skill`. With `KEPT`, the overlays in use lie on a tile set.
VARIANT, OVERLAY_SET, TILE_SET, KEPT, SEARCH = (
    "variant",
    "overlay_set",
    "tile_set",
    "kept",
    "search",
)
#: Of the game's default number of games. Generated sets differ by far more than their deals do.
_SHARE_OF_GAMES, _SHARE_OF_GAMES_PER_SET = 0.3, 0.1
#: Overlays of one seed begin alike on any tiles, so no two sets share a seed. These lie far from
#: the default of `simlab generate`, which may have made the components in use.
_FIRST_SEED = {TILE_SET: 1000, OVERLAY_SET: 2000}
#: On very open tiles, the hardest of this many drafts will do.
_PATIENCE = 10


class ChaptersOptions(Model):
    overlay_sets: Sets = 6
    tile_sets: Sets | None = None
    variants: bool = True
    second_opinion: bool = True

    @property
    def tile_set_count(self) -> int:
        return 2 * self.overlay_sets if self.tile_sets is None else self.tile_sets


def chapter_alone(given: Given) -> dict[str, Any]:
    """The settings under which a chapter is measured, less those that the user has set."""
    asked = set(map(fold, given))
    return {key: value for key, value in _CHAPTER_ALONE.items() if key not in asked}


def may_vary_overlay(setup: Setup, chapter: str) -> bool:
    is_supplied = setup.components[f"overlays.{chapter}"].origin == "supplied"
    return not is_supplied and bool(find_chapter(setup.components, chapter).print)


def may_vary_tiles(setup: Setup) -> bool:
    return setup.components["tiles"].origin != "supplied"


def arms(builder: Builder) -> list[Cell]:
    setups, options = builder.setups, builder.setups.part.options
    if "overlays" not in setups.game.generated:
        raise SimlabError(f"{setups.game.title} has no chapters.")
    skills = setups.cast = list(dict.fromkeys(setups.part.policies or _CHAPTER_SKILLS))
    default = setups.game.default_policy
    typical = default if default in skills else skills[0]
    stories = [_Story(builder, context, typical) for context in study_contexts(builder)]
    if builder.first_deal:  # a repeat by `robust`, whose findings rest on these arms alone
        return [story.cell({}, story.setup(skill=skill)) for story in stories for skill in skills]
    cells, sets = [], len(stories) * (options.overlay_sets + options.tile_set_count)
    with progress(sets, sets, "Generating", "sets of components generated") as advance:
        for story in stories:
            cells += [story.cell({}, story.setup(skill=skill)) for skill in skills]
            cells += story.variants()
            cells += story.generated_sets(advance)
            cells += story.second_opinion({}, NOTHING)
    return cells


@dataclass(frozen=True)
class _Story:
    builder: Builder
    context: Given
    typical: str

    @property
    def _options(self) -> ChaptersOptions:
        return self.builder.setups.part.options

    @cached_property
    def _baseline(self) -> Setup:
        return self.setup()

    def setup(
        self, changes: Given = NOTHING, generated: Components = NOTHING, skill: str = ""
    ) -> Setup:
        changes = {**chapter_alone(self.builder.setups.part.set), **changes}
        return self.builder.setup(self.context, changes, [skill or self.typical], generated)

    def cell(self, role: Given, setup: Setup) -> Cell:
        """Each generated set has deals of its own, so that the sets share no luck."""
        draw = 2 * role[TILE_SET] - 1 if TILE_SET in role else 2 * role.get(OVERLAY_SET, 0)
        return self.builder.cell(
            self.context,
            {"skill": setup.lineup[0].name, **role},
            setup,
            share_of_default=_SHARE_OF_GAMES_PER_SET if draw else _SHARE_OF_GAMES,
            deal_offset=draw * IDS_PER_ARM,
        )

    def _leave_out(self, what: str, reason: object) -> None:
        notice(f"Story {self.context['story']} is played without {what}. {reason}")

    def variants(self) -> Iterator[Cell]:
        settings, declared = self._baseline.settings, self.builder.setups.setting
        for name, changes in CHAPTER_VARIANTS.items() if self._options.variants else ():
            try:
                if taken := [key for key in changes if settings[key] != declared(key).default]:
                    raise SimlabError(f"{taken[0]} is already set.")
                varied = self.setup(changes)
            except SimlabError as error:
                self._leave_out(f"a trial of the variant '{name}'", error)
            else:
                yield self.cell({VARIANT: name}, varied)

    def generated_sets(self, advance: Callable[[int], None]) -> Iterator[Cell]:
        options, baseline = self._options, self._baseline
        varied = [name for name in chapters_of(baseline) if may_vary_overlay(baseline, name)]
        varied = varied if options.overlay_sets else []
        for number in range(1, options.overlay_sets + 1):
            role, seed = {OVERLAY_SET: number}, _FIRST_SEED[OVERLAY_SET] + number
            if varied and (made := self._overlays(role, NOTHING, varied, seed)):
                yield self.cell(role, self.setup(generated=made))
                yield from () if may_vary_tiles(baseline) else self.second_opinion(role, made)
            advance(1)
        for number in range(1, options.tile_set_count + 1):
            yield from self._tile_set(number, varied) if may_vary_tiles(baseline) else ()
            advance(1)

    def _tile_set(self, number: int, varied: list[str]) -> Iterator[Cell]:
        role, seed = {TILE_SET: number}, _FIRST_SEED[TILE_SET] + number
        tiles = self.builder.setups.game.generate("tiles", seed, self._baseline.components)
        yield self.cell({**role, KEPT: True}, self.setup(generated=tiles))
        if varied and (made := self._overlays(role, tiles, varied, seed)):
            yield self.cell(role, self.setup(generated=made))
            yield from self.second_opinion(role, made)

    def _overlays(
        self, role: Given, tiles: Components, chapters: list[str], seed: int
    ) -> Components:
        """Overlays made for those tiles or the ones in use, with the tiles. Empty if that fails."""
        # Imported late: it loads Numba, which reading a run does not need.
        from simlab.games.woodlands.spare_overlays import spare_overlays

        components = {**self._baseline.components, **tiles}
        try:
            made = {**tiles, **spare_overlays(components, chapters, seed, _PATIENCE)}
            self.setup(generated=made)
        except SimlabError as error:
            [(kind, number)] = role.items()
            self._leave_out(f"the overlays of {kind.replace('_', ' ')} {number}", error)
            return NOTHING
        return made

    def second_opinion(self, role: Given, generated: Components) -> Iterator[Cell]:
        """The typical player, with every dial kept but those that make the other search."""
        game = game_of(self._baseline)
        name, own = game.second_opinion, self._baseline.lineup[0].dials
        if not (self._options.second_opinion and _searches_as_people_do(own)):
            return
        dials = {key: value for key, value in game.presets()[name][1].items() if key in own}
        if any(own[key] != value for key, value in dials.items()):
            changes = {f"policy.{EVERY_POLICY}.{key}": value for key, value in dials.items()}
            yield self.cell({**role, SEARCH: name}, self.setup(changes, generated))


def _searches_as_people_do(dials: Mapping[str, Any]) -> bool:
    return dials["layouts_per_second"] > 0 and not dials["layouts_without_clock"]
