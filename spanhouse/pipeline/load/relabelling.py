"""Brings the labels of outdated loads up to date. Each stays in its load, and so keeps its place among corrections."""

from collections.abc import Sequence
from itertools import accumulate

import pyarrow as pa

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.ingest import LABELS
from spanhouse.pipeline.load.history import IS_OUTDATED, IS_SUPERSEDED, has_superseded_loads
from spanhouse.pipeline.load.label_checks import IS_RATED
from spanhouse.pipeline.load.results import FileResult
from spanhouse.store.files import drop_rows
from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.writer import Writer

# What a row says, whatever the order of its columns.
CONTENT = "md5_number_lower(concat(to_json(list_sort(map_entries(cells))), labelled_at))"

# Label rows with two more columns. `home` is the outdated load that rejected the row, if any. `old_position` counts
# the rows before it that were not rejected, which gives its place among that load's stored rows.
_PLACED = pa.schema([*LABELS, ("home", pa.int64()), ("old_position", pa.int64())])


def revise_stored_labels(writer: Writer, results: Sequence[FileResult]) -> int:
    """Returns how many rows were recovered from the rejects."""
    label_files = [result for result in results if result.label_count]
    # These were never labels, or not on this scale, however the file has grown since.
    misread = [result.file.name for result in results if result.status == "skipped" or result.is_on_another_scale]
    if not (label_files or misread or has_superseded_loads(writer)):
        return 0
    placed = _placed(writer, label_files)
    writer.connection.register("label_rows", placed)
    _revise(writer, f"select load_id from outdated_loads where file in [{', '.join(map(quote, misread))}]::varchar[]")
    ingested = writer.manifest.ingested
    is_recovered = f"{IS_OUTDATED} and digest in (select digest from label_rows where home is not null)"
    ingested["rejects"] = drop_rows(writer.connection, writer.store, "rejects", ingested["rejects"], is_recovered)
    writer.connection.unregister("label_rows")
    return int(placed.num_rows - placed["home"].null_count)


def _placed(writer: Writer, label_files: Sequence[FileResult]) -> pa.Table:
    sql = f"select digest, min(load_id) from {scan_ingested(writer, 'rejects')} where {IS_OUTDATED} group by digest"
    rejected_by, tables = dict(run(writer.connection, sql)), [_PLACED.empty_table()]
    for result in label_files:
        digests = result.labels["digest"].to_pylist()
        homes = [rejected_by.get(digest) for digest in digests]
        old_positions = list(accumulate((int(home is None) for home in homes), initial=0))[:-1]
        tables.append(pa.table([*result.labels.columns, homes, old_positions], schema=_PLACED))
        # A copy of the file, later in the same load, recovers nothing more.
        for digest in digests:
            rejected_by.pop(digest, None)
    return pa.concat_tables(tables)


def _revise(writer: Writer, misread_loads: str) -> None:
    replace_rows(
        writer,
        "raw_labels",
        f"""
        with read_today as (
            select distinct on (digest) digest, labelled_at, cells, {CONTENT} as content
            from label_rows
        ),
        stored as (
            -- A row goes if its file was read again and no longer gives it.
            select *, {IS_OUTDATED} as is_outdated
            from {scan_ingested(writer, "raw_labels")}
            where load_id not in ({misread_loads}) and (
                not {IS_SUPERSEDED}
                or digest in (select digest from read_today)
                or {CONTENT} in (select content from read_today)
            )
        ),
        corrected as (
            select
                stored.load_id, stored.loaded_at, stored.position, stored.digest,
                if(read_today.digest is null, stored.labelled_at, read_today.labelled_at) as labelled_at,
                -- A cell that was left out, as a repeat of an earlier label, stays out.
                coalesce(map_from_entries([
                    cell for cell in map_entries(read_today.cells)
                    if if(cell.key = '{IS_RATED}', 'score', cell.key) in map_keys(stored.cells)
                ]), stored.cells) as cells,
                (stored.position, 0) as place
            from stored
            left join read_today on stored.is_outdated and stored.digest = read_today.digest
        ),
        recovered as (
            select
                home as load_id, outdated_loads.loaded_at, position, digest, labelled_at, cells,
                (old_position, position) as place
            from label_rows
            inner join outdated_loads on home = outdated_loads.load_id
        ),
        ranked as (
            select *, row_number() over (partition by load_id order by place) as rank
            from (from corrected union all from recovered)
        )
        select
            load_id,
            loaded_at,
            -- A row keeps its position unless a recovered one pushes it on: 1, 2 (recovered), 2, 5 become 1, 2, 3, 5.
            rank + max(position - rank) over (partition by load_id order by rank) as position,
            labelled_at,
            cells,
            digest
        from ranked
        order by load_id, rank
        """,
    )
