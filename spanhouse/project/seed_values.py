"""The type of each column of a seed, and its cells as SQL casts them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from spanhouse.errors import WarehouseError
from spanhouse.ingest import vocabulary
from spanhouse.project.seed_table import SeedTable

# What a cell may mean, by the convention under which it does. Most cells have one reading, under every convention.
_Readings = dict[str, str]

_BOOLEANS = {"true": "true", "yes": "true", "false": "false", "no": "false"}
# Only where the column is known to be boolean, as these could be numbers or codes.
_SHORT_BOOLEANS = {"1": "true", "t": "true", "y": "true", "0": "false", "f": "false", "n": "false"}
# A leading zero marks a code, and not a number.
_INTEGER = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(?P<zone>Z|[+-]\d\d:?(\d\d)?)?)?")
_DATE_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y")
_REMEDIES = {
    "double": "Write numbers with no thousands separator, and with a decimal point in a file that commas separate.",
    "date": "Write dates as 2026-03-31.",
}


def _boolean(cell: str, words: dict[str, str]) -> _Readings:
    return {"": words[cell.lower()]} if cell.lower() in words else {}


def _integer(cell: str) -> _Readings:
    return {"": cell} if _INTEGER.fullmatch(cell) else {}


def _number(cell: str) -> _Readings:
    readings = {}
    cell = cell.replace("\u2212", "-")
    for point, groups in ((".", r"[,'\s]"), (",", r"[.'\s]")):
        # Several groups with no fraction are more likely an address or a list.
        whole = rf"0|[1-9]\d{{0,17}}|[1-9]\d{{0,2}}({groups}\d{{3}}|({groups}\d{{3}})+(?=[{point}]))"
        if re.fullmatch(rf"[+-]?(({whole})([{point}]\d*)?|[{point}]\d+)([eE][+-]?\d{{1,2}})?", cell):
            readings[point] = re.sub(groups, "", cell).replace(",", ".")
    return readings


def _date(cell: str) -> _Readings:
    readings = {}
    for form in _DATE_FORMS:
        with suppress(ValueError):
            readings[form] = datetime.strptime(re.sub("[-/.,]", " ", cell), form).date().isoformat()
    return readings


def _timestamp(cell: str, may_have_zone: bool) -> _Readings:
    with suppress(ValueError):
        if (match := _ISO_TIME.fullmatch(cell)) and (may_have_zone or not match["zone"]):
            return {"": datetime.fromisoformat(cell).isoformat()}
    return {}


def _time_of_day(cell: str) -> _Readings:
    return {"": cell} if re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?", cell) else {}


# In the order in which they are tried.
_READERS: dict[str, Callable[[str], _Readings]] = {
    "boolean": partial(_boolean, words=_BOOLEANS),
    "bigint": _integer,
    "double": _number,
    "date": _date,
    "time": _time_of_day,
    "timestamp": partial(_timestamp, may_have_zone=False),
    "timestamptz": partial(_timestamp, may_have_zone=True),
}
_STATED_READERS = _READERS | {"boolean": partial(_boolean, words=_BOOLEANS | _SHORT_BOOLEANS)}
TYPES = (*_READERS, "varchar")


def typed_column(table: SeedTable, name: str, stated_type: str | None) -> tuple[str, list[str | None]]:
    cells = [None if cell in vocabulary.NULLS else cell for cell in table.columns[name]]
    filled = list(dict.fromkeys(cell for cell in cells if cell and cell.lower() not in vocabulary.TYPED_NULLS))
    fitting = (kind for kind, read in _READERS.items() if filled and all(map(read, filled)))
    kind = stated_type or next(fitting, "varchar")
    if kind == "varchar":
        return kind, cells
    readings = {cell: _STATED_READERS[kind](cell) for cell in filled}
    # The cells that have one reading show the column's convention. Failing that, only `;` hints at a decimal comma.
    shown = {next(iter(found)) for found in readings.values() if len(found) == 1}
    values = {}
    for cell, found in readings.items():
        likely = shown or ({"."} if "." in cell and table.delimiter != ";" else set())
        meanings = {found[convention] for convention in (found.keys() & likely or found)}
        if len(meanings) != 1:
            place = f"{table.label}:{table.lines[cells.index(cell)]}: {name} is '{cell[:40]}'"
            if meanings:
                raise WarehouseError(f"{place}, which could be {' or '.join(sorted(meanings))}. {_REMEDIES[kind]}")
            raise WarehouseError(f"{place}, which is not of the type {kind}. Correct it, or leave the cell empty.")
        [values[cell]] = meanings
    return kind, [values.get(cell or "") for cell in cells]
