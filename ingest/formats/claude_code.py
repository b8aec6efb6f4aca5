"""Claude Code's logs: a file for each conversation, and in later versions one for each subagent."""

from ..rows import Rows
from ..shapes import as_object
from ..times import instant_ns
from ..transcripts import Agent, Log, Turn, Usage, transcript_format
from ..transcripts.agent import Memory
from ..transcripts.log import session_facts
from ..transcripts.parts import TOOL_CALL, TOOL_RESULT, parts_of, text_of
from ..transcripts.replies import finish_reason_in
from ..transcripts.turns import content_id, subagent_turn
from ..values import Record, text

_NAME = "claude-code"
_SUBAGENT_TOOLS = ("Task", "Agent")
_INTERRUPTION = "[Request interrupted by user"
# A file may hold nothing else.
_NOTES = {"summary": "leafUuid", "file-history-snapshot": "messageId", "queue-operation": "sessionId"}


def _is_line(record: Record) -> bool:
    kind = text(record.get("type"))
    if kind in ("user", "assistant"):
        return isinstance(record.get("message"), dict) and not record.keys().isdisjoint(("sessionId", "parentUuid"))
    return record.keys() >= {"type", "uuid", "parentUuid"} or _NOTES.get(kind) in record


class _Reader(Log):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._main = Agent(rows)
        self._subagents: dict[str, Agent] = {}
        self._first_folder = None
        self._seen_replies: set[str] = set()
        # By a line's uuid: the subagent whose it is, and how many messages the main agent had by then.
        self._subagent_of: dict[str, str] = {}
        self._count_at: dict[str, int] = {}
        self._count = 0
        # What the main agent knew before each prompt, by that count. An edited prompt goes on from there.
        self._memories: dict[int, Memory] = {}
        self._parent_turns: list[Turn] | None = None

    def read(self, record: Record) -> None:
        uuid = text(record.get("uuid"))
        if uuid in self._count_at:
            return
        self._first_folder = self._first_folder or record.get("cwd")
        data = record.get("data")
        if isinstance(data, dict) and data.get("type") == "agent_progress":
            self._read_progress(record, data)
        elif record.get("isSidechain"):
            # The first versions have no id for a subagent, and only its lines lead back to its prompt.
            own_id = text(record.get("agentId")) or self._subagent_of.get(text(record.get("parentUuid")), uuid)
            self._subagent_of[uuid] = own_id
            self._read_line(record, own_id)
        else:
            self._read_line(record)
        if uuid:
            self._count_at[uuid] = self._count

    def finish(self) -> None:
        for agent in (*self._subagents.values(), self._main):
            agent.finish()

    def _read_progress(self, record: Record, data: Record) -> None:
        tool_call_id = text(record.get("parentToolUseID"))
        own_id = text(data.get("agentId")) or tool_call_id
        # Its own file has these messages too, and the rest of them.
        if not self.rows.origin.given.named_for(f"agent-{own_id}"):
            self._read_line(record | as_object(data.get("message") or {}), own_id, tool_call_id)

    def _read_line(self, line: Record, subagent_id: str | None = None, tool_call_id: str = "") -> None:
        kind, time_ns = line.get("type"), instant_ns(line.get("timestamp"))
        if subagent_id is not None and subagent_id not in self._subagents:
            self._subagents[subagent_id] = Agent(self.rows)
        agent = self._main if subagent_id is None else self._subagents[subagent_id]
        attachment = line.get("attachment")
        if kind == "system" and line.get("subtype") == "compact_boundary":
            agent.restart()
        elif isinstance(attachment, dict) and attachment.get("type") == "queued_command":
            agent.hear("user", parts_of(attachment.get("prompt")), time_ns)
        elif kind in ("user", "assistant"):
            message = as_object(line.get("message"))
            parts = parts_of(message.get("content"))
            is_prompt = kind == "user" and _is_prompt(line, parts)
            if is_prompt and agent is self._main:
                self._rewind_to(text(line.get("parentUuid")))
            if is_prompt or not agent.has_turn:
                agent.begin(self._turn(line, time_ns, subagent_id, tool_call_id or text_of(parts)))
            if kind == "assistant":
                self._read_reply(agent, line, parts, time_ns)
            else:
                agent.hear("user", parts, time_ns)
                if text_of(parts).startswith(_INTERRUPTION):
                    agent.stop("halted", time_ns)
            if agent is self._main and not line.get("isMeta"):
                self._count += 1

    def _rewind_to(self, uuid: str) -> None:
        count = self._count_at.get(uuid, self._count)
        if count != self._count and count in self._memories:
            self._main.rewind(self._memories[count])
        else:
            self._memories[self._count] = self._main.memory()

    def _read_reply(self, agent: Agent, line: Record, parts: list[Record], time_ns: int | None) -> None:
        message = line["message"]
        if message.get("model") == "<synthetic>":
            if line.get("isApiErrorMessage"):
                agent.stop("failed", time_ns, text_of(parts) or "API error")
            else:
                agent.hear("assistant", parts, time_ns)
            return
        reply_id = text(message.get("id") or line.get("requestId") or line.get("uuid")) or content_id(line)
        if reply_id in self._seen_replies and not (agent.reply and agent.reply.id == reply_id):
            # A subagent's file may open with a copy of its parent's history, which is stored there.
            if agent.turn is None:
                agent.restart()
            return
        usage = Usage.of(message.get("usage"))
        delegations = [(part["id"], part["arguments"]) for part in parts if _is_delegation(part)]
        self._seen_replies.add(reply_id)
        reply = agent.say(reply_id, parts, time_ns)
        reply.model, reply.response_id, reply.may_undercount = text(message.get("model")), text(message.get("id")), True
        reply.finish_reason = finish_reason_in(message) or reply.finish_reason
        # Each block of a reply is a line, with the usage as it stood then.
        if usage and (reply.usage is None or (usage.output or 0) >= (reply.usage.output or 0)):
            reply.usage = usage
        for call_id, arguments in delegations:
            agent.delegate(call_id, text(arguments.get("subagent_type")), text(arguments.get("prompt")))

    def _turn(self, line: Record, time_ns: int | None, subagent_id: str | None, key: str) -> Turn:
        if subagent_id is not None:
            turns = self._turns_of_parent(text(line.get("sessionId")))
            if turn := subagent_turn(turns, key, subagent_id, "subagent", time_ns):
                return turn
        # A fork copies the lines so far under its own session's id.
        copied = line.get("forkedFrom")
        session_id = (copied if isinstance(copied, dict) else line).get("sessionId")
        facts = session_facts(_NAME, session_id, line.get("version"), self._first_folder)
        facts |= {"branch": text(line.get("gitBranch")) or None, "folder": text(line.get("cwd")) or None}
        return Turn("", _NAME if subagent_id is None else "subagent", time_ns, facts)

    def _turns_of_parent(self, session_id: str) -> list[Turn]:
        if self._main.has_turn:
            return self.rows.origin.turns
        if self._parent_turns is None:
            self._parent_turns = self.rows.origin.turns_of_log(session_id)
            self._seen_replies.update(*(turn.call_ids for turn in self._parent_turns if turn.parent_id is None))
        return self._parent_turns


def _is_prompt(line: Record, parts: list[Record]) -> bool:
    if line.get("isMeta") or line.get("isCompactSummary") or any(part["type"] == TOOL_RESULT for part in parts):
        return False
    return not text_of(parts).startswith(_INTERRUPTION)


def _is_delegation(part: Record) -> bool:
    return part["type"] == TOOL_CALL and part["name"] in _SUBAGENT_TOOLS and isinstance(part["arguments"], dict)


FORMAT = transcript_format(
    _Reader,
    name="Claude Code log",
    version=2,
    description="Claude Code's logs",
    telltales=('parentUuid"', 'leafUuid"', 'sessionId"', 'isSnapshotUpdate"'),
    matches=_is_line,
)
