"""What a removal will take, held in temporary tables: `doomed_traces`, `doomed_spans` and `doomed_rows`."""

from dataclasses import dataclass, field

from spanhouse.db.connections import run
from spanhouse.pipeline.lifecycle.values import Value
from spanhouse.store.journal import scan_ingested
from spanhouse.store.writer import Writer

# What `doomed_rows` knows a row by, for those that may belong to no trace.
ROW_KEYS = {
    "raw_events": "md5(concat_ws(' ', span_id, time_ns, name, attributes, body))",
    "raw_labels": "md5(cells::varchar)",
}
IN_DOOMED = "in (select trace_id from doomed_traces)"
IN_DOOMED_ROWS = "in (select row_key from doomed_rows)"
WITH_A_DOOMED_SPAN = f"trace_id {IN_DOOMED} or (trace_id is null and span_id in (select span_id from doomed_spans))"
IS_DOOMED = {
    "raw_spans": f"trace_id {IN_DOOMED}",
    "raw_events": f"{WITH_A_DOOMED_SPAN} or (trace_id is null and {ROW_KEYS['raw_events']} {IN_DOOMED_ROWS})",
    "raw_labels": f"cells['trace_id'] {IN_DOOMED} or {ROW_KEYS['raw_labels']} {IN_DOOMED_ROWS}",
}


@dataclass(frozen=True)
class Place:
    """Where a value was seen, such as "span attribute user.id", and in how many traces or rows of no trace."""

    value: str
    name: str
    count: int
    # False for a file's name or a seed, which are not ours to change.
    is_erasable: bool


@dataclass
class Target:
    # The tables whose doomed rows later loads must keep out.
    remembered: tuple[str, ...] = tuple(IS_DOOMED)
    # What must not remain in the reasons of rejects, or in the errors of builds.
    unquotable: list[Value] = field(default_factory=list)
    # Whether superseded files go at once, with no grace for open readers.
    is_urgent: bool = False
    matched: list[Place] = field(default_factory=list)
    remaining: list[Place] = field(default_factory=list)
    # The keys that were asked for, but whose values the store was not given.
    masked_keys: list[str] = field(default_factory=list)
    stays_in_old_versions: bool = False


def doom(writer: Writer, traces: str, rows: str) -> None:
    """Takes queries for trace ids and for row keys. A label that names runs by task goes when all of them do."""
    run(
        writer.connection,
        f"""
        create temporary table doomed_traces as select distinct trace_id from ({traces}) where trace_id is not null;
        create temporary table doomed_spans as
            select span_id, start_ns from {scan_ingested(writer, "raw_spans")} where trace_id {IN_DOOMED};
        create temporary table doomed_rows as
            select row_key from (from labelled_traces union all from recorded_traces)
            group by row_key having bool_and(trace_id {IN_DOOMED})
            union select row_key from ({rows}) where row_key is not null
        """,
    )


def all_rows(writer: Writer, table: str) -> str:
    """Published rows too: until the next build, they may hold a reading that a load has since replaced."""
    states = [tables for tables in (writer.manifest.ingested, writer.manifest.published) if tables]
    paths = dict.fromkeys(file.path for tables in states for file in tables[table].files)
    return writer.store.scan(paths, "union_by_name = true")
