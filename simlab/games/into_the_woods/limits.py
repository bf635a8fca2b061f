"""Sizes of the fixed arrays that the compiled game works in."""

MAX_PLAYERS = 6
MAX_CARDS = 500
MAX_PILE = 10
MAX_BOARD_LENGTH = 20
MAX_NUMBER = 12
MAX_INGREDIENTS = 16
MAX_CHARACTERS = 50
LEVELS = 4
NUMERALS = ("", "I", "II", "III", "IV")
MAX_HOUSE_RULES = 256
MAX_OWN_EFFECTS = 20
MAX_EXTRA_STEPS = 12
#: The learner's inputs for settings and components that differ from the shipped ones.
MAX_VARIANTS = 256
