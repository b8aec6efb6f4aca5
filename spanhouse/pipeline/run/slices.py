"""The task that runs the per_trace models on one slice of traces, here or on a cluster."""

import time
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock

import numpy as np
import pyarrow as pa

from spanhouse.db.connections import Connection, Limits, columns_of, find_files_from, run
from spanhouse.db.quoting import quote_name
from spanhouse.db.sessions import open_sessions, side_by_side, spare_threads_if_tiny
from spanhouse.errors import BuildError, OutOfMemory
from spanhouse.project.execution import blaming, compute, count_failures
from spanhouse.project.nodes import DataTest, Model
from spanhouse.store.base import Store
from spanhouse.store.files import save
from spanhouse.store.manifest import DataFile, Tables
from spanhouse.store.views import Views

Stretch = tuple[str, int, int]


@dataclass(frozen=True)
class SliceJob:
    store: Store
    trace_ids: pa.Array
    # About how much memory each one's raw rows take.
    trace_bytes: np.ndarray
    # For each raw table, where those traces lie: a file, and its first and last row that are needed.
    raw: dict[str, list[Stretch]]
    seeds: Tables
    # In dependency order. Those that are not in `stored` are computed only to be read.
    models: list[Model]
    stored: set[str]
    # Tests of ephemeral models, whose rows exist nowhere else.
    tests: list[DataTest]
    project_root: Path | None
    # The last load that added to any of the traces.
    last_load_id: int = 0

    @property
    def bytes(self) -> int:
        return int(self.trace_bytes.sum())


@dataclass
class SliceResult:
    files: dict[str, DataFile] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    failures: dict[str, int] = field(default_factory=dict)


@dataclass
class DidNotFit:
    job: SliceJob
    message: str


def run_slice(job: SliceJob, limits: Limits) -> SliceResult | DidNotFit:
    try:
        with blaming("A slice of traces", ""):
            return _run(job, limits)
    except OutOfMemory as error:
        return DidNotFit(job, str(error))


def _run(job: SliceJob, limits: Limits) -> SliceResult:
    with job.store.connect(limits) as connection:
        # A per_trace model's rows have no order to keep, and keeping one costs memory.
        run(connection, "set preserve_insertion_order = false")
        spare_threads_if_tiny(connection, job.bytes)
        find_files_from(connection, job.project_root)
        connection.from_arrow(pa.table({"trace_id": job.trace_ids})).create("slice_traces")
        for table, stretches in job.raw.items():
            run(connection, f"create table {table} as {_rows_of_slice(job.store, stretches)}")
        Views(connection, job.store, job.seeds).need(job.seeds)
        work = _Work(job)
        needs = {model.name: model.reads for model in job.models}
        for _ in side_by_side(open_sessions(connection, limits, job.bytes), needs, work.run_model):
            pass
    return work.result


class _Work:
    """A slice under way, in one session or several."""

    def __init__(self, job: SliceJob) -> None:
        self.job, self.result = job, SliceResult()
        self.models = {model.name: model for model in job.models}
        self.waiting_tests = list(job.tests)
        # How many models and tests have yet to read each table. A model counts as its own reader while it is saved.
        readers: list[Model | DataTest] = [*job.models, *job.tests]
        self.readers = Counter([*self.models, *(read for reader in readers for read in reader.reads)])
        self.lock = Lock()

    def run_model(self, session: Connection, name: str) -> None:
        model, began = self.models[name], time.perf_counter()
        compute(session, name, model.sql, model.file, is_shared=True)
        if name in self.job.stored:
            _check_trace_ids(session, model)
            self.result.files[name] = replace(save(session, self.job.store, name), last_load_id=self.job.last_load_id)
        with self.lock:
            self.result.seconds[name] = time.perf_counter() - began
            tests = [test for test in self.waiting_tests if self.result.seconds.keys() >= set(test.reads)]
            self.waiting_tests = [test for test in self.waiting_tests if test not in tests]
        for test in tests:
            self.result.failures[test.name] = count_failures(session, test, test.sql)
        self._release(session, [name, *model.reads, *(read for test in tests for read in test.reads)])

    def _release(self, session: Connection, tables: list[str]) -> None:
        """What nothing more will read is dropped, so that prompts are not held several times over."""
        with self.lock:
            self.readers.subtract(tables)
            unread = {table for table in tables if not self.readers[table] and table not in self.job.seeds}
        for table in unread:
            run(session, f"drop table {quote_name(table)}")


def _rows_of_slice(store: Store, stretches: list[Stretch]) -> str:
    """The row numbers let DuckDB skip the row groups, and so the prompts, that the slice has no part of."""
    scans = [
        f"select * exclude (file_row_number) from {store.scan([path], 'file_row_number = true')} "
        f"where file_row_number between {first} and {last}"
        for path, first, last in stretches
    ]
    return f"from ({' union all '.join(scans)}) semi join slice_traces using (trace_id)"


def _check_trace_ids(connection: Connection, model: Model) -> None:
    """A late span replaces its trace's rows by trace_id, so a row without its own could never be replaced."""
    table = quote_name(model.name)
    has_column = columns_of(connection, table).get("trace_id") == "VARCHAR"
    if not has_column or run(
        connection, f"select trace_id from {table} anti join slice_traces using (trace_id) limit 1"
    ):
        raise BuildError(f"{model.file.label}: every row of a per_trace model needs the trace_id that it came from.")
