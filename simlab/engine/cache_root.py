"""The folder for compiled code, trained players and the results of checks."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from simlab.notices import notice


@cache
def cache_root() -> Path:
    root = Path(os.environ.get("SIMLAB_CACHE") or user_cache_path("simlab")).absolute()
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        notice(f"Cannot write to {root}, so each run compiles anew. SIMLAB_CACHE names a folder.")
        root = Path(tempfile.mkdtemp(prefix="simlab-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
        os.environ["SIMLAB_CACHE"] = str(root)  # so that worker processes find the code compiled
    return root
