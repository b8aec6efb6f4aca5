"""`--no-text`. Every text in these spans has the word `walrus`, and no name or id has."""

import json
from pathlib import Path

import pytest
from kit import Folder, chat, key_values, otlp, span, trace_id

from spanhouse.record import plain
from spanhouse.record.masking import Masker
from spanhouse.record.stand_ins import stand_in
from spanhouse.settings import Settings, load_settings

SAID = "walrus"
NO_PROJECT = Settings(None, Path())


def without_text(document, settings=NO_PROJECT):
    return Masker(settings, with_text=False).masked(document)


def kept_of(one, settings=NO_PROJECT):
    return plain.unpacked(without_text(one, settings))


def tool(name, result, arguments=SAID):
    return {"openinference.span.kind": "TOOL", "tool.name": name, "input.value": arguments, "output.value": result}


def failed(one, message):
    return one | {"status": {"code": 2, "message": message}}


ASKED = {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "find", "input": {"name": SAID}}]}
ANSWERED = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": f"Error: {SAID}"}]}
USAGE = {"prompt_tokens_details": {"cached_tokens": 80}}
REPLY = {"id": "r-1", "usage": USAGE, "choices": [{"message": {"role": "assistant", "content": SAID}}]}
WRAPPED = {"type": "tool", "data": {"content": SAID, "tool_call_id": "c7", "status": "error"}}


def runs(prefix):
    """A trace for each way in which a figure rests on what lies in or beside a text."""
    request = {"system": SAID, "messages": [ASKED, ANSWERED], "tools": [{"name": "idle", "description": SAID}]}
    children = {
        "whole documents": [{"attributes": chat(**{"input.value": request, "output.value": REPLY})}],
        "events": [
            {
                "attributes": chat(),
                "events": [
                    ("gen_ai.assistant.message", {"content": [{"text": SAID}, {"toolUse": {"name": "find"}}]}),
                    ("gen_ai.tool.message", {"id": "c2", "content": SAID}),
                ],
            }
        ],
        "tools": [
            {"attributes": tool("a", {"error": SAID})},
            {"attributes": tool("b", {"error": None, "note": SAID})},
            {"attributes": tool("task", SAID, {"subagent_type": SAID})},
        ],
        "twins": [{"attributes": tool("a", WRAPPED), "scope": scope} for scope in ("one", "other")],
        "paused by output": [{"attributes": {"output.value": {"__interrupt__": SAID}}}],
        "paused by error": [{"status": {"code": 2, "message": f"GraphInterrupt(({SAID}))"}}],
        "failed": [{"status": {"code": 2, "message": f"No {SAID}"}}],
    }
    spans = []
    for task, members in children.items():
        facts = {"metadata": {"run.task_id": task, "thread_id": prefix, "question": SAID}, "run.design": prefix}
        spans.append(span(prefix + task, "root", end=2, attributes=facts))
        spans += [span(prefix + task, f"step {number}", "root", **more) for number, more in enumerate(members)]
    # The two copies are not one call.
    return otlp(spans).replace("r-1", f"{prefix}-1")


def test_a_build_gives_the_same_figures_without_the_text(folder):
    masker = Masker(NO_PROJECT, with_text=False)
    recorded = "".join(json.dumps(masker.masked(json.loads(line))) + "\n" for line in runs("bare").splitlines())
    assert SAID not in recorded
    exports = folder.write("bare.jsonl", recorded), folder.write("whole.jsonl", runs("whole"))
    folder.build_core(*exports, also="+tool_usage")
    figures = "task_id, outcome, model_calls, cost_usd, tool_calls, tool_errors, handoffs"
    for design in ("whole", "bare"):
        assert folder.rows(f"from runs select {figures} where conversation_id = '{design}' order by 1") == [
            # 100 tokens in at $2 a million, and 10 out at $10.
            ("events", "completed", 1, 0.0003, 1, 0, 0),
            ("failed", "failed", 0, 0, 0, 0, 0),
            ("paused by error", "paused", 0, 0, 0, 0, 0),
            ("paused by output", "paused", 0, 0, 0, 0, 0),
            ("tools", "completed", 0, 0, 2, 1, 1),
            ("twins", "completed", 0, 0, 1, 1, 0),
            # 80 of the 100 were cached, at $0.50.
            ("whole documents", "completed", 1, 0.00018, 1, 1, 0),
        ]
    assert folder.rows("select design, offered_runs from tool_usage where tool = 'idle' order by 1") == [
        ("bare", 1),
        ("whole", 1),
    ]
    unknown = "select count(measured_input_chars) from runs where design = 'bare'"
    assert folder.one(unknown) == 0


@pytest.mark.parametrize(
    "attributes",
    [
        dict.fromkeys(("tool.result", "gen_ai.memory.content", "anthropic.tool_result.content", "made.up"), SAID),
        {"langsmith.metadata.question": SAID, "metadata": {SAID: 1, "user_id": "u-1"}},
        {"llm.input_messages.0.message.name": SAID, "llm.tools.0.tool.json_schema": {"name": "a", "about": SAID}},
        {"plan.steps": [SAID], "retry.reason": f"It said {SAID}, again", "run.result": f"It is a {SAID}."},
        {"evaluations.0.evaluation.explanation": SAID, f"seen: {SAID}?": 1},
        {"llm.invocation_parameters": {"user": SAID}, "ai.response.providerMetadata": {"openai": {"logprobs": SAID}}},
        # A model's own JSON, a tool's, and a participant's name.
        chat(**{"output.value": {"id": SAID, "model": SAID, "type": SAID, "name": SAID}}),
        chat(
            **{"gen_ai.input.messages": [{"role": "tool", "content": [{"id": SAID}]}, {"role": "user", "name": SAID}]}
        ),
        tool("a", {"id": SAID, "usage": {"plan": SAID}}, {"conversation": SAID, "tools": [{"name": SAID}]}),
    ],
)
def test_no_text_survives_in_an_attribute_wherever_it_lies(attributes):
    pairs = key_values(attributes)
    one = span("t", "s", attributes=attributes, events=[("gen_ai.choice", attributes)], links=[{"attributes": pairs}])
    assert SAID not in json.dumps(without_text({"resource": {"attributes": pairs}, "spans": [one]}))


def test_no_text_survives_in_the_other_fields():
    sentence = f"Where is my {SAID}?"
    events = [(sentence, {}), ("exception", {"exception.message": SAID, "exception.stacktrace": SAID})]
    one = span("t", "s", label=sentence, events=events, traceState=f"q={SAID},ot=th:c", note=SAID)
    bodies = [{"stringValue": SAID}, {"bytesValue": SAID}, {"kvlistValue": {"values": key_values({"content": SAID})}}]
    logs = [{"eventName": "gen_ai.user.message", "body": body} for body in bodies]
    kept = without_text({"spans": [failed(one, f"TimeoutError: {SAID}")], "logRecords": logs})
    assert SAID[:4] not in json.dumps(kept)
    [one] = kept["spans"]
    assert (one["traceId"], one["traceState"]) == (trace_id("t"), "ot=th:c")
    assert one["status"]["message"].startswith("TimeoutError ")


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("POST /tickets/{id}", "POST /tickets/{id}"),
        ("handoff to Refund Agent", "handoff to Refund Agent"),
        ("生成回答", "生成回答"),
        ("我的订单在哪里", ""),
        ("tell me where my order is", ""),
        ("find(city='Oslo')", ""),
        ("mail ann@example.com", ""),
        ("search red shoes", "search "),
    ],
)
def test_a_name_stays_unless_it_is_a_sentence_or_quotes_the_input(name, kept):
    attributes = {"input.value": {"query": "red shoes in size 9", "to": "Refund Agent"}, "agent.name": "Refund Agent"}
    assert kept_of(span("t", name, attributes=attributes))["name"].partition("[text ")[0] == kept


def test_texts_that_differed_still_differ():
    kept = kept_of(span("t", "s", attributes={"a": "yes", "b": "no", "c": "yes", "count": 3}))["attributes"]
    assert (kept["a"] == kept["c"], kept["a"] == kept["b"], kept["count"]) == (True, False, 3)


def test_a_project_makes_its_own_keys_known(tmp_path):
    project = Folder(tmp_path, '[attributes]\ntask_id = "ticket.id"\nspan_input = "app.question"\n')
    project.write("seeds/attribute_aliases.csv", "field,key\nstage,app.step\n")
    attributes = {"ticket.id": "T-1", "app.step": "draft", "app.question": SAID, "app.other": SAID}
    kept = kept_of(span("t", "s", attributes=attributes), load_settings(start=tmp_path))["attributes"]
    assert [key for key in attributes if kept[key] == attributes[key]] == ["ticket.id", "app.step"]


def test_a_stand_in_still_tells_a_refusal_from_an_error():
    refusals = ["The user doesn't want to proceed, Jane.", {"data": {"content": "User rejected the tool call for x"}}]
    refusals.append("Permission for this tool use was denied. The tool use was rejected.")
    assert [stand_in(result).split(" [")[0] for result in refusals] == ["Tool call declined"] * 3
    assert stand_in("Error: payment declined").split(" [")[0] == "Error"
