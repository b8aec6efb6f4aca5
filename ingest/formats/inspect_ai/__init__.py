"""Inspect AI's evaluation logs: one JSON document, or an `.eval` zip with a document for each sample."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...containers.declarations import RecordFormat, ZipFormat
from ...errors import BadRecord, UnreadableFile
from ...rows import Rows
from ...shapes import as_list, as_object
from ...values import Record
from .header import Evaluation, read_header
from .samples import read_sample

if TYPE_CHECKING:
    from ...containers.zip_file import Zip

# The two share their reader, and so their version.
_VERSION = 3
# An evaluation that is still running, or was killed, has only the second.
_HEADERS = ("header.json", "_journal/start.json")


def _is_log(record: Record) -> bool:
    spec = record.get("eval")
    return isinstance(spec, dict) and spec.keys() >= {"task", "model", "created"}


def _read_json(log: Record, position: str, rows: Rows) -> None:
    evaluation = read_header(log)
    for number, sample in enumerate(as_list(log.get("samples")), 1):
        with rows.guard(f"{position}, sample {number}", sample):
            read_sample(as_object(sample), evaluation, rows)


def _is_eval(names: list[str]) -> bool:
    header, start = _HEADERS
    return start in names or (header in names and any(name.startswith(("samples/", "summaries.")) for name in names))


def _read_eval(zipped: "Zip", rows: Rows) -> Iterator[None]:
    evaluation = _header_of(zipped)
    if any(name.endswith("/skeleton.json") for name in zipped.names):
        raise UnreadableFile("its samples are split into chunks. Build the log that it was converted from.")
    for name in zipped.names:
        if name.startswith("samples/") and name.endswith(".json"):
            data = zipped.read(name)
            rows.input_bytes += len(data)
            with rows.guard(name, data):
                read_sample(_document(data), evaluation, rows)
            yield


def _header_of(zipped: "Zip") -> Evaluation:
    name = next(name for name in _HEADERS if name in zipped.names)
    try:
        return read_header(_document(zipped.read(name)))
    except (BadRecord, RecursionError) as error:
        raise UnreadableFile(f"the Inspect log's {name} cannot be read ({error}). Copy the log again.") from None


def _document(data: bytes) -> Record:
    try:
        return as_object(json.loads(data))
    except ValueError:
        raise BadRecord("not valid JSON") from None


JSON = RecordFormat(
    name="Inspect JSON log",
    version=_VERSION,
    description="Inspect AI logs as JSON",
    telltales=('eval"',),
    matches=_is_log,
    read=_read_json,
    # `reductions` is not read, but grows with the samples.
    divisible_keys=("samples", "reductions"),
)
EVAL = ZipFormat(
    name="Inspect .eval log",
    version=_VERSION,
    description="Inspect AI .eval logs",
    matches=_is_eval,
    read=_read_eval,
)
