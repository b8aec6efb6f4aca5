"""`spanhouse export`."""

import json
import shutil
import stat

import duckdb
import jinja2
import pytest
import yaml
from buckets import Request, refusal
from kit import Folder, chat, run_of, span
from stored_text import files_holding

from spanhouse.export import destinations, tables

SECRET = "quokka"
OWN_MODELS = {
    "quoted": "select trace_id, upper(text) as said, length(text) as chars from {{ ref('messages') }}",
    "counted": "{{ config(tags=['holds_no_text']) }} select 'all' as part, sum(chars) as n from {{ ref('quoted') }}",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("exported"))
    for name, sql in OWN_MODELS.items():
        folder.write(f"models/{name}.sql", sql)
    folder.write("models/own.yml", "models: [{name: counted, description: 'It says {{ 1 / 0 }}.'}]")
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "search", "exception.message": SECRET}
    tool |= {"gen_ai.tool.call.arguments": {"q": SECRET}, "gen_ai.tool.call.result": f"a {SECRET}"}
    failed = {"status": {"code": 2, "message": f"no {SECRET}"}}
    spans = [
        span("a", "root", None, 0, 3, {"question": f"a {SECRET}?", "run.score": f"ask the {SECRET}"}, **failed),
        span("a", "call", "root", 0, 1, chat(sent=[f"a {SECRET}"])),
        span("a", "tool", "root", 1, 2, tool, **failed),
    ]
    folder.write("in/bad.csv", f"trace_id,score,note\n{spans[0]['traceId']},1,{SECRET}\n{'b' * 32},{SECRET},\n")
    folder.write("in/a.jsonl", [*spans, *run_of("b")])
    folder.run("build", "in/a.jsonl", "in/bad.csv", status=3)
    return folder


def read(path, columns="*"):
    return duckdb.sql(f"select {columns} from '{path}'").fetchall()


@pytest.mark.slow
def test_it_holds_no_text_and_dbt_finds_it_wherever_it_is_moved(built, tmp_path):
    assert "tool_calls: arguments, result, error" in built.run("export", tmp_path / "out").stderr
    copy = Folder(tmp_path / "moved")
    moved = shutil.move(tmp_path / "out", copy.store)
    assert files_holding(copy, SECRET) + files_holding(copy, SECRET.upper()) == []
    assert read(moved / "runs.parquet", "count(*), sum(input_tokens)") == [(2, 200)]
    assert read(moved / "tool_calls.parquet", "tool, is_error") == [("search", True)]
    assert read(moved / "counted.parquet") == [("all", len(f"a {SECRET}"))]
    assert [path.name for path in moved.glob("int_*")] == []

    [source] = yaml.safe_load((moved / "sources.yml").read_text())["sources"]
    render = jinja2.Template(source["config"]["meta"]["external_location"]).render
    location = render(env_var=lambda name, default: {"SPANHOUSE_EXPORT": moved}[name])
    for table in source["tables"]:
        columns = duckdb.sql(f"from '{location.format(name=table['name'])}'").columns
        assert columns == [column["name"] for column in table["columns"]]
    [description] = [table["description"] for table in source["tables"] if table["name"] == "counted"]
    assert jinja2.Template(description).render() == "It says {{ 1 / 0 }}."
    assert built.json("ingest", moved, "--store", tmp_path / "other")["files"] == 0


@pytest.mark.slow
def test_text_comes_only_when_asked_for_and_goes_with_the_next_export(built, tmp_path):
    built.run("export", out := tmp_path / "out", "--with-text")
    assert read(out / "quoted.parquet", "said") == [(f"A {SECRET.upper()}",)]
    assert (len(read(out / "raw_spans.parquet")), stat.S_IMODE(out.stat().st_mode)) == (5, 0o700)
    built.run("export", out)
    assert not (out / "raw_spans.parquet").exists()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_failed_export_leaves_the_last_one_whole(quick, monkeypatch, platform):
    quick.quick_build(quick.write("a.jsonl", run_of("a")))
    quick.run("export", "out")
    before = contents(quick.path / "out")
    quick.quick_build(quick.write("b.jsonl", run_of("b")))
    with monkeypatch.context() as patch:
        patch.setattr(tables, "_dbt_sources", lambda *_: open("/dev/full", "wb", buffering=0).write(b"x"))  # noqa: PTH123, SIM115
        assert "No space left" in quick.run("export", "out", status=1).stderr
    assert contents(quick.path / "out") == before
    monkeypatch.setattr(destinations, "sys", type("sys", (), {"platform": platform}))
    quick.run("export", "out")
    assert read(quick.path / "out/total.parquet") == [(4,)]
    assert [path.name for path in quick.path.glob(".out*") if path.is_dir()] == []


def test_it_replaces_nothing_but_an_export(quick):
    quick.quick_build(quick.write("a.jsonl", run_of("a")))
    quick.run("export", "out")
    quick.write("out/mine.parquet", "precious")
    refusals = {"out": "mine.parquet", "models": "not part of an export", ".": "whole folder", "warehouse/x": "inside"}
    for place, reason in refusals.items():
        assert reason in quick.run("export", place, status=2).stderr
    assert (quick.path / "out/mine.parquet").read_text() == "precious"


@pytest.mark.slow
@pytest.mark.parametrize("bucket", ["moto", "seaweed"], indirect=True)
def test_in_a_bucket_nothing_changes_until_all_is_sent(quick, bucket, tmp_path):
    def exported():
        return {key.removeprefix("out/"): bucket.get(key) for key in bucket.sizes("out/") if "lock" not in key}

    quick.quick_build(quick.write("a.jsonl", run_of("a")))
    quick.run("export", place := f"s3://{bucket.name}/out", "--with-text")
    before = exported()
    quick.quick_build(quick.write("b.jsonl", run_of("b")))
    bucket.handle = lambda request: refusal(400) if request.is_a("PUT", "total.parquet") else request.send()
    quick.run("export", place, status=1)
    assert exported() == before
    bucket.handle = lambda request: refusal(400) if request.is_a("POST", "total.parquet?uploadId") else request.send()
    quick.run("export", place, status=1)
    assert json.loads(exported()["export.json"])["is_whole"] is False
    bucket.handle = Request.send
    quick.run("export", place)
    after = exported()
    (tmp_path / "total.parquet").write_bytes(after["total.parquet"])
    assert (read(tmp_path / "total.parquet"), json.loads(after["export.json"])["is_whole"]) == ([(4,)], True)
    assert before.keys() - after.keys() == {"raw_spans.parquet", "raw_events.parquet", "raw_labels.parquet"}
    assert "not part of an export" in quick.run("export", f"s3://{bucket.name}", status=2).stderr
