"""Keeps out of the store credentials, what a project drops or masks, and what was pruned or forgotten."""

from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa

from spanhouse.db.connections import Limits, run
from spanhouse.ingest import Batch
from spanhouse.pipeline.load.masked_rows import masked
from spanhouse.pipeline.load.masks import MaskRules, Masks
from spanhouse.store.base import Store
from spanhouse.store.manifest import Table

# A log record's attributes without its resource, which the first readers did not keep.
_OWN_ATTRIBUTES = """nullif(regexp_replace(attributes, ',?"otel\\.resource":.*', '}'), '{}')"""
# What an erasure remembers of a row: its trace or, for a row that names none, the row itself. The second key of
# such a row still knows it when a fixed reader gives it other attributes or cells.
ERASURE_KEYS = {
    "raw_spans": ["trace_id"],
    "raw_events": [
        f"coalesce(trace_id, concat_ws(' ', span_id, time_ns, name, {_OWN_ATTRIBUTES}))",
        "if(trace_id is null and span_id is not null, concat_ws(' ', span_id, time_ns, name), null)",
    ],
    "raw_labels": ["coalesce(cells['trace_id'], cells::varchar)", "if(cells['trace_id'] is null, digest, null)"],
}


def erasure_digest(key: str) -> str:
    return f"md5({key})::uuid"


def which_are_erased(rows: pa.Table, table: str, store: Store, erasures: Table, limits: Limits) -> np.ndarray:
    """For each of these rows of a raw table, whether it was pruned or forgotten."""
    is_erased = np.zeros(rows.num_rows, bool)
    if not erasures.rows or not rows.num_rows:
        return is_erased
    remembered = f"(select digest from {store.scan(erasures.files)})"
    erased = " or ".join(f"{erasure_digest(key)} in {remembered}" for key in ERASURE_KEYS[table])
    with store.connect(limits) as connection:
        connection.register("batch", rows.append_column("row", pa.array(np.arange(rows.num_rows))))
        [(numbers,)] = run(connection, f"select coalesce(list(row), []) from batch where {erased}")
    is_erased[numbers] = True
    return is_erased


# Made once in each process, since a load may have thousands of small files.
_masks = cache(Masks)


def redact(batch: Batch, rules: MaskRules, tally: Counter[str]) -> None:
    batch.spans, batch.events, batch.labels = (
        masked(rows, _masks(rules), tally) for rows in (batch.spans, batch.events, batch.labels)
    )
