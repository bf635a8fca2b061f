import sys
from types import SimpleNamespace

import pytest

from simlab import cli
from simlab.notices import log


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """The command line in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        capsys.readouterr()
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["simlab", *map(str, words)])
            patch.setattr(log, "handlers", [])
            patch.setattr(log, "propagate", True)
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(returncode=ended.value.code or 0, stdout=out, stderr=err)

    return call
