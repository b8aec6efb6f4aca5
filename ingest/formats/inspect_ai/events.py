"""A sample's events as a tree of spans: solvers, agents and scorers, with the calls and tools inside them."""

from typing import Any

from ... import values
from ...errors import BadRecord
from ...rows import Span
from ...shapes import as_key, as_number, as_object, as_objects, as_text, required
from ...times import SECOND, duration_ns, instant_ns
from ...values import Record, text
from .billing import billing
from .header import Evaluation
from .histories import Histories
from .messages import Messages

ROOT_ID = "sample"
# Spans that only group others. Without them each solver is a child of the root, and so a stage.
_WRAPPERS = ("init", "solvers", "scorers", "handoff")
# In `openai/azure/gpt-4o` and `openai-api/deepseek/deepseek-chat`, the second name is who charges.
_HOSTS = ("azure", "bedrock", "vertex")


class Tree:
    def __init__(self, trace_id: str, evaluation: Evaluation, messages: Messages) -> None:
        self.spans: list[Span] = []
        # The ids of the final scorers and of all that is below them.
        self.judging: set[str] = set()
        self.has_failed_in_scorer = False
        self._trace_id, self._evaluation, self._messages = trace_id, evaluation, messages
        self.histories = Histories(messages)
        # By a span's id: the solver, agent or tool that it is part of. Each of those keeps its own history.
        self._callers: dict[str, str] = {}
        # By the id that Inspect gives. A wrapper stands for its own parent.
        self._ids: dict[Any, str] = {}
        self._unended: dict[Any, Span] = {}
        self._unclaimed_tools: dict[str, Span] = {}

    def read(self, events: Any, parent: str = ROOT_ID) -> None:
        # Older logs have no ids: a step holds the events up to its end, and a tool lists its own.
        steps: list[Span | None] = []
        for event in as_objects(events):
            kind, time_ns = event.get("event"), _time(event)
            around = next((step.span_id for step in reversed(steps) if step), parent)
            holder = self._ids.get(as_key(event.get("parent_id" if kind == "span_begin" else "span_id")), around)
            if kind == "span_begin":
                span = self._begin(event, holder)
                self._ids[as_key(required(event, "id"))] = span.span_id if span else holder
                if span:
                    self._unended[event["id"]] = span
            elif kind == "span_end" and (span := self._unended.pop(as_key(event.get("id")), None)):
                span.end_ns = max(span.end_ns or 0, time_ns)
            elif kind == "step" and event.get("action") == "begin":
                steps.append(self._begin(event, holder))
            elif kind == "step" and steps and (span := steps.pop()):
                span.end_ns = time_ns
            elif kind == "model":
                self._add_call(event, holder)
            elif kind == "tool":
                self.read(event.get("events"), self._add_tool(event, holder).span_id)
            elif kind == "subtask":
                self.read(event.get("events"), holder)
            elif kind == "error":
                self.has_failed_in_scorer = bool(self.judging)

    def _add(self, event: Record, parent: str, name: Any) -> Span:
        # Numbered, since the oldest events have no id. Scoring a log again only adds events at its end.
        span = Span(self._trace_id, f"event-{len(self.spans) + 1}", parent, name, _time(event), None)
        self.spans.append(span)
        is_caller = parent == ROOT_ID or event.get("event") == "tool" or event.get("type") in ("agent", "tool")
        self._callers[span.span_id] = span.span_id if is_caller else self._callers[parent]
        if parent in self.judging:
            self.judging.add(span.span_id)
        return span

    def _begin(self, event: Record, parent: str) -> Span | None:
        kind, name = event.get("type"), text(event.get("name"))
        if kind in _WRAPPERS or (kind, name) == ("solver", "chain"):
            return None
        span = self._add(event, parent, name)
        span.attributes["inspect.span.type"] = kind
        if kind == "agent":
            span.attributes |= {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
        elif kind == "tool":
            self._unclaimed_tools[name] = span
        # A scorer that a solver calls, to decide on another attempt, is part of the design.
        elif kind == "scorer" and parent == ROOT_ID:
            span.attributes["openinference.span.kind"] = "EVALUATOR"
            self.judging.add(span.span_id)
        return span

    def _add_tool(self, event: Record, parent: str) -> Span:
        name = as_text(required(event, "function"))
        # The span that holds a tool's own calls begins just before its event.
        span = self._unclaimed_tools.pop(name, None) or self._add(event, parent, name)
        self.histories.note_tool_call(text(event.get("id")))
        span.start_ns = _time(event)
        span.end_ns = instant_ns(event.get("completed")) or span.start_ns
        span.attributes |= {
            "span.type": "handoff" if event.get("agent") else None,
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": name,
            "gen_ai.tool.call.id": event.get("id"),
            "gen_ai.tool.call.arguments": self._messages.resolved(event.get("arguments")),
            "gen_ai.tool.call.result": self._messages.result(event.get("result")),
        }
        if error := as_object(event.get("error") or {}):
            span.attributes["error.type"] = error.get("type")
        if error or event.get("failed"):
            span.status_code, span.status_message = values.STATUS_ERROR, self._messages.resolved(error.get("message"))
        return span

    def _add_call(self, event: Record, parent: str) -> None:
        output = as_object(event.get("output") or {})
        api, provider, model = _parts_of_name(as_text(required(event, "model")))
        span = self._add(event, parent, f"chat {model}")
        span.end_ns = instant_ns(event.get("completed")) or _time(event) + duration_ns(output.get("time"), SECOND)
        span.attributes = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": provider,
            "gen_ai.request.model": model,
            "gen_ai.response.model": output.get("model"),
            "gen_ai.output.messages": None if event.get("error") else self._messages.reply(output),
            "gen_ai.response.finish_reasons": None if event.get("error") else _stop_reasons(output),
            "inspect.cache_hit": event.get("cache") == "read" or None,
        } | _usage(as_object(output.get("usage") or {}), api)
        error = event.get("error") or output.get("error")
        span.attributes |= billing(event, api, self._evaluation.model_args(event))
        span.attributes |= self.histories.input_of(span, event, self._callers.get(parent, ROOT_ID), not error)
        if error:
            span.status_code, span.status_message = values.STATUS_ERROR, self._messages.resolved(error)


def _time(event: Record) -> int:
    if (time_ns := instant_ns(event.get("timestamp"))) is None:
        raise BadRecord("an event has no time")
    return time_ns


def _stop_reasons(output: Record) -> list[str] | None:
    choices = as_objects(output.get("choices"))
    return [text(choice["stop_reason"]) for choice in choices if choice.get("stop_reason")] or None


def _parts_of_name(name: str) -> tuple[str | None, str | None, str]:
    """Whose API it is, who charges for it, and the model."""
    if "/" not in name:
        return None, None, name
    api, rest = name.split("/", 1)
    host, _, model = rest.partition("/")
    return (api, host, model) if model and (host in _HOSTS or api == "openai-api") else (api, api, rest)


def _usage(usage: Record, api: str | None) -> Record:
    """Whether the input includes the cache depends on Inspect's version. Staging tells from the total."""
    read, written = usage.get("input_tokens_cache_read"), usage.get("input_tokens_cache_write")
    tokens, total = usage.get("input_tokens"), usage.get("total_tokens") or None
    if api == "anthropic" and tokens is not None:
        # For Anthropic it never does, whatever the total says.
        tokens, total = sum(values.integer(count, "a count of tokens") for count in (tokens, read, written)), None
    return {
        "gen_ai.usage.input_tokens": tokens,
        "gen_ai.usage.output_tokens": usage.get("output_tokens"),
        "gen_ai.usage.total_tokens": total,
        "gen_ai.usage.cache_read.input_tokens": read,
        "gen_ai.usage.cache_write.input_tokens": written,
        "gen_ai.usage.reasoning.output_tokens": usage.get("reasoning_tokens"),
        "gen_ai.usage.total_cost": as_number(usage.get("total_cost") or 0) or None,
    }
