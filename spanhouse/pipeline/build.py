"""A build from start to finish: ingest, update the models, test, publish."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from spanhouse.errors import BuildError
from spanhouse.pipeline.announcing import announce
from spanhouse.pipeline.checks.of_build import run_with_tests
from spanhouse.pipeline.checks.results import TestResult
from spanhouse.pipeline.load.inputs import check_paths
from spanhouse.pipeline.load.load import LoadSummary, create_source_tables, load
from spanhouse.pipeline.load.nothing_read import check_something_was_read
from spanhouse.pipeline.run.left_out import name_traces
from spanhouse.pipeline.run.runner import Runner, reusable_tables
from spanhouse.pipeline.workers.opening import Resources, open_for_work
from spanhouse.progress import Progress, ignore_progress
from spanhouse.project.execution import blaming
from spanhouse.project.loader import load_project
from spanhouse.project.public import catalog_of
from spanhouse.project.selection import select
from spanhouse.settings import Settings
from spanhouse.store.health import find_faults, mend_sources, sound_tables
from spanhouse.store.journal import append_rows
from spanhouse.store.manifest import UNMATCHED_TAG
from spanhouse.store.writer import Writer


@dataclass
class BuildSummary:
    load: LoadSummary
    build_id: int
    # published; held_back, by a test; or failed.
    status: str = "failed"
    error: str | None = None
    mended: list[str] = field(default_factory=list)
    models: list[dict[str, Any]] = field(default_factory=list)
    tests: list[TestResult] = field(default_factory=list)
    unmatched_labels: int = 0
    # The traces that are too large to model, each with its size, and whether this build was the first to find one so.
    left_out: list[dict[str, Any]] = field(default_factory=list)
    has_newly_left_out: bool = False
    # The findings that it was the first to call new or worse.
    alarms: int = 0
    fails_on_alarms: bool = False
    seconds: float = 0

    @property
    def exit_status(self) -> int:
        if self.status != "published":
            return 1
        if self.alarms and self.fails_on_alarms:
            return 4
        return 3 if self.load.rejects or self.has_newly_left_out else 0


def build(
    settings: Settings,
    paths: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    variables: Mapping[str, Any] | None = None,
    full_refresh: bool = False,
    resources: Resources | None = None,
    progress: Progress = ignore_progress,
) -> BuildSummary:
    check_paths(paths)
    began, clock = time.perf_counter(), datetime.now(UTC)
    # A build runs no built-in unit test, but a selector may name one.
    project = load_project(settings, variables, clock, with_built_in_unit_tests=bool(include or exclude))
    selection = select(project, include, exclude)
    with open_for_work(settings, resources or Resources()) as (writer, workers):
        writer.clock = clock
        create_source_tables(writer)
        faults = find_faults(writer, thorough=full_refresh)
        mend_sources(writer, faults)
        loaded = load(writer, workers, settings, paths, progress)
        check_something_was_read(loaded)
        summary = BuildSummary(loaded, writer.manifest.ingested["builds"].rows + 1, mended=sorted(faults.values()))
        refreshed = selection.models if full_refresh else set()
        reusable = reusable_tables(project, sound_tables(writer.manifest.published, faults), refreshed)
        runner = Runner(writer, workers, project, selection, progress, reusable)
        try:
            _run_and_test(runner, summary, full_refresh)
        except BuildError as error:
            summary.error = str(error)
        summary.seconds = time.perf_counter() - began
        _record(writer, summary)
        if summary.status == "published" or (writer.manifest.published and not faults):
            writer.commit_with_views()
        else:
            writer.commit()
    return summary


def _run_and_test(runner: Runner, summary: BuildSummary, full_refresh: bool) -> None:
    manifest = runner.writer.manifest
    manifest.held_back = {}
    results = dict(run_with_tests(runner, set() if full_refresh else set(manifest.passed_tests)))
    summary.models = [
        {"model": name, "rows": runner.tables[name].rows if name in runner.tables else None, "seconds": seconds}
        for name, seconds in runner.seconds.items()
    ]
    summary.left_out = name_traces(runner.writer, runner.left_out)
    known = {digest for table in manifest.published.values() for digest in table.left_out}
    summary.has_newly_left_out = not known.issuperset(runner.left_out)
    summary.tests = [*results.values(), *_warn_of_left_out(summary.left_out)]
    if any(result.blocks_publishing for result in summary.tests):
        manifest.held_back, summary.status = runner.tables, "held_back"
        return
    # A view whose inputs were rebuilt around it may no longer hold.
    for name in runner.stale.intersection(runner.tables):
        with blaming(f"The view '{name}', which was not selected", ""):
            runner.views[runner.writer.connection].need([name])
    summary.alarms = announce(runner.writer, runner.views[runner.writer.connection], summary.build_id)
    manifest.published, summary.status = runner.tables, "published"
    manifest.catalog = catalog_of(runner.project)
    summary.unmatched_labels = sum(table.rows for table in runner.tables.values() if UNMATCHED_TAG in table.tags)
    manifest.passed_tests = [key for key, result in results.items() if result.status == "pass"]


def _warn_of_left_out(traces: list[dict[str, Any]]) -> list[TestResult]:
    """As a test's warning, so that it is repeated at every build and readers find it in `test_results`."""
    reason = (
        "Too large to model in this much memory, so left out of every table. A build with a higher --memory-limit "
        "will try again; a trace needs up to ten times its size."
    )
    warning = TestResult("every_trace_fits_in_memory", "data", "built-in", "warn", len(traces), 0, reason, traces[:20])
    return [warning] if traces else []


def _record(writer: Writer, summary: BuildSummary) -> None:
    build = {"build_id": summary.build_id}
    totals = {
        "started_at": writer.clock,
        "seconds": summary.seconds,
        "status": summary.status,
        "new_spans": summary.load.new_spans,
        "models_built": len(summary.models),
        "tests_failed": sum(result.has_failed for result in summary.tests),
        "error": summary.error,
    }
    append_rows(writer, "builds", [build | totals])
    append_rows(writer, "model_builds", [build | model for model in summary.models])
    columns = ("test", "kind", "status", "failures", "seconds", "reason")
    append_rows(
        writer, "test_results", [build | {name: getattr(test, name) for name in columns} for test in summary.tests]
    )
