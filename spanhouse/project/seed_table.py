"""A project's seed as a table of text, however a person or a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass

from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.ingest import vocabulary
from spanhouse.project.files import ProjectFile

_DELIMITERS = ",;\t|"
_QUOTED = re.compile(r'"[^"]*"')
_SAMPLE_CHARS = 100_000
_END = "end of the seed"

# The number of its first line, and its cells.
_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class SeedTable:
    label: str
    delimiter: str
    # The line of each row.
    lines: list[int]
    columns: dict[str, list[str]]


def read_table(file: ProjectFile, known_columns: Collection[str]) -> SeedTable:
    """`known_columns` are those of the built-in seed that it replaces or adds to."""
    delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(file.text, delimiter))
    rows = _rows(file, delimiter)
    if not known_columns and sum(len(cells) > 1 for _, cells in rows) * 2 < len(rows) and len(rows[0][1]) == 1:
        # It has one column, and a few of its cells hold a delimiter.
        rows = _rows(file, "\0")
    if not (rows := _from_header(rows, known_columns)):
        raise WarehouseError(f"{file.label} is empty. A seed needs a header.")
    (header_line, header), *body = rows
    body = [(line, cells) for line, cells in body if cells != header]
    for line, cells in body:
        _check_row(f"{file.label}:{line}", cells, len(header))
    if len(body) > 1 and body[-1][1][0].lower() in vocabulary.TOTALS:
        raise WarehouseError(f"{file.label}:{body[-1][0]}: the last row looks like a total. Delete it, or move it up.")
    names = _names(f"{file.label}:{header_line}", header, known_columns)
    columns = {name: [cells[at] if at < len(cells) else "" for _, cells in body] for at, name in names.items()}
    return SeedTable(file.label, delimiter, [line for line, _ in body], columns)


def _rows(file: ProjectFile, delimiter: str) -> list[_Row]:
    """Those that are not blank, less the empty cells at their ends."""
    # The last line is lost only to a quotation mark that is never closed.
    reader = csv.reader(io.StringIO(f"{file.text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for raw in reader:
            cells = [vocabulary.tidy(cell) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("```"):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise WarehouseError(f"{file.label}:{line}: {error}. Check its quotation marks.") from None
    if rows[-1][1] != [_END]:
        raise WarehouseError(f"{file.label}:{rows[-1][0]}: a quotation mark is never closed. Close or remove it.")
    return rows[:-1]


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first lines a delimiter splits, and how often."""
    lines = _QUOTED.sub("", text[:_SAMPLE_CHARS]).splitlines()
    return sum(delimiter in line for line in lines), sum(line.count(delimiter) for line in lines)


def _from_header(rows: list[_Row], known_columns: Collection[str]) -> list[_Row]:
    """A title may come first."""
    has_known = (at for at, (_, cells) in enumerate(rows) if set(map(vocabulary.column_name, cells)) & {*known_columns})
    has_several = (at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1)
    return rows[next(has_known, next(has_several, 0)) :]


def _check_row(place: str, cells: list[str], width: int) -> None:
    if len(cells) > width:
        raise WarehouseError(
            f"{place}: the row has {len(cells)} cells and the header {width}. Put quotation marks round a cell that "
            'holds a comma, as in "2,5".'
        )


def _names(place: str, header: list[str], known_columns: Collection[str]) -> dict[int, str]:
    names: dict[int, str] = {}
    for at, cell in enumerate(header):
        name = vocabulary.column_name(cell)
        name = name if name in known_columns else cell or f"column{at}"
        if name.lower() in map(str.lower, names.values()):
            raise WarehouseError(f"{place}: two columns are named '{name}'. Rename or remove one.")
        names[at] = name
    absent = [column for column in known_columns if column not in names.values()]
    for name in names.values():
        if name not in known_columns and (suggestion := did_you_mean(vocabulary.column_name(name), absent)):
            raise WarehouseError(f"{place}: the column '{name}' would not be read.{suggestion}")
    return names
