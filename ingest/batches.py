"""Turns the rows that readers have gathered into Arrow tables."""

from collections.abc import Iterator

import pyarrow as pa

from . import limits
from .rows import Row, Rows
from .schema import EVENTS, LABELS, SPANS, Batch, no_rows


def take_batches(rows: Rows) -> Iterator[Batch]:
    """Hand over all that `rows` holds, and empty it."""
    spans = span_table(rows)
    events, labels, rejects = _table(rows.events, EVENTS), _table(rows.labels, LABELS), rows.rejects
    # One large document can hold several batches' worth of spans.
    step = len(spans) // max(1, round(rows.input_bytes / limits.BATCH_BYTES)) + 1
    rows.clear()
    format_name = rows.format or "unknown"
    while len(spans) > step:
        yield Batch(format_name, spans.slice(0, step))
        spans = spans.slice(step)
    seen = frozenset(rows.readers), frozenset(rows.label_columns), frozenset(rows.nested_columns)
    yield Batch(format_name, spans, events, labels, rejects, rows.is_cut_off, *seen, rows.final_bookmark)


def span_table(rows: Rows) -> pa.Table:
    return pa.concat_tables(_table(part, SPANS) if isinstance(part, list) else part for part in rows.span_parts)


def _table(rows: list[Row], schema: pa.Schema) -> pa.Table:
    if not rows:
        return no_rows(schema)
    columns = zip(zip(*rows, strict=True), schema.types, strict=True)
    return pa.table([pa.array(column, arrow_type) for column, arrow_type in columns], schema=schema)
