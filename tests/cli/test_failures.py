"""The user's mistakes and the machine's faults get a message. Our own bugs keep their traceback."""

import errno

import duckdb
import pytest
from kit import run_of

from spanhouse.answers import coverage


def fail_with(monkeypatch, error):
    def gather(*arguments):
        raise error

    monkeypatch.setattr(coverage, "gather_coverage", gather)


@pytest.mark.parametrize(
    "bug",
    [
        duckdb.BinderException("no such column"),
        duckdb.ParserException("syntax error"),
        duckdb.ConversionException("not a number"),
        UnicodeDecodeError("utf-8", b"\xff", 0, 1, "invalid start byte"),
        KeyError("runs"),
    ],
)
def test_a_bug_is_not_reported_as_the_users_problem(folder, monkeypatch, bug):
    fail_with(monkeypatch, bug)
    with pytest.raises(type(bug)):
        folder.run("coverage")


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (duckdb.IOException("IO Error: No space left\nmore"), 1, "Error: IO Error: No space left\n"),
        (duckdb.OutOfMemoryException("Out of Memory Error"), 1, "Error: Out of Memory Error\n"),
        (duckdb.InvalidInputException('Failed to read file "a.parquet"'), 1, "Error: Failed to read"),
        (OSError(errno.EACCES, "Permission denied", "a"), 2, "Error: a: Permission denied.\n"),
        (duckdb.InterruptException(), 130, "Interrupted."),
        (KeyboardInterrupt(), 130, "Interrupted."),
    ],
)
def test_a_fault_of_the_machine_gets_one_line(folder, monkeypatch, error, status, message):
    fail_with(monkeypatch, error)
    assert folder.run("coverage", status=status).stderr.startswith(message)


@pytest.mark.parametrize(
    "arguments",
    [["query", "select '\udcff'"], ["trace", "\udcff"], ["forget", "--attribute", "a=\udcff"], ["--store", "\udcff"]],
)
def test_an_argument_that_is_not_utf8_is_refused(folder, arguments):
    assert "not UTF-8" in folder.run(*arguments, status=2).stderr


def test_sql_that_is_not_utf8_is_refused_by_name(quick):
    quick.run("ingest", quick.write("a.jsonl", run_of("a")))
    latin = b"select 'caf\xe9'"
    assert "q.sql is not UTF-8" in quick.run("query", "-f", quick.write("q.sql", latin), status=2).stderr
    assert "Standard input is not UTF-8" in quick.run("query", input=latin, status=2).stderr


def test_a_replaced_model_that_lacks_a_column_is_named(folder):
    for table in coverage.READS:
        folder.write(f"models/{table}.sql", "select 'w' as workload, 'a' as analysis")
    tests = "test_type:data test_type:freshness test_type:unit"
    folder.run("build", "--select", " ".join(coverage.READS), "--exclude", tests)
    assert "'coverage' lacks columns that this command reads: position" in folder.run("coverage", status=2).stderr


def test_an_unknown_metric_gets_a_suggestion(folder):
    refused = folder.run("compare", "a", "b", "--metric", "latency95", "--margin", 1, status=2)
    assert "Did you mean 'latency_p95'?" in refused.stderr


@pytest.mark.parametrize("address", ["gs://bucket", "https://example.com/store"])
def test_a_store_at_another_kind_of_address_is_refused_and_no_folder_is_made(folder, address):
    exports = folder.write("a.jsonl", run_of("a"))
    assert "cannot be used" in folder.run("ingest", exports, "--store", address, status=2).stderr
    assert sorted(path.name for path in folder.path.iterdir()) == ["a.jsonl", "spanhouse.toml"]
