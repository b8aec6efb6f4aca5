"""The small tables in which the store records what was done to it."""

import json
from collections.abc import Mapping, Sequence

from spanhouse.db.quoting import quote
from spanhouse.store.files import write_query
from spanhouse.store.manifest import Table
from spanhouse.store.merging import compact
from spanhouse.store.writer import Writer

COLUMNS = {
    "loads": {
        "load_id": "bigint",
        "loaded_at": "timestamptz",
        "file": "varchar",
        "bytes": "bigint",
        "modified_ns": "bigint",
        "status": "varchar",
        "format": "varchar",
        "spans": "bigint",
        "events": "bigint",
        "labels": "bigint",
        "rejects": "bigint",
        "seconds": "double",
        "version": "varchar",
        "readers": "map(varchar, bigint)",
        "reason": "varchar",
        "is_named": "boolean",
        "changed_ns": "bigint",
        "checksum": "bigint",
        "resume_byte": "bigint",
        "resume_line": "bigint",
        "content_digest": "varchar",
    },
    "rejects": {
        "load_id": "bigint",
        "file": "varchar",
        "position": "varchar",
        "reason": "varchar",
        "digest": "varchar",
    },
    "builds": {
        "build_id": "bigint",
        "started_at": "timestamptz",
        "seconds": "double",
        "status": "varchar",
        "new_spans": "bigint",
        "models_built": "bigint",
        "tests_failed": "bigint",
        "error": "varchar",
    },
    "model_builds": {"build_id": "bigint", "model": "varchar", "rows": "bigint", "seconds": "double"},
    "test_results": {
        "build_id": "bigint",
        "test": "varchar",
        "kind": "varchar",
        "status": "varchar",
        "failures": "bigint",
        "seconds": "double",
        "reason": "varchar",
    },
    "finding_changes": {
        "build_id": "bigint",
        "announced_at": "timestamptz",
        "id": "varchar",
        "status": "varchar",
        "changed_on": "date",
        "kind": "varchar",
        "workload": "varchar",
        "design": "varchar",
        "subject": "varchar",
        "headline": "varchar",
        "folded_ids": "varchar[]",
    },
    "raw_labels": {
        "load_id": "bigint",
        "loaded_at": "timestamptz",
        "position": "bigint",
        "labelled_at": "timestamptz",
        "cells": "map(varchar, varchar)",
        "digest": "varchar",
        "file_id": "bigint",
        "modified_ns": "bigint",
        "settled_columns": "varchar[]",
    },
    # The last reading of each label file, with a hash of each row. A row that is in it is not new, even if pruned.
    "label_versions": {"load_id": "bigint", "file": "varchar", "file_id": "bigint", "sources": "ubigint[]"},
    # Digests of what was pruned or forgotten, so that loading it again does not bring it back.
    "erasures": {"digest": "uuid"},
}


def append_rows(writer: Writer, name: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows or name not in writer.manifest.ingested:
        append_query(writer, name, rows_query(name, rows))


def rows_query(name: str, rows: Sequence[Mapping[str, object]]) -> str:
    """A query that gives these rows the columns of a table."""
    document, shape = quote(json.dumps(rows, default=str)), quote(json.dumps([COLUMNS[name]]))
    return f"select row.* from (select unnest(from_json({document}, {shape})) as row)"


def append_query(writer: Writer, name: str, sql: str) -> int:
    """Add a query's rows to an ingested table, and count them."""
    table = writer.manifest.ingested.get(name, Table("source"))
    file = write_query(writer.connection, writer.store, name, sql)
    table = table.with_files([*table.files, file])
    writer.manifest.ingested[name] = compact(writer.connection, writer.store, name, table)
    return file.rows


def replace_rows(writer: Writer, name: str, sql: str) -> None:
    """Make a query's rows the whole of an ingested table."""
    file = write_query(writer.connection, writer.store, name, sql)
    writer.manifest.ingested[name] = writer.manifest.ingested[name].with_files([file])


def scan_ingested(writer: Writer, name: str) -> str:
    return writer.store.scan(writer.manifest.ingested[name].files)
