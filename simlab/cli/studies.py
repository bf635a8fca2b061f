"""The studies. Each adds its own key to an experiment, and takes all the options of `run`."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Option

from simlab.cli.options import RunOptions, Target, pairs, split, with_run_options
from simlab.cli.playing import play_and_print
from simlab.errors import SimlabError, unknown

Only = Annotated[str | None, Option("--only", metavar="A,B", help="Study only these.")]
_ROBUST_STUDIES = ("run", "cards", "chapters", "restrict", "ladder")


def _given(**keys: Any) -> dict[str, Any]:
    """What was not typed is left to the experiment file, or to the default."""
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


@with_run_options
def compare(
    options: RunOptions,
    target: Target,
    change: Annotated[list[str], Argument(metavar="KEY=VALUE", help="The change to test.")],
) -> None:
    """Is a change better, worse, or can't one tell?

    Plays it against the baseline on the same deals; --set applies to both.

    Example: simlab compare into-the-woods components.deck=my-deck.csv
    """
    play_and_print(target, options, compare=pairs(change))


@with_run_options
def sweep(
    options: RunOptions,
    target: Target,
    values: Annotated[
        list[str],
        Argument(metavar="KEY=VALUES", help="Such as 1,2,5 or 5..9 or 0..1:0.25 or all."),
    ],
) -> None:
    """Play every combination of some settings' values.

    Example: simlab sweep into-the-woods rules.board_length=5..9 copies.potion=4,8
    """
    play_and_print(target, options, sweep=pairs(values))


@with_run_options
def cards(
    options: RunOptions,
    target: Target,
    only: Only = None,
    by: Annotated[
        str | None, Option(metavar="story,chapter", help="Break Woodlands effects down.")
    ] = None,
) -> None:
    """What is each card worth?

    Example: simlab cards woodlands --set story=robin
    """
    play_and_print(target, options, cards=_given(only=split(only, "--only"), by=split(by, "--by")))


@with_run_options
def chapters(
    options: RunOptions,
    target: Target = "woodlands",
    overlay_sets: Annotated[
        int | None, Option(metavar="N", help="Generated overlays per chapter. Default: 6.")
    ] = None,
    variants: Annotated[
        bool | None, Option(help="Play tile backs and expert overlays too. Default: yes.")
    ] = None,
) -> None:
    """How hard is each chapter of Woodlands, and why?

    Example: simlab chapters --set story=dracula
    """
    play_and_print(target, options, chapters=_given(overlay_sets=overlay_sets, variants=variants))


@with_run_options
def restrict(options: RunOptions, target: Target, only: Only = None) -> None:
    """What is a mechanism worth? One seat is forbidden it.

    Example: simlab restrict into-the-woods --only stealing,altar
    """
    play_and_print(target, options, restrict=_given(only=split(only, "--only")))


@with_run_options
def ladder(options: RunOptions, target: Target) -> None:
    """Does skill win? A round-robin between policies, with ratings.

    Example: simlab ladder woodlands --policies novice,family,expert
    """
    play_and_print(target, options, ladder={})


@with_run_options
def robust(
    options: RunOptions,
    target: Target,
    change: Annotated[
        list[str] | None,
        Argument(metavar="KEY=VALUE", help="Re-test the findings of this comparison."),
    ] = None,
    study: Annotated[
        str,
        Option(metavar="KIND", help=f"Whose findings to re-test: {', '.join(_ROBUST_STUDIES)}."),
    ] = "run",
    only: Only = None,
    generated_sets: Annotated[
        int | None, Option(metavar="N", help="Generated decks, tile sets and overlays. Default: 3.")
    ] = None,
) -> None:
    """Do the findings survive other readings, components and players?

    Example: simlab robust into-the-woods --players 2 --policies human,runner
    """
    if study not in _ROBUST_STUDIES:
        raise unknown("study", study, _ROBUST_STUDIES)
    tested: dict[str, Any] = {} if study == "run" else {study: {}}
    keys = _given(only=split(only, "--only"), generated_sets=generated_sets)
    play_and_print(target, options, robust=keys, **tested, **_given(compare=pairs(change)))


@with_run_options
def tune(
    options: RunOptions,
    target: Target,
    move: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUES", help="A setting that may move, and its values. Repeatable."),
    ] = None,
    goal: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=RANGE",
            help=(
                "Such as seat_edge=0..2%, median_rounds=9..13, zero_rate.red-4=0..20%. Repeatable."
            ),
        ),
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help="Set-ups to try. Default: 30.")] = None,
) -> None:
    """Search for the smallest change that meets your goals.

    Example: simlab tune into-the-woods --move rules.board_length=5..12 --goal median_rounds=7..9
    """
    if not (move and goal) and not target.casefold().endswith(".toml"):
        raise SimlabError(
            "tune needs settings that it may move and goals to meet, such as: simlab tune "
            "into-the-woods --move rules.board_length=5..12 --goal median_rounds=7..9"
        )
    play_and_print(target, options, tune=_given(move=pairs(move), goals=pairs(goal), trials=trials))


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command
    for command in (cards, chapters, compare, sweep, restrict, ladder, robust, tune)
}
