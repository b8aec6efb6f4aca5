"""Runs a build's tests on the tables that it made, sparing what passed before on the same rows."""

from collections.abc import Iterator

from spanhouse.db.connections import Connection, Limits
from spanhouse.db.volatility import freeze_clock
from spanhouse.pipeline.checks.data_tests import judge, run_data_test
from spanhouse.pipeline.checks.results import TestResult
from spanhouse.pipeline.run import fingerprints
from spanhouse.pipeline.run.runner import Runner
from spanhouse.pipeline.run.steps import Step
from spanhouse.project.execution import count_failures
from spanhouse.project.nodes import DataTest
from spanhouse.scopes import RUNS
from spanhouse.slices.opening import narrowed
from spanhouse.store.views import Views


def run_with_tests(runner: Runner, passed_before: set[str]) -> Iterator[tuple[str, TestResult]]:
    """Update the models, and give each test's result with its fingerprint."""
    outcomes = dict.fromkeys(test.name for test in runner.selection.tests)

    def step(test: DataTest) -> Step:
        sql, reads = runner.project.inlined(test.sql, test.reads)

        def check(session: Connection) -> None:
            outcomes[test.name] = _test_data(runner, session, test, sql, reads, passed_before)

        return Step(reads, check)

    # No model's name has a space.
    runner.run({f"test {test.name}": step(test) for test in runner.selection.tests if not test.runs})
    yield from filter(None, outcomes.values())
    yield from ((test.name, _test_recent_runs(runner, test)) for test in runner.selection.tests if test.runs)
    if unit_tests := [test for test in runner.selection.unit_tests if not test.is_built_in]:
        from spanhouse.pipeline.checks.unit_tests import run_unit_tests

        for result in run_unit_tests(runner.project, unit_tests):
            yield result.place, result


def _test_data(
    runner: Runner, session: Connection, test: DataTest, sql: str, reads: list[str], passed_before: set[str]
) -> tuple[str, TestResult] | None:
    project = runner.project
    if project.runs_in_slices(test):
        failures = runner.slice_failures.get(test.name)
        return None if failures is None else (test.name, judge(session, test, failures))
    # A test that compares a fresh table with one left stale would fail for no fault of either.
    if any(read not in runner.tables for read in reads) or (len(reads) > 1 and runner.stale.intersection(reads)):
        return None
    key = fingerprints.digest(test, fingerprints.of_query(sql, reads, runner.tables, runner.writer.clock))
    if key in passed_before or _passes_on_changed_traces(runner, session, test, sql, reads, passed_before):
        return key, judge(session, test, 0)
    return key, run_data_test(runner.views[session], project, test)


def _test_recent_runs(runner: Runner, test: DataTest) -> TestResult:
    """The clock decides which runs those are, so it is run at every build."""
    with runner.writer.store.connect(Limits()) as connection:
        views = Views(connection, runner.writer.store, runner.tables)
        freeze_clock(connection, runner.writer.clock)
        return run_data_test(narrowed(views, test.runs) if RUNS in views.tables else views, runner.project, test)


def _passes_on_changed_traces(
    runner: Runner, session: Connection, test: DataTest, sql: str, reads: list[str], passed_before: set[str]
) -> bool:
    """If such a test passed on the publication, it need look at no other traces. If it fails, it is run on all."""
    if not (runner.project.is_by_trace(test) and (published := runner.as_published(test, "trace", sql, reads))):
        return False
    fingerprint, inputs = published
    if fingerprints.digest(test, fingerprint) not in passed_before:
        return False
    traces = runner.changes.traces_of(session, inputs)
    if traces is None:
        return False
    return not count_failures(session, test, runner.changes.narrowed(session, sql, reads, traces))
