import re
import sys

import pytest

from simlab.shipped import shipped


@pytest.mark.parametrize(
    "name", ["win-rates", "card-effects", "chapter-difficulty", "own-card-game"]
)
@pytest.mark.slow
def test_a_notebook_runs_and_draws(name, tmp_path, monkeypatch):
    # jsonschema's optional checker of web addresses takes seconds to import, and has none to check.
    monkeypatch.setitem(sys.modules, "rfc3987_syntax", None)
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(shipped("notebooks") / f"{name}.ipynb", as_version=4)
    for cell in notebook.cells:
        cell.source = re.sub(r"\bgames=\d+", "games=20", cell.source)
        cell.source = re.sub(r'_sets": \d+', '_sets": 2', cell.source)
        cell.source = cell.source.replace("game, cards={}", 'game, cards={"only": ["Ferry"]}')
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert any("text/html" in output.get("data", {}) for output in outputs)
