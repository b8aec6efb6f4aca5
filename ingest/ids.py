"""One spelling for each trace id and span id, wherever it is written: in an export, a label file or a command."""

import base64
import re
from decimal import Decimal
from typing import Any

from .errors import BadRecord
from .values import text

_HEX = re.compile(r"(0x|tr-)?([0-9a-f]+)")
_AS_STORED = re.compile(r"0*[1-9a-f][0-9a-f]*")
_INTEGER = re.compile(r"-?[0-9]{1,40}")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_BASE64_ID = re.compile(r"[\w+/-]{22}==|[\w+/-]{11}=", re.ASCII)
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
# Without its leading zeros, only one random 64-bit id in a million is shorter than this.
_MIN_RANDOM_DIGITS = 12
_HIGH_HALF_OF_64_BITS = "0" * 16


def trace_id(value: Any) -> str | None:
    return _normal_id(value, 32)


def span_id(value: Any) -> str | None:
    return _normal_id(value, 16)


def check_not_rounded(value: Any) -> None:
    if isinstance(value, str) and _ROUNDED.fullmatch(value.strip()):
        raise BadRecord("an id was rounded to a number by a spreadsheet: format its column as text")


def with_leading_zeros(value: Any, digits: int) -> Any:
    """An id from a writer that drops its leading zeros, as older releases of Jaeger do."""
    return value.zfill(digits) if isinstance(value, str) and value.isalnum() else value


def typed_trace_ids(typed: str) -> list[str]:
    """Each id that a trace may be stored under, if its export spelled the id as it is typed here.

    Typed text does not show whether it was a number: `255` is stored as `255` from CSV, and as `00...ff` from JSON.
    """
    typed = typed.strip()
    readings: list[str | int] = [typed]
    is_number = bool(_INTEGER.fullmatch(typed))
    if is_number:
        readings.append(int(typed))
    # A short number is not tried as hex: where traces are numbered, `10` would also name trace 16.
    if not is_number or len(typed) >= _MIN_RANDOM_DIGITS:
        readings.append(with_leading_zeros(typed, 32))
    return list(dict.fromkeys(filter(None, map(trace_id, readings))))


def typed_trace_id_starts(typed: str) -> list[str]:
    """How a stored trace id may begin, if its export's spelling of it begins as typed."""
    typed = typed.strip()
    if not (match := _HEX.fullmatch(typed.lower().replace("tr-", "0x", 1).replace("-", ""))):
        return [typed]
    return [typed, match[2], _HIGH_HALF_OF_64_BITS + match[2]]


def _normal_id(value: Any, digits: int) -> str | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and len(value) == digits and _AS_STORED.fullmatch(value):
        return value
    if isinstance(value, bytes):
        is_raw = len(value) == digits // 2
        spelled = value.hex() if is_raw else _id_from_text(_decoded(value), digits)
    elif isinstance(value, int | Decimal) and not isinstance(value, bool):
        # Languages without unsigned integers write the upper half of the range as negative.
        spelled = f"{int(value) + (16**digits if value < 0 else 0):0{digits}x}"
    elif isinstance(value, str):
        spelled = _id_from_text(value.strip(), digits)
    else:
        raise BadRecord("an id is neither text nor a whole number")
    # OpenTelemetry reserves the id of all zeros for "none".
    if not spelled.strip("0"):
        return None
    # A 64-bit trace id is the low half of a 128-bit one.
    return spelled.zfill(digits) if 16 <= len(spelled) < digits and _HEX.fullmatch(spelled) else spelled


def _decoded(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        raise BadRecord("an id in bytes is neither text nor of the right length") from None


def _id_from_text(value: str, digits: int) -> str:
    lower = value.lower()
    if match := _HEX.fullmatch(lower):
        prefix, body = match.groups()
        if prefix == "0x":
            return body.zfill(digits)
        # Too long for hex, so it is the id in decimal, which takes up to a quarter more digits.
        if not prefix and body.isdigit() and digits < len(body) <= digits * 1.25 and body[0] != "0":
            return f"{int(body):0{digits}x}"
        return body if len(body) >= 16 else value
    if _UUID.fullmatch(lower):
        return lower.replace("-", "")
    if _BASE64_ID.fullmatch(value):
        return base64.urlsafe_b64decode(value).hex()
    return text(value)
