"""Keeps out of the store what a project drops or masks, and what was pruned or forgotten."""

import json
import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from spanhouse.db.connections import Limits, open_connection, run
from spanhouse.ingest import Batch
from spanhouse.store.files import scan
from spanhouse.store.manifest import Table

# Staging reads this as "not captured", so masked prompts are never counted as duplicates of each other.
MASK = "__REDACTED__"

# What an erasure remembers of a row: its trace or, for a row that names none, the row itself. The second key of
# such a row still knows it when a fixed reader gives it other attributes or cells.
ERASURE_KEYS = {
    "raw_spans": ["trace_id"],
    "raw_events": [
        "coalesce(trace_id, concat_ws(' ', span_id, time_ns, name, attributes))",
        "if(trace_id is null and span_id is not null, concat_ws(' ', span_id, time_ns, name), null)",
    ],
    "raw_labels": ["coalesce(cells['trace_id'], cells::varchar)", "if(cells['trace_id'] is null, digest, null)"],
}


def erasure_digest(key: str) -> str:
    return f"md5({key})::uuid"


def which_are_erased(rows: pa.Table, table: str, store: Path, erasures: Table, limits: Limits) -> np.ndarray:
    """For each of these rows of a raw table, whether it was pruned or forgotten."""
    is_erased = np.zeros(rows.num_rows, bool)
    if not erasures.rows or not rows.num_rows:
        return is_erased
    remembered = f"(select digest from {scan(store, erasures.files)})"
    erased = " or ".join(f"{erasure_digest(key)} in {remembered}" for key in ERASURE_KEYS[table])
    with open_connection(limits) as connection:
        connection.register("batch", rows.append_column("row", pa.array(np.arange(rows.num_rows))))
        [(numbers,)] = run(connection, f"select coalesce(list(row), []) from batch where {erased}")
    is_erased[numbers] = True
    return is_erased


def redact(batch: Batch, drop: Sequence[str], mask: Sequence[str]) -> None:
    """Drop or mask attributes by key, wherever a batch holds them."""
    if not drop and not mask:
        return
    rules = _Rules(drop, mask)
    spans = rules.in_map(batch.spans, "attributes", types_column="attribute_types")
    for column in ("resource", "scope_attributes", "links"):
        spans = _changed(spans, column, rules.in_json)
    batch.spans = _changed(spans, "events", rules.in_events)
    batch.events = _changed(_changed(batch.events, "attributes", rules.in_json), "body", rules.in_body)
    batch.labels = rules.in_map(batch.labels, "cells")


class _Rules:
    def __init__(self, drop: Sequence[str], mask: Sequence[str]) -> None:
        self.drops, self.masks = (cache(_matcher(patterns)) for patterns in (drop, mask))
        self.in_json = cache(self._in_json)

    def in_map(self, rows: pa.Table, column: str, types_column: str | None = None) -> pa.Table:
        maps, types = [], []
        all_letters = rows[types_column].to_pylist() if types_column else [None] * rows.num_rows
        for pairs, letters in zip(rows[column].to_pylist(), all_letters, strict=True):
            typed = zip(pairs, letters or "s" * len(pairs), strict=True)
            kept = [(key, value, letter) for (key, value), letter in typed if not self.drops(key)]
            maps.append([(key, MASK if self.masks(key) else value) for key, value, _ in kept])
            types.append("".join("s" if self.masks(key) else letter for key, _, letter in kept))
        rows = _with_values(rows, column, maps)
        return _with_values(rows, types_column, types) if types_column else rows

    def in_events(self, events: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [event | {"attributes": event["attributes"] and self.in_json(event["attributes"])} for event in events]

    def in_body(self, body: str) -> str | None:
        """A log record's body has no key of its own, so it answers to `body`."""
        return None if self.drops("body") else json.dumps(MASK) if self.masks("body") else self.in_json(body)

    def _in_json(self, text: str) -> str:
        def clean(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            return {key: MASK if self.masks(key) else value for key, value in pairs if not self.drops(key)}

        cleaned = json.loads(text, object_pairs_hook=clean)
        # Untouched text is kept to the byte, so that a span loaded before the rule is still seen as the same span.
        return text if cleaned == json.loads(text) else json.dumps(cleaned, separators=(",", ":"), ensure_ascii=False)


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    expressions = [re.compile(translate(pattern), re.IGNORECASE) for pattern in patterns]
    return lambda key: any(expression.match(key) for expression in expressions)


def _changed(rows: pa.Table, column: str, change: Callable[[Any], Any]) -> pa.Table:
    return _with_values(rows, column, [value and change(value) for value in rows[column].to_pylist()])


def _with_values(rows: pa.Table, column: str, values: list[Any]) -> pa.Table:
    field = rows.schema.field(column)
    return rows.set_column(rows.schema.get_field_index(column), field, pa.array(values, field.type))
