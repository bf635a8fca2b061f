import pytest
from golden.regenerate import FOLDER, PLAYTHROUGHS, playthrough


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_the_playthrough_is_unchanged(name):
    """If the change was meant, run `python tests/golden/regenerate.py` and read the diff."""
    golden = (FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    assert playthrough(name).splitlines() == golden.splitlines()
