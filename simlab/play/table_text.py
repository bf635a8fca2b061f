"""The table's panels as lines of text."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from simlab.steps import Area, Panel, Row, Token

_INDENT = "  "


def table_lines(areas: Sequence[Area], with_keys: bool) -> Iterator[str]:
    for area in areas:
        yield area.title
        width = max(len(panel.title) for panel in area.panels)
        for panel in area.panels:
            if area.is_track:
                yield from _labelled(panel.title.ljust(width), _joined(panel.rows))
            else:
                yield from _panel_lines(panel)
        if with_keys and area.key:
            yield from _labelled("", area.key)


def changes(areas: Sequence[Area], before: Sequence[Area]) -> list[Area]:
    """Only the panels that were not there before."""
    known = [panel for area in before for panel in area.panels]
    kept = (area._replace(panels=[p for p in area.panels if p not in known]) for area in areas)
    return [area for area in kept if area.panels]


def _panel_lines(panel: Panel) -> Iterator[str]:
    indent = _INDENT if panel.title else ""
    if panel.title:
        yield _INDENT + panel.title
    width = max((len(row.label) for row in panel.rows), default=0)
    for row in panel.rows:
        yield from _labelled(indent + row.label.ljust(width), _joined([row]) or "none")


def _joined(rows: Sequence[Row]) -> str:
    texts = (row.text + ", ".join(map(_token, row.tokens)) for row in rows)
    return "   ".join(filter(None, texts))


def _token(token: Token) -> str:
    if token.seat is not None:
        return f"[{token.text}]"
    return f"*{token.text}" if token.is_marked else token.text


def _labelled(label: str, text: str) -> list[str]:
    """Text of several lines is a picture, and is not wrapped."""
    start = f"{_INDENT}{label}  " if label else _INDENT
    room = max(20, shutil.get_terminal_size((100, 0)).columns - len(start) - 1)
    first, *rest = text.split("\n") if "\n" in text else textwrap.wrap(text, room) or [""]
    return [(start + first).rstrip(), *(" " * len(start) + line for line in rest)]
