"""CSV to records, from the first line that is a header we know."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .. import limits
from ..errors import UnreadableFile
from .compression import Content, record_too_large
from .declarations import RecordFormat
from .records import Records

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 20
_MAX_HEADER_BYTES = limits.MEGABYTE // 4
_CLICKHOUSE_NULL = "\\N"

# The default of 128 KB is smaller than a prompt.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_BYTES))


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    columns: list[str]
    format: RecordFormat
    is_spaced: bool


def find_header(head: bytes, encoding: str, records: Records) -> Header | None:
    lines = io.StringIO(head[:_MAX_HEADER_BYTES].decode(encoding, errors="replace"), newline=None)
    for number, line in zip(range(1, _MAX_TITLE_LINES + 2), lines, strict=False):
        # JSON, or a Markdown table that only mentions our columns.
        if line.lstrip().startswith(("{", "[{", "|")) or line.strip() == "[":
            return None
        for delimiter in _DELIMITERS:
            columns = [
                cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if sum(map(bool, columns)) > 1 and (format := records.table_format(columns)):
                return Header(number, delimiter, columns, format, is_spaced=f"{delimiter} " in line)
    return None


class _Lines:
    """Feeds `csv.reader`, and remembers the lines of the record being read."""

    def __init__(self, content: Content, encoding: str) -> None:
        self._text = io.TextIOWrapper(io.BufferedReader(content), encoding, errors="replace", newline="")
        self.count = 0
        self.has_ended = False
        self.start_record()

    def start_record(self) -> None:
        self.record = io.StringIO(newline="")
        self.first = self.count + 1

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(limits.MAX_RECORD_BYTES + 1):
            if self.record.tell() + len(line) > limits.MAX_RECORD_BYTES:
                raise record_too_large(f"line {self.first}")
            self.count += 1
            self.record.write(line)
            yield line
        self.has_ended = True


def read(content: Content, encoding: str, header: Header, records: Records) -> Iterator[None]:
    """Read the records, pausing wherever a batch may end."""
    if len(header.columns) > limits.MAX_CSV_COLUMNS:
        raise UnreadableFile(f"line {header.line}: more than {limits.MAX_CSV_COLUMNS:,} columns. Leave some out.")
    rows = records.rows
    rows.recognise(header.format.name)
    lines = _Lines(content, encoding)
    remaining = iter(lines)
    for _ in range(header.line):
        next(remaining, None)
    is_hand_made = header.format.is_hand_made
    reader = csv.reader(
        remaining, delimiter=header.delimiter, skipinitialspace=is_hand_made or header.is_spaced, strict=True
    )
    keys = _distinct(header.columns)
    while not lines.has_ended:
        lines.start_record()
        try:
            cells: list[str] | None = next(reader, [])
        except csv.Error:
            cells = None
        text, position = lines.record.getvalue(), f"line {lines.first}"
        rows.input_bytes += len(text)
        if is_hand_made:
            _check_hand_made_text(text, position, swallowed_rows=cells is None and lines.count > lines.first)
        if cells is None and lines.has_ended:
            rows.is_cut_off = True
        elif cells is None:
            rows.reject(position, "a quotation mark inside a quoted cell is not doubled", text)
        elif not "".join(cells).strip() or [cell.strip("\ufeff ") for cell in cells] == header.columns:
            continue
        elif not text.endswith(("\n", "\r")) and (content.is_cut_off or (len(cells) < len(keys) and not is_hand_made)):
            rows.is_cut_off = True
        else:
            _read_row(keys, cells, position, header.format, records)
        yield


def _distinct(columns: list[str]) -> list[str]:
    """Repeated names get trailing spaces, which a reader can trim before it checks that they agree."""
    repeats: Counter[str] = Counter()
    keys = []
    for column in columns:
        keys.append(column + " " * repeats[column])
        if column:
            repeats[column] += 1
    return keys


def _check_hand_made_text(text: str, position: str, swallowed_rows: bool) -> None:
    if "\ufffd" in text:
        raise UnreadableFile(f"{position}: the text is not UTF-8. Save the file as 'CSV UTF-8'.")
    if swallowed_rows:
        raise UnreadableFile(f"{position}: a quotation mark opens a cell and is never closed. Close or remove it.")


def _read_row(keys: list[str], cells: list[str], position: str, format: RecordFormat, records: Records) -> None:
    # People leave off empty cells at the end of a row; programs do not.
    if "".join(cells[len(keys) :]).strip() or (len(cells) < len(keys) and not format.is_hand_made):
        reason = f"the row has {len(cells)} cells and the header {len(keys)}: check its quoting"
        records.rows.reject(position, reason, cells)
        return
    record = {key: None if cell == _CLICKHOUSE_NULL else cell for key, cell in zip(keys, cells, strict=False)}
    if format.is_hand_made:
        # A short row may lack the very columns by which the header was known.
        records.read_as(format, record, position)
    else:
        records.read(record, position)
