"""All that the studies left undecided, in one line."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from simlab.report.answer import Answer
from simlab.report.folding import OPEN_MARK
from simlab.stats.finding import MOST_GAMES_ADVISED, Finding, Standing, standing_of

#: In characters. Longer lists of names are counted instead.
_LONGEST_LIST = 45


def open_questions(answers: Sequence[Answer]) -> str:
    """Empty if all is decided."""
    games: dict[str, list[str]] = defaultdict(list)
    for (game, topic), claims in _by_topic(answers).items():
        if named := _named(topic, claims):
            games[game].append(named)
    rows = [row for answer in answers for row in _open_rows(answer)]
    if not games and not rows:
        return ""
    has_several = len({answer.game_title for answer in answers}) > 1
    lists = (f"in {game}, " * has_several + ", ".join(topics) for game, topics in games.items())
    mark = f" ({OPEN_MARK} in the tables)" if rows else ""
    return f"Can't tell yet{mark}: {'; '.join(lists) or 'some figures'}.{_advice(rows)}"


def _by_topic(answers: Sequence[Answer]) -> dict[tuple[str, str], list[Finding]]:
    topics = defaultdict(list)
    for answer in answers:
        for claim in answer.results.findings:
            if not claim.is_obvious:
                topics[answer.game_title, claim.topic].append(claim)
    return topics


def _named(topic: str, claims: Sequence[Finding]) -> str:
    """Such as `seat (2, 3) with 4 players`. It says no more than sets the open claims apart."""
    undecided = [claim for claim in claims if claim.standing == Standing.OPEN]
    if not undecided:
        return ""
    words = ["capped games" if topic == "capped" else topic]
    names = ", ".join(dict.fromkeys(claim.subject for claim in undecided))
    if 0 < len(names) <= _LONGEST_LIST and ": " not in names:
        words.append(f"({names})")
    elif len(undecided) < len(claims):
        words.append(f"({len(undecided)} of {len(claims)})")
    counts = _player_counts(undecided)
    if counts != _player_counts(claims):
        words.append(f"with {' or '.join(map(str, counts))} players")
    return " ".join(words)


def _player_counts(claims: Sequence[Finding]) -> list[int]:
    return sorted({claim.context["players"] for claim in claims if "players" in claim.context})


def _open_rows(answer: Answer) -> list[dict[Any, Any]]:
    """Of the first table with verdicts, which is the nearest to the answer."""
    for frame in answer.results.tables.values():
        if "verdict" in frame and "stands_out" in frame:
            return [row for row in frame.to_dict("records") if standing_of(row) == Standing.OPEN]
    return []


def _advice(rows: Sequence[dict[str, Any]]) -> str:
    needed = [row["games_needed"] or 0 for row in rows]
    advised = [int(games) for games in needed if 0 < games <= MOST_GAMES_ADVISED]
    if not advised:
        return ""
    games = " to ".join(f"{count:,}" for count in sorted({min(advised), max(advised)}))
    return f" About {games} games (--games) would tell{' for some' * (advised != needed)}."
