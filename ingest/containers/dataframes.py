"""The layouts in which pandas' `to_json` writes a whole table as one object."""

from ..values import Record


def dataframe_rows(document: Record) -> list[Record]:
    """Empty if the document is in no such layout."""
    first, names, rows = next(iter(document.values()), None), document.get("columns"), document.get("data")
    # With orient="split".
    if isinstance(names, list) and isinstance(rows, list):
        is_table = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return [dict(zip(map(str, names), row, strict=True)) for row in rows] if is_table else []
    # The default: each column is an object, and all have the same keys.
    if isinstance(first, dict) and len(document) > 1:
        is_table = all(isinstance(column, dict) and column.keys() == first.keys() for column in document.values())
        return [{name: column[key] for name, column in document.items()} for key in first] if is_table else []
    return []
