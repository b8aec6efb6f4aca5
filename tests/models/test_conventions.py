"""What each framework writes, in miniature. All the cases share one build, and each is its own trace."""

import json

import pytest
from cases import AGENT, INVOKE, LLM, OTHER, TEXT, TOOL, Cases, evaluation, reply, tool
from kit import PRICES, START, Folder, chat, key_values, span, trace_id

USAGE = "gen_ai.usage."
SETTINGS = f"""
[attributes]
design = ["app.variant", "metadata.arm"]
stage = ["app.step"]
factor.prompt = ["app.prompt"]
[[plans]]
span = "think"
path = "$.work.items"
{PRICES}
"""
case = Cases()


def twice(attributes_for, **options):
    """Two calls of 100 tokens. The second is sent the first's text and as much again, so 50 tokens are duplicates."""
    calls = [("one", [TEXT]), ("two", [TEXT, OTHER])]
    return [(name, "root", chat() | attributes_for(texts), options) for name, texts in calls]


def node(name, output):
    metadata = {"langgraph_checkpoint_ns": f"{name}:1f0"}
    return {"openinference.span.kind": "CHAIN", "metadata": metadata, "output.value": output}


ANTHROPIC = {
    "anthropic": {"usage": {"input_tokens": 20, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 20}}
}
TOKENS = {
    "OTel before 1.27": {"gen_ai.request.model": "m", USAGE + "prompt_tokens": 100, USAGE + "completion_tokens": 30}
    | {USAGE + "cache_read_input_tokens": 60, USAGE + "cache_creation_input_tokens": 20},
    "OTel": chat(100, 30) | {USAGE + "cache_read.input_tokens": 60, USAGE + "cache_write.input_tokens": 20},
    "OpenInference": LLM
    | {"llm.token_count.prompt": 100, "llm.token_count.completion": 30}
    | {"llm.token_count.prompt_details.cache_read": 60, "llm.token_count.prompt_details.cache_write": 20},
    "Vercel 6": {"ai.operationId": "ai.streamText.doStream", "ai.usage.inputTokens": 100, "ai.usage.outputTokens": 30}
    | {"ai.usage.cachedInputTokens": 60, "ai.usage.inputTokenDetails.cacheWriteTokens": 20},
    "Vercel with the provider's counts": {"ai.operationId": "ai.generateText.doGenerate"}
    | {"ai.usage.promptTokens": 20, "ai.usage.completionTokens": 30}
    | {"ai.response.providerMetadata": {"anthropic": {"cacheReadInputTokens": 60, "cacheCreationInputTokens": 20}}},
    **{
        f"Vercel {version} with Anthropic's own usage": chat(tokens, 30) | {"ai.response.providerMetadata": ANTHROPIC}
        for version, tokens in ((5, 20), (6, 100))
    },
    "Langfuse with OpenAI's nested usage": {
        "langfuse.observation.type": "generation",
        "langfuse.observation.usage_details": {"prompt_tokens": 100, "completion_tokens": 30}
        | {"prompt_tokens_details": {"cached_tokens": 60}, "input_cache_creation": 20},
    },
    "Pydantic AI": chat(100, 30) | {USAGE + "details.cache_read_tokens": 60, USAGE + "details.cache_write_tokens": 20},
    "Strands, with both names": chat(100, 30)
    | {USAGE + "prompt_tokens": 100, USAGE + "cache_read_input_tokens": 60, USAGE + "cache_write_input_tokens": 20},
    "Claude Code": {"span.type": "llm_request", "input_tokens": 20, "output_tokens": 30}
    | {"cache_read_tokens": 60, "cache_creation_tokens": 20},
    "MLflow": {
        "mlflow.spanType": "CHAT_MODEL",
        "mlflow.chat.tokenUsage": {"input_tokens": 100, "output_tokens": 30}
        | {"cache_read_input_tokens": 60, "cache_creation_input_tokens": 20},
    },
    "Langfuse": {
        "langfuse.observation.type": "generation",
        "langfuse.observation.usage_details": {"input": 20, "output": 25, "output_reasoning_tokens": 5, "total": 130}
        | {"input_cached_tokens": 60, "input_cache_creation_5m": 15, "input_cache_creation_1h": 5},
    },
    "Langfuse beside the original attributes": chat(100, 30)
    | {"langfuse.observation.usage_details": {"input": 20, "input_cache_read": 60, "input_cache_creation": 20}},
    "Gemini, whose total shows the thoughts left out": chat(100, 22)
    | {USAGE + "cache_creation.input_tokens": 20}
    | {
        "gcp.vertex.agent.llm_response": {
            "usage_metadata": {"cached_content_token_count": 60, "thoughts_token_count": 8, "total_token_count": 130}
        }
    },
}
for emitter, attributes in TOKENS.items():
    counts = {"input_tokens": 100, "output_tokens": 30, "cache_read_tokens": 60, "cache_write_tokens": 20}
    case(f"tokens: {emitter}", ("call", "root", attributes), model_calls=1, **counts)

claude_sdk = {"llm.token_count.prompt": 100, "llm.token_count.prompt_details.cache_read": 60}
case(
    "the Claude Agent SDK leaves out the cache", ("ClaudeAgentSDK.query", "root", AGENT | claude_sdk), input_tokens=160
)
monocle = {"events": [("metadata", {"prompt_tokens": 70})]}
case("Monocle's usage is on an event", ("call", "root", {"span.type": "inference"}, monocle), input_tokens=70)
case(
    "three spans for one call",
    ("call_llm", "root", {USAGE + "input_tokens": 100}),
    ("generate", "call_llm", chat()),
    ("client", "generate", chat()),
    model_calls=1,
    input_tokens=100,
)
case(
    "usage on the wrapper and none inside",
    ("wrapper", "root", chat()),
    ("client", "wrapper", chat(None, None)),
    model_calls=1,
    input_tokens=100,
)
case(
    "an agent's total over calls that report none",
    ("agent", "root", INVOKE | {USAGE + "input_tokens": 300}),
    *((name, "agent", chat(None, None)) for name in ("one", "two")),
    model_calls=2,
    input_tokens=300,
)
case(
    "an agent's running total, when its only call failed",
    ("agent", "root", INVOKE | {USAGE + "input_tokens": 9000}),
    ("call", "agent", chat(None, None), {"error": True}),
    model_calls=1,
    input_tokens=None,
    cost_usd=0,
)
case(
    "an agent's total, when the span between never came",
    ("agent", "root", INVOKE | {USAGE + "input_tokens": 100}, {"end": 50}),
    ("call", "lost", chat()),
    input_tokens=100,
)
case(
    "a tool's own call beside usage on the agent",
    ("agent", "root", INVOKE | {USAGE + "input_tokens": 300}),
    ("tool", "agent", tool("summarise")),
    ("call", "tool", chat(40)),
    input_tokens=340,
)
case(
    "a wrapper's client fails once and then answers",
    ("wrapper", "root", chat(), {"end": 20}),
    ("first", "wrapper", chat(None, None), {"error": True}),
    ("second", "wrapper", chat()),
    model_calls=2,
    retries=1,
    input_tokens=100,
)
case(
    "twins, of which only the second has the text",
    ("sdk", "root", chat(**{"gen_ai.response.id": "r1"}), {"start": 1, "end": 4}),
    ("patch", "root", chat(sent=[TEXT], **{"gen_ai.response.id": "r1"}), {"start": 2, "end": 3}),
    ("next", "root", chat(sent=[TEXT])),
    model_calls=2,
    duplicated_input_tokens=100,
)
case(
    "a proxy's constant id on calls that overlap",
    *(
        (str(n), "root", chat(100 + n, **{"gen_ai.response.id": "same"}), {"start": n, "end": n + 1.5})
        for n in range(4)
    ),
    model_calls=4,
)
case(
    "two failures at once, each seen twice",
    *((f"{s}{n}", "root", chat(None, None), {"start": 1, "error": True, "scope": s}) for s in "ab" for n in (1, 2)),
    model_calls=2,
)

case(
    "an agent runs inside the call that handed over to it",
    ("router", "root", chat(), {"end": 50}),
    ("billing", "router", INVOKE, {"start": 3, "end": 49}),
    ("call", "billing", chat(), {"start": 4}),
    model_calls=2,
    input_tokens=200,
)
case(
    "a call's span stays open while its tool runs",
    ("call", "root", chat(), {"start": 1, "end": 9}),
    ("tool", "call", tool("search"), {"start": 3, "end": 9}),
    model_seconds=2,
    tool_seconds=6,
)
case(
    "an embedding is not what an agent's total is made of",
    ("agent", "root", INVOKE | {USAGE + "input_tokens": 5000}),
    ("embed", "agent", {"gen_ai.operation.name": "embeddings", USAGE + "input_tokens": 8}),
    input_tokens=5008,
)
case(
    "Gemini's thoughts are only in its total",
    ("call", "root", chat(model="gemini-x", **{USAGE + "total_tokens": 910})),
    output_tokens=810,
)
audio = {"langfuse.observation.usage_details": {"input": 90, "input_audio_tokens": 10, "output": 5}}
case("Langfuse keeps audio in a bucket of its own", ("call", "root", audio), input_tokens=100)
case(
    "LiteLLM repeats a request", ("litellm_request", "root", chat()), ("raw_gen_ai_request", "root", {}), model_calls=1
)
quoted = {
    "mlflow.spanType": '"LLM"',
    "mlflow.llm.model": '"test-model"',
    "mlflow.chat.tokenUsage": {"input_tokens": 100, "output_tokens": 10},
}
case(
    "MLflow over OTLP",
    ("call", "root", quoted),
    ("tool", "root", {"mlflow.spanType": '"TOOL"'}),
    tool_calls=1,
    cost_usd=0.0003,
)
case("a tool that calls itself", ("a", "root", tool("walk")), ("b", "a", tool("walk"), {"label": "a"}), tool_calls=2)
case("a failure class of none", root={"run.failure_class": "None"}, succeeded=True)
case(
    "facts as a framework's metadata",
    root={"ai.telemetry.metadata.run.route": "a", "metadata": {"run.factor.b": 1}},
    route="a",
    factors={"b": "1"},
)
for stars in (1, 4, 5):
    rated = ("call", "root", chat(), {"events": [evaluation("stars", stars)]})
    case(f"a rating of {stars} in 5 is no score", rated, score=None, unreadable_facts="score")
ticked = [{"plan": [{"task": "a", "done": done}, {"task": "b", "done": False}]} for done in (False, True)]
case(
    "a step is ticked off",
    *((str(n), "root", node("work", state), {"label": "work"}) for n, state in enumerate(ticked)),
    plan_steps=2,
    replans=0,
)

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
    "plans: LangGraph",
    ("planner", "root", node("planner", {"plan": ["a", "b", "c"]})),
    ("parser", "planner", node("planner", {"plan": ["a"]})),
    ("replan", "root", node("replan", {"plan": ["b", "c"]})),
    ("again", "root", node("replan", {"plan": ["d"]}), {"label": "replan"}),
    plan_steps=3,
    replans=1,
)
smol = chat() | {"input.value": {"stop_sequences": ["<end_plan>"]}}
smol |= reply("## 1. Facts survey\n1. A fact\n## 2. Plan\n1. Look\n   1. closely\n2. Answer\n")
case(
    "plans: smolagents, with a managed agent",
    *(("boss", "root", AGENT), ("plan", "boss", smol), ("helper", "boss", AGENT), ("own plan", "helper", smol)),
    plan_steps=2,
    replans=0,
)
opening = smol | {"input.value": {"task": "analyzing a situation to derive facts", "stop": ["<end_plan>"]}}
case(
    "plans: smolagents, with no spans for its agents",
    ("boss", "root", opening),
    ("helper", "root", opening),
    plan_steps=2,
    replans=0,
)
case(
    "plans: Google ADK",
    ("one", "root", chat() | reply("/*PLANNING*/\n1. Look\n2. Think\n3. Answer\n/*ACTION*/\n1. Not a step")),
    ("two", "root", chat(40) | reply("/*REPLANNING*/\n1. Ask")),
    plan_steps=3,
    replans=1,
    recovery_input_tokens=40,
)
todos = [
    [("a", "pending"), ("b", "pending")],
    [("a", "completed"), ("b", "pending")],
    [("a", "completed"), ("c", "pending")],
]
arguments = [{"todos": [{"content": text, "status": status} for text, status in items]} for items in todos]
case(
    "plans: a to-do tool",
    *(
        (str(n), "root", tool("write_todos", **{"gen_ai.tool.call.arguments": given}))
        for n, given in enumerate(arguments)
    ),
    plan_steps=2,
    replans=1,
)
case(
    "plans: an OTel plan span",
    ("plan", "root", {"gen_ai.operation.name": "plan"}),
    *(("call", "plan", chat()), ("a", "root", tool("a")), ("b", "root", tool("b"))),
    plan_steps=2,
)
case("plans: home-made", ("think", "root", {"output.value": {"work": {"items": [1, 2, 3, 4]}}}), plan_steps=4)
case(
    "plans: home-made, in the model's reply",
    ("think", "root", {}),
    ("call", "think", chat() | reply('```json\n{"work": {"items": [1, 2]}}\n```')),
    plan_steps=2,
)

case(
    "hand-offs and a tool that is wrapped twice",
    ("a", "root", tool("transfer_to_agent")),
    ("handoff to Billing", "root", TOOL),
    *(("outer", "root", tool("search")), ("inner", "outer", TOOL | {"tool.name": "search"})),
    tool_calls=1,
    handoffs=2,
)
case(
    "an evaluation event",
    ("call", "root", chat(), {"events": [evaluation("correct", 0.4)]}),
    score=0.4,
    succeeded=False,
)
case("two evaluations", ("call", "root", chat(), {"events": [evaluation("a", 1), evaluation("b", 0)]}), score=None)
annotation = {"annotations.0.annotation.name": "correct", "annotations.0.annotation.score": 0.75}
case("an annotation", ("call", "root", chat() | annotation), score=0.75)
case(
    "a project's own keys",
    ("call", "root", chat()),
    root={"run.design": "ours", "app.variant": "theirs", "app.prompt": "v2"},
    design="theirs",
    factors={"prompt": "v2"},
)
case("a key inside OpenInference metadata", ("call", "root", chat()), root={"metadata": {"arm": "b"}}, design="b")
case(
    "an arrival time in ISO 8601",
    root={"run.enqueued_at": "2026-05-28T22:26:30+02:00"},
    queue_seconds=10,
    wall_seconds=110,
)
case("an outcome that we do not know", root={"run.outcome": "timeout"}, outcome=None, unreadable_facts="outcome")

STAGES = {
    "graph": ("outer", {"metadata": {"langgraph_checkpoint_ns": "outer:1|inner:2"}}),
    "agent": ("triage", INVOKE | {"gen_ai.agent.name": "triage"}),
    "function": ("draft", {"ai.operationId": "ai.generateText", "ai.telemetry.functionId": "draft"}),
    "own key": ("mine", {"app.step": "mine", "stage.name": "ours"}),
}
for source, (_, attributes) in STAGES.items():
    case(
        f"stage: {source}",
        ("branch", "root", {}),
        ("holder", "branch", attributes),
        ("call", "holder", chat()),
        stages=1,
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
    folder = Folder(tmp_path_factory.mktemp("conventions"), SETTINGS)
    folder.run("build", folder.write("spans.jsonl", case.spans))
    # The log records come a night later, and must send their trace through the models again.
    folder.run("build", folder.write("logs.json", log_records()))
    return folder


@pytest.mark.parametrize("name", case.expected)
def test_run(built, name):
    assert case.found(built, name) == case.expected[name]


@pytest.mark.parametrize("source", STAGES)
def test_stage(built, source):
    assert (
        built.one(f"select stage from llm_calls where trace_id = '{trace_id(f'stage: {source}')}'") == STAGES[source][0]
    )


def test_only_one_stored_model_keeps_prompt_text(built):
    tables = built.derived_tables()
    assert "spans" in tables
    assert [name for name, rows in tables.items() if TEXT[:40] in "".join(rows)] == ["int_texts", "messages"]


def test_a_trace_that_is_only_a_twin_is_no_run(folder):
    output = {"output.value": {"llm_output": {"id": "r1"}}}
    spans = [span("run", "root", end=9), span("run", "chain", "root", 1, 5, LLM | output)]
    spans.append(span("lone", "client", None, 2, 4, LLM | {"output.value": {"id": "r1"}, "llm.token_count.prompt": 80}))
    folder.run("build", folder.write("spans.jsonl", spans), "--select", "+runs")
    assert folder.rows("select trace_id, model_calls, input_tokens from runs") == [(trace_id("run"), 1, 80)]
