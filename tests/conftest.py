import subprocess
import sys

import pytest


@pytest.fixture
def simlab_cli(tmp_path):
    """Runs the real command in the test's own folder."""

    def call(*words, env=None, cwd=tmp_path, stdin=subprocess.DEVNULL):
        return subprocess.run(
            [sys.executable, "-m", "simlab", *map(str, words)],
            cwd=cwd,
            env=env,
            stdin=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=400,
        )

    return call
