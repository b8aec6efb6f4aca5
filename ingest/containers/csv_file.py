"""CSV to records, from the first line that is a header we know."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .. import limits
from ..errors import UnreadableFile
from .compression import Content, record_too_large
from .declarations import RecordFormat
from .records import Records
from .tables import MAX_TITLE_LINES, Table, header_format

_DELIMITERS = ",;\t|"
_MAX_HEADER_BYTES = limits.MEGABYTE // 4
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d+)$")
_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")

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
    for number, line in zip(range(1, MAX_TITLE_LINES + 2), lines, strict=False):
        # JSON, or a Markdown table that only mentions our columns.
        if line.lstrip().startswith(("{", "[{", "|")) or line.strip() == "[":
            return None
        for delimiter in _DELIMITERS:
            columns = [
                cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if format := header_format(columns, records):
                return Header(number, delimiter, columns, format, is_spaced=f"{delimiter} " in line)
    return None


class _Lines:
    """Feeds `csv.reader`, and remembers the lines of the record being read."""

    def __init__(self, content: Content, encoding: str) -> None:
        # Escaped, a bad byte can be told from a U+FFFD that the text really holds.
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        self._text = io.TextIOWrapper(io.BufferedReader(content), encoding, errors=errors, newline="")
        self.count = 0
        self.has_ended = False
        self.start_record()

    def start_record(self) -> None:
        self.record = io.StringIO(newline="")
        self.first = self.count + 1
        self.is_garbled = False

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(limits.MAX_RECORD_BYTES + 1):
            if self.record.tell() + len(line) > limits.MAX_RECORD_BYTES:
                raise record_too_large(f"line {self.first}")
            if not line.isascii() and _UNDECODED_BYTE.search(line):
                line, self.is_garbled = line.encode(errors="surrogateescape").decode(errors="replace"), True
            self.count += 1
            self.record.write(line)
            yield line
        self.has_ended = True


def read(content: Content, encoding: str, header: Header, records: Records) -> Iterator[None]:
    """Read the records, pausing wherever a batch may end."""
    table, rows = Table(header.columns, header.format, f"line {header.line}", records), records.rows
    lines = _Lines(content, encoding)
    remaining = iter(lines)
    for _ in range(header.line):
        lines.start_record()
        next(remaining, None)
    if lines.is_garbled:
        records.note_garbled(f"line {header.line}")
    is_hand_made = header.format.is_hand_made
    # A spreadsheet separates cells by `;` where the comma is the decimal mark. Labels read their own numbers.
    may_have_decimal_commas = header.delimiter == ";" and header.format.is_from_spreadsheets and not is_hand_made
    reader = csv.reader(
        remaining, delimiter=header.delimiter, skipinitialspace=is_hand_made or header.is_spaced, strict=True
    )
    while not lines.has_ended:
        lines.start_record()
        try:
            cells: list[str] | None = next(reader, [])
        except csv.Error:
            cells = None
        text, position = lines.record.getvalue(), f"line {lines.first}"
        rows.input_bytes += len(text)
        if is_hand_made and cells is None and lines.count > lines.first:
            raise UnreadableFile(f"{position}: a quotation mark opens a cell and is never closed. Close or remove it.")
        if cells is None and lines.has_ended:
            rows.is_cut_off = True
        elif cells is None:
            rows.reject(position, "a quotation mark inside a quoted cell is not doubled", text)
        elif table.is_filler(cells):
            continue
        elif not text.endswith(("\n", "\r")) and (content.is_cut_off or table.is_short(cells)):
            rows.is_cut_off = True
        elif may_have_decimal_commas and any(map(_POINT_OR_THOUSANDS.fullmatch, cells)):
            rows.reject(position, "a number such as 1.250 may have a thousands separator: save it unformatted", text)
        else:
            table.read([_DECIMAL_COMMA.sub(r"\1.\2", c) for c in cells] if may_have_decimal_commas else cells, position)
            if lines.is_garbled:
                records.note_garbled(position)
        yield
