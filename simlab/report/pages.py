"""Writes a document as one offline HTML file, or as Markdown with PNG and CSV files beside it."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from simlab.errors import SimlabError, printable
from simlab.outputs import check_replaceable, write_outputs
from simlab.report.charts import is_wide, render
from simlab.report.document import (
    INTERVAL,
    Block,
    Chart,
    Findings,
    Heading,
    Point,
    Table,
    Text,
    as_csv,
    grounds,
)

_BYTE_ORDER_MARK = "\ufeff"  # makes Excel read UTF-8


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm", ".md"):
        raise SimlabError(f"A report's name must end in .html or .md, not '{path.name}'.")
    check_replaceable([path])


def write_page(blocks: Sequence[Block], path: Path) -> Path:
    check_target(path)
    files = (
        _markdown(blocks, path)
        if path.suffix.lower() == ".md"
        else {path: _html(blocks, path).encode()}
    )
    write_outputs(files)
    return path


def templates() -> Environment:
    return Environment(
        loader=PackageLoader("simlab.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
    )


def script(name: str) -> dict[str, str]:
    """A template's script, and the hash by which its page allows that alone to run."""
    text = (package_files("simlab.report") / "templates" / name).read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return {"script": Markup(text), "script_hash": digest}


def _html(blocks: Sequence[Block], path: Path) -> str:
    def svg(chart: Chart) -> Markup:
        text = render(chart.draw, "svg").decode()
        return Markup(text[text.index("<svg") :])  # matplotlib has escaped the text in it

    def download(chart: Chart) -> str:
        data = (_BYTE_ORDER_MARK + as_csv(chart.data)).encode()
        return f"data:text/csv;charset=utf-8;base64,{base64.b64encode(data).decode()}"

    def whole_intervals(text: str) -> Markup:
        return Markup(INTERVAL.sub(r"<span>\g<0></span>", str(escape(printable(text)))))

    pages = templates()
    pages.filters |= {"svg": svg, "download": download, "kind": lambda block: type(block).__name__}
    pages.filters |= {"whole_intervals": whole_intervals, "grounds": grounds}
    pages.filters["address"] = lambda file: _address(file, path)
    pages.filters["is_wide"] = is_wide
    return pages.get_template("report.html").render(blocks=blocks, **script("report.js"))


def _address(file: Path, page: Path) -> str:
    """Relative where the page is in the file's folder, so that the folder can be sent on."""
    is_beside = file.resolve().parent == page.resolve().parent
    return quote(file.name) if is_beside else file.resolve().as_uri()


def _escaped(text: Any) -> str:
    escaped = re.sub(
        r"([\\`*\[\]|$~#!]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(text).strip()
    )
    return (
        escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\n", " ")
    )


def _code(text: str, indent: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join(indent + line for line in [fence, *printable(text).splitlines(), fence])


def _markdown(blocks: Sequence[Block], path: Path) -> dict[Path, bytes]:
    """Leaves out what the HTML report folds away."""
    files: dict[Path, bytes] = {}
    paragraphs: list[str] = []
    folder = path.with_name(f"{path.stem}-files")
    for block in blocks:
        if isinstance(block, Chart):
            words = re.sub("[^a-z0-9]+", "-", block.title.lower())[:40].strip("-")
            name = f"{len(files) // 2 + 1:02d}-{words}"
            files[folder / f"{name}.png"] = render(block.draw, "png")
            files[folder / f"{name}.csv"] = (_BYTE_ORDER_MARK + as_csv(block.data)).encode()
            link, title = quote(f"{folder.name}/{name}"), _escaped(block.title)
            paragraphs += [f"![{title}]({link}.png)", f"*{title}* ([data]({link}.csv))"]
        else:
            paragraphs += _paragraphs(block)
    return {**files, path: ("\n\n".join(paragraphs) + "\n").encode()}


def _paragraphs(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' * block.level} {_escaped(block.text)}"
    elif isinstance(block, Text):
        stress = {"headline": "**", "verdict": "**", "warning": "**", "note": "*"}.get(
            block.style, ""
        )
        yield _code(block.text) if block.style == "code" else stress + _escaped(block.text) + stress
    elif isinstance(block, Table) and not block.detail and not block.cells.empty:
        rows = [
            list(block.cells),
            ["---"] * block.cells.shape[1],
            *block.cells.itertuples(index=False),
        ]
        yield _escaped(block.title) + ":"
        yield "\n".join(f"| {' | '.join(map(_escaped, row))} |" for row in rows)
    elif isinstance(block, Point):
        lead = f"**{_escaped(block.lead)}** " if block.lead else ""
        yield from filter(None, [(lead + _escaped(block.text)).strip(), _escaped(block.advice)])
        yield from [_code(block.command)] if block.command else []
    elif isinstance(block, Findings):
        for rank, row in enumerate(block.rows, start=1):
            yield (
                f"{rank}. **{_escaped(row['title'])}: {_escaped(row['finding'])}** "
                f"{_escaped(grounds(row))}"
            )
            yield _code(row["command"], "   ")
