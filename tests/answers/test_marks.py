"""Each kind of finding marks the spans that show it: on the demo, or on hand-made runs for the kinds that it lacks."""

from pathlib import Path

import pytest
from kit import Folder, chat, prose, span, trace_id

from spanhouse.answers.findings import examples_of, read_findings
from spanhouse.answers.marks import Example, mark
from spanhouse.db.connections import run
from spanhouse.errors import WarehouseError
from spanhouse.project.loader import load_project
from spanhouse.report.page import render_report
from spanhouse.settings import Settings, load_settings
from spanhouse.store.reading import open_views

# The calls and other spans of a demo's `run`, which is an example of `finding`.
SPANS = """select span_id from (
        select *, call_number is not null as is_call,
            row_number() over (partition by is_call, tool order by start_ns) as nth,
            count(*) over (partition by is_call, tool) as alike,
            rank() over (partition by is_call or tool is not null order by duration_ms desc) as by_time
        from spans left join (select trace_id, span_id, call_number from llm_calls) using (trace_id, span_id)
        where trace_id = $trace
    ) as own, (from runs where trace_id = $trace) as run, (from findings where id = $id) as finding
    where """
LAST_REPLY = "is_call and nth = alike"
LONG_STEPS = "(is_call or tool is not null) and (by_time = 1 or duration_ms / 1000 >= wall_seconds / 5)"
FIRST_PLANNED = "(select min(start_ns) from spans where trace_id = $trace and plan_steps is not null)"
COSTLIEST = "span_id in (select span_id from llm_calls where trace_id = $trace order by cost_usd desc limit 3)"
# What the demo planted, told from its spans and not from the columns that the findings read.
IN_DEMO = {
    # The time in the system prompt changes with each turn, so a later turn's first call misses.
    "cache_misses": "is_call and nth = 1",
    "cheaper_design": COSTLIEST,
    "factor_effect": f"{LAST_REPLY} and score = 0 and factors[subject] = baseline",
    "failing_segment": f"{LAST_REPLY} and not succeeded and subject = 'class=' || class",
    "failing_tool": "tool = 'order_status'",
    "failure_cause": f"failure_cause = subject and if(subject = 'KeyError', parent_span_id is null, {LAST_REPLY})",
    "hidden_class_gain": f"{LAST_REPLY} and score = 1 and task_class = subject",
    "idle_flags": "name = (select min(raised_by) from flags where trace_id = $trace and kind = 'formatting')",
    "large_results": "is_call and nth > 1",
    "missed_commitment": f"{LONG_STEPS} and wall_seconds > 20",
    "one_step_plans": f"own.plan_steps = 1 and start_ns = {FIRST_PLANNED}",
    "regression": "tool = 'hold_slot' and release = '5.1'",
    "repeated_requests": "is_call and nth > alike - 2",
    "repeated_tool_calls": "tool = 'search_docs' and nth > 1",
    "replan_tail": f"is_error or (own.plan_steps is not null and start_ns > {FIRST_PLANNED})",
    "resent_input": "is_call and nth > 1",
    "restating_stage": "is_call and stage = 'review'",
    "silent_failures": f"{LAST_REPLY} and outcome = 'completed' and score = 0",
    "slower_tail": LONG_STEPS,
    "spend_change": f"{COSTLIEST} and name = 'chat claude-opus-4-1' and ts::date = first_seen",
    "unused_tools": """span_id in (
        select span_id from messages where trace_id = $trace and kind = 'tool_definition' and tool = 'search_policy'
    )""",
    "worse_design": f"{LAST_REPLY} and score = 0",
    "worse_release": "parent_span_id is null and is_error and release = '2.4'",
}
# What holds between an example, `own`, and the `other` run that is shown beside it.
BESIDE = {
    "cheaper_design": "other.design = baseline and other.cost_usd > own.cost_usd",
    "factor_effect": "other.factors['wording'] = 'new' and other.factors['tools'] = own.factors['tools']",
    "hidden_class_gain": "other.design = baseline and other.score < own.score",
    "slower_tail": "other.design = baseline and other.wall_seconds < own.wall_seconds",
    "worse_design": "other.design = baseline and other.score > own.score",
}
# The spans that show each of the other kinds, in the hand-made workload of its name.
HAND_MADE = {
    "carried_history": {"first"},
    "runaway_runs": {f"call-{number}" for number in range(2, 12)},
    "slow_segment": {"call"},
    "slow_step": {"lookup"},
    "truncated_replies": {"cut"},
}
OWN_FINDING = """select workload, experiment, design, 'Our own' as headline, 'ours' as kind, 'lookup' as subject,
    list(trace_id order by trace_id) as example_trace_ids
    from {{ ref('runs') }} where workload = 'slow_step' group by all"""
OWN_YAML = """models:
  - name: finding_own
    meta:
      shown_by:
        look_at: See <b>this</b>.
        spans: >
          select example, span_id, '<i>ours' as note
          from examples join {{ ref('spans') }} using (trace_id) where tool = subject
  - name: finding_broken
    meta:
      shown_by: {look_at: Never said., spans: select no_such_column from examples}
"""


def marked_examples(store):
    views = open_views(store)
    examples = [Example(found, trace) for found in read_findings(views) for trace in examples_of(found)[:2]]
    mark(views, examples)
    views.need(["spans", "runs", "llm_calls", "flags", "messages"])
    return views.connection, examples


@pytest.fixture(scope="module")
def in_demo(demo):
    return marked_examples(demo.store)


def one_run(workload, number, steps, **root):
    """Each step is a name, its attributes and its seconds."""
    trace, clock, spans = f"{workload}-{number}", 100 * number, []
    for name, attributes, seconds in steps:
        spans.append(span(trace, name, "root", clock, clock := clock + seconds, attributes))
    return [*spans, span(trace, "root", None, 100 * number, clock, {"run.workload": workload} | root)]


def hand_made_spans():
    lookup = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "lookup"}
    whole, cut = (chat(output=500, **{"gen_ai.response.finish_reasons": [why]}) for why in ("stop", "length"))
    for number in range(6):
        yield one_run("slow_step", number, [("call", chat(), 1), ("lookup", lookup, 9)])
        yield one_run("truncated_replies", number, [("whole", whole, 1), ("cut", cut, 1)])
        turns = [prose(turn, 8000) for turn in range(number + 1)]
        calls = [
            (name, chat(2000 * len(turns), sent=[*turns, *more]), 1) for name, more in (("first", []), ("next", "x"))
        ]
        yield one_run("carried_history", number, calls, **{"gen_ai.conversation.id": "talk"})
    for number in range(25):
        calls = [(f"call-{call}", chat(), 1) for call in range(12 if number < 5 else 2)]
        yield one_run("runaway_runs", number, calls, **{"run.outcome": "failed" if number < 5 else "completed"})
    for number in range(60):
        seconds = (1 if number % 2 else 9) + number / 100
        yield one_run(
            "slow_segment", number, [("quick", chat(), 0.1), ("call", chat(), seconds)], tenant="ab"[number % 2]
        )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("marks"))
    for name in ("own", "broken"):
        folder.write(f"models/finding_{name}.sql", OWN_FINDING.replace("Our own", f"Our {name}"))
    folder.write("models/own.yml", OWN_YAML)
    folder.run("build", folder.write("spans.jsonl", [one for spans in hand_made_spans() for one in spans]))
    return folder


@pytest.fixture(scope="module")
def hand_made(project):
    return marked_examples(project.store)[1]


def test_every_kind_of_finding_is_tested_here():
    models = load_project(Settings(None, Path())).models
    assert {name.removeprefix("finding_") for name in models if name.startswith("finding_")} == {*IN_DEMO, *HAND_MADE}


@pytest.mark.parametrize("kind", IN_DEMO)
def test_an_example_of_the_demo_marks_its_evidence(in_demo, kind):
    connection, examples = in_demo
    own = [example for example in examples if example.finding["kind"] == kind]
    assert own
    for example in own[:4]:
        given = {"trace": example.trace_id, "id": example.finding["id"]}
        expected = {span_id for (span_id,) in connection.execute(SPANS + IN_DEMO[kind], given).fetchall()}
        assert example.notes.keys() == expected != set()
        assert example.look_at and all(example.notes.values())


@pytest.mark.parametrize("kind", BESIDE)
def test_a_finding_that_compares_has_both_sides_of_one_task(in_demo, kind):
    connection, examples = in_demo
    example = next(example for example in examples if example.finding["kind"] == kind)
    assert example.beside.notes
    assert run(
        connection,
        f"""select own.task_id = other.task_id and {BESIDE[kind]} from runs as own, runs as other, findings
        where own.trace_id = '{example.trace_id}' and other.trace_id = '{example.beside.trace_id}'
            and id = '{example.finding["id"]}'""",
    ) == [(True,)]


@pytest.mark.parametrize("kind", HAND_MADE)
def test_a_hand_made_example_marks_its_evidence(hand_made, kind):
    marked = [set(each.notes) for each in hand_made if each.finding["kind"] == each.finding["workload"] == kind]
    assert marked == [{trace_id(name)[:16] for name in HAND_MADE[kind]}] * 2


def test_a_project_marks_its_own_findings_and_a_mistake_costs_only_the_marks(project):
    text = project.run("trace", trace_id("slow_step-0")).stdout
    assert "Our own\n  See <b>this</b>." in text
    assert "`shown_by.spans` of finding_broken failed: Binder Error" in text
    assert [line.split()[1] for line in text.splitlines() if ": <i>ours" in line] == ["lookup"]
    page = render_report(project.store).decode()
    assert all(said in page for said in ("See &lt;b&gt;this", "<mark>&lt;i&gt;ours", "Its spans could not be marked"))
    assert "no_such_column" not in page


def test_trace_marks_a_run_in_every_form(project):
    given = trace_id("truncated_replies-0")
    rank = project.one("select rank from findings where kind = 'truncated_replies'")
    tree = project.run("trace", given).stdout
    assert f"Finding {rank}: 6 of 12 replies" in tree
    assert [line.split()[1] for line in tree.splitlines() if line.endswith(f">> finding {rank}: cut off")] == ["cut"]
    assert f">> finding {rank}: cut off\nCall 2 " in project.run("trace", given, "--messages").stdout
    for options in ([], ["--messages"]):
        [[finding]] = [each["findings"] for each in project.json("trace", given, *options)]
        assert finding["marks"] == [{"span_id": trace_id("cut")[:16], "note": "cut off"}]
    assert "inding" not in project.run("trace", trace_id("runaway_runs-9")).stdout


def test_marks_that_lack_their_sql_are_refused(folder):
    folder.write("models/finding_own.sql", "select 'Ours' as headline")
    folder.write("models/own.yml", "models:\n  - name: finding_own\n    meta:\n      shown_by: {look_at: Here.}")
    with pytest.raises(WarehouseError, match=r"own\.yml:4: 'spans' is missing"):
        load_project(load_settings(folder.store, start=folder.path))
