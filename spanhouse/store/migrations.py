"""Brings a store of an earlier format up to date. Readers need none of this: they open every format as it lies.

What a step says of an earlier format is history, so it never follows later changes to tables, models or readers.
"""

from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.writer import Writer


def migrate(writer: Writer) -> bool:
    """Whether there is a change for the writer to commit. Call it once the store's files are known to be sound."""
    steps = _STEPS[writer.manifest.format_version - 1 :]
    for step in steps:
        step(writer)
        writer.manifest.format_version += 1
    return bool(steps)


def _from_version_1(writer: Writer) -> None:
    # Every reader was at version 1. No reader has version 0, so what none recognised is offered to them again.
    unknown = "reason = 'not a record in a format that we read'"
    _rewrite(
        writer,
        "loads",
        f"""
        load_id, loaded_at, file, bytes, modified_ns, status, format, spans, events, labels, rejects, seconds, version,
        map_concat(
            if(format != 'JSON', map([format], [1]), map()),
            if(
                status in ('skipped', 'refused') or format = 'JSON'
                    or file in (select file from {scan_ingested(writer, "rejects")} where {unknown}),
                map(['unrecognised'], [0]),
                map()
            )
        )::map(varchar, bigint) as readers,
        null::varchar as reason, null::boolean as is_named, null::bigint as changed_ns,
        null::bigint as checksum, null::bigint as resume_byte, null::bigint as resume_line
        """,
    )
    _rewrite(writer, "raw_labels", "load_id, loaded_at, position, labelled_at, cells, null::varchar as digest")
    _rewrite(writer, "label_versions", "load_id, file, []::ubigint[] as sources")


def _from_version_2(writer: Writer) -> None:
    """A load used to store only the cells that count, so the models must not judge those again."""
    loads = f"""(
        select load_id, modified_ns, min(load_id) over (partition by if(file = '-', load_id::varchar, file)) as file_id
        from {scan_ingested(writer, "loads")}
    ) as loads"""
    # `repair` may have given up the record of a load.
    file_id = "coalesce(loads.file_id, load_id) as file_id"
    replace_rows(
        writer,
        "raw_labels",
        f"""select
            load_id, loaded_at, position, labelled_at, cells, digest,
            {file_id}, loads.modified_ns, map_keys(cells) as settled_columns
        from {scan_ingested(writer, "raw_labels")} left join {loads} using (load_id)
        order by load_id, position""",
    )
    replace_rows(
        writer,
        "label_versions",
        f"""select load_id, file, {file_id}, sources
        from {scan_ingested(writer, "label_versions")} left join {loads} using (load_id)
        where file != '-' and load_id not in (select load_id from {scan_ingested(writer, "loads")} where labels = 0)
        qualify load_id = max(load_id) over (partition by file)""",
    )
    _rewrite(writer, "loads", "*, null::varchar as content_digest")


def _rewrite(writer: Writer, name: str, columns: str) -> None:
    replace_rows(writer, name, f"select {columns} from {scan_ingested(writer, name)}")


_STEPS = (_from_version_1, _from_version_2)
