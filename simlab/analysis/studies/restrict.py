"""What a mechanism is worth: the win share that a seat loses when it alone is forbidden it."""

from simlab.analysis.claims import CANT_TELL, MATTERS, judged
from simlab.analysis.measures import SHARE, Measure, contrast, where
from simlab.analysis.scope import Results, Scope, estimate_columns, frames
from simlab.analysis.wording import amount, number, setting_of
from simlab.experiment.studies import RESTRICTED

_WINS = Measure(
    "win_share", "Win share", "players", lambda r: where(r["policy"] == RESTRICTED, r["win_share"])
)


def analyse(scope: Scope) -> Results:
    results, rows, margin = Results(), [], scope.targets.margin
    tables = scope.by_players()
    names = [
        n for n in dict.fromkeys(cell.role["forbidden"] for cell in scope.cells) if n != "nothing"
    ]
    tests = len(tables) * len(names)
    for context, cells in tables:
        free = [cell for cell in cells if cell.role["forbidden"] == "nothing"]
        for name in names:
            bound = [cell for cell in cells if cell.role["forbidden"] == name]
            for found in contrast(scope.run, scope.pairs(bound, free), [_WINS]):
                effect, verdict = found.estimate, judged(found.estimate, margin, tests)
                sides = {"baseline": found.baseline, "changed": found.changed}
                rows.append(
                    {
                        **context,
                        "forbidden": name,
                        **sides,
                        **estimate_columns(effect, SHARE),
                        **verdict,
                    }
                )
                sentence = (
                    f"With {setting_of(context)}, a seat that is forbidden '{name}' wins "
                    f"{number(found.changed or 0, SHARE)} against its free twins: "
                    f"{amount(effect, SHARE, True)}."
                )
                results.claims.append(
                    scope.claim(
                        free[:1] + bound,
                        topic="mechanism",
                        subject=name,
                        context=context,
                        effect=effect,
                        margin=margin,
                        unit=SHARE,
                        sentence=sentence,
                        tests=tests,
                    )
                )
                if verdict["verdict"] == MATTERS:
                    results.verdicts.append(
                        sentence + " This policy does better without it." * (effect.value > 0)
                    )
    for title, wanted in (
        ("Too small to matter, as this policy plays", False),
        ("Can't tell yet", True),
    ):
        chosen = [
            r["forbidden"]
            for r in rows
            if r["verdict"] != MATTERS and (r["verdict"] == CANT_TELL) == wanted
        ]
        if chosen:
            results.verdicts.append(f"{title}: {', '.join(dict.fromkeys(chosen))}.")
    results.tables = frames({"restrictions": rows})
    return results
