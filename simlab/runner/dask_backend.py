"""joblib's Dask backend, kept from waiting for ever and from playing on this machine."""

import threading
import time
from collections.abc import Callable
from typing import Any

from joblib._dask import DaskDistributedBackend

#: Long enough for a worker to be restarted.
_SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_LOOKS = 1


class DaskBackend(DaskDistributedBackend):
    def __init__(self, client: Any) -> None:
        super().__init__(client=client)
        #: joblib's callback for each unfinished task. Given an exception, it stops the run.
        self._unfinished: dict[Any, Callable[[Any], None]] = {}
        self._stopped = threading.Event()

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of a single core, joblib would play everything here instead.
        return max(2, super().effective_n_jobs(n_jobs))

    def start_call(self) -> None:
        super().start_call()
        self._unfinished, self._stopped = {}, threading.Event()
        threading.Thread(target=self._watch, args=(self._stopped,), daemon=True).start()

    def stop_call(self) -> None:
        self._stopped.set()
        super().stop_call()

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Any:
        def finish(done: Any) -> None:
            self._unfinished.pop(done, None)
            if done.exception():  # Dask gave up on the task, which joblib would not notice
                callback(done.exception())

        future = super().submit(func, callback)
        self._unfinished[future] = callback
        future.add_done_callback(finish)
        return future

    def _watch(self, stopped: threading.Event) -> None:
        last_seen = time.monotonic()
        while not stopped.wait(_SECONDS_BETWEEN_LOOKS):
            if self._has_workers():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
                for callback in list(self._unfinished.values())[:1]:
                    callback(ConnectionError("no workers"))
                return

    def _has_workers(self) -> bool:
        try:
            return bool(self.client.nthreads())
        except Exception:  # however the scheduler fails, its workers are out of reach
            return False
