"""A workbook to records: each visible sheet that has a header we know, with its cells as CSV would hold them."""

import warnings
import zlib
from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import openpyxl

from ..errors import NotAnExport, UnreadableFile
from ..values import whole_if_possible
from .records import Records
from .tables import MAX_TITLE_LINES, Table, header_format

# The sheet's name, the row's position, and its cells.
_Row = tuple[str, str, list[str]]

# The library has no error of its own for a damaged workbook.
_DAMAGE = (BadZipFile, zlib.error, ParseError, EOFError, LookupError, OSError, TypeError, ValueError)

# It warns of styles and extensions that it would lose on saving, and we only read.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def read(file: IO[bytes], records: Records) -> Iterator[None]:
    """Read the records, pausing wherever a batch may end."""
    for _, sheet in groupby(_rows(file), key=lambda row: row[0]):
        yield from _read_sheet(sheet, records)
    if records.rows.format is None:
        raise NotAnExport("no sheet has a column trace_id, or task_id and design")


def _read_sheet(sheet: Iterator[_Row], records: Records) -> Iterator[None]:
    for _, position, cells in islice(sheet, MAX_TITLE_LINES + 1):
        columns = [cell.strip() for cell in cells]
        if format := header_format(columns, records):
            table = Table(columns, format, position, records)
            break
    else:
        return
    for _, position, cells in sheet:
        # Unlike in CSV, a cell beside the table cannot have pushed the others along.
        cells = (cells + [""] * len(columns))[: len(columns)]
        records.rows.input_bytes += sum(map(len, cells))
        if not table.is_filler(cells):
            table.read(cells, position)
        yield


def _rows(file: IO[bytes]) -> Iterator[_Row]:
    try:
        sheets: list[Any] = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        for sheet in sheets:
            if sheet.sheet_state == "visible":
                # Some programs state a sheet's size wrongly.
                sheet.reset_dimensions()
                for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
                    texts = ["" if cell is None else str(whole_if_possible(cell)) for cell in cells]
                    yield sheet.title, f"sheet '{sheet.title}', row {number}", texts
    except _DAMAGE:
        raise UnreadableFile("the workbook is damaged. Save it again, or as 'CSV UTF-8'.") from None
