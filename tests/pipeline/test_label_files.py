"""Which files are labels, on what scale, and which label wins. Only the last tests build; the rest read the store."""

import json
import os
from datetime import UTC, datetime

import pytest
from kit import PRICES, otlp, run_of, trace_id
from loaded_labels import latest, stale

HOUR_NS = 3600 * 10**9


def load(folder, name, *lines, header="trace_id,score", status=0):
    return folder.json("ingest", folder.write(name, "\n".join([header, *lines, ""])), status=status)


def stored_rows(folder):
    return folder.one("select count(*) from raw_labels", "--unpublished")


def by_name(entries):
    return {entry["file"].rpartition("/")[2]: entry["reason"] for entry in entries}


def test_a_column_on_another_scale_is_refused_whole_until_its_range_is_set(folder):
    for name, scores in {"five": "1 1 1 4", "hundred": "0 85", "thumbs": "1 -1"}.items():
        folder.write(f"in/{name}.csv", "trace_id,score\n" + "".join(f"{name},{score}\n" for score in scores.split()))
    reasons = by_name(folder.json("ingest", "in", status=3)["rejects"])
    assert reasons["five.csv"].startswith("line 5: score is not from 0 to 1")
    assert {name: reason.partition("such as: ")[2] for name, reason in reasons.items()} == {
        "five.csv": "[scores.score] with range = [1, 5]",
        "hundred.csv": "[scores.score] with range = [0, 100]",
        "thumbs.csv": "[scores.score] with range = [-1, 1]",
    }
    assert "five.csv was refused earlier" in folder.run("ingest", "in").stderr
    folder.write("spanhouse.toml", "[scores.score]\nrange = [1, 5]")
    assert "score is not from 1 to 5" in folder.run("ingest", "in", status=3).stderr
    assert latest(folder) == {"five": "4"}


def test_a_found_file_that_may_not_be_labels_is_named_and_left_alone(folder):
    files = {
        "app.log": {"level": "info", "route": "/health"},
        "access.log": {"route": "/cart", "ms": 12},
        "search.log": {"msg": "retrieved", "score": 0.8},
        "chat.jsonl": {"messages": [{"role": "user", "content": "secret"}], "score": 1},
        "flat.jsonl": {"prompt": "secret", "reply": "secret"},
        "report.jsonl": {"outcome": "completed", "cost_usd": 1},
        "typo.jsonl": {"scroe": 1},
        "stars.jsonl": {"stars": 4},
        "facts.jsonl": {"design": "a", "route": "refund"},
        "review.jsonl": {"score": 1, "Model Output": "secret", "team": "red"},
    }
    for name, record in files.items():
        folder.write(f"in/{name}", json.dumps({"trace_id": name} | record) + "\n")
    folder.write("in/latin.log", b'{"trace_id": "t", "level": "info", "route": "caf\xe9"}\n')
    reasons = by_name(folder.json("ingest", "in")["skipped"])
    assert reasons.keys() == files.keys() - {"facts.jsonl", "review.jsonl"} | {"latin.log"}
    assert "as it has 'level'" in reasons["app.log"]
    assert "Did you mean 'score'?" in reasons["typo.jsonl"]
    assert "[scores.stars]" in reasons["stars.jsonl"]
    assert "Skipped " in folder.run("ingest", "in").stderr
    assert "no column that a label sets" in folder.run("ingest", "in/flat.jsonl", status=2).stderr

    folder.run("ingest", "in/chat.jsonl")
    folder.write("in/chat.jsonl", json.dumps({"trace_id": "chat.jsonl"} | files["chat.jsonl"] | {"score": 0}))
    folder.write("spanhouse.toml", "[scores.stars]\nrange = [1, 5]")
    folder.run("ingest", "in")
    assert [cells for (cells,) in folder.rows("select cells from raw_labels order by load_id", "--unpublished")] == [
        {"trace_id": "facts.jsonl", "design": "a", "route": "refund"},
        {"trace_id": "review.jsonl", "score": "1", "team": "red"},
        {"trace_id": "stars.jsonl", "stars": "4"},
        {"trace_id": "chat.jsonl", "score": "1"},
        {"trace_id": "chat.jsonl", "score": "0"},
    ]


def test_a_log_line_before_spans_is_no_label(folder):
    summary = folder.json(
        "ingest", folder.write("a", '{"trace_id": "t", "route": "x"}\n' + otlp(run_of("a"))), status=3
    )
    assert (summary["new_spans"], summary["new_labels"], summary["rejects"][0]["position"]) == (2, 0, "line 1")


def test_none_of_our_own_outputs_is_loaded(demo, folder):
    tables = "runs", "evaluations", "flags", "llm_calls", "spans", "tool_calls", "messages"
    for table, suffix in zip(tables, ["csv", "json", "parquet"] * 3, strict=False):
        demo.run("query", f"from {table} limit 3", "-o", folder.path / f"in/{table}.{suffix}")
    summary = folder.json("ingest", "in", f"{demo.store}/data/runs/*")
    assert (summary["files"], summary["skipped"][-1]["reason"]) == (0, "it is part of a spanhouse store")
    assert summary["skipped_files"] > len(tables)
    assert "keep only trace_id" in folder.run("ingest", "in/runs.csv", status=2).stderr


class TestCorrections:
    @pytest.fixture
    def corrected(self, folder):
        load(folder, "first.csv", "a,1", "b,1")
        load(folder, "correction.csv", "a,0")
        return folder

    def test_a_copy_with_another_row_edited_counts_for_that_row(self, corrected):
        corrected.write("copy.csv", "trace_id,score\na,1\nb,0.5\n")
        warning = corrected.run("build", "copy.csv", "--select", "+stg_stale_labels").stderr
        assert "WARN labels_are_not_stale" in warning
        assert "in a column labelled_at" in warning
        assert (stale(corrected), latest(corrected)) == ([("copy.csv", 1)], {"a": "0", "b": "0.5"})

    def test_a_file_that_is_moved_sorted_or_gains_columns_adds_only_what_is_new(self, corrected):
        (corrected.path / "first.csv").rename(corrected.path / "moved.csv")
        corrected.run("ingest", "moved.csv")
        load(corrected, "moved.csv", "b,1,ann,slow", "a,1,ann,rude", header="trace_id,score,labeller,failure_class")
        assert (latest(corrected), latest(corrected, "failure_class")) == (
            {"a": "0", "b": "1"},
            {"a": "rude", "b": "slow"},
        )
        assert stale(corrected) == []

    def test_a_return_to_an_earlier_value_needs_a_date(self, corrected):
        load(corrected, "third.csv", "a,1")
        assert (latest(corrected)["a"], stale(corrected)) == ("0", [("third.csv", 1)])
        load(corrected, "third.csv", f"a,1,{datetime.now(UTC):%F}", header="trace_id,score,labelled_at")
        assert (latest(corrected)["a"], stale(corrected)) == ("1", [])

    def test_an_edit_and_its_undoing_both_count(self, corrected):
        load(corrected, "first.csv", "a,0.5", "b,1")
        load(corrected, "first.csv", "a,1.00", "b,1")
        assert latest(corrected)["a"] == "1"

    def test_an_edit_may_be_undone_after_a_move(self, folder):
        load(folder, "first.csv", "a,1")
        load(folder, "first.csv", "a,0")
        (folder.path / "first.csv").rename(folder.path / "moved.csv")
        folder.run("ingest", "moved.csv")
        load(folder, "moved.csv", "a,1")
        assert latest(folder) == {"a": "1"}

    def test_the_last_row_still_wins_when_one_before_it_is_edited(self, folder):
        load(folder, "first.csv", "a,1", "a,0")
        load(folder, "first.csv", "a,0.5", "a,0")
        assert latest(folder) == {"a": "0"}

    def test_a_fresh_checkout_adds_nothing(self, corrected):
        load(corrected, "copy.csv", "a,1", "b,1")
        before = corrected.rows("from raw_labels", "--unpublished")
        for name in ("correction.csv", "copy.csv", "first.csv"):
            (corrected.path / name).touch()
            assert corrected.json("ingest", name)["files"] == 0
            # With other line endings, as on Windows, it is read again.
            corrected.write(name, (corrected.path / name).read_text().replace("\n", "\r\n"))
            assert corrected.json("ingest", name)["files"] == 1
        assert corrected.rows("from raw_labels", "--unpublished") == before

    def test_labellers_may_disagree_and_their_file_may_be_copied(self, folder):
        rows, header = ("a,1,ann", "a,0,bob", "a,1,cy", "b,1,ann", "b,0,bob"), "trace_id,score,labeller"
        assert [load(folder, name, *rows, header=header)["new_labels"] for name in ("one.csv", "two.csv")] == [5, 0]


@pytest.mark.parametrize("name", ["labels.csv", "labels-{night}.csv", "-"])
def test_a_file_that_grows_is_stored_once(folder, name):
    text = "trace_id,score\n"
    for night in range(3):
        text += f"run-{night},1\nscored-every-night,0.{night + 1}\n"
        folder.run("ingest", name if name == "-" else folder.write(name.format(night=night), text), input=text)
    assert (stored_rows(folder), latest(folder)["scored-every-night"]) == (6, "0.3")


def test_a_file_of_ones_that_proves_to_hold_ratings_is_read_on_their_scale(folder):
    load(folder, "ratings.csv", "a,1")
    folder.write("spanhouse.toml", "[scores.score]\nrange = [1, 5]")
    load(folder, "ratings.csv", "a,1", "b,4")
    assert latest(folder, "score_is_rated") == {"a": "true", "b": "true"}


def test_the_files_of_one_load_count_in_the_order_they_were_written(folder):
    # A checkout writes round-10 just before round-9.
    files = {"round-10": ("a,1", 0), "round-9": ("a,0", 1000), "amended": ("b,1", 0), "original": ("b,0", -HOUR_NS)}
    for name, (row, offset) in files.items():
        path = folder.path / folder.write(f"in/{name}.csv", f"trace_id,score\n{row}\n")
        os.utime(path, ns=(0, 400_000 * HOUR_NS + offset))
    folder.run("ingest", "in")
    assert latest(folder) == {"a": "1", "b": "1"}


def test_scores_reach_runs_on_their_own_scales_and_a_saved_query_sets_none(folder):
    old, rated, worded, cleared = map(trace_id, "abcd")
    load(folder, "old.csv", f"{old},1")
    folder.write("spanhouse.toml", f"[scores.score]\nrange = [1, 5]\n{PRICES}")
    load(folder, "new.csv", f"{rated},2,", f"{worded},pass,", f"{cleared},,None", header="trace_id,score,failure_class")
    folder.write("a.jsonl", run_of("a") + run_of("b") + run_of("c") + run_of("d", failure_class="wrong"))
    folder.run("build", "a.jsonl", "--select", "+runs")
    assert set(folder.rows("select trace_id, score, failure_class from runs")) == {
        (old, 1, None),
        (rated, 0.25, None),
        (worded, 1, None),
        (cleared, None, None),
    }
    folder.run("query", "select trace_id, outcome, design from runs", "-o", "in/saved.csv")
    folder.write("in/judged.csv", f"trace_id,outcome\n{old},completed\n{rated},failed\n")
    summary = folder.json("ingest", "in")
    assert (list(by_name(summary["skipped"])), summary["new_labels"]) == (["saved.csv"], 2)
    folder.run("build", "--select", "+runs")
    (folder.path / "in/saved.csv").touch()
    assert list(by_name(folder.json("ingest", "in")["skipped"])) == ["saved.csv"]


def test_a_row_that_does_not_count_is_forgotten_with_its_run(folder):
    folder.write("in/a.jsonl", run_of("a", task_id="t", design="d"))
    folder.write("in/first.csv", "task_id,design,blame\nt,d,secret\n")
    folder.write("in/repeat.csv", "design,task_id,blame\nd,t,secret\n")
    folder.run("build", "in", "--select", "+int_label_matches")
    assert stored_rows(folder) == 2
    folder.run("forget", "--trace-id", trace_id("a"), "--yes")
    assert stored_rows(folder) == 0
