"""Rows of text under a header to records, whether they came from CSV or from a sheet."""

from collections import Counter

from .. import limits
from ..errors import UnreadableFile
from .declarations import RecordFormat
from .records import Records

MAX_TITLE_LINES = 20
_CLICKHOUSE_NULL = "\\N"


def header_format(columns: list[str], records: Records) -> RecordFormat | None:
    return records.table_format(columns) if sum(map(bool, columns)) > 1 else None


class Table:
    def __init__(self, columns: list[str], format: RecordFormat, position: str, records: Records) -> None:
        if len(columns) > limits.MAX_CSV_COLUMNS:
            raise UnreadableFile(f"{position}: more than {limits.MAX_CSV_COLUMNS:,} columns. Leave some out.")
        self._columns, self._keys, self._format, self._records = columns, _distinct(columns), format, records
        records.rows.recognise(format.name)

    def is_filler(self, cells: list[str]) -> bool:
        """A blank row, or the header again."""
        return not "".join(cells).strip() or [cell.strip("\ufeff ") for cell in cells] == self._columns

    def is_short(self, cells: list[str]) -> bool:
        # People leave off empty cells at the end of a row; programs do not.
        return len(cells) < len(self._keys) and not self._format.is_hand_made

    def read(self, cells: list[str], position: str) -> None:
        if "".join(cells[len(self._keys) :]).strip() or self.is_short(cells):
            reason = f"the row has {len(cells)} cells and the header {len(self._keys)}: check its quoting"
            self._records.rows.reject(position, reason, cells)
            return
        pairs = zip(self._keys, cells, strict=False)
        record = {key: None if cell == _CLICKHOUSE_NULL else cell for key, cell in pairs}
        if self._format.is_hand_made:
            # A short row may lack the very columns by which the header was known.
            self._records.read_as(self._format, record, position)
        else:
            self._records.read(record, position)


def _distinct(columns: list[str]) -> list[str]:
    """Repeated names get trailing spaces, which a reader can trim before it checks that they agree."""
    repeats: Counter[str] = Counter()
    keys = []
    for column in columns:
        keys.append(column + " " * repeats[column])
        if column:
            repeats[column] += 1
    return keys
