"""Keeps a second, identical copy of a span or event out of the store. Differing copies are staging's to settle."""

from collections.abc import Sequence
from dataclasses import dataclass

from spanhouse.db.connections import Limits, run
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.store.base import Store
from spanhouse.store.files import raw_files_with
from spanhouse.store.raw import RawFile, replace_files, rewrite
from spanhouse.store.writer import Writer

KEYS = {"raw_spans": "trace_id, span_id", "raw_events": "trace_id, span_id, time_ns, name"}


@dataclass(frozen=True)
class DuplicatesJob:
    store: Store
    table: str
    path: str
    earlier_paths: list[str]


def add_without_duplicates(writer: Writer, workers: Workers, table: str, new: Sequence[RawFile]) -> int:
    """Add new raw files to what is ingested. Returns how many of their rows have a key that was seen before."""
    if not new:
        return 0
    old_paths = files_sharing_a_trace(writer, table, new)
    paths = [*old_paths, *(data.path for data, _ in new)]
    # Only ids are read here. Rows are compared, by a worker, only in the files where ids repeat.
    repeats = run(
        writer.connection,
        f"""
        with keys as not materialized (
            select hash({KEYS[table]}) as key, file_index as file from {writer.store.scan(paths)}
        ),
        repeated as (from keys where key in (select key from keys group by key having count(*) > 1)),
        ranked as (select *, row_number() over (partition by key order by file) as copy from repeated),
        counts as (select file, count(*) as rows from ranked where copy > 1 and file >= {len(old_paths)} group by file),
        holders as (select distinct key, file from repeated)
        select later.file, any_value(counts.rows), list(distinct earlier.file)
        from holders as later
        inner join counts using (file)
        inner join holders as earlier on later.key = earlier.key and earlier.file <= later.file
        group by later.file
        """,
    )
    jobs = [
        DuplicatesJob(writer.store, table, paths[file], [paths[other] for other in others if other != file])
        for file, _, others in repeats
    ]
    cleaned = dict(zip((job.path for job in jobs), workers.map(drop_copies, jobs, len(jobs)), strict=True))
    files = [kept for file in new for kept in cleaned.get(file[0].path) or [file]]
    replace_files(writer.manifest.ingested, table, [], files)
    return sum(rows for _, rows, _ in repeats)


def files_sharing_a_trace(writer: Writer, table: str, new: Sequence[RawFile]) -> list[str]:
    new_traces = f"select coalesce(trace_id, '') from {writer.store.scan((index for _, index in new))}"
    is_shared = f"coalesce(trace_id, '') in ({new_traces})"
    sharing = raw_files_with(writer.connection, writer.store, writer.manifest.ingested, table, is_shared)
    return [file.path for file in sharing]


def drop_copies(job: DuplicatesJob, limits: Limits) -> list[RawFile]:
    """The file without the rows that an earlier one repeats exactly; nothing, if it has none."""
    files = job.store.scan([*job.earlier_paths, job.path], "file_row_number = true")
    key, own = f"hash({KEYS[job.table]})", len(job.earlier_paths)
    with job.store.connect(limits) as connection:
        [(copies,)] = run(
            connection,
            f"""
            with digests as (
                select
                    file_index as file,
                    file_row_number as row,
                    md5(to_json(struct_pack(*columns(* exclude (load_id, loaded_at, file_row_number))))) as digest
                from {files}
                where {key} in (select {key} from {files} group by all having count(*) > 1)
            ),
            copies as (from digests qualify row_number() over (partition by digest order by file, row) > 1)
            select list(row) from copies where file = {own}
            """,
        )
    return rewrite(job.store, job.table, {job.path: copies}) if copies else []
