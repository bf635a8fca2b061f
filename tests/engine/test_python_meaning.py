"""A user's code means what it means in plain Python, whether or not it is compiled."""

import math
import os
import subprocess
import sys
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace
from typing import Annotated

import pytest

from simlab.compile.policies import Interface, Lineup
from simlab.compile.user_files import C_FUNCTION
from simlab.engine.bots import Callback
from simlab.engine.digest import code_digest
from simlab.engine.policy_file import run_module
from simlab.engine.records import Record, fill
from simlab.engine.setup import Policy, Source

HEAD = """import math
from simlab.compile.jit import inlined
from simlab.games.into_the_woods.view import lowest_bit, may

@inlined
def item(row, place):
    return row[place]

def value(view, option):
    a, b = view.a, view.b
"""
CASES = (
    "if a > 0:\n    worth = a\nreturn worth",
    "for step in range(a % 3):\n    pass\nreturn step",
    "return a ** b if b < 99 else 0",
    "return (0.5 * a) ** (0.5 * b) if a >= 0 and b < 99 else 0",
    "return (a * b + a - b) % 1000",
    "return (a << b) % 7 + (a >> b) if b < 99 else 0",
    "return a // b + a % b + a / b",
    "return (a > 1) + (a > 2) + -(b > 0)",
    "return item(view.row, a)",
    "return math.log(a) + math.exp(b)",
    "return int(a * 1e17) % 7",
    "return round(0.285 * a, 2) if a < 99 else 0",
    "worth = [0, 0]\nworth[1] += a / 2\nreturn worth[1]",
    "return lowest_bit(a) + may(5, b)",
    "raise ValueError(f'no {a}')",
)
NUMBERS = (-4, -3, -1, 0, 1, 2, 3, 64, 1000, 2**62)


class Operands(Record):
    a: int
    b: int
    row: Annotated[list[int], 3]


class Case(Record):
    number: int


class Trial:
    def __init__(self, text, interpret=False):
        self.source = Source("mine.py", text, "supplied")
        interface = Interface(Operands, Case, code_digest())
        self.lineup = Lineup((Policy("mine", self.source, {}),), interface, interpret)
        self.callback = Callback.zeros()[0]
        self.lineup.connect(0, self.callback)

    def value(self, number=0, a=0, b=0):
        """Or the message of its failure."""
        view, option = Operands.zeros(), Case.zeros()
        fill(view[0], a=a, b=b, row=[10, 20, 30])
        fill(option[0], number=number)
        function = C_FUNCTION(int(self.callback.function))
        value = function(view.ctypes.data, option.ctypes.data, int(self.callback.dials))
        return self.lineup.failure(0).explanation if math.isnan(value) else value


@pytest.fixture(scope="module", params=["compiled", "interpreted"])
def trial(request):
    cases = (f"if option.number == {n}:\n{indent(c, '    ')}\n" for n, c in enumerate(CASES))
    text = HEAD + indent("".join(cases) + "return 0\n", "    ")
    made = Trial(text, interpret=request.param == "interpreted")
    assert made.lineup.compiled == (request.param == "compiled")
    return made


@pytest.mark.parametrize("number", range(len(CASES)), ids=CASES)
def test_a_value_is_pythons_and_so_is_an_error(trial, number):
    for a, b in ((a, b) for a in NUMBERS for b in NUMBERS):
        view = SimpleNamespace(a=a, b=b, row=[10, 20, 30])
        try:
            wanted = float(run_module(trial.source).value(view, SimpleNamespace(number=number)))
        except Exception as error:
            assert type(error).__name__ in str(trial.value(number, a, b)), (a, b)
        else:
            assert trial.value(number, a, b) == wanted, (a, b)


def test_the_faults_by_their_values(trial):
    assert [trial.value(2, 2, -steps) for steps in (1, 2)] == [0.5, 0.25]
    assert "line 14 (`return worth`): UnboundLocalError" in trial.value(0, a=0)


def test_ordinary_arithmetic_never_asks_python(trial, monkeypatch):
    if trial.lineup.compiled:
        monkeypatch.setattr("simlab.compile.policies.copy_at", None)
        values = [trial.value(number, 2, 3) for number in range(len(CASES) - 1)]
        assert all(isinstance(value, float) for value in values)
        assert values[:5] == [2, 1, 8, 1, 5]


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("while True:\n    pass", "line 2 (`while True:`): RuntimeError: the loop"),
        ("return ~(view.a > 0)", "Write `not`"),
        ("return value(view, option)", "RecursionError"),
    ],
)
def test_what_would_hang_crash_or_mislead_is_an_error(body, told):
    text = f"def value(view, option):\n{indent(body, '    ')}\n    return 0\n"
    assert told in Trial(text).value()


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("try:\n    return 2 ** (view.a - 1)\nexcept Exception:\n    return 9", 0.5),
        ("return [n for n in {view.a + 8, 1, 16}][0]", next(iter({8, 1, 16}))),
        ("return (5, 7)[view.a < 1]", 7),
    ],
)
def test_what_cannot_be_checked_is_interpreted(body, wanted, caplog):
    assert Trial(f"def value(view, option):\n{indent(body, '    ')}\n").value() == wanted
    assert "cannot be compiled (line 2" in caplog.text


def test_a_policy_prints_the_first_time_that_it_is_compiled(tmp_path):
    """In a process of its own, since a print that holds on to the GIL hangs it."""
    script = r"""
from concurrent.futures import ThreadPoolExecutor
from test_python_meaning import Trial
trial = Trial("def value(view, option):\n    print(f'{view.a:03}')\n    return view.a\n")
print(trial.lineup.compiled, ThreadPoolExecutor().submit(trial.value, a=7).result())
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parent,
        env=os.environ | {"SIMLAB_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stdout == "007\nTrue 7.0\n", done.stderr
