"""The digest of the code that plays Woodlands, taken once, when that code is loaded."""

from simlab.engine.digest import code_digest

RULES_DIGEST = code_digest("adapters/compiled", "games/woodlands")
