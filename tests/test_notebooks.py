import nbformat
import pytest
from nbclient import NotebookClient

from simlab.shipped import shipped


@pytest.mark.parametrize("name", ["win-rates", "card-effects", "chapter-difficulty"])
def test_a_notebook_runs_and_draws(name, tmp_path):
    notebook = nbformat.read(shipped("notebooks") / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert any("text/html" in output.get("data", {}) for output in outputs)
