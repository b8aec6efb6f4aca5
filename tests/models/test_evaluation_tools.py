"""LangSmith's exports and Inspect's logs, followed into the models in one build."""

import json

import inspect_logs
import pytest
from inspect_logs import at, call, event, sample, spanned
from kit import Folder, prose, trace_id

PROMPT = prose("system", 600)


def langchain(kind, content):
    # With its keys sorted, as LangSmith has it.
    return {"id": ["langchain", "schema", "messages", kind], "kwargs": content, "lc": 1, "type": "constructor"}


def halves(trace, name, run_type, start, end, outputs=None, **posted):
    """A run's post, and the patch of an SDK that repeats neither its name, its type nor its start."""
    root = f"20260101T000000000000Z{trace_id(trace)}"
    own_id = trace_id(name + trace if start else trace)
    shared = {
        "id": own_id,
        "dotted_order": f"{root}.20260101T00000{start}000000Z{own_id}" if start else root,
    }
    post = shared | {"name": name, "run_type": run_type, "start_time": at(start), **posted}
    return post, shared | {"end_time": at(end), "outputs": outputs}


def agent_run(trace, **root):
    usage = {"input_tokens": 1000, "output_tokens": 10, "input_token_details": {"cache_read": 400}}
    reply = {"generations": [[{"message": langchain("AIMessage", {"content": "Done.", "usage_metadata": usage})}]]}
    sent = {
        "inputs": {"messages": [[langchain("SystemMessage", {"content": PROMPT})]]},
        "extra": {"metadata": {"ls_model_name": "test-model"}},
    }
    return [
        halves(trace, "agent", "chain", 0, 9, **root),
        halves(trace, "first", "llm", 1, 2, reply, **sent),
        halves(trace, "lookup", "tool", 3, 4, {"output": "found"}, inputs={"sku": 1}),
        halves(trace, "second", "llm", 5, 6, reply, **sent),
    ]


def graded(number, value, *work):
    grader = spanned("graded", "scorer", 10, 30, call(11, {"input_tokens": 5000, "output_tokens": 0}))
    return sample(number, *spanned("generate", "solver", 1, 5, *work or [call(1)]), *grader, value=value)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("tools"))
    runs = agent_run("live", session_name="shop", extra={"metadata": {"thread_id": "t-1"}})
    for session, score in (("old", 0), ("new", 1)):
        runs += agent_run(
            session, session_id=session, reference_example_id="e", feedback_stats={"right": {"n": 1, "avg": score}}
        )
    [(unfinished, _), *children] = agent_run("unfinished")
    posts, patches = zip(*runs, *children, strict=True)
    folder.write("exports/1-patches.json", json.dumps({"patch": patches}))
    folder.write("exports/2-posts.json", json.dumps({"post": [*posts, unfinished]}))

    cached = {"input_tokens": 100, "output_tokens": 10, "input_tokens_cache_read": 40}
    counted = [
        graded("inside", "C", call(1, cached | {"total_tokens": 110})),
        graded("apart", "C", call(1, cached | {"total_tokens": 150})),
        graded("anthropic", "C", call(1, cached | {"total_tokens": 110}, "anthropic/test-model")),
        graded("replayed", "C", call(1, cache="read")),
        graded("team", "C", call(1), event("tool", 3, function="transfer_to_clerk", agent="clerk")),
    ]
    logs = [
        inspect_logs.log(*counted, task="counted"),
        inspect_logs.log(*(graded(number, grade) for number, grade in enumerate("CPII")), model="weak"),
        inspect_logs.log(*(graded(number, grade) for number, grade in enumerate("CCCP")), model="strong"),
    ]
    for seconds, prompt in enumerate(("Add.", "Add with care.", "Add."), 1):
        steps = [{"solver": "system_message", "params": {"template": prompt}}]
        logs.append(inspect_logs.log(sample(1, call(seconds)), task="edited", model="m", steps=steps))
    folder.write("exports/labels.csv", 'task_id,design,class\n1,"m,v2",careful\n')
    for number, log in enumerate(logs):
        folder.write(f"exports/{number}.json", json.dumps(log))
    folder.build_core("exports", also="+design_comparisons")
    return folder


def test_posts_and_patches_meet_across_files(built):
    columns = "workload, conversation_id, wall_seconds, model_calls, tool_calls, input_tokens, cache_read_tokens"
    where = f"where trace_id = '{trace_id('live')}'"
    assert built.one(f"select {columns}, duplicated_input_chars from runs {where}") == (
        *("shop", "t-1", 9, 2, 1, 2000, 800, 600),
    )
    assert built.one(f"select tool, arguments, result from tool_calls {where}") == ("lookup", '{"sku":1}', "found")


def test_a_span_takes_its_name_from_its_post(built):
    names = built.rows(f"select name from spans where trace_id = '{trace_id('live')}' order by start_ns")
    assert names == [("agent",), ("first",), ("lookup",), ("second",)]


def test_a_run_whose_patch_never_came_has_no_outcome(built):
    assert built.one(f"select outcome, model_calls from runs where trace_id = '{trace_id('unfinished')}'") == (None, 2)


def test_langsmiths_experiments_are_designs_of_one_evaluation(built):
    sql = (
        "select design, task_id, score from runs where (workload, experiment) = ('langsmith', 'evaluation') order by 1"
    )
    assert built.rows(sql) == [("new", "e", 1), ("old", "e", 0)]


def test_inspects_input_counts_the_cache_once_and_a_replayed_reply_is_free(built):
    rows = built.rows(
        "select task_id, input_tokens, cost_usd, handoffs from runs where workload = 'counted' order by 1"
    )
    # At $2 a million tokens in, $0.50 from the cache and $10 out.
    assert rows == [
        ("anthropic", 140, 0.00032, 0),
        ("apart", 140, 0.00032, 0),
        ("inside", 100, 0.00024, 0),
        ("replayed", 100, 0, 0),
        ("team", 100, 0.0003, 1),
    ]


def test_inspects_grader_is_a_judge_and_its_logs_pair(built):
    sql = """select design, avg(score), max(input_tokens), max(wall_seconds), max(judge_cost_usd)
        from runs where workload = 'sums' group by 1 order by 1"""
    assert built.rows(sql) == [("strong", 0.875, 100, 4, 0.01), ("weak", 0.375, 100, 4, 0.01)]
    sql = "select tasks, abs(difference) from design_comparisons where workload = 'sums' and metric = 'score' limit 1"
    assert built.one(sql) == (4, 0.5)


def test_a_change_in_the_tasks_code_is_a_new_version_of_its_design(built):
    rows = built.rows("select design, class from runs where workload = 'edited' order by started_at")
    assert rows == [("m", None), ("m,v2", "careful"), ("m", None)]
