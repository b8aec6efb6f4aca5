"""Builds synthetic traces span by span, and writes them as OTLP/JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from random import Random
from typing import Any, TextIO

Span = dict[str, Any]
Message = tuple[str, str]

SPANS_PER_LINE = 200
STATUS_UNSET, STATUS_ERROR = 0, 2
WORDS = [
    "".join(parts)
    for parts in product("bdfgklmnprstvz", ("a", "e", "i", "o", "u", "ai", "or"), "lmnrst", ("", "a", "es"))
]


def filler(rng: Random, chars: int) -> str:
    """Nonsense that is as unlikely to repeat by accident as real text is."""
    return " ".join(rng.choices(WORDS, k=chars // 5))[:chars]


class Trace:
    """Each call moves the trace's clock on, and a span ends where the clock stands when it closes."""

    def __init__(self, rng: Random, start_seconds: float, with_prompts: bool = True) -> None:
        self.rng, self.with_prompts = rng, with_prompts
        self.id = rng.randbytes(16).hex()
        self.now_ns = int(start_seconds * 1000) * 1_000_000
        self.spans: list[Span] = []
        self._open: list[str] = []

    def pause(self, typical_seconds: float) -> None:
        self.now_ns += int(typical_seconds * self.rng.lognormvariate(0, 0.25) * 1e9)

    @contextmanager
    def span(self, name: str, attributes: Mapping[str, Any] | None = None, error: str = "") -> Iterator[None]:
        own = dict(attributes or {}) | ({"error.type": error} if error else {})
        span_id, parent, start_ns = self.rng.randbytes(8).hex(), self._open[-1:], self.now_ns
        self._open.append(span_id)
        yield
        self._open.pop()
        self.spans.append(
            {
                "traceId": self.id,
                "spanId": span_id,
                "parentSpanId": "".join(parent),
                "name": name,
                "startTimeUnixNano": str(start_ns),
                "endTimeUnixNano": str(self.now_ns),
                "attributes": _key_values(own),
                "status": {"code": STATUS_ERROR if error else STATUS_UNSET},
            }
        )

    def call(
        self, sent: Sequence[Message], reply: str, tools: Sequence[str] = (), model: str = "gpt-4o", cached: int = 0
    ) -> str:
        input_tokens, output_tokens = sum(len(text) for _, text in sent) // 4 + 12 * len(tools), len(reply) // 4
        attributes: dict[str, Any] = {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": model,
            "gen_ai.usage.input_tokens": input_tokens,
            "gen_ai.usage.output_tokens": output_tokens,
            "gen_ai.usage.cache_read.input_tokens": cached // 4,
        }
        if self.with_prompts:
            attributes["gen_ai.input.messages"] = _messages(sent)
            attributes["gen_ai.output.messages"] = _messages([("assistant", reply)])
            attributes["gen_ai.tool.definitions"] = [{"type": "function", "name": tool} for tool in tools] or None
        with self.span(f"chat {model}", attributes):
            self.pause(0.5 + output_tokens / 60 + input_tokens / 2500)
        return reply

    def tool(self, name: str, error: str = "", exchange: tuple[Any, str] | None = None, seconds: float = 0.4) -> None:
        """`exchange` is its arguments and its result."""
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
        if exchange and self.with_prompts:
            attributes["gen_ai.tool.call.arguments"], attributes["gen_ai.tool.call.result"] = exchange
        with self.span(f"execute_tool {name}", attributes, error):
            self.pause(18 if error else seconds)


def write_spans(out: TextIO, service: str, spans: Sequence[Span]) -> None:
    resource = {"attributes": _key_values({"service.name": service, "synthetic": "true"})}
    for start in range(0, len(spans), SPANS_PER_LINE):
        scoped = {"scope": {"name": "spanhouse.demo"}, "spans": spans[start : start + SPANS_PER_LINE]}
        out.write(
            json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [scoped]}]}, separators=(",", ":"))
        )
        out.write("\n")


def _messages(messages: Sequence[Message]) -> list[dict[str, Any]]:
    return [{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in messages]


def _key_values(attributes: Mapping[str, Any]) -> list[dict[str, Any]]:
    def typed(value: Any) -> dict[str, str]:
        if isinstance(value, int):
            return {"intValue": str(value)}
        return {"stringValue": value if isinstance(value, str) else json.dumps(value)}

    return [{"key": key, "value": typed(value)} for key, value in attributes.items() if value is not None]
