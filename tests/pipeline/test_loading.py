import gzip
import json
import os
import stat
from unittest import mock

import duckdb
import pytest
from kit import otlp, run_of, span, trace_id

from spanhouse.pipeline.load import inputs, parsing
from spanhouse.store import files, merging
from spanhouse.store.folder import FolderStore


def counts(summary):
    return summary["files"], summary["new_spans"], summary["duplicate_spans"]


def raw_rows(folder):
    return folder.one("select count(*) from raw_spans", "--unpublished")


def test_a_file_loads_once_however_it_comes_again(folder):
    first = otlp(run_of("a"))
    assert counts(folder.json("ingest", folder.write("in/live.jsonl", first))) == (1, 2, 0)
    folder.write("in/renamed.gz", gzip.compress(first.encode()))
    folder.write("in/live.jsonl", first + otlp(run_of("b")))
    assert counts(folder.json("ingest", "in")) == (2, 2, 4)
    assert raw_rows(folder) == 4


def test_an_unchanged_file_is_not_read(folder, monkeypatch):
    folder.write("in/a.jsonl", run_of("a"))
    folder.write("in/b.jsonl", run_of("b"))
    folder.run("ingest", "in")
    monkeypatch.setattr(parsing, "read_export", None)
    assert folder.json("ingest", "in/*")["unchanged_files"] == 2


def test_only_the_new_part_of_a_large_live_file_is_read(folder, monkeypatch):
    monkeypatch.setattr(parsing, "SMALL_FILE_BYTES", 0)
    text = otlp(run_of("a"))
    folder.run("ingest", folder.write("live.jsonl", text))
    text += "oops\n" + otlp(run_of("b"))
    summary = folder.json("ingest", folder.write("live.jsonl", text), status=3)
    assert (counts(summary), summary["rejects"][0]["position"]) == ((1, 2, 0), "line 3")
    edited = text.replace(trace_id("a"), trace_id("c"))
    assert counts(folder.json("ingest", folder.write("live.jsonl", edited))) == (1, 2, 2)


def test_small_files_are_read_together_and_each_keeps_its_own_rows(folder, monkeypatch):
    for number in range(1, 9):
        text = otlp([span(number, str(n)) for n in range(number)])
        folder.write(f"in/{number}", gzip.compress(text.encode()) if number % 2 else text)
    folder.write("in/4", otlp([span(4, str(n)) for n in range(5)])[:-9])
    folder.run("ingest", folder.write("gone.jsonl", [span(8, "0")]))
    folder.run("forget", "--trace-id", trace_id(8), "--yes")
    monkeypatch.setattr(parsing, "read_export", alone := mock.Mock(wraps=parsing.read_export))
    summary = folder.json("ingest", "in")
    assert (alone.call_count, summary["erased_rows"], len(summary["cut_off_files"])) == (1, 8, 1)
    sql = """select parse_filename(file)::int, trace_id, count(*), any_value(spans)
        from raw_spans join loads using (load_id) group by all order by 1"""
    assert folder.rows(sql, "--unpublished") == [(n, trace_id(n), n, n) for n in range(1, 8)]


def test_differing_copies_are_both_kept_and_identical_ones_are_not(folder):
    stub, whole = span("t", "s", end=0), span("t", "s", end=5)
    assert counts(folder.json("ingest", folder.write("a.jsonl", [stub, whole, whole]))) == (1, 1, 2)
    assert raw_rows(folder) == 2


def test_the_last_record_of_a_live_file_waits(folder):
    text = otlp(run_of("a"))
    summary = folder.json("ingest", folder.write("live.jsonl", text[:-30]))
    assert (summary["new_spans"], summary["rejects"], len(summary["cut_off_files"])) == (1, [], 1)
    assert counts(folder.json("ingest", folder.write("live.jsonl", text))) == (1, 1, 1)


def test_a_cut_off_file_that_has_stopped_growing_is_a_reject_once_and_its_whole_records_load(folder, monkeypatch):
    requests = [json.loads(line) for line in otlp(run_of("a") + run_of("b")).splitlines()]
    text = json.dumps({"data": requests}, indent=2)
    folder.write("in/page.json", text[:-400])
    summary = folder.json("ingest", "in")
    assert (summary["new_spans"], len(summary["cut_off_files"])) == (0, 1)
    monkeypatch.setattr(inputs, "QUIET_SECONDS", 0)
    summary = folder.json("ingest", "in", status=3)
    assert (summary["new_spans"], len(summary["rejects"]), summary["cut_off_files"]) == (3, 1, [])
    summary = folder.json("ingest", "in")
    assert (summary["unchanged_files"], summary["cut_off_files"]) == (1, [])
    folder.write("in/page.json", text)
    assert (counts(folder.json("ingest", "in")), raw_rows(folder)) == ((1, 1, 3), 4)


def test_a_bad_record_is_listed_once_and_its_neighbours_are_published(quick):
    text = otlp(run_of("a")) + '{"resourceSpans": [}\n' + otlp(run_of("b"))
    quick.quick_build(quick.write("live.jsonl", text), status=3)
    assert quick.one("from total") == 4
    quick.quick_build(quick.write("live.jsonl", text + otlp(run_of("c"))))
    assert quick.rows("select parse_filename(file), position from rejects") == [("live.jsonl", "line 3")]


def test_standard_input_cannot_grow_so_its_cut_off_end_is_a_reject(folder):
    assert "2 new spans" in folder.run("ingest", "-", input=otlp(run_of("a"))).stdout
    assert "middle of a record" in folder.run("ingest", "-", input=otlp(run_of("b"))[:-9], status=3).stderr


def test_a_folder_may_hold_anything_but_a_named_file_must_be_an_export(folder):
    folder.write("in/a.jsonl", run_of("a"))
    folder.write("in/photo.jpg", b"\xff\xd8\xff\xe0" + bytes(200))
    error = folder.run("ingest", "in/a.jsonl", "in/photo.jpg", status=2).stderr
    assert "photo.jpg is not an export" in error
    assert "Jaeger" in error
    summary = folder.json("ingest", "in")
    assert (summary["new_spans"], summary["skipped_files"]) == (2, 1)


def test_the_store_is_not_read_as_an_export(folder):
    folder.run("ingest", folder.write("a.jsonl", run_of("a")))
    folder.run("ingest", ".")
    assert folder.one("select count(*) from loads where contains(file, 'warehouse')") == 0


def test_a_stored_table_is_known_by_its_content_and_not_by_its_path(folder):
    folder.run("ingest", folder.write("a.jsonl", run_of("a")))
    with duckdb.connect() as connection:
        # A project's own model may have just the columns of a label file.
        files.write_query(connection, FolderStore(folder.store), "graded", "select 't' as trace_id, 1 as score")
        export = folder.path / folder.write(f"in/data/spans/{'0' * 24}.parquet", "")
        connection.sql("select 't' as trace_id, 's' as span_id, 5 as start_ns").write_parquet(str(export))
    for number, path in enumerate(folder.store.glob("data/*/*.parquet")):
        folder.write(f"in/copy-{number}", path.read_bytes())
    summary = folder.json("ingest", "in")
    assert (counts(summary), summary["new_labels"]) == ((1, 1, 0), 0)


def test_folders_that_link_to_each_other_are_read_once(folder):
    for name, others in {"a": "bc", "b": "ac", "c": "ab"}.items():
        folder.write(f"in/{name}/run.jsonl", run_of(name))
        for other in others:
            (folder.path / f"in/{name}/to {other}").symlink_to(f"../{other}")
    assert counts(folder.json("ingest", "in/a", "in/**/*.jsonl", "in/**")) == (3, 6, 0)


def test_a_file_replaced_with_the_same_size_and_time_is_read(folder):
    path = folder.path / folder.write("a.jsonl", run_of("a"))
    before = path.stat()
    folder.run("ingest", "a.jsonl")
    folder.write("a.jsonl", run_of("b"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert counts(folder.json("ingest", "a.jsonl")) == (1, 2, 0)


@pytest.mark.parametrize("path", ["absent.jsonl", "absent/*.jsonl"])
def test_a_mistyped_path_makes_no_store(folder, path):
    assert "no such file" in folder.run("build", path, status=2).stderr
    assert not folder.store.exists()


def test_the_store_is_private_and_never_takes_over_a_folder(folder):
    folder.run("ingest", folder.write("a.jsonl", run_of("a")))
    assert stat.S_IMODE(folder.store.stat().st_mode) == 0o700
    folder.write("mine/data/x/precious.parquet", "kept")
    assert "holds files" in folder.run("ingest", "a.jsonl", "--store", "mine", status=2).stderr
    assert (folder.path / "mine/data/x/precious.parquet").read_text() == "kept"


def test_small_files_are_merged(quick, monkeypatch):
    monkeypatch.setattr(merging, "MAX_SMALL_FILES", 2)
    for hour in range(7):
        quick.quick_build(quick.write(f"{hour}.jsonl", [*run_of(hour), span(0, f"late {hour}")]))
    assert quick.one("from total") == 21
    manifest = json.loads((quick.store / "manifest.json").read_text())
    assert (
        max(len(manifest["published"][name]["files"]) for name in ("raw_spans", "raw_traces", "span_counts", "loads"))
        <= 2
    )


def test_an_unreadable_file_is_tried_again(folder, monkeypatch):
    folder.write("in/a.jsonl", run_of("a"))

    def refuse(*_):
        raise PermissionError(13, os.strerror(13))

    with monkeypatch.context() as patch:
        patch.setattr(parsing, "_on_disk", refuse)
        for _ in range(2):
            assert "Permission denied" in folder.run("ingest", "in", status=3).stderr
    assert folder.json("ingest", "in")["new_spans"] == 2


class TestLabels:
    def test_a_label_waits_for_its_run_and_is_shown_meanwhile(self, folder):
        labels = folder.write("labels.csv", "Task ID;Design;Score\n7;default;0,25\n")
        assert "no effect yet: 1 label" in folder.build_core(labels, also="+health").stderr
        assert "no such run" in folder.run("coverage").stdout
        export = folder.write("a.jsonl", run_of("a", task_id=7))
        assert folder.json("build", export, "--select", "+runs +unmatched_labels")["unmatched_labels"] == 0
        assert folder.one("select score from runs") == 0.25
