"""What `--no-text` keeps of a model call's JSON: the places that `json_aliases` lists, and who called which tool."""

import re
from functools import cache
from typing import Any

from spanhouse.pipeline.load.nested_keys import parsed
from spanhouse.record.plain import as_text
from spanhouse.record.stand_ins import is_name, stand_in, without_sentences
from spanhouse.seeds import seed_rows

Path = tuple[str, ...]

_ROLES = "system|developer|user|human|assistant|ai|model|tool|function|tool-call|tool-response"
_TOOL_PART = re.compile(r"function|([a-z]+_)*tool[_-][a-z_-]+|[a-z_]+_call(_output|_response)?|mcp_[a-z_]+")
# A member is kept as it is only if its value is one of these words.
_LABELS = {
    "role": re.compile(_ROLES),
    "type": re.compile(f"{_ROLES}|{_TOOL_PART.pattern}|message|(input_|output_)?text|reasoning|thinking"),
}
FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
FINISH_WORD = re.compile(
    r"(?i)interrupt|stop(_sequence)?|end_turn|length|max_tokens|tool[_-](calls?|use)|content[_-]filter(ed)?|refusal|safety"
)
_DETAILS = {
    **dict.fromkeys(("is_error", "builtin", "providerExecuted"), re.compile("true|false")),
    "status": re.compile("error"),
    **dict.fromkeys(FINISH_KEYS, FINISH_WORD),
}
_NAMES_AND_IDS = {"name", "toolName", "id", "call_id", "tool_call_id", "toolCallId", "tool_use_id", "toolUseId"}
_HOLD_TOOLS = {
    *("tool_calls", "function", "toolUse", "toolResult", "function_call", "function_response"),
    *("tools", "toolSpec", "function_declarations"),
}
_HOLD_MESSAGES = {"messages", "contents", "choices", "candidates", "message", "parts", "content", "input", "output"}
_HOLD_TEXT = _HOLD_MESSAGES | {"text", "thinking", "arguments", "args", "response", "result"}
# The same, where messages are spread over numbered attributes.
_FLATTENED_NAME = re.compile(
    r"\.(role|tool_call_id|tool_call\.(id|function\.name)|(tool_calls|functions)\.\d+\.(id|name))$"
)


def of_document(value: Any, document: str) -> Any:
    """`document` says what the JSON is, in the words of `json_aliases`: `request`, `response` and so on."""
    whole = parsed(value) if isinstance(value, str) else value
    messages = _outline(whole) if document in ("request", "response") else None
    paths = _paths(document)
    if document == "response":
        # A reply may be the model's own JSON, in which `model` could be a car's and `id` an invoice's.
        is_response = messages or _picked(whole, [path for path in paths if path[1:] or path[0] == "usage"])
        paths = paths + _paths("reply") if is_response else []
    facts = _picked(whole, paths) if isinstance(whole, dict) else None
    if facts is None:
        return stand_in(value) if messages is None else as_text(messages)
    return as_text(_merged(messages or {"messages": [stand_in(value)]}, facts))


def of_message_member(key: str, value: Any, is_from_tool: bool) -> Any:
    """An event or a log record that holds one message has each of its members as an attribute."""
    member = (parsed(value) or value) if isinstance(value, str) else value
    kept = (_outline({"role": "tool" if is_from_tool else "assistant", key: member}) or {}).get(key)
    if kept is None:
        return stand_in(value)
    return as_text(kept) if isinstance(value, str) else kept


def of_tool_definitions(value: Any) -> Any:
    """Only their names. It takes one definition or a list, in which each may be JSON of its own."""
    whole = parsed(as_text(value))
    if isinstance(whole, list):
        whole = [parsed(as_text(definition)) for definition in whole]
    names = _outline(whole, is_in_tool=True)
    return stand_in(value) if names is None else as_text(names)


def of_flattened(key: str, value: Any) -> Any:
    if key.endswith(".json_schema"):
        return of_tool_definitions(value)
    return without_sentences(value) if _FLATTENED_NAME.search(key) else stand_in(value)


def _outline(value: Any, is_in_tool: bool = False) -> Any:
    """Messages with a stand-in for each text, or None if there are none. Arguments and results are never entered."""
    if isinstance(value, list):
        items = [_outline(item, is_in_tool) for item in value]
        if not any(items):
            return None
        return [outline or {"content": stand_in(item)} for item, outline in zip(value, items, strict=True)]
    if not isinstance(value, dict):
        return None
    kept = _matching(value, _LABELS)
    is_tool = is_in_tool or bool(_TOOL_PART.fullmatch(kept.get("type", "")))
    for key, member in value.items():
        if key in _NAMES_AND_IDS and (is_tool or kept.get("role", kept.get("type")) == "tool"):
            kept[key] = member if isinstance(member, str) and is_name(member) else stand_in(member)
        is_entered = key in _HOLD_TOOLS or (key in _HOLD_MESSAGES and not is_tool)
        if is_entered and (inner := _outline(member, key in _HOLD_TOOLS)):
            kept[key] = inner
    if not kept:
        return None
    texts = {key: stand_in(member) for key, member in value.items() if key in _HOLD_TEXT and key not in kept}
    return kept | _matching(value, _DETAILS) | texts


def _matching(members: dict[str, Any], patterns: dict[str, re.Pattern[str]]) -> dict[str, Any]:
    return {
        key: member for key, member in members.items() if key in patterns and patterns[key].fullmatch(as_text(member))
    }


@cache
def _paths(document: str) -> list[Path]:
    """A path ends at a provider's `usage`, since staging reads more of its counts than the seed lists."""
    listed = [row["path"] for row in seed_rows("json_aliases") if row["document"] == document]
    return [tuple(re.findall(r"\w+", re.sub(r"(\.usage\w*).*", r"\1", path))) for path in listed]


def _picked(value: Any, paths: list[Path]) -> Any:
    """Only what lies at these paths, or None. They never go past the first item of a list."""
    if () in paths:
        return without_sentences(value)
    if isinstance(value, list):
        first = _picked(dict(zip("0", value, strict=False)), paths)
        return first and [first["0"]]
    if not isinstance(value, dict):
        return None
    heads = value.keys() & {path[0] for path in paths}
    found = {key: _picked(value[key], [path[1:] for path in paths if path[0] == key]) for key in sorted(heads)}
    return {key: member for key, member in found.items() if member is not None} or None


def _merged(outline: Any, facts: Any) -> Any:
    if isinstance(outline, dict) and isinstance(facts, dict):
        return outline | {key: _merged(outline.get(key), fact) for key, fact in facts.items()}
    return facts
