"""What an attribute's key means, told by its words in any order and under any prefix."""

import re
from functools import lru_cache

# It looks like a count of usage, and has a word that we do not know.
UNREAD = "unread"
# A count that no price depends on, such as the tokens of text, which are what the other parts leave.
IGNORED = "ignored_count"

_WORD = re.compile(r"\d+[a-z]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MEANINGS = {
    word: meaning
    for meaning, spellings in {
        "input": "input prompt in",
        "output": "output completion candidates response generated out",
        "total": "total",
        "cache": "cache cached",
        "read": "read hit",
        "write": "write creation",
        "5m": "5m",
        "1h": "1h 1hr",
        "reasoning": "reasoning thoughts thinking",
        "audio": "audio",
        "image": "image",
        "video": "video",
        "compaction": "compaction",
        "ignored": "text prediction accepted rejected miss uncached no non",
        "": "token tokens count counts usage details detail metadata num used content ephemeral above llm model",
    }.items()
    for word in spellings.split()
}
_COUNT_WORDS = {"token", "tokens", "usage"}
# A limit, a price, a speed or a sum over several calls is no call's usage.
_OTHER_MEASURES = set(
    """max maximum min limit ratelimit budget remaining threshold estimated estimate cost price usd per rate
    time ms latency duration first id type aggregated accumulated cumulative cpu memory""".split()
)
_WORDS_FOR_A_SPAN = {"span", "step", "action", "operation", "run", "node", "component", "observation"}
_TOOL_FIELDS = {
    "name": "mentioned_tool",
    **dict.fromkeys(["arguments", "args", "input"], "span_input"),
    **dict.fromkeys(["result", "output", "response"], "tool_result"),
    "error": "tool_error",
}


@lru_cache(4096)
def words(key: str) -> tuple[str, ...]:
    """`usage.cachedInputTokens` has the words usage, cached, input and tokens."""
    return tuple(word.lower() for word in _WORD.findall(key))


def field_by_words(key: str | None) -> str | None:
    if not key:
        return None
    said = words(key)
    return count_field(key) or _tool_field(said) or _span_field(said) or ending_field(said)


def is_about_usage(key: str) -> bool:
    return all(word in _MEANINGS for word in words(key))


@lru_cache(4096)
def count_field(key: str) -> str | None:
    # Ollama's names for its counts.
    key = key.replace("prompt_eval_count", "input_tokens").replace("eval_count", "output_tokens")
    if _COUNT_WORDS.isdisjoint(words(key)) or not _OTHER_MEASURES.isdisjoint(words(key)):
        return None
    own = [word for part in _without_prefix(key.split(".")) for word in words(part)]
    if any(word not in _MEANINGS for word in own):
        return UNREAD
    return _field_of({_MEANINGS[word] for word in own})


def _without_prefix(parts: list[str]) -> list[str]:
    """`acme.response.usage.prompt_tokens` is read from after `usage`, and `acme.prompt.tokens` from `prompt`."""
    anchors = [place for place, part in enumerate(parts[:-1]) if "usage" in words(part)]
    if anchors:
        return parts[anchors[-1] + 1 :]
    first = next(place for place, part in enumerate(parts) if _COUNT_WORDS.intersection(words(part)))
    # In `response.prompt_tokens`, the first word says where the count lies and not what it counts.
    while first and is_about_usage(parts[first - 1]) and parts[first - 1] != "response":
        first -= 1
    return parts[first:]


def _field_of(meanings: set[str]) -> str:
    medium = next((name for name in ("audio", "image", "video") if name in meanings), None)
    sides = meanings & {"input", "output"}
    if "ignored" in meanings:
        return IGNORED
    if "cache" in meanings and "write" in meanings:
        lifetime = "".join(f"_{name}" for name in meanings & {"5m", "1h"})
        return IGNORED if medium else f"cache_write{lifetime}_tokens"
    if "cache" in meanings:
        return {None: "cache_read_tokens", "video": IGNORED}.get(medium, f"cache_{medium}_read_tokens")
    if "reasoning" in meanings:
        return "reasoning_tokens"
    if len(sides) != 1:
        return "total_tokens" if "total" in meanings and not sides and not medium else UNREAD
    [side] = sides
    if "compaction" in meanings:
        return f"compaction_{side}_tokens"
    return f"{side}_{medium}_tokens" if medium else f"{side}_tokens"


def _tool_field(said: tuple[str, ...]) -> str | None:
    """`acme.tool.definition.name` names a tool. A caller's metadata is on every span, and so marks none as a tool."""
    if "metadata" in said or any(word.isdigit() for word in said):
        return None
    if said[-3:] == ("tool", "call", "id"):
        return "tool_call_id"
    *before, last = [word for word in said if word not in ("call", "definition")] or [""]
    return _TOOL_FIELDS.get(last) if before[-1:] == ["tool"] else None


def _span_field(said: tuple[str, ...]) -> str | None:
    """`acme.step.type` may say what a span is, and `product.type` does not."""
    match said:
        case (*_, "subtype"):
            return "mentioned_kind"
        case (*_, before, "type" | "kind") if before in _WORDS_FOR_A_SPAN:
            return "mentioned_kind"
        case (*_, "input" | "args" | "arguments"):
            return "mentioned_input"
        case (*_, "output" | "result"):
            return "mentioned_output"
    return None


def ending_field(said: tuple[str, ...]) -> str | None:
    """How a call or a run ended, or when a stream began."""
    match said:
        case (*_, "finish" | "stop" | "done", "reason" | "reasons"):
            return "finish_reason"
        case (*_, "termination" | "exit" | "halt" | "end", "reason"):
            return "end_reason"
    if re.search(r"(ttft|first (token|chunk)|completion start)( (time|latency|at|s|seconds|ms))*$", " ".join(said)):
        return "first_chunk_ms" if "ms" in said else "first_chunk"
    return None
