"""Generated overlays, kept beside the compiled code: studies ask for the same ones again."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache

from simlab.compile.jit import cache_folder
from simlab.engine.setup import Source
from simlab.engine.stand_ins import is_unedited_toml
from simlab.games.woodlands.digest import RULES_DIGEST
from simlab.games.woodlands.generator import TOO_EASY, generate_overlay
from simlab.notices import notice


def spare_overlays(
    components: Mapping[str, Source],
    chapters: Iterable[str],
    seed: int,
    patience: int | None = None,
) -> dict[str, Source]:
    """By their keys among the components."""
    generated = {}
    for chapter in chapters:
        keys = ("goals", "tiles", f"stories.{chapter.rpartition('-')[0]}")
        needs = tuple((key, components[key]) for key in keys)
        generated[f"overlays.{chapter}"] = spare_overlay(needs, chapter, seed, patience)
    return generated


@cache
def spare_overlay(
    components: tuple[tuple[str, Source], ...], chapter: str, seed: int, patience: int | None = None
) -> Source:
    involved = f"{chapter} {seed} {patience} {[source.digest for _, source in components]}"
    with cache_folder(f"overlays-{RULES_DIGEST}") as folder:
        file = folder / f"{hashlib.sha256(involved.encode()).hexdigest()[:16]}.toml"
    if file.exists() and is_unedited_toml(text := file.read_text("utf-8", "replace")):
        overlay = Source(f"{chapter}.toml", text, "stand-in")
    else:
        overlay = generate_overlay(dict(components), chapter, seed, patience)
        file.write_text(overlay.text, "utf-8")  # the seal tells a torn file
    if TOO_EASY in overlay.text and patience is None:
        notice(f"The overlay for {chapter} (seed {seed}) is {TOO_EASY}.")
    return overlay
