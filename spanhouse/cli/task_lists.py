"""Names the tasks of a comparison: for a terminal or a pull request, as JSON, and as JUnit's cases."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spanhouse.answers.compare import Comparison
from spanhouse.answers.task_changes import Change, Task, Trials
from spanhouse.pipeline.checks.results import TestResult
from spanhouse.wording import counted, shortened, whole

NAME_CHARS = 80


class Listing(NamedTuple):
    title: str
    # A pull request's page has room for only so many. JSON and JUnit have them all.
    most_shown: int


LISTINGS: dict[Change, Listing] = {
    "broke": Listing("Broke", 100),
    "mended": Listing("Mended", 100),
    "flaky": Listing("Flaky in both", 30),
    "missing": Listing("Missing", 30),
    "unknown": Listing("Outcome unknown", 30),
}


def task_tables(found: Comparison, store_option: Sequence[str]) -> Iterator[tuple[str, list[list[str]]]]:
    """A title and rows for each kind of change that some task had."""
    for change, listing in LISTINGS.items():
        if tasks := found.tasks_that(change):
            title = f"{listing.title}: {counted(len(tasks), 'task')}"
            if len(tasks) > listing.most_shown:
                title += f". These are the first {listing.most_shown}; JSON and --junit have them all."
            yield title, [_row(task, store_option) for task in tasks[: listing.most_shown]]


def tasks_for_json(found: Comparison, store_option: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    def counts(trials: Trials | None) -> dict[str, int] | None:
        return {"passed": trials.passed, "failed": trials.failed, "unknown": trials.unknown} if trials else None

    return {
        change: [
            {
                "task_id": task.task_id,
                "baseline": counts(task.baseline),
                "design": counts(task.design),
                "trace_ids": task.trace_ids(),
                "command": trace_command(task, store_option),
            }
            for task in found.tasks_that(change)
        ]
        for change in LISTINGS
    }


def task_results(found: Comparison, allow_missing: bool, store_option: Sequence[str]) -> Iterator[TestResult]:
    """A case for each task. Only a regression fails, so a task that failed before too is skipped."""
    lacking = "skipped" if allow_missing else "error"
    statuses = {"broke": "fail", "missing": lacking, "unknown": lacking, "flaky": "warn", "mended": "warn"}
    for task in found.tasks:
        has_passed = task.design is not None and task.design.standing > 0
        yield TestResult(
            test=task.task_id,
            kind=f"{found.workload}.{found.experiment}",
            place=f"{found.design} against {found.baseline}",
            status=statuses.get(task.change, "pass" if has_passed else "skipped"),
            reason=f"{task.change}: {_outcome(task.baseline)} before, {_outcome(task.design)} now.",
            query=trace_command(task, store_option),
        )


def trace_command(task: Task, store_option: Sequence[str]) -> str:
    """It names runs and not the task, whose name may be any text."""
    trace_ids = task.trace_ids()
    end_of_options = ["--"] if any(trace_id.startswith("-") for trace_id in trace_ids) else []
    return shlex.join(["spanhouse", "trace", *store_option, "--messages", *end_of_options, *trace_ids])


def _row(task: Task, store_option: Sequence[str]) -> list[str]:
    name = shortened(task.task_id, NAME_CHARS)
    return [name, _outcome(task.baseline), _outcome(task.design), trace_command(task, store_option)]


def _outcome(trials: Trials | None) -> str:
    if trials is None:
        return "not run"
    if not trials.is_known:
        return "unknown"
    if trials.passed + trials.failed + trials.unknown == 1:
        return "passed" if trials.passed else "failed"
    known = f"passed {whole(trials.passed)} of {whole(trials.passed + trials.failed)}"
    return f"{known}, {whole(trials.unknown)} unknown" if trials.unknown else known
