"""A night opens only the files that may hold its traces, and misses none that does."""

import pytest
from kit import chat, run_of, span, trace_id

from spanhouse.store import files, merging
from spanhouse.store.folder import FolderStore


def late(name, span_name, tokens):
    return [span(name, span_name, "root", 1, 2, chat(tokens))]


def tokens_by_trace(folder):
    return dict(folder.rows("select trace_id, sum(input_tokens) from int_calls group by trace_id"))


def test_only_the_files_since_a_late_spans_run_are_searched(folder, monkeypatch):
    searched, files_with = [], files.files_with

    def watched(connection, store, candidates, condition):
        searched.extend(file for file in candidates if "/int_calls/" in file.path)
        return files_with(connection, store, candidates, condition)

    for name in "abcd":
        folder.run("build", folder.write(f"{name}.jsonl", run_of(name)), "--select", "int_calls")
    before = FolderStore(folder.store).read_manifest().published["int_calls"].files
    monkeypatch.setattr(files, "files_with", watched)
    folder.run("build", folder.write("late.jsonl", late("c", "late", 7)), "--select", "int_calls")
    assert searched == list(before[2:])
    assert tokens_by_trace(folder) == {trace_id(name): 107 if name == "c" else 100 for name in "abcd"}


@pytest.mark.parametrize("between", ["int_calls", "spans"])
def test_a_run_is_replaced_though_its_files_were_merged_or_its_table_was_left_behind(folder, monkeypatch, between):
    monkeypatch.setattr(merging, "MAX_SMALL_FILES", 2)
    loads = [
        (run_of("a"), "int_calls spans"),
        (run_of("b"), "int_calls spans"),
        (late("a", "late", 20), between),
        (run_of("c"), between),
        (late("a", "later", 3), "int_calls spans"),
    ]
    for number, (spans, selected) in enumerate(loads):
        folder.run("build", folder.write(f"{number}.jsonl", spans), "--select", selected)
    assert tokens_by_trace(folder) == {trace_id("a"): 123, trace_id("b"): 100, trace_id("c"): 100}
    assert folder.one("select count(*) from spans") == 8
