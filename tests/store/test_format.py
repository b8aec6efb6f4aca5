"""Every release must open whole the stores of every earlier format. Add an archive here with each new version.

Version 1 holds `run_of("a", score=1)`, `run_of("b")` and `run_of("gone")`, which was then forgotten; a label that
scores b 0.25; an evaluation log record; and one rejected line.
"""

import tarfile

from kit import ROOT, run_of, trace_id


def test_a_version_1_store_opens_whole_and_builds_on(folder):
    with tarfile.open(ROOT / "tests/stores/version-1.tar.xz") as archive:
        archive.extractall(folder.path, filter="data")
    runs = "select trace_id, score, input_tokens, cost_usd from runs order by score desc"
    expected = [(trace_id("a"), 1, 100, 0.0003), (trace_id("b"), 0.25, 100, 0.0003)]
    assert folder.rows(runs) == expected
    counts = ", ".join(
        f"(select count(*) from {table})" for table in ("raw_spans", "raw_events", "raw_labels", "rejects")
    )
    assert folder.one(f"select {counts}") == (4, 1, 1, 1)
    assert len(folder.derived_tables()["design_summary"]) == 1

    load = folder.json(
        "build", folder.write("more.jsonl", run_of("a", score=1) + run_of("gone") + run_of("c", score=0))
    )["load"]
    assert (load["new_spans"], load["duplicate_spans"], load["erased_rows"]) == (2, 2, 2)
    assert folder.rows(runs) == [*expected, (trace_id("c"), 0, 100, 0.0003)]
