"""`--no-text`: keeps of a request only what is known to hold no prompt, reply, argument or result."""

import re
from typing import Any

from spanhouse.pipeline.load.nested_keys import leaves, parsed
from spanhouse.record import outlines
from spanhouse.record.known_keys import KnownKeys, holds_text, role_of
from spanhouse.record.otlp import Document
from spanhouse.record.plain import as_text
from spanhouse.record.stand_ins import error_stand_in, is_name, stand_in, without_sentences
from spanhouse.settings import Settings

# OTLP's own fields that hold an id, a time, a number or one of its words.
_PLAIN_FIELD = re.compile(r".*(Id|_id|Nano|_nano|Count|_count)|kind|code|flags|version|schemaUrl|severity(Number|Text)")
_NAME_FIELDS = ("name", "eventName", "event_name")
_SAMPLING_STATE = re.compile(r"\bot=[\w:;.]+")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(\w+\.message|choice)")
_TOOL_CALL_ID = re.compile(r'"tool_call_id":\s*"([\w.:-]+)"')
_INPUTS = {"span_input", "input_messages", "flattened", "other_text"}
# The document of `json_aliases` that each field is, on any span and on a model call.
_DOCUMENTS = {"request_parameters": "request_parameters", "provider_metadata": "provider_metadata"}
_DOCUMENTS_OF_A_CALL = _DOCUMENTS | {
    **dict.fromkeys(("input_messages", "span_input"), "request"),
    **dict.fromkeys(("output_messages", "span_output"), "response"),
}


class TextRemover:
    """It works on a request whose values are plain."""

    def __init__(self, settings: Settings) -> None:
        self._fields_of = KnownKeys(settings).fields_of

    def without_text(self, part: Any, is_in_call: bool = False) -> Any:
        if isinstance(part, list):
            return [self.without_text(item, is_in_call) for item in part]
        if not isinstance(part, dict):
            return stand_in(part) if isinstance(part, str) else part
        attributes = part.get("attributes", {})
        name = as_text(next(filter(None, map(part.get, _NAME_FIELDS)), attributes.get("event.name", "")))
        stated = {field: value for key, value in attributes.items() for field in self._fields_of(key)}
        role = _role(name, stated)
        # A log record does not show what kind of span it is of.
        is_call = is_in_call or "body" in part or role == "llm"
        kept: Document = {}
        for field, member in part.items():
            if field == "attributes" or (field == "body" and isinstance(member, dict)):
                kept[field] = self._of_attributes(member, name, is_call)
            elif field == "body":
                kept[field] = stand_in(member)
            elif not isinstance(member, str):
                kept[field] = self.without_text(member, is_call)
            elif field in _NAME_FIELDS:
                kept[field] = self._of_name(member, attributes)
            elif field in ("traceState", "trace_state"):
                kept[field] = ",".join(_SAMPLING_STATE.findall(member))
            elif field == "message":
                kept[field] = error_stand_in(member)
            else:
                kept[field] = without_sentences(member) if _PLAIN_FIELD.fullmatch(field) else stand_in(member)
        if role == "tool" and "tool_call_id" not in stated:
            kept["attributes"] = kept.get("attributes", {}) | _id_in_result(stated)
        return kept

    def _of_attributes(self, attributes: Document, name: str, is_call: bool) -> Document:
        kept = {}
        for key, value in attributes.items():
            if not is_name(key):
                continue
            fields = self._fields_of(key)
            # Monocle's event of this name holds a call's counts.
            if name == "metadata":
                fields |= self._fields_of(f"metadata.{key}")
            if fields:
                kept[key] = _of_known(key, value, fields, is_call)
            elif is_call and _MESSAGE_EVENT.fullmatch(name):
                kept[key] = outlines.of_message_member(key, value, is_from_tool=name == "gen_ai.tool.message")
            elif key in outlines.FINISH_KEYS and outlines.FINISH_WORD.fullmatch(as_text(value)):
                kept[key] = value
            else:
                kept[key] = self._of_unknown(key, value)
        return kept

    def _of_unknown(self, key: str, value: Any) -> Any:
        if isinstance(value, int | float):
            return value
        # Staging reads the members of an object such as `metadata` as attributes.
        members = parsed(value) if isinstance(value, str) else value
        if not isinstance(members, dict):
            return stand_in(value)
        known = {
            name: _of_known(name, member, fields, is_call=False)
            for name, member in members.items()
            if (fields := self._fields_of(f"{key}.{name}"))
        }
        return as_text(known) if known else stand_in(value)

    def _of_name(self, name: str, attributes: Document) -> Any:
        """A short name may still quote the span's input. Of `search red shoes`, only `search` is then kept."""
        if not is_name(name):
            return stand_in(name)
        words = name.split()
        if len(words) < 2:
            return name
        openings, own_names = [], set()
        for key, value in attributes.items():
            fields = self._fields_of(key)
            if fields & _INPUTS:
                openings += [text[: len(name)].split() for _, text in leaves((), as_text(value))]
            elif fields and not any(map(holds_text, fields)):
                own_names.update(as_text(value).split())
        for start in range(len(words) - 1):
            ending = words[start:]
            # The name of the span's own agent, tool or model is no quotation.
            if any(opening[: len(ending)] == ending for opening in openings) and not own_names.issuperset(ending):
                return " ".join([*words[:start], stand_in(" ".join(ending))])
        return name


def _role(name: str, stated: Document) -> str | None:
    kinds = [as_text(stated[field]) for field in ("span_type", "operation", "kind") if field in stated]
    for role in (*(role_of("kind", kind) for kind in kinds), role_of("name", name)):
        # A span may be a plan and a model call at once.
        if role not in (None, "plan"):
            return role
    return "llm" if stated.keys() & {"response_model", "request_model", "model_name"} else None


def _id_in_result(stated: Document) -> Document:
    """LangChain gives a tool call's id only inside its result. Two reports of one call are matched by it."""
    result = as_text(stated.get("tool_result", stated.get("span_output")))
    ids = _TOOL_CALL_ID.findall(result)
    return {"gen_ai.tool.call.id": ids[-1]} if ids else {}


def _of_known(key: str, value: Any, fields: frozenset[str], is_call: bool) -> Any:
    # The user chose to say these of a run, whatever they look like. Only its result may be what a model wrote.
    if any(field.startswith("run.") and field != "run.result" for field in fields):
        return value
    if "plan_steps" in fields and isinstance(steps := parsed(as_text(value)), list):
        return [stand_in(step) for step in steps]
    if "finish_reason" in fields or not any(map(holds_text, fields)):
        return without_sentences(value)
    if "error_message" in fields:
        return error_stand_in(value)
    if "flattened" in fields:
        return outlines.of_flattened(key, value)
    if "tool_definitions" in fields:
        return outlines.of_tool_definitions(value)
    documents = _DOCUMENTS_OF_A_CALL if is_call else _DOCUMENTS
    if listed := sorted(fields & documents.keys()):
        return outlines.of_document(value, documents[listed[0]])
    return stand_in(value)
