"""Options that mean the same in every command."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from simlab.cli import completion
from simlab.studies.flags import pairs, split


def count_of(text: str) -> int:
    """As simlab prints it, `1,000`, or as `1e6`."""
    match = re.fullmatch(r"(-?\d+|\d{1,3}(?:[,_]\d{3})+)(?:e(\d))?", text.strip())
    if not match:
        raise BadParameter(f"'{text}' is not a whole number.")
    return int(re.sub("[,_]", "", match[1])) * 10 ** int(match[2] or 0)


def _share(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise BadParameter(f"'{text}' is not a share, such as 0.01 or 1%.") from None


def player_counts(text: str | None) -> list[str]:
    if span := re.fullmatch(r"(\d)(?:-|\.\.)(\d)", text or ""):
        return [str(count) for count in range(int(span[1]), int(span[2]) + 1)] or [span[0]]
    return split(text, "--players")


Target = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="woodlands, into-the-woods, a game's .py file, openspiel:NAME, or an experiment's "
        ".toml file.",
        autocompletion=completion.games,
    ),
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Full = Annotated[
    bool, Option("--full", help="Give every table and verdict, and not only the answer.")
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a setting; `simlab list GAME` shows them. Repeatable.",
        autocompletion=completion.settings,
    ),
]
Targets = Annotated[
    list[str] | None,
    Option(
        "--target",
        metavar="KEY=VALUE",
        help="What counts as a problem, such as margin=0.03 or rounds=9..13. Repeatable.",
    ),
]
Jobs = Annotated[int | None, Option("--jobs", metavar="J", help="Workers. Default: all cores.")]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="The run's folder. Default: a new one under runs/."),
]
Games = Annotated[
    int | None,
    Option(
        "--games",
        metavar="N",
        parser=count_of,
        help="Games per arm: each player count, story and variant is an arm.",
    ),
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="S", help="The same seed gives the same result. Default: 1."),
]
Note = Annotated[
    str | None,
    Option("--note", metavar="TEXT", help="What you are trying, for `simlab runs` to show."),
]
Open = Annotated[bool, Option("--open", help="Open the report in a browser.")]
Resume = Annotated[bool, Option("--resume", help="Finish, repair or extend the run in --out.")]


@dataclass(frozen=True)
class RunOptions:
    games: Games = None
    precision: Annotated[
        float | None,
        Option(
            metavar="P",
            parser=_share,
            help="Instead of --games: play until shares are known to +/-P (0.01 is 1 point).",
        ),
    ] = None
    max_games: Annotated[
        int | None,
        Option(metavar="N", parser=count_of, help="The cap for --precision. Default: 1,000,000."),
    ] = None
    players: Annotated[str | None, Option(metavar="2,3,4", help="Player counts, an arm each.")] = (
        None
    )
    policies: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Policy names or .py files. They take turns in the seats.",
            autocompletion=completion.policies,
        ),
    ] = None
    settings: Set = None
    targets: Targets = None
    seed: Seed = None
    from_run: Annotated[
        str | None,
        Option(
            "--from",
            metavar="RUN",
            help="Start the learned players from that run's, as after an edit of a card list.",
        ),
    ] = None
    jobs: Jobs = None
    detail: Annotated[bool, Option("--detail", help="Log every turn and card too.")] = False
    out: Out = None
    note: Note = None
    resume: Resume = False
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None
    json: Json = False
    full: Full = False
    open: Open = False

    def file_keys(self) -> dict[str, Any]:
        """As the keys of an experiment file."""
        names = ("games", "precision", "max_games", "seed", "from_run")
        keys = {name: getattr(self, name) for name in names}
        keys |= {
            "players": player_counts(self.players) or None,
            "policies": split(self.policies, "--policies") or None,
            "set": pairs(self.settings) or None,
            "targets": pairs(self.targets) or None,
        }
        return {
            key: value
            for key, value in {**keys, "detail": self.detail or None}.items()
            if value is not None
        }


def typed_command() -> list[str]:
    """This command's words without those that place and label its run."""
    words, typed = ["simlab"], iter(sys.argv[1:])
    for word in typed:
        if word in ("--out", "--note"):
            next(typed, None)
        elif word not in ("--resume", "--open") and not word.startswith(("--out=", "--note=")):
            words.append(word)
    return words
