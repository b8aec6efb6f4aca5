"""The parts of a message in OpenTelemetry's form, from the content that OpenAI and Anthropic give it."""

from typing import Any

from ..shapes import as_object, as_objects
from ..values import Record, first, text

TOOL_CALL, TOOL_RESULT = "tool_call", "tool_call_response"
# Measured on the replies of a coding agent. Prose has nearer four.
_CHARS_PER_TOKEN = 3
_ROLES = {"developer": "system", "human": "user", "ai": "assistant", "model": "assistant"}
_MEDIA = ("image", "audio", "video", "file", "document")


def tool_call(call_id: Any, name: Any, arguments: Any) -> Record:
    return {"type": TOOL_CALL, "id": text(call_id), "name": text(name) or "(unnamed)", "arguments": arguments}


def tool_result(call_id: Any, content: Any, is_error: Any = False) -> list[Record]:
    """Its text, and then any images."""
    is_in_parts = isinstance(content, list) and all(isinstance(item, dict) and "type" in item for item in content)
    parts = parts_of(content if is_in_parts else text(content))
    result = {"type": TOOL_RESULT, "id": text(call_id), "response": text_of(parts)} | (
        {"is_error": True} if is_error else {}
    )
    return [result, *(part for part in parts if part["type"] == "blob")]


def reasoning(content: Any) -> list[Record]:
    """Reasoning that is hidden, or is a cipher, has no part."""
    return [part | {"type": "reasoning"} for part in parts_of(content) if part["type"] == "text"]


def role_and_parts(message: Record) -> tuple[str | None, list[Record]]:
    """Of a message of either provider, or an item of OpenAI's Responses API. No role, if it is neither."""
    role, kind = text(message.get("role")).lower(), text(message.get("type"))
    call_id = first(message, "tool_call_id", "call_id")
    if role in ("tool", "function") or kind.endswith("_output"):
        content = message.get("content", message.get("output", message.get("tools")))
        is_in_parts = isinstance(content, list) and any(_is_result(block) for block in content)
        return "tool", parts_of(content) if is_in_parts else tool_result(call_id, content, message.get("is_error"))
    if role:
        thoughts = reasoning(first(message, "reasoning_content", "reasoning"))
        calls = [*as_objects(message.get("tool_calls")), *filter(None, [message.get("function_call")])]
        return _ROLES.get(role, role), [*thoughts, *parts_of(message.get("content")), *map(_requested, calls)]
    if kind == "reasoning":
        return "assistant", reasoning(message.get("content") or message.get("summary"))
    if kind.endswith("_call"):
        name, arguments = (
            message.get("name") or kind.removesuffix("_call"),
            first(message, "arguments", "input", "action"),
        )
        # Only a call that the caller must answer has a `call_id`.
        ran_there = {} if call_id else {"type": "server_tool_call"}
        return "assistant", [tool_call(call_id or message.get("id"), name, arguments) | ran_there]
    return None, []


def _is_result(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") == "tool_result"


def _requested(call: Any) -> Record:
    function = as_object(first(as_object(call), "function", "custom") or call)
    return tool_call(call.get("id"), function.get("name"), first(function, "arguments", "input", "args"))


def parts_of(content: Any) -> list[Record]:
    """Of a text, or a list of blocks. A kind of block that is not known is kept as its JSON."""
    return [part for block in (content if isinstance(content, list) else [content]) for part in _of_block(block)]


def _of_block(block: Any) -> list[Record]:
    if not isinstance(block, dict):
        return [{"type": "text", "content": text(block)}] if text(block) else []
    kind = text(block.get("type"))
    if kind == "tool_use":
        return [tool_call(block.get("id"), block.get("name"), block.get("input"))]
    if kind == "tool_result":
        return tool_result(block.get("tool_use_id"), block.get("content"), block.get("is_error"))
    if kind.endswith("_tool_use"):  # The provider ran it.
        return [tool_call(block.get("id"), block.get("name"), block.get("input")) | {"type": "server_tool_call"}]
    if kind.endswith("_tool_result"):
        result = tool_result(block.get("tool_use_id"), text(block.get("content")))[0]
        return [result | {"type": "server_tool_call_response"}]
    if kind in ("thinking", "redacted_thinking", "reasoning"):
        return reasoning(first(block, "thinking", "text"))
    if any(medium in kind for medium in _MEDIA):
        return [{"type": "blob", "modality": kind}]
    return _of_block(text(block.get("text", block.get("refusal", block))))


def text_of(parts: list[Record]) -> str:
    return "\n".join(part["content"] for part in parts if part["type"] == "text")


def likely_tokens(parts: list[Record]) -> int:
    chars = sum(len(text(first(part, "content", "arguments", "response"))) for part in parts)
    return chars // _CHARS_PER_TOKEN
