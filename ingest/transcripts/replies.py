"""A model's reply, and a tool's execution, while a log's records are still adding to them."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import BadRecord
from ..rows import Span
from ..shapes import as_number
from ..values import STATUS_ERROR, Record, first, integer, json_text, text
from .parts import likely_tokens
from .turns import Turn

# What a request for a tool costs beyond the text of its arguments.
_TOKENS_PER_TOOL_CALL = 50


@dataclass
class Usage:
    # It includes the cache.
    input: int | None = None
    output: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    cache_write_1h: int | None = None
    reasoning: int | None = None
    service_tier: str | None = None
    speed: str | None = None
    cost_usd: float | None = None

    @staticmethod
    def of(usage: Any) -> "Usage | None":
        """From a usage object in the words of OpenAI or Anthropic."""
        if not isinstance(usage, dict) or not usage:
            return None
        # OpenAI gives the parts of each count, and Anthropic those of its cache writes, in objects of their own.
        flat = {key: count for part in usage.values() if isinstance(part, dict) for key, count in part.items()} | usage
        tokens = _count(flat, "prompt_tokens", "input_tokens")
        read, written = _count(flat, "cache_read_input_tokens"), _count(flat, "cache_creation_input_tokens")
        if tokens is not None and "prompt_tokens" not in flat:
            tokens += (read or 0) + (written or 0)
        return Usage(
            input=tokens,
            output=_count(flat, "completion_tokens", "output_tokens"),
            cache_read=_count(flat, "cached_tokens", "cached_input_tokens", "cache_read_input_tokens"),
            cache_write=_count(flat, "cache_creation_input_tokens", "cache_write_input_tokens", "cache_write_tokens"),
            cache_write_1h=_count(flat, "ephemeral_1h_input_tokens"),
            reasoning=_count(flat, "reasoning_tokens", "reasoning_output_tokens"),
            service_tier=text(flat.get("service_tier")) or None,
            speed=text(flat.get("speed")) or None,
            cost_usd=as_number(flat.get("cost_usd") or 0) or None,
        )

    @property
    def attributes(self) -> Record:
        return {
            "gen_ai.usage.input_tokens": self.input,
            "gen_ai.usage.output_tokens": self.output,
            "gen_ai.usage.cache_read.input_tokens": self.cache_read,
            "gen_ai.usage.cache_write.input_tokens": self.cache_write,
            "anthropic.usage.cache_creation.ephemeral_1h_input_tokens": self.cache_write_1h,
            "gen_ai.usage.reasoning.output_tokens": self.reasoning,
            "gen_ai.response.service_tier": self.service_tier,
            "speed": self.speed,
            "gen_ai.usage.total_cost": self.cost_usd,
        }


def finish_reason_in(*records: Any) -> str | None:
    """From the first of these objects that states one, in the words of OpenAI or Anthropic."""
    stated = (first(record, "finish_reason", "stop_reason") for record in records if isinstance(record, dict))
    return text(next(filter(None, stated), None)) or None


def _count(usage: Record, *keys: str) -> int | None:
    if (value := first(usage, *keys)) is None:
        return None
    if (count := integer(value, "a count of tokens")) < 0:
        raise BadRecord("a count of tokens is negative")
    return count


@dataclass
class Reply:
    # Unique among all logs, and the same in each that holds a copy of the call.
    id: str
    start_ns: int
    end_ns: int
    parts: list[Record] = field(default_factory=list)
    model: str | None = None
    provider: str | None = None
    response_id: str | None = None
    usage: Usage | None = None
    finish_reason: str | None = None
    # The log may have been written before the output was counted.
    may_undercount: bool = False
    # False where the harness ran tools in the model's name, without asking it.
    is_call: bool = True

    @property
    def attributes(self) -> Record:
        return {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": self.provider or None,
            "gen_ai.response.model": self.model or None,
            "gen_ai.response.id": self.response_id or None,
            "gen_ai.response.finish_reasons": [self.finish_reason] if self.finish_reason else None,
            "gen_ai.output.messages": json_text([{"role": "assistant", "parts": self.parts}]),
            **(self.usage.attributes if self.usage else {}),
            **self._estimate(),
        }

    def _estimate(self) -> Record:
        """Nothing, unless the logged output is under half of what the reply's text must have taken."""
        if not (self.may_undercount and self.usage):
            return {}
        logged, tokens = self.usage.output or 0, likely_tokens(self.parts)
        if 2 * logged >= tokens:
            return {}
        tokens += _TOKENS_PER_TOOL_CALL * sum("arguments" in part for part in self.parts)
        return {"gen_ai.usage.output_tokens": tokens, "spanhouse.logged_output_tokens": logged}


@dataclass
class ToolRun:
    span_id: str
    call: Record
    start_ns: int
    end_ns: int
    result: Record | None = None
    is_handoff: bool = False
    # Whether the agent went on after it, with a result or without.
    is_over: bool = False

    def span(self, turn: Turn, is_result_sent: bool) -> Span:
        """A result that a call of this run was sent is read from there, and is not stored twice."""
        if not (self.result or self.is_over):
            # It may still be waiting for permission, so it is no tool call yet. A subagent's spans need their parent.
            span = turn.span(self.span_id, self.call["name"], self.start_ns, self.start_ns, {})
            span.attributes.setdefault("spanhouse.times", "unfinished")
            return span
        result = self.result or {}
        attributes = {
            "span.type": "handoff" if self.is_handoff else None,
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": self.call["name"],
            "gen_ai.tool.call.id": self.call["id"],
            "gen_ai.tool.call.arguments": self.call["arguments"],
            "gen_ai.tool.call.result": None if is_result_sent else result.get("response"),
        }
        span = turn.span(self.span_id, self.call["name"], self.start_ns, self.end_ns, attributes)
        if result.get("is_error"):
            span.status_code = STATUS_ERROR
        if self.result is None:
            span.attributes.setdefault("spanhouse.times", "unfinished")
        return span
