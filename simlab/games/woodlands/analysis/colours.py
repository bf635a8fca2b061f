"""How a landscape looks, in charts and on the replay page alike."""

from simlab.games.woodlands.board import BRAMBLES, FOREST, PATH, WATER

GROUND = {FOREST: "#5d8a68", WATER: "#b5dcf2", BRAMBLES: "#7a5c48", PATH: "#f6edd5"}
#: By an item's role: its matplotlib marker, and its colour.
MARKS = {
    "goal": ("o", "#0072B2"),
    "hazard": ("s", "#B84A00"),
    "loot": ("D", "#222222"),
    "scenery": ("h", "#707070"),
}
