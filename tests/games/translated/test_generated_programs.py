"""Programs drawn at random give the same rows compiled as they do in Python."""

from random import Random
from textwrap import indent

from simlab.adapters.conformance import _as_lists
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups

PROGRAMS = 8
GAME = """from random import Random
from typing import Annotated

from simlab import CompiledGame


class Drawn(CompiledGame):
    name = "drawn"
    player_counts = (2,)
    open_information = True
    luck: Random
    row: Annotated[list[int], 8]
    points: Annotated[list[int], 2]
    turn: int = 0

    def __init__(self, players, settings, chance):
        self.luck = chance.stream("luck")
        self.row = [3, -1, 4]
        self.points = [0, 0]

    def seat_to_move(self):
        return self.turn % 2

    def options(self):
        return list(range({programs}))

    def view(self, seat):
        return self.turn

    def play(self, option):
        a, b, c = self.luck.randint(-9, 9), self.turn, self.points[0] % 11
{body}
        seat = self.turn % 2
        self.points[seat] = (31 * self.points[seat] + a + 3 * b + 7 * c + sum(self.row)) % 100_003
        self.turn += 1

    def scores(self):
        return self.points

    def winners(self):
        return None if self.turn < 40 else [0 if self.points[0] >= self.points[1] else 1]
"""
LEAVES = ("a", "b", "c", "2", "-3", "len(self.row)", "self.row[-1]", "max(self.row)")
EXPRESSIONS = (
    *("({} + {})", "({} - {})", "({} * {} % 97)", "({} // (abs({}) + 1))", "({} % (-1 - abs({})))"),
    *("min({}, {})", "({} ^ {})", "({} if {} > 0 else 1)", "int({} / (abs({}) + 0.5))"),
    *("(self.row[{} % len(self.row)] + self.row.count({}))", "(round({} / 2) + ({} in self.row))"),
)
STATEMENTS = (
    "{name} = {value} % 50 - 20",
    "{name}, c = {value} % 9, {name}",
    "self.row[{value} % len(self.row)] = {name}",
    "if len(self.row) < 8:\n    self.row.append({value} % 13)",
    "if len(self.row) > 2:\n    {name} = self.row.pop({value} % len(self.row))",
    "self.row.sort()",
    "self.row[:] = [item + 1 for item in self.row if item < {name}] or [0]",
)
BLOCKS = (
    "if {value} > {name} or not {name}:\n{first}\nelse:\n{second}",
    "for step in range({value} % 4):\n{first}\n    if step == {name}:\n        break\n{second}",
)


def expression(chance, depth=2):
    if not depth:
        return chance.choice(LEAVES)
    return chance.choice(EXPRESSIONS).format(*(expression(chance, depth - 1) for _ in range(2)))


def statement(chance, forms):
    inner = {
        key: indent(statement(chance, STATEMENTS), "    ")
        for key in ("first", "second")
        if forms is BLOCKS
    }
    return chance.choice(forms).format(name=chance.choice("ab"), value=expression(chance), **inner)


def test_both_give_the_same_rows(tmp_path):
    chance, body = Random(1), ""
    for number in range(PROGRAMS):
        program = "\n".join(statement(chance, forms) for forms in (STATEMENTS, BLOCKS))
        body += f"if option == {number}:\n{indent(program, '    ')}\n"
    (tmp_path / "drawn.py").write_text(GAME.format(programs=PROGRAMS, body=indent(body, 8 * " ")))
    setups = Setups(Part(game=str(tmp_path / "drawn.py"), policies=["random"]))
    in_python, compiled = setups.game.engines_to_compare(setups.make({"players": 2}))
    assert compiled.compiled and not in_python.compiled
    rows = _as_lists(compiled.play(1, range(60), False))
    assert rows == _as_lists(in_python.play(1, range(60), False))
    assert len(set(rows["players"]["score"])) > 100
