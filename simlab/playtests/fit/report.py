"""A fit, for the terminal."""

from collections.abc import Iterator

from simlab.engine.settings import show
from simlab.playtests.description import games_counted
from simlab.playtests.fit.fitting import Fit
from simlab.report.document import Block, Heading, Text, numbers, table, with_interval
from simlab.shell import command_line


def fit_blocks(fit: Fit, game: str) -> Iterator[Block]:
    counted = games_counted(fit.games, "simulated game" if fit.simulated else "game")
    yield Heading(f"Dials fitted to {counted}")
    yield from (Text(line, "warning") for line in fit.warnings)
    yield from (Text(line, "verdict" if fit.reproduces else "warning") for line in fit.verdicts)
    dials = fit.dials

    def span(low: str, high: str) -> object:
        return (dials[low].map(show) + " to " + dials[high].map(show)).where(dials[low].notna(), "")

    columns = {"Dial": "dial", "Fitted": "estimate", "95% interval": span("low", "high")}
    columns |= {"The sheets fix": "known", "Searched": span("searched_from", "searched_to")}
    yield table(
        "The fitted values go together; values picked from several intervals may not",
        dials,
        columns,
    )
    figures = fit.figures
    yield table(
        f"The sheets, and the fitted bots in {games_counted(figures['bot_games'].iloc[0])} afresh",
        figures,
        {
            "": "label",
            "Sheets (95% interval)": with_interval(figures),
            "Games": "games",
            "Bots": numbers(figures, "bots"),
        },
    )
    yield from (Text(line, "note") for line in fit.notes)
    command = command_line(["simlab", "run", game, "--policies", str(fit.policy)])
    yield Text(f"Wrote the policy {fit.policy}. To play it: {command}")
