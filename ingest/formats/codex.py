"""Codex's rollouts: a file for each thread, with its items as the Responses API has them and events in between."""

import re
from dataclasses import replace
from typing import Any

from ..rows import Rows
from ..shapes import as_object, as_objects
from ..times import SECOND, instant_ns
from ..transcripts import Agent, Log, Turn, Usage, transcript_format
from ..transcripts.log import session_facts
from ..transcripts.parts import TOOL_CALL, TOOL_RESULT, parts_of, role_and_parts, text_of
from ..transcripts.replies import Reply
from ..transcripts.turns import subagent_turn
from ..values import Record, first, inside, integer, text

_NAME = "codex"
_KINDS = ("session_meta", "turn_context", "response_item", "event_msg")
# What Codex itself says in the user's name.
_INJECTED = re.compile(
    r"\s*(# AGENTS\.md instructions|<(environment_context|user_instructions|turn_aborted|skill|subagent_notification)>)"
)
_FAILED_COMMAND = re.compile(
    r'(?m)^(Exit code:|Process exited with code) -?[1-9]|"metadata":\s*\{"exit_code":\s*-?[1-9]'
)
# A fork writes its copy of its parent's records all at once. No model answers this soon.
_PAUSE_NS = SECOND // 2


def _is_line(record: Record) -> bool:
    is_wrapped = record.get("type") in _KINDS and isinstance(record.get("payload"), dict)
    return is_wrapped or _is_first_header(record)


def _is_first_header(record: Record) -> bool:
    """The first versions wrote a header and then bare items, with no times and no usage."""
    return {"id", "timestamp", "instructions"} <= record.keys() <= {"id", "timestamp", "instructions", "git"}


class _Reader(Log):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._agent = Agent(rows)
        self._session: Record = {}
        self._settings: Record = {}
        self._turns = self._calls = 0
        # While a fork is still copying its parent, the time of the last record.
        self._copying_at_ns: int | None = None
        self._totals = Usage()
        self._last_count: tuple[bool, tuple[int | None, ...]] = (False, ())
        # Some versions count a call before they write its items, and others after.
        self._early_usage: Usage | None = None
        self._was_counted_early = self._has_results = False

    def read(self, record: Record) -> None:
        kind, time_ns = record.get("type"), instant_ns(record.get("timestamp"))
        if "payload" not in record:
            kind = "session_meta" if _is_first_header(record) else "response_item"
        payload = as_object(record.get("payload", record))
        if self._copying_at_ns is not None:
            self._note_end_of_copy(record, time_ns or 0)
        if kind == "session_meta" and not self._session:
            self._read_session(payload, time_ns)
        elif kind == "turn_context":
            self._settings |= payload
        elif kind == "response_item":
            self._read_item(payload, time_ns)
        elif kind == "compacted":
            self._read_compaction(payload, time_ns)
        elif kind == "token_usage_record" and (usage := Usage.of(payload.get("usage"))):
            self._count(usage, time_ns, is_total=False)
        elif kind == "event_msg":
            self._read_event(payload, time_ns)

    def finish(self) -> None:
        self._agent.finish()

    def _read_session(self, session: Record, time_ns: int | None) -> None:
        self._session = session
        self._read_instructions()
        if session.get("forked_from_id") or _parent_id(session):
            self._copying_at_ns = time_ns

    def _read_instructions(self) -> None:
        if instructions := parts_of(self._session.get("base_instructions")):
            self._agent.keep("system", instructions)

    def _note_end_of_copy(self, record: Record, time_ns: int) -> None:
        own_start, last_ns = self._session.get("subagent_history_start_ordinal"), self._copying_at_ns or 0
        if own_start is not None and "ordinal" in record:
            has_ended = integer(record["ordinal"], "an ordinal") >= integer(own_start, "an ordinal")
        else:
            has_ended = time_ns > last_ns + _PAUSE_NS
        self._copying_at_ns = None if has_ended else max(last_ns, time_ns)

    def _read_item(self, item: Record, time_ns: int | None) -> None:
        role, parts = role_and_parts(item)
        if role in ("assistant", "tool") and self._copying_at_ns is not None:
            # The parent's file has the copied history. Here it counts as input that is not in the log.
            self._agent.restart()
            self._read_instructions()
        elif role == "assistant":
            self._say(parts, time_ns)
        elif role == "tool":
            self._has_results = True
            for part in parts:
                if part["type"] == TOOL_RESULT and _has_failed(part["response"]):
                    part["is_error"] = True
            self._agent.hear(role, parts, time_ns)
        elif role:
            if role == "user" and not _INJECTED.match(text_of(parts)):
                self._add_unseen_call(time_ns)
                self._agent.begin(self._turn(time_ns))
            self._agent.hear(role, parts, time_ns)

    def _read_event(self, event: Record, time_ns: int | None) -> None:
        kind = event.get("type")
        if kind == "token_count" and isinstance(info := event.get("info") or event, dict):
            self._read_totals(info, time_ns)
        elif kind == "turn_aborted":
            self._agent.stop("halted", time_ns)
        elif kind in ("error", "task_complete") and (error := first(event, "error", "message")):
            self._agent.stop("failed", time_ns, text(error.get("message") if isinstance(error, dict) else error))
        elif kind == "thread_settings_applied":
            self._settings |= as_object(event.get("thread_settings") or {})

    def _read_totals(self, info: Record, time_ns: int | None) -> None:
        """The event is repeated, with the same totals, whenever a rate limit changes."""
        totals, before = Usage.of(info.get("total_token_usage")), self._totals
        usage = Usage.of(info.get("last_token_usage")) or (totals and _difference(totals, before))
        self._totals = totals or before
        if usage and usage.input and totals != before:
            self._count(usage, time_ns, is_total=True)

    def _read_compaction(self, compaction: Record, time_ns: int | None) -> None:
        self._add_unseen_call(time_ns)
        self._agent.restart()
        self._read_instructions()
        summary = [{"role": "user", "content": compaction.get("message")}]
        for item in as_objects(compaction.get("replacement_history")) or summary:
            role, parts = role_and_parts(item)
            if role and parts and self._copying_at_ns is None:
                self._agent.keep(role, parts)

    def _say(self, parts: list[Record], time_ns: int | None) -> Reply:
        if not self._agent.has_turn:
            self._agent.begin(self._turn(time_ns))
        last = self._agent.reply
        has_ended = last is None or (not self._was_counted_early and (last.usage or self._has_results))
        if has_ended or self._early_usage:
            self._calls += 1
            self._was_counted_early, self._has_results = bool(self._early_usage), False
        spawned = [part["id"] for part in parts if part["type"] == TOOL_CALL and part["name"] == "spawn_agent"]
        reply = self._agent.say(f"{self._thread_id} {self._calls}", parts, time_ns)
        reply.model, reply.provider = text(self._settings.get("model")), text(self._session.get("model_provider"))
        reply.usage, self._early_usage = self._early_usage or reply.usage, None
        for call_id in spawned:
            self._agent.delegate(call_id)
        return reply

    def _count(self, usage: Usage, time_ns: int | None, is_total: bool) -> None:
        """Later versions count each call twice: in a record of its own, and in the event that has the totals."""
        (was_total, last), self._last_count = self._last_count, (is_total, (usage.input, usage.output))
        is_repeat = last == (usage.input, usage.output) and not (is_total and was_total)
        if is_repeat or self._copying_at_ns is not None:
            return
        usage.service_tier = usage.service_tier or text(self._settings.get("service_tier")) or None
        reply = self._agent.reply
        if reply and reply.usage is None:
            reply.usage = usage
        else:
            self._add_unseen_call(time_ns)
            self._early_usage = usage

    def _add_unseen_call(self, time_ns: int | None) -> None:
        """One that was counted and left no item, as the call that compacts the history does."""
        if self._early_usage:
            self._say([], self._agent.turn.end_ns + 3 if self._agent.turn else time_ns)
            self._agent.end_reply()

    @property
    def _thread_id(self) -> str:
        return text(self._session.get("id")) or self.rows.origin.path.name

    def _turn(self, time_ns: int | None) -> Turn:
        self._turns += 1
        session, own_id = self._session, f"{self._thread_id} {self._turns}"
        name = _NAME
        if parent_id := _parent_id(session):
            name = text(session.get("agent_role")) or "subagent"
            if turn := subagent_turn(self.rows.origin.turns_of_log(parent_id), own_id, own_id, name, time_ns):
                return turn
        facts = session_facts(_NAME, parent_id or self._thread_id, session.get("cli_version"), session.get("cwd"))
        branch, folder = inside(session, "git", "branch"), self._settings.get("cwd") or session.get("cwd")
        facts |= {"branch": text(branch) or None, "folder": text(folder) or None}
        return Turn("", name, time_ns, facts)


def _parent_id(session: Record) -> str:
    spawned_by = inside(session, "source", "subagent", "thread_spawn", "parent_thread_id")
    return text(session.get("parent_thread_id") or spawned_by)


def _has_failed(output: str) -> bool:
    """The exit code comes before a command's output, or in early versions after it."""
    status = output[-100:] if output.startswith('{"output"') else output[:200].partition("Output:")[0]
    return bool(_FAILED_COMMAND.search(status))


def _difference(totals: Usage, before: Usage) -> Usage:
    counts = {name: (count, getattr(before, name) or 0) for name, count in vars(totals).items() if type(count) is int}
    # The totals start again when a thread is resumed.
    if any(now < was for now, was in counts.values()):
        return replace(totals)
    growth: dict[str, Any] = {name: now - was for name, (now, was) in counts.items()}
    return Usage(**growth)


FORMAT = transcript_format(
    _Reader,
    name="Codex rollout",
    version=2,
    description="Codex's rollouts",
    telltales=('session_meta"', 'response_item"', 'record_type"'),
    matches=_is_line,
)
