"""Checks that a value has the shape that a reader needs. Each raises BadRecord, so that any other error is our own."""

from typing import Any

from .errors import BadRecord
from .values import Record


def required(record: Record, key: str) -> Any:
    if key not in record:
        raise BadRecord(f"the field {key} is missing")
    return record[key]


def as_object(value: Any) -> Record:
    if not isinstance(value, dict):
        raise BadRecord("a field that should be an object is not one")
    return value


def as_list(value: Any) -> list[Any]:
    """An absent list is an empty one."""
    if value is None:
        return []
    if not isinstance(value, list):
        raise BadRecord("a field that should be a list is not one")
    return value


def as_objects(value: Any) -> list[Record]:
    items = as_list(value)
    for item in items:
        if not isinstance(item, dict):
            raise BadRecord("a list that should hold objects holds something else")
    return items


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise BadRecord("a field that should be text is not")
    return value


def as_number(value: Any) -> float:
    """From a number or its text."""
    try:
        return float(value)
    except (OverflowError, TypeError, ValueError):
        raise BadRecord("a field that should be a number is not one") from None


def as_key(value: Any) -> Any:
    """A value by which something else is looked up, such as an id."""
    if isinstance(value, dict | list):
        raise BadRecord("a field that should be a single value is a list or an object")
    return value
