"""How hard each chapter of Woodlands is, and whether rules, overlay or tiles make it so."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from typer import Option

from simlab.experiment.plan import setting_of
from simlab.games.woodlands.analysis import chapter_tables
from simlab.games.woodlands.analysis.chapter_arms import ChaptersOptions, arms
from simlab.games.woodlands.analysis.chapter_blocks import blocks
from simlab.games.woodlands.analysis.chapter_causes import Causes
from simlab.games.woodlands.analysis.chapter_cells import ChapterCells, Row
from simlab.games.woodlands.analysis.chapter_searches import Searches
from simlab.games.woodlands.analysis.measures import OVERALL_SHARE
from simlab.games.woodlands.data.chapters import find_chapter
from simlab.games.woodlands.workspace.goal_words import goal_in_words
from simlab.report.answer import StudyReport
from simlab.report.wording import Line, amount, number
from simlab.stats.finding import Finding
from simlab.stats.measures import SHARE, measure
from simlab.stats.scope import Results, Scope, frames
from simlab.studies.flags import typed
from simlab.studies.kind import StudyKind


def command(
    target: str,
    overlay_sets: Annotated[
        int | None, Option(metavar="N", help="Generated overlays per chapter. Default: 6.")
    ] = None,
    tile_sets: Annotated[
        int | None,
        Option(metavar="N", help="Generated tile sets. Default: twice the overlay sets."),
    ] = None,
    variants: Annotated[
        bool | None, Option(help="Play tile backs and expert overlays too. Default: yes.")
    ] = None,
    second_opinion: Annotated[
        bool | None, Option(help="Play with another way of searching too. Default: yes.")
    ] = None,
) -> dict[str, Any]:
    """Example: simlab chapters --set story=dracula

    Overlays and tiles that you supply are never varied.
    """
    sets = typed(overlay_sets=overlay_sets, tile_sets=tile_sets)
    return {"chapters": sets | typed(variants=variants, second_opinion=second_opinion)}


def analyse(scope: Scope) -> Results:
    """Its `data` are its verdicts, which the causes and the searches word themselves."""
    results = Results(data=[])
    rows: dict[str, list[Row]] = defaultdict(list, chapters=[])
    for context, own in scope.grouped(lambda cell: {"players": cell.context["players"]}):
        cells = ChapterCells(scope, own)
        if not cells.in_use:
            continue
        _claim(cells, context, results)
        if scope.findings_only:
            continue
        tables, verdicts = _answer(cells)
        for name, found in tables.items():
            rows[name] += [{**context, "skill": cells.skill, **row} for row in found]
        results.data += [verdict for verdict in verdicts if verdict not in results.data]
    results.tables = frames(rows)
    return results


def _answer(cells: ChapterCells) -> tuple[dict[str, list[Row]], list[str | Line]]:
    tables: dict[str, list[Row]] = defaultdict(list)
    for cell in cells.with_role():
        for name, found in chapter_tables.describe(cells.scope, cell):
            tables[name].append({"skill": cell.role["skill"], **found})
    searches = Searches(cells)
    causes = Causes(cells, searches)
    tables |= {
        "chapter_ranks": list(chapter_tables.ranks(cells)),
        "stories": list(chapter_tables.story_shares(cells)),
        "variant_costs": list(chapter_tables.variant_costs(cells)),
        **causes.tables(),
        "searches": list(searches.rows()),
    }
    return tables, [
        _extremes(cells, tables["chapter_ranks"], tables["points_lost"]),
        *_shapes(tables["chapter_ranks"]),
        *causes.verdicts(tables["difficulty_parts"]),
        *searches.verdicts(tables["searches"]),
        *chapter_tables.variants_left_out(cells),
    ]


def _claim(cells: ChapterCells, context: Any, results: Results) -> None:
    scope, shares = cells.scope, cells.in_use
    overall = measure(scope.run, [*map(scope.arm, cells.typical)], [OVERALL_SHARE])[0].estimate
    for chapter, share in shares.items():
        results.findings.append(
            scope.finding(
                cells.typical,
                topic="chapter",
                subject=chapter,
                context=context,
                effect=overall.minus(share),
                margin=scope.targets.margin,
                unit=SHARE,
                one_sided=True,
                tests=len(shares),
                figure=share,
                reference=overall.value,
                closer=("chapters", "--overlay-sets", "12"),
            )
        )


def _sentence(scope: Scope, finding: Finding) -> str:
    assert finding.figure
    return (
        f"With {setting_of(finding.context)}, {finding.subject} is hard on the overlay and tiles "
        f"used: players score {amount(finding.figure, SHARE)} of its maximum, against "
        f"{number(finding.reference, SHARE)} over all chapters."
    )


def _extremes(cells: ChapterCells, ranks: Sequence[Row], lost: Sequence[Row]) -> str:
    ranks = sorted(ranks, key=lambda row: row["rank"])
    hardest, easiest, setup = ranks[0], ranks[-1], cells.setups[ranks[0]["chapter"]]
    own = (
        row for row in lost if (row["chapter"], row["skill"]) == (hardest["chapter"], cells.skill)
    )
    goal = max(own, key=lambda row: row["estimate"])["goal"]
    share = f"{number(hardest['estimate'], SHARE)} of its maximum; most is lost on '{goal}'"
    who = f"{setup.players} {cells.skill} players"
    said = f"With {who} on these overlays and tiles, {hardest['chapter']} "
    if len(ranks) > 1:
        said += f"scores lowest ({share}) and "
        said += f"{easiest['chapter']} highest ({number(easiest['estimate'], SHARE)})."
    else:
        said += f"scores {share}."
    if rule := find_chapter(setup.components, hardest["chapter"]).goals.get(goal):
        said += f" The goal '{goal}' reads: {goal_in_words(rule)}"
    if rivals := [row["chapter"] for row in ranks[1:] if row["rank_low"] == 1]:
        said += f" Can't tell yet whether these are harder still: {', '.join(rivals)}."
    return said


def _shapes(ranks: Sequence[Row]) -> Iterator[str]:
    for shape, word in (("spike", "Harder"), ("dip", "Easier")):
        if names := [row["chapter"] for row in ranks if row["shape"] == shape]:
            yield f"{word} than both neighbours: {', '.join(names)}."


STUDY = StudyKind(
    command=command,
    options=ChaptersOptions,
    default_game="woodlands",
    arms=arms,
    analyse=analyse,
    chooses_policies=True,
)
REPORT = StudyReport(
    title="chapter difficulty",
    place=70,
    sentence=_sentence,
    lines=lambda answer: answer.results.data,
    blocks=blocks,
)
