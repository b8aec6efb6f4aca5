"""Nested values that a table holds as text: JSON, or the Python spelling that pandas and ClickHouse write."""

import json
import re
from datetime import datetime
from typing import Any

from .errors import BadRecord
from .shapes import as_list, as_object, as_objects
from .values import Record

# Closing quotes are optional so that an unclosed string is scanned once, not once for each quote in it.
_PYTHON_TOKEN = re.compile(
    r"""'(?P<single>(?:[^'\\]++|\\.)*+)'?
      | "(?P<double>(?:[^"\\]++|\\.)*+)"?
      | datetime\.datetime\((?P<moment>\d{1,4}(?:,\ \d{1,6}){2,6})(?:,\ tzinfo=datetime\.timezone\.utc)?\)
      | (?P<word>\b(?:True|False|None|NULL|nan|inf)\b|array\(|,\s{1,200}dtype=\w+\)|[()]|\}\s{1,200}\{)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""\\([\\'"bfnrt0xuU])?""")
_JSON_WORDS = {"True": "true", "False": "false", "None": "null", "NULL": "null", "nan": "NaN", "inf": "Infinity"}
_JSON_WORDS |= {"(": "[", ")": "]"}


def nested(cell: Any) -> Any:
    """The list or object in a cell that should hold one; None for an empty cell."""
    if not isinstance(cell, str):
        return cell
    if not cell.strip():
        return None
    try:
        return json.loads(cell, strict=False)
    except ValueError:
        pass
    try:
        return json.loads(_PYTHON_TOKEN.sub(_as_json, cell))
    except ValueError:
        raise BadRecord("a cell that should hold a list or an object holds neither") from None


def nested_object(cell: Any) -> Record:
    return as_object(nested(cell) or {})


def nested_list(cell: Any) -> list[Any]:
    return as_list(nested(cell) or [])


def nested_objects(cell: Any) -> list[Record]:
    return as_objects(nested_list(cell))


def decoded(value: Any) -> Any:
    """The value of JSON text. Anything else is returned as it is."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _as_json(token: re.Match[str]) -> str:
    if token["moment"]:
        year, month, day, hour, minute, second, microsecond = [*map(int, token["moment"].split(",")), 0, 0, 0, 0][:7]
        return json.dumps(datetime(year, month, day, hour, minute, second, microsecond).isoformat())
    if word := token["word"]:
        # numpy wraps its arrays in a call, and prints the outermost with no commas.
        return "},{" if word.startswith("}") else _JSON_WORDS.get(word, "")
    spelled = token["single"] or token["double"] or ""
    # A backslash that starts no escape stands for itself.
    spelled = _ESCAPE.sub(lambda escape: escape[0] if escape[1] else "\\\\", spelled)
    return json.dumps(spelled.encode("latin-1", "backslashreplace").decode("unicode_escape"))
