"""Writes rows as a table, Markdown, CSV, JSON or JSON Lines."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, TextIO

from spanhouse.escaping import escape_formula, escape_json, escape_markdown, printable
from spanhouse.wording import number_in_cell

Rows = Iterable[Sequence[Any]]


def to_json(value: Any) -> str:
    return escape_json(json.dumps(_plain(value), ensure_ascii=False))


def _plain(value: Any) -> Any:
    """A value from DuckDB as one that JSON can hold."""
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.hex()
    return value if value is None or isinstance(value, str | int) else str(value)


def _exact(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Decimal):
        digits = f"{value:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if type(value) is int:
        return str(value)
    plain = _plain(value)
    if plain is None:
        return ""
    return plain if isinstance(plain, str) else to_json(plain)


def _readable(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, float | Decimal):
        return number_in_cell(value)
    return _exact(value)


def _draw(columns: Sequence[str], rows: Rows, style: str, escape: Callable[[str], str]) -> str:
    # Imported here so that CSV and JSON do not wait for it.
    import tabulate

    # By default it makes every column two characters wider than its header.
    tabulate.MIN_PADDING = 0
    rows = list(rows)
    is_number = [any(type(row[at]) in (int, float, Decimal) for row in rows) for at in range(len(columns))]
    return tabulate.tabulate(
        [[escape(_readable(value)) for value in row] for row in rows],
        headers=[escape(name) for name in columns],
        tablefmt=style,
        colalign=["right" if is_right else "left" for is_right in is_number] if rows else None,
        disable_numparse=True,
        preserve_whitespace=True,
    )


def write_table(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    out.write(_draw(columns, rows, "simple", printable) + "\n")


def write_markdown(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    out.write(_draw(columns, rows, "pipe", escape_markdown) + "\n")


def write_csv(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    def cell(value: Any) -> str:
        text = printable(_exact(value), keep="\t\n")
        return escape_formula(text) if isinstance(value, str) else text

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def write_json(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    out.write("[")
    separator = "\n"
    for row in rows:
        out.write(separator + to_json(dict(zip(columns, row, strict=True))))
        separator = ",\n"
    out.write("\n]\n")


def write_json_lines(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    out.writelines(to_json(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def write_records(rows: Sequence[Mapping[str, Any]], out: TextIO) -> None:
    write_table(list(rows[0]) if rows else [], [list(row.values()) for row in rows], out)


WRITERS = {
    "table": write_table,
    "csv": write_csv,
    "json": write_json,
    "jsonl": write_json_lines,
    "markdown": write_markdown,
}
