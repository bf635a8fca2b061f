"""What a `CompiledGame` gets wrong is an error with its line, and never a wrong result."""

import pytest

import simlab

GAME = """import random
from typing import Annotated
from simlab import CompiledGame

class Count(CompiledGame):
    name = "count"
    open_information = True
    total: int
    seen: Annotated[list[int], 3]

    def __init__(self, players, settings, chance):
        self.total = 0
        self.seen = [7]

    def seat_to_move(self):
        return self.total % 2

    def options(self):
        return (1, 2)

    def view(self, seat):
        return self.total

    def winners(self):
        return [0] if self.total > 9 else None

    def play(self, option):
        self.total += option
"""
LINE = GAME.count("\n") + 1


@pytest.fixture
def run(command, tmp_path):
    def run(text, *words, games=4):
        (tmp_path / "count.py").write_text(text)
        return command("run", "count.py", "--games", games, "--jobs", 1, *words)

    return run


#: Each is met under its own setting, so that all are compiled at once.
FAULTS = {
    "self.total += self.seen[option]": "IndexError",
    "self.seen.append(option)": "room for 3 is given 4 items",
    "self.total = self.total * 2**62 * 4": "too large for 64 bits",
    "self.total += bonus": "UnboundLocalError",
    "self.total //= option - option": "ZeroDivisionError",
    "while self.moves == 10: option = 1": "may never end",
}
FAULTY = (
    GAME.replace("    total: int", '    settings = [Setting("fault", 0)]; total: int; fault: int')
    .replace("    seen: Ann", "    moves: int = 0; seen: Ann")
    .replace("self.total += option\n", "self.total += option; self.moves += 1\n")
    .replace("import CompiledGame", "import CompiledGame, Setting")
    .replace("self.total = 0", 'self.total, self.fault = 0, settings["fault"]')
    + "        if self.total > 99: bonus = 1\n"
    + "".join(f"        if self.fault == {n}:\n            {f}\n" for n, f in enumerate(FAULTS, 1))
    + "        if self.fault == 9:\n            self.total = self.total << 70 >> 70\n"
)


@pytest.mark.parametrize(("number", "fault"), list(enumerate(FAULTS, 1)))
def test_a_fault_in_play_names_its_line(run, number, fault, monkeypatch):
    monkeypatch.setattr("simlab.adapters.translated.interpreter._MOST_LINES", 10_000)
    done = run(FAULTY, "--set", f"fault={number}", games=4096)
    assert done.returncode == 2
    assert f"count.py, line {LINE + 2 * number} (`{fault}`)" in " ".join(done.stderr.split())
    assert FAULTS[fault] in " ".join(done.stderr.split())


def test_what_only_python_can_work_out_is_left_to_it(run, tmp_path):
    for fault in (0, 9):
        assert run(FAULTY, "--set", f"fault={fault}", "--out", fault).returncode == 0
    plain, roundabout = (simlab.load(tmp_path / name).table("games")["rounds"] for name in "09")
    assert plain.tolist() == roundabout.tolist()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("self.total += 0.5", "takes int, but is given float"),
        ("self.total += random.randrange(2)", "all chance must come from"),
        ("self.other = 1", "`self.other` is not declared"),
        ("self.seen = [option]", "Write `self.seen[:] = ...`"),
        ("self.total += len(open(__file__).name)", "open"),
        ('self.total += option + "one"', "add"),
    ],
)
def test_what_cannot_be_compiled_names_its_line(run, line, reason):
    done = run(f"{GAME}        {line}\n")
    said = " ".join(done.stderr.split())
    assert done.returncode == 2 and f"count.py, line {LINE} (`{line}`) cannot be compiled" in said
    assert reason in said.partition("cannot be compiled")[2] and "SIMLAB_INTERPRET=1" in said


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Annotated[list[int], 3]", "list[int]", "the field `seen` cannot be compiled"),
        ("list[int], 3", "list[int], 9000", "the limit is 8,192"),
        ("    open_information = True\n", "", "must say what is hidden"),
        ("(1, 2)", '(1, "two")', "options of one kind"),
        ("(1, 2)", "range(1, 2000)", "1,024 at most"),
        ("self.seen = [7]", "pass", "does not set the field `seen`"),
        ("self.total += option", "self.total += option / 2", "line 28"),
        ("return [0] if", "return [2] if", "winners(), at line 24, must give"),
    ],
)
def test_python_refuses_what_would_not_fit(run, monkeypatch, old, new, reason):
    monkeypatch.setenv("SIMLAB_INTERPRET", "1")
    done = run(GAME.replace(old, new))
    assert done.returncode == 2 and reason in " ".join(done.stderr.split())


def test_a_list_under_two_names_is_noticed(run):
    done = run(
        GAME.replace("self.seen = [7]", "seen = [7]; self.seen = seen or [1]; seen.append(8)")
    )
    assert done.returncode == 2 and "plays otherwise compiled" in " ".join(done.stderr.split())
