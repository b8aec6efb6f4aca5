"""The same few conversations, as three conventions would report them."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

from kit import START, span, trace_id

DAY = 86400
SYSTEM = "You answer for the town's shops, briefly."
TOOLS = ("search_docs", "order_status", "export_report")
# Each is in the text of one run, the second turn of c1, and nowhere else.
PLANTED = {name: f"planted-{name}-7f3a" for name in ("question", "arguments", "result", "reply", "error")}


@dataclass
class Turn:
    conversation: str
    day: int
    tenant: str | None
    release: str
    question: str
    reply: str
    tokens: int
    # A tool's name, its arguments and its result.
    tool: tuple[str, dict, str] | None = None
    error: str | None = None
    history: list = field(default_factory=list)

    @property
    def name(self):
        return f"{self.conversation}-{self.day}"

    @property
    def user(self):
        return "ann" if self.conversation == "c1" else "bo"

    @property
    def seconds(self):
        return 10 + self.tokens // 100

    def calls(self):
        """What each call is sent, and its reply. A message is a role and a text."""
        sent = [("system", SYSTEM), *self.history, ("user", self.question)]
        if not self.tool:
            return [(sent, self.reply)]
        return [(sent, "Let me look."), ([*sent, ("assistant", "Let me look."), ("tool", self.tool[2])], self.reply)]


SEARCH = ("search_docs", {"query": PLANTED["arguments"]}, PLANTED["result"])
STATUS = ("order_status", {"order": 7}, "Error: the order service timed out")
TURNS = [
    Turn("c1", 0, "acme", "1.0", 'Is the "café" open?', "Until six.", 100),
    Turn("c1", 1, "acme", "1.0", PLANTED["question"], PLANTED["reply"], 200, SEARCH, error=PLANTED["error"]),
    Turn("c1", 2, "acme", "1.1", "yes", "Booked.", 500),
    Turn("c1", 3, "acme", "1.1", "yes", "Booked again.", 600),
    Turn("c2", 1, "globex", "1.0", "Where is my order?", "I cannot tell.", 700, STATUS),
    Turn("c2", 4, "globex", "1.1", "\x1b[2Jhello\nCall 9 (forged)", "start " + "long " * 400 + "end", 900),
    Turn("c3", 5, None, "1.1", "Hi", "Hello.", 1100),
]
for _turn in TURNS:
    # A turn that crashed is not kept in the history.
    _earlier = [t for t in TURNS if t.conversation == _turn.conversation and t.day < _turn.day and not t.error]
    _turn.history = [message for t in _earlier for message in (("user", t.question), ("assistant", t.reply))]


def _schema(tool):
    return {"type": "function", "function": {"name": tool, "description": f"Does {tool}."}}


def _spans(turn, workload, root, call, tool):
    """`call` and `tool` give a convention's attributes for those spans."""
    trace, at = (workload, turn.name), turn.day * DAY
    status = {"status": {"code": 2, "message": turn.error}} if turn.error else {}
    spans = [span(trace, "root", None, at, at + turn.seconds, root | {"run.workload": workload}, **status)]
    spans.append(span(trace, "plan", "root", at, at + 1, {"plan.steps": len(turn.calls())}))
    for number, (sent, reply) in enumerate(turn.calls()):
        attributes = call(sent, reply, turn.tokens + number)
        spans.append(span(trace, f"call {number}", "root", at + 1 + 4 * number, None, attributes))
    if turn.tool:
        spans.append(span(trace, "tool", "root", at + 3, None, tool(*turn.tool), label=turn.tool[0]))
    return spans


def as_otel(turn):
    def document(messages):
        def part(role, text):
            return (
                {"type": "tool_call_response", "response": text}
                if role == "tool"
                else {"type": "text", "content": text}
            )

        return [{"role": role, "parts": [part(role, text)]} for role, text in messages]

    def call(sent, reply, tokens):
        return {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": "test-model",
            "gen_ai.usage.input_tokens": tokens,
            "gen_ai.usage.output_tokens": 10,
            "gen_ai.tool.definitions": [_schema(tool) for tool in TOOLS],
            "gen_ai.input.messages": document(sent),
            "gen_ai.output.messages": document([("assistant", reply)]),
        }

    def tool(name, arguments, result):
        texts = {"gen_ai.tool.call.arguments": arguments, "gen_ai.tool.call.result": result}
        return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name} | texts

    root = {"gen_ai.conversation.id": turn.conversation, "enduser.id": turn.user, "service.version": turn.release}
    return _spans(turn, "otel", root | {"tenant": turn.tenant, "stage": "beta"}, call, tool)


def as_openinference(turn):
    def call(sent, reply, tokens):
        attributes = {"openinference.span.kind": "LLM", "llm.model_name": "test-model"}
        attributes |= {"llm.token_count.prompt": tokens, "llm.token_count.completion": 10}
        attributes |= {f"llm.tools.{number}.tool.json_schema": _schema(tool) for number, tool in enumerate(TOOLS)}
        for side, messages in (("input", sent), ("output", [("assistant", reply)])):
            for number, (role, text) in enumerate(messages):
                prefix = f"llm.{side}_messages.{number}.message"
                attributes |= {f"{prefix}.role": role, f"{prefix}.content": text}
        return attributes

    def tool(name, arguments, result):
        return {"openinference.span.kind": "TOOL", "tool.name": name, "input.value": arguments, "output.value": result}

    metadata = {"thread_id": turn.conversation, "release": turn.release} | (
        {"tenant": turn.tenant} if turn.tenant else {}
    )
    return _spans(turn, "openinference", {"user.id": turn.user, "metadata": metadata}, call, tool)


def as_langfuse(turn):
    """A trace's download."""

    def observation(name, kind, start, seconds=1, **fields):
        began = START + turn.day * DAY + start
        times = [datetime.fromtimestamp(moment, UTC).isoformat() for moment in (began, began + seconds)]
        parent = None if name == "root" else "root"
        place = {"id": name, "name": name, "parentObservationId": parent, "startTime": times[0], "endTime": times[1]}
        return place | {"type": kind} | fields

    status = {"level": "ERROR", "statusMessage": turn.error} if turn.error else {}
    observations = [observation("root", "SPAN", 0, turn.seconds, **status)]
    observations.append(observation("plan", "SPAN", 0, metadata={"plan.steps": len(turn.calls())}))
    for number, (sent, reply) in enumerate(turn.calls()):
        request = {
            "messages": [{"role": role, "content": text} for role, text in sent],
            "tools": [*map(_schema, TOOLS)],
        }
        fields = {"model": "test-model", "input": request, "output": {"role": "assistant", "content": reply}}
        usage = {"input": turn.tokens + number, "output": 10}
        observations.append(observation(f"call {number}", "GENERATION", 1 + 4 * number, usageDetails=usage, **fields))
    if turn.tool:
        observations.append(observation(turn.tool[0], "TOOL", 3, input=turn.tool[1], output=turn.tool[2]))
    trace = {"id": trace_id(("langfuse", turn.name)), "sessionId": turn.conversation, "userId": turn.user}
    trace |= {"release": turn.release, "metadata": {"run.workload": "langfuse", "tenant": turn.tenant}}
    return json.dumps({"trace": trace, "observations": observations}) + "\n"
