"""Opens a store for writing, with the workers that a job asks for."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from spanhouse.db.connections import Limits, resolve_limits
from spanhouse.pipeline.workers.cluster import open_cluster
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.settings import Settings
from spanhouse.store.writer import Writer, open_writer


@dataclass(frozen=True)
class Resources:
    """What a job that writes may use."""

    threads: int | None = None
    memory_limit: str | None = None
    wait_seconds: float = 0
    cluster: str | None = None


@contextmanager
def open_for_work(settings: Settings, resources: Resources) -> Iterator[tuple[Writer, Workers]]:
    limits = resolve_limits(resources.threads, resources.memory_limit)
    with (
        open_writer(settings, limits, resources.wait_seconds) as writer,
        _open_workers(writer, resources.cluster) as workers,
    ):
        yield writer, workers


@contextmanager
def _open_workers(writer: Writer, cluster: str | None) -> Iterator[Workers]:
    if cluster:
        with open_cluster(cluster, writer.limits, writer.store) as workers:
            yield workers
        return
    # DuckDB, Arrow and numpy release the interpreter lock, so threads use every core without a process's start-up.
    count, memory_bytes = writer.limits.threads or 1, writer.limits.memory_bytes
    with ThreadPoolExecutor(count) as executor:
        limits = Limits(1, memory_bytes and memory_bytes // count, writer.store.scratch)
        yield Workers(executor, count, limits)
