"""Finds what `prune` and `forget` would remove."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote, quote_name, read_parquet
from spanhouse.ingest import typed_trace_ids
from spanhouse.store.journal import scan_ingested
from spanhouse.store.manifest import COMPANIONS_TAG, LABELS_TAG
from spanhouse.store.views import Views
from spanhouse.store.writer import Writer

IN_DOOMED = "in (select trace_id from doomed_traces)"


@dataclass
class Target:
    """Conditions on the raw tables. They may read the temporary table `doomed_traces`."""

    labels: str = f"cells['trace_id'] {IN_DOOMED}"
    events: str = f"trace_id {IN_DOOMED} or (trace_id is null and span_id in (select span_id from doomed_spans))"
    # Texts that must not remain in the reasons of rejects.
    texts: list[str] = field(default_factory=list)
    # Whether superseded files go at once, with no grace for open readers.
    is_urgent: bool = False

    @property
    def conditions(self) -> dict[str, str]:
        return {"raw_spans": f"trace_id {IN_DOOMED}", "raw_events": self.events, "raw_labels": self.labels}


def older_than(writer: Writer, age: timedelta) -> Target:
    """Whole traces, once their last span is that old."""
    cutoff_ns = int(writer.clock.timestamp() - age.total_seconds()) * 10**9
    spans = scan_ingested(writer, "raw_spans")
    _doom(
        writer, f"select trace_id from {spans} group by trace_id having max(greatest(start_ns, end_ns)) < {cutoff_ns}"
    )
    return Target()


def matching(writer: Writer, trace_ids: Sequence[str], attributes: Sequence[tuple[str, str]]) -> Target:
    """Whole traces, by id or by a value anywhere in them, and their companions."""
    stored_ids = [stored for typed in trace_ids for stored in typed_trace_ids(typed)]
    on_span = _any([_on_span(key, value) for key, value in attributes])
    on_event = _any(
        [f"{_in_json(column, key)} = {quote(value)}" for key, value in attributes for column in ("attributes", "body")]
    )
    on_label = _any([f"cells[{quote(key.lower().removeprefix('run.'))}] = {quote(value)}" for key, value in attributes])
    named = f"in (select unnest([{', '.join(map(quote, stored_ids))}]::varchar[]))"
    spans, events, labels = (_all_rows(writer, table) for table in ("raw_spans", "raw_events", "raw_labels"))
    companions = _tagged(writer, COMPANIONS_TAG, {"trace_id": "varchar", "companion_trace_id": "varchar"})
    labelled = _tagged(writer, LABELS_TAG, {"trace_id": "varchar", "cells": "map(varchar, varchar)"})
    _doom(
        writer,
        f"""
        with found as (
            select trace_id from {spans} where trace_id {named} or {on_span}
            union select trace_id from {events} where trace_id {named} or {on_event}
            union select cells['trace_id'] from {labels} where cells['trace_id'] {named} or {on_label}
            union select trace_id from {labelled} where {on_label}
        )
        from found union select companion_trace_id from {companions} where trace_id in (from found)
        """,
    )
    # A label that names runs by task goes when all of them do.
    run(
        writer.connection,
        f"""create temporary table doomed_labels as
        select cells::varchar as written from {labelled} group by written having bool_and(trace_id {IN_DOOMED})""",
    )
    target = Target(texts=[*trace_ids, *stored_ids, *(value for _, value in attributes)], is_urgent=True)
    target.labels += f" or {on_label} or cells::varchar in (select written from doomed_labels)"
    target.events += f" or {on_event}"
    return target


def _all_rows(writer: Writer, table: str) -> str:
    """Published rows too: until the next build, they may hold a reading that a load has since replaced."""
    states = [tables for tables in (writer.manifest.ingested, writer.manifest.published) if tables]
    paths = dict.fromkeys(writer.store / file.path for tables in states for file in tables[table].files)
    return read_parquet(paths, "union_by_name = true")


def _tagged(writer: Writer, tag: str, columns: dict[str, str]) -> str:
    """These columns of every published table with a tag. Before the first build there are no rows."""
    published = writer.manifest.published
    names = [name for name, table in published.items() if tag in table.tags]
    Views(writer.connection, writer.store, published).need(names)
    no_rows = f"select {', '.join(f'null::{kind} as {column}' for column, kind in columns.items())} where false"
    selects = [f"select {', '.join(columns)} from {quote_name(name)}" for name in names]
    return f"({' union all '.join([no_rows, *selects])})"


def _doom(writer: Writer, traces: str) -> None:
    run(
        writer.connection,
        f"create temporary table doomed_traces as select trace_id from ({traces}) where trace_id is not null",
    )
    spans = scan_ingested(writer, "raw_spans")
    run(
        writer.connection,
        f"create temporary table doomed_spans as select span_id, start_ns from {spans} where trace_id {IN_DOOMED}",
    )


def _on_span(key: str, value: str) -> str:
    # A dotted key may be an attribute, or a field of the JSON in one, as `metadata.user` is.
    held = [_in_json(f"attributes[{quote(key[: dot.start()])}]", key[dot.end() :]) for dot in re.finditer(r"\.", key)]
    places = [f"attributes[{quote(key)}]", _in_json("resource", key), _in_json("scope_attributes", key), *held]
    in_events = f"list_contains([{_in_json('event.attributes', key)} for event in events], {quote(value)})"
    return f"{quote(value)} in ({', '.join(places)}) or {in_events}"


def _in_json(text: str, key: str) -> str:
    pointer = "/" + key.replace("~", "~0").replace("/", "~1")
    return f"try(json_extract_string({text}, {quote(pointer)}))"


def _any(conditions: list[str]) -> str:
    return f"({' or '.join(conditions) or 'false'})"
