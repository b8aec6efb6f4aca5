"""Brings the labels of outdated loads up to date. Each stays in its load, and so keeps its place among corrections."""

from spanhouse.pipeline.load.history import IS_OUTDATED, IS_SUPERSEDED
from spanhouse.store.files import drop_rows
from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.writer import Writer

# What a row says, whatever the order of its columns.
CONTENT = "md5_number_lower(concat(to_json(list_sort(map_entries(cells))), labelled_at))"


def revise_stored_labels(writer: Writer) -> None:
    """From `label_rows`, which holds every label row that was just read, with its `home`."""
    replace_rows(
        writer,
        "raw_labels",
        f"""
        with read_today as (
            select distinct on (digest) digest, labelled_at, cells, {CONTENT} as content
            from label_rows
            where not is_erased
        ),
        stored as (
            -- A row goes if its file was read again and no longer gives it.
            select *, {IS_OUTDATED} as is_outdated
            from {scan_ingested(writer, "raw_labels")}
            where not {IS_SUPERSEDED}
                or digest in (select digest from read_today)
                or {CONTENT} in (select content from read_today)
        ),
        corrected as (
            select
                stored.load_id, stored.loaded_at, stored.position, stored.digest,
                if(read_today.digest is null, stored.labelled_at, read_today.labelled_at) as labelled_at,
                coalesce(read_today.cells, stored.cells) as cells,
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
    ingested = writer.manifest.ingested
    is_recovered = f"{IS_OUTDATED} and digest in (select digest from label_rows where home != load_id)"
    ingested["rejects"] = drop_rows(writer.connection, writer.store, "rejects", ingested["rejects"], is_recovered)
