"""One spelling for each enum and attribute value, so that every format gives the same rows."""

import base64
import json
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import Any

from . import limits
from .errors import BadRecord

Record = dict[str, Any]

INT64 = range(-(2**63), 2**63)
SPAN_KINDS = {"unspecified": 0, "internal": 1, "server": 2, "client": 3, "producer": 4, "consumer": 5}
STATUS_CODES = {"unset": 0, "ok": 1, "error": 2}
STATUS_ERROR = 2

_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,40}(\.\d{0,40})?([eE]\+?\d{1,2})?", re.ASCII)
_ENUM_PREFIX = re.compile(r"^(span_?kind|status_?code)[._]")
_HOLDERS = {dict, list, tuple}
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":"))


class PromptText(str):
    """A value that may be a prompt, under a key that no convention knows. Staging keeps it out of `spans`."""


def first(record: Mapping[str, Any], *keys: str) -> Any:
    """The value of the first key that has one. Tables write an absent value as empty text."""
    for key in keys:
        value = record.get(key)
        if value is not None and value != "":
            return value
    return None


def inside(value: Any, *path: str | int) -> Any:
    """What lies at this path of keys and indexes in a value of any shape, or None."""
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and len(value) > step else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def text(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else typed_text(value)[1]
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            # A prompt cut through an emoji leaves half a surrogate pair, which UTF-8 cannot hold.
            return _SURROGATE.sub("\ufffd", value)
    return value


def integer(value: Any, what: str) -> int:
    """A 64-bit integer from a number or its text; 0 when absent."""
    if value is None or value == "":
        return 0
    if type(value) is not int:
        spelled = str(value).strip()
        if not _WHOLE_NUMBER.fullmatch(spelled) or (exact := Decimal(spelled)) != int(exact):
            raise BadRecord(f"{what} is not a whole number")
        value = int(exact)
    if value not in INT64:
        raise BadRecord(f"{what} does not fit in 64 bits")
    return int(value)


def span_kind(value: Any) -> int:
    return _enum(value, SPAN_KINDS, "the span kind")


def status_code(value: Any) -> int:
    return _enum(value, STATUS_CODES, "the status code")


@lru_cache(maxsize=256)
def enum_name(value: str) -> str:
    """`SPAN_KIND_CLIENT`, `SpanKind.CLIENT` and `Client` are all `client`."""
    return _ENUM_PREFIX.sub("", value.strip().lower())


def _enum(value: Any, numbers: dict[str, int], what: str) -> int:
    if isinstance(value, str) and (name := enum_name(value)) in numbers:
        return numbers[name]
    try:
        number = integer(value, what)
    except BadRecord:
        number = -1
    if not 0 <= number <= 127:
        raise BadRecord(f"{what} is not one of OpenTelemetry's")
    return number


def typed_texts(attributes: Record) -> tuple[list[tuple[str, str]], str]:
    """Each key with its value's text, and their type letters. Plain ASCII, as most of it is, needs no call."""
    texts, letters = {}, {}
    for key, value in attributes.items():
        name = key if type(key) is str and key.isascii() else text(key)
        letters[name], texts[name] = ("s", value) if type(value) is str and value.isascii() else typed_text(value)
    return list(texts.items()), "".join(letters.values())


def typed_text(value: Any) -> tuple[str, str]:
    """An attribute's type letter and text, as `SPANS` describes them."""
    if isinstance(value, str):
        return "t" if isinstance(value, PromptText) else "s", text(value)
    if isinstance(value, bool):
        return "b", "true" if value else "false"
    if isinstance(value, int):
        return "i", str(value)
    if isinstance(value, float):
        return "d", json.dumps(value)
    if isinstance(value, list | tuple | dict):
        return "j", json_text(value)
    if isinstance(value, bytes):
        return "y", base64.b64encode(value).decode()
    if isinstance(value, Decimal):
        return typed_text(int(value) if value == int(value) else float(value))
    return ("n", "") if value is None else ("s", str(value))


def json_text(value: Any) -> str:
    """Compact, strictly valid JSON."""
    try:
        spelled = _ENCODER.encode(value)
    except (TypeError, ValueError):
        spelled = _ENCODER.encode(_jsonable(value))
    if len(spelled) > 2 * limits.MAX_NESTING:
        _check_nesting(value)
    return text(spelled)


def json_object(attributes: Mapping[str, Any] | None) -> str | None:
    return json_text(attributes) if attributes else None


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(limits.MAX_NESTING + 1):
        holders = [item.values() if type(item) is dict else item for item in level if type(item) in _HOLDERS]
        if not (level := list(chain.from_iterable(holders))):
            return
    if any(type(item) in _HOLDERS for item in level):
        raise RecursionError


def _jsonable(value: Any) -> Any:
    """With what JSON cannot hold, such as NaN and bytes, as text."""
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, dict):
        return {text(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    return float(value) if isinstance(value, Decimal) else typed_text(value)[1]


def whole_if_possible(value: Any) -> Any:
    """pandas holds whole numbers as floats in a column that has gaps."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
