"""Lists of OpenAI's or Anthropic's messages, each a conversation: `{"messages": [...]}`, or only the list."""

from collections import Counter

from ..rows import Rows
from ..shapes import as_object, as_objects, required
from ..times import instant_ns
from ..transcripts import Agent, Log, Turn, Usage, stable_id, transcript_format
from ..transcripts.parts import TOOL_RESULT, parts_of, role_and_parts
from ..transcripts.replies import finish_reason_in
from ..transcripts.turns import content_id
from ..values import Record, first, text


def _is_conversation(record: Record) -> bool:
    messages = record.get("messages")
    # A label may quote the conversation that it is about.
    if not isinstance(messages, list) or "trace_id" in record:
        return False
    return any(isinstance(message, dict) and isinstance(message.get("role"), str) for message in messages)


class _Reader(Log):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._copies: Counter[str] = Counter()

    def read(self, record: Record) -> None:
        # All is checked first, so that a bad message costs its whole conversation and not only the end of it.
        messages = [_Message(one) for one in as_objects(required(record, "messages"))]
        digest = content_id(record)
        # A task that is tried twice may go the same way twice.
        self._copies[digest] += 1
        own_id = stable_id(digest, self._copies[digest], digits=26)
        facts = _facts(record, own_id)
        replies = [message for message in messages if message.role == "assistant"]
        if len(replies) == 1:
            replies[0].usage = replies[0].usage or Usage.of(record.get("usage"))
            replies[0].finish_reason = replies[0].finish_reason or finish_reason_in(record)
        agent = Agent(self.rows, is_input_whole=True, tools=first(record, "tools", "functions"))
        agent.hear("system", parts_of(first(record, "system", "instructions")), None)
        reply_number = 0
        for number, message in enumerate(messages, 1):
            if message.is_prompt or not agent.has_turn:
                # With no times, it is by their ids that turns are put in order.
                agent.begin(Turn(f"{own_id}{number:06x}", "assistant", message.time_ns, facts, has_durations=False))
            if message.role == "assistant":
                if not (message.is_item and number > 1 and messages[number - 2].role == "assistant"):
                    reply_number = number
                reply = agent.say(f"{own_id} {reply_number}", message.parts, message.time_ns)
                reply.model, reply.usage = message.model or text(record.get("model")), message.usage or reply.usage
                reply.finish_reason = message.finish_reason or reply.finish_reason
            elif message.role:
                agent.hear(message.role, message.parts, message.time_ns)
        agent.finish()


class _Message:
    def __init__(self, message: Record) -> None:
        self.role, self.parts = role_and_parts(message)
        self.time_ns = instant_ns(message.get("timestamp"))
        self.model, self.usage = text(message.get("model")), Usage.of(message.get("usage"))
        self.finish_reason = finish_reason_in(message, message.get("response_metadata"))
        self.is_prompt = self.role == "user" and all(part["type"] != TOOL_RESULT for part in self.parts)
        # In the Responses API, one reply is several items.
        self.is_item = "role" not in message or (message.get("type") == "message" and self.usage is None)


def _facts(record: Record, own_id: str) -> Record:
    """For the root of each turn."""
    metadata = record["metadata"] if isinstance(record.get("metadata"), dict) else {}
    facts = {key: value for key, value in (record | metadata).items() if key.startswith("run.")}
    tools = [as_object(tool.get("function") or tool).get("name") for tool in as_objects(record.get("tools"))]
    return {
        **{f"metadata.{key}": value for key, value in metadata.items() if key not in facts},
        "gen_ai.conversation.id": text(first(record, "conversation_id", "session_id")) or own_id,
        "gen_ai.agent.tools": list(filter(None, tools)) or None,
        **facts,
    }


FORMAT = transcript_format(
    _Reader,
    name="message list",
    version=2,
    description="lists of OpenAI or Anthropic messages",
    telltales=('role"',),
    matches=_is_conversation,
)
