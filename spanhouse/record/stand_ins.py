"""What `--no-text` writes in place of a text, and how it tells a name from a sentence."""

import hashlib
import os
import re
from typing import Any

from spanhouse.ingest import vocabulary
from spanhouse.pipeline.load.nested_keys import parsed
from spanhouse.record.plain import as_text

# It is never written down, so a digest does not help to guess a short text.
_DIGEST_KEY = os.urandom(32)
_MOST_WORDS_IN_A_NAME = 5
_LONGEST_NAME = 120
_LONGEST_SUMMARY = 2000
# In scripts that put no space between words, each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_NAME = re.compile(r"[\w ./:()\[\]{}<>&#*+$|-]*(?<!\.)")

# The fixed phrases by which staging knows a pause, a hand-off or a guardrail. They are a framework's, not a user's.
_OPENINGS = re.compile(r"[\w.]*[A-Z]\w*(Error|Exception|Interrupt)\b|[(\[]Interrupt\(|(Parent)?Command\(")
_PHRASES = re.compile(
    r'"__interrupt__"|This tool call requires confirmation|"finish_reason":\s*"interrupt"'
    r'|"type":\s*"(?:tool|mcp)[_-]approval[_-]request"|subagent_type'
    r"""|Guardrail tripwire triggered\W+guardrail\W+[\w -]{1,60}['"]"""
)
_FAILURE = re.compile(r"\s*((Error|ERROR)(?![sS])|An error occurred while running the tool)")
_DECLINED = re.compile(vocabulary.DECLINED)
# Where LangChain, OpenLLMetry and MCP put a tool's result, and the keys that show such a wrapping.
_WRAPPED_RESULTS = ("output", "outputs", "data", "kwargs", "content", "value")
_MARKS_OF_WRAPPING = {"kwargs", "tool_call_id", "isError"}


def stand_in(value: Any) -> Any:
    """Texts that differed still differ. The ending makes staging take it as not captured, even joined to others."""
    if value is None or value == "":
        return value
    text = as_text(value)
    digest = hashlib.blake2b(text.encode(errors="replace"), key=_DIGEST_KEY, digest_size=6).hexdigest()
    signs = sorted(set(_PHRASES.findall(text)))
    if _is_declined(value):
        signs.insert(0, "Tool call declined")
    elif _is_failure(value):
        signs.insert(0, "Error")
    elif opening := _OPENINGS.match(text[:_LONGEST_NAME]):
        signs.insert(0, opening[0])
    return " ".join([*signs, f"[text {digest}][truncated]"])


def error_stand_in(message: Any) -> Any:
    """It also keeps the word for the kind of error, which staging would have read from the message."""
    summary = as_text(message).partition("Traceback (most recent")[0][:_LONGEST_SUMMARY].lower()
    kind = next((kind for kind, pattern in vocabulary.ERROR_KINDS.items() if re.search(pattern, summary)), None)
    return stand_in(message).replace("[text ", f"[{kind}] [text ") if kind else stand_in(message)


def is_name(text: str) -> bool:
    """`Refund Agent` and `POST /tickets` are names. `Where is my order?` and `find(city="Oslo")` are not."""
    return (
        len(text) <= _LONGEST_NAME and bool(_NAME.fullmatch(text)) and len(_WORD.findall(text)) <= _MOST_WORDS_IN_A_NAME
    )


def without_sentences(value: Any) -> Any:
    """A value that is meant to be a name, an id or a count, or JSON of those. A program may have put more there."""
    if isinstance(value, list):
        return [without_sentences(item) for item in value]
    if isinstance(value, dict):
        return {key: without_sentences(member) for key, member in value.items() if is_name(key)}
    if not isinstance(value, str):
        return stand_in(value) if isinstance(value, bytes) else value
    if isinstance(inner := parsed(value), list | dict):
        kept = without_sentences(inner)
        return value if kept == inner else as_text(kept)
    is_python_dict_of_counts = re.fullmatch(r"\{('\w+': \d+(, )?)*\}", value)
    return value if len(_WORD.findall(value)) == 1 or is_name(value) or is_python_dict_of_counts else stand_in(value)


def _is_declined(result: Any) -> bool:
    if isinstance(result, str):
        inner = parsed(result)
        return bool(_DECLINED.match(result)) or (isinstance(inner, dict | list) and _is_declined(inner))
    if isinstance(result, list):
        return any(_is_declined(part.get("text")) for part in result[:1] if isinstance(part, dict))
    return isinstance(result, dict) and any(_is_declined(result.get(key)) for key in ("error", *_WRAPPED_RESULTS))


def _is_failure(result: Any) -> bool:
    """Whether a tool returned its failure, as the macro `is_error_result` would find."""
    if isinstance(result, str):
        inner = parsed(result)
        return bool(_FAILURE.match(result)) if inner is None else _is_failure(inner)
    if isinstance(result, list):
        return any(_is_failure(part.get("text")) for part in result[:1] if isinstance(part, dict))
    if not isinstance(result, dict):
        return False
    is_wrapped = result.get("type") in ("tool", "text", "json") or not _MARKS_OF_WRAPPING.isdisjoint(result)
    return (
        as_text(result.get("error")).lower() not in ("", "none", "null", "false", "0", "[]", "{}")
        or result.get("isError", result.get("is_error")) in (True, "true")
        or as_text(result.get("status")).lower() == "error"
        or result.get("type") in ("error-text", "error-json")
        or (is_wrapped and any(_is_failure(result.get(key)) for key in _WRAPPED_RESULTS))
    )
