"""Cuts the traces that loads have touched into slices, and puts the results in place of their old rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import md5
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa

from spanhouse.db.connections import Connection, run
from spanhouse.db.sessions import open_sessions, side_by_side
from spanhouse.pipeline.run.large_traces import run_with_all_memory
from spanhouse.pipeline.run.left_out import is_among, worth_trying
from spanhouse.pipeline.run.slices import DidNotFit, SliceJob, SliceResult, run_slice
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.progress import Progress
from spanhouse.project.graph import Project
from spanhouse.project.nodes import TRACED_SOURCES, DataTest, Model
from spanhouse.store.files import RECENT_SHARES, drop_rows
from spanhouse.store.journal import scan_ingested
from spanhouse.store.manifest import INDEX, Table, Tables
from spanhouse.store.merging import compact
from spanhouse.store.recent_files import earliest_last_load
from spanhouse.store.writer import Writer

# Below this, setting a slice up costs more than a second core saves.
MIN_SLICE_BYTES = 12_000_000
BYTES_WORTH_CUTTING = 4 * MIN_SLICE_BYTES
# A slice is held several times over while its models run.
MEMORY_PER_SLICE_BYTE = 8


def update_per_trace(
    writer: Writer,
    workers: Workers,
    project: Project,
    tables: Tables,
    published_index: Table | None,
    names: set[str],
    tests: Sequence[DataTest],
    conditions: str,
    progress: Progress,
) -> list[SliceResult]:
    """Bring models that lack the same traces up to date, in `tables`. See `left_out.py` for `conditions`."""
    first = tables[next(iter(names))]
    is_lacking = f"load_id > {first.watermark} or {is_among(worth_trying(first, conditions))}"
    count = _plan_slices(writer, workers, is_lacking, not first.watermark, project.settings.slice_bytes)
    needed = project.upstream(names)
    ephemeral = {model.name for model in needed if model.kind == "ephemeral"}
    tests = [test for test in tests if test.reads and ephemeral.issuperset(test.reads)]
    job = SliceJob(
        writer.store,
        pa.array([], pa.string()),
        np.zeros(0, np.int64),
        {table: [(tables[table].files[0].path, 0, -1)] for table in TRACED_SOURCES},
        {model.name: tables[model.name] for model in needed if model.kind == "seed"},
        _steps(project, needed, tests),
        names,
        tests,
        project.settings.root,
    )
    results, too_large = _run_slices(workers, _jobs(writer, job), count, progress)
    if not results and any(not tables[name].files for name in names):
        # With no traces at all, one empty slice still gives each table its columns.
        results, _ = _run_slices(workers, [job], 1, progress)
    failed = [md5(trace_id.encode(), usedforsecurity=False).hexdigest() for trace_id in too_large]
    left_out = dict.fromkeys([*_not_tried_again(writer, first, conditions), *failed], conditions)
    since_load = 0
    if published_index and first.files:
        since_load = earliest_last_load(writer.connection, writer.store, published_index, first.watermark, "slices")

    def with_new_rows(session: Connection, name: str) -> Table:
        table = tables[name]
        if table.files and count:
            table = drop_rows(
                session, writer.store, name, table, "trace_id in (select trace_id from slices)", since_load
            )
        table = table.with_files([*table.files, *(result.files[name] for result in results)])
        table = compact(session, writer.store, name, table)
        return replace(table, watermark=writer.manifest.last_load_id, left_out=left_out)

    # Each file is rewritten as a stream, on one core, however large the table.
    sessions = open_sessions(writer.connection, writer.limits, input_bytes=0)
    tables.update(side_by_side(sessions, dict.fromkeys(sorted(names), ()), with_new_rows))
    run(writer.connection, "drop table slices")
    return results


def _steps(project: Project, needed: list[Model], tests: Sequence[DataTest]) -> list[Model]:
    """The models that get a table in a slice. An ephemeral one with a single reader, and no test, runs inside it."""
    readers = Counter(read for model in needed for read in model.reads)
    streamed = {model.name for model in needed if model.kind == "ephemeral" and readers[model.name] == 1}
    streamed.difference_update(*(test.reads for test in tests))
    steps = []
    for model in needed:
        if model.kind != "seed" and model.name not in streamed:
            sql, reads = project.with_inlined(streamed, model.sql, model.reads)
            steps.append(replace(model, sql=sql, reads=reads))
    return steps


def _run_slices(
    workers: Workers, jobs: Iterable[SliceJob], count: int, progress: Progress
) -> tuple[list[SliceResult], list[str]]:
    """The results, and the ids of the traces that were too large."""
    results, unfinished, too_large = list[SliceResult](), list[SliceJob](), list[str]()
    for done, result in enumerate(workers.map(run_slice, jobs, count), 1):
        if isinstance(result, DidNotFit):
            unfinished.append(result.job)
        else:
            results.append(result)
        progress("Modelling traces", done, count)
    for job in unfinished:
        results += run_with_all_memory(workers, job, too_large)
    return results, too_large


def _not_tried_again(writer: Writer, table: Table, conditions: str) -> list[str]:
    tried = run(writer.connection, f"select md5(trace_id) from slices where {is_among(table.left_out)}")
    return sorted(table.left_out.keys() - worth_trying(table, conditions) - {digest for (digest,) in tried})


def _plan_slices(writer: Writer, workers: Workers, is_lacking: str, is_whole: bool, most_bytes: int) -> int:
    index = scan_ingested(writer, INDEX)
    touched = f"""
        select trace_id, sum(bytes) as bytes, min((load_id, file, first_row)) as position
        from {index}
        where trace_id in (select trace_id from {index} where {is_lacking})
        group by trace_id
    """
    if workers.limits.memory_bytes:
        most_bytes = min(most_bytes, workers.limits.memory_bytes // MEMORY_PER_SLICE_BYTE)
    cuts = [1 - share for share in RECENT_SHARES] if writer.store.is_remote and is_whole else []
    # Equal slices, as many as keeps every worker busy to the end, in the order that the rows lie on disk.
    run(
        writer.connection,
        f"""
        create table slices as
        with touched as ({touched}),
        sizing as (
            select
                sum(bytes) as total,
                greatest(
                    ceil(total / {most_bytes}),
                    least(total // {MIN_SLICE_BYTES}, ceil(total / {most_bytes * workers.count}) * {workers.count})
                )::bigint as slices
            from touched
        )
        select
            trace_id,
            bytes,
            (before * slices // total)::bigint + len([
                cut for cut in {cuts}::double[] if before > cut * total and total > {BYTES_WORTH_CUTTING}
            ]) as slice
        from (select *, sum(bytes) over (order by position) - bytes as before from touched), sizing
        order by slice
        """,
    )
    [(count,)] = run(writer.connection, "select count(distinct slice) from slices")
    return int(count)


def _jobs(writer: Writer, template: SliceJob) -> Iterator[SliceJob]:
    extents = f"""
        select slice, file, min(first_row), max(last_row), max(load_id)
        from slices inner join {scan_ingested(writer, INDEX)} using (trace_id)
        group by slice, file order by slice, file
    """
    for number, group in groupby(run(writer.connection, extents), key=lambda row: row[0]):
        rows = list(group)
        stretches, last_load_id = [row[1:4] for row in rows], max(row[4] for row in rows)
        raw = {
            table: [stretch for stretch in stretches if Path(stretch[0]).parent.name == table] or nothing
            for table, nothing in template.raw.items()
        }
        sizes = f"select trace_id, bytes::bigint as bytes from slices where slice = {number} order by trace_id"
        ids, each = writer.connection.sql(sizes).to_arrow_table().columns
        yield replace(
            template, trace_ids=ids.combine_chunks(), trace_bytes=each.to_numpy(), raw=raw, last_load_id=last_load_id
        )
