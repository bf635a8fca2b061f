"""Runs the manual's `simlab` commands, shrunk, to show that each still works: `make manual`.

Each page gets a scratch folder. It holds what `simlab init` writes, with and without `--game`, and
every code block of the page that names a file, as in "```toml fair.toml".
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from string import Template

from simlab.studies.registry import STUDIES
from simlab.workspace.starter_files import start_card_game, start_workspace

ROOT = Path(__file__).resolve().parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
#: The tests run these pages, and check what they print too.
LEFT_TO_TESTS = ("compiled-games.md", "tour.md", "tutorial.md", "your-card-game.md")

#: A command gets the flags of every pattern that it matches. Of a repeated flag, the last counts.
SHRINKING = {
    rf"^simlab (demo|{'|'.join(STUDIES)})\b": "--games 6 --jobs 1",
    r"^simlab (compare|sweep|tune|review) into-the-woods(?!.* --policies)": (
        "--set policy.all.training=0"
    ),
    r"^simlab review \S+\.py": "--set policy.all.training=0",
    r"^simlab review": "--effort 0.01",
    r"^simlab chapters": "--overlay-sets 2 --tile-sets 0",
    r"^simlab exploit into-the-woods(?!.* --only)": "--only thief,learned",
    r"^simlab ladder examples/pig.py": "--policies random,hold_at_20",
    r"^simlab robust": "--generated-sets 1",
    r"^simlab tune": "--trials 3",
    r"^simlab generate": "--jobs 1",
    r"^simlab playtests .* --fit": "--games 2000 --jobs 1",
    r"^simlab play ": "--seed 1 --jobs 1",
    r"^simlab notebooks": "--jupyter=--version",
}
#: Commands that make the runs which a page takes for granted. They are not shrunk.
PREPARATIONS = {
    "answers.md": ["simlab exploit woodlands --set story=red --games 6 --jobs 1 --out RUN"],
    "watch-and-play.md": ["simlab run woodlands --games 20 --jobs 1 --out runs/demo"],
}
#: For `simlab play`: a hint, and then the first option until the game ends.
TYPED = "hint\n" + "1\n" * 5000
SECONDS_ALLOWED = 600


def code_blocks(page: Path) -> list[tuple[str, str, str]]:
    """Each block's language, the name after it, and its text."""
    return re.findall(r"```(\w+) ?(\S*)\n(.*?)```", page.read_text("utf-8"), re.S)


def commands_of(page: Path) -> Iterator[list[str]]:
    """The words of each `simlab` command, as a shell would pass them on."""
    variables: dict[str, str] = {}
    for language, _, text in code_blocks(page):
        for line in text.replace("\\\n", " ").splitlines() if language == "sh" else ():
            words = shlex.split(Template(line).safe_substitute(variables), comments=True)
            while words and (assignment := re.fullmatch(r"(\w+)=(.*)", words[0])):
                variables[assignment[1]] = assignment[2]
                del words[0]
            if words[:1] == ["simlab"]:
                yield words


def shrunk(words: list[str]) -> list[str]:
    line = " ".join(words)
    flags = [flags for pattern, flags in SHRINKING.items() if re.search(pattern, line)]
    return [*words, *" ".join(flags).split()]


def supply_files(page: Path, folder: Path) -> None:
    start_workspace(folder)
    start_card_game(folder)
    for _, name, text in code_blocks(page):
        if Path(name).suffix:
            (folder / name).write_text(text, encoding="utf-8")


@contextmanager
def local_cluster() -> Iterator[str]:
    """The address of a scheduler with one worker, which only this machine can reach."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield cluster.scheduler_address


def failure_of(words: list[str], folder: Path) -> str | None:
    """Runs the command, and tells what went wrong, if anything did."""
    with ExitStack() as stack:
        if "--scheduler" in words:
            words = [*words, "--scheduler", stack.enter_context(local_cluster())]
        try:
            done = subprocess.run(
                [sys.executable, "-m", *words],
                cwd=folder,
                input=TYPED if words[1] == "play" else "",
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS_ALLOWED,
            )
        except subprocess.TimeoutExpired:
            return f"`{shlex.join(words)}` did not end within {SECONDS_ALLOWED} seconds."
    if done.returncode:
        return f"`{shlex.join(words)}` exited with {done.returncode}:\n{done.stderr.rstrip()}"
    return None


def try_page(page: Path) -> Iterator[str]:
    """Prints a line for each command, and yields the failures."""
    commands = [shrunk(words) for words in commands_of(page)]
    if not commands:
        return
    print(page.name, flush=True)
    with tempfile.TemporaryDirectory(prefix="simlab-manual-") as scratch:
        supply_files(page, Path(scratch))
        for words in [*map(shlex.split, PREPARATIONS.get(page.name, ())), *commands]:
            start = time.monotonic()
            failure = failure_of(words, Path(scratch))
            outcome, seconds = "FAILED" if failure else "ok", time.monotonic() - start
            print(f"  {outcome:6} {seconds:3.0f} s  {shlex.join(words)}", flush=True)
            if failure:
                yield f"{page.name}: {failure}"


def page_named(name: str) -> Path:
    """Takes `runs`, `runs.md` or `docs/runs.md`."""
    file = f"{Path(name).stem}.md"
    if file not in PAGES:
        raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(PAGES)}")
    if file in LEFT_TO_TESTS:
        raise argparse.ArgumentTypeError(f"{file} is run by `make test`")
    return PAGES[file]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=page_named, metavar="PAGE", help="Default: all.")
    every_page = [page for name, page in PAGES.items() if name not in LEFT_TO_TESTS]
    pages = parser.parse_args().pages or every_page
    if failures := [failure for page in pages for failure in try_page(page)]:
        sys.exit("\n" + "\n\n".join(failures))


if __name__ == "__main__":
    main()
