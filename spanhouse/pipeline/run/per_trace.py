"""Cuts the traces that loads have touched into slices, and puts the results in place of their old rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from spanhouse.db.connections import run
from spanhouse.pipeline.run.slices import SliceJob, SliceResult, run_slice
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.progress import Progress
from spanhouse.project.graph import Project
from spanhouse.project.nodes import TRACED_SOURCES, DataTest
from spanhouse.store.files import compact, drop_rows
from spanhouse.store.journal import scan_ingested
from spanhouse.store.manifest import INDEX, Tables
from spanhouse.store.writer import Writer

# Below this, setting a slice up costs more than a second core saves.
MIN_SLICE_BYTES = 12_000_000
# A slice is held several times over while its models run.
MEMORY_PER_SLICE_BYTE = 8


def update_per_trace(
    writer: Writer,
    workers: Workers,
    project: Project,
    tables: Tables,
    names: set[str],
    tests: Sequence[DataTest],
    progress: Progress,
) -> list[SliceResult]:
    """Bring models that share a watermark up to date, in `tables`."""
    watermark = tables[next(iter(names))].watermark
    count = _plan_slices(writer, workers, watermark, project.settings.slice_bytes)
    needed = project.upstream(names)
    models = [model for model in needed if model.kind != "seed"]
    ephemeral = {model.name for model in models if model.kind == "ephemeral"}
    job = SliceJob(
        writer.store,
        pa.array([], pa.string()),
        {table: [(tables[table].files[0].path, 0, -1)] for table in TRACED_SOURCES},
        {model.name: tables[model.name] for model in needed if model.kind == "seed"},
        models,
        names,
        [test for test in tests if test.reads and ephemeral.issuperset(test.reads)],
    )
    # With no traces at all, one empty slice still gives each table its columns.
    is_unbuilt = any(not tables[name].files for name in names)
    jobs = _jobs(writer, job) if count or not is_unbuilt else iter([job])
    results = []
    for result in workers.map(run_slice, jobs, count):
        results.append(result)
        progress("Modelling traces", len(results), max(count, 1))
    for name in names:
        table = tables[name]
        if table.files and count:
            table = drop_rows(writer.connection, writer.store, name, table, "trace_id in (select trace_id from slices)")
        table = table.with_files([*table.files, *(result.files[name] for result in results)])
        tables[name] = replace(
            compact(writer.connection, writer.store, name, table), watermark=writer.manifest.last_load_id
        )
    run(writer.connection, "drop table slices")
    return results


def _plan_slices(writer: Writer, workers: Workers, watermark: int, most_bytes: int) -> int:
    index = scan_ingested(writer, INDEX)
    touched = f"""
        select trace_id, sum(bytes) as bytes, min((load_id, file, first_row)) as position
        from {index}
        where trace_id in (select trace_id from {index} where load_id > {watermark})
        group by trace_id
    """
    if workers.limits.memory_bytes:
        most_bytes = min(most_bytes, workers.limits.memory_bytes // MEMORY_PER_SLICE_BYTE)
    # Equal slices, as many as keeps every worker busy to the end, in the order that the rows lie on disk.
    run(
        writer.connection,
        f"""
        create temporary table slices as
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
        select trace_id, bytes, ((sum(bytes) over (order by position) - bytes) * slices // total)::bigint as slice
        from touched, sizing
        order by slice
        """,
    )
    [(count,)] = run(writer.connection, "select count(distinct slice) from slices")
    return int(count)


def _jobs(writer: Writer, template: SliceJob) -> Iterator[SliceJob]:
    extents = f"""
        select slice, file, min(first_row), max(last_row)
        from slices inner join {scan_ingested(writer, INDEX)} using (trace_id)
        group by slice, file order by slice, file
    """
    for number, rows in groupby(run(writer.connection, extents), key=lambda row: row[0]):
        stretches = [row[1:] for row in rows]
        raw = {
            table: [stretch for stretch in stretches if Path(stretch[0]).parent.name == table] or nothing
            for table, nothing in template.raw.items()
        }
        traces = writer.connection.sql(
            f"select trace_id, bytes::bigint as bytes from slices where slice = {number}"
        ).to_arrow_table()
        yield replace(
            template, trace_ids=traces["trace_id"].combine_chunks(), raw=raw, bytes=pc.sum(traces["bytes"]).as_py()
        )
