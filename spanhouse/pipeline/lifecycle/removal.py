"""Removes traces from what is ingested and what is published, in one commit.

It needs no project and runs no test: published tables are made again from the SQL that the manifest recorded,
so an erasure cannot be held up by a failing build, nor publish anything that a build held back.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.db.volatility import freeze_clock
from spanhouse.errors import WarehouseError
from spanhouse.pipeline.lifecycle.doomed import IN_DOOMED, IS_DOOMED, Target
from spanhouse.pipeline.lifecycle.ties import find_ties
from spanhouse.pipeline.load.load import create_source_tables
from spanhouse.pipeline.load.privacy import ERASURE_KEYS, erasure_digest
from spanhouse.pipeline.run import fingerprints
from spanhouse.pipeline.run.runner import materialize
from spanhouse.pipeline.workers.opening import Resources, open_for_work
from spanhouse.settings import Settings
from spanhouse.store.files import drop_rows
from spanhouse.store.health import find_faults, mirror_erasures
from spanhouse.store.journal import append_query, replace_rows, scan_ingested
from spanhouse.store.manifest import MESSAGES
from spanhouse.store.migrations import migrate
from spanhouse.store.opening import open_store
from spanhouse.store.raw import SCHEMAS, replace_files, rewrite
from spanhouse.store.views import Views
from spanhouse.store.writer import Writer

# A shorter value, such as 1, is in such a message only by chance.
SHORTEST_QUOTED = 3


@dataclass(frozen=True)
class Preview:
    target: Target
    traces: int
    spans: int
    events: int
    labels: int
    rejects: int
    first_start: datetime | None
    last_start: datetime | None
    some_ids: list[str]

    def __bool__(self) -> bool:
        return bool(self.traces or self.spans or self.events or self.labels or self.rejects)


def remove(
    settings: Settings, find: Callable[[Writer], Target], confirm: Callable[[Preview], bool], wait_seconds: float
) -> Preview | None:
    """What was removed, if anything."""
    if not open_store(settings.store).read_manifest().ingested:
        raise WarehouseError(f"Nothing has been loaded into {settings.store}.")
    with open_for_work(settings, Resources(wait_seconds=wait_seconds)) as (writer, workers):
        writer.manifest.held_back = {}
        if faults := find_faults(writer):
            raise WarehouseError(f"{min(faults.values())}. Run `spanhouse build` to mend the store first.")
        create_source_tables(writer)
        migrate(writer)
        find_ties(writer, workers, settings)
        target = find(writer)
        preview = _preview(writer, target)
        if not confirm(preview):
            return None
        if preview:
            _remember(writer, target)
            _remove_from_sources(writer)
        _blank_messages(writer, target)
        if preview and target.is_urgent:
            _blank_announcements(writer)
        if preview:
            _remove_from_models(writer)
        # Commit even if nothing matched: `forget` must delete the superseded files that an earlier prune left.
        writer.commit_with_views(purge=target.is_urgent)
    return preview or None


def _is_quoting(writer: Writer, table: str, target: Target) -> str | None:
    """A condition for the rows whose message quotes a value, if there are any."""
    column = MESSAGES[table]
    values = [value for value in target.unquotable if len(value.typed) >= SHORTEST_QUOTED]
    messages = run(writer.connection, f"select distinct {column} from {scan_ingested(writer, table)}")
    quoting = [text for (text,) in messages if text and any(value.is_in(text) for value in values)]
    return f"{column} in ({', '.join(map(quote, quoting))})" if quoting else None


def _preview(writer: Writer, target: Target) -> Preview:
    conditions = IS_DOOMED | {"rejects": _is_quoting(writer, "rejects", target) or "false"}
    counts = [
        f"(select count(*) from {scan_ingested(writer, table)} where {where})" for table, where in conditions.items()
    ]
    moment = "make_timestamptz(greatest({}(start_ns), 0) // 1000)"
    [row] = run(
        writer.connection,
        f"""select (select count(*) from doomed_traces), {", ".join(counts)},
            if(count(*) > 0, {moment.format("min")}, null), {moment.format("max")},
            (select coalesce(min(trace_id, 5), []) from doomed_traces)
        from doomed_spans""",
    )
    return Preview(target, *row)


def _remember(writer: Writer, target: Target) -> None:
    digests = [
        f"select {erasure_digest(key)} as digest from {scan_ingested(writer, table)} where {IS_DOOMED[table]}"
        for table in target.remembered
        for key in ERASURE_KEYS[table]
    ]
    append_query(writer, "erasures", f"from ({' union '.join(digests)}) where digest is not null")
    mirror_erasures(writer)


def _remove_from_sources(writer: Writer) -> None:
    connection, store, manifest = writer.connection, writer.store, writer.manifest
    states = [tables for tables in (manifest.ingested, manifest.published) if tables]
    for table in SCHEMAS:
        for path in {file.path for tables in states for file in tables[table].files}:
            scan = store.scan([path], "file_row_number = true")
            [(rows,)] = run(connection, f"select list(file_row_number) from {scan} where {IS_DOOMED[table]}")
            kept = rewrite(store, table, {path: rows}) if rows else []
            for tables in states:
                if kept and any(file.path == path for file in tables[table].files):
                    replace_files(tables, table, [path], kept)
    for tables in states:
        tables["raw_labels"] = drop_rows(connection, store, "raw_labels", tables["raw_labels"], IS_DOOMED["raw_labels"])


def _blank_messages(writer: Writer, target: Target) -> None:
    """A reject stays listed, so that loading its file again does not bring the reason back."""
    ingested, published = writer.manifest.ingested, writer.manifest.published
    for table, column in MESSAGES.items():
        if condition := _is_quoting(writer, table, target):
            blanked = f"if({condition}, 'Erased.', {column}) as {column}"
            replace_rows(writer, table, f"select * replace ({blanked}) from {scan_ingested(writer, table)}")
        if table in published:
            published[table] = ingested[table]


def _blank_announcements(writer: Writer) -> None:
    """A finding may have named a user or a tenant whose runs have gone, and nothing says which finding did."""
    ingested, published, table = writer.manifest.ingested, writer.manifest.published, "finding_changes"
    if table in ingested and ingested[table].rows:
        blanked = "null::varchar as subject, null::varchar as headline"
        replace_rows(writer, table, f"select * replace ({blanked}) from {scan_ingested(writer, table)}")
        if table in published:
            published[table] = ingested[table]


def _remove_from_models(writer: Writer) -> None:
    tables = writer.manifest.published
    views = Views(writer.connection, writer.store, tables)
    freeze_clock(writer.connection, writer.clock)
    for name, table in tables.items():
        if table.kind == "per_trace":
            tables[name] = drop_rows(writer.connection, writer.store, name, table, f"trace_id {IN_DOOMED}")
        elif table.kind == "table":
            fingerprint = fingerprints.of_query(table.sql, table.reads, tables, writer.clock)
            if fingerprint != table.fingerprint:
                origin = f"The published table '{name}' could not be made again, so nothing was removed"
                planned = replace(table, fingerprint=fingerprint)
                tables[name] = materialize(views, name, planned, origin, table.sql, in_pieces=len(table.files) > 1)
