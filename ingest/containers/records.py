"""Which reader a record belongs to, whether it came from JSON, CSV or Parquet."""

from collections.abc import Iterable
from typing import Any, Protocol

from . import clickhouse, console, flat, jaeger, labels, langfuse, mlflow, otlp, phoenix, zipkin
from .rows import Rows
from .values import Record


class Reader(Protocol):
    """A module that reads one format. For a table's rows, `matches` looks only at the column names."""

    FORMAT: str

    def matches(self, record: Record) -> bool: ...

    def read(self, record: Record, position: str, rows: Rows) -> None: ...


# The first match wins, so the particular come before the general.
_READERS: tuple[Reader, ...] = (otlp, console, mlflow, jaeger, clickhouse, phoenix, zipkin, langfuse, flat)
_MAX_WRAPPERS = 4
_UNKNOWN = "not a record in a format that we read"


def table_format(columns: Iterable[str]) -> str | None:
    """The format of a table with these columns, if we read it."""
    # Only a value can show that `context` holds the ids.
    record: Record = {column: {"trace_id": ""} if column in flat.CONTEXTS else None for column in columns}
    if reader := _reader(record):
        return reader.FORMAT
    return labels.FORMAT if labels.matches(record) else None


def read(record: Record, position: str, rows: Rows) -> None:
    # An export request with nothing in it.
    if not record:
        return
    reader = _reader(record)
    if reader is None and _holds_records(record, _MAX_WRAPPERS):
        _read_wrapped(record, position, rows, _MAX_WRAPPERS)
        return
    # Among spans, a stray object with a trace id is a log line or a broken span, never a label.
    if reader is None and rows.format in (None, labels.FORMAT) and labels.matches(record):
        reader = labels
    if reader is None:
        rows.stray(position, _UNKNOWN, record)
    else:
        _read_with(reader, record, position, rows)


def _reader(record: Record) -> Reader | None:
    return next((reader for reader in _READERS if reader.matches(record)), None)


def _read_with(reader: Reader, record: Record, position: str, rows: Rows) -> None:
    rows.recognise(reader.FORMAT)
    with rows.guard(position, record):
        reader.read(record, position, rows)


def _members(wrapper: Record | list[Any]) -> Iterable[Any]:
    if isinstance(wrapper, list):
        return wrapper
    # A trace that lists its spans need not repeat its id in each.
    shared = {key: wrapper[key] for key in ("trace_id", "traceId") if key in wrapper}
    if shared and isinstance(spans := wrapper.get("spans"), list):
        return [[shared | span if isinstance(span, dict) else span for span in spans]]
    return wrapper.values()


def _holds_records(value: Any, depth: int) -> bool:
    """Whether this is a record or wraps some, as `{"data": [...]}` and `{"result": {...}}` do."""
    if isinstance(value, dict) and _reader(value):
        return True
    if depth == 0 or not isinstance(value, dict | list):
        return False
    return any(_holds_records(member, depth - 1) for member in _members(value))


def _read_wrapped(wrapper: Record | list[Any], position: str, rows: Rows, depth: int) -> None:
    for number, member in enumerate(_members(wrapper), 1):
        where = f"{position}, item {number}" if isinstance(wrapper, list) else position
        if isinstance(member, dict) and (reader := _reader(member)):
            _read_with(reader, member, where, rows)
        elif _holds_records(member, depth - 1):
            _read_wrapped(member, where, rows, depth - 1)
        elif isinstance(wrapper, list):
            rows.reject(where, _UNKNOWN, member)
