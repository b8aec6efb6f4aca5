"""The task that runs the per_trace models on one slice of traces, here or on a cluster."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from spanhouse.db.connections import Connection, Limits, open_connection, run
from spanhouse.db.quoting import quote_name, read_parquet
from spanhouse.errors import BuildError
from spanhouse.project.execution import compute, count_failures
from spanhouse.project.nodes import DataTest, Model
from spanhouse.store.files import save
from spanhouse.store.manifest import DataFile, Tables
from spanhouse.store.views import Views

Stretch = tuple[str, int, int]


@dataclass(frozen=True)
class SliceJob:
    store: Path
    trace_ids: pa.Array
    # For each raw table, where those traces lie: a file, and its first and last row that are needed.
    raw: dict[str, list[Stretch]]
    seeds: Tables
    # In dependency order. Those that are not in `stored` are computed only to be read.
    models: list[Model]
    stored: set[str]
    # Tests of ephemeral models, whose rows exist nowhere else.
    tests: list[DataTest]


@dataclass
class SliceResult:
    files: dict[str, DataFile] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    failures: dict[str, int] = field(default_factory=dict)


def run_slice(job: SliceJob, limits: Limits) -> SliceResult:
    result = SliceResult()
    with open_connection(limits) as connection:
        # A per_trace model's rows have no order to keep, and keeping one costs memory.
        run(connection, "set preserve_insertion_order = false")
        connection.register("slice_traces", pa.table({"trace_id": job.trace_ids}))
        for table, stretches in job.raw.items():
            run(connection, f"create temporary table {table} as {_rows_of_slice(job.store, stretches)}")
        Views(connection, job.store, job.seeds).need(job.seeds)
        tests = list(job.tests)
        for position, model in enumerate(job.models, 1):
            began = time.perf_counter()
            compute(connection, model.name, model.sql, model.file)
            if model.name in job.stored:
                _check_trace_ids(connection, model)
                result.files[model.name] = save(connection, job.store, model.name)
            result.seconds[model.name] = time.perf_counter() - began
            for test in [test for test in tests if result.seconds.keys() >= set(test.reads)]:
                result.failures[test.name] = count_failures(connection, test, test.sql)
                tests.remove(test)
            # What nothing more will read is dropped, so that prompts are not held several times over.
            readers: list[Model | DataTest] = [*job.models[position:], *tests]
            for table in {model.name, *model.reads}.difference(job.seeds, *(reader.reads for reader in readers)):
                run(connection, f"drop table if exists {quote_name(table)}")
    return result


def _rows_of_slice(store: Path, stretches: list[Stretch]) -> str:
    """The row numbers let DuckDB skip the row groups, and so the prompts, that the slice has no part of."""
    scans = [
        f"select * exclude (file_row_number) from {read_parquet([store / path], 'file_row_number = true')} "
        f"where file_row_number between {first} and {last}"
        for path, first, last in stretches
    ]
    return f"from ({' union all '.join(scans)}) semi join slice_traces using (trace_id)"


def _check_trace_ids(connection: Connection, model: Model) -> None:
    """A late span replaces its trace's rows by trace_id, so a row without its own could never be replaced."""
    table = quote_name(model.name)
    has_column = ("trace_id", "VARCHAR") in [column[:2] for column in run(connection, f"describe {table}")]
    if not has_column or run(
        connection, f"select trace_id from {table} anti join slice_traces using (trace_id) limit 1"
    ):
        raise BuildError(f"{model.file.label}: every row of a per_trace model needs the trace_id that it came from.")
