"""How each framework writes what a model was sent. The cases share one build, and each is its own trace."""

import json

import pytest
from cases import OTHER, TEXT, Cases, evaluation, tool
from kit import START, Folder, chat, key_values, trace_id

case = Cases()


def twice(attributes_for, **options):
    """Two calls of 100 tokens. The second is sent the first's text and as much again, so 50 tokens are duplicates."""
    calls = [("one", [TEXT]), ("two", [TEXT, OTHER])]
    return [(name, "root", chat() | attributes_for(texts), options) for name, texts in calls]


MESSAGES = {
    "OpenInference": lambda texts: {f"llm.input_messages.{n}.message.content": text for n, text in enumerate(texts)},
    "OpenLLMetry": lambda texts: {f"gen_ai.prompt.{n}.content": text for n, text in enumerate(texts)},
    "Vercel": lambda texts: {
        "ai.prompt.messages": [{"role": "user", "content": [{"type": "text", "text": t} for t in texts]}]
    },
    "Google ADK": lambda texts: {
        "gcp.vertex.agent.llm_request": {
            "config": {"system_instruction": texts[0]},
            "contents": [{"role": "user", "parts": [{"text": "".join(texts[1:])}]}],
        }
    },
    "MLflow": lambda texts: {"mlflow.spanInputs": {"messages": [{"role": "user", "content": text} for text in texts]}},
    "Langfuse": lambda texts: {"langfuse.observation.input": [{"role": "user", "content": text} for text in texts]},
    "plain text": lambda texts: {"input.value": "".join(reversed(texts))},
    "system instructions": lambda texts: {
        "gen_ai.system_instructions": [{"type": "text", "content": texts[0]}],
        "gen_ai.input.messages": [{"role": "user", "parts": [{"type": "text", "content": "".join(texts[1:])}]}],
    },
}
for emitter, attributes_for in MESSAGES.items():
    case(f"messages: {emitter}", *twice(attributes_for), measured_input_tokens=200, duplicated_input_tokens=50)
for emitter, events_for in {
    "an event each": lambda texts: [("gen_ai.user.message", {"content": [{"text": text}]}) for text in texts],
    "the details event": lambda texts: [("gen_ai.client.inference.operation.details", chat(sent=texts))],
}.items():
    calls = [(str(len(texts)), "root", chat(), {"events": events_for(texts)}) for texts in ([TEXT], [TEXT, OTHER])]
    case(f"messages: {emitter}", *calls, duplicated_input_tokens=50)
case("messages: log records", ("one", "root", chat()), ("two", "root", chat()), duplicated_input_tokens=50, score=0.25)
case("redacted input", *twice(lambda _: chat(sent=["__REDACTED__"])), measured_input_tokens=None)
logins = [{"gen_ai.tool.call.arguments": {"password": word}, "gen_ai.tool.call.result": "no"} for word in ("x1", "x2")]
case(
    "what differed only in a masked value is no repeat",
    *((f"call {n}", "root", chat(sent=[f"Try password=hunter2{n}"])) for n in (1, 2)),
    *((f"tool {n}", "root", tool("log_in", **login)) for n, login in enumerate(logins)),
    root={"session.id": f"user sk-{'a1B' * 8}"},
    repeated_requests=0,
    repeated_tool_calls=0,
    conversation_id=None,
)
case("dropped attributes", *twice(MESSAGES["OpenInference"], droppedAttributesCount=3), measured_input_tokens=None)
case("JSON that was cut short", *twice(lambda _: {"gen_ai.input.messages": '[{"role": "u'}), measured_input_tokens=None)
image = [{"role": "user", "parts": [{"type": "text", "content": TEXT}, {"type": "blob", "content": "AAAA"}]}]
case("an image", *twice(lambda _: {"gen_ai.input.messages": image}), measured_input_tokens=None)
definition = [{"name": "x" * 589}]  # 600 characters as compact JSON
case(
    "tool definitions are input",
    *twice(lambda texts: chat(sent=texts[-1:], **{"gen_ai.tool.definitions": definition})),
    duplicated_input_tokens=50,
)
case(
    "twins, of which only the second has the text",
    ("sdk", "root", chat(**{"gen_ai.response.id": "r1"}), {"start": 1, "end": 4}),
    ("patch", "root", chat(sent=[TEXT], **{"gen_ai.response.id": "r1"}), {"start": 2, "end": 3}),
    ("next", "root", chat(sent=[TEXT])),
    model_calls=2,
    duplicated_input_tokens=100,
)


def log_records():
    def record(call, number, name, **rest):
        ids = {"traceId": trace_id("messages: log records"), "spanId": trace_id(call)[:16]}
        return ids | {"timeUnixNano": str(START * 10**9 + number), "eventName": name} | rest

    sent = enumerate([("one", TEXT), ("two", TEXT), ("two", OTHER)])
    found = [
        record(c, n, "gen_ai.user.message", body={"kvlistValue": {"values": key_values({"content": t})}})
        for n, (c, t) in sent
    ]
    name, attributes = evaluation("correct", 0.25)
    found.append(record("two", 9, name, attributes=key_values(attributes)))
    return json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": found}]}]})


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("messages"))
    folder.build_core(folder.write("spans.jsonl", case.spans))
    # The log records come a night later, and must send their trace through the models again.
    folder.run("build", folder.write("logs.json", log_records()))
    return folder


@pytest.mark.parametrize("name", case.expected)
def test_run(built, name):
    assert case.found(built, name) == case.expected[name]


def test_only_one_stored_model_keeps_prompt_text(built):
    tables = built.derived_tables()
    assert "spans" in tables
    holders = [name for name, rows in tables.items() if TEXT[:40] in "".join(rows)]
    assert holders == ["int_texts", "messages"]
