"""The pages from which a designer can print a story and play it at the table."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from simlab.engine.game import Components
from simlab.experiment.setups import Setups
from simlab.games.woodlands.data.chapters import NO_EXPERT, printed_puzzle
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.workspace.overlay_pages import overlay_pages
from simlab.games.woodlands.workspace.position_files import woodlands_with
from simlab.games.woodlands.workspace.tile_pages import tile_pages


def print_sheets(setups: Setups, generated: Components, paper: str) -> Iterator[Figure]:
    """The tiles come first, so that printing on both sides puts each back behind its front."""
    given = {key: value for key, value in setups.part.set.items() if not key.startswith("policy.")}
    components, settings = woodlands_with(given)
    components = {**components, **generated}
    told = [stories(components)[context["story"]] for context in setups.contexts([0])]
    puzzles = {
        f"{story.title or story.story}, chapter {number} ({name})": printed_puzzle(
            components, settings, name
        )
        for story in told
        for number, name in enumerate(story.chapters, start=1)
    }
    for page in tile_pages(paper, components["tiles"], next(iter(puzzles.values()))):
        yield page.figure
    for title, puzzle in puzzles.items():
        sheets = [name for name in (puzzle.name, puzzle.expert) if name != NO_EXPERT]
        sources = [components[f"overlays.{name}"] for name in sheets]
        yield from (page.figure for page in overlay_pages(paper, title, puzzle, sources))
