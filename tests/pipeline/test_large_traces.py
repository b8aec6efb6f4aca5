"""`greedy` needs 40 bytes of memory for each character of a span's `text`."""

import pytest
from kit import run_of, span, trace_id

pytestmark = pytest.mark.slow

GREEDY = """{{ config(materialized='per_trace') }}
select trace_id, len(list(number)) as numbers
from (select trace_id, unnest(range(length(attributes['text']) * 5)) as number from {{ source('raw', 'spans') }})
group by trace_id"""


def large(name):
    return [span(name, "root", attributes={"text": "x" * 2_000_000})]


def build(folder, memory, *paths, status=0, models="+total greedy"):
    return folder.json("build", *paths, "--select", models, "--threads", 8, "--memory-limit", memory, status=status)


@pytest.fixture
def greedy(quick):
    quick.write("models/greedy.sql", GREEDY)
    return quick


def test_a_large_trace_gets_all_the_memory(greedy):
    greedy.write("spanhouse.toml", "[store]\nslice_bytes = 1")
    greedy.write("a.jsonl", [*large("large"), *(one for name in "abcdefg" for one in run_of(name))])
    assert build(greedy, "600MB", "a.jsonl")["left_out"] == []
    assert greedy.one("select (from total), numbers from greedy") == (15, 10_000_000)


def test_one_that_never_fits_is_named_until_there_is_more_memory(greedy):
    named = [{"trace_id": trace_id("large"), "megabytes": 3}]
    greedy.write("a.jsonl", [*run_of("a"), *large("large"), *run_of("b")])
    assert build(greedy, "80MB", "a.jsonl", status=3)["left_out"] == named
    assert greedy.one("from total") == 4

    assert build(greedy, "80MB", greedy.write("b.jsonl", run_of("c")))["left_out"] == named
    assert greedy.one("from total") == 6
    again = greedy.run("build", "--select", "+total greedy", "--threads", 8, "--memory-limit", "80MB")
    assert (trace_id("large") in again.stderr, "Built 0 models" in again.stdout) == (True, True)
    assert greedy.one("select count(*) from test_results where test = 'every_trace_fits_in_memory'") == 3
    assert trace_id("large") not in (greedy.store / "manifest.json").read_text()

    assert build(greedy, "600MB")["left_out"] == []
    assert greedy.one("select (from total), numbers from greedy") == (7, 10_000_000)


def test_it_is_in_every_table_or_none_and_comes_back_when_the_models_change(greedy):
    build(greedy, "80MB", greedy.write("a.jsonl", large("large")), models="+total")
    assert greedy.one("from total") == 1
    build(greedy, "80MB", status=3)
    assert greedy.one("select (select count(*) from span_counts), count(*) from greedy") == (0, 0)
    (greedy.path / "models/greedy.sql").unlink()
    build(greedy, "80MB", models="+total")
    assert greedy.one("from total") == 1


def test_the_built_in_tests_let_the_rest_be_published(greedy):
    greedy.write("models/greedy.sql", GREEDY.replace("* 5", "* 50"))
    greedy.run("build", greedy.write("a.jsonl", [*run_of("a"), *large("large")]), "--memory-limit", "300MB", status=3)
    assert greedy.rows("select trace_id from runs") == [(trace_id("a"),)]
    assert [test["status"] for test in greedy.json("test", "--select", "every_trace_is_modelled")] == ["pass"]


def test_a_small_trace_that_does_not_fit_fails_the_build(greedy):
    greedy.write("models/greedy.sql", GREEDY.replace("* 5", "* 10000000"))
    greedy.write("a.jsonl", [span("small", "root", attributes={"text": "x"})])
    error = build(greedy, "80MB", "a.jsonl", status=1)["error"]
    assert ("models/greedy.sql" in error, "Raise --memory-limit" in error) == (True, True)
