"""The readers of transcripts. `tests/models/test_histories.py` checks what the models make of their spans."""

import io
import json
import zipfile

import pyarrow as pa
import pytest
from transcript_logs import Session, as_lines, at, said, use

from spanhouse.ingest import Given, NotAnExport, Origin, limits, read_export


def batches_of(name, files):
    data = {key: (text if isinstance(text, str) else as_lines(text)).encode() for key, text in files.items()}
    origin = Origin(name, Given(data, lambda other: pa.BufferReader(data[other])))
    return list(read_export(lambda: pa.BufferReader(data[name]), origin=origin))


def spans_of(files):
    """Of every file, in the order that they started, each with its attributes as keys of its own."""
    batches = [batch for name in files for batch in batches_of(name, files)]
    assert [reject for batch in batches for reject in batch.rejects] == []
    rows = [row for batch in batches for row in batch.spans.to_pylist(maps_as_pydicts="strict")]
    return sorted((row | row["attributes"] for row in rows), key=lambda row: row["start_ns"])


def only(spans, operation):
    return [span for span in spans if span.get("gen_ai.operation.name") == operation]


def tokens(spans):
    keys = [f"gen_ai.usage.{kind}_tokens" for kind in ("input", "output")]
    return [tuple(span.get(key) and int(span[key]) for key in keys) for span in only(spans, "chat")]


def sent(span):
    parts = [part for message in json.loads(span["gen_ai.input.messages"]) for part in message["parts"]]
    return [part.get("content") or part.get("response") or part.get("name") for part in parts]


def traces(spans):
    return len({span["trace_id"] for span in spans})


def test_a_replys_lines_are_one_call_and_a_placeholder_is_estimated():
    log = Session()
    log.prompt("Hi.")
    usage = {"input_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 96}
    for name, text, output in [("a", "x" * 150, 2), ("a", "x" * 150, 3), ("b", "x" * 300, 2), ("b", "", 80)]:
        log.line("assistant", [said(text)], {"id": name, "model": "m", "usage": usage | {"output_tokens": output}})
    log.line("assistant", [said("Nothing to say.")], {"id": "c", "model": "<synthetic>"})
    log.now += 10**6
    log.line("user", "Days later.", isMeta=True)
    spans = spans_of({"log": [{"type": "new-kind"}, *log.lines, {"type": "another"}]})
    # 300 characters are 100 tokens, and the prompt is 1 of the 1,001.
    assert tokens(spans) == [(1001, 100), (1001, 80)]
    assert [call.get("spanhouse.logged_output_tokens") for call in only(spans, "chat")] == ["3", None]
    assert {call["spanhouse.history.unlogged_tokens"] for call in only(spans, "chat")} == {"1000"}
    [root] = only(spans, "invoke_agent")
    assert (root["run.workload"], root["run.release"], root["branch"]) == ("shop", "2.1.0", "fix")
    assert root["end_ns"] - root["start_ns"] < 10


def delegation():
    main = Session()
    main.prompt("Find it.")
    main.reply(use("t", "Task", subagent_type="explore", prompt="Look."))
    helper = main.subagent("a1", "explore", "Look.")
    helper.reply(said("Here."))
    progress = [
        {
            "type": "progress",
            "parentToolUseID": "t",
            "data": {"type": "agent_progress", "agentId": "a1", "message": line},
        }
        for line in helper.lines
    ]
    return main.lines, helper.lines, progress


@pytest.mark.parametrize("layout", ["progress", "inline", "own file", "both"])
def test_a_subagent_is_below_its_task_wherever_its_lines_are(layout):
    main, helper, progress = delegation()
    files = {
        "progress": {"s1.jsonl": main + progress},
        "inline": {"s1.jsonl": main + [line | {"agentId": None} for line in helper]},
        "own file": {"s1.jsonl": main, "agent-a1.jsonl": helper},
        "both": {"s1.jsonl": main + progress, "s1/subagents/agent-a1.jsonl": helper},
    }
    spans = spans_of(files[layout])
    [task], [_, subagent] = [span for span in spans if span["name"] == "Task"], only(spans, "invoke_agent")
    # It has no result yet.
    assert only(spans, "execute_tool") == []
    assert (subagent["name"], subagent["parent_span_id"]) == ("explore", task["span_id"])
    assert (traces(spans), len(only(spans, "chat"))) == (1, 2)


def test_a_subagent_finds_its_parent_in_a_zip_and_is_a_run_without_it():
    main, helper, _ = delegation()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as zipped:
        zipped.writestr("agent-a1.jsonl", as_lines(helper))
        zipped.writestr("s1.jsonl", as_lines(main))
    members = read_export(lambda: pa.BufferReader(packed.getvalue()))
    assert (
        len({name for member in members for part in member.content for name in part.spans["trace_id"].to_pylist()}) == 1
    )
    [root] = only(spans_of({"agent-a1.jsonl": helper}), "invoke_agent")
    assert (root["parent_span_id"], root["gen_ai.conversation.id"]) == (None, "s1")


def test_a_transcript_leaves_no_bookmark():
    assert batches_of("log", {"log": delegation()[0]})[-1].bookmark is None


def rollout(*records, start=0, step=1, **session):
    header = ("session_meta", {"id": "th", "cwd": "/src/shop", "cli_version": "0.9"} | session)
    lines = enumerate([header, ("turn_context", {"model": "gpt-5"}), *records])
    return [{"timestamp": at(start + n * step), "type": kind, "payload": payload} for n, (kind, payload) in lines]


def message(role, text):
    return "response_item", {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def counted(total, last=None):
    info = {"total_token_usage": {"input_tokens": total, "output_tokens": total // 10}}
    info |= {"last_token_usage": last and {"input_tokens": last, "output_tokens": last // 10}}
    return "event_msg", {"type": "token_count", "info": info}


ASK, ANSWER = message("user", "List them."), message("assistant", "None.")
SHELL = "response_item", {"type": "function_call", "name": "shell", "call_id": "c", "arguments": "{}"}
OUTPUT = "response_item", {"type": "function_call_output", "call_id": "c", "output": "Exit code: 2\nOutput:\n"}
FIRST, SECOND = counted(100, 100), counted(250, 150)
RECORDED = "token_usage_record", {"usage": {"input_tokens": 100, "output_tokens": 10}}


@pytest.mark.parametrize(
    "records",
    [
        [ASK, SHELL, FIRST, OUTPUT, FIRST, ANSWER, SECOND],
        [ASK, SHELL, OUTPUT, FIRST, ANSWER, SECOND, SECOND],
        [ASK, FIRST, SHELL, OUTPUT, SECOND, ANSWER],
        [ASK, SHELL, RECORDED, OUTPUT, FIRST, ANSWER, SECOND],
        [ASK, SHELL, counted(100), OUTPUT, ANSWER, counted(250)],
    ],
)
def test_codex_counts_each_call_once_wherever_its_usage_is(records):
    spans = spans_of({"log": rollout(message("user", "<environment_context>"), *records)})
    assert (tokens(spans), traces(spans)) == ([(100, 10), (150, 15)], 1)
    assert [sent(call) for call in only(spans, "chat")][1] == ["shell", "Exit code: 2\nOutput:\n"]
    assert [tool["status_code"] for tool in only(spans, "execute_tool")] == [2]


def test_codex_leaves_a_forks_copy_to_its_parent_and_puts_a_subagent_in_its_turn():
    parent = rollout(ASK, SHELL, FIRST, OUTPUT)
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "th"}}}
    child = rollout(ASK, SHELL, FIRST, OUTPUT, message("user", "Help."), start=4, step=0.001, id="kid", source=source)
    child += rollout(ANSWER, SECOND, start=4)[2:]
    spans = spans_of({"a/rollout-1-th.jsonl": parent, "b/rollout-2-kid.jsonl": child})
    assert (tokens(spans), traces(spans)) == ([(100, 10), (150, 15)], 1)
    assert sent(only(spans, "chat")[1]) == ["Help."]


def test_a_prompt_that_compaction_keeps_stays_in_its_own_turn():
    compacted = "compacted", {"replacement_history": [ASK[1], message("user", "Summary.")[1]]}
    spans = spans_of({"log": rollout(ASK, ANSWER, FIRST, compacted, message("user", "More."), ANSWER, SECOND)})
    holders = [span for span in spans if "List them." in span.get("gen_ai.input.messages", "")]
    assert (len(holders), traces(holders), traces(spans)) == (2, 1, 2)
    assert sent(only(spans, "chat")[1]) == ["Summary.", "More."]


def trajectory(*steps, name="solver", **more):
    return {"schema_version": "ATIF-v1.7", "agent": {"name": name, "model_name": "m"}, "steps": list(steps)} | more


def step(prompt_tokens, **more):
    metrics = {"prompt_tokens": prompt_tokens, "completion_tokens": 1}
    return {"source": "agent", "message": "Working.", "metrics": metrics} | more


TASK = {"source": "user", "message": "Solve it."}


def test_a_trajectory_its_subagents_and_its_continuation_are_one_run():
    calls = [{"tool_call_id": name, "function_name": "ask", "arguments": {}} for name in "ab"]
    references = {"a": {"trajectory_id": "in"}, "b": {"trajectory_path": "subs/out.json"}}
    results = [{"source_call_id": name, "subagent_trajectory_ref": [one]} for name, one in references.items()]
    first = trajectory(
        TASK, step(10, tool_calls=calls, observation={"results": results}), continued_trajectory_ref="2.json"
    )
    first["subagent_trajectories"] = [trajectory(TASK, step(20), name="inner", trajectory_id="in")]
    files = {
        "t/1.json": [first],
        "t/2.json": [trajectory(TASK, step(10, is_copied_context=True), step(40))],
        "t/subs/out.json": [trajectory(TASK, step(30), name="outer")],
    }
    spans = spans_of(files)
    assert (traces(spans), sorted(tokens(spans))) == (1, [(10, 1), (20, 1), (30, 1), (40, 1)])
    names = {span["span_id"]: span["name"] for span in spans}
    parents = sorted((agent["name"], names.get(agent["parent_span_id"], "")) for agent in only(spans, "invoke_agent"))
    assert parents == [("inner", "ask"), ("outer", "ask"), ("solver", ""), ("solver", "solver")]


def test_long_documents_and_long_files_of_lists_are_read_whole(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 2000)
    assert len(tokens(spans_of({"log": [trajectory(TASK, *map(step, range(1, 101)))]}))) == 100
    assert len(tokens(spans_of({"log": [OPENAI] * 20}))) == 60


def test_a_step_that_asked_no_model_runs_its_tools_and_is_no_call():
    dispatch = {"source": "agent", "llm_call_count": 0, "tool_calls": [{"tool_call_id": "a", "function_name": "load"}]}
    spans = spans_of(
        {"log": [trajectory(TASK, dispatch | {"observation": {"results": [{"content": "ok"}]}}, step(10))]}
    )
    assert [sent(call) for call in only(spans, "chat")] == [["Solve it.", "load", "ok"]]
    assert len(only(spans, "execute_tool")) == 1


def test_a_copied_turn_is_the_same_run_under_new_line_ids():
    lines = delegation()[0]
    copied = [line | {"sessionId": "s2", "uuid": line["uuid"] + "x"} for line in lines]
    assert len({(span["trace_id"], span["span_id"]) for span in spans_of({"a": lines, "b": copied})}) == 3


def test_an_agents_own_log_in_a_trial_is_not_counted_beside_its_trajectory():
    name = "job/sum__a1/agent/sessions/s1.jsonl"
    with pytest.raises(NotAnExport, match="Harbor trial"):
        batches_of(name, {name: delegation()[0]})


OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Add."},
    {"role": "assistant", "tool_calls": [{"id": "0", "function": {"name": "add", "arguments": "{}"}}]},
    {"role": "tool", "tool_call_id": "0", "content": "4"},
    {"role": "assistant", "tool_calls": [{"id": "0", "function": {"name": "check", "arguments": "{}"}}]},
    {"role": "tool", "tool_call_id": "0", "content": "ok"},
    {"role": "user", "content": "Thanks."},
    {"role": "assistant", "content": "Welcome."},
]
ANTHROPIC = [
    *OPENAI[1:2],
    {"role": "assistant", "content": [use("a", "add")]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": [said("4")]}]},
    {"role": "assistant", "content": [use("b", "check")]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "b", "content": "ok"}]},
    *OPENAI[-2:],
]


@pytest.mark.parametrize("line", [{"messages": OPENAI}, OPENAI, {"system": "Be brief.", "messages": ANTHROPIC}])
def test_a_list_of_messages_is_a_conversation_even_if_it_comes_twice(line):
    spans = spans_of({"log": [line]})
    assert [sent(call) for call in only(spans, "chat")] == [["Be brief.", "Add."], ["add", "4"], ["Thanks."]]
    assert [(tool["name"], tool.get("gen_ai.tool.call.result")) for tool in only(spans, "execute_tool")] == [
        ("add", None),
        ("check", "ok"),
    ]
    assert (traces(spans), traces(spans_of({"log": [line, line]}))) == (2, 4)


def test_two_harbor_jobs_are_two_designs_and_no_time_is_invented(folder):
    for job, rewards in {"old": [0, 1], "new": [1, 1]}.items():
        for task, reward in enumerate(rewards):
            result = {"task_name": f"t{task}", "trial_name": f"t{task}__a1", "source": "sums"}
            result |= {"verifier_result": {"rewards": {"reward": reward}}}
            result |= {"agent_execution": {"started_at": at(0), "finished_at": at(30)}} if job == "new" else {}
            folder.write(f"in/{job}/t{task}__a1/result.json", json.dumps(result))
            steps = TASK, step(1000, model_name="test-model")
            folder.write(f"in/{job}/t{task}__a1/agent/trajectory.json", json.dumps(trajectory(*steps)))
    folder.write("in/chats.jsonl", as_lines([{"messages": OPENAI}]))
    folder.build_core("in")
    sql = """select workload, design, list(task_id order by task_id), avg(score), sum(cost_usd), max(wall_seconds),
        max(model_seconds), count(started_at) from runs group by all order by all"""
    assert folder.rows(sql) == [
        ("sums", "new", ["t0", "t1"], 1, 0.00402, 30, None, 2),
        ("sums", "old", ["t0", "t1"], 0.5, 0.00402, None, None, 0),
        ("unknown", "default", [None, None], None, None, None, None, 0),
    ]
    assert folder.rows("select tool, result, duration_ms, ts from tool_calls order by tool") == [
        ("add", "4", None, None),
        ("check", "ok", None, None),
    ]
    # A run with no time is as old as its load.
    folder.run("prune", "--older-than", "1d", "--yes")
    assert folder.rows("select design, count(*) from runs group by all order by all") == [("default", 2), ("old", 2)]


def test_a_build_that_can_read_nothing_fails_and_says_what_it_found(folder):
    folder.write("in/a.jsonl", '{"speaker": "Ann", "line": "Hello"}\n')
    output = folder.run("build", "in", status=2).output
    assert "1 .jsonl file" in output
    assert "JSON with the keys speaker, line" in output
