"""From a file's content to batches."""

import codecs
import json
from collections.abc import Callable, Iterator

import pyarrow as pa

from . import binary_file, csv_file, json_file, limits
from .content import Content, unpack
from .rows import Rows
from .schema import Batch, NotAnExport, UnreadableFile

FORMATS = [
    "OTLP as JSON or protobuf, traces and logs",
    "Collector file exporter output",
    "Python SDK console output",
    "Jaeger JSON",
    "Zipkin JSON",
    "span tables as JSON, CSV or Parquet, ClickHouse's among them",
    "Phoenix, Langfuse and MLflow exports",
    "label files",
]

_PARQUET_MAGIC = b"PAR1"


def read_export(open_file: Callable[[], pa.NativeFile], threads: int = 1) -> Iterator[Batch]:
    """Read one file in bounded parts. Its content decides the format.

    Raises NotAnExport before the first batch, or UnreadableFile at any point.
    """
    rows = Rows()
    with open_file() as file:
        for _ in _read(file, threads, rows):
            if rows.is_full and rows.format:
                yield from rows.take_batches()
    if rows.format:
        yield from rows.take_batches()


def _read(file: pa.NativeFile, threads: int, rows: Rows) -> Iterator[None]:
    """Fill `rows`, pausing wherever a batch may end."""
    if file.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC:
        yield from _read_parquet(file, threads, rows)
        return
    file.seek(0)
    content = unpack(file.read)
    if len(content.head) < limits.HEAD_BYTES and not content.head.removeprefix(codecs.BOM_UTF8).strip():
        return
    yield from _read_content(content, threads, rows)
    if rows.format is None:
        raise NotAnExport
    rows.is_cut_off |= content.is_cut_off


def _read_content(content: Content, threads: int, rows: Rows) -> Iterator[None]:
    if content.head.startswith(_PARQUET_MAGIC):
        # Parquet is read from its end, so a compressed one has to be held whole.
        data = content.read(limits.MAX_RECORD_BYTES + 1)
        if len(data) > limits.MAX_RECORD_BYTES:
            raise UnreadableFile("it is a large Parquet file inside a compressed one. Unpack it first.")
        return _read_parquet(pa.BufferReader(data), threads, rows)
    if binary_file.is_framed(content.head):
        return binary_file.read_framed(content, rows)
    if binary_file.is_protobuf(content.head):
        return binary_file.read_protobuf(content, rows)
    # Rotation by truncation leaves NULs at the start, which would pass for UTF-32.
    encoding = json.detect_encoding(content.head.lstrip(b"\0"))
    if header := csv_file.find_header(content.head, encoding):
        return csv_file.read(content, encoding, header, rows)
    return json_file.read(content, encoding, rows)


def _read_parquet(file: pa.NativeFile, threads: int, rows: Rows) -> Iterator[None]:
    from . import parquet_file

    return parquet_file.read(file, threads, rows)
