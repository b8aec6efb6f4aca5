"""Every release must open whole the stores of every earlier format. Add an archive with each release of a new one.

`version-1` holds `run_of("a", score=1)`, `run_of("b")` and `run_of("gone")`, which was then forgotten; a label that
scores b 0.25; an evaluation log record; and one rejected line.

`version-1-related` was built with `--select +runs`. It holds the run "theirs" with two lone twins, a judge, and two
labels by task, one with `user` u1. It also holds `run_of("ours")`, whose score of `correct` was rejected and then
corrected to 0.25; a file that is no export; an empty one; and one with a record in no format.

`version-1-credentials` and `version-2` hold the run "a", with a user, a prompt and a tool call, and `run_of("b")`,
which a label scores 0.25; a log record; and one rejected line. `run_of("gone")` and a log record of no trace were
forgotten. The export had CREDENTIAL in a header, a URL, the tool's arguments, the log record and the label, and version
1 stored them all.
"""

import json
import tarfile

import pytest
from kit import PRICES, ROOT, START, key_values, otlp, run_of, trace_id
from loaded_labels import latest, stale
from stored_text import files_holding

from spanhouse.store.manifest import FORMAT_VERSION

pytestmark = pytest.mark.slow

CREDENTIAL = "pl4nted-credential"


def unpack(name, folder):
    with tarfile.open(ROOT / f"tests/stores/{name}.tar.xz") as archive:
        archive.extractall(folder.path, filter="data")


def contents(folder):
    return {path: path.read_bytes() for path in folder.store.rglob("*") if path.is_file()}


def format_version(folder):
    return json.loads((folder.store / "manifest.json").read_text())["format_version"]


def test_a_version_1_store_opens_whole_with_no_write_and_builds_on(folder):
    unpack("version-1", folder)
    before = contents(folder)
    runs = "select trace_id, score, input_tokens, cost_usd from runs order by score desc"
    expected = [(trace_id("a"), 1, 100, 0.0003), (trace_id("b"), 0.25, 100, 0.0003)]
    assert folder.rows(runs) == expected
    counts = ", ".join(
        f"(select count(*) from {table})" for table in ("raw_spans", "raw_events", "raw_labels", "rejects")
    )
    assert folder.one(f"select {counts}") == (4, 1, 1, 1)
    assert len(folder.derived_tables()["design_summary"]) == 1
    assert contents(folder) == before

    load = folder.json(
        "build", folder.write("more.jsonl", run_of("a", score=1) + run_of("gone") + run_of("c", score=0))
    )["load"]
    assert (load["new_spans"], load["duplicate_spans"], load["erased_rows"]) == (2, 2, 2)
    assert folder.rows(runs) == [*expected, (trace_id("c"), 0, 100, 0.0003)]
    assert format_version(folder) == FORMAT_VERSION


def assert_is_whole(folder):
    runs = "select trace_id, score, cost_usd, user_id, conversation_id from runs order by score desc"
    assert folder.rows(runs) == [(trace_id("a"), 1, 0.0003, "u1", "s1"), (trace_id("b"), 0.25, 0.0003, None, None)]
    tables = ("raw_spans", "raw_events", "raw_labels", "rejects", "tool_calls", "conversations")
    counts = ", ".join(f"(select count(*) from {table})" for table in tables)
    assert folder.one(f"select {counts}") == (5, 1, 1, 1, 1, 1)
    assert folder.one("select text from messages") == "Hello"


def test_a_version_2_store_opens_whole_with_no_write_and_remembers_what_it_forgot(folder):
    unpack("version-2", folder)
    before = contents(folder)
    assert_is_whole(folder)
    assert len(folder.derived_tables()["design_summary"]) == 1
    assert (format_version(folder), contents(folder)) == (2, before)

    record = {"eventName": "gone", "timeUnixNano": str(START * 10**9), "attributes": key_values({"who": "gone"})}
    logs = {"resource": {"attributes": key_values({"service.name": "desk"})}, "scopeLogs": [{"logRecords": [record]}]}
    again = otlp(run_of("b") + run_of("gone")) + json.dumps({"resourceLogs": [logs]})
    load = folder.json("ingest", folder.write("again.jsonl", again))
    assert (load["new_spans"], load["duplicate_spans"], load["erased_rows"]) == (0, 2, 3)


def test_the_credentials_that_a_version_1_store_holds_go_at_its_next_build(folder):
    unpack("version-1-credentials", folder)
    holders = {path.parent.name for path in files_holding(folder, CREDENTIAL)}
    assert holders >= {"raw_spans", "raw_events", "raw_labels", "spans"}
    folder.write("spanhouse.toml", f"{PRICES}[store]\ngrace_hours = 0")
    folder.run("build")
    assert files_holding(folder, CREDENTIAL) == []
    assert_is_whole(folder)
    assert folder.one("select arguments from tool_calls") == '{"url": "https://example.com/?key=__REDACTED__"}'


def test_version_1_loads_get_their_readers_and_a_rejected_label_its_place(folder):
    unpack("version-1-related", folder)
    folder.run("ingest", folder.write("again.csv", f"trace_id,score\n{trace_id('ours')},correct\n"))
    assert dict(folder.rows("select parse_filename(file), readers::varchar from loads where load_id <= 7")) == {
        "by_task.csv": "{labels=1}",
        "by_task_too.csv": "{labels=1}",
        "empty.json": "{}",
        "mixed.jsonl": "{OTLP/JSON=1, unrecognised=0}",
        "notes.txt": "{unrecognised=0}",
        "scores.csv": "{labels=1}",
        "spans.jsonl": "{OTLP/JSON=1}",
    }
    in_order = "select cells['score'] from raw_labels where cells['trace_id'] is not null order by load_id"
    assert folder.rows(in_order, "--unpublished") == [("1",), ("0.25",), ("1",)]
    assert (latest(folder)[trace_id("ours")], stale(folder)) == ("0.25", [("again.csv", 1)])


@pytest.mark.parametrize("target", ["--attribute=user=u1", f"--trace-id={trace_id('theirs')}"])
def test_forget_takes_twins_judges_and_labels_from_a_version_1_store(folder, target):
    unpack("version-1-related", folder)
    assert "4 traces, 6 spans, 0 events, 2 labels" in folder.run("forget", target, "--dry-run").stdout
    assert format_version(folder) == 1
    folder.run("forget", target, "--yes")
    assert folder.rows("select trace_id from spans union select trace_id from stg_labels") == [(trace_id("ours"),)]
    assert (format_version(folder), folder.stray_files()) == (FORMAT_VERSION, set())


def test_a_version_1_store_can_be_repaired(folder):
    unpack("version-1-related", folder)
    for path in (folder.store / "data/loads").iterdir():
        path.write_bytes(b"damaged")
    assert "spanhouse repair" in folder.run("ingest", folder.write("a.jsonl", run_of("a")), status=2).stderr
    folder.run("repair", "--yes")
    assert folder.json("ingest", "a.jsonl")["new_spans"] == 2


@pytest.mark.parametrize(
    "change", [{"format_version": "2"}, {"ingested": []}, {"published": {"t": {"files": [{}]}}}, {"unknown": 1}]
)
def test_a_manifest_of_the_wrong_shape_is_named_as_damaged(folder, change):
    whole = {"format_version": 2, "ingested": {}, "published": {}, "held_back": {}}
    folder.write("warehouse/manifest.json", json.dumps(whole | change))
    assert "manifest.json is damaged" in folder.run("query", "select 1", status=2).stderr
