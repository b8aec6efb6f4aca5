"""JSON text to records: documents one after another, in an array, or with a program's own output between them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import TOO_DEEP
from ..values import Record
from .json_outline import has_run_out
from .records import Records

# A console span after text that did not end its line, or a record after the NULs that a crash or rotation leaves.
OPENS_MID_LINE = r'\{\r?\n {4}"name"|\{(?<=\x00\{)'
_NEXT_RECORD = re.compile(rf"(?<=\n)[ \t]{{0,8}}\[*\{{|{OPENS_MID_LINE}")
# Top-level arrays are read an item at a time, so that a bad item does not cost the others.
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff\x1e]*")
# Each syntax error costs a pass over its segment, so this keeps the time linear.
_MAX_ERRORS_PER_SEGMENT = 100
_DECODER = json.JSONDecoder()
# In text that is spelled backwards, a bracket or a whole string. A quote is escaped if an odd number of `\` follow it.
_BACKWARDS_TOKEN = re.compile(r'[\[\]{}]|"(?:[^"]++|"(?=\\(?:\\\\)*+(?!\\)))*+"?')
_OPENS_A_MESSAGE = re.compile(r'\{\s*"(role|content)"\s*:')
_FIRST_KEY = re.compile(r'\[*\{\s*("[^"]*")')


class Item(NamedTuple):
    """A record, a broken one with its error, or other text with neither."""

    start: int
    end: int
    record: Record | None = None
    error: Exception | None = None


def items(text: str) -> Iterator[Item]:
    end = errors = 0
    while (start := _skip_punctuation(text, end)) < len(text):
        if text[start] != "{":
            end = _next_record(text, start)
            yield Item(start, end)
            continue
        try:
            if (bracket := text.rfind("[", end, start)) >= 0 and _OPENS_A_MESSAGE.match(text, start):
                own_start, start = start, bracket
                messages, end = _DECODER.raw_decode(text, start)
                if _is_conversation(messages):
                    yield Item(start, end, {"messages": messages})
                    continue
                start = own_start
            record, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            errors += 1
            end = _next_sibling(text, start) if errors < _MAX_ERRORS_PER_SEGMENT else len(text)
            yield Item(start, end, error=error)
        else:
            yield Item(start, end, record)


def _is_conversation(items: list[Any]) -> bool:
    """A list of chat messages is one record, since they mean nothing apart. Labels may have a `role` too."""
    return all(isinstance(item, dict) and item.keys().isdisjoint(("trace_id", "task_id")) for item in items) and any(
        item.get("role") in ("user", "assistant") for item in items
    )


def _skip_punctuation(text: str, start: int) -> int:
    match = _BETWEEN_RECORDS.match(text, start)
    return match.end() if match else start


def _next_record(text: str, start: int) -> int:
    match = _NEXT_RECORD.search(text, start + 1)
    return match.start() if match else len(text)


def _next_sibling(text: str, start: int) -> int:
    """After a syntax error, the next object or array of objects that opens a line at the same indentation."""
    before = text[text.rfind("\n", 0, start) + 1 : start]
    indent = len(before) if before.isspace() and len(before) < 100 else 0
    match = re.compile(rf"\n[ \t]{{{indent}}}\[*\{{|{OPENS_MID_LINE}").search(text, start + 1)
    return match.start() if match else len(text)


def is_cut_off(text: str, item: Item) -> bool:
    """Whether more text could make it whole."""
    if item.error is None or text.find("\n{", item.start) >= 0:
        return False
    is_one_finished_line = text.find("\n", item.start) == len(text) - 1 and text[item.start :].strip() != "{"
    return has_run_out(text, item.error) and not is_one_finished_line


def restart(text: str, item: Item, records: Records) -> int | None:
    """In a broken item, the start of a whole record that ends its line, as when a writer is killed and starts again."""
    line = text[item.start : item.end].partition("\n")[0].rstrip()
    if not (start := _start_of_last_value(line)):
        return None
    found = list(items(line[start:]))
    if not found or not all(one.record is not None for one in found):
        return None
    # After `:`, `[` or `,` it parses as a value of the broken record, and may really be one, such as a request's span.
    may_be_nested = line[:start].rstrip().endswith((":", "[", ",")) and not (
        isinstance(item.error, json.JSONDecodeError) and start <= item.error.pos - item.start < len(line)
    )
    is_like_others = _first_key(line, start) == _first_key(line, 0) or records.is_like_earlier(found[0].record or {})
    return item.start + start if is_like_others or not may_be_nested else None


def _start_of_last_value(line: str) -> int | None:
    """Found from the end, since what lies before it may stop anywhere, even inside a string."""
    if not line.endswith(("}", "]")):
        return None
    depth = 0
    for token in _BACKWARDS_TOKEN.finditer(line[::-1]):
        depth += (token[0] in ("}", "]")) - (token[0] in ("{", "["))
        if depth == 0:
            return len(line) - token.end()
    return None


def _first_key(line: str, start: int) -> str | None:
    match = _FIRST_KEY.match(line, start)
    return match[1] if match else None


def reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting').lower()}"
    if isinstance(error, RecursionError):
        return TOO_DEEP
    return "a number has too many digits"
