"""From a file to batches: finds the container that it is, and has that hand its records to the formats."""

import codecs
import json
from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa

from .. import limits
from ..batches import take_batches
from ..errors import NotAnExport, UnreadableFile
from ..rows import Rows
from ..schema import Batch
from . import csv_file, json_file, zip_file
from .compression import Content, unpack
from .declarations import FileFormat, Format, ZipFormat
from .records import Records

_PARQUET_MAGIC = b"PAR1"


def read_file(file: pa.NativeFile, formats: Sequence[Format], threads: int) -> Iterator[Batch]:
    rows = Rows()
    for _ in _read(file, formats, threads, rows):
        if rows.is_full and rows.format:
            yield from take_batches(rows)
    if rows.format:
        yield from take_batches(rows)


def _read(file: pa.NativeFile, formats: Sequence[Format], threads: int, rows: Rows) -> Iterator[None]:
    """Fill `rows`, pausing wherever a batch may end."""
    magic = file.read(len(_PARQUET_MAGIC))
    if magic == _PARQUET_MAGIC:
        yield from _read_parquet(file, threads, Records(formats, rows))
        return
    if magic in zip_file.MAGIC:
        yield from _read_zip(zip_file.Zip(file, file.size()), formats, rows)
        return
    file.seek(0)
    content = unpack(file.read)
    if len(content.head) < limits.HEAD_BYTES and not content.head.removeprefix(codecs.BOM_UTF8).strip():
        return
    yield from _read_content(content, formats, threads, rows)
    if rows.format is None:
        raise NotAnExport
    rows.is_cut_off |= content.is_cut_off


def _read_content(content: Content, formats: Sequence[Format], threads: int, rows: Rows) -> Iterator[None]:
    records = Records(formats, rows)
    if content.head.startswith(_PARQUET_MAGIC):
        # Parquet is read from its end, so a compressed one has to be held whole.
        data = content.read(limits.MAX_RECORD_BYTES + 1)
        if len(data) > limits.MAX_RECORD_BYTES:
            raise UnreadableFile("it is a large Parquet file inside a compressed one. Unpack it first.")
        return _read_parquet(pa.BufferReader(data), threads, records)
    for format in formats:
        if isinstance(format, FileFormat) and format.matches(content.head):
            rows.recognise(format.name)
            return format.read(content, rows, partial(json_file.read_documents, records=records))
    # Rotation by truncation leaves NULs at the start, which would pass for UTF-32.
    encoding = json.detect_encoding(content.head.lstrip(b"\0"))
    if header := csv_file.find_header(content.head, encoding, records):
        return csv_file.read(content, encoding, header, records)
    return json_file.read(content, encoding, records)


def _read_zip(zipped: zip_file.Zip, formats: Sequence[Format], rows: Rows) -> Iterator[None]:
    for format in formats:
        if isinstance(format, ZipFormat) and format.matches(zipped.names):
            rows.recognise(format.name)
            return format.read(zipped, rows)
    raise NotAnExport


def _read_parquet(file: pa.NativeFile, threads: int, records: Records) -> Iterator[None]:
    from . import parquet_file

    return parquet_file.read(file, threads, records)
