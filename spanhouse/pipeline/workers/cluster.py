"""Runs a build's tasks on Dask workers. Dask schedules and retries; only we commit."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import duckdb

import spanhouse
from spanhouse.db.connections import Limits
from spanhouse.errors import BuildError, WarehouseError
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.store.base import Store

CONNECT_SECONDS = 10
# How long a build waits, with no worker left, for one to be started again.
DESERTED_SECONDS = 120
# Dask runs a task again by itself if its worker dies, but not if it raises, as it may on a mount that drops out.
RETRIES = 2


@contextmanager
def open_cluster(address: str, limits: Limits, store: Store) -> Iterator[Workers]:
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
    with client, ThreadPoolExecutor(limits.threads) as threads:
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        if not workers:
            raise WarehouseError(f"The scheduler at {address} has no workers. Start some with `dask worker {address}`.")
        check_workers(client, store)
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
            each = Limits(1, min([*memory, limits.memory_bytes or 0]) or None, store.scratch)
            executor = _WithOwnScratch(client.get_executor(pure=False, retries=RETRIES), store)
            count = sum(worker["nthreads"] for worker in workers)
            yield Workers(executor, count, each, False, check_alive, threads if store.is_remote else None)
        except (CancelledError, dask.KilledWorker, dask.comm.CommClosedError) as error:
            raise BuildError(f"The cluster at {address} gave up on a task, so nothing was published: {error}") from None


@dataclass
class _WithOwnScratch(Executor):
    """For a store in a bucket, each machine has a scratch folder of its own."""

    workers: Executor
    store: Store

    def submit(self, task: Callable[..., Any], /, *job_and_limits: Any, **_: Any) -> Future[Any]:
        return self.workers.submit(_run_on_worker, self.store, task, *job_and_limits)


def _run_on_worker(store: Store, task: Callable[[Any, Limits], Any], job: Any, limits: Limits) -> Any:
    return task(job, replace(limits, spill_folder=store.scratch))


def describe_worker() -> str:
    return f"spanhouse {spanhouse.__version__} with DuckDB {duckdb.__version__}"


def sees_store(store: Store, marker: str, commit_id: str) -> bool:
    if store.is_remote:
        # Reading the manifest also clears the worker's cache of what was erased.
        return store.read_manifest().commit_id == commit_id
    return os.access(marker, os.R_OK | os.W_OK)


def check_workers(client: Any, store: Store) -> None:
    for worker, answer in client.run(describe_worker, on_error="return").items():
        if answer != describe_worker():
            version = "no usable spanhouse" if isinstance(answer, BaseException) else answer
            raise WarehouseError(
                f"The worker {worker} has {version}, but this is {describe_worker()}. Install the same on both."
            )
    # A new name, so that a stale copy of the store at the same path does not pass for the store.
    marker = store.scratch / f"marker-{os.urandom(8).hex()}"
    marker.touch()
    answers = client.run(sees_store, store, str(marker), store.read_manifest().commit_id, on_error="return")
    for worker, answer in answers.items():
        if answer is not True:
            advice = (
                "Give it credentials for the bucket, and the same endpoint."
                if store.is_remote
                else "Mount it there at the same path, and run the worker as the store's owner."
            )
            raise WarehouseError(f"The worker {worker} cannot see the store at {store}. {advice}")
