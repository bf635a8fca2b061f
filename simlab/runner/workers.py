"""How a local worker process behaves."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from functools import cache

from simlab.notices import log
from simlab.prints import Printed

_SECONDS_BETWEEN_LOOKS = 0.5


@cache
def settle_in(parent: int) -> None:
    """Does nothing in a thread of `parent` itself, or on a cluster."""
    if not multiprocessing.current_process().name.startswith("Loky") or os.getpid() == parent:
        return
    log.setLevel(logging.ERROR)  # the parent has said it all already
    sys.stdout = Printed()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    if os.name == "posix":
        threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """After `kill -9` of the run, a worker would otherwise stay for minutes."""
    while os.getppid() == parent:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)
