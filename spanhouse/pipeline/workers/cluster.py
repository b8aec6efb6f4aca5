"""Runs a build's tasks on Dask workers that mount the store. Dask schedules and retries; only we commit."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

import spanhouse
from spanhouse.db.connections import Limits
from spanhouse.errors import BuildError, WarehouseError
from spanhouse.pipeline.workers.pool import Workers

CONNECT_SECONDS = 10
# How long a build waits, with no worker left, for one to be started again.
DESERTED_SECONDS = 120
# Dask runs a task again by itself if its worker dies, but not if it raises, as it may on a mount that drops out.
RETRIES = 2


@contextmanager
def open_cluster(address: str, limits: Limits, scratch: Path) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise WarehouseError(
            "--cluster needs Dask. Install spanhouse with the extra: pip install '.[cluster]'"
        ) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise WarehouseError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
    with client:
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        if not workers:
            raise WarehouseError(f"The scheduler at {address} has no workers. Start some with `dask worker {address}`.")
        check_workers(client, scratch)
        # Half is left for Arrow and numpy, which DuckDB's limit does not count.
        memory = [worker["memory_limit"] // worker["nthreads"] // 2 for worker in workers if worker["memory_limit"]]
        last_seen = time.monotonic()

        def check_alive() -> None:
            nonlocal last_seen
            if client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > DESERTED_SECONDS:
                raise BuildError(f"The scheduler at {address} has lost all its workers.")

        try:
            each = Limits(1, min([*memory, limits.memory_bytes or 0]) or None, scratch)
            executor = client.get_executor(pure=False, retries=RETRIES)
            yield Workers(executor, sum(worker["nthreads"] for worker in workers), each, False, check_alive)
        except (CancelledError, dask.KilledWorker, dask.comm.CommClosedError) as error:
            raise BuildError(f"The cluster at {address} gave up on a task, so nothing was published: {error}") from None


def describe_worker(marker: str) -> tuple[str, bool]:
    return f"spanhouse {spanhouse.__version__} with DuckDB {duckdb.__version__}", os.access(marker, os.R_OK | os.W_OK)


def check_workers(client: Any, scratch: Path) -> None:
    # A new name, so that a stale copy of the store at the same path does not pass for the store.
    marker = scratch / f"marker-{os.urandom(8).hex()}"
    marker.touch()
    own_version, _ = describe_worker(str(marker))
    for worker, answer in client.run(describe_worker, str(marker), on_error="return").items():
        version, sees_store = ("no usable spanhouse", False) if isinstance(answer, BaseException) else answer
        if version != own_version:
            raise WarehouseError(
                f"The worker {worker} has {version}, but this is {own_version}. Install the same on both."
            )
        if not sees_store:
            raise WarehouseError(
                f"The worker {worker} cannot see the store at {scratch.parent}. "
                "Mount it there at the same path, and run the worker as the store's owner."
            )
