"""Runs data tests with dbt's meaning: count the offending rows, then ask `error_if` and `warn_if`."""

import re
import time
from typing import Any

from spanhouse.db.connections import Connection, records, run
from spanhouse.db.statements import as_subquery
from spanhouse.errors import BuildError
from spanhouse.pipeline.checks.results import TestResult
from spanhouse.project.execution import blaming, count_failures
from spanhouse.project.graph import Project
from spanhouse.project.nodes import DataTest
from spanhouse.project.public import tables_with_text
from spanhouse.store.views import Views

SAMPLE_ROWS = 5
SAMPLE_CHARS = 80
WITHHELD = "[withheld]"


def judge(connection: Connection, test: DataTest, failures: int) -> TestResult:
    should_fail = should_warn = failures != 0
    if (test.error_if, test.warn_if) != (DataTest.error_if, DataTest.warn_if):
        with blaming(test.place, ""):
            [(should_fail, should_warn)] = run(
                connection, f"select {failures} {test.error_if}, {failures} {test.warn_if}"
            )
    status = "fail" if should_fail and test.severity == "error" else "warn" if should_warn else "pass"
    return TestResult(test.name, test.kind, test.place, status, 0 if status == "pass" else failures, reason=test.reason)


def run_data_test(views: Views, project: Project, test: DataTest) -> TestResult:
    began = time.perf_counter()
    sql, reads = project.inlined(test.sql, test.reads)
    if unbuilt := [read for read in reads if read not in views.tables]:
        return TestResult(test.name, test.kind, test.place, "skipped", reason=f"'{unbuilt[0]}' has not been built.")
    views.need(reads)
    try:
        result = judge(views.connection, test, count_failures(views.connection, test, sql))
        if result.status != "pass":
            result.query = test.sql.strip()
            with blaming(test.place, sql):
                rows = records(views.connection, f"{as_subquery(sql)} limit {SAMPLE_ROWS}")
            may_hold_prompts = _may_hold_prompts(project, test)
            result.sample = [{name: _shown(name, v, may_hold_prompts) for name, v in row.items()} for row in rows]
    except BuildError as error:
        result = TestResult(test.name, test.kind, test.place, "error", reason=str(error))
    result.seconds = time.perf_counter() - began
    return result


def _may_hold_prompts(project: Project, test: DataTest) -> bool:
    """What reads attributes might, whatever table they are in."""
    own = [model for model in project.upstream(test.reads) if not model.file.is_built_in]
    # The comment that gives a test's reason reads nothing, even if it names the setting [attributes].
    code = re.sub(r"\A(\s*--.*\n)+", "", test.sql)
    names, texts = [*test.reads, *(model.name for model in own)], [code, *(model.sql for model in own)]
    return any("attributes" in sql for sql in texts) or not tables_with_text(project).isdisjoint(names)


def _shown(column: str, value: Any, may_hold_prompts: bool) -> Any:
    if isinstance(value, str):
        is_safe = column in ("trace_id", "span_id", "parent_span_id") or not (may_hold_prompts or column == "result")
        return value if is_safe and len(value) <= SAMPLE_CHARS else WITHHELD
    return WITHHELD if isinstance(value, dict | list | bytes) and value else value
