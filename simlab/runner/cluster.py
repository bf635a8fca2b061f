"""Points joblib at a Dask cluster."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib

from simlab.adapters.registry import game_of
from simlab.engine.setup import Setup
from simlab.errors import SimlabError, missing_extra
from simlab.experiment.plan import Plan

_SECONDS_TO_CONNECT = 4


@contextmanager
def cluster(address: str | None, plan: Plan) -> Iterator[None]:
    if address is None:
        yield
        return
    try:
        from distributed import Client

        from simlab.runner.dask_backend import DaskBackend
    except ImportError:
        raise missing_extra("Dask, which --scheduler needs,", "cluster") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError, TypeError) as error:
        raise SimlabError(
            f"Cannot reach a Dask scheduler at {address} ({error}). "
            "Check the address, and that `dask scheduler` is running there."
        ) from None
    with client:
        _check_workers(client, address, plan)
        with joblib.parallel_config(backend=DaskBackend(client=client)):
            yield


def _check_workers(client: Any, address: str, plan: Plan) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
    except TimeoutError:
        raise SimlabError(f"The scheduler at {address} has no workers.") from None
    for name, planned in plan.games.items():
        setup = planned.arms[0].setup
        try:
            digests = client.run(rules_digest, setup)
        except Exception as error:
            raise SimlabError(
                f"A worker cannot load {name} ({error}). Install the same simlab everywhere."
            ) from None
        if others := [
            worker for worker, digest in digests.items() if digest != rules_digest(setup)
        ]:
            raise SimlabError(
                f"The worker {others[0]} has other rules code for {name}, and would play "
                "another game. Install the same simlab everywhere."
            )


def rules_digest(setup: Setup) -> str:
    return game_of(setup).rules_digest
