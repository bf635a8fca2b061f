"""Makes stand-in overlays. One recipe serves every chapter, and it knows nothing of difficulty.

1. Items and a layout, the witness, are moved about together until the layout scores the maximum
   and collects the loot.
2. While that stays so, rewards are spread out, loot is moved away from them, and hazards close in.
3. Hazards move on until fewer than 1 random layout in 1,000 scores the maximum.

On very open tiles no draft may get that far. The hardest is then taken, and its file says so.
"""

import random
from collections.abc import Mapping

from simlab.engine.setup import Source
from simlab.engine.stand_ins import GENERATED_NOTE
from simlab.errors import SimlabError
from simlab.games.woodlands.data.stories import EXPERTS
from simlab.games.woodlands.drafts import MOST_HITS_OF_ANY_PUZZLE, Draft

_ATTEMPTS = 200
TOO_EASY = "the hardest found on these tiles, but over 1 random layout in 1,000 may solve it"


def generate_overlay(
    components: Mapping[str, Source], name: str, seed: int, patience: int | None = None
) -> Source:
    """After `patience` drafts, the hardest so far will do."""
    draft = Draft(components, name, random.Random(f"overlay {name} {seed}"))
    note = first_line(seed)
    hardest, fewest_hits = None, MOST_HITS_OF_ANY_PUZZLE
    for attempt in range(_ATTEMPTS):
        if hardest and attempt >= (patience or _ATTEMPTS):
            break
        draft.scatter()
        if draft.solve() and draft.polish():
            # An expert overlay is only ever laid on another, so alone it need not be a puzzle.
            is_hard = name in EXPERTS or draft.harden()
            if draft.is_of_own_story and not draft.can_be_scored():
                continue
            if is_hard:
                return draft.written(note)
            if draft.hits < fewest_hits:
                hardest, fewest_hits = draft.written(f"{note}\n# It is {TOO_EASY}."), draft.hits
    if hardest is None:
        raise no_overlay(name)
    return hardest


def first_line(seed: int) -> str:
    return f"{GENERATED_NOTE} (seed {seed}): these are not the published positions."


def no_overlay(name: str) -> SimlabError:
    return SimlabError(
        f"No overlay for {name} was found that can be solved in full and is still a puzzle. "
        "Its `print` table may have too few items, or too many, for these tiles."
    )
