"""How each seat stands, and what it has won."""

from simlab.adapters.translated.requests import ask, number_at
from simlab.compile.bits import bit_count
from simlab.compile.games.table import Request, Table, Token
from simlab.compile.jit import inlined, rule

#: The word of the empty text. A seat may choose its side in the course of play.
NO_SIDE = 0


@inlined
def rounds(table: Table) -> int:
    """A lone player never hands over, so each of its moves is a turn."""
    return table.own_rounds or (table.most_turns if table.facts.players > 1 else table.moves)


@inlined
def has_won(table: Table, seat: int) -> bool:
    return table.winners >> seat & 1 == 1


@inlined
def shares(table: Table, seat: int) -> float:
    return 1 / bit_count(table.winners) if has_won(table, seat) else 0.0


@inlined
def read_scores(table: Table) -> None:
    answer = ask(table, Request.SCORES, 0)
    for seat in range(table.facts.players):
        table.scores[seat] = number_at(answer, seat + 1) if answer.count else 0.0


@rule
def read_sides(table: Table) -> None:
    """Without sides, each seat plays for itself."""
    for seat in range(table.facts.players):
        table.sides[seat] = seat + 1
        if table.facts.has_sides:
            answer = ask(table, Request.SIDE, seat)
            is_named = answer.count == 1 and answer.tokens[0] == Token.TEXT
            table.sides[seat] = answer.words[0] if is_named else NO_SIDE


@inlined
def mean_of_side(table: Table, scores: list[float], seat: int) -> float:
    if not table.facts.has_sides:
        return scores[seat]
    total, members = 0.0, 0
    for other in range(table.facts.players):
        if other == seat or table.sides[other] == table.sides[seat] != NO_SIDE:
            total, members = total + scores[other], members + 1
    return total / members


@inlined
def leads_its_side(table: Table, seat: int, seats: int) -> bool:
    """Whether it is the first of those seats, a bit for each, that is on its side."""
    for other in range(seat):
        if seats >> other & 1 and table.sides[other] == table.sides[seat]:
            return False
    return seats >> seat & 1 == 1


@rule
def score(table: Table, seat: int) -> float:
    """Where a win is sought, the scores must not set a seat against its own partners."""
    facts = table.facts
    if not facts.has_scores or (facts.is_cooperative and not facts.plays_for_score):
        return 0.0
    read_scores(table)
    if facts.plays_for_score:
        return table.scores[seat] / facts.unit
    read_sides(table)
    return mean_of_side(table, table.scores, seat)


@rule
def payoff(table: Table, seat: int) -> float:
    """A win is shared with rivals only, so a team's or a whole table's is a full one."""
    facts = table.facts
    if facts.plays_for_score:
        return score(table, seat)
    if not has_won(table, seat):
        return 0.0
    if facts.is_cooperative and bit_count(table.winners) == facts.players:
        return 1.0
    if not facts.has_sides:
        return shares(table, seat)
    read_sides(table)
    winning_sides = 0
    for other in range(facts.players):
        winning_sides += leads_its_side(table, other, table.winners)
    return 1 / winning_sides
