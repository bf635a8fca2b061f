"""A policy file like a given one, with other defaults for its dials."""

import ast
import textwrap
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from simlab.engine.game import Game
from simlab.engine.policy_file import RANGES, describe, ranges_statement
from simlab.engine.setup import Policy
from simlab.errors import SimlabError, printable
from simlab.players.roster import dials_of
from simlab.playtests.fit.tables import rounded

_WIDTH = 98


def policy_text(
    game: Game,
    policy: Policy,
    ranges: Mapping[str, tuple[float, float]],
    remarks: Sequence[str],
) -> str:
    """The policy's file, with its dials as the defaults. A dial of the game becomes an argument."""
    function, tree = describe(policy.source), ast.parse(policy.source.text)
    own = {dial.key for dial in function.dials}
    dials = [
        dial.with_default(policy.dials[dial.key])
        for dial in dials_of(policy.source, game.dials)
        if dial.key in own or dial.key in ranges or policy.dials[dial.key] != dial.default
    ]
    ends = {d.key: ranges.get(d.key) or tuple(map(rounded, d.plausible or ())) for d in dials}
    node = next(n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == function.name)
    head = [
        "#: What `simlab robust` tries in place of the defaults below.",
        f"{RANGES} = {{",
        *(f'    "{key}": {pair!r},' for key, pair in ends.items() if pair),
        "}\n\n",
        f"def {function.name}(",
        *(f"    {ast.unparse(argument)}," for argument in node.args.args[:2]),
        *(f"    {d.key}: {type(d.default).__name__} = {d.default!r}," for d in dials),
        ") -> float:",
    ]
    replaced = {node.lineno: (node.body[0].lineno - 1, head)}
    lines = policy.source.text.splitlines()
    if old := ranges_statement(tree):
        first = old.lineno - lines[old.lineno - 2].startswith("#")  # with its comment
        replaced[first] = (old.end_lineno or old.lineno, [])
    for first, (last, new) in sorted(replaced.items(), reverse=True):
        lines[first - 1 : last] = new
    # The title keeps a file's name off the two lines in which Python looks for an encoding.
    comments = ["Written by `simlab playtests --fit`.", ""]
    for remark in remarks:
        comments += textwrap.wrap(printable(" ".join(remark.split())), _WIDTH)
    return "\n".join([*(f"# {line}".rstrip() for line in comments), *lines, ""])


def free_path(wanted: Path | None) -> Path:
    """Refuses, before any game is played, a place that the policy could not be written to."""
    if wanted is None:
        paths = (Path("fitted.py" if n == 1 else f"fitted_{n}.py") for n in count(1))
        return next(path for path in paths if not (path.exists() or path.is_symlink()))
    if wanted.suffix != ".py":
        raise SimlabError(f"--out names the policy's file, which must end in .py, not '{wanted}'.")
    if wanted.exists() or wanted.is_symlink():
        raise SimlabError(f"{wanted} exists, and is never overwritten. Name another with --out.")
    if not wanted.parent.is_dir():
        raise SimlabError(f"Cannot write {wanted}: there is no folder {wanted.parent}.")
    return wanted
