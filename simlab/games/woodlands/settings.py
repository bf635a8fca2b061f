"""What a designer may change about Woodlands, besides the readings."""

from collections.abc import Iterator, Mapping

from simlab.engine.game import Restriction, Tactic
from simlab.engine.policy_file import MISTAKES
from simlab.engine.settings import Setting, copies_setting
from simlab.engine.setup import Source
from simlab.games.woodlands.data.chapters import AS_ALL, NO_EXPERT, point_settings
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.data.stories import EXPERTS, read_common_goals
from simlab.games.woodlands.data.treasure import stored_cards
from simlab.games.woodlands.limits import MAX_CHAPTERS, MAX_POINTS, MAX_TREASURE_CARDS

NUMBERS = (
    Setting("rules.timer_seconds", 45.0, "One run of the sand timer.", 0, 3600),
    Setting("rules.chalice_penalty", 3, "Points a leader loses for missing it.", 0, MAX_POINTS),
    Setting("rules.gem_points", 1, "Points per gem.", 0, MAX_POINTS),
    Setting("rules.set_bonus", 1, "Extra points per set of four colours.", 0, MAX_POINTS),
    Setting("rules.tile_backs", False, "Everyone plays on the backs of the tiles."),
    Setting("rules.treasure_cards", True, "If false, chests, keys and the unicorn give nothing."),
)
#: Factors on a player's layouts per second, misreading, and seconds per tile.
HANDICAPS = {
    "upside_down": (0.6, 2.5, 1.0),
    "quarter_turn": (0.7, 2.0, 1.0),
    "weaker_hand": (1.0, 1.0, 1.6),
    "on_backs": (0.85, 1.0, 1.0),
}
SKILL_DIALS = ("layouts_per_second", "misreading", "seconds_per_tile")


def _factor(key: str, factor: float) -> Setting:
    """A handicap may well do half as much as is assumed, or count twice over."""
    low, high = sorted(float(f"{factor**times:.2g}") for times in (0.5, 2))
    return Setting(key, factor, "Assumed factor on that dial.", 0.01, 100, plausible=(low, high))


MODEL = (
    Setting(
        "model.longest_chapter",
        600.0,
        "Seconds, if nobody grabs the timer.",
        1,
        3600,
        plausible=(300, 900),
    ),
    *(
        _factor(f"model.{name}.{dial}", factor)
        for name, factors in HANDICAPS.items()
        for dial, factor in zip(SKILL_DIALS, factors, strict=True)
        if factor != 1
    ),
)
BLANK = "(blank)"
STUDY = (
    Setting("study.gift", "", f"A treasure card, or {BLANK}, given to the subject seat."),
    Setting(
        "study.gift_chapter", 0, "After which chapter; 0 is any but the last.", 0, MAX_CHAPTERS
    ),
)
COMPONENTS = (
    Setting("components.tiles", "", "A tile file to replace the stand-in."),
    Setting(
        "components.overlays",
        "",
        "An overlay file, or a folder of them, replacing the same chapters'.",
    ),
    Setting(
        "components.stories", "", "A story file, or a folder of them, added or replacing by name."
    ),
    Setting("components.treasure", "", "A card list (CSV, TSV or xlsx) to replace the stand-in."),
)
DIALS = (
    Setting(
        "layouts_per_second",
        2.5,
        "Changes to the layout considered.",
        0,
        10_000,
        plausible=(1.25, 5),
    ),
    Setting(
        "misreading",
        0.06,
        "Chance that an item is seen a field off, or overlooked.",
        0,
        1,
        plausible=(0.03, 0.12),
    ),
    Setting("seconds_per_tile", 2.0, "To lay, turn or remove one tile.", 0, 600, plausible=(1, 4)),
    Setting(
        "think_seconds",
        15.0,
        "Thinking between one laying of tiles and the next.",
        1,
        600,
        plausible=(5, 30),
    ),
    Setting(
        "second_look",
        0.4,
        "Chance that a look at the laid board catches a misreading.",
        0,
        1,
        plausible=(0.2, 0.8),
    ),
    Setting(
        "layout_search",
        "aimed",
        "Changes a layout where a big goal's route is broken (`aimed`), or fits tiles one by one "
        "to sketched `routes`.",
        choices=("aimed", "routes"),
    ),
    Setting("layouts_without_clock", 0, "If not 0: tries up to this many in no time.", 0, 10**7),
    Setting("tile_backs", False, "This player alone uses the backs of the tiles."),
    MISTAKES,
    Setting("may_grab_timer", True, "If false, never grabs the timer."),
    Setting("may_take_gems", True, "If false, picks up no gems."),
    Setting("may_open_chests", True, "If false, picks up no keys and opens no chests."),
)
RESTRICTIONS = (
    Restriction("timer", "never grabs the timer", {"may_grab_timer": False}),
    Restriction("gems", "picks up no gems", {"may_take_gems": False}),
    Restriction("chests", "opens no chests", {"may_open_chests": False}),
)
TACTICS = (
    Tactic(
        "thinking",
        "think_seconds",
        (5, 10, 15, 20, 25, 30, 45),
        "thinks for {:g} seconds between layings",
    ),
    Tactic(
        "timer",
        "content",
        (0, 0.5, 0.7, 0.8, 0.9, 1),
        "grabs the timer once its board makes {:.0%} of the maximum",
    ),
    Tactic(
        "patience",
        "patience",
        (0, 5, 15, 45, 180),
        "settles for its board after {:g} seconds without a better idea",
    ),
    Tactic("gems", "gem_worth", (0, 0.5, 1, 1.5, 3), "values gems at {:g} times their points"),
    Tactic("chests", "card_worth", (0, 0.75, 1.5, 3, 5), "values a treasure card at {:g} points"),
    Tactic(
        "chalice",
        "chalice_dread",
        (0, 0.5, 1),
        "shuns the lead as if it cost {:.0%} of the chalice's penalty",
    ),
)


def from_components(components: Mapping[str, Source]) -> Iterator[Setting]:
    told, common = stories(components), read_common_goals(components["goals"])
    chapters = {name: c for story in told.values() for name, c in story.chapters.items()}
    yield Setting("story", next(iter(told)), "Unset, a run plays each story.", choices=tuple(told))
    sheets = (NO_EXPERT, *EXPERTS)
    yield Setting("expert.all", NO_EXPERT, "The expert overlay of every chapter.", choices=sheets)
    for name in chapters:
        yield Setting(
            f"expert.{name}", AS_ALL, "This chapter's expert overlay.", choices=(AS_ALL, *sheets)
        )
    for card in stored_cards(components["treasure"]):
        yield copies_setting(card.name, card.copies, MAX_TREASURE_CARDS)
    yield from point_settings("", {**common.always, **common.enchanted})
    for name, chapter in {**chapters, **common.expert}.items():
        yield from point_settings(f"{name}.", chapter.goals)
