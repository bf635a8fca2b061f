"""Everything about Into the Woods that a designer may change."""

from simlab.engine.game import Restriction
from simlab.engine.orders import REQUIRED, REQUIRED_ONCE
from simlab.engine.policy_file import MISTAKES
from simlab.engine.settings import Setting, reading
from simlab.games.into_the_woods.limits import LEVELS, MAX_BOARD_LENGTH, MAX_PILE
from simlab.players import rollouts

READINGS = (
    reading(
        "rules.level_one_target",
        "How many of each of the two ingredients win at level I.",
        "one_each",
        "two_each",
    ),
    reading(
        "rules.win_check",
        "When a player who stops in the village must have the ingredients.",
        "on_arrival",
        "after_refill",
        "end_of_turn",
    ),
    reading(
        "rules.traits",
        "Whether III and IV keep II's extra step, and IV keeps III's block.",
        "exclusive",
        "cumulative",
    ),
    reading(
        "rules.storage",
        "One stored card for good, one that a later stop may replace, or one more per stop.",
        "one",
        "replaceable",
        "one_per_stop",
    ),
    reading(
        "rules.village_passing",
        "Whether passing the village refills squares and hand at once, or after taking cards.",
        "at_once",
        "after_taking",
    ),
    reading(
        "rules.blocking",
        "Whether level III blocks in the village too.",
        "everywhere",
        "woods_only",
    ),
    reading(
        "rules.meddling",
        "Level IV shifts a square once in its turn, both before and after its move, or once "
        "in everybody's turn.",
        "once",
        "before_and_after",
        "any_move",
    ),
    Setting(
        "rules.exact_stop",
        True,
        "If false, a player who has the ingredients stops in the village with steps to spare.",
        readings=(False,),
    ),
    Setting(
        "rules.redeal_potions",
        4,
        "An opening hand with this many potions is redealt.",
        1,
        MAX_PILE + 1,
        readings=(3,),
    ),
)
NUMBERS = (
    Setting(
        "rules.board_length", 7, "Squares of woods; the last has the altar.", 2, MAX_BOARD_LENGTH
    ),
    Setting("rules.cards_per_square", 3, "With three or four players.", 0, MAX_PILE),
    Setting("rules.cards_per_square_two_players", 2, "With two players.", 0, MAX_PILE),
    Setting("rules.opening_hand", 4, "Cards dealt, up to level I's hand limit.", 1, MAX_PILE),
    *(
        Setting(f"rules.hand_limit_{level}", limit, f"Hand limit at level {level}.", 1, MAX_PILE)
        for level, limit in enumerate((4, 3, 3, 3), start=1)
    ),
    Setting("rules.ingredients_needed", 3, "In all, to win at levels II to IV.", 2, MAX_PILE),
    Setting(
        "rules.max_rounds", 100, "A game this long is stopped and counted as capped.", 1, 10_000
    ),
)
STUDY = (
    Setting(
        "study.opening_card",
        "",
        """A card put into the subject seat's opening hand, or two: ["first", "second"].""",
    ),
    Setting("study.junk_card", "", "A card whose copies keep their numbers and nothing else."),
)
COMPONENTS = (
    Setting("components.deck", "", "A card list (CSV, TSV or xlsx) to replace the stand-in."),
    Setting("components.recipes", "", "A list of each character's two ingredients."),
    Setting("components.effects", "", "A Python file of effects for house rules."),
)
DIALS = (
    MISTAKES,
    *rollouts.DIALS,
    Setting("max_level", LEVELS, "Never advances past this level.", 1, LEVELS),
    Setting("may_steal", True, "If false, never steals."),
    Setting("may_drink", True, "If false, never drinks a potion."),
    Setting("may_use_altar", True, "If false, never takes from the discard pile."),
    Setting("may_store", True, "If false, never stores a card."),
    REQUIRED,
    REQUIRED_ONCE,
)
RESTRICTIONS = (
    Restriction("stealing", "never steals", {"may_steal": False}),
    Restriction("transforming", "never advances from level I", {"max_level": 1}),
    Restriction("level-3", "never advances past level II", {"max_level": 2}),
    Restriction("level-4", "never advances past level III", {"max_level": 3}),
    Restriction("potions", "never drinks a potion", {"may_drink": False}),
    Restriction("altar", "never takes from the discard pile", {"may_use_altar": False}),
    Restriction("storing", "never stores a card", {"may_store": False}),
)
