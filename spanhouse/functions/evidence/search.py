"""Searches one span's attributes for what a provider was sent and what it answered."""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from spanhouse.functions.evidence.documents import parsed
from spanhouse.functions.evidence.keys import ending_field, words
from spanhouse.functions.evidence.messages import (
    CONTENT_KEYS,
    Object,
    is_bare_reply,
    plain_definition,
    plain_message,
    role_of,
)
from spanhouse.functions.evidence.usage import Usage, usage_in

MAX_DEPTH = 12
_GIVEN_WORDS = {"input", "inputs", "request", "prompt", "args", "arguments", "history", "params"}
_RETURNED_WORDS = {"output", "outputs", "response", "result", "reply", "replies", "completion", "choices", "candidates"}
_MODEL_KEYS = {("model",), ("model", "name"), ("model", "id"), ("llm", "model")}
_NAME = re.compile(r"[\w./:@-]{1,200}")
_SYSTEM_KEYS = ("system", "instructions", "system_instruction", "systemInstruction", "system_prompt")


@dataclass(frozen=True)
class Place:
    """Where a value lies: under which key, in which object, and in what the span was given or what it returned."""

    key: str = ""
    holder: Object = field(default_factory=dict)
    depth: int = 0
    is_given: bool = False
    is_returned: bool = False

    def below(self, key: str, holder: Object) -> "Place":
        sides = [word in _GIVEN_WORDS for word in words(key) if word in _GIVEN_WORDS or word in _RETURNED_WORDS]
        # Whatever is inside an input is input, even an earlier call's response.
        is_given = self.is_given or sides[-1:] == [True]
        return Place(key, holder, self.depth + 1, is_given, not is_given and (self.is_returned or bool(sides)))


def find_evidence(keys: list[str], texts: list[str]) -> dict[str, str]:
    fields = _Search(dict(zip(keys, texts, strict=True))).fields()
    return {name: _as_text(value) for name, value in fields.items() if value not in (None, "", [])}


def _as_text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # JSON may spell half a surrogate pair, which is no text.
    return text.encode(errors="replace").decode()


class _Search:
    """It goes level by level, so of two values for one field, the one nearer the top is read."""

    def __init__(self, attributes: Object) -> None:
        self.found: Object = {}
        self.usages: list[tuple[Place, Usage]] = []
        self.bare_reply: list[Any] | None = None
        self.waiting: deque[tuple[Any, Place]] = deque([(attributes, Place())])
        while self.waiting:
            value, place = self.waiting.popleft()
            if place.depth <= MAX_DEPTH:
                self.visit(parsed(value), place)

    def visit(self, value: Any, place: Place) -> None:
        if isinstance(value, list):
            self.visit_list(value, place)
        elif isinstance(value, dict):
            self.visit_object(value, place)
        elif isinstance(value, str) and _NAME.fullmatch(value):
            said = words(place.key.rpartition(".")[2])
            if said in _MODEL_KEYS or (said == ("model", "version") and place.is_returned):
                self.keep("response_model" if place.is_returned else "request_model", value)
            elif said in (("service", "tier"), ("provider",)) and not place.is_given:
                self.keep("_".join(said), value)
            elif not place.is_given and (ending_field(said) == "finish_reason" or value == "max_output_tokens"):
                self.keep("finish_reason", value)

    def visit_list(self, items: list[Any], place: Place) -> None:
        roles = {role_of(item) for item in items} - {None}
        # A history holds the usage of earlier calls, so it is never searched.
        if roles - {"assistant"}:
            if not place.is_returned:
                self.keep_request(items, place.holder)
            return
        # OpenAI's Responses API gives a reply as a list of typed items.
        if not place.is_given and (roles or (place.key == "output" and "usage" in place.holder)):
            self.keep("output_messages", [plain_message(item) for item in items])
        inside = Place(place.key, place.holder, place.depth + 1, place.is_given, place.is_returned)
        self.waiting.extend((item, inside) for item in items if isinstance(item, dict | list))

    def visit_object(self, value: Object, place: Place) -> None:
        if not place.is_given and (usage := usage_in(value, place.key)):
            usage.fields["response_id"] = place.holder.get("id") or place.holder.get("responseId")
            self.usages.append((place, usage))
        role = role_of(value)
        if role == "assistant" and not place.is_given:
            self.keep("output_messages", [plain_message(value)])
        elif role:
            return
        elif place.is_returned and self.bare_reply is None and is_bare_reply(value):
            self.bare_reply = [plain_message(value)]
        if "model" in value and not place.is_returned:
            for key in ("input", "prompt", "contents"):
                if place.depth and isinstance(value.get(key), str):
                    self.keep_request([{"role": "user", "content": value[key]}], value)
        for key, member in value.items():
            is_about_a_tool = not {"tool", "tools"}.isdisjoint(words(key))
            if member and not is_about_a_tool and not (role and key in CONTENT_KEYS):
                self.waiting.append((member, place.below(key, value)))

    def keep(self, name: str, value: Any) -> None:
        self.found.setdefault(name, value)

    def keep_request(self, messages: list[Any], request: Object) -> None:
        if "input_messages" in self.found:
            return
        self.keep("input_messages", [plain_message(message) for message in messages])
        if role_of(messages[0]) != "system":
            self.keep("system_instructions", next((request[key] for key in _SYSTEM_KEYS if request.get(key)), None))
        if isinstance(tools := request.get("tools"), list):
            self.keep("tool_definitions", [plain_definition(tool) for tool in tools])

    def fields(self) -> Object:
        fields = {"output_messages": self.bare_reply} | self.found | self.usage()
        if "input_tokens" not in fields and "output_messages" not in self.found:
            # It may be the model's own JSON, in which `model` could be a car's.
            fields.pop("response_model", None)
        return fields

    def usage(self) -> Object:
        nearest = [(place, usage) for place, usage in self.usages if place.depth == self.usages[0][0].depth]
        if len({usage.fields["input_tokens"] for _, usage in nearest}) > 1:
            # The usage of several calls, or a call's beside a total. Nothing tells which.
            return {"unread_counts": sorted({place.key for place, _ in nearest})}
        if not nearest:
            return {}
        # The last chunk of a stream has the largest count.
        _, own = max(nearest, key=lambda pair: pair[1].fields["output_tokens"])
        # A framework's summary may lie above the provider's own object, which has the details.
        fields: Object = {}
        for _, usage in reversed(self.usages):
            if all(usage.fields[side] == own.fields[side] for side in ("input_tokens", "output_tokens")):
                fields |= {name: value for name, value in usage.fields.items() if value is not None}
        return fields | {"unread_counts": own.unread}
