import json
import time
from datetime import date, timedelta

import pytest
from kit import PRICES, START, Folder, chat, otlp, run_of, span, trace_id
from stored_text import files_holding

pytestmark = pytest.mark.slow

SECRET, USER = "planted-secret", "user-1042"
NOW = round(time.time()) - START


def test_forget_leaves_no_trace_in_any_file_and_the_export_cannot_bring_it_back(folder):
    facts = {"user.id": USER, "run.task_id": "theirs", "run.result": SECRET, "run.design": SECRET, "session.id": SECRET}
    call = chat(sent=[SECRET], **{"gen_ai.response.id": "r1"})
    theirs = [span("theirs", "root", end=9, attributes=facts), span("theirs", "call", "root", 1, 5, call)]
    folder.write("in/a.jsonl", [*theirs, span("twin", "client", None, 2, 4, call), *run_of("ours")])
    folder.write("in/by_id.csv", f"trace_id,failure_class\n{trace_id('theirs')},{SECRET}\n{trace_id('ours')},slow\n")
    folder.write("in/by_task.csv", f"task_id,design,blame\ntheirs,{SECRET},{SECRET}\n")
    folder.write("in/bad.csv", f"trace_id,outcome\n{trace_id('ours')},{USER}\n")
    folder.write(
        "models/prompts.sql", "{{ config(materialized='table') }} select attributes from {{ source('raw', 'spans') }}"
    )
    folder.run("build", "in", status=3)
    folder.run("build", folder.write("in/late.jsonl", [span("theirs", "late", "root", attributes={"note": SECRET})]))
    # A failing test must neither hold the erasure up nor let what it held back slip out.
    folder.write("tests/fails.sql", "select 1")
    folder.run("build", folder.write("in/held.jsonl", run_of("held")), status=1)
    assert {"int_text_places", "runs", "conversations"} <= {path.parent.name for path in files_holding(folder, SECRET)}

    assert (
        "2 traces, 4 spans, 0 events, 2 labels"
        in folder.run("forget", "--attribute", f"user.id={USER}", input="y\n").stdout
    )
    assert [files_holding(folder, text) for text in (SECRET, USER, trace_id("theirs"))] == [[], [], []]
    assert folder.rows("select trace_id, failure_class from runs") == [(trace_id("ours"), "slow")]

    (folder.path / "tests/fails.sql").unlink()
    (folder.path / "in").rename(folder.path / "again")
    assert folder.json("build", "again")["load"]["erased_rows"] == 6
    assert [files_holding(folder, text) for text in (SECRET, USER)] == [[], []]
    assert folder.one("select sum(runs) from design_summary") == 2


@pytest.mark.parametrize(
    ("target", "traces"),
    [
        (["--trace-id", "0x" + trace_id("a").upper()], 1),
        (["--attribute", "service.name=desk"], 3),
        (["--attribute", "metadata.user=7"], 1),
        (["--attribute", "enduser.id=it's"], 1),
    ],
)
def test_forget_finds_a_value_wherever_it_is(quick, target, traces):
    spans = [
        span("a", "s"),
        span("b", "s", attributes={"metadata": {"user": 7}}),
        span("c", "s", events=[("e", {"enduser.id": "it's"})]),
    ]
    quick.run("ingest", quick.write("a.jsonl", spans))
    quick.run("forget", *target, "--yes")
    assert quick.one("select count(*) from raw_spans", "--unpublished") == 3 - traces


def test_forget_takes_the_companions_that_tagged_models_give_even_after_a_partial_build(folder):
    call = chat(**{"gen_ai.response.id": "r1"})
    spans = [span("a", "root", end=9), span("a", "call", "root", 1, 5, call), span("twin", "client", None, 2, 4, call)]
    folder.write(
        "models/follow_ups.sql",
        """{{ config(tags=['erasure_companions']) }}
        select attributes['follows'] as trace_id, trace_id as companion_trace_id from {{ ref('spans') }}""",
    )
    spans += [span("follow-up", "s", attributes={"follows": trace_id("a")}), span("other", "s")]
    folder.run("build", folder.write("a.jsonl", spans), "--select", "+runs")
    folder.run("forget", "--trace-id", trace_id("a"), "--yes")
    assert folder.rows("select trace_id from raw_spans") == [(trace_id("other"),)]


def test_nothing_goes_without_a_yes(quick):
    quick.quick_build(quick.write("a.jsonl", run_of("a")))
    assert "1 trace, 2 spans" in quick.run("prune", "--older-than", "1d", "--dry-run").stdout
    quick.run("prune", "--older-than", "1d", input="n\n", status=1)
    quick.run("forget", "--trace-id", trace_id("a"), input="", status=1)
    assert "Nothing matches" in quick.run("forget", "--trace-id", trace_id("b")).stdout
    assert "90d" in quick.run("prune", "--older-than", "90", status=2).stderr
    assert quick.one("from total") == 2


def test_prune_drops_whole_old_traces_and_equals_never_having_loaded_them(folder, tmp_path):
    old = run_of("old", at=NOW - 91 * 86400)
    kept = [*run_of("new", at=NOW), *run_of("straddles", at=NOW - 91 * 86400, seconds=2 * 86400)]
    folder.run("build", folder.write("a.jsonl", old + kept))
    folder.run("prune", "--older-than", "90d", "--yes")
    clean = Folder(tmp_path / "clean")
    clean.run("build", clean.write("a.jsonl", kept))
    assert folder.derived_tables() == clean.derived_tables()
    summary = folder.json("ingest", folder.write("b.jsonl", old + run_of("backfill", at=NOW - 200 * 86400)))
    assert (summary["erased_rows"], summary["new_spans"]) == (2, 2)


def test_prune_takes_what_has_no_span_by_its_own_age_and_believes_no_future_date(folder):
    old, long_ago = NOW - 400 * 86400, date.today() - timedelta(days=400)
    spans = [
        *run_of("old", at=old, task_id="old", design="d"),
        span("old", "skewed", "root", NOW + 900 * 86400),
        span("only_future", "s", None, NOW + 900 * 86400),
        *run_of("new", at=NOW, task_id="new", design="d"),
    ]
    records = [
        {"eventName": name, "timeUnixNano": str((START + at) * 10**9), "traceId": trace and trace_id(trace)}
        for name, at, trace in [("a", old, "no_spans"), ("b", old, ""), ("kept", NOW, ""), ("kept_too", old, "new")]
    ]
    logs = json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]})
    labels = f"""trace_id,task_id,design,labelled_at,failure_class
        {trace_id("late")},,,{long_ago},unmatched
        ,absent,d,{long_ago},unmatched
        ,old,d,,of_an_old_run
        ,new,d,{long_ago},of_a_new_run
        {trace_id("awaited")},,,,waiting
        ,awaited,d,,waiting
    """
    files = folder.write("a.jsonl", otlp(spans) + logs), folder.write("labels.csv", labels.replace(" ", ""))
    folder.run("build", *files, "--select", "+runs")
    assert "2 traces, 3 spans, 2 events, 3 labels" in folder.run("prune", "--older-than", "90d", "--yes").stdout

    for name in files:
        (folder.path / name).rename(folder.path / f"again-{name}")
    folder.run("ingest", *(f"again-{name}" for name in files), folder.write("b.jsonl", run_of("late", at=NOW)))

    def left(column, table):
        return sorted(value for (value,) in folder.rows(f"select {column} from {table}", "--unpublished"))

    assert left("distinct trace_id", "raw_spans") == sorted(map(trace_id, ["only_future", "new", "late"]))
    assert left("name", "raw_events") == ["kept", "kept_too"]
    assert left("cells['failure_class']", "raw_labels") == ["of_a_new_run", "waiting", "waiting"]


def test_dropped_and_masked_attributes_never_reach_the_store(folder):
    folder.write(
        "spanhouse.toml", f'[ingest]\ndrop = ["user.*", "service.name"]\nmask = ["gen_ai.input.messages"]\n{PRICES}'
    )
    attributes = chat(sent=[SECRET * 30], **{"User.Email": SECRET, "count": 3})
    spans = [
        span("t", str(n), start=n, attributes=attributes, events=[("e", {"user.id": SECRET, "kept": 1})])
        for n in (1, 2)
    ]
    folder.write("labels.csv", f"trace_id,score,user.name\n{trace_id('t')},1,{SECRET}\n")
    folder.run("build", "-", "labels.csv", "--select", "+runs", input=otlp(spans))
    assert files_holding(folder, SECRET) == []
    assert folder.one("select workload, score, input_tokens, measured_input_tokens from runs") == (
        "unknown",
        1,
        200,
        None,
    )
    sql = "select distinct attributes['gen_ai.input.messages'], attribute_types, events[1].attributes from raw_spans"
    assert folder.one(sql) == ("__REDACTED__", "ssiisi", '{"kept":1}')
