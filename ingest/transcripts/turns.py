"""The span that holds one agent's work: a run's root for a user's turn, or a subagent's span within that run."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..origins import TRANSCRIPT_SCOPE
from ..rows import Span
from ..times import EARLIEST_TIME_NS, SECOND
from ..values import STATUS_ERROR, Record, json_text

# How long after a turn's last record a subagent may begin, and still be taken for that turn's.
_SUBAGENT_DELAY_NS = 60 * SECOND
_NEAR_A_CREDENTIAL = re.compile(r"(?:pass|pwd|secret|token|key|auth|://).{0,60}")


def stable_id(*names: Any, digits: int = 16) -> str:
    """The same in every file that holds a copy of the thing."""
    return hashlib.sha256(json_text(names).encode()).hexdigest()[:digits]


def content_id(value: Any) -> str:
    """For what has no id but its text. It must not help to guess a credential that is masked there."""
    return stable_id(_NEAR_A_CREDENTIAL.sub("", json_text(value).lower()))


def is_real(time_ns: int) -> bool:
    return time_ns >= EARLIEST_TIME_NS


@dataclass(frozen=True)
class Delegation:
    """A tool call that began a subagent."""

    span_id: str
    time_ns: int
    # What the subagent's own records may know it by: the call's id, its prompt, or a file's name.
    keys: tuple[str, ...]
    agent_name: str


@dataclass(eq=False)
class Turn:
    # If empty, the run is known by its first reply, whose id is the one thing that every copy of a log keeps.
    trace_id: str
    agent_name: str
    start_ns: int | None
    attributes: Record = field(default_factory=dict)
    span_id: str = "turn"
    parent_id: str | None = None
    end_ns: int = 0
    outcome: str = "completed"
    error: str | None = None
    # False if the log says when things happened, but not how long each took.
    has_durations: bool = True
    call_ids: set[str] = field(default_factory=set)
    delegations: list[Delegation] = field(default_factory=list)

    def span(self, span_id: str, name: str, start_ns: int, end_ns: int, attributes: Record) -> Span:
        """One inside it."""
        times = "order" if not is_real(end_ns) else None if self.has_durations else "instants"
        start_ns = min(start_ns, end_ns) if is_real(start_ns) else end_ns
        known = {key: value for key, value in (attributes | {"spanhouse.times": times}).items() if value is not None}
        return Span(
            self.trace_id, span_id, self.span_id, name, start_ns, end_ns, attributes=known, scope_name=TRANSCRIPT_SCOPE
        )

    def own_span(self) -> Span:
        agent = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": self.agent_name}
        outcome = {"run.outcome": self.outcome if self.parent_id is None else None}
        outcome["termination_reason"] = "interrupted" if self.outcome == "halted" else None
        span = self.span(
            self.span_id, self.agent_name, self.start_ns or 0, self.end_ns, agent | outcome | self.attributes
        )
        span.parent_span_id = self.parent_id
        if self.error:
            span.status_code, span.status_message = STATUS_ERROR, self.error
        return span


def subagent_turn(turns: Sequence[Turn], key: str, own_id: str, name: str, time_ns: int | None) -> Turn | None:
    """A subagent's place among its parent's turns: below the call that has this key, or else by its time."""
    key = stable_id(key.strip())
    begun = [(turn, one) for turn in turns for one in turn.delegations if key in one.keys]
    # One prompt may be given many times.
    begun = [(turn, one) for turn, one in begun if not time_ns or one.time_ns <= time_ns] or begun[:1]
    if begun:
        turn, one = begun[-1]
        span_id = stable_id(one.span_id, own_id)
        return Turn(turn.trace_id, one.agent_name or name, time_ns, span_id=span_id, parent_id=one.span_id)
    for turn in reversed(turns):
        if time_ns and (turn.start_ns or 0) <= time_ns <= turn.end_ns + _SUBAGENT_DELAY_NS:
            return Turn(turn.trace_id, name, time_ns, span_id=stable_id(own_id), parent_id=turn.span_id)
    return None
