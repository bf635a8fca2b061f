"""Sizes of the fixed arrays that the compiled game works in."""

#: Sets of items and of goals are the bits of one integer.
MAX_ITEMS = 63
MAX_GOALS = 40
#: Room is kept for the start, nine tile spaces and the enchanted tiles' five features.
MAX_PRINTED_ITEMS = 48
MAX_ROUTE = 20
MAX_CHAPTERS = 10
MAX_PLAIN_TILES = 20
ENCHANTED_TILES = 4
MAX_TREASURE_CARDS = 200
MAX_POINTS = 100
#: Hazards, webs, chests and the like on one overlay: each can double the exact search.
MAX_WALK_CHOICES = 24
#: Partial walks that one exact search may hold, and comparisons that it may make between them.
MAX_WALK_STATES = 60_000
MAX_WALK_WORK = 300_000_000
MAX_OUTCOMES = 512
MAX_CLAUSES = 500
#: A card that draws cards does so no more once this many such draws in a row have led to it.
LONGEST_CHAIN = 5
#: In one clause of a house rule: keys, gems or cards; seconds.
MAX_PIECES = 20
MAX_SECONDS = 600
