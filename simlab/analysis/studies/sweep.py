"""Every headline measure at each point of a grid, and what each setting does from end to end."""

from simlab.analysis.headlines import headline_measures, in_order, label_of
from simlab.analysis.measures import contrast, measure
from simlab.analysis.scope import Results, Scope, estimate_columns, frames
from simlab.analysis.studies.compare import Change, judge_changes
from simlab.games.settings import show


def analyse(scope: Scope) -> Results:
    rows = []
    for cell in scope.cells:
        arm = scope.arm(cell)
        for found in in_order(measure(scope.run, [arm], headline_measures(scope, arm))):
            named = {"measure": found.measure.name, "label": label_of(found)}
            rows.append(
                {
                    **cell.context,
                    **cell.role,
                    **named,
                    **estimate_columns(found.estimate, found.measure.unit),
                }
            )
    changes: list[Change] = []
    for context, cells in scope.by_context():
        for key in cells[0].role:
            first, last = cells[0].role[key], cells[-1].role[key]
            if first != last:
                # The grid's order pairs points that differ in this setting alone.
                starts, ends = (
                    [c for c in cells if c.role[key] == value] for value in (first, last)
                )
                pairs = [
                    (scope.arm(end), scope.arm(start))
                    for end, start in zip(ends, starts, strict=True)
                ]
                measured = contrast(scope.run, pairs, headline_measures(scope, pairs[0][0]))
                words = f"moving {key} from {show(first)} to {show(last)}"
                words += " (averaged over the other settings)" * (len(pairs) > 1)
                changes.append((words, context, starts + ends, in_order(measured)))
    results = judge_changes(scope, changes)
    results.tables = frames({"sweep": rows}) | results.tables
    return results
