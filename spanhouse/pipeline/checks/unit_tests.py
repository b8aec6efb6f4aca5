"""Runs unit tests: a model's SQL on the rows that a YAML file gives, against the rows that it expects."""

import csv
import io
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from threading import Lock
from typing import Any

from spanhouse.db.connections import Connection, Limits, columns_of, open_connection, records, resolve_limits, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.db.sessions import MAX_SESSIONS, side_by_side
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.pipeline.checks.results import TestResult
from spanhouse.project.execution import blaming, compute
from spanhouse.project.graph import Project
from spanhouse.project.loader import load_project
from spanhouse.project.nodes import UnitTest
from spanhouse.project.schemas import create_empty_tables
from spanhouse.project.yaml_files import Entry
from spanhouse.settings import Settings

# Making the empty tables takes as long as this many tests.
TESTS_WORTH_A_DATABASE = 30
# A project has one set of vars at a time.
_RENDERING = Lock()


def run_unit_tests(project: Project, tests: Sequence[UnitTest]) -> Iterator[TestResult]:
    if built_in := [test for test in tests if test.is_built_in]:
        # Their figures hold for the default vars and prices, whatever this project has set.
        yield from _run_in(load_project(Settings(None, project.settings.store)), built_in)
    if own := [test for test in tests if not test.is_built_in]:
        yield from _run_in(project, own)


def _run_in(project: Project, tests: Sequence[UnitTest]) -> Iterator[TestResult]:
    """Their time is DuckDB's planning, on one core each, so many are shared out among databases."""
    names = [name for test in tests for name in (test.model, *test.given)]
    count = min(resolve_limits(None, None).threads or 1, MAX_SESSIONS, 1 + len(tests) // TESTS_WORTH_A_DATABASE)
    prepared: set[Connection] = set()

    def check(connection: Connection, number: str) -> TestResult:
        if connection not in prepared:
            create_empty_tables(connection, project, names)
            prepared.add(connection)
        return _run_one(connection, project, tests[int(number)])

    with ExitStack() as stack:
        databases = [stack.enter_context(open_connection(Limits(threads=1))) for _ in range(count)]
        numbers = dict.fromkeys(map(str, range(len(tests))), ())
        results = dict(side_by_side(databases, numbers, check))
    yield from (results[number] for number in numbers)


def _run_one(connection: Connection, project: Project, test: UnitTest) -> TestResult:
    result, began = TestResult(test.name, "unit", test.entry.locate()), time.perf_counter()
    run(connection, "begin")
    try:
        _compute_model(connection, project, test)
        result.sample = _differences(connection, test)
        if result.sample:
            result.status, result.failures = "fail", 1
            result.reason = test.entry.value("description", str, "").strip()
    except WarehouseError as error:
        result.status, result.reason = "error", str(error)
    run(connection, "rollback")
    result.seconds = time.perf_counter() - began
    return result


def _compute_model(connection: Connection, project: Project, test: UnitTest) -> None:
    """An input that is not given is empty, unless it reads one that is: then it is computed from those rows."""
    upstream = project.upstream([test.model])
    for table, fixture in test.given.items():
        if not any(table in model.reads for model in upstream):
            raise fixture.error("input", f"'{test.model}' does not read '{table}'.")
        run(connection, f"delete from {quote_name(table)}")
        _insert(connection, table, fixture)
    needed = {test.model}
    for model in reversed(upstream):
        if model.name in needed and model.name not in test.given:
            needed.update(model.reads)
    filled = set(test.given)
    for model in upstream:
        if model.name == test.model or (model.name in needed - filled and filled.intersection(model.reads)):
            with _RENDERING, project.templates.overriding(test.vars):
                sql = project.templates.render(model.file.text, model.file.label).sql if test.vars else model.sql
            compute(connection, model.name, sql.rstrip().removesuffix(";"), model.file)
            filled.add(model.name)


def _insert(connection: Connection, table: str, fixture: Entry) -> list[str]:
    """Add a fixture's rows to a table, and return the columns that it names."""
    columns = columns_of(connection, quote_name(table))
    form = fixture.choice("format", ("dict", "csv", "sql"), "dict")
    with blaming(fixture.locate("rows"), ""):
        if form == "sql":
            run(connection, f"insert into {quote_name(table)} by name ({fixture.value('rows', str)}\n)")
            return [name for name, *_ in run(connection, f"describe {fixture['rows']}")]
        rows: Sequence[dict[str, Any]]
        if form == "csv":
            lines = csv.DictReader(io.StringIO(fixture.value("rows", str).strip()), skipinitialspace=True)
            rows = [{name: cell or None for name, cell in line.items()} for line in lines]
        else:
            rows = fixture.entries("rows")
        named = list(dict.fromkeys(name for row in rows for name in row))
        for name in named:
            if name not in columns:
                raise fixture.error("rows", f"there is no column '{name}'.{did_you_mean(name, columns)}")
        if named:
            values = ", ".join(f"({', '.join(_cell(row.get(name), columns[name]) for name in named)})" for row in rows)
            run(connection, f"insert into {quote_name(table)} ({', '.join(map(quote_name, named))}) values {values}")
    return named


def _cell(value: Any, kind: str) -> str:
    if value is None:
        return "null"
    if not isinstance(value, dict | list):
        return f"{quote(str(value).lower() if isinstance(value, bool) else value)}::{kind}"
    document = quote(json.dumps(value, default=str, separators=(",", ":"), ensure_ascii=False))
    return document if kind in ("VARCHAR", "JSON") else f"from_json({document}, {quote(json.dumps(kind))})"


def _differences(connection: Connection, test: UnitTest) -> list[dict[str, Any]]:
    """Only the columns that the test names are compared, in any order of rows."""
    model = quote_name(test.model)
    columns = columns_of(connection, model)
    run(connection, f"create temporary table expected_rows as from {model} limit 0")
    compared = ", ".join(
        f"round({quote_name(name)}, 9) as {quote_name(name)}" if columns[name] == "DOUBLE" else quote_name(name)
        for name in _insert(connection, "expected_rows", test.expect) or columns
    )
    actual, expected = f"select {compared} from {model}", f"select {compared} from expected_rows"
    return records(
        connection,
        f"""select 'expected' as difference, * from ({expected} except all {actual})
        union all select 'actual', * from ({actual} except all {expected})
        order by all desc""",
    )
