"""Into the Woods, a card race. `rules` reads top to bottom; `view` is what policies import."""

from simlab.engine.digest import code_digest

RULES_DIGEST = code_digest("players", "adapters/compiled", "games/into_the_woods")
