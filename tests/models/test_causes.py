"""How calls and runs end, and where their time goes. The cases share one build, and each is its own trace."""

import json

import pytest
from cases import INVOKE, LLM, Cases, tool
from kit import START, Folder, chat, span, trace_id

from spanhouse.answers.summary_wording import causes
from spanhouse.record.stand_ins import error_stand_in

case = Cases()
CALLS, TIMES, PATTERNS = {}, {}, {}


def call(name, attributes, options=None, **expected):
    case(name, ("call", "root", attributes, options or {}))
    CALLS[name] = expected


def failing(message="", **options):
    return {"status": {"code": 2, "message": message}} | options


def response(document):
    return LLM | {"llm.token_count.prompt": 10, "output.value": document}


for number, (attributes, reason) in enumerate(
    [
        (chat() | {"gen_ai.response.finish_reasons": ["stop", "length"]}, "length"),
        (chat() | {"gen_ai.response.finish_reasons": ["refusal"]}, "content_filter"),
        (chat() | {"gen_ai.response.finish_reasons": ["MALFORMED_FUNCTION_CALL"]}, "other"),
        (chat() | {"gen_ai.completion.0.finish_reason": "function_call"}, "tool_call"),
        (chat() | {"ai.response.finishReason": "unknown"}, None),
        (chat() | {"acme.llm.stopReason": "end_turn"}, "stop"),
        (chat() | {"gen_ai.output.messages": [{"role": "assistant", "finish_reason": "length"}]}, "length"),
        (response({"choices": [{"finish_reason": "content_filter"}]}), "content_filter"),
        (response({"role": "assistant", "stop_reason": "max_tokens"}), "length"),
        (response({"candidates": [{"finishReason": "SAFETY"}]}), "content_filter"),
        (response({"usage": {}, "stopReason": "tool_use"}), "tool_call"),
        (response({"usage": {}, "object": "response", "status": "completed"}), "stop"),
        (response({"usage": {}, "incomplete_details": {"reason": "max_output_tokens"}}), "length"),
        (response({"choices": [{"text": '{"finish_reason": "length"}'}]}), None),
        (response({"finish_reason": "length"}), None),
        ({"x.reply": {"usage": {"input_tokens": 5, "output_tokens": 1}, "stop_reason": "max_tokens"}}, "length"),
    ]
):
    call(f"finish {number}", attributes, finish_reason=reason)
call("choice", chat(), {"events": [("gen_ai.choice", {"finish_reason": "length"})]}, finish_reason="length")

for kind, message, expected in [
    ("ThrottlingException", "Too many tokens, please wait", "rate_limit"),
    ("429", "", "rate_limit"),
    ("BadRequestError", "prompt is too long: 429 tokens > 200 maximum", "context_overflow"),
    ("ClientError", "400 The input token count (9) exceeds the maximum", "context_overflow"),
    ("BadRequestError", "filtered due to Azure OpenAI's content management policy", "content_filter"),
    ("AuthenticationError", "", "auth"),
    (None, "504 Gateway Timeout", "timeout"),
    (None, "Error code: 503", "server"),
    ("ValueError", "max_tokens must be under 500", "other"),
    (None, 'Traceback (most recent call last):\n  File "a.py"\n    send(timeout=5)\nKeyError: 1', "other"),
    (None, "", None),
]:
    call(f"error {kind} {message}", chat(None, None) | {"error.type": kind}, failing(message), error_kind=expected)

for key, value in [
    ("gen_ai.response.time_to_first_chunk", 0.25),
    ("ai.response.msToFirstChunk", 250),
    ("gen_ai.server.time_to_first_token", 250),
    ("acme.ttft_ms", 250),
    ("langfuse.observation.completion_start_time", '"2026-05-28T20:26:42.250Z"'),
]:
    call(key, chat() | {key: value}, first_token_ms=250, duration_ms=1000)
first_token = {"name": "new_token", "timeUnixNano": str((START + 2) * 10**9 + 250 * 10**6)}
case.spans.append(span("streamed", "call", None, 2, 3, chat()) | {"events": [first_token]})
CALLS["streamed"] = {"first_token_ms": 250}
call("window", chat(32000, model="gpt-4o"), context_share=0.25)

FAILED = {"run.outcome": "failed"}
LIMITED = ("limited", "root", chat(None, None) | {"error.type": "RateLimitError"}, failing())
ANSWER, BROKEN = ("answer", "root", chat()), ("broken", "root", tool("refund"), failing())
case("ends on a call", ANSWER, LIMITED, root=FAILED, failure_cause="rate_limit", failure_cause_kind="model")
case("got over it", LIMITED, ANSWER, root=FAILED, failure_cause=None)
case("apologises", BROKEN, ANSWER, root=FAILED, failure_cause="refund", failure_cause_kind="tool")
case("crashes later", BROKEN, ANSWER, root={"error.type": "KeyError"}, root_error=True, failure_cause="KeyError")
case("has only a message", ANSWER, ("load", "root", {}, failing("No such customer")), failure_cause="load")
case("labelled", LIMITED, root=FAILED | {"run.failure_class": "gave_up"}, failure_cause="gave_up")
case("succeeds", BROKEN, ANSWER, failure_cause=None)
case(
    "cannot parse",
    ("cut", "root", chat() | {"gen_ai.response.finish_reasons": ["length"]}),
    root={"error.type": "JSONDecodeError"},
    root_error=True,
    failure_cause="length",
)
case("loops", BROKEN, root={"error.type": "GraphRecursionError"}, root_error=True, failure_cause_kind="limit")
case("halts", ANSWER, root={"run.outcome": "halted", "inspect.limit": "token"}, failure_cause="token_limit")


# `record --no-text` must keep enough of a message to tell its kind.
for kind, message in {"auth": "Invalid API key", "server": "Overloaded", "context_overflow": "Prompt too long"}.items():
    call(f"{kind} without text", chat(None, None), failing(error_stand_in(message)), error_kind=kind)


def timed(name, *steps, **expected):
    children = [
        (f"s{start} {end}", "root", own, {"start": start, "end": end, "error": "error.type" in own})
        for own, start, end in steps
    ]
    case(name, *children)
    TIMES[name] = expected


TIMEOUT = {"error.type": "Timeout"}
timed("backs off", (chat() | TIMEOUT, 0, 1), (chat(), 5, 7), retry=5, model=2, other=93)
timed("side by side", (tool("a"), 0, 6), (tool("b"), 2, 10), a=2, b=8, other=90)
timed("a tool holds a call", (tool("a"), 0, 10), (chat(), 2, 9), a=3, model=7, other=90)
timed("a tool is retried", (tool("a") | TIMEOUT, 0, 2), (tool("a"), 3, 4), retry=3, a=1, other=96)
timed("the model tries again", (tool("a") | TIMEOUT, 0, 2), (chat(), 2, 3), (tool("a"), 3, 4), a=3, model=1, other=96)
timed("asks", (tool("ask_user"), 0, 60), (tool("get_user"), 60, 61), person=60, get_user=1, other=39)
timed("pauses", ({"error.type": "GraphInterrupt"}, 0, 1), (chat(), 50, 51), person=49, model=1, other=50)

for message, pattern in [
    ("Order 1734 was closed on Mon, 3 Feb 2026 10:15", "Order <*> was closed on <*>"),
    ("Can't find 'Ann Lee' in /srv/data/users.csv.", "Can't find <*> in <*>."),
    ("No user 0b9c1e7a-aaaa-4bbb-8ccc-abcdefabcdef (ann@example.com)", "No user <*> (<*>)"),
    ('{"error": {"message": "Card 4242 has expired", "code": 7}}', "Card <*> has expired"),
    ("ValueError('no seat 12B left')", "ValueError: no seat <*> left"),
    ("Exit code 2\nsome output", "Exit code <*>"),
]:
    passed_on = ("agent", "root", INVOKE, failing(f"Step failed: {message}"))
    case(message, passed_on, ("tool", "agent", tool("find"), failing(message)))
    PATTERNS[message] = pattern

for conversation in ("langfuse", "phoenix", "unscored"):
    case(conversation, ANSWER, root={"session.id": conversation}, score=None)
inline = {"session.annotations.0.annotation.name": "resolved", "session.annotations.0.annotation.score": 0.75}
case("inline", ANSWER, root={"session.id": "inline"} | inline, score=None)
SCORE = {"traceId": None, "sessionId": "langfuse", "name": "resolved", "dataType": "NUMERIC"}
SCORES = [
    SCORE | {"value": 0, "timestamp": "2026-06-01T00:00:00Z"},
    SCORE | {"value": 0.5, "timestamp": "2026-06-02T00:00:00Z"},
    {"session_id": "phoenix", "name": "resolved", "annotator_kind": "LLM", "result": {"label": "yes"}},
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("causes"))
    scores = [folder.write(f"score-{number}.json", json.dumps(score)) for number, score in enumerate(SCORES)]
    folder.run(
        "build",
        folder.write("spans.jsonl", case.spans),
        *scores,
        "--select",
        "+conversations +int_errors +int_run_times",
    )
    return folder


def test_runs(built):
    assert {name: case.found(built, name) for name in case.expected} == case.expected


def test_calls(built):
    calls = {row["trace_id"]: row for row in built.json("query", "from llm_calls")}
    assert {name: {column: calls[trace_id(name)][column] for column in own} for name, own in CALLS.items()} == CALLS


def test_each_second_counts_once(built):
    rows = built.rows("select trace_id, if(kind = 'tool', subject, kind), ns / 1e9 from int_run_times")
    assert {
        name: {what: seconds for trace, what, seconds in rows if trace == trace_id(name)} for name in TIMES
    } == TIMES


def test_an_error_counts_where_it_began_without_what_varies(built):
    rows = built.rows("select trace_id, pattern from int_errors")
    found = {message: [pattern for trace, pattern in rows if trace == trace_id(message)] for message in PATTERNS}
    assert found == {message: [pattern] for message, pattern in PATTERNS.items()}


def test_a_conversation_takes_its_latest_score(built):
    scores = dict(built.rows("select conversation_id, score from conversations"))
    assert scores == {"langfuse": 0.5, "phoenix": 1, "inline": 0.75, "unscored": None}


@pytest.mark.slow
def test_a_conversations_score_is_forgotten_with_its_last_run(folder):
    spans = [span(turn, "call", attributes=chat() | {"session.id": "langfuse"}) for turn in "ab"]
    folder.run("build", folder.write("a.jsonl", spans), folder.write("b.json", json.dumps(SCORES[0])))
    for turn, left in (("a", 1), ("b", 0)):
        folder.run("forget", "--trace-id", trace_id(turn), "--yes")
        assert folder.one("select count(*) from raw_events") == left


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        ({}, ""),
        ({None: 3}, "The traces show none; label failed runs with a failure_class"),
        ({"timeout": 3, None: 1}, "timeout 3; the traces show none for 1 run"),
        ({None: 9, "timeout": 1}, "The traces show none for 9 runs; the others ended on timeout 1"),
    ],
)
def test_the_summary_leads_with_the_largest_cause_or_the_lack_of_one(counts, said):
    assert causes([{"cause": cause, "runs": runs} for cause, runs in counts.items()]) == said
