"""Writes components as a PDF to print and play, through a game's extra `print_sheets`."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from simlab.adapters.registry import find_game, plug_ins
from simlab.engine.game import Components
from simlab.errors import SimlabError, unknown
from simlab.experiment.model import Part
from simlab.experiment.setups import NOTHING, Setups
from simlab.inputs.text import fold
from simlab.outputs import check_replaceable, write_outputs
from simlab.report.charts import house_style
from simlab.runner.progress import progress, tracked

PAPERS = ("a4", "letter")


def write_printouts(
    name: str, out: Path | None, papers: Sequence[str], given: Mapping[str, Any]
) -> list[Path]:
    """`out` is a folder, which gets a file for each paper, or one file, by default for A4."""
    setups, papers = Setups(Part(game=name, set=dict(given))), [*map(fold, papers)]
    for paper in papers:
        if paper not in PAPERS:
            raise unknown("paper", paper, PAPERS)
    if out and out.suffix.lower() == ".pdf":
        if len(papers) > 1:
            raise SimlabError(f"{out} can hold one paper size. For both, name a folder.")
        paths = {papers[0] if papers else PAPERS[0]: out}
    elif out and out.suffix.lower() in (".png", ".svg", ".html"):
        raise SimlabError(
            f"Sheets are written as PDF, so --out is a .pdf file or a folder, not {out}."
        )
    else:
        paths = printout_paths(setups, out or Path("print"), papers or PAPERS)
    return write_sheets(setups, NOTHING, paths)


def printout_paths(setups: Setups, folder: Path, papers: Sequence[str] = PAPERS) -> dict[str, Path]:
    return {paper: folder / f"{setups.game.name}-{paper}.pdf" for paper in papers}


#: Takes the set-ups, generated components and a paper size, and gives the pages.
PrintSheets = Callable[[Setups, Components, str], Iterable[Figure]]


@runtime_checkable
class HasSheets(Protocol):
    def sheet_printer(self) -> PrintSheets: ...


def check_printable(setups: Setups) -> HasSheets:
    if not isinstance(setups.game, HasSheets):
        titles = " and ".join(find_game(name).title for name in plug_ins(HasSheets))
        raise SimlabError(f"{setups.game.title} has no sheets to print. They are for {titles}.")
    return setups.game


def write_sheets(setups: Setups, generated: Components, paths: Mapping[str, Path]) -> list[Path]:
    draw = check_printable(setups).sheet_printer()
    check_replaceable(paths.values())
    pages = {}
    with house_style():
        for paper, path in tracked(paths.items(), "Laying out", "paper sizes laid out"):
            pages[path] = list(draw(setups, generated, paper))
        total = sum(map(len, pages.values()))
        with progress(total, total, "Drawing", "pages drawn") as advance:
            write_outputs({path: _pdf(figures, advance) for path, figures in pages.items()})
    return list(paths.values())


def _pdf(figures: Sequence[Figure], advance: Callable[[int], None]) -> bytes:
    out = io.BytesIO()
    with PdfPages(out, metadata={"Creator": "simlab", "CreationDate": None}) as pdf:
        for figure in figures:
            pdf.savefig(figure)
            advance(1)
    return out.getvalue()
