"""A progress bar on a terminal, and an occasional line where stderr is a file or a notebook."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from simlab.notices import notice
from simlab.runner.preparing import duration

T = TypeVar("T")
_SECONDS_OF_SILENCE, _SECONDS_BETWEEN_LINES = 2, 10
#: Its time was stated at the start, and its first parts are slow, so none is guessed from them.
_OF_A_BUDGET = "parts of its budget used"
#: Takes seconds of work, where one bar stands for all that a command does.
_whole: ContextVar[Callable[[float], None] | None] = ContextVar("whole", default=None)


@contextmanager
def progress(
    total: int, to_play: int, doing: str = "Playing", done: str = "games played", seconds: float = 0
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each chunk's number of games, or of other steps.

    `seconds` is the work of all that are to be played, for `one_bar`.
    """
    if whole := _whole.get():
        yield lambda steps: whole(seconds * steps / max(1, to_play))
        return
    console = Console(stderr=True)
    if not console.is_terminal or console.is_jupyter:
        with _lines(total, to_play, done) as advance:
            yield advance
        return
    columns = (TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    options: dict[str, Any] = {"console": console, "transient": True, "redirect_stdout": False}
    with Progress(*columns, TextColumn("left"), **options) as bar:
        task = bar.add_task("", total=total, completed=total - to_play)
        yield lambda games: bar.advance(task, games)


@contextmanager
def one_bar(seconds: float) -> Iterator[None]:
    """All progress within it counts towards that much work. It ends early if less is needed."""
    with progress(100, 100, "Working", _OF_A_BUDGET) as advance:
        done, shown = 0.0, 0

        def count(work: float) -> None:
            nonlocal done, shown
            done += work
            if (now := min(99, int(100 * done / seconds))) > shown:
                advance(now - shown)
                shown = now

        token = _whole.set(count)
        try:
            yield
        finally:
            _whole.reset(token)


@contextmanager
def _lines(total: int, to_play: int, what: str) -> Iterator[Callable[[int], None]]:
    started = last_line = time.monotonic()
    done = 0

    def so_far() -> str:
        return f"{total - to_play + done:,} of {total:,} {what}"

    def advance(games: int) -> None:
        nonlocal done, last_line
        done, now = done + games, time.monotonic()
        if now - last_line >= _SECONDS_BETWEEN_LINES and done < to_play:
            last_line, left = now, (now - started) * (to_play - done) / done
            notice(so_far() + (f"; about {duration(left)} left." if what != _OF_A_BUDGET else "."))

    # On a timer, since even the first step may be long.
    first_line = threading.Timer(_SECONDS_OF_SILENCE, lambda: notice(f"{so_far()}."))
    first_line.start()
    try:
        yield advance
    finally:
        first_line.cancel()


def tracked(items: Collection[T], doing: str, done: str) -> Iterator[T]:
    """Put it straight in a `for` statement, which closes the bar even after an error."""
    with progress(len(items), len(items), doing, done) as advance:
        for item in items:
            yield item
            advance(1)
